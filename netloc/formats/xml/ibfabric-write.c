/* SPDX-License-Identifier: BSD-3-Clause */
/* Writing <ibfabric>. Free text goes in content: upstream's parser fails on it in attributes. */
#include <inttypes.h>
#include <stdlib.h>

#include "netloc/formats/xml/elements.h"
#include "netloc/model/lookup.h"

static void set_guid(struct nli_xml_writer *out, const char *name, uint64_t guid)
{
	if (guid)
		nli_xml_set(out, name, nli_guid_colons(guid).text);
}

static void set_attributes(struct nli_xml_writer *out, const struct netloc_fabric *fabric,
			   enum nli_owner owner, uint32_t index)
{
	NLI_EACH_ATTRIBUTE(owner, def)
		if (def->xml)
			nli_xml_set(out, def->xml,
				    nli_attribute_text(fabric, def, index, def->type).text);
}

static void write_provenance(struct nli_xml_writer *out, const struct netloc_fabric *fabric)
{
	nli_xml_open(out, "provenance");
	if (nli_summary(fabric)->time)
		nli_xml_set(out, "time", nli_time_utc(nli_summary(fabric)->time).text);
	NLI_EACH_NOTE(fabric, other) {
		nli_xml_open(out, other->from_admin ? "meta" : "note");
		nli_xml_set(out, "key", nli_string(fabric, other->key));
		nli_xml_close_with_text(out, nli_string(fabric, other->value));
	}
	nli_xml_close(out);
}

static void write_gap(struct nli_xml_writer *out, const struct netloc_fabric *fabric,
		      const struct nli_gap *gap)
{
	nli_xml_open(out, "gap");
	set_guid(out, "guid", gap->guid);
	if (gap->port != NLI_NONE)
		nli_xml_set_number(out, "port", gap->port);
	nli_xml_close_with_text(out, nli_string(fabric, gap->message));
}

static void write_counters(struct nli_xml_writer *out, const struct nli_counters *counters)
{
	nli_xml_open(out, "counters");
	for (enum nli_counter i = 0; i < NLI_COUNTERS; i++)
		if (nli_has_counter(counters->known, i))
			nli_xml_setf(out, nli_counter_names[i], "%" PRIu64 "%s",
				     counters->values[i],
				     nli_has_counter(counters->saturated, i) ? "+" : "");
	nli_xml_close(out);
}

static void write_port(struct nli_xml_writer *out, const struct netloc_fabric *fabric,
		       uint32_t index)
{
	const struct nli_counters *counters = nli_find_counters(fabric, index);
	const struct nli_port *port = nli_port(fabric, index);
	const struct nli_port *peer = nli_port(fabric, port->peer);

	nli_xml_open(out, "port");
	nli_xml_set_number(out, "num", port->number);
	set_attributes(out, fabric, NLI_OF_PORT, index);
	set_guid(out, "peer", nli_node(fabric, peer->node)->guid);
	if (peer->number)
		nli_xml_set_number(out, "peer_port", peer->number);
	if (counters)
		write_counters(out, counters);
	nli_xml_close(out);
}

static void write_table(struct nli_xml_writer *out, const struct netloc_fabric *fabric,
			const struct nli_node *node)
{
	char *hex = nli_table_hex(fabric, node);

	nli_xml_open(out, "lft");
	nli_xml_set(out, "first", "0");
	nli_xml_set_number(out, "count", node->table_size);
	out->failed |= !hex;
	nli_xml_close_with_text(out, hex ? hex : "");
	free(hex);
}

static void write_device(struct nli_xml_writer *out, const struct netloc_fabric *fabric,
			 uint32_t index)
{
	const struct nli_node *node = nli_node(fabric, index);

	nli_xml_open(out, "device");
	set_guid(out, "guid", node->guid);
	nli_xml_set(out, "kind", nli_enum_name(nli_xml_kinds, node->kind));
	if (node->declared_ports)
		nli_xml_set_number(out, "ports", node->declared_ports);
	set_attributes(out, fabric, NLI_OF_NODE, index);
	nli_xml_set(out, "name", nli_string(fabric, node->name));
	nli_xml_set(out, "adapter", nli_string(fabric, node->device));
	nli_xml_set(out, "naming", nli_enum_name(nli_naming_names, node->naming));
	nli_xml_set(out, "hwloc", nli_enum_name(nli_hwloc_file_names, node->hwloc_file));
	if (node->description)
		nli_xml_text_element(out, "description", nli_string(fabric, node->description));
	for (unsigned number = 0; number <= node->last_port; number++)
		if (nli_port(fabric, nli_node_port(node, number))->known)
			write_port(out, fabric, nli_node_port(node, number));
	if (node->table_size)
		write_table(out, fabric, node);
	nli_xml_close(out);
}

void nli_ibfabric_write(struct nli_xml_writer *out, const struct netloc_fabric *fabric)
{
	const struct nli_summary *summary = nli_summary(fabric);

	nli_xml_open(out, "ibfabric");
	nli_xml_set_number(out, "version", NLI_XML_VERSION);
	nli_xml_set(out, "name", nli_fabric_name(fabric));
	set_attributes(out, fabric, NLI_OF_FABRIC, 0);
	nli_xml_set_number(out, "cables", summary->cables);
	write_provenance(out, fabric);
	NLI_EACH_GAP(fabric, gap)
		write_gap(out, fabric, gap);
	NLI_EACH_NODE(fabric, i)
		write_device(out, fabric, i);
}
