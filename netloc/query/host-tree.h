/* SPDX-License-Identifier: BSD-3-Clause */
/* Chosen hosts in the tree of groups, each once, however many fabrics it is on. */
#pragma once

#include "netloc/query/groups.h"
#include "netloc/util/hostlist.h"

struct nli_tree_host {
	const char *name; /* as the caller spells it */
	const char *known_name; /* as the snapshot does */
	uint32_t group;
	uint32_t list_index; /* where the caller's list first has it */
};

/* The hosts below a group. */
struct nli_host_range {
	uint32_t first, count;
};

/* All zero is empty. It borrows from the snapshot and the list. */
struct nli_host_tree {
	struct nli_groups groups;
	NLI_ARRAY(struct nli_tree_host) hosts; /* in fabric order */
	struct nli_host_range *ranges; /* per group; most uses pass over those without hosts */
};

/* Of the listed hosts or, for an empty list, all with a name. Release it after a failure too. */
int nli_host_tree_build(struct nli_host_tree *tree, const struct netloc_snapshot *snapshot,
			const struct nli_hostlist *list, struct netloc_error *err);
void nli_host_tree_release(struct nli_host_tree *tree);

/* Those hosts of `whole` whose names pass. It borrows the groups: free only its hosts and ranges.
 */
int nli_host_tree_select(struct nli_host_tree *part, const struct nli_host_tree *whole,
			 bool (*passes)(const char *name));

/* The group that the tree gives a host of one fabric; if another is its main one, that on this. */
uint32_t nli_host_tree_group(const struct nli_groups *groups,
			     const struct netloc_snapshot *snapshot, size_t position,
			     uint32_t host);

/* The next group with hosts that is right below `parent`, or a top for NLI_NONE; or NLI_NONE. */
uint32_t nli_host_tree_next_child(const struct nli_host_tree *tree, uint32_t parent,
				  uint32_t previous);
/* The lowest group that has every host, or NLI_NONE if no cables join them. */
uint32_t nli_host_tree_root(const struct nli_host_tree *tree);
/* Is the tree, which must have a root, only an approximation? */
bool nli_host_tree_is_on_mesh(const struct nli_host_tree *tree);
