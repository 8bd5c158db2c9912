/* SPDX-License-Identifier: BSD-3-Clause */
/* The numbers of a matrix's file with their rows and columns, and the words around them. */
#pragma once

#include "netloc/jobs/traffic.h"
#include "netloc/util/text.h"

#define NLI_MATRIX_RANKS_MAX 16384
#define NLI_MATRIX_TOO_WIDE "a matrix has at most %d ranks; for more, list 'from to bytes'"
#define NLI_LIST_COLUMNS 3

/* Headings such as rank9 and rank10. */
struct nli_heading_order {
	uint64_t last_plus_1;
	bool descends; /* a number at the end of one was below that of the one before */
};

/* Its columns count blank cells too. */
struct nli_matrix_row {
	uint32_t number; /* for messages */
	uint32_t columns, numbers, words;
	uint32_t first, end; /* the columns of its numbers */
	bool begins_with_word;
	uint32_t word_column; /* of its last word */
	struct nli_label word;
	uint32_t from_word, to_word; /* which of its words are like "src" and "dst", from 1; or 0 */
	struct nli_heading_order order;
};

/* All zero is empty. Free its items. */
struct nli_matrix_cells {
	NLI_ARRAY(struct nli_flow) all; /* from a row to a column; those that are not 0 */
	uint32_t rows; /* from the first that has numbers */
	uint32_t first, end; /* the columns that have any */
	uint64_t numbers;
	struct nli_matrix_row header; /* the last row before those */
	struct nli_matrix_row top, shortest, widest;
	struct nli_matrix_row labelled; /* that with the word furthest to the right */
	struct nli_heading_order order; /* of the rows' headings */
};

int nli_matrix_cells_read(struct nli_matrix_cells *cells, const char *path,
			  struct netloc_error *err);
