/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/core/route.h"

const char *const nli_route_status_names[] = {
	"ok",	     "no-lid",	     "no-table",	  "unreachable",
	"link-down", "routing-loop", "wrong-destination", NULL,
};

const char *const nli_route_reasons[] = {
	[NETLOC_ROUTE_OK] = "",
	[NETLOC_ROUTE_NO_LID] = "the destination has no LID",
	[NETLOC_ROUTE_NO_TABLE] = "the source lacks the table entry",
	[NETLOC_ROUTE_UNREACHABLE] = "the table has no route",
	[NETLOC_ROUTE_LINK_DOWN] = "there is no active link",
	[NETLOC_ROUTE_LOOP] = "the packet has been before, so that it loops",
	[NETLOC_ROUTE_WRONG_DESTINATION] = "the packet does not belong",
};

static bool has_crossed(const struct nli_route *route, uint32_t node)
{
	for (unsigned i = 0; i < route->hop_count; i++)
		if (route->hops[i].node == node)
			return true;
	return false;
}

static enum netloc_route_status forward(const struct netloc_fabric *fabric, uint32_t to,
					unsigned lid, struct nli_route *route)
{
	for (;;) {
		uint32_t at = nli_port(fabric, route->last_port)->node;
		const struct nli_node *node = nli_node(fabric, at);
		uint32_t out;
		unsigned entry;

		if (node->kind != NLI_KIND_SWITCH)
			return route->last_port == to ? NETLOC_ROUTE_OK
						      : NETLOC_ROUTE_WRONG_DESTINATION;
		if (route->hop_count == NLI_HOPS_MAX || has_crossed(route, at))
			return NETLOC_ROUTE_LOOP;
		entry = nli_table_entry(fabric, node, lid);
		nli_route_add_hop(fabric, route, entry);
		if (!lid)
			return NETLOC_ROUTE_NO_LID;
		if (entry == NLI_ENTRY_NOT_READ)
			return NETLOC_ROUTE_NO_TABLE;
		if (entry == NLI_ENTRY_NO_ROUTE)
			return NETLOC_ROUTE_UNREACHABLE;
		out = nli_node_port(node, entry);
		if (entry == 0)
			return out == to ? NETLOC_ROUTE_OK : NETLOC_ROUTE_WRONG_DESTINATION;
		if (!nli_carries_data(nli_port(fabric, out)))
			return NETLOC_ROUTE_LINK_DOWN;
		nli_route_add_cable(fabric, route, out);
	}
}

void nli_route_walk(const struct netloc_fabric *fabric, uint32_t from, uint32_t to, unsigned lid,
		    struct nli_route *route)
{
	const struct nli_port *source = nli_port(fabric, from);

	nli_route_begin(route, from);
	if (from != to && !nli_is_switch(fabric, source->node)) {
		if (!nli_carries_data(source)) {
			route->status = NETLOC_ROUTE_LINK_DOWN;
			return;
		}
		nli_route_add_cable(fabric, route, from);
	}
	route->status = forward(fabric, to, lid, route);
}

int nli_route_slowest(const struct netloc_fabric *fabric, const struct nli_route *route)
{
	uint32_t least = UINT32_MAX;
	int slowest = -1;

	for (unsigned i = 0; i < route->cable_count; i++) {
		uint32_t mbps = nli_cable_mbps(fabric, route->cables[i]);

		if (mbps && mbps < least) {
			least = mbps;
			slowest = (int)i;
		}
	}
	return slowest;
}
