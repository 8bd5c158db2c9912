/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/query/routes-through.h"

#include <stdlib.h>

#include "netloc/query/lid-routes.h"

struct search {
	struct nli_routes_through *crossing;
	struct nli_lid_routes sweep;
	uint32_t node, port;
	uint32_t far; /* the other end of that port's cable */
	bool *crosses; /* per switch: its route to the present LID does */
	bool *sends; /* per switch: some route that starts there does */
};

static bool is_the_place(const struct search *search, const struct nli_lid_hop *step)
{
	if (search->port == NLI_NONE)
		return step->node == search->node;
	return step->out != NLI_NONE && (step->out == search->port || step->out == search->far);
}

/* The way round a loop has no end from which to work back. */
static bool loop_crosses(const struct search *search, uint32_t start)
{
	uint32_t at = start;

	while (!is_the_place(search, &search->sweep.steps[at]))
		if ((at = search->sweep.steps[at].next) == start)
			return false;
	return true;
}

static uint64_t count_crossing(struct search *search)
{
	uint64_t routes = 0;

	for (uint32_t i = 0; i < search->sweep.order_count; i++) {
		uint32_t at = search->sweep.order[i];
		const struct nli_lid_hop *step = &search->sweep.steps[at];

		if (step->last == at && step->status == NETLOC_ROUTE_LOOP)
			search->crosses[at] = loop_crosses(search, at);
		else
			search->crosses[at] = is_the_place(search, step) ||
					      (step->last != at && search->crosses[step->next]);
		if (search->crosses[at] && step->starting) {
			search->sends[at] = true;
			routes += step->starting;
		} else if (step->status == NETLOC_ROUTE_NO_TABLE) {
			search->crossing->unknown += step->starting;
		}
	}
	return routes;
}

/* Everything that a host sends crosses its own cable. */
static bool own_cable_counts(const struct search *search, uint32_t to)
{
	const struct netloc_fabric *fabric = search->sweep.fabric;

	return nli_node(fabric, nli_port(fabric, search->far)->node)->kind == NLI_KIND_ADAPTER &&
	       search->far != to &&
	       nli_lid_routes_switch_of(&search->sweep, search->far) != NLI_NONE &&
	       !search->crosses[search->sweep.step_of_node[search->node]];
}

static void search_to(struct search *search, uint32_t to)
{
	const struct nli_port *record = nli_port(search->sweep.fabric, to);
	struct nli_routes_through *crossing = search->crossing;

	for (unsigned i = 0; record->lid && i < nli_port_lid_count(record); i++) {
		uint64_t routes;

		nli_lid_routes_follow(&search->sweep, to, record->lid + i);
		routes = count_crossing(search);
		if (own_cable_counts(search, to)) {
			nli_hostset_add_port(&crossing->senders, search->far);
			routes++;
		}
		if (routes)
			nli_hostset_add_port(&crossing->receivers, to);
		crossing->routes += routes;
	}
}

bool nli_routes_through_find(struct nli_routes_through *crossing,
			     const struct netloc_fabric *fabric, uint32_t node, uint32_t port)
{
	uint32_t switches = nli_summary(fabric)->nodes_of_kind[NLI_KIND_SWITCH];
	struct search search = { .crossing = crossing,
				 .node = node,
				 .port = port,
				 .far = nli_port(fabric, port)->peer,
				 .crosses = NLI_NEW(bool, switches),
				 .sends = NLI_NEW(bool, switches) };
	bool ok;

	*crossing = (struct nli_routes_through){ 0 };
	ok = nli_lid_routes_init(&search.sweep, fabric) && search.crosses && search.sends &&
	     nli_hostset_init(&crossing->senders, fabric) &&
	     nli_hostset_init(&crossing->receivers, fabric);
	for (uint32_t i = 0; ok && i < search.sweep.port_count; i++)
		search_to(&search, search.sweep.ports[i]);
	for (uint32_t at = 0; ok && at < switches; at++)
		if (search.sends[at])
			nli_hostset_add_attached(&crossing->senders, search.sweep.steps[at].node);
	nli_lid_routes_release(&search.sweep);
	free(search.crosses);
	free(search.sends);
	return ok;
}

void nli_routes_through_release(struct nli_routes_through *crossing)
{
	free(crossing->senders.bits);
	free(crossing->receivers.bits);
}
