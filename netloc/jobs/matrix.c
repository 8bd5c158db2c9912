/* SPDX-License-Identifier: BSD-3-Clause */
/* The numbers are read with their rows and columns. Only their shape then tells what they are. */
#include "netloc/jobs/matrix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/jobs/hostfile.h"
#include "netloc/util/csv.h"
#include "netloc/util/input.h"

#define RANKS_MAX 16384
#define LIST_COLUMNS 3
/* Room for headings, and for a table that does not begin in the first column. */
#define COLUMNS_MAX (RANKS_MAX + 64)
#define LINE_BYTES_MAX (COLUMNS_MAX * 64)
/* Sums of many flows stay finite. */
#define VOLUME_MAX 1e100
#define TOO_WIDE "a matrix has at most %d ranks; for more, list 'from to bytes'"

/* A row as it is being read. Its columns count blank cells too. */
struct row {
	uint32_t columns, numbers, words;
	uint32_t first, end; /* the columns of its numbers */
	bool begins_with_word;
	uint32_t word_column; /* of its last word */
	struct nli_label word;
};

struct reader {
	NLI_ARRAY(char) line; /* it may be longer than those of other files */
	struct nli_csv_row csv;
	struct row row;
	NLI_ARRAY(struct nli_flow) cells; /* from a row to a column; those that are not 0 */
	uint32_t titles; /* the rows before the first of numbers */
	uint32_t headings; /* the words of the last of those */
	uint32_t rows;
	uint32_t first, end; /* the columns that have numbers */
	uint64_t numbers;
	struct row top, shortest, widest,
		labelled; /* the last has the word furthest to the right */
	uint32_t shortest_row, widest_row, labelled_row;
};

static int fail_at(const struct reader *reader, const char *text, const char *cause,
		   struct netloc_error *err)
{
	return nli_fail(err, -EBADMSG, "row %u, column %u: '%s' %s",
			reader->titles + reader->rows + 1, reader->row.columns + 1, text, cause);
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
	struct row *row = &reader->row;

	if (!row->numbers++)
		row->first = row->columns;
	row->end = row->columns + 1;
	if (!(number > 0))
		return 0;
	if (reader->cells.count > (size_t)LIST_COLUMNS * NLI_FLOWS_MAX)
		return nli_traffic_check(&(struct nli_traffic){ .rc = -EFBIG }, err);
	return NLI_PUSH(&reader->cells, (struct nli_flow){ reader->rows, row->columns, number }) < 0
		       ? nli_fail_memory(err)
		       : 0;
}

static int add_cell(struct reader *reader, const char *text, struct netloc_error *err)
{
	struct row *row = &reader->row;
	const char *comma = strchr(text, ',');
	double number = 0;
	int rc = 0;

	if (row->columns == COLUMNS_MAX)
		return nli_fail(err, -EFBIG, TOO_WIDE, RANKS_MAX);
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
		if (reader->rows && (row->words || row->numbers))
			return fail_at(reader, text, "is no number from 0 up", err);
		if (reader->rows &&
		    (!strncasecmp(text, "total", strlen("total")) || !strcasecmp(text, "sum")))
			return fail_at(reader, text, "is no rank; leave out the sums", err);
		row->begins_with_word |= !row->numbers;
		row->words++;
		row->word_column = row->columns;
		row->word = nli_label("%s", text);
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
	if (reader->rows ? reader->top.first : !*nli_csv_raw_cell(&reader->csv, 0))
		return true;
	return reader->headings > LIST_COLUMNS;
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

static void keep_row(struct reader *reader)
{
	const struct row *row = &reader->row;

	if (!reader->rows) {
		reader->top = *row;
		reader->first = row->first;
	}
	if (!reader->rows || row->columns < reader->shortest.columns) {
		reader->shortest = *row;
		reader->shortest_row = reader->rows;
	}
	if (row->end > reader->end) {
		reader->widest = *row;
		reader->widest_row = reader->rows;
		reader->end = row->end;
	}
	if (row->words &&
	    (!reader->labelled.words || row->word_column > reader->labelled.word_column)) {
		reader->labelled = *row;
		reader->labelled_row = reader->rows;
	}
	if (row->numbers)
		reader->first = NLI_MIN(reader->first, row->first);
	reader->numbers += row->numbers;
	reader->rows++;
}

static int read_line(struct reader *reader, char *line, struct netloc_error *err)
{
	const struct row *row = &reader->row;
	int rc;

	line[strcspn(line, "#")] = '\0';
	reader->row = (struct row){ 0 };
	reader->csv.separator = choose_separator(line);
	reader->csv.is_quoted = false;
	rc = nli_csv_split(&reader->csv, line, err);
	if (!rc && reader->csv.is_quoted)
		return nli_fail(err, -EBADMSG, "row %u: a quotation mark is never closed",
				reader->titles + reader->rows + 1);
	if (!rc)
		rc = add_cells(reader, err);
	if (rc < 0 || (!row->numbers && !row->words))
		return rc;
	/* A title may have a number, as in "Job 4711", and a row of numbers its heading. */
	if (reader->rows || !row->begins_with_word || (row->words == 1 && row->numbers > 1)) {
		keep_row(reader);
		return 0;
	}
	reader->cells.count = 0;
	reader->headings = row->numbers ? 0 : row->words;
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
			return nli_fail(err, -EFBIG, TOO_WIDE, RANKS_MAX);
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

/* Do the numbers of the top row from `skip` on, or else of the first column, count up from 0 or 1?
 */
static bool counts_ranks(const struct reader *reader, bool is_row, uint32_t skip)
{
	uint32_t length = (is_row ? reader->end - reader->first : reader->rows) - skip, found = 0;
	double start = -1;

	NLI_EACH(cell, &reader->cells) {
		uint32_t along = is_row ? cell->to - reader->first : cell->from;

		if ((is_row ? cell->from : cell->to - reader->first) || along < skip)
			continue;
		if (!found++)
			start = cell->volume - (along - skip);
		if (cell->volume != start + (along - skip))
			return false;
	}
	return (start == 0 && found == length - 1) || (start == 1 && found == length);
}

/* Headings may be the ranks' numbers. Returns how many rows that takes. */
static uint32_t skip_numbered_headings(struct reader *reader)
{
	uint32_t width = reader->end - reader->first;
	bool has_corner = reader->top.first == reader->first + 1;
	bool has_first_column = reader->headings + 1 >= width &&
				(width == reader->rows + 1 || reader->headings == LIST_COLUMNS);

	if (width == reader->rows && has_corner && counts_ranks(reader, true, 1) &&
	    counts_ranks(reader, false, 1)) {
		reader->first++;
		return 1;
	}
	if (has_first_column && width > LIST_COLUMNS && counts_ranks(reader, false, 0)) {
		reader->first++;
		reader->numbers -= reader->rows;
		return 0;
	}
	return width + 1 == reader->rows && width != LIST_COLUMNS && counts_ranks(reader, true, 0);
}

static int check_rows(const struct reader *reader, struct netloc_error *err)
{
	if (!reader->rows)
		return nli_fail(err, -ENODATA, "it has no row of numbers");
	if (reader->labelled.words && reader->labelled.word_column >= reader->first)
		return nli_fail(err, -EBADMSG, "row %u, column %u: '%s' is no number from 0 up",
				reader->titles + reader->labelled_row + 1,
				reader->labelled.word_column + 1, reader->labelled.word.text);
	if (reader->shortest.columns < reader->end)
		return nli_fail(err, -EBADMSG,
				"the matrix is ragged: row %u has %s, and row %u has %u",
				reader->titles + reader->shortest_row + 1,
				nli_counted(reader->shortest.numbers, "number").text,
				reader->titles + reader->widest_row + 1, reader->widest.numbers);
	return 0;
}

static bool is_rank(double number)
{
	return number < NLI_RANKS_MAX && number == floor(number);
}

/* A row of three numbers, whose cells begin at `*next`. */
static void take_three(const struct reader *reader, uint32_t row, size_t *next,
		       double numbers[LIST_COLUMNS])
{
	memset(numbers, 0, LIST_COLUMNS * sizeof(*numbers));
	for (; *next < reader->cells.count && reader->cells.items[*next].from == row; ++*next)
		if (reader->cells.items[*next].to >= reader->first)
			numbers[reader->cells.items[*next].to - reader->first] =
				reader->cells.items[*next].volume;
}

static int add_list(const struct reader *reader, struct nli_traffic *traffic,
		    struct netloc_error *err)
{
	double numbers[LIST_COLUMNS];
	size_t next = 0;

	if (reader->end - reader->first != LIST_COLUMNS ||
	    reader->numbers != (uint64_t)LIST_COLUMNS * reader->rows)
		return nli_fail(err, -EBADMSG, "not every row is 'from to bytes'");
	for (uint32_t row = 0; row < reader->rows; row++) {
		take_three(reader, row, &next, numbers);
		if (!is_rank(numbers[0]) || !is_rank(numbers[1]))
			return nli_fail(
				err, -EBADMSG,
				"row %u: in a list of 'from to bytes', ranks are whole and below %d",
				reader->titles + row + 1, NLI_RANKS_MAX);
		traffic->ranks =
			NLI_MAX(traffic->ranks, (uint32_t)NLI_MAX(numbers[0], numbers[1]) + 1);
		nli_traffic_add(traffic, (uint32_t)numbers[0], (uint32_t)numbers[1], numbers[2]);
	}
	traffic->flows.count = nli_flows_merge(traffic->flows.items, traffic->flows.count);
	return NLI_MATRIX_LIST;
}

/* A rank seldom sends to itself, so a diagonal hints at a list. */
static bool may_be_list(const struct reader *reader)
{
	bool has_ranks = true, has_diagonal = false;
	double numbers[LIST_COLUMNS];
	size_t next = 0;

	for (uint32_t row = 0; row < LIST_COLUMNS; row++) {
		take_three(reader, row, &next, numbers);
		has_ranks &= is_rank(numbers[0]) && is_rank(numbers[1]) && numbers[0] != numbers[1];
		has_diagonal |= numbers[row] > 0;
	}
	return has_ranks && has_diagonal;
}

static int interpret(struct reader *reader, struct nli_traffic *traffic, struct netloc_error *err)
{
	uint32_t top = skip_numbered_headings(reader), width = reader->end - reader->first;
	uint32_t rows = reader->rows - top;
	bool is_headed = top || reader->labelled.words;
	int rc = check_rows(reader, err);

	if (rc < 0)
		return rc;
	if (width == LIST_COLUMNS &&
	    (rows != width || (reader->headings == LIST_COLUMNS && !is_headed)))
		return add_list(reader, traffic, err);
	if (width > RANKS_MAX)
		return nli_fail(err, -EFBIG, TOO_WIDE, RANKS_MAX);
	if (rows != width)
		return nli_fail(err, -EBADMSG, "the matrix is not square: it has %s of %s",
				nli_counted(rows, "row").text, nli_counted(width, "number").text);
	traffic->ranks = width;
	NLI_EACH(cell, &reader->cells)
		if (cell->from >= top && cell->to >= reader->first)
			nli_traffic_add(traffic, cell->from - top, cell->to - reader->first,
					cell->volume);
	return width == LIST_COLUMNS && !top && may_be_list(reader) ? NLI_MATRIX_EITHER
								    : NLI_MATRIX_SQUARE;
}

static int finish(struct reader *reader, struct nli_traffic *traffic, struct netloc_error *err)
{
	int rc = end_line(reader, err);

	if (!rc)
		rc = interpret(reader, traffic, err);
	return rc >= 0 && traffic->rc < 0 ? nli_traffic_check(traffic, err) : rc;
}

int nli_matrix_read(struct nli_traffic *traffic, const char *path, struct netloc_error *err)
{
	struct reader reader = { .rows = 0 };
	struct netloc_error cause;
	struct nli_input input;
	int count = nli_input_open(&input, path, err), rc = 0;
	const char *bytes;

	while (count >= 0 && !rc && (count = nli_input_chunk(&input, &bytes, err)) > 0)
		rc = read_chunk(&reader, bytes, (size_t)count, &cause);
	nli_input_close(&input);
	if (count >= 0 && !rc)
		rc = finish(&reader, traffic, &cause);
	nli_csv_row_release(&reader.csv);
	free(reader.line.items);
	free(reader.cells.items);
	if (count < 0)
		return count;
	return rc < 0 ? nli_fail(err, rc, "%s: %s", input.name, cause.text) : rc;
}
