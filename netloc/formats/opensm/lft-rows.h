/* SPDX-License-Identifier: BSD-3-Clause */
/* One switch's forwarding table, as the dumps give it: a row for each LID that has a route. */
#pragma once

#include "netloc/formats/common/format.h"

enum nli_lft_entry_state { NLI_LFT_UNKNOWN, NLI_LFT_KNOWN, NLI_LFT_CONFLICTING };

/* A reader's state begins with this. */
struct nli_lft_rows {
	uint64_t guid; /* 0 outside a table */
	unsigned count;
	unsigned size; /* one past the highest LID that has a row */
	bool is_damaged;
	unsigned private_lft; /* whose rows these are; only those of number 0 are kept */
	unsigned private_lfts; /* how many the switch has shown */
	uint8_t ports[NLI_LID_MAX + 1];
	uint8_t states[NLI_LID_MAX + 1];
};

/* Does the line begin with a LID as both formats write it? If so, step over that. */
bool nli_lft_rows_take_lid(char **cursor, unsigned *lid);
/* Three decimal digits; fewer are a line that was cut. */
bool nli_lft_rows_take_port(char **cursor, unsigned *port);

/* `description` may be NULL. */
void nli_lft_rows_begin(const struct nli_dump *dump, uint64_t guid, const char *description);
/* Read the number after ibdiagnet's "PLFT_NUM:". */
void nli_lft_rows_choose(const struct nli_dump *dump, char **cursor);
void nli_lft_rows_add(const struct nli_dump *dump, unsigned lid, unsigned port);
/* Add a gap, once, to say that the table is not whole. */
void nli_lft_rows_gap(const struct nli_dump *dump, const char *problem);
/*
 * End a table of at least `size` entries. A LID from `first` to before `end` that has no row has
 * no route, unless the table is damaged; any other is unknown.
 */
void nli_lft_rows_end(const struct nli_dump *dump, unsigned first, unsigned end, unsigned size);

/* Give the builder a table of `size` entries, and those of them that are NLI_LFT_KNOWN. */
void nli_lft_add_known(struct nli_builder *builder, uint64_t guid, const uint8_t *ports,
		       const uint8_t *states, unsigned size);
