/* SPDX-License-Identifier: BSD-3-Clause */
/* Places for ranks as the leaves of a tree with a cost at each level: Scotch's "tleaf". */
#pragma once

#include "netloc/analysis/lineage.h"
#include "netloc/analysis/seating.h"
#include "netloc/jobs/cores.h"

/* The groups, the host, a core's ancestors and the core. */
#define NLI_TARGET_LEVELS_MAX (NLI_LEVELS_MAX + NLI_CORE_ANCESTORS + 2)

struct nli_terminal {
	uint32_t seat;
	struct nli_core core;
	uint32_t number; /* in the tree, once each level is padded to its largest arity */
};

/* All zero is empty. Free its terminals. */
struct nli_target {
	NLI_ARRAY(struct nli_terminal)
	terminals; /* the caller adds them, by seat and then by core */
	unsigned levels; /* that branch, from the top */
	uint32_t arities[NLI_TARGET_LEVELS_MAX];
	uint32_t costs[NLI_TARGET_LEVELS_MAX];
	uint32_t strides[NLI_TARGET_LEVELS_MAX]; /* the numbers under one child */
	uint32_t distances[NLI_TARGET_LEVELS_MAX]; /* between terminals that part there */
	uint32_t size; /* of the padded tree */
};

/* Number the terminals, whose seats must share a top. Returns -E2BIG if the padded tree is vast. */
int nli_target_finish(struct nli_target *target, const struct nli_seating *seating,
		      struct netloc_error *err);

/* Between two terminals, by their positions. */
static inline uint32_t nli_target_distance(const struct nli_target *target, uint32_t a, uint32_t b)
{
	a = target->terminals.items[a].number;
	b = target->terminals.items[b].number;
	for (unsigned level = 0; level < target->levels; level++)
		if (a / target->strides[level] != b / target->strides[level])
			return target->distances[level];
	return 0;
}
