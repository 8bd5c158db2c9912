/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Scotch's target architecture: the places for ranks, its "terminals", as the leaves of a tree with
 * a cost at each level, which it calls a "tleaf".
 */
#pragma once

#include <stdio.h>

#include "netloc/jobs/job.h"
#include "netloc/query/host-path.h"

/* The groups, the host, a core's ancestors and the core. */
#define NLI_TARGET_LEVELS_MAX (NLI_LEVELS_MAX + NLI_CORE_ANCESTORS + 2)

/* One of a job's hosts that has terminals. If all have, they keep their numbers. */
struct nli_target_host {
	uint32_t job_host;
	uint32_t first, count; /* its terminals */
};

struct nli_terminal {
	uint32_t host; /* among the target's */
	struct nli_core core;
	uint32_t number; /* in the tree, once each level is padded to its largest arity */
};

/* All zero is empty. */
struct nli_target {
	NLI_ARRAY(struct nli_target_host) hosts;
	NLI_ARRAY(struct nli_terminal) terminals;
	bool lacks_memory; /* which nli_target_finish() reports */
	unsigned levels; /* that branch, from the top */
	uint32_t arities[NLI_TARGET_LEVELS_MAX];
	uint32_t costs[NLI_TARGET_LEVELS_MAX];
	uint32_t strides[NLI_TARGET_LEVELS_MAX]; /* the numbers under one child */
	uint32_t distances[NLI_TARGET_LEVELS_MAX]; /* between terminals that part there */
	uint32_t size; /* of the padded tree */
	uint32_t host_distance, hop_cost; /* the longest way in a host, and the cost of a switch */
	/* Only where the tree is an approximation, and the cables give better distances: */
	const struct netloc_fabric *mesh;
	uint32_t *fabric_hosts; /* per host */
	int *hops; /* from host to host */
};

/* Add terminals, by host and then by core. Without `cores`, they are numbered from 0. */
void nli_target_add(struct nli_target *target, uint32_t job_host, const struct nli_core *cores,
		    uint32_t count);
/* Number the terminals. Returns -E2BIG if the padded tree is vast. */
int nli_target_finish(struct nli_target *target, const struct nli_job *job,
		      struct netloc_error *err);
/* On a mesh, let the cables give the distances, unless hosts are too many. Returns 0 or -ENOMEM. */
int nli_target_follow_cables(struct nli_target *target, const struct nli_job *job);
/* As Scotch reads it: the padded tree or, with a `count`, the part that has these terminals. */
void nli_target_write(const struct nli_target *target, const uint32_t *terminals, size_t count,
		      FILE *stream);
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
	size_t from = target->terminals.items[a].host, to = target->terminals.items[b].host;

	if (!target->hops || from == to)
		return nli_target_tree_distance(target, a, b);
	return target->host_distance +
	       target->hop_cost * (uint32_t)target->hops[from * target->hosts.count + to];
}
