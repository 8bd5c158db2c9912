/* SPDX-License-Identifier: BSD-3-Clause */
/* A fabric, its nodes, its ports and its cables as JSON. */
#include "netloc/formats/json/records.h"
#include "netloc/model/attributes.h"
#include "netloc/model/planes.h"

static json_t *describe_attribute(const struct netloc_fabric *fabric,
				  const struct nli_attribute_def *def, uint32_t index)
{
	uint64_t value;

	if (!nli_attribute_get(fabric, def, index, &value))
		return json_null();
	if (def->type == NLI_TYPE_BOOLEAN)
		return json_boolean(value);
	if (def->type == NLI_TYPE_DECIMAL || def->type == NLI_TYPE_HEX)
		return json_integer((json_int_t)value);
	return nli_json_text(NLI_REPORT_TEXT(fabric, def, index));
}

static void set_attributes(json_t **object, const struct netloc_fabric *fabric,
			   enum nli_owner owner, uint32_t index)
{
	NLI_EACH_ATTRIBUTE(owner, def)
		nli_json_set(object, def->name, describe_attribute(fabric, def, index));
}

static json_t *list_notes(const struct netloc_fabric *fabric, bool from_admin)
{
	json_t *object = json_object();

	NLI_EACH_NOTE(fabric, note)
		if (note->from_admin == from_admin)
			nli_json_set(&object, nli_string(fabric, note->key),
				     json_string(nli_string(fabric, note->value)));
	return object;
}

static json_t *list_gaps(const struct netloc_fabric *fabric)
{
	json_t *array = json_array();

	NLI_EACH_GAP(fabric, gap) {
		const struct nli_member members[] = {
			{ "guid", nli_json_guid(gap->guid) },
			{ "port", nli_json_number(gap->port, NLI_NONE) },
			{ "message", json_string(nli_string(fabric, gap->message)) },
		};

		nli_json_push(&array, NLI_JSON_OBJECT(members));
	}
	return array;
}

json_t *nli_json_summary(const struct netloc_fabric *fabric)
{
	const struct netloc_fabric chips = nli_by_chip(fabric);
	const struct nli_summary *summary = nli_summary(fabric), *nodes = nli_summary(&chips);
	const struct nli_member first[] = {
		{ "name", json_string(nli_fabric_name(fabric)) },
		{ "complete", json_boolean(nli_fabric_complete(fabric)) },
	};
	const struct nli_member last[] = {
		{ "hosts", json_integer(nli_host_count(fabric)) },
		{ "switches", json_integer(nodes->nodes_of_kind[NLI_KIND_SWITCH]) },
		{ "adapters", json_integer(summary->nodes_of_kind[NLI_KIND_ADAPTER]) },
		{ "unnamed_adapters", json_integer(summary->unnamed_adapters) },
		{ "aggregation_nodes", json_integer(nodes->nodes_of_kind[NLI_KIND_AGGREGATION]) },
		{ "routers", json_integer(nodes->nodes_of_kind[NLI_KIND_ROUTER]) },
		{ "cables", json_integer(summary->cables) },
		{ "tables", json_integer(nodes->tables) },
		{ "tiers", nli_json_number(summary->tiers, 0) },
		{ "provenance", list_notes(fabric, false) },
		{ "meta", list_notes(fabric, true) },
		{ "gaps", list_gaps(fabric) },
	};
	json_t *object = NLI_JSON_OBJECT(first);

	set_attributes(&object, fabric, NLI_OF_FABRIC, 0);
	NLI_JSON_SET_ALL(&object, last);
	return object;
}

json_t *nli_json_node(const struct netloc_fabric *fabric, uint32_t index, json_t *more)
{
	const struct nli_node *node = nli_node(fabric, index);
	const struct nli_member first[] = {
		{ "name", json_string(nli_node_label(fabric, index).text) },
		{ "guid", nli_json_guid(node->guid) },
	};
	const struct nli_member last[] = {
		{ "ports", nli_json_number(node->declared_ports, 0) },
		{ "description", nli_json_text(nli_string(fabric, node->description)) },
		{ "named_by", json_string(nli_enum_name(nli_naming_names, node->naming)) },
		{ "fabric", json_string(nli_fabric_name(fabric)) },
	};
	json_t *object = NLI_JSON_OBJECT(first);

	set_attributes(&object, fabric, NLI_OF_NODE, index);
	NLI_JSON_SET_ALL(&object, last);
	return nli_json_join(object, more);
}

static uint32_t first_cabled_port(const struct netloc_fabric *fabric, uint32_t node)
{
	NLI_EACH_PORT(fabric, node, port)
		if (nli_port(fabric, port)->peer != NLI_NONE)
			return port;
	return NLI_NONE;
}

static json_t *describe_peer(const struct netloc_fabric *fabric, const struct nli_port *port)
{
	return port->peer == NLI_NONE ? json_null() : nli_json_end(fabric, port->peer);
}

/* An adapter with two cabled ports is shown by the first; `list ports` has both. */
json_t *nli_json_adapter(const struct netloc_fabric *fabric, uint32_t node)
{
	const struct nli_node *record = nli_node(fabric, node);
	uint32_t index = first_cabled_port(fabric, node);
	const struct nli_port *port = nli_port(fabric, index);
	const struct nli_member members[] = {
		{ "host", json_string(nli_node_name(fabric, node)) },
		{ "device", nli_json_text(nli_string(fabric, record->device)) },
		{ "lid", nli_json_number(port->lid, 0) },
		{ "rail", nli_json_number(port->rail, NLI_NO_RAIL) },
		{ "rate", nli_json_text(nli_cable_rate_name(fabric, index).text) },
		{ "peer", describe_peer(fabric, port) },
	};

	return nli_json_node(fabric, node, NLI_JSON_OBJECT(members));
}

static unsigned count_cabled(const struct netloc_fabric *fabric, uint32_t node)
{
	unsigned count = 0;

	NLI_EACH_PORT(fabric, node, port)
		count += nli_port(fabric, port)->peer != NLI_NONE;
	return count;
}

static uint32_t first_port_to(const struct netloc_fabric *fabric, uint32_t node, uint32_t peer)
{
	NLI_EACH_PORT(fabric, node, port)
		if (nli_peer_node(fabric, port) == peer)
			return port;
	return NLI_NONE;
}

/* One with two cables to the switch is still one. */
static unsigned count_adapters(const struct netloc_fabric *fabric, uint32_t node)
{
	unsigned count = 0;

	NLI_EACH_PORT(fabric, node, port) {
		uint32_t peer = nli_peer_node(fabric, port);

		count += nli_node(fabric, peer)->kind == NLI_KIND_ADAPTER &&
			 first_port_to(fabric, node, peer) == port;
	}
	return count;
}

/* The nodes of which a switch with planes consists; null for any other. */
static json_t *list_chips(const struct netloc_fabric *fabric, uint32_t node)
{
	const struct netloc_fabric chips = nli_by_chip(fabric);
	json_t *list;

	if (!nli_node(fabric, node)->planes_up)
		return json_null();
	list = json_array();
	NLI_EACH_NODE(&chips, chip) {
		uint32_t port = nli_node(&chips, chip)->first_port;

		if (nli_merged_port(fabric, port) == nli_node(fabric, node)->first_port)
			nli_json_push(&list,
				      json_pack("{ss so so}", "name", nli_node_name(&chips, chip),
						"guid", nli_json_guid(nli_node(&chips, chip)->guid),
						"lid",
						nli_json_number(nli_port(&chips, port)->lid, 0)));
	}
	return list;
}

json_t *nli_json_switch(const struct netloc_fabric *fabric, uint32_t node)
{
	const struct nli_node *record = nli_node(fabric, node);
	const struct nli_member members[] = {
		{ "lid", nli_json_number(nli_port(fabric, record->first_port)->lid, 0) },
		{ "tier", nli_json_number(record->tier, NLI_NO_TIER) },
		{ "cabled", json_integer(count_cabled(fabric, node)) },
		{ "adapters", json_integer(count_adapters(fabric, node)) },
		{ "chassis", nli_json_guid(nli_node(fabric, record->chassis)->system_guid) },
		{ "table", json_boolean(record->table_size > 0) },
		{ "chips", list_chips(fabric, node) },
	};

	return nli_json_node(fabric, node, NLI_JSON_OBJECT(members));
}

json_t *nli_json_node_end(const struct netloc_fabric *fabric, uint32_t node, unsigned number)
{
	const struct nli_member members[] = {
		{ "guid", nli_json_guid(nli_node(fabric, node)->guid) },
		{ "name", json_string(nli_node_label(fabric, node).text) },
		{ "port", json_integer(number) },
	};

	return NLI_JSON_OBJECT(members);
}

json_t *nli_json_end(const struct netloc_fabric *fabric, uint32_t port)
{
	return nli_json_node_end(fabric, nli_port(fabric, port)->node,
				 nli_port(fabric, port)->number);
}

json_t *nli_json_port(const struct netloc_fabric *fabric, uint32_t port)
{
	const struct nli_port *record = nli_port(fabric, port);
	const struct nli_node *node = nli_node(fabric, record->node);
	const struct nli_member first[] = {
		{ "name", json_string(nli_node_label(fabric, record->node).text) },
		{ "guid", nli_json_guid(node->guid) },
		{ "kind", json_string(nli_enum_name(nli_kind_names, node->kind)) },
		{ "port", json_integer(record->number) },
	};
	const struct nli_member last[] = {
		{ "gbps", nli_json_gbps(nli_rate_mbps(record->lanes, record->speed)) },
		{ "rail", nli_json_number(record->rail, NLI_NO_RAIL) },
		{ "peer", describe_peer(fabric, record) },
		{ "fabric", json_string(nli_fabric_name(fabric)) },
	};
	json_t *object = NLI_JSON_OBJECT(first);

	set_attributes(&object, fabric, NLI_OF_PORT, port);
	NLI_JSON_SET_ALL(&object, last);
	return object;
}

json_t *nli_json_link(const struct netloc_fabric *fabric, uint32_t port)
{
	const struct nli_port *rated = nli_cable_rate(fabric, port);
	const struct nli_member members[] = {
		{ "a", nli_json_end(fabric, port) },
		{ "b", nli_json_end(fabric, nli_port(fabric, port)->peer) },
		{ "width", nli_json_text(nli_width_name(rated->lanes).text) },
		{ "speed", nli_json_text(nli_enum_name(nli_speed_names, rated->speed)) },
		{ "gbps", nli_json_gbps(nli_cable_mbps(fabric, port)) },
		{ "planes", json_integer(NLI_MAX(__builtin_popcount(rated->planes_up), 1)) },
		{ "fabric", json_string(nli_fabric_name(fabric)) },
	};

	return NLI_JSON_OBJECT(members);
}
