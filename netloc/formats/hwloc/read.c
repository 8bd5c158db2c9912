/* SPDX-License-Identifier: BSD-3-Clause */
/* Reading the fabrics that our plugin attached to an hwloc topology, from its XML. */
#include <stdio.h>
#include <string.h>

#include "netloc/formats/common/cursor.h"
#include "netloc/formats/common/format.h"
#include "netloc/formats/common/sax.h"
#include "netloc/hwloc/objects.h"
#include "netloc/model/snapshot.h"

/* An object's infos all come before its children, so one object is open at a time. */
struct reader {
	const struct nli_input *input;
	struct nli_builders *builders;
	struct nli_sax_part part; /* its builder is the last fabric's */
	unsigned fabrics;
	bool in_fabric_object;
	struct nli_node_fact node; /* without a kind, the open object is no node */
	struct nli_port_fact port;
	bool has_port;
	uint8_t naming;
	char label[sizeof(struct nli_label)];
	char text[NLI_NOTE_MAX + 1];
};

static void add_port(struct reader *reader)
{
	reader->port.node_guid = reader->node.guid;
	if (reader->has_port)
		nli_builder_add_port(reader->part.builder, &reader->port);
	reader->port = (struct nli_port_fact){ 0 };
	reader->has_port = false;
}

static void add_node(struct reader *reader)
{
	char *device = reader->label;
	struct nli_name_fact name = { .guid = reader->node.guid, .naming = reader->naming };

	if (reader->node.kind) {
		name.name = strsep(&device, ":");
		name.device = device;
		add_port(reader);
		nli_builder_add_node(reader->part.builder, &reader->node);
		nli_builder_add_name(reader->part.builder, &name);
	}
	reader->node = (struct nli_node_fact){ 0 };
	reader->in_fabric_object = false;
}

static void begin_fabric(struct nli_sax *sax, struct reader *reader)
{
	struct nli_builder *builder = reader->part.builder;

	if (reader->fabrics++)
		builder = nli_builders_add(reader->builders, reader->input);
	if (!builder) {
		nli_sax_refuse(sax, "out of memory");
		return;
	}
	reader->part.builder = builder;
	reader->in_fabric_object = true;
	if (nli_is_fabric_name(reader->label))
		nli_builder_set_name(builder, reader->label);
}

static void start_object(struct nli_sax *sax, void *state)
{
	const char *subtype = nli_sax_text(sax, "subtype"), *name = nli_sax_text(sax, "name");
	struct reader *reader = state;

	add_node(reader);
	snprintf(reader->label, sizeof(reader->label), "%s", name ? name : "");
	reader->naming = NLI_NAMING_DESCRIPTION;
	if (subtype && !strcmp(subtype, NLI_SUBTYPE_FABRIC))
		begin_fabric(sax, reader);
	else if (reader->fabrics)
		reader->node.kind = nli_sax_choice(sax, "subtype", nli_node_subtypes);
}

static void end_object(struct nli_sax *sax, void *state, char *text)
{
	(void)sax, (void)text;
	add_node(state);
}

static void read_attribute(struct nli_sax *sax, enum nli_owner owner, const char *name, void *fact)
{
	NLI_EACH_ATTRIBUTE(owner, def)
		if (def->info && !strcmp(name, def->info))
			nli_sax_attribute(sax, "value", def, nli_attribute_info_type(def), fact);
}

static void read_fabric_info(struct nli_sax *sax, struct reader *reader, const char *name,
			     const char *value)
{
	if (!strcmp(name, "Gap"))
		nli_builder_add_old_gap(
			reader->part.builder, 0, NLI_NONE,
			nli_ascii_unescape(value, reader->text, sizeof(reader->text)));
	else if (!strcmp(name, "Scope") && strcmp(value, "fabric") != 0)
		nli_builder_add_gap(reader->part.builder, 0, NLI_NONE,
				    "this holds only the part of the fabric that is near one host");
	else
		read_attribute(sax, NLI_OF_FABRIC, name, NULL);
}

static void read_port_info(struct nli_sax *sax, struct nli_port_fact *port, const char *name,
			   char *value)
{
	if (!strcmp(name, "PeerGUID")) {
		port->peer_guid = nli_sax_guid(sax, "value");
	} else if (!strcmp(name, "PeerPort")) {
		port->peer_number = (uint8_t)nli_sax_number(sax, "value", NLI_PORT_MAX);
	} else if (!strcmp(name, "Rate")) {
		nli_take_width(&value, &port->lanes);
		nli_take_speed(&value, &port->speed);
	} else {
		read_attribute(sax, NLI_OF_PORT, name, port);
	}
}

static void read_node_info(struct nli_sax *sax, struct reader *reader, const char *name,
			   char *value)
{
	struct nli_node_fact *node = &reader->node;

	if (!strcmp(name, "NodeGUID"))
		node->guid = nli_sax_guid(sax, "value");
	else if (!strcmp(name, "Description"))
		node->description = nli_ascii_unescape(value, reader->text, sizeof(reader->text));
	else if (!strcmp(name, "NamedBy"))
		reader->naming = nli_sax_choice(sax, "value", nli_naming_names);
	else if (!strcmp(name, "Ports"))
		node->declared_ports = (uint8_t)nli_sax_number(sax, "value", NLI_PORT_MAX);
	else if (!strcmp(name, "LFT") &&
		 nli_lft_hex_read(reader->part.builder, node->guid, 0, value) < 0)
		nli_sax_refuse(sax, "an LFT info must hold two hex digits for each LID");
	else
		read_attribute(sax, NLI_OF_NODE, name, node);
}

static void start_info(struct nli_sax *sax, void *state)
{
	char *name = nli_sax_text(sax, "name"), *value = nli_sax_text(sax, "value"), *rest = name;
	struct reader *reader = state;
	unsigned number;

	if (name && value && reader->in_fabric_object)
		read_fabric_info(sax, reader, name, value);
	if (!name || !value || !reader->node.kind)
		return;
	if (!nli_take(&rest, "Port") || !nli_take_decimal(&rest, NLI_PORT_MAX, &number)) {
		read_node_info(sax, reader, name, value);
		return;
	}
	if (reader->port.number != number)
		add_port(reader);
	reader->port.node_guid = reader->node.guid;
	reader->port.number = (uint8_t)number;
	reader->has_port = true;
	read_port_info(sax, &reader->port, rest, value);
}

static const struct nli_sax_rule rules[] = {
	{ "", "topology", NULL, NULL },
	{ "topology", "object", start_object, end_object },
	{ "object", "object", start_object, end_object },
	{ "object", "info", start_info, NULL },
	{ 0 },
};

bool nli_is_hwloc_xml(const char *head)
{
	const char *root = nli_xml_root(head);

	return root && nli_starts_with(root, "<topology");
}

int nli_hwloc_xml_read(struct nli_input *input, struct nli_builders *builders,
		       struct netloc_error *err)
{
	struct reader reader = { .input = input, .builders = builders };
	int rc;

	reader.part = (struct nli_sax_part){ rules, &reader, nli_builders_add(builders, input) };
	if (!reader.part.builder)
		return nli_fail_memory(err);
	rc = nli_sax_read(input, &reader.part, 1, err);
	if (!rc && !reader.fabrics)
		return nli_fail(err, -ENODATA,
				"%s:%u: this is a host's hwloc XML, with no fabric in it; "
				"name hosts with it through --hwloc-dir, or make one with "
				"'lstopo-netloc FILE.xml'",
				input->name, input->line + 1);
	return rc;
}
