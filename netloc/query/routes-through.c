/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/query/routes-through.h"

#include <stdlib.h>

#include "netloc/query/adaptive-paths.h"
#include "netloc/query/lid-routes.h"

struct search {
	struct nli_routes_through *through;
	struct nli_lid_routes routes;
	struct nli_adaptive_paths paths;
	bool *may_cross; /* per node: one of its adaptive paths to the present LID does */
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

static bool may_cross(const struct search *search, uint32_t node)
{
	const struct netloc_fabric *fabric = search->paths.routing.fabric;

	if (search->port == NLI_NONE && node == search->node)
		return true;
	NLI_EACH_NUMBER(&search->paths.steps[node].ports, number) {
		uint32_t out = nli_node_port(nli_node(fabric, node), number);
		uint32_t next = nli_next_switch(fabric, out);

		if (out == search->port || out == search->far ||
		    (next != NLI_NONE && search->may_cross[next]))
			return true;
	}
	return false;
}

static uint64_t count_adaptive(struct search *search, uint32_t to, unsigned lid)
{
	const struct nli_lid_hop *hops = search->routes.hops;
	struct nli_adaptive_paths *paths = &search->paths;
	uint64_t routes = 0;

	nli_adaptive_paths_aim(paths, to, lid);
	for (uint32_t at = 0; at < search->routes.switch_count; at++) {
		search->may_cross[hops[at].node] = false;
		if (hops[at].sources)
			nli_adaptive_paths_follow(paths, hops[at].node);
	}
	for (uint32_t i = 0; i < paths->count; i++)
		search->may_cross[paths->order[i]] = may_cross(search, paths->order[i]);
	for (uint32_t at = 0; at < search->routes.switch_count; at++) {
		uint32_t starting = hops[at].sources - (at == search->routes.leads_to[to]);

		search->crosses[at] = search->may_cross[hops[at].node];
		search->sends[at] |= search->crosses[at] && starting;
		if (search->crosses[at])
			routes += starting;
		else if (starting && paths->steps[hops[at].node].status == NETLOC_ROUTE_NO_TABLE)
			search->through->unknown += starting;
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

	for (unsigned i = 0;
	     (record->lid || through->is_adaptive) && i < nli_port_lid_count(record); i++) {
		uint64_t routes;

		if (through->is_adaptive) {
			routes = count_adaptive(search, to, record->lid + i);
		} else {
			nli_lid_routes_follow(&search->routes, to, record->lid + i);
			routes = count_crossing(search);
		}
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
				 .may_cross = NLI_NEW(bool, nli_node_count(fabric)),
				 .crosses = NLI_NEW(bool, switches),
				 .sends = NLI_NEW(bool, switches) };
	bool ok;

	ok = !nli_lid_routes_init(&search.routes, fabric, NLI_ROUTING_TABLES) && search.crosses &&
	     !nli_adaptive_paths_init(&search.paths, fabric) && search.may_cross && search.sends &&
	     !nli_hostset_init(&through->senders, fabric) &&
	     !nli_hostset_init(&through->receivers, fabric);
	for (uint32_t i = 0; ok && i < search.routes.port_count; i++)
		search_to(&search, search.routes.ports[i]);
	for (uint32_t at = 0; ok && at < switches; at++)
		if (search.sends[at])
			nli_hostset_add_attached(&through->senders, search.routes.hops[at].node);
	nli_lid_routes_release(&search.routes);
	nli_adaptive_paths_release(&search.paths);
	free(search.may_cross);
	free(search.crosses);
	free(search.sends);
	return ok ? 0 : -ENOMEM;
}

void nli_routes_through_release(struct nli_routes_through *through)
{
	free(through->senders.bits);
	free(through->receivers.bits);
}
