/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/ib/scan-state.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PROGRESS_PERIOD_MS 100
/* NodeInfo:VendorID */
#define BULL 0x119f

struct devices {
	uint32_t vendor; /* 0 for any, since Mellanox's chips are sold under many names */
	uint16_t first, last;
};

/* Those that libibnetdisc queries for FDR10. */
static const struct devices fdr10_devices[] = {
	{ 0, 0x1003, 0x101b },	  { 0, 0xa2d2, 0xa2d2 },    { 0, 0xc738, 0xc73b },
	{ 0, 0xc839, 0xc839 },	  { 0, 0xcb20, 0xcb20 },    { 0, 0xcf08, 0xcf09 },
	{ 0, 0xd2f0, 0xd2f0 },	  { BULL, 0x1b02, 0x1b02 }, { BULL, 0x1b33, 0x1b33 },
	{ BULL, 0x1b40, 0x1b41 }, { BULL, 0x1b50, 0x1b50 }, { BULL, 0x1b60, 0x1b61 },
	{ BULL, 0x1b73, 0x1b73 }, { BULL, 0x1b83, 0x1b83 }, { BULL, 0x1b93, 0x1b94 },
	{ BULL, 0x1ba0, 0x1ba0 }, { BULL, 0x1bb4, 0x1bb5 }, { BULL, 0x1bc4, 0x1bc6 },
	{ BULL, 0x1bd0, 0x1bd5 }, { BULL, 0x1bf0, 0x1bf0 },
};

/* The later ConnectX, BlueField and Quantum, with room for their successors. */
static const struct devices later_devices[] = {
	{ 0, 0x101c, 0x103f },
	{ 0, 0xa2d3, 0xa2ff },
	{ 0, 0xd2f1, 0xd2ff },
};

static bool is_among(const struct nli_seen_node *node, const struct devices *devices, size_t count)
{
	unsigned vendor = nli_field(node->info, IB_NODE_VENDORID_F);
	unsigned device = nli_field(node->info, IB_NODE_DEVID_F);

	for (size_t i = 0; i < count; i++)
		if (device >= devices[i].first && device <= devices[i].last &&
		    (!devices[i].vendor || devices[i].vendor == vendor))
			return true;
	return false;
}

bool nli_has_fdr10(const struct nli_seen_node *node)
{
	return is_among(node, fdr10_devices, NLI_COUNT(fdr10_devices));
}

bool nli_is_mellanox(const struct nli_seen_node *node)
{
	return nli_has_fdr10(node) || is_among(node, later_devices, NLI_COUNT(later_devices));
}

void nli_scan_progress(struct nli_scan *scan, const char *format, ...)
{
	uint64_t now_ms = nli_monotonic_ms();
	struct netloc_error line;
	va_list args;

	if (now_ms - scan->progress_ms < PROGRESS_PERIOD_MS)
		return;
	scan->progress_ms = now_ms;
	va_start(args, format);
	nli_error_vset(&line, format, args);
	va_end(args);
	nli_error_set(&line, "%s:%u: %s", scan->request->device, scan->window.port, line.text);
	scan->progress(line.text);
}

void nli_scan_tell_deadline(struct nli_scan *scan)
{
	if (scan->window.is_late && !scan->has_told_deadline)
		nli_builder_add_gap(scan->builder, 0, NLI_NONE,
				    "the scan reached its deadline and asked no further");
	scan->has_told_deadline = scan->window.is_late;
}

struct nli_label nli_seen_label(const struct nli_seen_node *node, uint32_t port)
{
	struct nli_label label;
	int length = port == NLI_NONE ? 0 : sprintf(label.text, "port %u of ", port);

	snprintf(label.text + length, sizeof(label.text) - (size_t)length, "'%s' (%s)",
		 node->description, nli_guid_hex(node->guid).text);
	return label;
}

void nli_scan_free_nodes(struct nli_scan *scan)
{
	tdestroy(scan->by_guid, free);
	free(scan->nodes.items);
	scan->by_guid = NULL;
	memset(&scan->nodes, 0, sizeof(scan->nodes));
}

/* A node begins with its GUID. */
static int compare_guids(const void *a, const void *b)
{
	return NLI_ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

struct nli_seen_node *nli_scan_find_node(const struct nli_scan *scan, uint64_t guid)
{
	struct nli_seen_node *const *found = tfind(&guid, &scan->by_guid, compare_guids);

	return found ? *found : NULL;
}

struct nli_seen_node *nli_scan_add_node(struct nli_scan *scan, const uint8_t *node_info)
{
	unsigned type = nli_field(node_info, IB_NODE_TYPE_F);
	unsigned ports = NLI_MIN(nli_field(node_info, IB_NODE_NPORTS_F), NLI_PORT_MAX);
	struct nli_seen_node *node =
		calloc(1, sizeof(*node) + (ports + 1) * sizeof(node->ports[0]));

	if (!node)
		return NULL;
	node->guid = nli_field64(node_info, IB_NODE_GUID_F);
	if (!tsearch(node, &scan->by_guid, compare_guids)) {
		free(node);
		return NULL;
	}
	memcpy(node->info, node_info, sizeof(node->info));
	node->kind = type == IB_NODE_ROUTER ? NLI_KIND_ROUTER : NLI_KIND_ADAPTER;
	if (type == IB_NODE_SWITCH)
		node->kind = NLI_KIND_SWITCH;
	node->port_count = (uint8_t)ports;
	for (unsigned number = 0; number <= ports; number++)
		node->ports[number] =
			(struct nli_seen_port){ .node = node, .number = (uint8_t)number };
	if (!NLI_APPEND(&scan->nodes))
		return NULL;
	scan->nodes.items[scan->nodes.count - 1] = node;
	return node;
}

int nli_scan_find_dr_paths(struct nli_scan *scan)
{
	struct nli_seen_node **queue = NLI_NEW(struct nli_seen_node *, scan->nodes.count);
	size_t count = 0;

	if (!queue)
		return nli_fail_memory(scan->err);
	NLI_EACH(node, &scan->nodes)
		(*node)->via = NULL;
	scan->origin->node->hops = 0;
	queue[count++] = scan->origin->node;
	for (size_t i = 0; i < count; i++)
		for (unsigned number = 1; number <= queue[i]->port_count; number++) {
			struct nli_seen_port *port = &queue[i]->ports[number];
			struct nli_seen_node *next = port->peer ? port->peer->node : queue[0];

			if (next == queue[0] || next->via || next->is_given_up ||
			    port->is_avoided || !nli_is_dr_egress(scan, port) ||
			    queue[i]->hops == NLI_DR_HOPS_MAX)
				continue;
			next->via = port;
			next->hops = queue[i]->hops + 1;
			queue[count++] = next;
		}
	free(queue);
	return 0;
}

bool nli_can_leave_by(const struct nli_scan *scan, const struct nli_seen_port *via)
{
	return nli_is_reachable(scan, via->node) && via->node->hops < NLI_DR_HOPS_MAX &&
	       nli_is_dr_egress(scan, via);
}

bool nli_find_via(const struct nli_scan *scan, const struct nli_seen_port *port,
		  const struct nli_seen_port **via)
{
	*via = port->node->via;
	if (port->number && port->node->kind != NLI_KIND_SWITCH && port != scan->origin)
		*via = port->peer;
	if (*via)
		return nli_can_leave_by(scan, *via);
	return port->node == scan->origin->node && (!port->number || nli_is_dr_egress(scan, port));
}

struct nli_mad nli_smp(const struct nli_seen_port *via, uint16_t attribute, uint32_t modifier,
		       void *subject)
{
	struct nli_mad mad = { .attribute = attribute, .modifier = modifier, .subject = subject };

	mad.to.drpath.cnt = via ? via->node->hops + 1 : 0;
	for (; via; via = via->node->via)
		mad.to.drpath.p[via->node->hops + 1] = via->number;
	return mad;
}

struct nli_lids nli_port_lids(const struct nli_seen_port *port)
{
	unsigned lid = nli_field(port->info, IB_PORT_LID_F);
	unsigned count = 1U << nli_field(port->info, IB_PORT_LMC_F);

	if (!port->has_info || (port->node->kind == NLI_KIND_SWITCH && port->number) || !lid ||
	    lid > NLI_LID_MAX)
		return (struct nli_lids){ 0, 0 };
	return (struct nli_lids){ lid, NLI_MIN(lid + count, NLI_LID_MAX + 1) };
}
