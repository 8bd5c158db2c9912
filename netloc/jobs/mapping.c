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

/* The sum of volume times distance. */
static double map_cost(const struct nli_comm_graph *graph, const struct nli_target *target,
		       const uint32_t *map)
{
	double cost = 0;

	for (const struct nli_flow *arc = graph->arcs;
	     arc < graph->arcs + graph->first[graph->vertices]; arc++)
		cost += arc->volume * nli_target_distance(target, map[arc->from], map[arc->to]);
	return cost / 2;
}

struct search {
	const struct nli_comm_graph *graph;
	const struct nli_target *target;
	uint32_t *map;
	uint32_t *vertex_at; /* per terminal: its vertex */
	size_t arcs_seen;
	unsigned short seed[3];
};

static void move(struct search *search, uint32_t vertex, uint32_t terminal)
{
	search->map[vertex] = terminal;
	search->vertex_at[terminal] = vertex;
}

/* Scotch may put two vertices on one terminal; the second takes the nearest that is free. */
static void start_from(struct search *search, const uint32_t *map)
{
	uint32_t count = search->graph->vertices;

	memmove(search->map, map, count * sizeof(*map));
	memset(search->vertex_at, 0xff, count * sizeof(*search->vertex_at));
	for (uint32_t vertex = count; vertex--;)
		search->vertex_at[search->map[vertex]] = vertex;
	for (uint32_t vertex = 0; vertex < count; vertex++) {
		uint32_t wanted = search->map[vertex];

		for (uint32_t step = 1; search->vertex_at[search->map[vertex]] != vertex; step++) {
			uint32_t terminal = step % 2 ? wanted + (step + 1) / 2 : wanted - step / 2;

			if (terminal < count && search->vertex_at[terminal] == NLI_NONE)
				move(search, vertex, terminal);
		}
	}
}

/* What the arcs of a vertex cost at its own terminal, and at another's. */
static void add_move_costs(struct search *search, uint32_t vertex, uint32_t other, double costs[2])
{
	const struct nli_comm_graph *graph = search->graph;
	const uint32_t *map = search->map;

	for (const struct nli_flow *arc = graph->arcs + graph->first[vertex];
	     arc < graph->arcs + graph->first[vertex + 1]; arc++)
		if (arc->to != other) {
			costs[0] += arc->volume *
				    nli_target_distance(search->target, map[vertex], map[arc->to]);
			costs[1] += arc->volume *
				    nli_target_distance(search->target, map[other], map[arc->to]);
		}
	search->arcs_seen += graph->first[vertex + 1] - graph->first[vertex] + 1;
}

/* Swap a vertex with the one at a terminal, if that costs less than `slack` more. */
static bool try_swap(struct search *search, uint32_t vertex, uint32_t terminal, double slack)
{
	double costs[2] = { 0, 0 };
	uint32_t other;

	if (terminal >= search->graph->vertices || search->arcs_seen > SWAP_ARCS_MAX)
		return false;
	other = search->vertex_at[terminal];
	add_move_costs(search, vertex, other, costs);
	add_move_costs(search, other, vertex, costs);
	if (costs[1] >= costs[0] * (1 - 1e-12) + slack)
		return false;
	move(search, other, search->map[vertex]);
	move(search, vertex, terminal);
	return true;
}

/* In a large job, only to the terminals beside those of its neighbours. */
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

/* Swap at random among the children of one level, allowing less and less of a loss. */
static void anneal(struct search *search, unsigned level, double heaviest)
{
	const struct nli_target *target = search->target;
	uint32_t count = search->graph->vertices,
		 span = NLI_MIN(target->strides[level] * target->arities[level], count);
	double slack = heaviest * target->costs[level];

	for (unsigned round = 0; round < ANNEALING_ROUNDS; round++) {
		for (uint32_t vertex = 0; vertex < count; vertex++) {
			uint32_t own = search->map[vertex];
			uint32_t other = own + (uint32_t)nrand48(search->seed) % (2 * span) - span;

			if (other < count && nli_target_tree_distance(target, own, other) ==
						     target->distances[level])
				try_swap(search, vertex, other, 2 * slack * erand48(search->seed));
		}
		slack *= ANNEALING_COOLING;
	}
}

/* Swap for as long as that helps, and keep the result in `best` if it is the cheapest yet. */
static void descend(struct search *search, uint32_t *best)
{
	for (bool has_moved = true; has_moved;) {
		has_moved = false;
		for (uint32_t vertex = 0; vertex < search->graph->vertices; vertex++)
			has_moved |= try_vertex(search, vertex);
	}
	if (map_cost(search->graph, search->target, search->map) <
	    map_cost(search->graph, search->target, best))
		memcpy(best, search->map, search->graph->vertices * sizeof(*best));
}

/* Each trial keeps the cuts above one level, and makes those below it anew. */
static void anneal_levels(struct search *search, uint32_t *best)
{
	const struct nli_comm_graph *graph = search->graph;
	double heaviest = 0;

	for (size_t i = 0; i < graph->first[graph->vertices]; i++)
		heaviest = NLI_MAX(heaviest, graph->arcs[i].volume);
	for (unsigned top = 0; top + 1 < search->target->levels; top++) {
		search->arcs_seen = 0;
		start_from(search, best);
		for (unsigned level = top; level + 1 < search->target->levels; level++)
			anneal(search, level, heaviest);
		descend(search, best);
	}
}

/* Scotch's result varies with its seed, so a small job gets several tries. */
static int search_maps(struct search *search, uint32_t *best, struct netloc_error *err)
{
	const struct nli_comm_graph *graph = search->graph;
	size_t size = graph->first[graph->vertices] + graph->vertices;
	size_t tries = NLI_MIN(TRIES_MAX, TRIED_ARCS_MAX / size + 1);

	if (NLI_HAS_SCOTCH)
		for (unsigned seed = 1; seed <= tries; seed++) {
			int rc = nli_scotch_map(graph, search->target, seed, search->map, err);

			if (rc < 0)
				return rc;
			start_from(search, search->map);
			descend(search, best);
		}
	start_from(search, best);
	descend(search, best);
	if (graph->vertices <= ALL_SWAPS_UP_TO)
		anneal_levels(search, best);
	return 0;
}

int nli_map_improve(struct nli_target *target, const struct nli_job *job,
		    const struct nli_traffic *traffic, const uint32_t *vertex_of, uint32_t *map,
		    struct netloc_error *err)
{
	uint32_t count = (uint32_t)target->terminals.count;
	struct nli_comm_graph graph = { 0 };
	struct search search = { &graph, target, nli_indices_new(count), nli_indices_new(count),
				 .seed = { 1, 2, 3 } };
	int rc = 0;

	if (!search.map || !search.vertex_at ||
	    nli_comm_graph_build(&graph, traffic, vertex_of, count) < 0 ||
	    (graph.first[count] && nli_target_follow_cables(target, job) < 0))
		rc = nli_fail_memory(err);
	else if (graph.first[count] && target->levels > 1)
		rc = search_maps(&search, map, err);
	nli_comm_graph_release(&graph);
	free(search.map);
	free(search.vertex_at);
	return rc;
}
