/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/core/route.h"

const char *const nli_route_status_names[] = {
	"ok",	     "no-lid",	     "no-table",	  "unreachable",
	"link-down", "routing-loop", "wrong-destination", NULL,
};

/* A source that records no state lists only cables that work. */
static bool carries_data(const struct nli_port *port)
{
	return port->peer != NLI_NONE &&
	       (port->state == NLI_STATE_ACTIVE || port->state == NLI_STATE_UNKNOWN);
}

static bool has_crossed(const struct nli_route *route, uint32_t node)
{
	for (unsigned i = 0; i < route->hop_count; i++)
		if (route->hops[i].node == node)
			return true;
	return false;
}

static enum nli_route_status forward(const struct netloc_fabric *fabric, uint32_t to, unsigned lid,
				     struct nli_route *route)
{
	for (;;) {
		uint32_t at = nli_port(fabric, route->last_port)->node;
		const struct nli_node *node = nli_node(fabric, at);
		uint32_t out;
		unsigned entry;

		if (node->kind != NLI_KIND_SWITCH)
			return route->last_port == to ? NLI_ROUTE_OK : NLI_ROUTE_WRONG_DESTINATION;
		if (route->hop_count == NLI_HOPS_MAX || has_crossed(route, at))
			return NLI_ROUTE_LOOP;
		entry = nli_table_entry(fabric, node, lid);
		route->hops[route->hop_count++] = (struct nli_hop){ at, (uint16_t)entry };
		if (!lid)
			return NLI_ROUTE_NO_LID;
		if (entry == NLI_ENTRY_NOT_READ)
			return NLI_ROUTE_NO_TABLE;
		if (entry == NLI_ENTRY_NO_ROUTE)
			return NLI_ROUTE_UNREACHABLE;
		out = nli_node_port(node, entry);
		if (entry == 0)
			return out == to ? NLI_ROUTE_OK : NLI_ROUTE_WRONG_DESTINATION;
		if (!carries_data(nli_port(fabric, out)))
			return NLI_ROUTE_LINK_DOWN;
		route->last_port = nli_port(fabric, out)->peer;
	}
}

void nli_route_walk(const struct netloc_fabric *fabric, uint32_t from, uint32_t to, unsigned lid,
		    struct nli_route *route)
{
	const struct nli_port *source = nli_port(fabric, from);

	route->hop_count = 0;
	route->last_port = from;
	if (from != to && !nli_is_switch(fabric, source->node)) {
		if (!carries_data(source)) {
			route->status = NLI_ROUTE_LINK_DOWN;
			return;
		}
		route->last_port = source->peer;
	}
	route->status = forward(fabric, to, lid, route);
}
