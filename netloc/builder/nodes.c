/* SPDX-License-Identifier: BSD-3-Clause */
/* One record per node GUID, from all its facts, and which switches are the chips of one chassis. */
#include <stdlib.h>
#include <string.h>

#include "netloc/builder/description.h"
#include "netloc/builder/draft.h"

/* NodeInfo:DeviceID of the SHARP aggregation node in Quantum switches. */
#define AGGREGATION_DEVICE_ID 0xcf09

/* A node's own facts come before those from its peers, and otherwise the earlier comes first. */
static int compare_facts(const void *a, const void *b, void *builder)
{
	const struct nli_node_input *input = ((const struct nli_builder *)builder)->nodes.items;
	uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;

	if (input[i].fact.guid != input[j].fact.guid)
		return NLI_ORDER(input[i].fact.guid, input[j].fact.guid);
	return NLI_ORDER_2(input[i].fact.from_peer, input[j].fact.from_peer, i, j);
}

static void begin_node(struct nli_draft *draft, const struct nli_node_fact *fact)
{
	draft->nodes[draft->node_count] = nli_blank_node;
	draft->nodes[draft->node_count].guid = fact->guid;
	draft->nodes[draft->node_count].kind = fact->kind;
	draft->texts[draft->node_count++] = (struct nli_node_texts){ "", "", "" };
	if (fact->from_peer)
		nli_builder_add_gap(draft->builder, fact->guid, NLI_NONE,
				    "%s %s is mentioned, but never described",
				    nli_kind_names[fact->kind], nli_guid_hex(fact->guid).text);
}

/* On the wire, an aggregation node is an adapter. */
static unsigned wire_kind(unsigned kind)
{
	return kind == NLI_KIND_AGGREGATION ? NLI_KIND_ADAPTER : kind;
}

static void add_to_node(struct nli_draft *draft, const struct nli_node_fact *fact)
{
	struct nli_node_texts *texts = &draft->texts[draft->node_count - 1];
	struct nli_node *node = &draft->nodes[draft->node_count - 1];

	if (wire_kind(fact->kind) != wire_kind(node->kind)) {
		nli_builder_add_gap(draft->builder, node->guid, NLI_NONE,
				    "%s is of type %s here, and of type %s elsewhere",
				    nli_guid_hex(node->guid).text, nli_kind_names[fact->kind],
				    nli_kind_names[node->kind]);
		return;
	}
	if (node->declared_ports && fact->declared_ports &&
	    node->declared_ports != fact->declared_ports)
		nli_builder_add_gap(draft->builder, node->guid, NLI_NONE,
				    "%s has %u ports here, and %u elsewhere",
				    nli_guid_hex(node->guid).text, fact->declared_ports,
				    node->declared_ports);
	nli_fields_merge(node, fact, NLI_OF_NODE, false);
	node->planes_up |= fact->planes_up;
	if (!node->declared_ports)
		node->declared_ports = NLI_MIN(fact->declared_ports, NLI_PORT_MAX);
	if (!*texts->description)
		texts->description = fact->description;
	if (node->kind == NLI_KIND_ADAPTER && (node->device_id == AGGREGATION_DEVICE_ID ||
					       strstr(texts->description, "Aggregation Node")))
		node->kind = NLI_KIND_AGGREGATION;
}

static size_t count_nodes(const struct nli_builder *builder, const uint32_t *order)
{
	const struct nli_node_input *input = builder->nodes.items;
	size_t count = 0;

	for (size_t i = 0; i < builder->nodes.count; i++)
		count += !i || input[order[i]].fact.guid != input[order[i - 1]].fact.guid;
	return count;
}

void nli_draft_nodes(struct nli_draft *draft)
{
	struct nli_builder *builder = draft->builder;
	uint32_t *order = nli_builder_sequence(draft->builder, builder->nodes.count);
	size_t count;

	if (!order)
		return;
	nli_sort_with(order, builder->nodes.count, sizeof(*order), compare_facts, builder);
	count = count_nodes(builder, order);
	if (count > NLI_NODES_MAX)
		nli_builder_fail(builder, -EFBIG, "the fabric has more than %d nodes",
				 NLI_NODES_MAX);
	draft->nodes = NLI_BUILDER_NEW(builder, struct nli_node, count);
	draft->texts = NLI_BUILDER_NEW(builder, struct nli_node_texts, count);
	if (!draft->nodes || !draft->texts)
		return;
	for (size_t i = 0; i < builder->nodes.count; i++) {
		const struct nli_node_input *input = &builder->nodes.items[order[i]];

		builder->where = input->where;
		if (!i || input->fact.guid != draft->nodes[draft->node_count - 1].guid)
			begin_node(draft, &input->fact);
		add_to_node(draft, &input->fact);
	}
	for (uint32_t i = 0; i < draft->node_count; i++)
		draft->summary.nodes_of_kind[draft->nodes[i].kind]++;
}

static int compare_guid(const void *guid, const void *node)
{
	return NLI_ORDER(*(const uint64_t *)guid, ((const struct nli_node *)node)->guid);
}

uint32_t nli_draft_find_node(const struct nli_draft *draft, uint64_t guid)
{
	const struct nli_node *node =
		bsearch(&guid, draft->nodes, draft->node_count, sizeof(*node), compare_guid);

	return node ? (uint32_t)(node - draft->nodes) : NLI_NONE;
}

static int compare_systems(const void *a, const void *b, void *draft)
{
	const struct nli_node *nodes = ((const struct nli_draft *)draft)->nodes;
	uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;

	return NLI_ORDER_2(nodes[i].system_guid, nodes[j].system_guid, i, j);
}

static void join_by_system(const struct nli_draft *draft, uint32_t *switches, uint32_t *sets)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < draft->node_count; i++)
		if (draft->nodes[i].kind == NLI_KIND_SWITCH && draft->nodes[i].system_guid)
			switches[count++] = i;
	nli_sort_with(switches, count, sizeof(*switches), compare_systems, (void *)draft);
	for (uint32_t i = 1; i < count; i++)
		if (draft->nodes[switches[i]].system_guid ==
		    draft->nodes[switches[i - 1]].system_guid)
			nli_set_join(sets, switches[i], switches[i - 1]);
}

static void join_by_boards(const struct nli_draft *draft, uint32_t *sets)
{
	for (uint32_t port = 0; port < draft->port_count; port++) {
		uint32_t near = draft->ports[port].node, far = nli_draft_peer_switch(draft, port);

		if (far != NLI_NONE && near < far && draft->nodes[near].kind == NLI_KIND_SWITCH &&
		    nli_are_line_and_spine(draft->texts[near].description,
					   draft->texts[far].description))
			nli_set_join(sets, near, far);
	}
}

/* The chips of a director share its system image GUID. Where a source lacks that, their names tell.
 */
void nli_draft_chassis(struct nli_draft *draft)
{
	uint32_t *switches = NLI_BUILDER_NEW(draft->builder, uint32_t, draft->node_count);
	uint32_t *sets = nli_builder_sequence(draft->builder, draft->node_count);

	if (!switches || !sets)
		return;
	join_by_system(draft, switches, sets);
	join_by_boards(draft, sets);
	for (uint32_t node = 0; node < draft->node_count; node++) {
		uint32_t first = nli_set_find(sets, node);

		if (first != node)
			draft->nodes[node].chassis = draft->nodes[first].chassis = first;
	}
}
