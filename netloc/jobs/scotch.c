/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/scotch.h"

#include <stdlib.h>

#include "netloc/analysis/distance.h"

#ifndef HAVE_SCOTCH

const bool nli_has_scotch = false;

static int fail_missing(struct netloc_error *err)
{
	return nli_fail(err, -ENOTSUP, "this needs Scotch, which netloc was built without");
}

int nli_scotch_map(const struct nli_talk *talk, const struct nli_target *target, unsigned try,
		   uint32_t *map, struct netloc_error *err)
{
	(void)talk, (void)target, (void)try, (void)map;
	return fail_missing(err);
}

int nli_scotch_write_mesh(const struct netloc_fabric *fabric, const uint32_t *hosts, uint32_t count,
			  FILE *stream, struct netloc_error *err)
{
	(void)fabric, (void)hosts, (void)count, (void)stream;
	return fail_missing(err);
}

#else

#include <scotch.h>

/* Scotch sums weight times distance in what may be 32 bits. */
#define COST_MAX 1e9

const bool nli_has_scotch = true;

/* A graph as Scotch takes it, with a number for each vertex that is the caller's to use. */
struct graph {
	SCOTCH_Graph scotch;
	SCOTCH_Num *first, *ends, *weights, *numbers;
};

static bool graph_begin(struct graph *graph, size_t vertices, size_t arcs)
{
	SCOTCH_graphInit(&graph->scotch);
	graph->first = NLI_NEW(SCOTCH_Num, vertices + 1);
	graph->numbers = NLI_NEW(SCOTCH_Num, vertices);
	graph->ends = NLI_NEW(SCOTCH_Num, arcs);
	graph->weights = NLI_NEW(SCOTCH_Num, arcs);
	return graph->first && graph->numbers && graph->ends && graph->weights;
}

/* Arcs whose weight rounds to nothing are left out, so both arcs of an edge must round alike. */
static bool graph_fill(struct graph *graph, const struct nli_talk *talk, double scale)
{
	SCOTCH_Num count = 0;

	for (uint32_t vertex = 0; vertex < talk->vertices; vertex++) {
		for (size_t i = talk->first[vertex]; i < talk->first[vertex + 1]; i++) {
			graph->ends[count] = (SCOTCH_Num)talk->arcs[i].to;
			graph->weights[count] = (SCOTCH_Num)(talk->arcs[i].weight * scale);
			count += graph->weights[count] > 0;
		}
		graph->first[vertex + 1] = count;
	}
	return !SCOTCH_graphBuild(&graph->scotch, 0, (SCOTCH_Num)talk->vertices, graph->first, NULL,
				  NULL, NULL, count, graph->ends, graph->weights);
}

static void graph_release(struct graph *graph)
{
	SCOTCH_graphExit(&graph->scotch);
	free(graph->first);
	free(graph->numbers);
	free(graph->ends);
	free(graph->weights);
}

/* On one thread and from a given seed, so that every run gives the same. */
static bool map_graph(struct graph *graph, const SCOTCH_Arch *arch, unsigned try)
{
	SCOTCH_Context context;
	SCOTCH_Graph bound;
	SCOTCH_Strat strategy;
	bool ok;

	SCOTCH_contextInit(&context);
	SCOTCH_graphInit(&bound);
	SCOTCH_stratInit(&strategy);
	ok = !SCOTCH_contextThreadSpawn(&context, 1, NULL) && !SCOTCH_contextRandomClone(&context);
	if (ok)
		SCOTCH_contextRandomSeed(&context, (SCOTCH_Num)try + 1);
	ok = ok && !SCOTCH_contextBindGraph(&context, &graph->scotch, &bound) &&
	     !SCOTCH_stratGraphMapBuild(&strategy, SCOTCH_STRATRECURSIVE | SCOTCH_STRATBALANCE,
					SCOTCH_archSize(arch), 0) &&
	     !SCOTCH_graphMap(&bound, arch, &strategy, graph->numbers);
	SCOTCH_stratExit(&strategy);
	SCOTCH_graphExit(&bound);
	SCOTCH_contextExit(&context);
	return ok;
}

static bool map_onto(struct graph *graph, const struct nli_target *target, unsigned try)
{
	SCOTCH_Num arities[NLI_TARGET_LEVELS_MAX], costs[NLI_TARGET_LEVELS_MAX],
		count = (SCOTCH_Num)target->terminals.count;
	bool is_padded = target->size > target->terminals.count, ok;
	SCOTCH_Arch tree, part;

	for (unsigned level = 0; level < target->levels; level++) {
		arities[level] = (SCOTCH_Num)target->arities[level];
		costs[level] = (SCOTCH_Num)target->costs[level];
	}
	for (SCOTCH_Num i = 0; i < count; i++)
		graph->numbers[i] = (SCOTCH_Num)target->terminals.items[i].number;
	SCOTCH_archInit(&tree);
	SCOTCH_archInit(&part);
	ok = !SCOTCH_archTleaf(&tree, (SCOTCH_Num)target->levels, arities, costs) &&
	     (!is_padded || !SCOTCH_archSub(&part, &tree, count, graph->numbers)) &&
	     map_graph(graph, is_padded ? &part : &tree, try);
	SCOTCH_archExit(&part);
	SCOTCH_archExit(&tree);
	return ok;
}

int nli_scotch_map(const struct nli_talk *talk, const struct nli_target *target, unsigned try,
		   uint32_t *map, struct netloc_error *err)
{
	size_t arcs = talk->first[talk->vertices];
	struct graph graph;
	double total = 0;
	bool ok;

	for (size_t i = 0; i < arcs; i++)
		total += talk->arcs[i].weight;
	ok = graph_begin(&graph, talk->vertices, arcs) &&
	     graph_fill(&graph, talk, COST_MAX / target->distances[0] / total) &&
	     map_onto(&graph, target, try);
	for (uint32_t vertex = 0; ok && vertex < talk->vertices; vertex++)
		map[vertex] = NLI_MIN((uint32_t)graph.numbers[vertex], talk->vertices - 1);
	graph_release(&graph);
	return ok ? 0 : nli_fail(err, -EIO, "Scotch could not map the ranks");
}

/* The hosts are the first vertices, and the switches that the first of them reaches follow. */
static bool list_cables(struct nli_traffic *cables, struct nli_distances *distances,
			const uint32_t *hosts, uint32_t count)
{
	const struct netloc_fabric *fabric = distances->fabric;
	uint32_t *vertex_of = distances->depth;
	bool ok = true;

	nli_distances_from_port(distances,
				nli_node(fabric, nli_host_leaf(fabric, hosts[0]))->first_port);
	cables->ranks = count + distances->count;
	for (uint32_t i = 0; i < distances->count; i++)
		vertex_of[distances->queue[i]] = count + i;
	for (uint32_t i = 0; i < distances->count; i++)
		NLI_EACH_PORT(fabric, distances->queue[i], port)
			if (nli_is_switch(fabric, nli_peer_node(fabric, port)))
				ok = ok &&
				     nli_traffic_add(cables, count + i,
						     vertex_of[nli_peer_node(fabric, port)], 1);
	/* By one cable, since no traffic passes through a host. */
	for (uint32_t i = 0; i < count; i++)
		ok = ok &&
		     nli_traffic_add(cables, i, vertex_of[nli_host_leaf(fabric, hosts[i])], 1);
	return ok;
}

static bool write_graph(struct nli_talk *talk, uint32_t terminals, FILE *stream)
{
	struct graph graph;
	SCOTCH_Arch arch;
	bool ok;

	for (size_t i = 0; i < talk->first[talk->vertices]; i++)
		talk->arcs[i].weight = 1;
	ok = graph_begin(&graph, talk->vertices, talk->first[talk->vertices]) &&
	     graph_fill(&graph, talk, 1);
	for (uint32_t i = 0; ok && i < terminals; i++)
		graph.numbers[i] = (SCOTCH_Num)i;
	SCOTCH_archInit(&arch);
	ok = ok && !SCOTCH_archBuild2(&arch, &graph.scotch, (SCOTCH_Num)terminals, graph.numbers) &&
	     !SCOTCH_archSave(&arch, stream);
	SCOTCH_archExit(&arch);
	graph_release(&graph);
	return ok;
}

int nli_scotch_write_mesh(const struct netloc_fabric *fabric, const uint32_t *hosts, uint32_t count,
			  FILE *stream, struct netloc_error *err)
{
	struct nli_traffic cables = { 0 };
	struct nli_distances distances;
	struct nli_talk talk = { 0 };
	bool ok = nli_distances_init(&distances, fabric) &&
		  list_cables(&cables, &distances, hosts, count) &&
		  nli_talk_build(&talk, &cables, 1) && write_graph(&talk, count, stream);

	nli_talk_release(&talk);
	nli_distances_release(&distances);
	free(cables.flows.items);
	return ok ? 0 : nli_fail(err, -EIO, "Scotch could not decompose the fabric");
}

#endif
