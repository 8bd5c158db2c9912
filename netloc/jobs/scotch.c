/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/scotch.h"

#include <stdlib.h>

#include "netloc/query/distance.h"

#ifdef HAVE_SCOTCH

#include <scotch.h>

/* Scotch sums weight times distance in what may be 32 bits. */
#define COST_MAX 1e9
/* Cutting the padding out of a tree takes time by the square of what is left. */
#define CUT_TERMINALS_MAX 8192

/* A graph as Scotch takes it, with a number for each vertex: at first, its own. */
struct graph {
	SCOTCH_Num *first, *ends, *weights, *numbers;
	SCOTCH_Context context;
	SCOTCH_Graph plain, bound; /* the second is the first in that context */
};

enum { RANKS, CABLES, GRAPHS };

/* An architecture may point into what it was made from, so all are released together. */
struct problem {
	struct graph graphs[GRAPHS];
	SCOTCH_Arch arch, padded;
};

/* Scotch does not say why it fails. */
static int to_errno(int failed)
{
	return failed ? -EIO : 0;
}

static void problem_init(struct problem *problem)
{
	*problem = (struct problem){ 0 };
	SCOTCH_archInit(&problem->arch);
	SCOTCH_archInit(&problem->padded);
	for (struct graph *graph = problem->graphs; graph < problem->graphs + GRAPHS; graph++) {
		SCOTCH_contextInit(&graph->context);
		SCOTCH_graphInit(&graph->plain);
		SCOTCH_graphInit(&graph->bound);
	}
}

static void problem_release(struct problem *problem)
{
	SCOTCH_archExit(&problem->arch);
	SCOTCH_archExit(&problem->padded);
	for (struct graph *graph = problem->graphs; graph < problem->graphs + GRAPHS; graph++) {
		SCOTCH_graphExit(&graph->bound);
		SCOTCH_graphExit(&graph->plain);
		SCOTCH_contextExit(&graph->context);
		free(graph->first);
		free(graph->numbers);
		free(graph->ends);
		free(graph->weights);
	}
}

/* Arcs whose weight rounds to nothing are left out, so both arcs of an edge must round alike. */
static int graph_build(struct graph *graph, const struct nli_comm_graph *comm, double scale)
{
	SCOTCH_Num count = 0;

	graph->first = NLI_NEW(SCOTCH_Num, comm->vertices + 1);
	graph->numbers = NLI_NEW(SCOTCH_Num, comm->vertices);
	graph->ends = NLI_NEW(SCOTCH_Num, comm->first[comm->vertices]);
	graph->weights = NLI_NEW(SCOTCH_Num, comm->first[comm->vertices]);
	if (!graph->first || !graph->numbers || !graph->ends || !graph->weights)
		return -ENOMEM;
	for (uint32_t vertex = 0; vertex < comm->vertices; vertex++) {
		for (size_t i = comm->first[vertex]; i < comm->first[vertex + 1]; i++) {
			graph->ends[count] = (SCOTCH_Num)comm->arcs[i].to;
			graph->weights[count] = (SCOTCH_Num)(comm->arcs[i].volume * scale);
			count += graph->weights[count] > 0;
		}
		graph->first[vertex + 1] = count;
		graph->numbers[vertex] = (SCOTCH_Num)vertex;
	}
	/* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): problem_release() frees the arrays */
	return to_errno(SCOTCH_graphBuild(&graph->plain, 0, (SCOTCH_Num)comm->vertices,
					  graph->first, NULL, NULL, NULL, count, graph->ends,
					  graph->weights));
}

/* To one thread, since on Scotch's own threads the results vary from run to run. */
static int graph_bind(struct graph *graph)
{
	return to_errno(SCOTCH_contextThreadSpawn(&graph->context, 1, NULL) ||
			SCOTCH_contextBindGraph(&graph->context, &graph->plain, &graph->bound));
}

static int map_graph(struct graph *graph, const SCOTCH_Arch *arch, unsigned seed)
{
	SCOTCH_Strat strategy;
	bool failed;

	if (SCOTCH_contextRandomClone(&graph->context))
		return -ENOMEM;
	SCOTCH_contextRandomSeed(&graph->context, (SCOTCH_Num)seed);
	SCOTCH_stratInit(&strategy);
	failed = graph_bind(graph) ||
		 SCOTCH_stratGraphMapBuild(&strategy, SCOTCH_STRATRECURSIVE | SCOTCH_STRATBALANCE,
					   SCOTCH_archSize(arch), 0) ||
		 SCOTCH_graphMap(&graph->bound, arch, &strategy, graph->numbers);
	SCOTCH_stratExit(&strategy);
	return to_errno(failed);
}

/* The hosts are the first vertices, and the switches of their island follow. */
static int list_cables(struct nli_traffic *cables, struct nli_distances *distances,
		       const uint32_t *hosts, uint32_t count)
{
	const struct netloc_fabric *fabric = distances->fabric;
	uint32_t *vertex_of = distances->depth;

	nli_distances_from_port(distances,
				nli_node(fabric, nli_host_main_leaf(fabric, hosts[0]))->first_port);
	cables->ranks = count + distances->count;
	for (uint32_t i = 0; i < distances->count; i++)
		vertex_of[distances->queue[i]] = count + i;
	for (uint32_t i = 0; i < distances->count; i++)
		NLI_EACH_PORT(fabric, distances->queue[i], port)
			if (nli_is_switch(fabric, nli_peer_node(fabric, port)))
				nli_traffic_add(cables, count + i,
						vertex_of[nli_peer_node(fabric, port)], 1);
	/* By one cable, since no traffic passes through a host. */
	for (uint32_t i = 0; i < count; i++) {
		uint32_t leaf = vertex_of[nli_host_leaf(fabric, hosts[i])];

		/* Its first rail is down, and the next is an island of its own. */
		if (leaf == NLI_NONE)
			leaf = vertex_of[nli_host_main_leaf(fabric, hosts[i])];
		nli_traffic_add(cables, i, leaf, 1);
	}
	return cables->rc;
}

static int build_mesh(struct problem *problem, const struct netloc_fabric *fabric,
		      const uint32_t *hosts, uint32_t count)
{
	struct graph *graph = &problem->graphs[CABLES];
	struct nli_traffic cables = { 0 };
	struct nli_distances distances;
	struct nli_comm_graph comm = { 0 };
	bool failed = nli_distances_init(&distances, fabric) ||
		      list_cables(&cables, &distances, hosts, count) ||
		      nli_comm_graph_build(&comm, &cables, NULL, cables.ranks);

	for (size_t i = 0; !failed && i < comm.first[comm.vertices]; i++)
		comm.arcs[i].volume = 1;
	failed =
		failed || graph_build(graph, &comm, 1) || graph_bind(graph) ||
		SCOTCH_archBuild2(&problem->arch, &graph->bound, (SCOTCH_Num)count, graph->numbers);
	nli_comm_graph_release(&comm);
	nli_distances_release(&distances);
	free(cables.flows.items);
	return to_errno(failed);
}

static bool is_padded(const struct nli_target *target)
{
	return target->size > target->terminals.count;
}

/* Then Scotch chooses each vertex's host, and leaves the cores to the swaps. */
static bool maps_to_hosts(const struct nli_target *target)
{
	return target->mesh || (is_padded(target) && target->terminals.count > CUT_TERMINALS_MAX);
}

/* `numbers` is scratch, per terminal. */
static int build_tree(struct problem *problem, const struct nli_target *target, SCOTCH_Num *numbers)
{
	SCOTCH_Num arities[NLI_TARGET_LEVELS_MAX], costs[NLI_TARGET_LEVELS_MAX], count = 0;
	SCOTCH_Num levels = (SCOTCH_Num)target->levels;

	for (SCOTCH_Num level = 0; level < levels; level++) {
		arities[level] = (SCOTCH_Num)target->arities[level];
		costs[level] = (SCOTCH_Num)target->costs[level];
	}
	if (!is_padded(target))
		return to_errno(SCOTCH_archTleaf(&problem->arch, levels, arities, costs));
	NLI_EACH(terminal, &target->terminals)
		if (!maps_to_hosts(target) || terminal->host == (uint32_t)count)
			numbers[count++] = (SCOTCH_Num)terminal->number;
	return to_errno(SCOTCH_archTleaf(&problem->padded, levels, arities, costs) ||
			SCOTCH_archSub(&problem->arch, &problem->padded, count, numbers));
}

/* Give each vertex the next terminal of its host, or else the last. */
static int assign_terminals(const struct nli_target *target, uint32_t *map)
{
	uint32_t *taken = NLI_NEW(uint32_t, target->hosts.count);

	if (!taken)
		return -ENOMEM;
	for (size_t vertex = 0; vertex < target->terminals.count; vertex++) {
		size_t index = NLI_MIN(map[vertex], target->hosts.count - 1);
		const struct nli_target_host *host = &target->hosts.items[index];

		map[vertex] = host->first + NLI_MIN(taken[index], host->count - 1);
		taken[index]++;
	}
	free(taken);
	return 0;
}

int nli_scotch_map(const struct nli_comm_graph *comm, const struct nli_target *target,
		   unsigned seed, uint32_t *map, struct netloc_error *err)
{
	uint32_t longest = target->mesh ? NLI_HOPS_MAX : target->distances[0];
	struct problem problem;
	struct graph *graph = &problem.graphs[RANKS];
	double total = 0;
	int rc;

	for (size_t i = 0; i < comm->first[comm->vertices]; i++)
		total += comm->arcs[i].volume;
	problem_init(&problem);
	rc = graph_build(graph, comm, COST_MAX / longest / total);
	if (!rc && target->mesh)
		rc = build_mesh(&problem, target->mesh, target->fabric_hosts,
				(uint32_t)target->hosts.count);
	else if (!rc)
		rc = build_tree(&problem, target, graph->numbers);
	if (!rc)
		rc = map_graph(graph, &problem.arch, seed);
	for (uint32_t vertex = 0; vertex < comm->vertices && !rc; vertex++)
		map[vertex] = NLI_MIN((uint32_t)graph->numbers[vertex], comm->vertices - 1);
	if (!rc && maps_to_hosts(target))
		rc = assign_terminals(target, map);
	problem_release(&problem);
	return rc < 0 ? nli_fail(err, rc, "Scotch could not map the ranks") : 0;
}

int nli_scotch_write_mesh(const struct netloc_fabric *fabric, const uint32_t *hosts, uint32_t count,
			  FILE *stream, struct netloc_error *err)
{
	struct problem problem;
	bool failed;

	problem_init(&problem);
	failed = build_mesh(&problem, fabric, hosts, count) ||
		 SCOTCH_archSave(&problem.arch, stream);
	problem_release(&problem);
	return failed ? nli_fail(err, -EIO, "Scotch could not decompose the fabric") : 0;
}

#endif
