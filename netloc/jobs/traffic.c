/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/traffic.h"

#include <stdlib.h>

#include "netloc/jobs/hostfile.h"

const char *const nli_pattern_names[] = { "ring", "all-to-all", "bisection", "halo", NULL };

uint32_t nli_grid_parse(const char *text, struct nli_grid *grid)
{
	unsigned long ranks = 1;

	for (grid->dimensions = 0; grid->dimensions < NLI_GRID_DIMENSIONS_MAX;) {
		char *end;
		unsigned long size = strtoul(text, &end, 10);

		if (!size || size > NLI_RANKS_MAX / ranks || (*end && *end != 'x'))
			return 0;
		grid->sizes[grid->dimensions++] = (uint32_t)size;
		ranks *= size;
		if (!*end)
			return (uint32_t)ranks;
		text = end + 1;
	}
	return 0;
}

struct nli_grid nli_grid_cubic(uint32_t ranks)
{
	struct nli_grid best = { { ranks, 1, 1 }, 3 };

	for (uint32_t z = 1; z * z * z <= ranks; z++)
		for (uint32_t y = z; ranks % z == 0 && y * y * z <= ranks; y++)
			if (ranks / z % y == 0 &&
			    ranks / z / y + y + z < best.sizes[0] + best.sizes[1] + best.sizes[2])
				best = (struct nli_grid){ { ranks / z / y, y, z }, 3 };
	return best;
}

void nli_traffic_add(struct nli_traffic *traffic, uint32_t from, uint32_t to, double volume)
{
	if (from == to || volume <= 0)
		return;
	if (traffic->flows.count == NLI_FLOWS_MAX)
		traffic->rc = -EFBIG;
	else if (NLI_PUSH(&traffic->flows, (struct nli_flow){ from, to, volume }) < 0)
		traffic->rc = -ENOMEM;
}

int nli_traffic_check(const struct nli_traffic *traffic, struct netloc_error *err)
{
	if (traffic->rc == -EFBIG)
		return nli_fail(err, -EFBIG, "a job has at most %d pairs of ranks that talk",
				NLI_FLOWS_MAX);
	return traffic->rc < 0 ? nli_fail_memory(err) : 0;
}

static void add_exchange(struct nli_traffic *traffic, uint32_t a, uint32_t b)
{
	nli_traffic_add(traffic, a, b, 1);
	nli_traffic_add(traffic, b, a, 1);
}

/* The last dimension varies fastest, as in MPI_Cart_create(). */
static void add_halo(struct nli_traffic *traffic, uint32_t rank, const struct nli_grid *grid)
{
	uint32_t stride = 1;

	for (unsigned i = grid->dimensions; i--; stride *= grid->sizes[i])
		if (rank / stride % grid->sizes[i] + 1 < grid->sizes[i])
			add_exchange(traffic, rank, rank + stride);
}

int nli_traffic_generate(struct nli_traffic *traffic, enum nli_pattern pattern, uint32_t ranks,
			 const struct nli_grid *grid)
{
	traffic->ranks = ranks;
	traffic->is_all_to_all = pattern == NLI_ALL_TO_ALL;
	for (uint32_t rank = 0; rank < ranks && !traffic->rc; rank++)
		if (pattern == NLI_RING)
			nli_traffic_add(traffic, rank, (rank + 1) % ranks, 1);
		else if (pattern == NLI_BISECTION && rank < ranks / 2)
			add_exchange(traffic, rank, rank + ranks / 2);
		else if (pattern == NLI_HALO)
			add_halo(traffic, rank, grid);
	return traffic->rc;
}

static int compare_arcs(const void *a, const void *b)
{
	const struct nli_flow *x = a, *y = b;

	return NLI_ORDER_2(x->from, y->from, x->to, y->to);
}

size_t nli_flows_merge(struct nli_flow *flows, size_t count)
{
	size_t kept = 0;

	nli_sort(flows, count, sizeof(*flows), compare_arcs);
	for (size_t i = 0; i < count; i++)
		if (kept && !compare_arcs(&flows[kept - 1], &flows[i]))
			flows[kept - 1].volume += flows[i].volume;
		else
			flows[kept++] = flows[i];
	return kept;
}

int nli_comm_graph_build(struct nli_comm_graph *graph, const struct nli_traffic *traffic,
			 const uint32_t *vertex_of, uint32_t vertices)
{
	size_t count = 0;

	graph->vertices = vertices;
	graph->first = NLI_NEW(size_t, graph->vertices + 1);
	graph->arcs = NLI_NEW(struct nli_flow, 2 * traffic->flows.count);
	if (!graph->first || !graph->arcs)
		return -ENOMEM;
	NLI_EACH(flow, &traffic->flows) {
		uint32_t from = vertex_of ? vertex_of[flow->from] : flow->from;
		uint32_t to = vertex_of ? vertex_of[flow->to] : flow->to;

		if (from == to || from == NLI_NONE || to == NLI_NONE)
			continue;
		graph->arcs[count++] = (struct nli_flow){ from, to, flow->volume };
		graph->arcs[count++] = (struct nli_flow){ to, from, flow->volume };
	}
	count = nli_flows_merge(graph->arcs, count);
	for (size_t i = 0; i < count; i++)
		graph->first[graph->arcs[i].from + 1]++;
	for (uint32_t vertex = 0; vertex < graph->vertices; vertex++)
		graph->first[vertex + 1] += graph->first[vertex];
	return 0;
}

void nli_comm_graph_release(struct nli_comm_graph *graph)
{
	free(graph->first);
	free(graph->arcs);
}
