/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/comm-graph.h"

#include <stdlib.h>

static int compare_arcs(const void *a, const void *b, void *unused)
{
	const struct nli_arc *x = a, *y = b;

	(void)unused;
	return x->from != y->from ? NLI_ORDER(x->from, y->from) : NLI_ORDER(x->to, y->to);
}

bool nli_comm_graph_build(struct nli_comm_graph *graph, const struct nli_traffic *traffic,
			  const uint32_t *vertex_of, uint32_t vertices)
{
	size_t count = 0, kept = 0;

	graph->vertices = vertices;
	graph->first = NLI_NEW(size_t, graph->vertices + 1);
	graph->arcs = NLI_NEW(struct nli_arc, 2 * traffic->flows.count);
	if (!graph->first || !graph->arcs)
		return false;
	for (size_t i = 0; i < traffic->flows.count; i++) {
		const struct nli_flow *flow = &traffic->flows.items[i];
		uint32_t from = vertex_of ? vertex_of[flow->from] : flow->from;
		uint32_t to = vertex_of ? vertex_of[flow->to] : flow->to;

		if (from == to || from == NLI_NONE || to == NLI_NONE)
			continue;
		graph->arcs[count++] = (struct nli_arc){ from, to, flow->volume };
		graph->arcs[count++] = (struct nli_arc){ to, from, flow->volume };
	}
	nli_sort(graph->arcs, count, sizeof(*graph->arcs), compare_arcs, NULL);
	for (size_t i = 0; i < count; i++)
		if (kept && !compare_arcs(&graph->arcs[kept - 1], &graph->arcs[i], NULL)) {
			graph->arcs[kept - 1].weight += graph->arcs[i].weight;
		} else {
			graph->first[graph->arcs[i].from + 1]++;
			graph->arcs[kept++] = graph->arcs[i];
		}
	for (uint32_t vertex = 0; vertex < graph->vertices; vertex++)
		graph->first[vertex + 1] += graph->first[vertex];
	return true;
}

void nli_comm_graph_release(struct nli_comm_graph *graph)
{
	free(graph->first);
	free(graph->arcs);
}
