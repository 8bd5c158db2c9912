/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/loads.h"

#include <stdlib.h>

static void add(struct nli_load *sum, struct nli_load load)
{
	sum->volume += load.volume;
	sum->flows += load.flows;
}

void nli_load_totals_add(struct nli_load_totals *sum, const struct nli_load_totals *totals)
{
	add(&sum->all, totals->all);
	add(&sum->leaving_leaf, totals->leaving_leaf);
	add(&sum->broken, totals->broken);
	add(&sum->estimated, totals->estimated);
	sum->switch_volume += totals->switch_volume;
	sum->most_switches = NLI_MAX(sum->most_switches, totals->most_switches);
}

static int sparse_init(struct nli_sparse_loads *sparse, size_t size)
{
	*sparse = (struct nli_sparse_loads){ NLI_NEW(struct nli_load, size), nli_indices_new(size),
					     0 };
	return sparse->loads && sparse->used ? 0 : -ENOMEM;
}

static void sparse_add(struct nli_sparse_loads *sparse, uint32_t index, struct nli_load load)
{
	if (!(sparse->loads[index].flows > 0))
		sparse->used[sparse->used_count++] = index;
	add(&sparse->loads[index], load);
}

static void sparse_clear(struct nli_sparse_loads *sparse)
{
	while (sparse->used_count)
		sparse->loads[sparse->used[--sparse->used_count]] = (struct nli_load){ 0 };
}

int nli_loads_init(struct nli_loads *loads, const struct netloc_fabric *fabric, bool is_adaptive)
{
	uint32_t nodes = nli_node_count(fabric);

	*loads = (struct nli_loads){ .fabric = fabric, .is_adaptive = is_adaptive };
	if (is_adaptive && (sparse_init(&loads->adaptive, nodes) < 0 ||
			    nli_adaptive_paths_init(&loads->paths, fabric) < 0))
		return -ENOMEM;
	if (sparse_init(&loads->ports, nli_port_count(fabric)) < 0 ||
	    sparse_init(&loads->lost, nodes) < 0 || sparse_init(&loads->waiting, nodes) < 0 ||
	    sparse_init(&loads->unrouted, nodes) < 0 ||
	    nli_routing_init(&loads->routing, fabric, NLI_ROUTING_TABLES) < 0 ||
	    nli_routing_init(&loads->shortest, fabric, NLI_ROUTING_SHORTEST) < 0)
		return -ENOMEM;
	return 0;
}

void nli_loads_release(struct nli_loads *loads)
{
	const struct nli_sparse_loads *const all[] = { &loads->ports, &loads->lost, &loads->waiting,
						       &loads->unrouted, &loads->adaptive };

	for (size_t i = 0; i < NLI_COUNT(all); i++) {
		free(all[i]->loads);
		free(all[i]->used);
	}
	nli_routing_release(&loads->routing);
	nli_routing_release(&loads->shortest);
	nli_adaptive_paths_release(&loads->paths);
}

void nli_loads_clear(struct nli_loads *loads)
{
	sparse_clear(&loads->ports);
	sparse_clear(&loads->lost);
	loads->totals = (struct nli_load_totals){ 0 };
}

static void count_switches(struct nli_loads *loads, struct nli_load load, unsigned switches)
{
	if (switches > 1)
		add(&loads->totals.leaving_leaf, load);
	loads->totals.switch_volume += load.volume * switches;
	loads->totals.most_switches = NLI_MAX(loads->totals.most_switches, switches);
}

/* Each switch shares what it gets equally among its ports. The last one's cables are loaded. */
static void spread_adaptive(struct nli_loads *loads)
{
	const struct netloc_fabric *fabric = loads->fabric;
	const struct nli_adaptive_paths *paths = &loads->paths;

	for (uint32_t i = 0; i < loads->adaptive.used_count; i++) {
		uint32_t leaf = loads->adaptive.used[i];
		struct nli_load load = loads->adaptive.loads[leaf];

		if (paths->steps[leaf].length > 1)
			add(&loads->totals.leaving_leaf, load);
		loads->totals.most_switches =
			NLI_MAX(loads->totals.most_switches, paths->steps[leaf].length);
	}
	for (uint32_t i = paths->count; loads->adaptive.used_count && i--;) {
		uint32_t node = paths->order[i];
		const struct nli_path_step *step = &paths->steps[node];
		struct nli_load share = loads->adaptive.loads[node];

		if (!(share.flows > 0))
			continue;
		loads->totals.switch_volume += share.volume;
		share = (struct nli_load){ share.volume / step->port_count,
					   share.flows / step->port_count };
		NLI_EACH_NUMBER(&step->ports, number) {
			uint32_t next = nli_switch_behind(fabric, node, number);

			if (next == NLI_NONE)
				continue;
			sparse_add(&loads->ports, nli_node_port(nli_node(fabric, node), number),
				   share);
			sparse_add(&loads->adaptive, next, share);
		}
	}
	sparse_clear(&loads->adaptive);
}

/* Some packets take the static route even then, so it must not be broken either. */
static enum netloc_route_status route_adaptively(struct nli_loads *loads, uint32_t leaf,
						 enum netloc_route_status of_static)
{
	uint32_t to = loads->routing.to;
	struct nli_load load = loads->waiting.loads[leaf];
	enum netloc_route_status status;

	if (of_static != NETLOC_ROUTE_OK && of_static != NETLOC_ROUTE_NO_TABLE)
		return of_static;
	if (nli_next_switch(loads->fabric, to) == NLI_NONE)
		return NETLOC_ROUTE_LINK_DOWN;
	status = nli_adaptive_paths_follow(&loads->paths, leaf)->status;
	if (status == NETLOC_ROUTE_OK) {
		sparse_add(&loads->ports, nli_port(loads->fabric, to)->peer, load);
		sparse_add(&loads->adaptive, leaf, load);
	}
	return status;
}

/* All sources on one leaf take one route. */
static void route_waiting(struct nli_loads *loads)
{
	const struct netloc_fabric *fabric = loads->fabric;
	uint32_t to = loads->routing.to;

	for (uint32_t i = 0; i < loads->waiting.used_count; i++) {
		uint32_t leaf = loads->waiting.used[i];
		struct nli_load load = loads->waiting.loads[leaf];
		struct nli_route route;

		route.status = NETLOC_ROUTE_NO_TABLE;
		if (nli_summary(fabric)->tables)
			nli_route_follow(&loads->routing, nli_node(fabric, leaf)->first_port,
					 &route);
		if (loads->is_adaptive)
			route.status = route_adaptively(loads, leaf, route.status);
		if (route.status == NETLOC_ROUTE_OK && loads->is_adaptive)
			continue;
		if (route.status == NETLOC_ROUTE_OK) {
			for (unsigned j = 0; j < route.cable_count; j++)
				sparse_add(&loads->ports, route.cables[j], load);
			count_switches(loads, load, route.hop_count);
		} else if (route.status == NETLOC_ROUTE_NO_TABLE &&
			   nli_next_switch(fabric, to) != NLI_NONE) {
			sparse_add(&loads->ports, nli_port(fabric, to)->peer, load);
			sparse_add(&loads->unrouted, leaf, load);
			add(&loads->totals.estimated, load);
		} else {
			sparse_add(&loads->lost, leaf, load);
			sparse_add(&loads->lost, nli_port(fabric, to)->node, load);
			add(&loads->totals.broken, load);
		}
	}
	sparse_clear(&loads->waiting);
}

/* Share a switch's load equally among its next hops. */
static void split_load(struct nli_loads *loads, uint32_t node)
{
	const struct nli_node *record = nli_node(loads->fabric, node);
	struct nli_load load = loads->unrouted.loads[node];
	struct nli_next_hops hops;

	nli_next_hops(&loads->shortest, record, &hops);
	for (unsigned i = 0; i < hops.count; i++) {
		struct nli_load share = { load.volume / hops.count, load.flows / hops.count };
		uint32_t port = nli_node_port(record, hops.numbers[i]);

		sparse_add(&loads->ports, port, share);
		sparse_add(&loads->unrouted, nli_peer_node(loads->fabric, port), share);
	}
}

static void spread_unrouted(struct nli_loads *loads)
{
	const struct nli_distances *distances = &loads->shortest.distances;

	if (!loads->unrouted.used_count)
		return;
	nli_routing_set_destination(&loads->shortest, loads->routing.to, 0);
	for (uint32_t i = 0; i < loads->unrouted.used_count; i++) {
		uint32_t leaf = loads->unrouted.used[i];

		if (distances->depth[leaf] == NLI_NONE)
			add(&loads->totals.broken, loads->unrouted.loads[leaf]);
		else
			count_switches(loads, loads->unrouted.loads[leaf], distances->depth[leaf]);
	}
	/* The farthest first, and not the last leaf, whose cables route_waiting() has loaded. */
	for (uint32_t i = distances->count; i-- > 1;)
		if (loads->unrouted.loads[distances->queue[i]].flows > 0)
			split_load(loads, distances->queue[i]);
	sparse_clear(&loads->unrouted);
}

/* What does not depend on the LID is spread once for all destinations of a leaf. */
static void set_destination(struct nli_loads *loads, uint32_t to)
{
	unsigned lid = nli_port(loads->fabric, to)->lid;
	bool is_new_leaf =
		nli_peer_node(loads->fabric, to) != nli_peer_node(loads->fabric, loads->routing.to);

	route_waiting(loads);
	if (is_new_leaf)
		spread_unrouted(loads);
	if (loads->is_adaptive && (is_new_leaf || loads->paths.routing.is_by_lid)) {
		spread_adaptive(loads);
		nli_adaptive_paths_aim(&loads->paths, to, lid);
	}
	nli_routing_set_destination(&loads->routing, to, lid);
}

void nli_loads_add(struct nli_loads *loads, uint32_t from, uint32_t to, struct nli_load load)
{
	uint32_t leaf = nli_next_switch(loads->fabric, from);

	add(&loads->totals.all, load);
	if (to == NLI_NONE || (leaf == NLI_NONE && nli_port(loads->fabric, from)->peer != to)) {
		add(&loads->totals.broken, load);
		return;
	}
	if (to != loads->routing.to)
		set_destination(loads, to);
	sparse_add(&loads->ports, from, load);
	if (leaf != NLI_NONE)
		sparse_add(&loads->waiting, leaf, load);
}

void nli_loads_finish(struct nli_loads *loads)
{
	route_waiting(loads);
	spread_unrouted(loads);
	spread_adaptive(loads);
}
