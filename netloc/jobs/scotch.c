/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/scotch.h"

#include <stdlib.h>

#include "netloc/query/distance.h"

#ifndef HAVE_SCOTCH

const bool nli_has_scotch = false;

static int fail_missing(struct netloc_error *err)
{
	return nli_fail(err, -ENOTSUP, "this needs Scotch, which netloc was built without");
}

int nli_scotch_map(const struct nli_comm_graph *comm, const struct nli_target *target, unsigned try,
		   uint32_t *map, struct netloc_error *err)
{
	(void)comm, (void)target, (void)try, (void)map;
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
/* Cutting the padding out of a tree takes time by the square of what is left. */
#define CUT_TERMINALS_MAX 8192

const bool nli_has_scotch = true;

/* A graph as Scotch takes it, with a number for each vertex that is the caller's to use. */
struct graph {
	SCOTCH_Num *first, *ends, *weights, *numbers;
	SCOTCH_Graph *scotch;
};

static bool graph_begin(struct graph *graph, size_t vertices, size_t arcs)
{
	graph->scotch = SCOTCH_graphAlloc();
	if (graph->scotch)
		SCOTCH_graphInit(graph->scotch);
	graph->first = NLI_NEW(SCOTCH_Num, vertices + 1);
	graph->numbers = NLI_NEW(SCOTCH_Num, vertices);
	graph->ends = NLI_NEW(SCOTCH_Num, arcs);
	graph->weights = NLI_NEW(SCOTCH_Num, arcs);
	return graph->scotch && graph->first && graph->numbers && graph->ends && graph->weights;
}

/* Arcs whose weight rounds to nothing are left out, so both arcs of an edge must round alike. */
static bool graph_fill(struct graph *graph, const struct nli_comm_graph *comm, double scale)
{
	SCOTCH_Num count = 0;

	for (uint32_t vertex = 0; vertex < comm->vertices; vertex++) {
		for (size_t i = comm->first[vertex]; i < comm->first[vertex + 1]; i++) {
			graph->ends[count] = (SCOTCH_Num)comm->arcs[i].to;
			graph->weights[count] = (SCOTCH_Num)(comm->arcs[i].weight * scale);
			count += graph->weights[count] > 0;
		}
		graph->first[vertex + 1] = count;
	}
	return !SCOTCH_graphBuild(graph->scotch, 0, (SCOTCH_Num)comm->vertices, graph->first, NULL,
				  NULL, NULL, count, graph->ends, graph->weights);
}

static void graph_release(struct graph *graph)
{
	if (graph->scotch)
		SCOTCH_graphExit(graph->scotch);
	SCOTCH_memFree(graph->scotch);
	free(graph->first);
	free(graph->numbers);
	free(graph->ends);
	free(graph->weights);
}

/* A graph in a context of one thread. On Scotch's own threads, results vary from run to run. */
struct bound_graph {
	SCOTCH_Context context;
	SCOTCH_Graph scotch;
};

/* A seed of 0 keeps Scotch's own random numbers. Unbind it after a failure too. */
static bool graph_bind(struct bound_graph *bound, const struct graph *graph, unsigned seed)
{
	SCOTCH_contextInit(&bound->context);
	SCOTCH_graphInit(&bound->scotch);
	if (SCOTCH_contextThreadSpawn(&bound->context, 1, NULL) ||
	    (seed && SCOTCH_contextRandomClone(&bound->context)))
		return false;
	if (seed)
		SCOTCH_contextRandomSeed(&bound->context, (SCOTCH_Num)seed);
	return !SCOTCH_contextBindGraph(&bound->context, graph->scotch, &bound->scotch);
}

static void graph_unbind(struct bound_graph *bound)
{
	SCOTCH_graphExit(&bound->scotch);
	SCOTCH_contextExit(&bound->context);
}

static bool map_graph(struct graph *graph, const SCOTCH_Arch *arch, unsigned try)
{
	struct bound_graph bound;
	SCOTCH_Strat strategy;
	bool ok;

	SCOTCH_stratInit(&strategy);
	ok = graph_bind(&bound, graph, try + 1) &&
	     !SCOTCH_stratGraphMapBuild(&strategy, SCOTCH_STRATRECURSIVE | SCOTCH_STRATBALANCE,
					SCOTCH_archSize(arch), 0) &&
	     !SCOTCH_graphMap(&bound.scotch, arch, &strategy, graph->numbers);
	SCOTCH_stratExit(&strategy);
	graph_unbind(&bound);
	return ok;
}

/* The architecture whose terminals are the graph's first `count` vertices. */
static bool decompose(struct graph *graph, uint32_t count, SCOTCH_Arch *arch)
{
	struct bound_graph bound;
	bool ok;

	for (uint32_t i = 0; i < count; i++)
		graph->numbers[i] = (SCOTCH_Num)i;
	ok = graph_bind(&bound, graph, 0) &&
	     !SCOTCH_archBuild2(arch, &bound.scotch, (SCOTCH_Num)count, graph->numbers);
	graph_unbind(&bound);
	return ok;
}

/* The hosts are the first vertices, and the switches of their island follow. */
static bool list_cables(struct nli_traffic *cables, struct nli_distances *distances,
			const uint32_t *hosts, uint32_t count)
{
	const struct netloc_fabric *fabric = distances->fabric;
	uint32_t *vertex_of = distances->depth;
	bool ok = true;

	nli_distances_from_port(distances,
				nli_node(fabric, nli_host_path_home(fabric, hosts[0]))->first_port);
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
	for (uint32_t i = 0; ok && i < count; i++) {
		uint32_t leaf = vertex_of[nli_host_leaf(fabric, hosts[i])];

		/* Its first rail is down, and the next is an island of its own. */
		if (leaf == NLI_NONE)
			leaf = vertex_of[nli_host_path_home(fabric, hosts[i])];
		ok = nli_traffic_add(cables, i, leaf, 1);
	}
	return ok;
}

/* An architecture may point into what it was made from. */
struct architecture {
	SCOTCH_Arch arch, padded;
	struct graph cables;
};

static void architecture_begin(struct architecture *architecture)
{
	architecture->cables = (struct graph){ 0 };
	SCOTCH_archInit(&architecture->arch);
	SCOTCH_archInit(&architecture->padded);
}

static void architecture_release(struct architecture *architecture)
{
	SCOTCH_archExit(&architecture->arch);
	SCOTCH_archExit(&architecture->padded);
	graph_release(&architecture->cables);
}

static bool build_mesh(struct architecture *architecture, const struct netloc_fabric *fabric,
		       const uint32_t *hosts, uint32_t count)
{
	struct graph graph = { 0 };
	struct nli_traffic cables = { 0 };
	struct nli_distances distances;
	struct nli_comm_graph comm = { 0 };
	bool ok = !nli_distances_init(&distances, fabric) &&
		  list_cables(&cables, &distances, hosts, count) &&
		  nli_comm_graph_build(&comm, &cables, NULL, cables.ranks);

	for (size_t i = 0; ok && i < comm.first[comm.vertices]; i++)
		comm.arcs[i].weight = 1;
	ok = ok && graph_begin(&graph, comm.vertices, comm.first[comm.vertices]) &&
	     graph_fill(&graph, &comm, 1) && decompose(&graph, count, &architecture->arch);
	architecture->cables = graph;
	nli_comm_graph_release(&comm);
	nli_distances_release(&distances);
	free(cables.flows.items);
	return ok;
}

static bool is_padded(const struct nli_target *target)
{
	return target->size > target->terminals.count;
}

/* Then Scotch chooses each vertex's host, and leaves the cores to the swaps. */
static bool maps_to_sites(const struct nli_target *target)
{
	return target->mesh || (is_padded(target) && target->terminals.count > CUT_TERMINALS_MAX);
}

/* `numbers` is scratch, per terminal. */
static bool build_tree(struct architecture *architecture, const struct nli_target *target,
		       SCOTCH_Num *numbers)
{
	SCOTCH_Num arities[NLI_TARGET_LEVELS_MAX], costs[NLI_TARGET_LEVELS_MAX], count = 0;
	const struct nli_terminal *terminals = target->terminals.items;

	for (unsigned level = 0; level < target->levels; level++) {
		arities[level] = (SCOTCH_Num)target->arities[level];
		costs[level] = (SCOTCH_Num)target->costs[level];
	}
	if (!is_padded(target))
		return !SCOTCH_archTleaf(&architecture->arch, (SCOTCH_Num)target->levels, arities,
					 costs);
	for (size_t i = 0; i < target->terminals.count; i++)
		if (!maps_to_sites(target) || terminals[i].site == (uint32_t)count)
			numbers[count++] = (SCOTCH_Num)terminals[i].number;
	return !SCOTCH_archTleaf(&architecture->padded, (SCOTCH_Num)target->levels, arities,
				 costs) &&
	       !SCOTCH_archSub(&architecture->arch, &architecture->padded, count, numbers);
}

/* Give each vertex the next terminal of its site. */
static bool deal_terminals(const struct nli_target *target, uint32_t *map)
{
	uint32_t count = (uint32_t)target->terminals.count, *next = nli_indices_new(target->sites);

	if (!next)
		return false;
	for (uint32_t i = count; i--;)
		next[target->terminals.items[i].site] = i;
	for (uint32_t vertex = 0; vertex < count; vertex++) {
		uint32_t site = NLI_MIN(map[vertex], target->sites - 1);

		map[vertex] = next[site];
		next[site] += next[site] + 1 < count &&
			      target->terminals.items[next[site] + 1].site == site;
	}
	free(next);
	return true;
}

int nli_scotch_map(const struct nli_comm_graph *comm, const struct nli_target *target, unsigned try,
		   uint32_t *map, struct netloc_error *err)
{
	size_t arcs = comm->first[comm->vertices];
	struct architecture architecture;
	struct graph graph;
	double total = 0;
	bool ok;

	for (size_t i = 0; i < arcs; i++)
		total += comm->arcs[i].weight;
	architecture_begin(&architecture);
	ok = graph_begin(&graph, comm->vertices, arcs) &&
	     graph_fill(&graph, comm,
			COST_MAX / (target->mesh ? NLI_HOPS_MAX : target->distances[0]) / total) &&
	     (target->mesh ? build_mesh(&architecture, target->mesh, target->hosts, target->sites)
			   : build_tree(&architecture, target, graph.numbers)) &&
	     map_graph(&graph, &architecture.arch, try);
	for (uint32_t vertex = 0; ok && vertex < comm->vertices; vertex++)
		map[vertex] = NLI_MIN((uint32_t)graph.numbers[vertex], comm->vertices - 1);
	ok = ok && (!maps_to_sites(target) || deal_terminals(target, map));
	architecture_release(&architecture);
	graph_release(&graph);
	return ok ? 0 : nli_fail(err, -EIO, "Scotch could not map the ranks");
}

int nli_scotch_write_mesh(const struct netloc_fabric *fabric, const uint32_t *hosts, uint32_t count,
			  FILE *stream, struct netloc_error *err)
{
	struct architecture architecture;
	bool ok;

	architecture_begin(&architecture);
	ok = build_mesh(&architecture, fabric, hosts, count) &&
	     !SCOTCH_archSave(&architecture.arch, stream);
	architecture_release(&architecture);
	return ok ? 0 : nli_fail(err, -EIO, "Scotch could not decompose the fabric");
}

#endif
