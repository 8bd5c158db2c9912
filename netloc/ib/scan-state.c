/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/ib/scan-state.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PROGRESS_PERIOD_MS 100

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
	nli_error_set(&line, "%s:%u: %s", scan->request->device, scan->request->port, line.text);
	scan->progress(line.text);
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
