/* SPDX-License-Identifier: BSD-3-Clause */
/* Whose routes cross a switch, or one of its cables? */
#pragma once

#include "netloc/query/hostset.h"

struct nli_routes_through {
	bool is_adaptive; /* the caller sets this, and zeroes the rest. A route then counts if it
			     may */
	uint64_t routes; /* between two hosts' ports, one for each LID */
	uint64_t unknown; /* routes that might, past a table that the source lacks */
	struct nli_hostset senders, receivers;
};

/* `port` is NLI_NONE for the whole switch. Returns 0 or -ENOMEM. Release it in either case. */
int nli_routes_through_find(struct nli_routes_through *through, const struct netloc_fabric *fabric,
			    uint32_t node, uint32_t port);
void nli_routes_through_release(struct nli_routes_through *through);
