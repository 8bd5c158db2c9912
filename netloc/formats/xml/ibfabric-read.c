/* SPDX-License-Identifier: BSD-3-Clause */
/* Reading <ibfabric>. */
#include <stdlib.h>
#include <string.h>

#include "netloc/formats/common/format.h"
#include "netloc/formats/xml/elements.h"
#include "netloc/model/snapshot.h"

const char *const nli_xml_kinds[] = { "", "CA", "SW", "RT", "AN", NULL };

static void read_attributes(struct nli_sax *sax, enum nli_owner owner, void *fact)
{
	NLI_EACH_ATTRIBUTE(owner, def)
		nli_sax_attribute(sax, def->xml, def, def->type, fact);
}

static void start_ibfabric(struct nli_sax *sax, void *state)
{
	struct nli_ibfabric_reader *reader = state;
	const char *version = nli_sax_text(sax, "version"), *name = nli_sax_text(sax, "name");

	if (!nli_sax_require(sax, "version"))
		return;
	if (strtol(version, NULL, 10) != NLI_XML_VERSION)
		nli_sax_refuse(sax,
			       "this is format version %s, and we read %d; upgrade hwloc-netloc",
			       version, NLI_XML_VERSION);
	if (name && !nli_is_fabric_name(name))
		nli_sax_refuse(sax, "'%s' cannot be the name of a fabric", name);
	if (name)
		nli_builder_set_name(reader->builder, name);
	read_attributes(sax, NLI_OF_FABRIC, NULL);
	reader->has_cables = nli_sax_text(sax, "cables");
}

static void start_provenance(struct nli_sax *sax, void *state)
{
	const char *time = nli_sax_text(sax, "time");
	int64_t seconds = 0;

	if (time && !nli_time_parse(time, &seconds))
		nli_sax_refuse(sax, "time must be like 2026-03-01T04:00:00Z, not '%s'", time);
	nli_builder_set(((struct nli_ibfabric_reader *)state)->builder, NULL, NLI_ATTRIBUTE(TIME),
			seconds);
}

static void start_note(struct nli_sax *sax, void *state)
{
	struct nli_ibfabric_reader *reader = state;

	if (!nli_sax_require(sax, "key"))
		return;
	if (!nli_is_name(nli_sax_text(sax, "key")))
		nli_sax_refuse(sax, "a key takes only letters, digits and \"._-\"");
	snprintf(reader->key, sizeof(reader->key), "%s", nli_sax_text(sax, "key"));
}

static void end_note(struct nli_sax *sax, void *state, char *text)
{
	const struct nli_ibfabric_reader *reader = state;

	(void)sax;
	nli_builder_add_note(reader->builder, reader->key, text, false);
}

static void end_meta(struct nli_sax *sax, void *state, char *text)
{
	const struct nli_ibfabric_reader *reader = state;

	(void)sax;
	nli_builder_add_note(reader->builder, reader->key, text, true);
}

static void start_gap(struct nli_sax *sax, void *state)
{
	struct nli_ibfabric_reader *reader = state;

	reader->gap_guid = nli_sax_guid(sax, "guid");
	reader->gap_port = NLI_NONE;
	if (nli_sax_text(sax, "port"))
		reader->gap_port = (uint32_t)nli_sax_number(sax, "port", UINT8_MAX);
}

static void end_gap(struct nli_sax *sax, void *state, char *text)
{
	const struct nli_ibfabric_reader *reader = state;

	(void)sax;
	nli_builder_add_old_gap(reader->builder, reader->gap_guid, reader->gap_port, text);
}

static void read_name(struct nli_sax *sax, const struct nli_ibfabric_reader *reader)
{
	struct nli_name_fact fact = {
		.guid = reader->node.guid,
		.name = nli_sax_text(sax, "name"),
		.device = nli_sax_text(sax, "adapter"),
		.naming = nli_sax_choice(sax, "naming", nli_naming_names),
		.hwloc_file = nli_sax_choice(sax, "hwloc", nli_hwloc_file_names),
	};

	if (!fact.name)
		return;
	if (!nli_is_name(fact.name))
		nli_sax_refuse(sax, "a name takes only letters, digits and \"._-\", unlike '%s'",
			       fact.name);
	/* Someone has replaced a made-up name by hand. */
	if (fact.naming == NLI_NAMING_GUID &&
	    !nli_ends_with(fact.name, nli_guid_hex(fact.guid).text + sizeof("0x") - 1))
		fact.naming = NLI_NAMING_MAP;
	nli_builder_add_name(reader->builder, &fact);
}

static void start_device(struct nli_sax *sax, void *state)
{
	struct nli_ibfabric_reader *reader = state;

	if (!nli_sax_require(sax, "guid") || !nli_sax_require(sax, "kind"))
		return;
	reader->node = (struct nli_node_fact){
		.guid = nli_sax_guid(sax, "guid"),
		.kind = nli_sax_choice(sax, "kind", nli_xml_kinds),
		.declared_ports = (uint8_t)nli_sax_number(sax, "ports", NLI_PORT_MAX),
	};
	read_attributes(sax, NLI_OF_NODE, &reader->node);
	nli_builder_add_node(reader->builder, &reader->node);
	read_name(sax, reader);
}

static void end_description(struct nli_sax *sax, void *state, char *text)
{
	const struct nli_ibfabric_reader *reader = state;
	struct nli_node_fact node = reader->node;

	(void)sax;
	node.description = text;
	nli_builder_add_node(reader->builder, &node);
}

static void start_port(struct nli_sax *sax, void *state)
{
	struct nli_ibfabric_reader *reader = state;
	struct nli_port_fact fact = {
		.node_guid = reader->node.guid,
		.number = (uint8_t)nli_sax_number(sax, "num", NLI_PORT_MAX),
		.peer_guid = nli_sax_guid(sax, "peer"),
		.peer_number = (uint8_t)nli_sax_number(sax, "peer_port", NLI_PORT_MAX),
	};

	read_attributes(sax, NLI_OF_PORT, &fact);
	reader->port = fact;
	if (nli_sax_require(sax, "num"))
		nli_builder_add_port(reader->builder, &fact);
}

static void start_counters(struct nli_sax *sax, void *state)
{
	const struct nli_ibfabric_reader *reader = state;
	struct nli_counters counters = { 0 };

	for (enum nli_counter i = 0; i < NLI_COUNTERS; i++) {
		char *text = nli_sax_text(sax, nli_counter_names[i]);

		if (!text)
			continue;
		if (nli_ends_with(text, "+")) {
			text[strlen(text) - 1] = '\0';
			counters.saturated |= 1U << i;
		}
		counters.known |= 1U << i;
		counters.values[i] = nli_sax_number(sax, nli_counter_names[i], UINT64_MAX);
	}
	nli_builder_add_counters(reader->builder, reader->node.guid, reader->port.number,
				 &counters);
}

static void start_table(struct nli_sax *sax, void *state)
{
	struct nli_ibfabric_reader *reader = state;

	nli_sax_require(sax, "count");
	reader->first_lid = (unsigned)nli_sax_number(sax, "first", NLI_LID_MAX);
	reader->lid_count = (unsigned)nli_sax_number(sax, "count", NLI_LID_MAX + 1);
}

static void end_table(struct nli_sax *sax, void *state, char *text)
{
	const struct nli_ibfabric_reader *reader = state;

	if (nli_lft_hex_read(reader->builder, reader->node.guid, reader->first_lid, text) !=
	    (int)reader->lid_count)
		nli_sax_refuse(sax, "<lft> must hold %u entries of two hex digits",
			       reader->lid_count);
}

static void start_text(struct nli_sax *sax, struct nli_ibfabric_reader *reader,
		       enum nli_owner owner)
{
	const char *name = nli_sax_text(sax, "name");

	reader->text_def = NULL;
	NLI_EACH_ATTRIBUTE(owner, def)
		if (name && def->type == NLI_TYPE_TEXT && !strcmp(def->xml, name))
			reader->text_def = def;
}

static void start_device_text(struct nli_sax *sax, void *state)
{
	start_text(sax, state, NLI_OF_NODE);
}

static void start_port_text(struct nli_sax *sax, void *state)
{
	start_text(sax, state, NLI_OF_PORT);
}

static void end_text(struct nli_sax *sax, void *state, char *text)
{
	struct nli_ibfabric_reader *reader = state;
	const struct nli_attribute_def *def = reader->text_def;

	(void)sax;
	if (def && def->owner == NLI_OF_NODE)
		nli_builder_set_text(reader->builder, &reader->node, def, text);
	else if (def)
		nli_builder_set_text(reader->builder, &reader->port, def, text);
}

static void start_group(struct nli_sax *sax, void *state)
{
	const struct nli_ibfabric_reader *reader = state;
	uint16_t number = (uint16_t)nli_sax_number(sax, "num", NLI_NO_GROUP - 1);
	char *list = nli_sax_text(sax, "ports");
	struct nli_port_set ports = { { 0 } };

	if (!nli_sax_require(sax, "num") || !nli_sax_require(sax, "ports"))
		return;
	for (char *item; (item = strsep(&list, ","));) {
		uint64_t port = 0;

		if (!nli_uint_parse(item, NLI_PORT_MAX, &port))
			nli_sax_refuse(sax, "ports must be numbers between commas, not '%s'", item);
		nli_port_set_add(&ports, (uint8_t)port);
	}
	nli_builder_add_group(reader->builder, reader->node.guid, number, &ports);
}

static void end_lid_groups(struct nli_sax *sax, void *state, char *text)
{
	const struct nli_ibfabric_reader *reader = state;
	uint16_t *groups = NLI_NEW(uint16_t, reader->lid_count);
	size_t digits = 0;

	if (!groups) {
		nli_builder_fail(reader->builder, -ENOMEM, "out of memory");
		return;
	}
	for (; *text && digits < 4 * (size_t)reader->lid_count; text++) {
		int digit = nli_hex_digit(*text);

		if (digit < 0 && !strchr(" \t\r\n", *text))
			break;
		if (digit >= 0) {
			groups[digits / 4] = (uint16_t)(groups[digits / 4] << 4 | digit);
			digits++;
		}
	}
	if (digits != 4 * (size_t)reader->lid_count || *nli_trim(text))
		nli_sax_refuse(sax, "<lid_groups> must hold %u entries of four hex digits",
			       reader->lid_count);
	nli_builder_add_lid_groups(reader->builder, reader->node.guid, reader->first_lid, groups,
				   reader->lid_count);
	free(groups);
}

const struct nli_sax_rule nli_ibfabric_rules[] = {
	{ "machine", "ibfabric", start_ibfabric, NULL },
	{ "ibfabric", "provenance", start_provenance, NULL },
	{ "provenance", "note", start_note, end_note },
	{ "provenance", "meta", start_note, end_meta },
	{ "ibfabric", "gap", start_gap, end_gap },
	{ "ibfabric", "device", start_device, NULL },
	{ "device", "description", NULL, end_description },
	{ "device", "text", start_device_text, end_text },
	{ "device", "port", start_port, NULL },
	{ "port", "text", start_port_text, end_text },
	{ "port", "counters", start_counters, NULL },
	{ "device", "lft", start_table, end_table },
	{ "device", "group", start_group, NULL },
	{ "device", "lid_groups", start_table, end_lid_groups },
	{ 0 },
};
