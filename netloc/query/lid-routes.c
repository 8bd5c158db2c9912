/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/query/lid-routes.h"

#include <stdlib.h>

#define LEADS_NOWHERE NLI_NONE
#define LEADS_TO_END_NODE (NLI_NONE - 1)
#define ON_THE_WAY NLI_NONE

uint32_t nli_lid_routes_switch_of(const struct nli_lid_routes *sweep, uint32_t port)
{
	return sweep->leads_to[port] < sweep->switch_count ? sweep->leads_to[port] : NLI_NONE;
}

static int compare_ports(const void *a, const void *b, void *fabric)
{
	return NLI_ORDER(nli_port(fabric, *(const uint32_t *)a)->peer,
			 nli_port(fabric, *(const uint32_t *)b)->peer);
}

static void survey(struct nli_lid_routes *sweep)
{
	const struct netloc_fabric *fabric = sweep->fabric;

	for (uint32_t node = 0; node < nli_count(fabric, NLI_SECTION_NODES); node++)
		if (nli_is_switch(fabric, node)) {
			sweep->step_of_node[node] = sweep->switch_count;
			sweep->steps[sweep->switch_count++].node = node;
		}
	for (uint32_t port = 0; port < nli_count(fabric, NLI_SECTION_PORTS); port++) {
		const struct nli_port *record = nli_port(fabric, port);
		uint32_t peer = nli_peer_node(fabric, port);

		if (nli_carries_data(record))
			sweep->leads_to[port] = nli_is_switch(fabric, peer)
							? sweep->step_of_node[peer]
							: LEADS_TO_END_NODE;
		if (record->peer == NLI_NONE ||
		    nli_node(fabric, record->node)->kind != NLI_KIND_ADAPTER)
			continue;
		sweep->ports[sweep->port_count++] = port;
		if (nli_lid_routes_switch_of(sweep, port) != NLI_NONE)
			sweep->steps[sweep->leads_to[port]].sources++;
	}
	nli_sort(sweep->ports, sweep->port_count, sizeof(*sweep->ports), compare_ports,
		 (void *)fabric);
}

bool nli_lid_routes_init(struct nli_lid_routes *sweep, const struct netloc_fabric *fabric)
{
	uint32_t switches = nli_summary(fabric)->nodes_of_kind[NLI_KIND_SWITCH];
	uint32_t ports = nli_count(fabric, NLI_SECTION_PORTS);

	*sweep = (struct nli_lid_routes){
		.fabric = fabric,
		.steps = NLI_NEW(struct nli_lid_hop, switches),
		.leads_to = nli_indices_new(ports),
		.step_of_node = nli_indices_new(nli_count(fabric, NLI_SECTION_NODES)),
		.ports = nli_indices_new(ports),
		.order = nli_indices_new(switches),
	};
	if (!sweep->steps || !sweep->leads_to || !sweep->step_of_node || !sweep->ports ||
	    !sweep->order)
		return false;
	survey(sweep);
	return true;
}

void nli_lid_routes_release(struct nli_lid_routes *sweep)
{
	free(sweep->steps);
	free(sweep->leads_to);
	free(sweep->step_of_node);
	free(sweep->ports);
	free(sweep->order);
}

/* Set a step's `out` and `next`. The status counts only where no switch follows. */
static enum netloc_route_status forward(const struct nli_lid_routes *sweep,
					struct nli_lid_hop *step, uint32_t to, unsigned lid)
{
	const struct nli_node *node = nli_node(sweep->fabric, step->node);
	unsigned entry = nli_table_entry(sweep->fabric, node, lid);

	step->out = step->next = NLI_NONE;
	if (entry >= NLI_ENTRY_NO_ROUTE)
		return entry == NLI_ENTRY_NOT_READ ? NETLOC_ROUTE_NO_TABLE
						   : NETLOC_ROUTE_UNREACHABLE;
	step->out = nli_node_port(node, entry);
	if (entry == 0)
		return NETLOC_ROUTE_WRONG_DESTINATION;
	if (step->out == NLI_NONE || sweep->leads_to[step->out] == LEADS_NOWHERE)
		return NETLOC_ROUTE_LINK_DOWN;
	step->next = nli_lid_routes_switch_of(sweep, step->out);
	if (step->next == NLI_NONE && nli_port(sweep->fabric, step->out)->peer != to)
		return NETLOC_ROUTE_WRONG_DESTINATION;
	return NETLOC_ROUTE_OK;
}

/* Go on until a switch whose fate is known, stacking the way at the far end of `order`. */
static void follow(struct nli_lid_routes *sweep, uint32_t at, uint32_t to, unsigned lid)
{
	uint32_t top = sweep->switch_count;

	for (; at != NLI_NONE && sweep->steps[at].round != sweep->round;
	     at = sweep->steps[at].next) {
		struct nli_lid_hop *step = &sweep->steps[at];

		step->round = sweep->round;
		step->status = forward(sweep, step, to, lid);
		step->last = ON_THE_WAY;
		step->routes = step->starting = step->sources;
		sweep->order[--top] = at;
	}
	while (top < sweep->switch_count) {
		uint32_t position = sweep->order[top++];
		struct nli_lid_hop *step = &sweep->steps[position];
		const struct nli_lid_hop *next =
			step->next == NLI_NONE ? NULL : &sweep->steps[step->next];
		bool ends = !next || next->last == ON_THE_WAY;

		if (next)
			step->status = ends ? NETLOC_ROUTE_LOOP : next->status;
		step->length = ends ? 1 : next->length + 1;
		step->last = ends ? position : next->last;
		sweep->order[sweep->order_count++] = position;
	}
}

void nli_lid_routes_follow(struct nli_lid_routes *sweep, uint32_t to, unsigned lid)
{
	uint32_t home = nli_lid_routes_switch_of(sweep, to);

	sweep->round++;
	sweep->order_count = 0;
	if (home != NLI_NONE)
		sweep->steps[home].sources--;
	for (uint32_t at = 0; at < sweep->switch_count; at++)
		if (sweep->steps[at].sources)
			follow(sweep, at, to, lid);
	if (home != NLI_NONE)
		sweep->steps[home].sources++;
	for (uint32_t i = sweep->order_count; i--;) {
		const struct nli_lid_hop *step = &sweep->steps[sweep->order[i]];

		if (step->last != sweep->order[i])
			sweep->steps[step->next].routes += step->routes;
	}
}
