/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Reading netloc's own part. Its bandwidths and host names are left aside: upstream gets both
 * wrong, and the widths, speeds and descriptions beside them are right.
 */
#include <string.h>

#include "netloc/formats/xml/elements.h"

static void start_machine(struct nli_sax *sax, void *state)
{
	const char *version = nli_sax_text(sax, "version");

	(void)state;
	if (nli_sax_require(sax, "version") && strcmp(version, "2.0") != 0)
		nli_sax_refuse(sax, "this is netloc XML %s, and only 2.0 can be read", version);
}

static void start_network(struct nli_sax *sax, void *state)
{
	const char *transport = nli_sax_text(sax, "transport");

	if (transport && strcmp(transport, "IB") != 0)
		nli_sax_refuse(sax, "this network is %s, not InfiniBand", transport);
	if (((struct nli_network_reader *)state)->networks++)
		nli_sax_refuse(sax, "this is a second network; each needs a file of its own");
}

/* A virtual node, which stands for several switches, gives 0. */
static uint64_t parse_id(struct nli_sax *sax, const char *id)
{
	uint64_t guid = 0;

	if (!nli_starts_with(id, "virtual") && !nli_guid_parse(id, &guid))
		nli_sax_refuse(sax, "'%s' is not a GUID", id);
	return guid;
}

static void end_subnet(struct nli_sax *sax, void *state, char *text)
{
	nli_builder_set(((struct nli_network_reader *)state)->builder, NULL, NLI_ATTRIBUTE(SUBNET),
			parse_id(sax, nli_trim(text)));
}

static void start_node(struct nli_sax *sax, void *state)
{
	struct nli_network_reader *reader = state;

	if (!nli_sax_require(sax, "mac_addr") || !nli_sax_require(sax, "type"))
		return;
	reader->node = (struct nli_node_fact){
		.guid = parse_id(sax, nli_sax_text(sax, "mac_addr")),
		.kind = nli_sax_choice(sax, "type", nli_xml_kinds),
	};
	reader->node.by_port = reader->node.kind != NLI_KIND_SWITCH;
}

static void end_description(struct nli_sax *sax, void *state, char *text)
{
	const struct nli_network_reader *reader = state;
	struct nli_node_fact node = reader->node;
	char *quote;

	(void)sax;
	text = nli_trim(text);
	quote = strrchr(text, '\'');
	if (*text == '\'' && quote > text) {
		*quote = '\0';
		text++;
	}
	node.description = text;
	if (node.guid)
		nli_builder_add_node(reader->builder, &node);
}

static void end_source(struct nli_sax *sax, void *state, char *text)
{
	((struct nli_network_reader *)state)->source = parse_id(sax, nli_trim(text));
}

static void end_destination(struct nli_sax *sax, void *state, char *text)
{
	((struct nli_network_reader *)state)->destination = parse_id(sax, nli_trim(text));
}

static void start_link(struct nli_sax *sax, void *state)
{
	const struct nli_network_reader *reader = state;

	if (!nli_sax_require(sax, "srcport") || !nli_sax_require(sax, "destport"))
		return;
	nli_builder_add_port(
		reader->builder,
		&(struct nli_port_fact){
			.node_guid = reader->source,
			.guid = reader->source,
			.number = (uint8_t)nli_sax_number(sax, "srcport", NLI_PORT_MAX),
			.peer_guid = reader->destination,
			.peer_number = (uint8_t)nli_sax_number(sax, "destport", NLI_PORT_MAX),
			.lanes = nli_sax_lanes(sax, "width"),
			.speed = nli_sax_choice(sax, "speed", nli_speed_names),
		});
}

const struct nli_sax_rule nli_network_rules[] = {
	{ "", "machine", start_machine, NULL },
	{ "machine", "network", start_network, NULL },
	{ "network", "subnet", NULL, end_subnet },
	{ "network", "partition", NULL, NULL },
	{ "partition", "explicit", NULL, NULL },
	{ "explicit", "nodes", NULL, NULL },
	{ "nodes", "node", start_node, NULL },
	{ "node", "description", NULL, end_description },
	{ "node", "subnodes", NULL, NULL },
	{ "subnodes", "node", start_node, NULL },
	{ "explicit", "connexions", NULL, NULL },
	{ "connexions", "connexion", NULL, NULL },
	{ "connexion", "src", NULL, end_source },
	{ "connexion", "dest", NULL, end_destination },
	{ "connexion", "subconnexions", NULL, NULL },
	{ "subconnexions", "connexion", NULL, NULL },
	{ "connexion", "links", NULL, NULL },
	{ "links", "link", start_link, NULL },
	{ 0 },
};
