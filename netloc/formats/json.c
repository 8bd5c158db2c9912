/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/json.h"

json_t *nli_json_guid(uint64_t guid)
{
	return guid ? json_string(nli_guid_hex(guid).text) : json_null();
}

json_t *nli_json_text(const char *text)
{
	return *text ? json_string(text) : json_null();
}

json_t *nli_json_gbps(uint64_t mbps)
{
	if (!mbps)
		return json_null();
	return mbps % 1000 ? json_real((double)mbps / 1000) : json_integer((json_int_t)(mbps / 1000));
}

static json_t *number(unsigned value, unsigned unknown)
{
	return value == unknown ? json_null() : json_integer(value);
}

static json_t *list_notes(const struct netloc_fabric *fabric, bool from_admin)
{
	const struct nli_note *notes = nli_items(fabric, NLI_SECTION_NOTES);
	json_t *object = json_object();

	for (uint32_t i = 0; i < nli_count(fabric, NLI_SECTION_NOTES); i++)
		if (notes[i].from_admin == from_admin)
			json_object_set_new(object, nli_string(fabric, notes[i].key),
					    json_string(nli_string(fabric, notes[i].value)));
	return object;
}

static json_t *list_gaps(const struct netloc_fabric *fabric)
{
	const struct nli_gap *gaps = nli_items(fabric, NLI_SECTION_GAPS);
	json_t *array = json_array();

	for (uint32_t i = 0; i < nli_count(fabric, NLI_SECTION_GAPS); i++)
		json_array_append_new(array, json_pack("{so so ss}",
			"guid", nli_json_guid(gaps[i].guid),
			"port", number(gaps[i].port, NLI_NONE),
			"message", nli_string(fabric, gaps[i].message)));
	return array;
}

json_t *nli_json_summary(const struct netloc_fabric *fabric)
{
	const struct nli_summary *summary = nli_summary(fabric);

	return json_pack("{ss sb so so si si si si si si si si so so so so}",
		"name", nli_fabric_name(fabric),
		"complete", nli_fabric_complete(fabric),
		"subnet", summary->subnet_known ? json_string(nli_guid_colons(summary->subnet).text) : json_null(),
		"time", summary->time ? json_string(nli_time_utc(summary->time).text) : json_null(),
		"hosts", nli_count(fabric, NLI_SECTION_HOSTS),
		"switches", summary->nodes_of_kind[NLI_KIND_SWITCH],
		"adapters", summary->nodes_of_kind[NLI_KIND_ADAPTER],
		"unnamed_adapters", summary->unnamed_adapters,
		"aggregation_nodes", summary->nodes_of_kind[NLI_KIND_AGGREGATION],
		"routers", summary->nodes_of_kind[NLI_KIND_ROUTER],
		"cables", summary->cables,
		"tables", summary->tables,
		"tiers", number(summary->tiers, 0),
		"provenance", list_notes(fabric, false),
		"meta", list_notes(fabric, true),
		"gaps", list_gaps(fabric));
}

/* The keys that every node has, and then `more`. */
static json_t *describe_node(const struct netloc_fabric *fabric, uint32_t index, json_t *more)
{
	const struct nli_node *node = nli_node(fabric, index);
	json_t *object = json_pack("{ss so so so so so ss ss ss}",
		"name", nli_node_label(fabric, index).text,
		"guid", nli_json_guid(node->guid),
		"system_guid", nli_json_guid(node->system_guid),
		"vendor_id", number(node->vendor_id, 0),
		"device_id", number(node->device_id, 0),
		"ports", number(node->declared_ports, 0),
		"description", nli_string(fabric, node->description),
		"named_by", nli_enum_name(nli_naming_names, node->naming),
		"fabric", nli_fabric_name(fabric));

	if (json_object_update_new(object, more) == 0)
		return object;
	json_decref(object);
	return NULL;
}

/* An adapter with two cabled ports is shown by the first; `list ports` has both. */
json_t *nli_json_adapter(const struct netloc_fabric *fabric, uint32_t node)
{
	const struct nli_node *record = nli_node(fabric, node);
	uint32_t index = NLI_NONE;
	const struct nli_port *port;

	for (unsigned number = record->last_port; number; number--)
		if (nli_port(fabric, nli_node_port(record, number))->peer != NLI_NONE)
			index = nli_node_port(record, number);
	port = nli_port(fabric, index);
	return describe_node(fabric, node, json_pack("{ss so so so so so}",
		"host", nli_node_name(fabric, node),
		"device", nli_json_text(nli_string(fabric, record->device)),
		"lid", number(port->lid, 0),
		"rail", number(port->rail, NLI_NO_RAIL),
		"rate", nli_json_text(nli_cable_rate_name(fabric, index).text),
		"peer", nli_json_end(fabric, port->peer)));
}

json_t *nli_json_switch(const struct netloc_fabric *fabric, uint32_t node)
{
	const struct nli_node *record = nli_node(fabric, node);
	unsigned cabled = 0, adapters = 0;

	for (unsigned number = 1; number <= record->last_port; number++) {
		uint32_t peer = nli_peer_node(fabric, nli_node_port(record, number));

		cabled += peer != NLI_NONE;
		adapters += nli_node(fabric, peer)->kind == NLI_KIND_ADAPTER;
	}
	return describe_node(fabric, node, json_pack("{so so si si so sb}",
		"lid", number(nli_port(fabric, record->first_port)->lid, 0),
		"tier", number(record->tier, NLI_NO_TIER),
		"cabled", cabled,
		"adapters", adapters,
		"chassis", nli_json_guid(nli_node(fabric, record->chassis)->system_guid),
		"table", record->table_size > 0));
}

json_t *nli_json_end(const struct netloc_fabric *fabric, uint32_t port)
{
	const struct nli_port *record = nli_port(fabric, port);

	if (port == NLI_NONE)
		return json_null();
	return json_pack("{so ss si}",
		"guid", nli_json_guid(nli_node(fabric, record->node)->guid),
		"name", nli_node_label(fabric, record->node).text,
		"port", record->number);
}

json_t *nli_json_port(const struct netloc_fabric *fabric, uint32_t port)
{
	const struct nli_port *record = nli_port(fabric, port);
	const struct nli_node *node = nli_node(fabric, record->node);

	return json_pack("{ss so ss si so so so so so so so so so so so ss}",
		"name", nli_node_label(fabric, record->node).text,
		"guid", nli_json_guid(node->guid),
		"kind", nli_enum_name(nli_kind_names, node->kind),
		"port", record->number,
		"port_guid", nli_json_guid(record->guid),
		"lid", number(record->lid, 0),
		"lmc", number(record->lmc, NLI_LMC_UNKNOWN),
		"state", nli_json_text(nli_enum_name(nli_state_names, record->state)),
		"physical", nli_json_text(nli_enum_name(nli_physical_names, record->physical)),
		"mtu", number(record->mtu, 0),
		"width", nli_json_text(nli_width_name(record->lanes).text),
		"speed", nli_json_text(nli_enum_name(nli_speed_names, record->speed)),
		"gbps", nli_json_gbps(nli_rate_mbps(record->lanes, record->speed)),
		"rail", number(record->rail, NLI_NO_RAIL),
		"peer", nli_json_end(fabric, record->peer),
		"fabric", nli_fabric_name(fabric));
}

json_t *nli_json_link(const struct netloc_fabric *fabric, uint32_t port)
{
	const struct nli_port *rated = nli_cable_rate(fabric, port);

	return json_pack("{so so so so so ss}",
		"a", nli_json_end(fabric, port),
		"b", nli_json_end(fabric, nli_port(fabric, port)->peer),
		"width", nli_json_text(nli_width_name(rated->lanes).text),
		"speed", nli_json_text(nli_enum_name(nli_speed_names, rated->speed)),
		"gbps", nli_json_gbps(nli_cable_mbps(fabric, port)),
		"fabric", nli_fabric_name(fabric));
}

static unsigned height(const struct nli_node *node)
{
	return node->kind == NLI_KIND_SWITCH ? node->tier + 1U : 0;
}

bool nli_is_first_end(const struct netloc_fabric *fabric, uint32_t port)
{
	uint32_t peer = nli_port(fabric, port)->peer;
	unsigned near = height(nli_node(fabric, nli_port(fabric, port)->node));
	unsigned far = height(nli_node(fabric, nli_peer_node(fabric, port)));

	return peer != NLI_NONE && (near != far ? near < far : port <= peer);
}

int nli_json_print(json_t *value, FILE *stream, struct netloc_error *err)
{
	if (!value)
		return nli_fail_memory(err);
	json_dumpf(value, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
	fputc('\n', stream);
	json_decref(value);
	return 0;
}
