/* SPDX-License-Identifier: BSD-3-Clause */
/* Each host's place in a plain tree: by its coordinates, or by an approximation if it has none. */
#pragma once

#include "netloc/model/fabric.h"

#define NLI_LEVELS_MAX 16

struct nli_host_path {
	uint32_t host;
	uint32_t levels; /* of groups above it */
	uint32_t path[NLI_LEVELS_MAX + 1]; /* its island, the groups downward, and its own number */
	bool is_approximate;
};

/* One per host, in the order of the tree. The caller frees them; NULL without memory. */
struct nli_host_path *nli_host_paths_new(const struct netloc_fabric *fabric);
/*
 * The node by which a host without coordinates is placed: the switch where most hosts of its leaf
 * have their first rail or, without a switch, one end of its cable.
 */
uint32_t nli_host_main_leaf(const struct netloc_fabric *fabric, uint32_t host);
/* How many groups, from the top, two hosts share. */
unsigned nli_host_path_shared(const struct nli_host_path *a, const struct nli_host_path *b);
