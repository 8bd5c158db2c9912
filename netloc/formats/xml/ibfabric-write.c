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
		if (def->xml && def->type != NLI_TYPE_TEXT)
			nli_xml_set(out, def->xml,
				    NLI_ATTRIBUTE_TEXT(fabric, def, index, def->type));
}

static void write_texts(struct nli_xml_writer *out, const struct netloc_fabric *fabric,
			enum nli_owner owner, uint32_t index)
{
	uint64_t offset;

	NLI_EACH_ATTRIBUTE(owner, def) {
		if (def->type != NLI_TYPE_TEXT || !nli_attribute_get(fabric, def, index, &offset))
			continue;
		nli_xml_open(out, "text");
		nli_xml_set(out, "name", def->xml);
		nli_xml_close_with_text(out, nli_string(fabric, (uint32_t)offset));
	}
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
	write_texts(out, fabric, NLI_OF_PORT, index);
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

static void write_group(struct nli_xml_writer *out, const struct nli_ar_group *group)
{
	char list[sizeof(",254") * (NLI_PORT_MAX + 1)] = "", *end = list;

	NLI_EACH_NUMBER(&group->ports, number)
		end = stpcpy(stpcpy(end, end == list ? "" : ","), nli_decimal(number).text);
	nli_xml_open(out, "group");
	nli_xml_set_number(out, "num", group->number);
	nli_xml_set(out, "ports", list);
	nli_xml_close(out);
}

static void write_lid_groups(struct nli_xml_writer *out, const struct netloc_fabric *fabric,
			     const struct nli_node *node)
{
	char *hex = NLI_NEW(char, 4 * node->table_size), *end = hex;

	for (unsigned lid = 0; hex && lid < node->table_size; lid++) {
		const struct nli_ar_group *group = nli_table_ar_group(fabric, node, lid);
		unsigned number = group ? group->number : NLI_NO_GROUP;

		for (int shift = 12; shift >= 0; shift -= 4)
			*end++ = "0123456789abcdef"[number >> shift & 15];
	}
	nli_xml_open(out, "lid_groups");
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
	write_texts(out, fabric, NLI_OF_NODE, index);
	for (unsigned number = 0; number <= node->last_port; number++)
		if (nli_port(fabric, nli_node_port(node, number))->known)
			write_port(out, fabric, nli_node_port(node, number));
	if (node->table_size)
		write_table(out, fabric, node);
	for (const struct nli_ar_group *group = NULL;
	     (group = nli_next_ar_group(fabric, index, group));)
		write_group(out, group);
	if (nli_next_ar_group(fabric, index, NULL))
		write_lid_groups(out, fabric, node);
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
