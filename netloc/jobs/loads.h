/* SPDX-License-Identifier: BSD-3-Clause */
/* Traffic on a fabric's cables. Add it destination by destination, and best leaf by leaf. */
#pragma once

#include "netloc/query/adaptive-paths.h"
#include "netloc/query/lid-routes.h"

/* A flow is one rank's traffic to another on one rail. */
struct nli_load {
	double volume;
	double flows;
};

/* Loads by index, and which of them are not zero. */
struct nli_sparse_loads {
	struct nli_load *loads;
	uint32_t *used;
	uint32_t used_count;
};

struct nli_load_totals {
	struct nli_load all, leaving_leaf, broken;
	struct nli_load estimated; /* spread over the shortest paths, for lack of a table */
	double switch_volume; /* volume times switches crossed */
	unsigned most_switches;
};

void nli_load_totals_add(struct nli_load_totals *sum, const struct nli_load_totals *totals);

struct nli_loads {
	const struct netloc_fabric *fabric;
	struct nli_sparse_loads ports; /* what each sends */
	struct nli_sparse_loads lost; /* per node: on broken routes, by first leaf and receiver */
	struct nli_load_totals totals;
	struct nli_sparse_loads waiting; /* per leaf, by its position in `routes`: what it has for
					    the present destination */
	struct nli_load *passing; /* per position: the part of that which takes the static route */
	struct nli_sparse_loads unrouted; /* per switch: the same for its leaf, without a table */
	struct nli_lid_routes routes; /* to the present destination */
	const uint32_t *further; /* ports of its leaf that get the same */
	uint32_t further_count;
	struct nli_routing shortest; /* for where that lacks a table */
	bool is_adaptive;
	struct nli_adaptive_paths paths;
	struct nli_sparse_loads adaptive; /* per switch: what it is yet to share among its ports */
};

/* Returns 0 or -ENOMEM. Release it in either case. */
int nli_loads_init(struct nli_loads *loads, const struct netloc_fabric *fabric, bool is_adaptive);
void nli_loads_release(struct nli_loads *loads);
void nli_loads_clear(struct nli_loads *loads);

/* Add traffic between two hosts' ports; NLI_NONE is a host without a working one. */
void nli_loads_add(struct nli_loads *loads, uint32_t from, uint32_t to, struct nli_load load);
/* The same to each of several ports of one leaf. The list must last until the next is given. */
void nli_loads_add_to_each(struct nli_loads *loads, uint32_t from, const uint32_t *to,
			   uint32_t count, struct nli_load load);
/* Let these ports of one leaf share equally what the first has sent. */
void nli_loads_share(struct nli_loads *loads, const uint32_t *ports, uint32_t count);
/* Route what is still waiting, before reading the ports and the totals. */
void nli_loads_finish(struct nli_loads *loads);
