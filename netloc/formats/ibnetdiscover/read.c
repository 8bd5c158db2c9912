/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Reading ibnetdiscover's topology file. Peers are named by an id before they are defined, and in
 * ibsim's files the id is any name, so cables wait until the file ends. ibdiagnet writes a dialect.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/formats/common/port-rows.h"

/* ibsim's own limit is 64. */
#define ID_SIZE 72
/* What ibdiagnet writes in place of a peer. */
#define NO_PEER "remote peer is not responding"

/* The GUIDs that ibsim gives where a file has none. */
static const uint64_t first_guids[] = {
	[NLI_KIND_ADAPTER] = 0x100000,
	[NLI_KIND_SWITCH] = 0x200000,
	[NLI_KIND_ROUTER] = 0x300000,
};

struct word {
	const char *text;
	uint8_t kind;
};

static const struct word node_words[] = {
	{ "Switch", NLI_KIND_SWITCH }, { "Ca", NLI_KIND_ADAPTER }, { "Hca", NLI_KIND_ADAPTER },
	{ "Rt", NLI_KIND_ROUTER },     { NULL, NLI_KIND_UNKNOWN },
};
static const struct word guid_words[] = {
	{ "switchguid=", NLI_KIND_SWITCH }, { "caguid=", NLI_KIND_ADAPTER },
	{ "hcaguid=", NLI_KIND_ADAPTER },   { "rtguid=", NLI_KIND_ROUTER },
	{ "routerguid=", NLI_KIND_ROUTER }, { NULL, NLI_KIND_UNKNOWN },
};
static const struct word id_words[] = {
	{ "S-", NLI_KIND_SWITCH },
	{ "H-", NLI_KIND_ADAPTER },
	{ "R-", NLI_KIND_ROUTER },
	{ NULL, NLI_KIND_UNKNOWN },
};

struct definition {
	char id[ID_SIZE];
	uint64_t guid;
};

struct cable {
	struct nli_port_fact near;
	uint64_t far_guid; /* of the port */
	uint16_t far_lid;
	unsigned line;
	char far_id[ID_SIZE];
	char far_description[ID_SIZE];
};

struct topology {
	NLI_ARRAY(struct definition) definitions;
	NLI_ARRAY(struct cable) cables;
	struct nli_node_fact next; /* from the lines before a node's own */
	uint64_t next_port_guid;
	unsigned next_line; /* where those lines began; 0 if there are none */
	uint64_t free_guids[NLI_KINDS];
	uint64_t node; /* whose port lines these are */
	bool is_switch; /* that node */
	uint64_t origin;
	unsigned origin_line;
	bool has_rates;
};

static uint8_t take_word(char **cursor, const struct word *words)
{
	while (words->text && !nli_take(cursor, words->text))
		words++;
	return words->kind;
}

/* "S-0002c90300000100" gives a kind and a GUID. */
static uint8_t parse_id(char *id, uint64_t *guid)
{
	uint8_t kind = take_word(&id, id_words);

	return kind && strlen(id) == 16 && nli_guid_parse(id, guid) ? kind : NLI_KIND_UNKNOWN;
}

static bool is_header(const char *line)
{
	return nli_begins(line, "# Topology file:") || nli_begins(line, "# Initiated from node") ||
	       nli_begins(line, "# " NLI_INCOMPLETE_MARK);
}

/* Not a prompt's "[root@n01 ~]#", nor the shell's "[1] 4711". */
static bool is_port_line(char *cursor)
{
	if (!nli_take(&cursor, "["))
		return false;
	cursor += strcspn(cursor, "]@:~");
	return nli_take(&cursor, "]") && (nli_begins(cursor, "\"") || nli_begins(cursor, "(") ||
					  nli_begins(cursor, "[ext") || strstr(cursor, NO_PEER));
}

static bool claims(const char *line, const void *state)
{
	char *cursor = (char *)line;
	unsigned ports;

	if (take_word(&cursor, guid_words))
		return true;
	if (take_word(&cursor, node_words))
		return nli_take_decimal(&cursor, 99999, &ports) && nli_begins(cursor, "\"");
	return (state && is_port_line(cursor)) || nli_begins(line, "vendid=") ||
	       nli_begins(line, "devid=") || nli_begins(line, "sysimgguid=") || is_header(line);
}

static bool read_setting(struct topology *topology, char *cursor)
{
	struct nli_node_fact *next = &topology->next;
	uint64_t value = 0;
	bool valid;

	if (take_word(&cursor, guid_words)) {
		valid = nli_take_hex(&cursor, &next->guid);
		if (nli_take(&cursor, "("))
			nli_take_hex(&cursor, &topology->next_port_guid);
	} else if (nli_take(&cursor, "sysimgguid=")) {
		valid = nli_take_hex(&cursor, &next->system_guid);
	} else if (nli_take(&cursor, "vendid=")) {
		valid = nli_take_hex(&cursor, &value);
		next->vendor_id = (uint32_t)value;
	} else {
		valid = nli_take(&cursor, "devid=") && nli_take_hex(&cursor, &value);
		next->device_id = (uint16_t)value;
	}
	return valid;
}

static void take_address(char **cursor, struct nli_port_fact *port)
{
	unsigned value;

	if (nli_take(cursor, "lid") && nli_take_decimal(cursor, UINT16_MAX, &value))
		port->lid = (uint16_t)value;
	if (nli_take(cursor, "lmc") && nli_take_decimal(cursor, NLI_LMC_MAX, &value))
		nli_field_set(port, NLI_ATTRIBUTE(LMC), value);
}

static uint64_t choose_guid(struct topology *topology, const struct nli_node_fact *node, char *id)
{
	uint64_t *free_guid = &topology->free_guids[node->kind], guid = node->guid, named;

	/* ibdiagnet gives the system image GUID for the node's, which a director's chips share. */
	if ((!guid || guid == node->system_guid) && parse_id(id, &named))
		guid = named;
	else if (!guid)
		guid = *free_guid ? *free_guid : first_guids[node->kind];
	*free_guid = guid + 1 + (node->kind == NLI_KIND_SWITCH ? 0 : node->declared_ports);
	return guid;
}

static void define(struct nli_dump *dump, const char *id, uint64_t guid)
{
	struct topology *topology = dump->state;
	struct definition *definition = NLI_APPEND(&topology->definitions);

	if (topology->definitions.count > NLI_NODES_MAX)
		nli_builder_fail(dump->builder, -EFBIG, "there are more than %d nodes",
				 NLI_NODES_MAX);
	if (!definition) {
		nli_builder_fail(dump->builder, -ENOMEM, "out of memory");
		return;
	}
	snprintf(definition->id, sizeof(definition->id), "%s", id);
	definition->guid = guid;
}

/* Switch 41 "S-..." # "description" enhanced port 0 lid 5 lmc 0 */
static bool read_node(struct nli_dump *dump, char *cursor)
{
	struct topology *topology = dump->state;
	struct nli_node_fact node = topology->next;
	struct nli_port_fact port0 = { .guid = topology->next_port_guid };
	char *id, *description = NULL;
	uint64_t named;
	unsigned ports;

	/* In ibsim's files, the two ids hold until they are set again. */
	topology->next.guid = topology->next.system_guid = topology->next_port_guid = 0;
	topology->node = topology->next_line = 0;
	node.kind = take_word(&cursor, node_words);
	if (!nli_take_decimal(&cursor, NLI_PORT_MAX, &ports) ||
	    !nli_take_text(&cursor, '"', "\"", &id))
		return false;
	node.declared_ports = (uint8_t)ports;
	topology->is_switch = node.kind == NLI_KIND_SWITCH;
	node.guid = port0.node_guid = topology->node = choose_guid(topology, &node, id);
	if (nli_take(&cursor, "#"))
		nli_take_quoted(&cursor, '"', &description);
	node.description = description || parse_id(id, &named) ? description : id;
	nli_builder_add_node(dump->builder, &node);
	define(dump, id, node.guid);
	cursor = strstr(cursor, "lid");
	if (cursor)
		take_address(&cursor, &port0);
	if (node.kind == NLI_KIND_SWITCH)
		nli_builder_add_port(dump->builder, &port0);
	return true;
}

/* [13][ext 6](2c90300000101), or ibdiagnet's [21](1/11/1) */
static bool take_port(char **cursor, uint8_t *number, char **bracket)
{
	unsigned value, panel;

	if (!nli_take(cursor, "[") || !nli_take_decimal(cursor, NLI_PORT_MAX, &value) ||
	    !nli_take(cursor, "]"))
		return false;
	*number = (uint8_t)value;
	if (nli_take(cursor, "[ext") &&
	    !(nli_take_decimal(cursor, 999, &panel) && nli_take(cursor, "]")))
		return false;
	return !nli_begins(*cursor, "(") || nli_take_text(cursor, '(', ")", bracket);
}

/* The port GUID in a bracket; 0 if that is a label, as a switch's is. */
static uint64_t guid_in(char *bracket, bool is_switch)
{
	uint64_t guid;

	if (is_switch || !nli_take_hex(&bracket, &guid) || !nli_at_end(bracket))
		return 0;
	return guid;
}

/* # lid 9 lmc 0 "description" lid 5 4xHDR; on a switch, without the first address. */
static void take_comment(char *cursor, struct cable *cable)
{
	struct nli_port_fact far = { 0 };
	char *description;
	unsigned lanes;

	if (nli_take(&cursor, "w=") && nli_take_decimal(&cursor, UINT8_MAX, &lanes))
		cable->near.lanes = (uint8_t)lanes;
	cursor = strchrnul(cursor, '#');
	if (!nli_take(&cursor, "#"))
		return;
	take_address(&cursor, &cable->near);
	if (nli_take_quoted(&cursor, '"', &description))
		snprintf(cable->far_description, sizeof(cable->far_description), "%s", description);
	take_address(&cursor, &far);
	cable->far_lid = far.lid;
	nli_take_width(&cursor, &cable->near.lanes);
	nli_take_speed(&cursor, &cable->near.speed);
}

static bool read_port(struct nli_dump *dump, char *cursor)
{
	struct topology *topology = dump->state;
	struct cable cable = { .near.node_guid = topology->node, .line = dump->input->line };
	char none[] = "", *near = none, *far = none, *id;
	uint64_t named;
	bool is_cut;

	if (!topology->node || !take_port(&cursor, &cable.near.number, &near))
		return false;
	cable.near.guid = guid_in(near, topology->is_switch);
	if (topology->is_switch)
		nli_port_set_label(dump->builder, &cable.near, near);
	if (!nli_begins(cursor, "\"") && strstr(cursor, NO_PEER)) {
		nli_dump_silent_peer(dump, topology->node, cable.near.number,
				     nli_decimal(cable.near.number).text);
		return true;
	}
	if (!nli_take_text(&cursor, '"', "\"", &id) ||
	    !take_port(&cursor, &cable.near.peer_number, &far))
		return false;
	cable.far_guid = guid_in(far, *far && parse_id(id, &named) == NLI_KIND_SWITCH);
	snprintf(cable.far_id, sizeof(cable.far_id), "%s", id);
	take_comment(cursor, &cable);
	/* The rate comes last, so any number before it may have lost digits. */
	is_cut = dump->input->line_was_cut && topology->has_rates && !cable.near.speed;
	if (is_cut)
		cable.near.lid = cable.far_lid = 0;
	topology->has_rates |= cable.near.speed != NLI_SPEED_UNKNOWN;
	NLI_DUMP_PUSH(dump, &topology->cables, cable);
	return !is_cut;
}

/* Also compares an id with a definition, which begins with its own. */
static int compare_ids(const void *a, const void *b)
{
	return strcmp(a, b);
}

static void add_cable(struct nli_dump *dump, struct cable *cable)
{
	const struct topology *topology = dump->state;
	const struct definition *far =
		bsearch(cable->far_id, topology->definitions.items, topology->definitions.count,
			sizeof(*far), compare_ids);
	struct nli_node_fact node = { .description = cable->far_description, .from_peer = true };
	struct nli_port_fact port = { .number = cable->near.peer_number,
				      .guid = cable->far_guid,
				      .lid = cable->far_lid,
				      .from_peer = true };

	nli_builder_set_line(dump->builder, cable->line);
	node.kind = far ? NLI_KIND_UNKNOWN : parse_id(cable->far_id, &node.guid);
	if (far)
		node.guid = far->guid;
	else if (node.kind)
		nli_builder_add_node(dump->builder, &node);
	else
		nli_builder_add_gap(dump->builder, cable->near.node_guid, cable->near.number,
				    "\"%s\" is mentioned, but never described", cable->far_id);
	cable->near.peer_guid = port.node_guid = node.guid;
	nli_builder_add_port(dump->builder, &cable->near);
	nli_builder_add_port(dump->builder, &port);
}

static void check_ending(struct nli_dump *dump)
{
	const struct topology *topology = dump->state;
	bool has_origin = !topology->origin;

	NLI_EACH(definition, &topology->definitions)
		has_origin |= definition->guid == topology->origin;
	nli_builder_set_line(dump->builder, topology->next_line);
	if (topology->next_line)
		nli_builder_add_gap(dump->builder, 0, NLI_NONE,
				    "the file ends before this node's record does");
	nli_builder_set_line(dump->builder, topology->origin_line);
	if (!has_origin)
		nli_builder_add_gap(
			dump->builder, topology->origin, NLI_NONE,
			"the file ends before it describes the node that it was made on");
}

static void end(struct nli_dump *dump)
{
	struct topology *topology = dump->state;

	if (topology->definitions.count)
		qsort(topology->definitions.items, topology->definitions.count,
		      sizeof(struct definition), compare_ids);
	check_ending(dump);
	NLI_EACH(cable, &topology->cables)
		add_cable(dump, cable);
	free(topology->definitions.items);
	free(topology->cables.items);
	*topology = (struct topology){ 0 };
}

/* A second header begins another file's text, which may be of another fabric. */
static void read_header(struct nli_dump *dump, char *cursor)
{
	struct topology *topology = dump->state;
	struct nli_builder *next;

	if (nli_take(&cursor, "# Initiated from node")) {
		nli_take_hex(&cursor, &topology->origin);
		topology->origin_line = dump->input->line;
		return;
	}
	if (!nli_take(&cursor, "# Topology file:")) {
		nli_builder_add_gap(dump->builder, 0, NLI_NONE,
				    "the fabric was incomplete when it was exported");
		return;
	}
	if (topology->definitions.count) {
		end(dump);
		next = nli_builders_add(dump->builders, dump->input);
		if (!next)
			nli_builder_fail(dump->builder, -ENOMEM, "out of memory");
		dump->builder = next ? next : dump->builder;
	}
	/* It has no time zone, so it cannot be the fabric's time. */
	if (nli_take(&cursor, "generated on "))
		nli_builder_add_note(dump->builder, "dumped", cursor, false);
}

static void read_line(struct nli_dump *dump, char *line)
{
	struct topology *topology = dump->state;
	bool valid = true;

	if (*line == '#') {
		read_header(dump, line);
	} else if (*line == '[') {
		valid = read_port(dump, line);
	} else if (line[strcspn(line, "=\"")] == '=') {
		topology->next_line = topology->next_line ? topology->next_line : dump->input->line;
		topology->node = 0;
		valid = read_setting(topology, line);
	} else {
		valid = read_node(dump, line);
	}
	if (!valid)
		nli_dump_damaged(dump, topology->node);
}

const struct nli_dump_format nli_ibnetdiscover_format = { sizeof(struct topology), claims,
							  read_line, end };
