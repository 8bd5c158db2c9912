/* SPDX-License-Identifier: BSD-3-Clause */
/* Which node and port of one record is which of the other. Private to this folder. */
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

/* Returns false without memory. Release it in either case. */
bool nli_match_build(struct nli_match *match);
void nli_match_release(struct nli_match *match);
/* Could the other record be silent about this port's cable, for a gap of its own? */
bool nli_match_is_blind(const struct nli_side *side, const struct nli_side *other, uint32_t port);

/* NULL after a failure. A port may be NLI_NONE. */
struct nli_change *nli_change_add(const struct nli_match *match, enum nli_change_kind kind,
				  uint32_t old_port, uint32_t new_port, uint64_t count,
				  const char *format, ...) NLI_PRINTF(6, 7);

void nli_diff_nodes(const struct nli_match *match);
void nli_diff_links(const struct nli_match *match);
void nli_diff_routes(const struct nli_match *match);
