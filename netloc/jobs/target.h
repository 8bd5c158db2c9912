/* SPDX-License-Identifier: BSD-3-Clause */
/* Places for ranks as the leaves of a tree with a cost at each level: Scotch's "tleaf". */
#pragma once

#include <stdio.h>

#include "netloc/jobs/cores.h"
#include "netloc/query/host-path.h"
#include "netloc/query/host-tree.h"

/* The groups, the host, a core's ancestors and the core. */
#define NLI_TARGET_LEVELS_MAX (NLI_LEVELS_MAX + NLI_CORE_ANCESTORS + 2)

struct nli_terminal {
	uint32_t seat;
	struct nli_core core;
	uint32_t site; /* its host, among those that have terminals */
	uint32_t number; /* in the tree, once each level is padded to its largest arity */
};

/* All zero is empty. */
struct nli_target {
	/* The caller adds them, by seat and then by core. */
	NLI_ARRAY(struct nli_terminal) terminals;
	unsigned levels; /* that branch, from the top */
	uint32_t arities[NLI_TARGET_LEVELS_MAX];
	uint32_t costs[NLI_TARGET_LEVELS_MAX];
	uint32_t strides[NLI_TARGET_LEVELS_MAX]; /* the numbers under one child */
	uint32_t distances[NLI_TARGET_LEVELS_MAX]; /* between terminals that part there */
	uint32_t size; /* of the padded tree */
	uint32_t sites;
	uint32_t host_distance, hop_cost; /* the longest way in a host, and the cost of a switch */
	/* Only where the tree is an approximation, and the cables tell better: */
	const struct netloc_fabric *mesh;
	uint32_t *hosts; /* per site */
	int *hops; /* from site to site */
};

/* Number the terminals, whose seats must share a top. Returns -E2BIG if the padded tree is vast. */
int nli_target_finish(struct nli_target *target, const struct nli_host_tree *host_tree,
		      struct netloc_error *err);

/* Let the cables give the distances between hosts, unless those are too many; `hosts` is by seat.
 */
int nli_target_follow_cables(struct nli_target *target, const struct netloc_fabric *fabric,
			     const uint32_t *hosts, struct netloc_error *err);
/* As Scotch reads it, padding and all. */
void nli_target_write(const struct nli_target *target, FILE *stream);
/* It is empty afterwards. */
void nli_target_release(struct nli_target *target);

/* Between two terminals, by their positions. */
static inline uint32_t nli_target_tree_distance(const struct nli_target *target, uint32_t a,
						uint32_t b)
{
	a = target->terminals.items[a].number;
	b = target->terminals.items[b].number;
	for (unsigned level = 0; level < target->levels; level++)
		if (a / target->strides[level] != b / target->strides[level])
			return target->distances[level];
	return 0;
}

static inline uint32_t nli_target_distance(const struct nli_target *target, uint32_t a, uint32_t b)
{
	size_t from = target->terminals.items[a].site, to = target->terminals.items[b].site;

	if (!target->hops || from == to)
		return nli_target_tree_distance(target, a, b);
	return target->host_distance +
	       target->hop_cost * (uint32_t)target->hops[from * target->sites + to];
}
