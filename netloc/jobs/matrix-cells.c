/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/matrix-cells.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "netloc/util/csv.h"
#include "netloc/util/input.h"

/* Room for headings, and for a table that does not begin in the first column. */
#define COLUMNS_MAX (NLI_MATRIX_RANKS_MAX + 64)
#define LINE_BYTES_MAX ((size_t)COLUMNS_MAX * 64)
/* Sums of many flows stay finite. */
#define VOLUME_MAX 1e100

struct reader {
	struct nli_matrix_cells *cells;
	NLI_ARRAY(char) line; /* it may be longer than those of other files */
	struct nli_csv_row csv;
	struct nli_matrix_row row;
	uint32_t titles; /* the rows before the first of numbers */
};

static int fail_at(const struct reader *reader, const char *text, const char *cause,
		   struct netloc_error *err)
{
	return nli_fail(err, -EBADMSG, "row %u, column %u: '%s' %s", reader->row.number,
			reader->row.columns + 1, text, cause);
}

/* "1,500" is one and a half, or fifteen hundred. Semicolons between the cells tell which. */
static bool is_ambiguous(const struct reader *reader, const char *text, const char *comma)
{
	return reader->csv.separator != ';' && *text != '0' && comma - text <= 3 &&
	       strlen(comma + 1) == 3;
}

static bool parse_number(const char *text, double *number)
{
	char copy[64], *end;

	if (strlen(text) >= sizeof(copy))
		return false;
	memcpy(copy, text, strlen(text) + 1);
	if (strchr(copy, ','))
		*strchr(copy, ',') = '.';
	*number = strtod(copy, &end);
	return end != copy && !*end;
}

static int add_number(struct reader *reader, double number, struct netloc_error *err)
{
	struct nli_matrix_row *row = &reader->row;

	if (!row->numbers++)
		row->first = row->columns;
	row->end = row->columns + 1;
	if (!(number > 0))
		return 0;
	if (reader->cells->all.count > (size_t)NLI_LIST_COLUMNS * NLI_FLOWS_MAX)
		return nli_traffic_check(&(struct nli_traffic){ .rc = -EFBIG }, err);
	return NLI_PUSH(&reader->cells->all,
			(struct nli_flow){ reader->cells->rows, row->columns, number }) < 0
		       ? nli_fail_memory(err)
		       : 0;
}

static void note_order(struct nli_heading_order *order, const char *heading)
{
	const char *digits = heading + strlen(heading);
	uint64_t number;

	while (digits > heading && strchr("0123456789", digits[-1]))
		digits--;
	if (!nli_uint_parse(digits, UINT32_MAX, &number))
		return;
	order->descends |= number + 1 < order->last_plus_1;
	order->last_plus_1 = number + 1;
}

static bool begins_with_any(const char *word, const char *const *starts)
{
	while (*starts && strncasecmp(word, *starts, strlen(*starts)) != 0)
		starts++;
	return *starts;
}

static void add_word(struct nli_matrix_row *row, const char *text)
{
	static const char *const senders[] = { "from", "src", "source", "send", NULL };
	static const char *const receivers[] = {
		"to_", "to ", "dst", "dest", "target", "rec", NULL
	};

	row->begins_with_word |= !row->numbers;
	row->words++;
	row->word_column = row->columns;
	row->word = nli_label("%s", text);
	if (begins_with_any(text, senders))
		row->from_word = row->words;
	if (begins_with_any(text, receivers) || !strcasecmp(text, "to"))
		row->to_word = row->words;
	note_order(&row->order, text);
}

static int add_cell(struct reader *reader, const char *text, struct netloc_error *err)
{
	struct nli_matrix_row *row = &reader->row;
	const char *comma = strchr(text, ',');
	double number = 0;
	int rc = 0;

	if (row->columns == COLUMNS_MAX)
		return nli_fail(err, -EFBIG, NLI_MATRIX_TOO_WIDE, NLI_MATRIX_RANKS_MAX);
	if (!strcmp(text, "0") || parse_number(text, &number)) {
		if (!(number >= 0 && number <= VOLUME_MAX))
			return fail_at(reader, text, "is no number from 0 up", err);
		if (comma && is_ambiguous(reader, text, comma))
			return fail_at(
				reader, text,
				"may have a decimal comma or thousands; save it without the comma",
				err);
		rc = add_number(reader, number, err);
	} else if (*text) {
		if (reader->cells->rows && (row->words || row->numbers))
			return fail_at(reader, text, "is no number from 0 up", err);
		add_word(row, text);
	}
	row->columns++;
	return rc;
}

/* A separator at the end of a line may be of another kind, as in "0, 1;". */
static char choose_separator(const char *line)
{
	size_t length = strlen(line);

	while (length && strchr(" \t;,", line[length - 1]))
		length--;
	for (const char *separator = ";\t,"; *separator; separator++)
		if (strchrnul(line, *separator) < line + length)
			return *separator;
	if (line[length] == ';' || line[length] == ',')
		return line[length];
	return ' ';
}

/* Spaces only line numbers up. So do tabs, unless there are headings or a blank corner. */
static bool keeps_blanks(const struct reader *reader)
{
	if (reader->csv.separator != '\t')
		return reader->csv.separator != ' ';
	if (reader->cells->rows ? reader->cells->top.first : !*nli_csv_raw_cell(&reader->csv, 0))
		return true;
	return reader->cells->header.words > NLI_LIST_COLUMNS;
}

/* A separator of another kind may follow. */
static char *trim_separators(char *text)
{
	for (char *end = text + strlen(text); end > text && strchr(";,", end[-1]);)
		*--end = '\0';
	return text;
}

/* Spaces part numbers within a cell too, but not the words of a heading. */
static int add_words(struct reader *reader, struct nli_label cell, struct netloc_error *err)
{
	char *rest = trim_separators(cell.text);
	int rc = 0;

	if (!*rest || rest[strspn(rest, "0123456789.eE+-, ")])
		return add_cell(reader, rest, err);
	for (char *word; !rc && (word = strtok_r(rest, " ", &rest));)
		rc = add_cell(reader, trim_separators(word), err);
	return rc;
}

static int add_cells(struct reader *reader, struct netloc_error *err)
{
	bool has_blanks = keeps_blanks(reader);
	int rc = 0;

	for (size_t i = 0; i < reader->csv.starts.count && !rc; i++) {
		const char *raw = nli_csv_raw_cell(&reader->csv, i);

		/* Cleaning is slow, and a plain number needs none. */
		if (raw[strspn(raw, "0123456789.e")]) {
			struct nli_label clean = nli_csv_cell(&reader->csv, i);

			if (*clean.text || has_blanks)
				rc = add_words(reader, clean, err);
		} else if (*raw || has_blanks) {
			rc = add_cell(reader, raw, err);
		}
	}
	return rc;
}

static void keep_row(struct nli_matrix_cells *cells, const struct nli_matrix_row *row)
{
	if (!cells->rows) {
		cells->top = cells->shortest = *row;
		cells->first = row->columns;
	}
	if (row->columns < cells->shortest.columns)
		cells->shortest = *row;
	if (row->end > cells->end) {
		cells->widest = *row;
		cells->end = row->end;
	}
	if (row->words &&
	    (!cells->labelled.words || row->word_column > cells->labelled.word_column))
		cells->labelled = *row;
	if (row->words)
		note_order(&cells->order, row->word.text);
	if (row->numbers)
		cells->first = NLI_MIN(cells->first, row->first);
	cells->numbers += row->numbers;
	cells->rows++;
}

/* A title may have a number, as in "Job 4711", and a row of numbers its heading. */
static bool is_title(const struct nli_matrix_cells *cells, const struct nli_matrix_row *row)
{
	const struct nli_matrix_row *header = &cells->header;

	if (cells->rows || !row->begins_with_word)
		return false;
	if (header->words > 1 && header->columns == row->columns &&
	    header->words + 1 >= row->columns)
		return row->words > 1 && !row->numbers;
	return row->words > 1 || row->numbers < 2;
}

static int read_line(struct reader *reader, char *line, struct netloc_error *err)
{
	const struct nli_matrix_row *row = &reader->row;
	int rc;

	if (nli_starts_with(line, "%%MatrixMarket"))
		return nli_fail(
			err, -EBADMSG,
			"Matrix Market's format is not read; list 'from to bytes', with ranks from 0");
	line[strcspn(line, "#")] = '\0';
	reader->row = (struct nli_matrix_row){ .number = reader->titles + reader->cells->rows + 1 };
	reader->csv.separator = choose_separator(line);
	reader->csv.is_quoted = false;
	rc = nli_csv_split(&reader->csv, line, err);
	if (!rc && reader->csv.is_quoted)
		return nli_fail(err, -EBADMSG, "row %u: a quotation mark is never closed",
				reader->row.number);
	if (!rc)
		rc = add_cells(reader, err);
	if (rc < 0 || (!row->numbers && !row->words))
		return rc;
	if (!is_title(reader->cells, row)) {
		keep_row(reader->cells, row);
		return 0;
	}
	reader->cells->all.count = 0;
	reader->cells->header = row->numbers ? (struct nli_matrix_row){ 0 } : *row;
	if (++reader->titles > NLI_TITLE_LINES_MAX)
		return nli_fail(err, -ENODATA, "its first %d rows have words, not numbers",
				NLI_TITLE_LINES_MAX);
	return 0;
}

static int end_line(struct reader *reader, struct netloc_error *err)
{
	int rc = NLI_PUSH(&reader->line, '\0') < 0
			 ? nli_fail_memory(err)
			 : read_line(reader, nli_skip_bom(reader->line.items), err);

	reader->line.count = 0;
	return rc;
}

static int read_chunk(struct reader *reader, const char *bytes, size_t count,
		      struct netloc_error *err)
{
	int rc = 0;

	if (memchr(bytes, '\0', count))
		return nli_fail(err, -EBADMSG, "it is not text; if it is UTF-16, save it as UTF-8");
	for (size_t start = 0, end = 0; start < count && !rc; start = ++end) {
		char *copy;

		while (end < count && bytes[end] != '\n' && bytes[end] != '\r')
			end++;
		if (reader->line.count + end - start > LINE_BYTES_MAX)
			return nli_fail(err, -EFBIG, NLI_MATRIX_TOO_WIDE, NLI_MATRIX_RANKS_MAX);
		copy = end > start ? NLI_EXTEND(&reader->line, end - start) : NULL;
		if (copy)
			memcpy(copy, bytes + start, end - start);
		else if (end > start)
			return nli_fail_memory(err);
		if (end < count)
			rc = end_line(reader, err);
	}
	return rc;
}

int nli_matrix_cells_read(struct nli_matrix_cells *cells, const char *path,
			  struct netloc_error *err)
{
	struct reader reader = { .cells = cells };
	struct netloc_error cause;
	struct nli_input input;
	int count = nli_input_open(&input, path, err), rc = 0;
	const char *bytes;

	while (count >= 0 && !rc && (count = nli_input_chunk(&input, &bytes, err)) > 0)
		rc = read_chunk(&reader, bytes, (size_t)count, &cause);
	nli_input_close(&input);
	if (count >= 0 && !rc)
		rc = end_line(&reader, &cause);
	nli_csv_row_release(&reader.csv);
	free(reader.line.items);
	if (count < 0)
		return count;
	return rc < 0 ? nli_fail(err, rc, "%s: %s", input.name, cause.text) : 0;
}
