/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/ib/scan-results.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

void nli_scan_results_release(struct nli_scan_results *results)
{
	tdestroy(results->by_guid, free);
	free(results->nodes.items);
}

/* A node begins with its GUID. */
static int compare_guids(const void *a, const void *b)
{
	return NLI_ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

struct nli_seen_node *nli_scan_results_find(const struct nli_scan_results *results, uint64_t guid)
{
	struct nli_seen_node *const *found = tfind(&guid, &results->by_guid, compare_guids);

	return found ? *found : NULL;
}

static uint8_t kind_of(unsigned node_type)
{
	if (node_type == IB_NODE_SWITCH)
		return NLI_KIND_SWITCH;
	return node_type == IB_NODE_ROUTER ? NLI_KIND_ROUTER : NLI_KIND_ADAPTER;
}

struct nli_seen_node *nli_scan_results_add(struct nli_scan_results *results,
					   const uint8_t *node_info)
{
	unsigned ports = NLI_MIN(nli_field(node_info, IB_NODE_NPORTS_F), NLI_PORT_MAX);
	struct nli_seen_node *node =
		calloc(1, sizeof(*node) + (ports + 1) * sizeof(node->ports[0]));
	struct nli_seen_node **slot = node ? NLI_APPEND(&results->nodes) : NULL;

	if (node)
		node->guid = nli_field64(node_info, IB_NODE_GUID_F);
	if (!slot || !tsearch(node, &results->by_guid, compare_guids)) {
		results->nodes.count -= slot != NULL;
		free(node);
		return NULL;
	}
	memcpy(node->info, node_info, sizeof(node->info));
	node->kind = kind_of(nli_field(node_info, IB_NODE_TYPE_F));
	node->port_count = (uint8_t)ports;
	for (unsigned number = 0; number <= ports; number++)
		node->ports[number] =
			(struct nli_seen_port){ .node = node, .number = (uint8_t)number };
	return *slot = node;
}

bool nli_scan_results_route(struct nli_scan_results *results)
{
	struct nli_seen_node **queue = NLI_NEW(struct nli_seen_node *, results->nodes.count);
	size_t count = 0;

	if (!queue)
		return false;
	for (size_t i = 0; i < results->nodes.count; i++)
		results->nodes.items[i]->via = NULL;
	queue[count++] = results->origin->node;
	for (size_t i = 0; i < count; i++)
		for (unsigned number = 1; number <= queue[i]->port_count; number++) {
			struct nli_seen_port *port = &queue[i]->ports[number];
			struct nli_seen_node *next = port->peer ? port->peer->node : queue[0];

			if (next == queue[0] || next->via || next->is_mute || port->is_avoided ||
			    !nli_port_leads_on(results, port) ||
			    queue[i]->hops == NLI_DIRECTED_HOPS_MAX)
				continue;
			next->via = port;
			next->hops = queue[i]->hops + 1;
			queue[count++] = next;
		}
	free(queue);
	return true;
}

ib_portid_t nli_route_via(const struct nli_seen_port *via)
{
	ib_portid_t route = { .drpath = { .cnt = via ? via->node->hops + 1 : 0 } };

	for (; via; via = via->node->via)
		route.drpath.p[via->node->hops + 1] = via->number;
	return route;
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
