/* SPDX-License-Identifier: BSD-3-Clause */
/* The tree of groups and the distances within hosts, as one fabric's image keeps them for guests.
 */
#pragma once

#include "netloc/query/groups.h"

/* All zero is empty. */
struct nli_stored_tree {
	struct nli_tree_group *groups;
	size_t group_count;
	struct nli_tree_place *places; /* per host */
	NLI_ARRAY(uint8_t) hops;
	uint32_t *of_nodes; /* per switch: its group, or NLI_NONE */
};

/* For the fabric at a position of the snapshot. Returns 0 or -ENOMEM; release it in either case. */
int nli_stored_tree_build(struct nli_stored_tree *tree, const struct nli_groups *groups,
			  const struct netloc_snapshot *snapshot, size_t position);
void nli_stored_tree_release(struct nli_stored_tree *tree);
