/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/query/lid-routes.h"

#include <stdlib.h>

/* In place of a hop's `last`, until its route has been followed to the end. */
#define ON_THE_WAY NLI_NONE

static void add_switch(struct nli_lid_routes *routes, uint32_t node)
{
	const struct netloc_fabric *fabric = routes->routing.fabric;

	NLI_EACH_PORT(fabric, node, port) {
		uint32_t peer = nli_port(fabric, port)->peer;

		if (nli_carries_data(nli_port(fabric, peer)))
			routes->leads_to[peer] = routes->switch_count;
	}
	routes->hops[routes->switch_count++] =
		(struct nli_lid_hop){ nli_node(fabric, node), .node = node };
}

/* In the order of their peers, which puts those of one leaf together. */
static void list_sources(struct nli_lid_routes *routes)
{
	const struct netloc_fabric *fabric = routes->routing.fabric;

	NLI_EACH_FABRIC_PORT(fabric, port) {
		uint32_t source = nli_port(fabric, port)->peer;

		if (nli_node(fabric, nli_peer_node(fabric, port))->kind != NLI_KIND_ADAPTER)
			continue;
		routes->ports[routes->port_count++] = source;
		if (routes->leads_to[source] != NLI_NONE)
			routes->hops[routes->leads_to[source]].sources++;
	}
}

int nli_lid_routes_init(struct nli_lid_routes *routes, const struct netloc_fabric *fabric,
			enum nli_routing_kind kind)
{
	uint32_t switches = nli_summary(fabric)->nodes_of_kind[NLI_KIND_SWITCH];
	uint32_t ports = nli_port_count(fabric);

	*routes = (struct nli_lid_routes){
		.hops = NLI_NEW(struct nli_lid_hop, switches),
		.leads_to = nli_indices_new(ports),
		.ports = nli_indices_new(ports),
		.order = nli_indices_new(switches),
	};
	if (nli_routing_init(&routes->routing, fabric, kind) < 0 || !routes->hops ||
	    !routes->leads_to || !routes->ports || !routes->order)
		return -ENOMEM;
	NLI_EACH_NODE(fabric, node)
		if (nli_is_switch(fabric, node))
			add_switch(routes, node);
	list_sources(routes);
	return 0;
}

void nli_lid_routes_release(struct nli_lid_routes *routes)
{
	nli_routing_release(&routes->routing);
	free(routes->hops);
	free(routes->leads_to);
	free(routes->ports);
	free(routes->order);
}

/* Set a hop's `out` and `next`. The status counts only where no switch follows. */
static inline enum netloc_route_status forward(const struct nli_lid_routes *routes,
					       struct nli_lid_hop *hop)
{
	const struct nli_routing *routing = &routes->routing;
	unsigned number;
	enum netloc_route_status status = nli_next_hop(routing, hop->record, &number);
	const struct nli_port *out;

	if (status != NETLOC_ROUTE_OK || number > hop->record->last_port) {
		hop->out = hop->next = NLI_NONE;
		return status == NETLOC_ROUTE_OK ? NETLOC_ROUTE_LINK_DOWN : status;
	}
	hop->out = hop->record->first_port + number;
	hop->next = routes->leads_to[hop->out];
	if (hop->next != NLI_NONE)
		return NETLOC_ROUTE_OK;
	out = nli_port(routing->fabric, hop->out);
	if (number && !nli_carries_data(out))
		return NETLOC_ROUTE_LINK_DOWN;
	return out->peer == routing->to ? NETLOC_ROUTE_OK : NETLOC_ROUTE_WRONG_DESTINATION;
}

void nli_lid_routes_aim(struct nli_lid_routes *routes, uint32_t to, unsigned lid)
{
	nli_routing_set_destination(&routes->routing, to, lid);
	routes->generation++;
	routes->order_count = 0;
}

/* Go on until a switch whose route is known, stacking the way at the far end of `order`. */
void nli_lid_routes_follow_from(struct nli_lid_routes *routes, uint32_t at)
{
	uint32_t top = routes->switch_count;

	for (; at != NLI_NONE && routes->hops[at].generation != routes->generation;
	     at = routes->hops[at].next) {
		struct nli_lid_hop *hop = &routes->hops[at];

		hop->generation = routes->generation;
		hop->status = forward(routes, hop);
		hop->last = ON_THE_WAY;
		hop->starting = hop->sources;
		routes->order[--top] = at;
	}
	while (top < routes->switch_count) {
		uint32_t position = routes->order[top++];
		struct nli_lid_hop *hop = &routes->hops[position];

		if (hop->next != NLI_NONE && routes->hops[hop->next].last != ON_THE_WAY) {
			const struct nli_lid_hop *next = &routes->hops[hop->next];

			hop->status = next->status;
			hop->length = next->length + 1;
			hop->last = next->last;
		} else {
			if (hop->next != NLI_NONE)
				hop->status = NETLOC_ROUTE_LOOP;
			hop->length = 1;
			hop->last = position;
		}
		routes->order[routes->order_count++] = position;
	}
}

void nli_lid_routes_follow(struct nli_lid_routes *routes, uint32_t to, unsigned lid)
{
	uint32_t leaf = routes->leads_to[to];

	nli_lid_routes_aim(routes, to, lid);
	if (leaf != NLI_NONE)
		routes->hops[leaf].sources--;
	for (uint32_t at = 0; at < routes->switch_count; at++)
		if (routes->hops[at].sources)
			nli_lid_routes_follow_from(routes, at);
	if (leaf != NLI_NONE)
		routes->hops[leaf].sources++;
}
