/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/util/csv.h"

#include <string.h>

#include "netloc/util/input.h"
#include "netloc/util/utf8.h"

int nli_csv_split(struct nli_csv_row *row, const char *line, struct netloc_error *err)
{
	bool is_start = !row->is_quoted;
	int rc = 0;
	char *end;

	if (is_start) {
		row->text.count = row->starts.count = 0;
		rc = NLI_PUSH(&row->starts, 0);
	}
	if (row->text.count > NLI_LINE_MAX)
		return nli_fail(err, -EBADMSG, "a quotation mark is never closed");
	end = NLI_EXTEND(&row->text, strlen(line) + 1);
	for (; end && *line && !rc; line++) {
		if (*line == '"' && (is_start || (row->is_quoted && line[1] != '"'))) {
			row->is_quoted = is_start;
			is_start = false;
		} else if (*line == row->separator && !row->is_quoted) {
			*end++ = '\0';
			rc = NLI_PUSH(&row->starts, (size_t)(end - row->text.items));
			is_start = true;
		} else if (!is_start || *line != ' ') {
			line += *line == '"' && row->is_quoted;
			*end++ = *line;
			is_start = false;
		}
	}
	if (!end || rc < 0)
		return nli_fail_memory(err);
	*end++ = row->is_quoted ? ' ' : '\0';
	row->text.count = (size_t)(end - row->text.items);
	return 0;
}

void nli_csv_row_release(struct nli_csv_row *row)
{
	free(row->text.items);
	free(row->starts.items);
}

struct nli_label nli_csv_cell(const struct nli_csv_row *row, size_t position)
{
	struct nli_label clean = { "" };
	char *text = clean.text;

	if (nli_text_clean(nli_csv_raw_cell(row, position), clean.text, sizeof(clean.text)) < 0)
		return nli_label("%s", "");
	/* A no-break space. */
	for (char *space; (space = strstr(text, "\xc2\xa0"));) {
		memmove(space + 1, space + 2, strlen(space + 1));
		*space = ' ';
	}
	text = nli_trim(text);
	if (nli_starts_with(text, "=\"") && nli_ends_with(text + 2, "\"")) {
		text[strlen(text) - 1] = '\0';
		text += 2;
	}
	return nli_label("%s", text + (*text == '\''));
}
