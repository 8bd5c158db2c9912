/* SPDX-License-Identifier: BSD-3-Clause */
/* Counters, by port. */
#include "netloc/builder/draft.h"

void nli_draft_counters(struct nli_draft *draft)
{
	struct nli_builder *builder = draft->builder;
	uint32_t *told_for;

	if (!builder->counters.count)
		return;
	told_for = nli_draft_filled(draft, draft->port_count, NLI_NONE);
	draft->counters = NLI_BUILDER_NEW(builder, struct nli_counters, builder->counters.count);
	if (!told_for || !draft->counters)
		return;
	for (uint32_t i = 0; i < builder->counters.count; i++) {
		uint32_t node = nli_draft_find_node(draft, builder->counters.items[i].node_guid);
		uint32_t port = node == NLI_NONE ? NLI_NONE
						 : nli_node_port(&draft->nodes[node],
								 builder->counters.items[i].number);

		if (port != NLI_NONE && draft->ports[port].known)
			told_for[port] = i;
	}
	for (uint32_t port = 0; port < draft->port_count; port++) {
		struct nli_counters *counters = &draft->counters[draft->counter_count];

		if (told_for[port] == NLI_NONE)
			continue;
		*counters = builder->counters.items[told_for[port]].counters;
		counters->port = port;
		counters->saturated &= counters->known;
		for (enum nli_counter i = 0; i < NLI_COUNTERS; i++)
			counters->values[i] *= nli_has_counter(counters->known, i);
		draft->counter_count++;
	}
}
