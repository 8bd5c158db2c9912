/* SPDX-License-Identifier: BSD-3-Clause */
/* The census as facts and gaps: a scan is complete only if no question is left open. */
#include <stdlib.h>

#include "netloc/ib/portinfo.h"
#include "netloc/ib/scan.h"

static void tell_port(struct nli_scan *scan, const struct nli_seen_port *port)
{
	struct nli_port_fact fact = nli_port_decode(port);

	fact.node_guid = port->node->guid;
	fact.number = port->number;
	fact.guid = port->guid;
	if (!port->number) {
		fact.guid = nli_field64(port->node->info, IB_NODE_PORT_GUID_F);
		fact.lanes = fact.speed = 0;
	}
	if (port->peer) {
		fact.peer_guid = port->peer->node->guid;
		fact.peer_number = port->peer->number;
	}
	if (nli_is_open(&scan->results, port, NLI_ASK_VENDOR_INFO))
		fact.speed = NLI_SPEED_UNKNOWN;
	nli_portinfo_set_attributes(scan->builder, &fact, port->info);
	nli_builder_add_port(scan->builder, &fact);
}

static const char *find_port_gap(const struct nli_scan_results *results,
				 const struct nli_seen_port *port)
{
	if (!port->has_info)
		return "did not report its state";
	if (port->went_down)
		return "lost its link during the scan";
	if (port->peer && !nli_port_is_up(port))
		return "has no link, yet a node was reached through it: a cable changed during the "
		       "scan, or two nodes have this duplicate GUID";
	if (nli_is_open(results, port, NLI_ASK_VENDOR_INFO))
		return "did not tell whether it runs QDR or FDR10";
	if (!nli_is_open(results, port, NLI_ASK_PEER))
		return NULL;
	if (port->node->hops == NLI_DIRECTED_HOPS_MAX)
		return "leads more than 63 hops away, where no scan can reach";
	return "has a link, but nothing answers behind it";
}

static void report_port(struct nli_scan *scan, const struct nli_seen_port *port)
{
	const char *gap = find_port_gap(&scan->results, port);
	const struct nli_seen_node *node = port->node;

	if (port->has_info || port->peer || port->guid)
		tell_port(scan, port);
	if (port->twin)
		nli_builder_add_gap(scan->builder, node->guid, port->number,
				    "duplicate GUID: the node behind %s has that of %s",
				    nli_seen_label(node, port->number).text,
				    nli_seen_label(port->twin, NLI_NONE).text);
	else if (gap)
		nli_builder_add_gap(scan->builder, node->guid, port->number, "%s %s",
				    nli_seen_label(node, port->number).text, gap);
}

static void report_node(struct nli_scan *scan, const struct nli_seen_node *node)
{
	const struct nli_node_fact fact = {
		.guid = node->guid,
		.system_guid = nli_field64(node->info, IB_NODE_SYSTEM_GUID_F),
		.description = node->description,
		.vendor_id = nli_field(node->info, IB_NODE_VENDORID_F),
		.device_id = (uint16_t)nli_field(node->info, IB_NODE_DEVID_F),
		.kind = node->kind,
		.declared_ports = node->port_count,
	};

	nli_builder_add_node(scan->builder, &fact);
	for (unsigned number = 0; number <= node->port_count; number++)
		if (nli_port_is_here(&node->ports[number]))
			report_port(scan, &node->ports[number]);
	/* It is port 0 that failed, and the table may be whole. */
	if (!node->has_description)
		nli_builder_add_gap(scan->builder, node->guid, 0,
				    "%s %s did not send its description",
				    nli_kind_names[node->kind], nli_guid_hex(node->guid).text);
	if (scan->request->flags & NLI_SCAN_TABLES &&
	    nli_is_open(&scan->results, node->ports, NLI_ASK_SWITCH_INFO))
		nli_builder_add_gap(scan->builder, node->guid, NLI_NONE,
				    "%s did not tell the size of its forwarding table",
				    nli_seen_label(node, NLI_NONE).text);
}

static void claim_lids(struct nli_scan *scan, const struct nli_seen_port *port,
		       const struct nli_seen_port **owners)
{
	struct nli_lids lids = nli_port_lids(port);

	for (unsigned lid = lids.first; lid < lids.end; lid++) {
		if (owners[lid]) {
			nli_builder_add_gap(
				scan->builder, port->node->guid, port->number,
				"duplicate LID: both %s and %s have LID %u",
				nli_seen_label(port->node, port->number).text,
				nli_seen_label(owners[lid]->node, owners[lid]->number).text, lid);
			return;
		}
		owners[lid] = port;
	}
}

void nli_scan_report(struct nli_scan *scan)
{
	const struct nli_seen_port **owners =
		NLI_NEW(const struct nli_seen_port *, NLI_LID_MAX + 1);
	const struct nli_seen_port *origin = scan->results.origin;

	if (!owners) {
		nli_builder_fail(scan->builder, -ENOMEM, "out of memory");
		return;
	}
	if (origin->has_info &&
	    (nli_port_decode(origin).state == NLI_STATE_INIT || !nli_port_lids(origin).first))
		nli_builder_add_gap(scan->builder, 0, NLI_NONE,
				    "no subnet manager has configured this fabric yet");
	for (size_t i = 0; i < scan->results.nodes.count; i++) {
		const struct nli_seen_node *node = scan->results.nodes.items[i];

		report_node(scan, node);
		for (unsigned number = 0; number <= node->port_count; number++)
			claim_lids(scan, &node->ports[number], owners);
	}
	free(owners);
}
