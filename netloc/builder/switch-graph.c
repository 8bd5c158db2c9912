/* SPDX-License-Identifier: BSD-3-Clause */
/* Which switches of a draft are neighbours, however many cables join them. */
#include "netloc/builder/draft.h"

void nli_switch_graph_build(struct nli_switch_graph *graph, struct nli_draft *draft)
{
	uint32_t *seen_from = nli_builder_filled(draft->builder, draft->node_count, NLI_NONE),
		 count = 0;

	*graph = (struct nli_switch_graph){
		.node_count = draft->node_count,
		.first = nli_builder_filled(draft->builder, (size_t)draft->node_count + 1, 0),
		.neighbours = nli_builder_filled(draft->builder, draft->port_count, 0),
		.adapters = nli_builder_filled(draft->builder, draft->node_count, 0),
	};
	if (draft->builder->failure)
		return;
	for (uint32_t node = 0; node < draft->node_count; node++) {
		for (uint32_t port = draft->nodes[node].first_port;
		     port < nli_draft_ports_end(draft, node); port++) {
			uint32_t peer = nli_draft_peer_switch(draft, port);

			if (peer == NLI_NONE || peer == node)
				continue;
			graph->adapters[peer] += draft->nodes[node].kind == NLI_KIND_ADAPTER;
			if (draft->nodes[node].kind == NLI_KIND_SWITCH && seen_from[peer] != node)
				graph->neighbours[count++] = peer;
			seen_from[peer] = node;
		}
		graph->first[node + 1] = count;
	}
}

uint32_t nli_switch_graph_search(const struct nli_switch_graph *graph, uint32_t *queue,
				 uint32_t count, uint32_t *depth)
{
	for (uint32_t i = 0; i < count; i++)
		depth[queue[i]] = 0;
	for (uint32_t i = 0; i < count; i++)
		NLI_EACH_NEIGHBOUR(graph, queue[i], next) {
			if (depth[*next] != NLI_NONE)
				continue;
			depth[*next] = depth[queue[i]] + 1;
			queue[count++] = *next;
		}
	return count;
}
