/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/checks/all-routes.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/checks/ar-groups.h"

enum outcome { ARRIVES, UNKNOWN, BREAKS };

/* From so many destinations times switches on, a second thread takes half of them. */
#define SHARED_STEPS_MIN 1000000

/* Over some of the destinations. It only reads the check, but for what `groups` adds. */
struct pass {
	const struct nli_check *check;
	struct nli_all_routes *routes;
	uint32_t first, end; /* among the destinations */
	uint64_t *port_routes, unreachable, unknown; /* as in the check */
	bool failed;
	uint8_t *outcomes; /* per switch: the worst over the LIDs of the present destination */
	uint32_t *lids_up; /* per switch: the LIDs of the present leaf that it sends upward */
	uint32_t *arriving; /* per switch: routes to the present LID that others send it */
	uint32_t detached; /* sources that reach no switch */
	uint64_t lids;
	struct nli_group_search *groups; /* NULL if the source has none */
};

/* On a loop, it is the switch nearest to the destination, since that one sends it away again. */
uint32_t nli_all_routes_faulty_switch(struct nli_all_routes *routes, uint32_t last)
{
	const struct nli_lid_hop *hops = routes->to_lid.hops;
	const uint32_t *depth = routes->upward.distances.depth;
	uint32_t nearest = last;

	if (hops[last].status != NETLOC_ROUTE_LOOP)
		return last;
	nli_routing_set_destination(&routes->upward, routes->to_lid.routing.to, 0);
	for (uint32_t at = hops[last].next; at != last; at = hops[at].next)
		if (depth[hops[at].node] < depth[hops[nearest].node])
			nearest = at;
	return nearest;
}

static void note_broken(struct pass *pass, uint32_t last, uint32_t to)
{
	struct nli_all_routes *routes = pass->routes;

	if (routes->to_lid.hops[last].status != NETLOC_ROUTE_LINK_DOWN &&
	    !pass->check->port_findings[to])
		routes->bad_entries[nli_all_routes_faulty_switch(routes, last)]++;
	if (routes->broken.count && routes->broken.items[routes->broken.count - 1] == to)
		return;
	pass->failed |= NLI_PUSH(&routes->broken, to) < 0;
}

static void note_lid(struct pass *pass, uint32_t to)
{
	const struct nli_lid_routes *to_lid = &pass->routes->to_lid;

	/* Backwards, so that a switch comes after those that send to it. */
	for (uint32_t i = to_lid->order_count; i--;) {
		uint32_t at = to_lid->order[i];
		const struct nli_lid_hop *hop = &to_lid->hops[at];
		uint32_t routes = hop->starting + pass->arriving[at];
		struct nli_port_usage *usage;

		pass->arriving[at] = 0;
		if (hop->last != at)
			pass->arriving[hop->next] += routes;
		if (hop->out != NLI_NONE)
			pass->port_routes[hop->out] += routes;
		if (hop->status != NETLOC_ROUTE_OK) {
			pass->outcomes[at] =
				NLI_MAX(pass->outcomes[at], nli_is_broken(hop) ? BREAKS : UNKNOWN);
			if (hop->last == at && nli_is_broken(hop))
				note_broken(pass, at, to);
			continue;
		}
		usage = &pass->routes->usage[hop->out];
		usage->lids += usage->is_uplink;
		pass->lids_up[at] += usage->is_uplink;
		/* Only a cable between two switches can be part of a credit loop. */
		if (hop->length > 2) {
			const struct nli_lid_hop *next = &to_lid->hops[hop->next];

			nli_port_set_add(&usage->next_ports,
					 (uint8_t)(next->out - next->record->first_port));
		}
	}
}

/* Where the static route is broken, its own finding tells. */
static void note_groups(struct pass *pass)
{
	const struct nli_lid_routes *to_lid = &pass->routes->to_lid;

	nli_group_search_aim(pass->groups, to_lid->routing.to, to_lid->routing.lid);
	for (uint32_t i = 0; i < to_lid->order_count; i++) {
		uint32_t at = to_lid->order[i];
		enum netloc_route_status status;

		if (!to_lid->hops[at].starting || nli_is_broken(&to_lid->hops[at]))
			continue;
		status = nli_group_search_follow(pass->groups, &to_lid->hops[at]);
		if (status != NETLOC_ROUTE_OK)
			pass->outcomes[at] =
				NLI_MAX(pass->outcomes[at],
					status == NETLOC_ROUTE_NO_TABLE ? UNKNOWN : BREAKS);
	}
	nli_group_search_end_lid(pass->groups);
}

/* Share what each switch sent up for the leaf of `to` among its uplinks that lead nearest. */
static void add_fair_shares(struct pass *pass, uint32_t to)
{
	struct nli_all_routes *routes = pass->routes;

	if (nli_summary(pass->check->fabric)->tiers < 2)
		return;
	nli_routing_set_destination(&routes->upward, to, 0);
	for (uint32_t at = 0; at < routes->to_lid.switch_count; at++) {
		const struct nli_node *node = routes->to_lid.hops[at].record;
		struct nli_next_hops hops;

		if (!pass->lids_up[at])
			continue;
		nli_next_hops(&routes->upward, node, &hops);
		for (unsigned i = 0; i < hops.count; i++)
			routes->usage[node->first_port + hops.numbers[i]].fair_lids +=
				(float)pass->lids_up[at] / (float)hops.count;
		pass->lids_up[at] = 0;
	}
}

/* Another adapter port at the end of its cable. A loopback plug makes a port its own peer. */
static bool has_direct_sender(const struct netloc_fabric *fabric, uint32_t to)
{
	uint32_t from = nli_port(fabric, to)->peer;

	return from != to && nli_carries_data(nli_port(fabric, from)) &&
	       nli_node(fabric, nli_peer_node(fabric, to))->kind == NLI_KIND_ADAPTER;
}

static void count_pairs(struct pass *pass, uint32_t to)
{
	const struct nli_lid_routes *to_lid = &pass->routes->to_lid;
	uint32_t leaf = to_lid->leads_to[to];

	pass->unreachable +=
		pass->detached - (leaf == NLI_NONE) - has_direct_sender(pass->check->fabric, to);
	for (uint32_t at = 0; at < to_lid->switch_count; at++)
		if (pass->outcomes[at] == BREAKS)
			pass->unreachable += to_lid->hops[at].sources - (at == leaf);
		else if (pass->outcomes[at] == UNKNOWN)
			pass->unknown += to_lid->hops[at].sources - (at == leaf);
}

static void follow_to(struct pass *pass, uint32_t to)
{
	struct nli_lid_routes *to_lid = &pass->routes->to_lid;
	const struct nli_port *port = nli_port(pass->check->fabric, to);
	enum outcome without_lid = pass->check->port_findings[to] ? BREAKS : UNKNOWN;

	memset(pass->outcomes, port->lid ? ARRIVES : (int)without_lid, to_lid->switch_count);
	for (unsigned i = 0; port->lid && i < nli_port_lid_count(port); i++, pass->lids++) {
		nli_lid_routes_follow(to_lid, to, port->lid + i);
		note_lid(pass, to);
		if (pass->groups)
			note_groups(pass);
	}
	count_pairs(pass, to);
}

static void *run_pass(void *arg)
{
	struct pass *pass = arg;
	const struct netloc_fabric *fabric = pass->check->fabric;
	const uint32_t *ports = pass->routes->to_lid.ports;

	for (uint32_t i = pass->first; i < pass->end; i++) {
		follow_to(pass, ports[i]);
		if (i + 1 == pass->end ||
		    nli_peer_node(fabric, ports[i]) != nli_peer_node(fabric, ports[i + 1]))
			add_fair_shares(pass, ports[i]);
	}
	return NULL;
}

/* Over all destinations. `routes` has its `to_lid`. */
static struct pass begin_pass(struct nli_check *check, struct nli_all_routes *routes,
			      uint64_t *port_routes)
{
	const struct netloc_fabric *fabric = check->fabric;
	uint32_t switches = routes->to_lid.switch_count;
	struct pass pass = { check,
			     routes,
			     .end = routes->to_lid.port_count,
			     .outcomes = NLI_CHECK_NEW(check, uint8_t, switches),
			     .lids_up = NLI_CHECK_NEW(check, uint32_t, switches),
			     .arriving = NLI_CHECK_NEW(check, uint32_t, switches) };

	pass.port_routes = port_routes;
	routes->usage = NLI_CHECK_NEW(check, struct nli_port_usage, nli_port_count(fabric));
	routes->bad_entries = NLI_CHECK_NEW(check, uint32_t, switches);
	check->failed |= nli_routing_init(&routes->upward, fabric, NLI_ROUTING_SHORTEST_UP) < 0;
	if (check->failed)
		return pass;
	NLI_EACH_FABRIC_PORT(fabric, port)
		routes->usage[port].is_uplink =
			nli_next_switch(fabric, port) != NLI_NONE && nli_is_uplink(fabric, port);
	for (uint32_t i = 0; i < pass.end; i++)
		pass.detached += routes->to_lid.leads_to[routes->to_lid.ports[i]] == NLI_NONE;
	return pass;
}

static void add_pass(struct pass *pass, const struct pass *later)
{
	struct nli_all_routes *routes = pass->routes;

	NLI_EACH_FABRIC_PORT(pass->check->fabric, port) {
		const struct nli_port_usage *usage = &later->routes->usage[port];

		pass->port_routes[port] += later->port_routes[port];
		routes->usage[port].lids += usage->lids;
		routes->usage[port].fair_lids += usage->fair_lids;
		nli_port_set_join(&routes->usage[port].next_ports, &usage->next_ports);
	}
	for (uint32_t at = 0; at < routes->to_lid.switch_count; at++)
		routes->bad_entries[at] += later->routes->bad_entries[at];
	NLI_EACH(to, &later->routes->broken)
		pass->failed |= NLI_PUSH(&routes->broken, *to) < 0;
	pass->unreachable += later->unreachable;
	pass->unknown += later->unknown;
	pass->lids += later->lids;
	pass->failed |= later->failed;
}

/* Always in two halves, so that the result is the same on every machine. */
static void run_halves(struct nli_check *check, struct pass *pass)
{
	struct nli_all_routes routes = { 0 };
	struct pass later;
	pthread_t thread;
	bool is_started;

	check->failed |= nli_lid_routes_init(&routes.to_lid, check->fabric, NLI_ROUTING_TABLES) < 0;
	later = begin_pass(check, &routes,
			   NLI_CHECK_NEW(check, uint64_t, nli_port_count(check->fabric)));
	if (!check->failed) {
		pass->end = later.first = later.end / 2;
		is_started = !pthread_create(&thread, NULL, run_pass, &later);
		run_pass(pass);
		if (is_started)
			pthread_join(thread, NULL);
		else
			run_pass(&later);
		add_pass(pass, &later);
	}
	nli_all_routes_release(&routes);
}

/* A host's port sends to every LID but its own. */
static void count_own_routes(struct nli_check *check, uint64_t lids, uint32_t port)
{
	const struct nli_port *record = nli_port(check->fabric, port);
	struct nli_finding *explanation = check->port_findings[port];

	check->port_routes[port] = lids - (record->lid ? nli_port_lid_count(record) : 0);
	if (!nli_carries_data(record))
		explanation->routes += check->port_routes[port];
	if (!record->lid && explanation)
		explanation->routes += check->routes->to_lid.port_count - 1;
}

static void follow_all(struct nli_check *check)
{
	const struct nli_lid_routes *to_lid = &check->routes->to_lid;
	struct pass pass = begin_pass(check, check->routes, check->port_routes);

	if (!check->failed && nli_has_ar_groups(check->fabric))
		pass.groups =
			nli_check_memory(check, nli_group_search_new(check, check->routes->usage));
	if (check->failed)
		return;
	if (pass.groups || (uint64_t)to_lid->port_count * to_lid->switch_count < SHARED_STEPS_MIN)
		run_pass(&pass);
	else
		run_halves(check, &pass);
	check->failed |= pass.failed;
	check->unreachable += pass.unreachable;
	check->unknown += pass.unknown;
	for (uint32_t i = 0; i < to_lid->port_count; i++)
		count_own_routes(check, pass.lids, to_lid->ports[i]);
	nli_group_search_finish(pass.groups);
}

/* Two hosts on one cable need none, and nor does one host. */
static bool needs_no_table(const struct netloc_fabric *fabric, const struct nli_lid_routes *to_lid)
{
	if (to_lid->switch_count || to_lid->port_count > 2)
		return false;
	return to_lid->port_count < 2 ||
	       nli_port(fabric, to_lid->ports[0])->peer == to_lid->ports[1];
}

void nli_all_routes_follow(struct nli_check *check)
{
	struct nli_lid_routes *to_lid = &check->routes->to_lid;

	check->failed |= nli_lid_routes_init(to_lid, check->fabric, NLI_ROUTING_TABLES) < 0;
	check->pairs = (uint64_t)to_lid->port_count * (to_lid->port_count - 1);
	check->has_routes =
		(nli_summary(check->fabric)->tables && nli_summary(check->fabric)->cables) ||
		needs_no_table(check->fabric, to_lid);
	if (check->has_routes)
		follow_all(check);
	else
		check->unknown = check->pairs;
}

void nli_all_routes_release(struct nli_all_routes *routes)
{
	nli_lid_routes_release(&routes->to_lid);
	nli_routing_release(&routes->upward);
	free(routes->broken.items);
}
