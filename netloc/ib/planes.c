/* SPDX-License-Identifier: BSD-3-Clause */
/* XDR's planes: each is a port of an adapter, and as a rule a chip of a switch. */
#include "netloc/ib/scan.h"

#define DEVICE_QUANTUM_3 0xd2f4
#define PLANES_MAX 4

static bool is_plane(const struct nli_seen_port *port)
{
	for (const struct nli_seen_port *other = port->node->ports + 1; other < port; other++)
		if (port->guid && other->guid == port->guid)
			return true;
	return (port->peer &&
		nli_field(port->peer->node->info, IB_NODE_DEVID_F) == DEVICE_QUANTUM_3) ||
	       nli_port_decode(port).speed == NLI_SPEED_XDR;
}

bool nli_is_multi_plane(const struct nli_seen_node *node)
{
	if (node->kind != NLI_KIND_ADAPTER || node->port_count < 2 || node->port_count > PLANES_MAX)
		return false;
	for (unsigned number = 1; number <= node->port_count; number++)
		if (is_plane(&node->ports[number]))
			return true;
	return false;
}

bool nli_shares_lid(const struct nli_seen_port *port)
{
	const struct nli_seen_node *node = port->node;
	unsigned lid = nli_port_lids(port).first;

	if (!lid || !nli_is_multi_plane(node))
		return false;
	for (unsigned number = 1; number <= node->port_count; number++)
		if (number != port->number && nli_port_lids(&node->ports[number]).first == lid)
			return true;
	return false;
}

/* How many chips the scan found of the switch at the other end of a port's cable. */
static unsigned count_chips(const struct nli_scan *scan, const struct nli_seen_port *port)
{
	uint64_t system_guid = nli_field64(port->peer->node->info, IB_NODE_SYSTEM_GUID_F);
	unsigned count = 0;

	NLI_EACH(node, &scan->nodes)
		count += (*node)->kind == NLI_KIND_SWITCH && system_guid &&
			 nli_field64((*node)->info, IB_NODE_SYSTEM_GUID_F) == system_guid;
	return count;
}

/* A plane was reached if an adapter is cabled to it, or if a switch has shown all its chips. */
void nli_scan_check_planes(struct nli_scan *scan)
{
	const struct nli_seen_port *cabled = NULL;
	bool is_reached[PLANES_MAX + 1] = { false };
	struct netloc_error missed = { "" };
	unsigned planes = 0, missed_count = 0;

	NLI_EACH(node, &scan->nodes) {
		if (!nli_is_multi_plane(*node))
			continue;
		planes = NLI_MAX(planes, (*node)->port_count);
		for (unsigned number = 1; number <= (*node)->port_count; number++) {
			is_reached[number] |= (*node)->ports[number].peer != NULL;
			if (!cabled && (*node)->ports[number].peer)
				cabled = &(*node)->ports[number];
		}
	}
	for (unsigned plane = 1; plane <= planes; plane++)
		if (!is_reached[plane]) {
			nli_error_list(&missed, nli_decimal(plane).text);
			missed_count++;
		}
	if (missed_count && cabled && count_chips(scan, cabled) < planes)
		nli_builder_add_gap(
			scan->builder, 0, NLI_NONE,
			"the scan did not reach plane%s %s of %u: no management ring leads there, and no local port",
			missed_count > 1 ? "s" : "", missed.text, planes);
}
