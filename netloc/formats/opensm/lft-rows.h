/* SPDX-License-Identifier: BSD-3-Clause */
/* One switch's forwarding table, as the dumps give it: a row for each LID that has a route. */
#pragma once

#include "netloc/formats/common/dump.h"

struct nli_lft_rows {
	uint64_t guid; /* 0 outside a table */
	unsigned count;
	unsigned size; /* one past the highest LID that has a row */
	bool is_damaged;
	uint8_t ports[NLI_LID_MAX + 1];
	uint8_t told[NLI_LID_MAX + 1];
};

/* Does the line begin with a LID as both formats write it? If so, step over that. */
bool nli_lft_rows_take_lid(char **cursor, unsigned *lid);
/* Three decimal digits; fewer are a line that was cut. */
bool nli_lft_rows_take_port(char **cursor, unsigned *port);

/* `description` may be NULL. */
void nli_lft_rows_begin(struct nli_lft_rows *rows, struct nli_builder *builder, uint64_t guid,
			const char *description);
void nli_lft_rows_add(struct nli_lft_rows *rows, struct nli_builder *builder, unsigned lid,
		      unsigned port);
/* Say once that the table is not whole. */
void nli_lft_rows_complain(struct nli_lft_rows *rows, struct nli_builder *builder,
			   const char *problem);
/*
 * End a table of at least `size` entries. A LID from `first` to before `end` that has no row has
 * no route, unless the table is damaged; any other is unknown.
 */
void nli_lft_rows_end(struct nli_lft_rows *rows, struct nli_builder *builder, unsigned first,
		      unsigned end, unsigned size);
