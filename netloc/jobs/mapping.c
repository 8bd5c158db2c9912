/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/mapping.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/jobs/scotch.h"

/* Limits on work, not on time, so that the result is the same on every machine. */
#define SWAP_ARCS_MAX 10000000
#define TRIES_MAX 16
#define TRIED_ARCS_MAX 20000
#define ALL_SWAPS_UP_TO 256
#define SWAP_REACH 2
#define ANNEALING_ROUNDS 2000
#define ANNEALING_COOLING 0.996

/* The sum of weight times distance. */
static double map_cost(const struct nli_comm_graph *graph, const struct nli_target *target,
		       const uint32_t *map)
{
	double cost = 0;

	for (const struct nli_arc *arc = graph->arcs;
	     arc < graph->arcs + graph->first[graph->vertices]; arc++)
		cost += arc->weight * nli_target_distance(target, map[arc->from], map[arc->to]);
	return cost / 2;
}

struct search {
	const struct nli_comm_graph *graph;
	const struct nli_target *target;
	uint32_t *map;
	uint32_t *tenants; /* per terminal: its vertex */
	size_t arcs_seen;
	unsigned short seed[3];
};

/* Scotch may put two vertices on one terminal; the second takes the nearest that is free. */
static void settle(struct search *search)
{
	uint32_t count = search->graph->vertices;

	memset(search->tenants, 0xff, count * sizeof(*search->tenants));
	for (uint32_t vertex = count; vertex--;)
		search->tenants[search->map[vertex]] = vertex;
	for (uint32_t vertex = 0; vertex < count; vertex++) {
		uint32_t wanted = search->map[vertex];

		for (uint32_t step = 1; search->tenants[search->map[vertex]] != vertex; step++) {
			uint32_t terminal = step % 2 ? wanted + (step + 1) / 2 : wanted - step / 2;

			if (terminal < count && search->tenants[terminal] == NLI_NONE)
				search->tenants[search->map[vertex] = terminal] = vertex;
		}
	}
}

/* What the arcs of a vertex cost at its own terminal, and at another's. */
static void weigh_move(struct search *search, uint32_t vertex, uint32_t other, double costs[2])
{
	const struct nli_comm_graph *graph = search->graph;
	const uint32_t *map = search->map;

	for (const struct nli_arc *arc = graph->arcs + graph->first[vertex];
	     arc < graph->arcs + graph->first[vertex + 1]; arc++)
		if (arc->to != other) {
			costs[0] += arc->weight *
				    nli_target_distance(search->target, map[vertex], map[arc->to]);
			costs[1] += arc->weight *
				    nli_target_distance(search->target, map[other], map[arc->to]);
		}
	search->arcs_seen += graph->first[vertex + 1] - graph->first[vertex] + 1;
}

/* Give a vertex a terminal, and its own to that one's tenant, if that costs less than `slack` more.
 */
static bool try_swap(struct search *search, uint32_t vertex, uint32_t terminal, double slack)
{
	double costs[2] = { 0, 0 };
	uint32_t other;

	if (terminal >= search->graph->vertices || search->arcs_seen > SWAP_ARCS_MAX)
		return false;
	other = search->tenants[terminal];
	weigh_move(search, vertex, other, costs);
	weigh_move(search, other, vertex, costs);
	if (costs[1] >= costs[0] * (1 - 1e-12) + slack)
		return false;
	search->tenants[search->map[other] = search->map[vertex]] = other;
	search->tenants[search->map[vertex] = terminal] = vertex;
	return true;
}

/* In a large job, only to the terminals beside those that it talks to. */
static bool try_vertex(struct search *search, uint32_t vertex)
{
	const struct nli_comm_graph *graph = search->graph;
	bool has_moved = false;

	for (uint32_t terminal = 0;
	     graph->vertices <= ALL_SWAPS_UP_TO && terminal < graph->vertices; terminal++)
		has_moved |= try_swap(search, vertex, terminal, 0);
	for (size_t i = graph->first[vertex];
	     graph->vertices > ALL_SWAPS_UP_TO && i < graph->first[vertex + 1]; i++)
		for (uint32_t step = 0; step <= 2 * SWAP_REACH; step++)
			has_moved |=
				try_swap(search, vertex,
					 search->map[graph->arcs[i].to] + step - SWAP_REACH, 0);
	return has_moved;
}

static void descend(struct search *search)
{
	for (bool has_moved = true; has_moved;) {
		has_moved = false;
		for (uint32_t vertex = 0; vertex < search->graph->vertices; vertex++)
			has_moved |= try_vertex(search, vertex);
	}
}

/* Swap at random among the children of one level, allowing less and less of a loss. */
static void anneal(struct search *search, unsigned level, double heaviest)
{
	const struct nli_target *target = search->target;
	uint32_t count = search->graph->vertices,
		 span = NLI_MIN(target->strides[level] * target->arities[level], count);
	double slack = heaviest * target->costs[level];

	for (unsigned round = 0; round < ANNEALING_ROUNDS; round++) {
		for (uint32_t vertex = 0; vertex < count; vertex++) {
			uint32_t own = search->map[vertex],
				 terminal =
					 own + (uint32_t)nrand48(search->seed) % (2 * span) - span;

			if (terminal < count && nli_target_tree_distance(target, own, terminal) ==
							target->distances[level])
				try_swap(search, vertex, terminal,
					 2 * slack * erand48(search->seed));
		}
		slack *= ANNEALING_COOLING;
	}
}

/* Go down from the present map, and keep the result in `best` if it is the cheapest yet. */
static void offer(struct search *search, uint32_t *best)
{
	descend(search);
	if (map_cost(search->graph, search->target, search->map) <
	    map_cost(search->graph, search->target, best))
		memcpy(best, search->map, search->graph->vertices * sizeof(*best));
}

static void restart(struct search *search, const uint32_t *map)
{
	memcpy(search->map, map, search->graph->vertices * sizeof(*map));
	settle(search);
}

/* Each trial keeps the cuts above one level, and makes those below it anew. */
static void polish(struct search *search, uint32_t *best)
{
	const struct nli_comm_graph *graph = search->graph;
	double heaviest = 0;

	for (size_t i = 0; i < graph->first[graph->vertices]; i++)
		heaviest = NLI_MAX(heaviest, graph->arcs[i].weight);
	for (unsigned top = 0; top + 1 < search->target->levels; top++) {
		search->arcs_seen = 0;
		restart(search, best);
		for (unsigned level = top; level + 1 < search->target->levels; level++)
			anneal(search, level, heaviest);
		offer(search, best);
	}
}

/* Scotch's result varies with its seed, so a small job gets several tries. */
int nli_map_improve(const struct nli_comm_graph *graph, const struct nli_target *target,
		    uint32_t *map, struct netloc_error *err)
{
	size_t arcs = graph->first[graph->vertices];
	unsigned tries = nli_has_scotch
				 ? (unsigned)NLI_MIN(TRIES_MAX,
						     TRIED_ARCS_MAX / (arcs + graph->vertices) + 1)
				 : 0;
	struct search search = { graph, target, .seed = { 1, 2, 3 } };
	int rc = 0;

	if (!arcs || target->levels < 2)
		return 0;
	search.map = nli_indices_new(2 * (size_t)graph->vertices);
	if (!search.map)
		return nli_fail_memory(err);
	search.tenants = search.map + graph->vertices;
	for (unsigned try = 0;
	     try < tries && !(rc = nli_scotch_map(graph, target, try, search.map, err)); try++) {
		settle(&search);
		offer(&search, map);
	}
	restart(&search, map);
	offer(&search, map);
	if (!rc && graph->vertices <= ALL_SWAPS_UP_TO)
		polish(&search, map);
	free(search.map);
	return rc;
}
