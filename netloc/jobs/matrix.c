/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/matrix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/jobs/hostfile.h"
#include "netloc/util/input.h"
#include "netloc/util/text.h"

#define COLUMNS_MAX 16384
#define LIST_COLUMNS 3
/* Sums of many flows stay finite. */
#define VOLUME_MAX 1e100
/* With a spreadsheet's quotes, and the two bytes of a no-break space. */
#define SEPARATORS " \t,;\"\xc2\xa0"

/* A matrix's lines may be too long to take whole, so it is read word by word. */
struct reader {
	struct nli_traffic *traffic;
	char word[64];
	size_t length;
	uint32_t rows, column; /* the rows that are complete, without a header */
	uint32_t width; /* of the first row */
	uint32_t titles; /* words of the first line that are no numbers */
	bool has_header, is_in_comment;
	/* Rows of three are kept until a fourth, or the end, shows what they are. */
	double cells[LIST_COLUMNS + 1][LIST_COLUMNS];
};

static bool is_list(const struct reader *reader)
{
	return reader->has_header || (reader->width == LIST_COLUMNS && reader->rows > LIST_COLUMNS);
}

static double *present_row(struct reader *reader)
{
	return reader->cells[NLI_MIN(reader->rows, LIST_COLUMNS)];
}

static bool is_title(const struct reader *reader)
{
	int first = nli_to_lower(*reader->word);

	return !reader->rows && !reader->has_header && reader->titles == reader->column &&
	       reader->column < LIST_COLUMNS && first >= 'a' && first <= 'z';
}

static int end_word(struct reader *reader, struct netloc_error *err)
{
	char *word = reader->word, *end = word + 1;
	double volume;

	if (!reader->length)
		return 0;
	word[reader->length] = '\0';
	volume = reader->length == 1 && *word == '0' ? 0 : strtod(word, &end);
	reader->length = 0;
	if (end == word && is_title(reader)) {
		reader->column = ++reader->titles;
		return 0;
	}
	if (reader->titles && !reader->has_header)
		return nli_fail(err, -EBADMSG,
				"row 1 is neither numbers nor a header like 'from to bytes'");
	if (*end || !(volume >= 0 && volume <= VOLUME_MAX))
		return nli_fail(err, -EBADMSG, "row %u, column %u: '%s' is no number from 0 up",
				reader->rows + reader->has_header + 1, reader->column + 1, word);
	if (reader->column == COLUMNS_MAX)
		return nli_fail(err, -EFBIG,
				"a matrix has at most %d ranks; for more, list 'from to bytes'",
				COLUMNS_MAX);
	if (reader->column < LIST_COLUMNS)
		present_row(reader)[reader->column] = volume;
	if (reader->width != LIST_COLUMNS)
		nli_traffic_add(reader->traffic, reader->rows, reader->column, volume);
	reader->column++;
	return nli_traffic_check(reader->traffic, err);
}

static bool is_rank(double number)
{
	return number < NLI_RANKS_MAX && number == floor(number);
}

static int add_listed(struct reader *reader, uint32_t row, struct netloc_error *err)
{
	const double *cells = reader->cells[NLI_MIN(row, LIST_COLUMNS)];
	struct nli_traffic *traffic = reader->traffic;

	if (!is_rank(cells[0]) || !is_rank(cells[1]))
		return nli_fail(
			err, -EBADMSG,
			"row %u: in a list of 'from to bytes', ranks are whole and below %d",
			row + reader->has_header + 1, NLI_RANKS_MAX);
	traffic->ranks = NLI_MAX(traffic->ranks, (uint32_t)NLI_MAX(cells[0], cells[1]) + 1);
	nli_traffic_add(traffic, (uint32_t)cells[0], (uint32_t)cells[1], cells[2]);
	return nli_traffic_check(traffic, err);
}

static int end_row(struct reader *reader, struct netloc_error *err)
{
	int rc = end_word(reader, err);

	reader->is_in_comment = false;
	if (rc < 0 || !reader->column)
		return rc;
	if (!reader->width && reader->column == LIST_COLUMNS)
		reader->traffic->flows.count = 0;
	if (!reader->width)
		reader->width = reader->titles ? LIST_COLUMNS : reader->column;
	if (reader->titles && reader->column != LIST_COLUMNS)
		return nli_fail(err, -EBADMSG, "row %u is not 'from to bytes'",
				reader->rows + reader->has_header + 1);
	if (reader->column != reader->width)
		return nli_fail(err, -EBADMSG,
				"the matrix is ragged: row %u has %s, and row 1 has %u",
				reader->rows + 1, nli_counted(reader->column, "number").text,
				reader->width);
	reader->column = 0;
	if (reader->titles && !reader->has_header) {
		reader->has_header = true;
		return 0;
	}
	if (reader->rows == reader->width && reader->width != LIST_COLUMNS)
		return nli_fail(err, -EBADMSG,
				"the matrix is not square: it has more rows than its %s",
				nli_counted(reader->width, "column").text);
	if (reader->width == LIST_COLUMNS && reader->rows >= LIST_COLUMNS)
		rc = add_listed(reader, reader->rows, err);
	reader->rows++;
	return rc;
}

static int read_char(struct reader *reader, char c, struct netloc_error *err)
{
	if (!c)
		return nli_fail(err, -EBADMSG, "it is not text; if it is UTF-16, save it as UTF-8");
	if (c == '\n' || c == '\r')
		return end_row(reader, err);
	reader->is_in_comment |= c == '#';
	if (reader->is_in_comment || ((c < '0' || c > '9') && strchr(SEPARATORS, c)))
		return end_word(reader, err);
	if (reader->length + 1 == sizeof(reader->word))
		return nli_fail(err, -EBADMSG, "row %u, column %u is too long for a number",
				reader->rows + reader->has_header + 1, reader->column + 1);
	reader->word[reader->length++] = c;
	return 0;
}

/* A rank seldom sends to itself, so a diagonal hints at a list. */
static enum nli_matrix_form add_kept_square(struct reader *reader)
{
	bool may_be_list = true, has_diagonal = false;

	for (uint32_t from = 0; from < LIST_COLUMNS; from++) {
		const double *row = reader->cells[from];

		may_be_list &= is_rank(row[0]) && is_rank(row[1]) && row[0] != row[1];
		has_diagonal |= row[from] > 0;
		for (uint32_t to = 0; to < LIST_COLUMNS; to++)
			nli_traffic_add(reader->traffic, from, to, row[to]);
	}
	return may_be_list && has_diagonal ? NLI_MATRIX_EITHER : NLI_MATRIX_SQUARE;
}

static int finish(struct reader *reader, struct netloc_error *err)
{
	struct nli_traffic *traffic = reader->traffic;
	enum nli_matrix_form form = NLI_MATRIX_SQUARE;
	int rc = end_row(reader, err);

	if (rc < 0)
		return rc;
	if (!reader->rows)
		return nli_fail(err, -ENODATA, "it has no number");
	if (is_list(reader) || (reader->width == LIST_COLUMNS && reader->rows < LIST_COLUMNS)) {
		for (uint32_t row = 0; row < NLI_MIN(reader->rows, LIST_COLUMNS) && !rc; row++)
			rc = add_listed(reader, row, err);
		traffic->flows.count = nli_flows_merge(traffic->flows.items, traffic->flows.count);
		return rc < 0 ? rc : NLI_MATRIX_LIST;
	}
	if (reader->rows < reader->width)
		return nli_fail(err, -EBADMSG, "the matrix is not square: it has %s of %u numbers",
				nli_counted(reader->rows, "row").text, reader->width);
	traffic->ranks = reader->width;
	if (reader->width == LIST_COLUMNS)
		form = add_kept_square(reader);
	rc = nli_traffic_check(traffic, err);
	return rc < 0 ? rc : (int)form;
}

int nli_matrix_read(struct nli_traffic *traffic, const char *path, struct netloc_error *err)
{
	struct reader reader = { .traffic = traffic };
	struct netloc_error cause;
	struct nli_input input;
	int count = nli_input_open(&input, path, err), rc = 0;
	const char *bytes;

	if (!count)
		nli_input_skip_blanks(&input);
	while (count >= 0 && !rc && (count = nli_input_chunk(&input, &bytes, err)) > 0)
		for (int i = 0; i < count && !rc; i++)
			rc = read_char(&reader, bytes[i], &cause);
	nli_input_close(&input);
	if (count < 0)
		return count;
	if (!rc)
		rc = finish(&reader, &cause);
	return rc < 0 ? nli_fail(err, rc, "%s: %s", input.name, cause.text) : rc;
}
