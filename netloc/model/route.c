/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/model/route.h"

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

/* Send by a port that leads to no switch. */
static enum netloc_route_status deliver(const struct netloc_fabric *fabric, uint32_t out,
					uint32_t to, struct nli_route *route)
{
	if (!nli_carries_data(nli_port(fabric, out)))
		return NETLOC_ROUTE_LINK_DOWN;
	route->cables[route->cable_count++] = out;
	return nli_port(fabric, out)->peer == to ? NETLOC_ROUTE_OK : NETLOC_ROUTE_WRONG_DESTINATION;
}

/* `restrict` lets the compiler keep the image's sections in registers. */
static enum netloc_route_status forward(const struct netloc_fabric *fabric, uint32_t at,
					uint32_t to, unsigned lid, struct nli_route *restrict route)
{
	for (;;) {
		const struct nli_node *node = nli_node(fabric, at);
		unsigned entry = nli_table_entry(fabric, node, lid);
		uint32_t out = nli_node_port(node, entry);

		if (route->hop_count == NLI_HOPS_MAX || has_crossed(route, at))
			return NETLOC_ROUTE_LOOP;
		route->hops[route->hop_count++] = (struct nli_hop){ at, (uint16_t)entry };
		if (!lid)
			return NETLOC_ROUTE_NO_LID;
		if (entry == NLI_ENTRY_NOT_READ)
			return NETLOC_ROUTE_NO_TABLE;
		if (entry == NLI_ENTRY_NO_ROUTE)
			return NETLOC_ROUTE_UNREACHABLE;
		if (entry == 0)
			return out == to ? NETLOC_ROUTE_OK : NETLOC_ROUTE_WRONG_DESTINATION;
		at = nli_next_switch(fabric, out);
		if (at == NLI_NONE)
			return deliver(fabric, out, to, route);
		route->cables[route->cable_count++] = out;
	}
}

void nli_route_walk(const struct netloc_fabric *fabric, uint32_t from, uint32_t to, unsigned lid,
		    struct nli_route *route)
{
	const struct nli_port *source = nli_port(fabric, from);

	nli_route_begin(route, from);
	if (!source->number) {
		route->status = forward(fabric, source->node, to, lid, route);
	} else if (from == to) {
		route->status = NETLOC_ROUTE_OK;
	} else if (nli_next_switch(fabric, from) == NLI_NONE) {
		route->status = deliver(fabric, from, to, route);
	} else {
		route->cables[route->cable_count++] = from;
		route->status = forward(fabric, nli_next_switch(fabric, from), to, lid, route);
	}
	if (route->cable_count)
		route->last_port = nli_port(fabric, route->cables[route->cable_count - 1])->peer;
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
