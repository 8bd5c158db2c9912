/* SPDX-License-Identifier: BSD-3-Clause */
/* A fabric as facts again, so that it can be renamed or joined with other input. */
#include "netloc/builder/load.h"

#include <stdlib.h>

#include "netloc/model/planes.h"

void nli_load_attributes(struct nli_builder *builder, const struct netloc_fabric *fabric,
			 enum nli_owner owner, uint32_t index, void *fact)
{
	uint64_t value;

	NLI_EACH_ATTRIBUTE(owner, def) {
		if (!nli_attribute_get(fabric, def, index, &value))
			continue;
		if (def->type == NLI_TYPE_TEXT)
			nli_builder_set_text(builder, fact, def,
					     nli_string(fabric, (uint32_t)value));
		else
			nli_builder_set(builder, fact, def, value);
	}
}

static void load_port(struct nli_builder *builder, const struct netloc_fabric *fabric,
		      uint32_t index, bool is_pulled)
{
	const struct nli_port *port = nli_port(fabric, index), *peer = nli_port(fabric, port->peer);
	struct nli_port_fact fact = {
		.node_guid = nli_node(fabric, port->node)->guid,
		.number = port->number,
		.peer_guid = nli_node(fabric, peer->node)->guid,
		.peer_number = peer->number,
	};

	nli_load_attributes(builder, fabric, NLI_OF_PORT, index, &fact);
	if (is_pulled) {
		fact.peer_guid = fact.peer_number = fact.lanes = fact.speed = 0;
		fact.state = NLI_STATE_DOWN;
		fact.physical = NLI_PHYSICAL_POLLING;
	}
	nli_builder_add_port(builder, &fact);
}

static void load_table(struct nli_builder *builder, const struct netloc_fabric *fabric,
		       const struct nli_node *node)
{
	const uint8_t *entries = nli_items(fabric, NLI_SECTION_TABLES);

	nli_builder_add_table(builder, node->guid, node->table_size);
	for (unsigned first = 0, end; first < node->table_size; first = end + 1) {
		for (end = first; end < node->table_size &&
				  nli_table_entry(fabric, node, end) != NLI_ENTRY_NOT_READ;)
			end++;
		if (end > first)
			nli_builder_add_entries(builder, node->guid, first,
						entries + node->table_offset + first, end - first);
	}
}

static void load_groups(struct nli_builder *builder, const struct netloc_fabric *fabric,
			uint32_t index)
{
	const struct nli_node *node = nli_node(fabric, index);
	const struct nli_ar_group *group = NULL;
	uint16_t *numbers;

	if (!nli_next_ar_group(fabric, index, NULL))
		return;
	while ((group = nli_next_ar_group(fabric, index, group)))
		nli_builder_add_group(builder, node->guid, (uint16_t)group->number, &group->ports);
	numbers = nli_builder_check_alloc(builder, NLI_NEW(uint16_t, node->table_size));
	if (!numbers)
		return;
	for (unsigned lid = 0; lid < node->table_size; lid++) {
		group = nli_table_ar_group(fabric, node, lid);
		numbers[lid] = group ? (uint16_t)group->number : NLI_NO_GROUP;
	}
	nli_builder_add_lid_groups(builder, node->guid, 0, numbers, node->table_size);
	free(numbers);
}

static void load_node(struct nli_builder *builder, const struct netloc_fabric *fabric,
		      uint32_t index)
{
	const struct nli_node *node = nli_node(fabric, index);
	struct nli_node_fact node_fact = {
		.guid = node->guid,
		.description = nli_string(fabric, node->description),
		.kind = node->kind,
		.declared_ports = node->declared_ports,
	};
	const struct nli_name_fact name_fact = {
		.guid = node->guid,
		.name = nli_string(fabric, node->name),
		.device = nli_string(fabric, node->device),
		.naming = node->naming,
		.hwloc_file = node->hwloc_file,
	};

	nli_load_attributes(builder, fabric, NLI_OF_NODE, index, &node_fact);
	nli_builder_add_node(builder, &node_fact);
	nli_builder_add_name(builder, &name_fact);
}

void nli_load_origin(struct nli_builder *builder, const struct netloc_fabric *fabric)
{
	nli_builder_set_name(builder, nli_fabric_name(fabric));
	nli_load_attributes(builder, fabric, NLI_OF_FABRIC, 0, NULL);
	NLI_EACH_NOTE(fabric, note)
		nli_builder_add_note(builder, nli_string(fabric, note->key),
				     nli_string(fabric, note->value), note->from_admin);
}

struct loading {
	const struct netloc_fabric *merged;
	struct netloc_fabric chips;
	const bool *is_pulled; /* per merged port; or NULL */
};

static bool is_marked(const struct loading *loading, uint32_t chip_port)
{
	uint32_t port = nli_merged_port(loading->merged, chip_port);

	return loading->is_pulled && port != NLI_NONE && loading->is_pulled[port];
}

/* An aggregation node goes with its switch. */
static bool is_gone(const struct loading *loading, uint32_t node)
{
	const struct netloc_fabric *chips = &loading->chips;

	if (nli_node(chips, node)->kind == NLI_KIND_AGGREGATION)
		node = nli_peer_node(chips, nli_node(chips, node)->first_port);
	return nli_is_switch(chips, node) && is_marked(loading, nli_node(chips, node)->first_port);
}

static bool is_unplugged(const struct loading *loading, uint32_t port)
{
	uint32_t peer = nli_port(&loading->chips, port)->peer;

	return loading->is_pulled && peer != NLI_NONE &&
	       (is_marked(loading, port) || is_marked(loading, peer) ||
		is_gone(loading, nli_peer_node(&loading->chips, port)));
}

static void load_fabric(struct nli_builder *builder, const struct loading *loading)
{
	const struct netloc_fabric *fabric = &loading->chips;

	nli_load_origin(builder, fabric);
	NLI_EACH_NODE(fabric, i) {
		if (is_gone(loading, i))
			continue;
		load_node(builder, fabric, i);
		if (nli_node(fabric, i)->table_size && !loading->is_pulled) {
			load_table(builder, fabric, nli_node(fabric, i));
			load_groups(builder, fabric, i);
		}
	}
	NLI_EACH_FABRIC_PORT(fabric, i)
		if (nli_port(fabric, i)->known && !is_gone(loading, nli_port(fabric, i)->node))
			load_port(builder, fabric, i, is_unplugged(loading, i));
	NLI_EACH_RECORD(fabric, NLI_SECTION_COUNTERS, struct nli_counters, counters) {
		const struct nli_port *port = nli_port(fabric, counters->port);

		if (!is_unplugged(loading, counters->port))
			nli_builder_add_counters(builder, nli_node(fabric, port->node)->guid,
						 port->number, counters);
	}
	NLI_EACH_GAP(fabric, gap)
		nli_builder_add_old_gap(builder, gap->guid, gap->port,
					nli_string(fabric, gap->message));
}

void nli_builder_add_fabric_without(struct nli_builder *builder, const struct netloc_fabric *fabric,
				    const bool *is_pulled)
{
	/* The library checks only the header, and damage must not be sealed into a new one. */
	if (nli_image_verify(fabric->image, NULL) < 0)
		nli_builder_fail(builder, -EBADMSG, NLI_INDEX_DAMAGED);
	else
		load_fabric(builder, &(struct loading){ fabric, nli_by_chip(fabric), is_pulled });
}

void nli_builder_add_fabric(struct nli_builder *builder, const struct netloc_fabric *fabric)
{
	nli_builder_add_fabric_without(builder, fabric, NULL);
}
