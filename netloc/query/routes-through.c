/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/query/routes-through.h"

#include <stdlib.h>

#include "netloc/query/lid-routes.h"

struct search {
	struct nli_routes_through *through;
	struct nli_lid_routes routes;
	uint32_t node, port;
	uint32_t far; /* the other end of that port's cable */
	bool *crosses; /* per switch: its route to the present LID does */
	bool *sends; /* per switch: some route that starts there does */
};

static bool is_crossing(const struct search *search, const struct nli_lid_hop *hop)
{
	if (search->port == NLI_NONE)
		return hop->node == search->node;
	return hop->out != NLI_NONE && (hop->out == search->port || hop->out == search->far);
}

/* The way round a loop has no end from which to work back. */
static bool loop_crosses(const struct search *search, uint32_t start)
{
	for (uint32_t at = start; !is_crossing(search, &search->routes.hops[at]);) {
		at = search->routes.hops[at].next;
		if (at == start)
			return false;
	}
	return true;
}

static uint64_t count_crossing(struct search *search)
{
	uint64_t routes = 0;

	for (uint32_t i = 0; i < search->routes.order_count; i++) {
		uint32_t at = search->routes.order[i];
		const struct nli_lid_hop *hop = &search->routes.hops[at];

		if (hop->last == at && hop->status == NETLOC_ROUTE_LOOP)
			search->crosses[at] = loop_crosses(search, at);
		else
			search->crosses[at] = is_crossing(search, hop) ||
					      (hop->last != at && search->crosses[hop->next]);
		if (search->crosses[at] && hop->starting) {
			search->sends[at] = true;
			routes += hop->starting;
		} else if (hop->status == NETLOC_ROUTE_NO_TABLE) {
			search->through->unknown += hop->starting;
		}
	}
	return routes;
}

/* Everything that a host sends crosses its own cable. */
static bool own_cable_counts(const struct search *search, uint32_t to)
{
	const struct netloc_fabric *fabric = search->routes.routing.fabric;

	return nli_node(fabric, nli_port(fabric, search->far)->node)->kind == NLI_KIND_ADAPTER &&
	       search->far != to && search->routes.leads_to[search->far] != NLI_NONE &&
	       !search->crosses[search->routes.leads_to[search->far]];
}

static void search_to(struct search *search, uint32_t to)
{
	const struct nli_port *record = nli_port(search->routes.routing.fabric, to);
	struct nli_routes_through *through = search->through;

	for (unsigned i = 0; record->lid && i < nli_port_lid_count(record); i++) {
		uint64_t routes;

		nli_lid_routes_follow(&search->routes, to, record->lid + i);
		routes = count_crossing(search);
		if (own_cable_counts(search, to)) {
			nli_hostset_add_port(&through->senders, search->far);
			routes++;
		}
		if (routes)
			nli_hostset_add_port(&through->receivers, to);
		through->routes += routes;
	}
}

int nli_routes_through_find(struct nli_routes_through *through, const struct netloc_fabric *fabric,
			    uint32_t node, uint32_t port)
{
	uint32_t switches = nli_summary(fabric)->nodes_of_kind[NLI_KIND_SWITCH];
	struct search search = { .through = through,
				 .node = node,
				 .port = port,
				 .far = nli_port(fabric, port)->peer,
				 .crosses = NLI_NEW(bool, switches),
				 .sends = NLI_NEW(bool, switches) };
	bool ok;

	*through = (struct nli_routes_through){ 0 };
	ok = !nli_lid_routes_init(&search.routes, fabric, NLI_ROUTING_TABLES) && search.crosses &&
	     search.sends && !nli_hostset_init(&through->senders, fabric) &&
	     !nli_hostset_init(&through->receivers, fabric);
	for (uint32_t i = 0; ok && i < search.routes.port_count; i++)
		search_to(&search, search.routes.ports[i]);
	for (uint32_t at = 0; ok && at < switches; at++)
		if (search.sends[at])
			nli_hostset_add_attached(&through->senders, search.routes.hops[at].node);
	nli_lid_routes_release(&search.routes);
	free(search.crosses);
	free(search.sends);
	return ok ? 0 : -ENOMEM;
}

void nli_routes_through_release(struct nli_routes_through *through)
{
	free(through->senders.bits);
	free(through->receivers.bits);
}
