/* SPDX-License-Identifier: BSD-3-Clause */
/* The rows of a table, as a spreadsheet saves them. */
#pragma once

#include "netloc/util/error.h"
#include "netloc/util/text.h"

/* A title, a legend and blank rows may come first. */
#define NLI_TITLE_LINES_MAX 100

/* All zero is empty. The caller sets the separator. */
struct nli_csv_row {
	char separator;
	bool is_quoted; /* the line ended within quotes, so the next one goes on with this row */
	NLI_ARRAY(char) text; /* its cells, each with a NUL */
	NLI_ARRAY(size_t) starts;
};

/* Begin a row with a line, or go on with one that is quoted. */
int nli_csv_split(struct nli_csv_row *row, const char *line, struct netloc_error *err);
void nli_csv_row_release(struct nli_csv_row *row);

/* As it was saved; empty past the last. */
static inline const char *nli_csv_raw_cell(const struct nli_csv_row *row, size_t position)
{
	return position < row->starts.count ? row->text.items + row->starts.items[position] : "";
}

/* As clean text, without the apostrophe or the ="..." that keeps "1/2" from becoming a date. */
struct nli_label nli_csv_cell(const struct nli_csv_row *row, size_t position);
