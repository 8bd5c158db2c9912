/* SPDX-License-Identifier: BSD-3-Clause */
/* What only some nodes and ports have: the attributes without a field, and counters. */
#include "netloc/builder/draft.h"

static uint32_t find_known_port(const struct nli_draft *draft, uint64_t node_guid, unsigned number)
{
	uint32_t port = nli_draft_node_port(draft, node_guid, number);

	if (port == NLI_NONE) {
		uint32_t by_guid = nli_draft_find_port(draft, node_guid);

		if (by_guid != NLI_NONE)
			port = nli_node_port(&draft->nodes[draft->ports[by_guid].node], number);
	}
	return port != NLI_NONE && draft->ports[port].known ? port : NLI_NONE;
}

static uint32_t find_owner(const struct nli_draft *draft, const struct nli_value_input *input)
{
	const struct nli_attribute_def *def = &nli_attributes[input->attribute];
	uint32_t node = nli_draft_find_node(draft, input->node_guid);

	if (def->owner != NLI_OF_PORT)
		return def->owner == NLI_OF_NODE ? node : 0;
	if (def->is_address && node != NLI_NONE && draft->nodes[node].kind == NLI_KIND_SWITCH)
		return find_known_port(draft, input->node_guid, 0);
	return find_known_port(draft, input->node_guid, input->number);
}

/* Until they are sorted, each `value` is the position of its input; a text's, until it is packed.
 */
static int compare_values(const void *a, const void *b)
{
	const struct nli_sparse_value *x = a, *y = b;
	int order = nli_sparse_value_order(x, y);

	return order ? order : NLI_ORDER(x->value, y->value);
}

/* As with fields, the first value that was given counts. */
void nli_draft_sparse_values(struct nli_draft *draft)
{
	const struct nli_value_input *inputs = draft->builder->values.items;
	size_t count = 0;

	draft->values = NLI_BUILDER_NEW(draft->builder, struct nli_sparse_value,
					draft->builder->values.count);
	if (!draft->values)
		return;
	for (size_t i = 0; i < draft->builder->values.count; i++) {
		draft->values[count] =
			(struct nli_sparse_value){ inputs[i].attribute,
						   find_owner(draft, &inputs[i]), i };
		count += draft->values[count].index != NLI_NONE;
	}
	nli_sort(draft->values, count, sizeof(*draft->values), compare_values);
	for (size_t i = 0; i < count; i++) {
		struct nli_sparse_value value = draft->values[i];

		if (draft->value_count &&
		    !nli_sparse_value_order(&value, &draft->values[draft->value_count - 1]))
			continue;
		if (!inputs[value.value].text)
			value.value = inputs[value.value].value;
		draft->values[draft->value_count++] = value;
	}
}

void nli_draft_counters(struct nli_draft *draft)
{
	struct nli_builder *builder = draft->builder;
	uint32_t *input_of_port;

	if (!builder->counters.count)
		return;
	input_of_port = nli_builder_filled(draft->builder, draft->port_count, NLI_NONE);
	draft->counters = NLI_BUILDER_NEW(builder, struct nli_counters, builder->counters.count);
	if (!input_of_port || !draft->counters)
		return;
	for (uint32_t i = 0; i < builder->counters.count; i++) {
		const struct nli_counters_input *input = &builder->counters.items[i];
		uint32_t port = find_known_port(draft, input->node_guid, input->number);

		if (port != NLI_NONE)
			input_of_port[port] = i;
	}
	for (uint32_t port = 0; port < draft->port_count; port++) {
		struct nli_counters *counters = &draft->counters[draft->counter_count];

		if (input_of_port[port] == NLI_NONE)
			continue;
		*counters = builder->counters.items[input_of_port[port]].counters;
		counters->port = port;
		counters->saturated &= counters->known;
		for (enum nli_counter i = 0; i < NLI_COUNTERS; i++)
			counters->values[i] *= nli_has_counter(counters->known, i);
		draft->counter_count++;
	}
}
