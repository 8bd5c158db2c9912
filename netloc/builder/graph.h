/* SPDX-License-Identifier: BSD-3-Clause */
/* The switches of a draft as a simple graph: no loopbacks, and parallel cables as one edge. */
#pragma once

#include "netloc/builder/draft.h"

/* Arrays are by node, and the builder's to free. */
struct nli_switch_graph {
	uint32_t node_count;
	uint32_t *first; /* a node's neighbours are from first[node] to first[node + 1] */
	uint32_t *neighbours;
	uint32_t *adapters; /* how many adapter ports are cabled to it */
};

void nli_switch_graph_build(struct nli_switch_graph *graph, struct nli_draft *draft);

/* NOLINTBEGIN(bugprone-macro-parentheses): `neighbour` is declared here. */
#define NLI_EACH_NEIGHBOUR(graph, node, neighbour)                                   \
	for (const uint32_t *neighbour = (graph)->neighbours + (graph)->first[node]; \
	     (neighbour) < (graph)->neighbours + (graph)->first[(node) + 1]; (neighbour)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/*
 * Search breadth first from the `count` nodes in `queue`, through those whose depth is NLI_NONE.
 * Returns how many nodes the queue then holds, in order of depth.
 */
uint32_t nli_switch_graph_search(const struct nli_switch_graph *graph, uint32_t *queue,
				 uint32_t count, uint32_t *depth);
