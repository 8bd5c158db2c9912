/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/loads.h"

#include <stdlib.h>

static void add(struct nli_load *sum, struct nli_load load)
{
	sum->volume += load.volume;
	sum->flows += load.flows;
}

static bool ledger_init(struct nli_sparse_loads *ledger, size_t size)
{
	*ledger = (struct nli_sparse_loads){ NLI_NEW(struct nli_load, size), nli_indices_new(size),
					     0 };
	return ledger->loads && ledger->used;
}

static void ledger_add(struct nli_sparse_loads *ledger, uint32_t index, struct nli_load load)
{
	if (!(ledger->loads[index].flows > 0))
		ledger->used[ledger->used_count++] = index;
	add(&ledger->loads[index], load);
}

static void ledger_clear(struct nli_sparse_loads *ledger)
{
	while (ledger->used_count)
		ledger->loads[ledger->used[--ledger->used_count]] = (struct nli_load){ 0 };
}

bool nli_loads_init(struct nli_loads *loads, const struct netloc_fabric *fabric)
{
	*loads = (struct nli_loads){ .fabric = fabric, .last_to = NLI_NONE };
	return ledger_init(&loads->ports, nli_count(fabric, NLI_SECTION_PORTS)) &&
	       ledger_init(&loads->lost, nli_count(fabric, NLI_SECTION_NODES)) &&
	       ledger_init(&loads->waiting, nli_count(fabric, NLI_SECTION_NODES)) &&
	       ledger_init(&loads->unrouted, nli_count(fabric, NLI_SECTION_NODES)) &&
	       !nli_distances_init(&loads->distances, fabric);
}

void nli_loads_release(struct nli_loads *loads)
{
	const struct nli_sparse_loads *const ledgers[] = { &loads->ports, &loads->lost,
							   &loads->waiting, &loads->unrouted };

	for (size_t i = 0; i < NLI_COUNT(ledgers); i++) {
		free(ledgers[i]->loads);
		free(ledgers[i]->used);
	}
	nli_distances_release(&loads->distances);
}

void nli_loads_clear(struct nli_loads *loads)
{
	ledger_clear(&loads->ports);
	ledger_clear(&loads->lost);
	loads->totals = (struct nli_load_totals){ 0 };
}

static void count_switches(struct nli_loads *loads, struct nli_load load, unsigned switches)
{
	if (switches > 1)
		add(&loads->totals.leaving_leaf, load);
	loads->totals.switch_volume += load.volume * switches;
	loads->totals.most_switches = NLI_MAX(loads->totals.most_switches, switches);
}

/* All sources on one leaf take one route. */
static void route_waiting(struct nli_loads *loads)
{
	const struct netloc_fabric *fabric = loads->fabric;
	uint32_t to = loads->last_to;

	for (uint32_t i = 0; i < loads->waiting.used_count; i++) {
		uint32_t leaf = loads->waiting.used[i];
		struct nli_load load = loads->waiting.loads[leaf];
		struct nli_route route;

		route.status = NETLOC_ROUTE_NO_TABLE;
		if (nli_summary(fabric)->tables)
			nli_route_walk(fabric, nli_node(fabric, leaf)->first_port, to,
				       nli_port(fabric, to)->lid, &route);
		if (route.status == NETLOC_ROUTE_OK) {
			for (unsigned j = 0; j < route.cable_count; j++)
				ledger_add(&loads->ports, route.cables[j], load);
			count_switches(loads, load, route.hop_count);
		} else if (route.status == NETLOC_ROUTE_NO_TABLE &&
			   nli_next_switch(fabric, to) != NLI_NONE) {
			ledger_add(&loads->ports, nli_port(fabric, to)->peer, load);
			ledger_add(&loads->unrouted, leaf, load);
			add(&loads->totals.estimated, load);
		} else {
			ledger_add(&loads->lost, leaf, load);
			ledger_add(&loads->lost, nli_port(fabric, to)->node, load);
			add(&loads->totals.broken, load);
		}
	}
	ledger_clear(&loads->waiting);
}

/* Share a switch's load equally among its cables that lead nearer. */
static void pass_on(struct nli_loads *loads, uint32_t node)
{
	const uint32_t *depth = loads->distances.depth;
	struct nli_load load = loads->unrouted.loads[node];
	uint32_t ways[NLI_PORT_MAX], count = 0;

	NLI_EACH_PORT(loads->fabric, node, port) {
		uint32_t peer = nli_peer_node(loads->fabric, port);

		if (peer != NLI_NONE && depth[peer] < depth[node])
			ways[count++] = port;
	}
	for (uint32_t i = 0; i < count; i++) {
		struct nli_load share = { load.volume / count, load.flows / count };

		ledger_add(&loads->ports, ways[i], share);
		ledger_add(&loads->unrouted, nli_peer_node(loads->fabric, ways[i]), share);
	}
}

static void spread_unrouted(struct nli_loads *loads)
{
	if (!loads->unrouted.used_count)
		return;
	nli_distances_from_port(&loads->distances, loads->last_to);
	for (uint32_t i = 0; i < loads->unrouted.used_count; i++) {
		uint32_t leaf = loads->unrouted.used[i];

		if (loads->distances.depth[leaf] == NLI_NONE)
			add(&loads->totals.broken, loads->unrouted.loads[leaf]);
		else
			count_switches(loads, loads->unrouted.loads[leaf],
				       loads->distances.depth[leaf]);
	}
	for (uint32_t i = loads->distances.count; i--;)
		if (loads->unrouted.loads[loads->distances.queue[i]].flows > 0)
			pass_on(loads, loads->distances.queue[i]);
	ledger_clear(&loads->unrouted);
}

void nli_loads_add(struct nli_loads *loads, uint32_t from, uint32_t to, struct nli_load load)
{
	uint32_t leaf = nli_next_switch(loads->fabric, from);

	add(&loads->totals.all, load);
	if (to == NLI_NONE || (leaf == NLI_NONE && nli_port(loads->fabric, from)->peer != to)) {
		add(&loads->totals.broken, load);
		return;
	}
	if (to != loads->last_to) {
		route_waiting(loads);
		if (nli_peer_node(loads->fabric, to) !=
		    nli_peer_node(loads->fabric, loads->last_to))
			spread_unrouted(loads);
		loads->last_to = to;
	}
	ledger_add(&loads->ports, from, load);
	if (leaf != NLI_NONE)
		ledger_add(&loads->waiting, leaf, load);
}

void nli_loads_finish(struct nli_loads *loads)
{
	route_waiting(loads);
	spread_unrouted(loads);
}
