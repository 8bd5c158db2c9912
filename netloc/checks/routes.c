/* SPDX-License-Identifier: BSD-3-Clause */
/* The sweep over every LID of every host: it counts the pairs, and feeds the checks of routes. */
#include <stdlib.h>
#include <string.h>

#include "netloc/checks/steps.h"

enum fate { ARRIVES, UNKNOWN, BREAKS };

struct tour {
	struct nli_check *check;
	struct nli_lid_routes sweep;
	struct nli_credit *credit;
	struct nli_balance *balance;
	struct nli_broken_routes *blame;
	uint8_t *fates; /* per switch: the worst over the LIDs of the present destination */
	uint32_t strays; /* sources that reach no switch */
	uint64_t lids;
};

static void note_routes(struct tour *tour)
{
	for (uint32_t i = 0; i < tour->sweep.order_count; i++) {
		uint32_t at = tour->sweep.order[i];
		const struct nli_lid_hop *step = &tour->sweep.steps[at];

		if (step->out != NLI_NONE)
			tour->check->port_routes[step->out] += step->routes;
		if (step->status != NETLOC_ROUTE_OK)
			tour->fates[at] =
				NLI_MAX(tour->fates[at], nli_is_broken(step) ? BREAKS : UNKNOWN);
	}
}

/* Another adapter port at the end of its cable. A loopback plug makes a port its own peer. */
static bool has_direct_sender(const struct netloc_fabric *fabric, uint32_t to)
{
	uint32_t from = nli_port(fabric, to)->peer;

	return from != to && nli_carries_data(nli_port(fabric, from)) &&
	       nli_node(fabric, nli_peer_node(fabric, to))->kind == NLI_KIND_ADAPTER;
}

static void count_pairs(struct tour *tour, uint32_t to)
{
	struct nli_check *check = tour->check;
	uint32_t home = nli_lid_routes_switch_of(&tour->sweep, to);

	check->unreachable +=
		tour->strays - (home == NLI_NONE) - has_direct_sender(check->fabric, to);
	for (uint32_t at = 0; at < tour->sweep.switch_count; at++)
		if (tour->fates[at] != ARRIVES)
			*(tour->fates[at] == BREAKS ? &check->unreachable : &check->unknown) +=
				tour->sweep.steps[at].sources - (at == home);
}

static void visit(struct tour *tour, uint32_t to)
{
	const struct nli_port *port = nli_port(tour->check->fabric, to);
	uint32_t explained = tour->check->port_findings[to];

	memset(tour->fates,
	       port->lid	       ? ARRIVES
	       : explained == NLI_NONE ? UNKNOWN
				       : BREAKS,
	       tour->sweep.switch_count);
	if (!port->lid && explained != NLI_NONE)
		tour->check->findings.items[explained].routes += tour->sweep.port_count - 1;
	for (unsigned i = 0; port->lid && i < nli_port_lid_count(port); i++, tour->lids++) {
		nli_lid_routes_follow(&tour->sweep, to, port->lid + i);
		note_routes(tour);
		nli_credit_note(tour->credit, &tour->sweep);
		nli_balance_note(tour->balance, &tour->sweep, to);
		nli_broken_routes_note(tour->blame, to);
	}
	count_pairs(tour, to);
}

/* A host's port sends to every LID but its own. */
static void count_sending(struct tour *tour)
{
	struct nli_check *check = tour->check;

	for (uint32_t i = 0; i < tour->sweep.port_count; i++) {
		uint32_t port = tour->sweep.ports[i];
		const struct nli_port *record = nli_port(check->fabric, port);

		check->port_routes[port] =
			tour->lids - (record->lid ? nli_port_lid_count(record) : 0);
		if (!nli_carries_data(record))
			check->findings.items[check->port_findings[port]].routes +=
				check->port_routes[port];
	}
}

static void travel(struct tour *tour)
{
	struct nli_check *check = tour->check;

	tour->credit = nli_credit_begin(check);
	tour->balance = nli_balance_begin(check);
	tour->blame = nli_broken_routes_begin(check, &tour->sweep);
	for (uint32_t i = 0; i < tour->sweep.port_count; i++)
		tour->strays +=
			nli_lid_routes_switch_of(&tour->sweep, tour->sweep.ports[i]) == NLI_NONE;
	for (uint32_t i = 0; i < tour->sweep.port_count && !check->failed; i++)
		visit(tour, tour->sweep.ports[i]);
	count_sending(tour);
	nli_broken_routes_end(tour->blame);
	nli_balance_end(tour->balance);
	nli_credit_end(tour->credit);
}

void nli_check_routes(struct nli_check *check)
{
	struct tour tour = { .check = check };

	check->failed = !nli_lid_routes_init(&tour.sweep, check->fabric);
	tour.fates = nli_check_memory(check, NLI_NEW(uint8_t, tour.sweep.switch_count));
	check->pairs = (uint64_t)tour.sweep.port_count * (tour.sweep.port_count - 1);
	/* Two hosts on one cable need no table. */
	check->has_routes =
		(nli_summary(check->fabric)->tables && nli_summary(check->fabric)->cables) ||
		(!tour.sweep.switch_count && check->pairs <= 2);
	if (!check->has_routes)
		check->unknown = check->pairs;
	else if (tour.fates && !check->failed)
		travel(&tour);
	nli_lid_routes_release(&tour.sweep);
	free(tour.fates);
}
