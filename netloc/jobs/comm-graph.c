/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/comm-graph.h"

#include <stdlib.h>

static int compare_arcs(const void *a, const void *b, void *unused)
{
	const struct nli_arc *x = a, *y = b;

	(void)unused;
	return x->from != y->from ? NLI_ORDER(x->from, y->from) : NLI_ORDER(x->to, y->to);
}

bool nli_talk_build(struct nli_talk *talk, const struct nli_traffic *traffic,
		    const uint32_t *vertex_of, uint32_t vertices)
{
	size_t count = 0, kept = 0;

	talk->vertices = vertices;
	talk->first = NLI_NEW(size_t, talk->vertices + 1);
	talk->arcs = NLI_NEW(struct nli_arc, 2 * traffic->flows.count);
	if (!talk->first || !talk->arcs)
		return false;
	for (size_t i = 0; i < traffic->flows.count; i++) {
		const struct nli_flow *flow = &traffic->flows.items[i];
		uint32_t from = vertex_of ? vertex_of[flow->from] : flow->from;
		uint32_t to = vertex_of ? vertex_of[flow->to] : flow->to;

		if (from == to || from == NLI_NONE || to == NLI_NONE)
			continue;
		talk->arcs[count++] = (struct nli_arc){ from, to, flow->volume };
		talk->arcs[count++] = (struct nli_arc){ to, from, flow->volume };
	}
	nli_sort(talk->arcs, count, sizeof(*talk->arcs), compare_arcs, NULL);
	for (size_t i = 0; i < count; i++)
		if (kept && !compare_arcs(&talk->arcs[kept - 1], &talk->arcs[i], NULL)) {
			talk->arcs[kept - 1].weight += talk->arcs[i].weight;
		} else {
			talk->first[talk->arcs[i].from + 1]++;
			talk->arcs[kept++] = talk->arcs[i];
		}
	for (uint32_t vertex = 0; vertex < talk->vertices; vertex++)
		talk->first[vertex + 1] += talk->first[vertex];
	return true;
}

void nli_talk_release(struct nli_talk *talk)
{
	free(talk->first);
	free(talk->arcs);
}
