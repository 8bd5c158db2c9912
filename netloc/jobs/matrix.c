/* SPDX-License-Identifier: BSD-3-Clause */
/* A traffic matrix as text. Its lines may be too long to take whole, so it is read word by word. */
#include <stdlib.h>
#include <string.h>

#include "netloc/jobs/traffic.h"
#include "netloc/util/input.h"
#include "netloc/util/text.h"

#define COLUMNS_MAX 16384
#define FLOWS_MAX 20000000
/* Sums of this many flows stay finite. */
#define VOLUME_MAX 1e100
/* With a spreadsheet's quotes, and the two bytes of a no-break space. */
#define SEPARATORS " \t,;\"\xc2\xa0"

struct reader {
	struct nli_traffic *traffic;
	char word[64];
	size_t length;
	uint32_t row, column;
	bool is_in_comment;
};

static int end_word(struct reader *reader, struct netloc_error *err)
{
	struct nli_traffic *traffic = reader->traffic;
	char *word = reader->word, *end = word + 1;
	double volume;

	if (!reader->length)
		return 0;
	word[reader->length] = '\0';
	volume = reader->length == 1 && *word == '0' ? 0 : strtod(word, &end);
	reader->length = 0;
	if (*end || !(volume >= 0 && volume <= VOLUME_MAX))
		return nli_fail(err, -EBADMSG, "row %u, column %u: '%s' is no number from 0 up",
				reader->row + 1, reader->column + 1, word);
	if (reader->column == COLUMNS_MAX || traffic->flows.count == FLOWS_MAX)
		return nli_fail(err, -EFBIG,
				"a matrix has at most %d ranks, and %d entries that are not 0",
				COLUMNS_MAX, FLOWS_MAX);
	if (nli_traffic_add(traffic, reader->row, reader->column++, volume) < 0)
		return nli_fail_memory(err);
	return 0;
}

static int end_row(struct reader *reader, struct netloc_error *err)
{
	struct nli_traffic *traffic = reader->traffic;
	int rc = end_word(reader, err);

	reader->is_in_comment = false;
	if (rc < 0 || !reader->column)
		return rc;
	if (!reader->row)
		traffic->ranks = reader->column;
	if (reader->column != traffic->ranks)
		return nli_fail(err, -EBADMSG,
				"the matrix is ragged: row %u has %s, and row 1 has %u",
				reader->row + 1, nli_counted(reader->column, "number").text,
				traffic->ranks);
	if (reader->row == traffic->ranks)
		return nli_fail(err, -EBADMSG,
				"the matrix is not square: it has more rows than its %s",
				nli_counted(traffic->ranks, "column").text);
	reader->row++;
	reader->column = 0;
	return 0;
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
				reader->row + 1, reader->column + 1);
	reader->word[reader->length++] = c;
	return 0;
}

int nli_traffic_read(struct nli_traffic *traffic, const char *path, struct netloc_error *err)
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
		rc = end_row(&reader, &cause);
	if (!rc && !reader.row)
		rc = nli_fail(&cause, -ENODATA, "it has no number");
	if (!rc && reader.row < traffic->ranks)
		rc = nli_fail(&cause, -EBADMSG, "the matrix is not square: it has %s of %u numbers",
			      nli_counted(reader.row, "row").text, traffic->ranks);
	return rc < 0 ? nli_fail(err, rc, "%s: %s", input.name, cause.text) : 0;
}
