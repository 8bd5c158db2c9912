/* SPDX-License-Identifier: BSD-3-Clause */
/* The census as facts and gaps. */
#include "netloc/ib/portinfo.h"
#include "netloc/ib/scan.h"

static struct nli_port_fact describe_port(const struct nli_seen_port *port)
{
	const struct nli_seen_node *node = port->node;
	const struct nli_seen_port *capable =
		node->kind == NLI_KIND_SWITCH ? &node->ports[0] : port;
	struct nli_port_fact fact = { 0 };

	if (port->has_info)
		fact = nli_portinfo_decode(port->info, capable->has_info ? capable->info : NULL,
					   port->is_fdr10);
	fact.node_guid = node->guid;
	fact.number = port->number;
	fact.guid = port->guid;
	if (!port->number) {
		fact.guid = nli_field64(node->info, IB_NODE_PORT_GUID_F);
		fact.lanes = fact.speed = 0;
	}
	if (port->peer) {
		fact.peer_guid = port->peer->node->guid;
		fact.peer_number = port->peer->number;
	}
	return fact;
}

static const char *find_port_gap(const struct nli_scan *scan, const struct nli_seen_port *port,
				 const struct nli_port_fact *fact)
{
	if (!port->has_info)
		return "did not report its state";
	if (port->peer || fact->physical != NLI_PHYSICAL_LINK_UP ||
	    !nli_port_leads_on(&scan->census, port))
		return NULL;
	if (port->node->hops == NLI_DIRECTED_HOPS_MAX)
		return "leads more than 63 hops away, where no scan can reach";
	return "has a link, but nothing answers behind it";
}

static void report_port(struct nli_scan *scan, const struct nli_seen_port *port)
{
	struct nli_port_fact fact = describe_port(port);
	const char *gap = find_port_gap(scan, port, &fact);

	if (port->has_info || port->peer)
		nli_builder_port(scan->builder, &fact);
	if (gap)
		nli_builder_gap(scan->builder, port->node->guid, port->number, "%s %s",
				nli_seen_label(port->node, port->number).text, gap);
}

static void report_node(struct nli_scan *scan, const struct nli_seen_node *node)
{
	const struct nli_node_fact node_fact = {
		.guid = node->guid,
		.system_guid = nli_field64(node->info, IB_NODE_SYSTEM_GUID_F),
		.description = node->description,
		.vendor_id = nli_field(node->info, IB_NODE_VENDORID_F),
		.device_id = (uint16_t)nli_field(node->info, IB_NODE_DEVID_F),
		.kind = node->kind,
		.declared_ports = node->port_count,
	};

	nli_builder_node(scan->builder, &node_fact);
	/* An adapter's other ports are on other fabrics, or on none. */
	for (unsigned number = 0; number <= node->port_count; number++)
		if (node->kind == NLI_KIND_SWITCH || (number && node->ports[number].guid))
			report_port(scan, &node->ports[number]);
}

void nli_scan_report(struct nli_scan *scan)
{
	const struct nli_seen_port *origin = scan->census.origin;

	if (origin->has_info && nli_field(origin->info, IB_PORT_STATE_F) == NLI_STATE_INIT)
		nli_builder_gap(scan->builder, 0, NLI_NONE,
				"no subnet manager has configured this fabric yet");
	for (size_t i = 0; i < scan->census.nodes.count; i++)
		report_node(scan, scan->census.nodes.items[i]);
}
