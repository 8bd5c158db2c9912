/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/legacy/ib-raw.h"

#include <inttypes.h>

#include "netloc/model/lookup.h"

struct description {
	char text[64];
};

static const struct {
	const char *code, *name;
} kinds[NLI_KINDS] = {
	[NLI_KIND_UNKNOWN] = { "??", "?" },
	[NLI_KIND_ADAPTER] = { "CA", "Channel Adapter" },
	[NLI_KIND_SWITCH] = { "SW", "Switch" },
	[NLI_KIND_ROUTER] = { "RT", "Router" },
	[NLI_KIND_AGGREGATION] = { "CA", "Channel Adapter" },
};

/* The stock programs print ASCII alone, and drop the last of the 64 bytes. */
static struct description describe(const struct netloc_fabric *fabric, uint32_t node)
{
	struct description description;

	snprintf(description.text, sizeof(description.text), "%s",
		 nli_string(fabric, nli_node(fabric, node)->description));
	for (char *c = description.text; *c; c++)
		if (*c & 0x80)
			*c = ' ';
	return description;
}

/* A switch has one GUID and one LID for all its ports. */
static void write_end(const struct netloc_fabric *fabric, const struct nli_port *port, FILE *stream)
{
	const struct nli_node *node = nli_node(fabric, port->node);
	const struct nli_port *address =
		node->kind == NLI_KIND_SWITCH ? nli_port(fabric, node->first_port) : port;

	fprintf(stream, "%s %5u %2u 0x%016" PRIx64, kinds[node->kind].code, address->lid,
		port->number, address->guid);
}

/* Readers need a rate even where no link is; that is the one which the stock program shows. */
static void write_port(const struct netloc_fabric *fabric, const struct nli_port *port,
		       FILE *stream)
{
	const char *speed = nli_enum_name(nli_speed_names, port->speed);
	const struct nli_port *peer = nli_port(fabric, port->peer);

	write_end(fabric, port, stream);
	fprintf(stream, " %ux %s", port->lanes ? port->lanes : 4U,
		*speed			 ? speed
		: port->peer == NLI_NONE ? "SDR"
					 : "???");
	if (port->peer == NLI_NONE) {
		fprintf(stream, "%36s'%s'\n", "", describe(fabric, port->node).text);
		return;
	}
	fputs(" - ", stream);
	write_end(fabric, peer, stream);
	fprintf(stream, " ( '%s' - '%s' )\n", describe(fabric, port->node).text,
		describe(fabric, peer->node).text);
}

void nli_raw_write_ports(const struct netloc_fabric *fabric, FILE *stream)
{
	for (uint32_t i = 0; i < nli_count(fabric, NLI_SECTION_PORTS); i++) {
		const struct nli_port *port = nli_port(fabric, i);

		if (port->number && port->known)
			write_port(fabric, port, stream);
	}
}

static void write_owner(const struct netloc_fabric *fabric, unsigned lid, FILE *stream)
{
	uint32_t owner = nli_find_lid(fabric, lid);
	const struct nli_port *port = nli_port(fabric, owner);

	if (owner == NLI_NONE)
		fputs("(unknown node and type)\n", stream);
	else if (lid != port->lid)
		fprintf(stream, "(path #%u out of %u: portguid 0x%016" PRIx64 ")\n",
			lid - port->lid + 1, nli_port_lid_count(port), port->guid);
	else
		fprintf(stream, "(%s portguid 0x%016" PRIx64 ": '%s')\n",
			kinds[nli_node(fabric, port->node)->kind].name, port->guid,
			describe(fabric, port->node).text);
}

void nli_raw_write_table(const struct netloc_fabric *fabric, uint32_t index, FILE *stream)
{
	const struct nli_node *node = nli_node(fabric, index);
	unsigned rows = 0;
	bool is_whole = true;

	fprintf(stream,
		"Unicast lids [0x0-0x%x] of switch Lid %u guid 0x%016" PRIx64 " (%s):\n"
		"  Lid  Out   Destination\n"
		"       Port     Info \n",
		node->table_size - 1U, nli_port(fabric, node->first_port)->lid, node->guid,
		describe(fabric, index).text);
	for (unsigned lid = 0; lid < node->table_size; lid++) {
		unsigned entry = nli_table_entry(fabric, node, lid);

		is_whole &= entry != NLI_ENTRY_NOT_READ;
		if (entry > node->last_port)
			continue;
		fprintf(stream, "0x%04x %03u : ", lid, entry);
		write_owner(fabric, lid, stream);
		rows++;
	}
	if (is_whole)
		fprintf(stream, "%u valid lids dumped \n", rows);
}
