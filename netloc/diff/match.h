/* SPDX-License-Identifier: BSD-3-Clause */
/* Which node and port of one record is which of the other, and adding a change between them. */
#pragma once

#include "netloc/diff/diff.h"
#include "netloc/util/paths.h"

struct nli_side {
	const struct netloc_fabric *fabric;
	uint32_t *nodes; /* per node: the other record's, or NLI_NONE */
	uint32_t *ports; /* the same per port */
	bool *is_replaced; /* per node: it is matched by its place, not by a GUID */
	bool *is_hidden; /* per node: the other record would not show it, if it were there */
};

struct nli_match {
	struct nli_side old, new;
	struct nli_changes *changes;
};

/* Returns 0 or -ENOMEM. Release it in either case. */
int nli_match_build(struct nli_match *match);
void nli_match_release(struct nli_match *match);
/* Could the other record be silent about this port's cable, for a gap of its own? */
bool nli_match_has_gap(const struct nli_side *side, const struct nli_side *other, uint32_t port);

/* NULL after a failure, which the changes remember. A port may be NLI_NONE. */
struct nli_change *nli_change_add(const struct nli_match *match, enum nli_change_kind kind,
				  uint32_t old_port, uint32_t new_port, uint64_t count,
				  const char *format, ...) NLI_PRINTF(6, 7);

/* The comparisons that nli_diff() runs. */
void nli_diff_nodes(const struct nli_match *match);
void nli_diff_attributes(const struct nli_match *match);
void nli_diff_managers(const struct nli_match *match);
void nli_diff_links(const struct nli_match *match);
void nli_diff_tables(const struct nli_match *match);
