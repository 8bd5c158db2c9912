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
	    nli_lid_routes_init(&loads->routes, fabric, NLI_ROUTING_TABLES) < 0 ||
	    nli_routing_init(&loads->shortest, fabric, NLI_ROUTING_SHORTEST) < 0)
		return -ENOMEM;
	loads->shortest.is_lazy = true;
	loads->passing = NLI_NEW(struct nli_load, loads->routes.switch_count);
	return loads->passing ? 0 : -ENOMEM;
}

void nli_loads_release(struct nli_loads *loads)
{
	const struct nli_sparse_loads *const all[] = { &loads->ports, &loads->lost, &loads->waiting,
						       &loads->unrouted, &loads->adaptive };

	for (size_t i = 0; i < NLI_COUNT(all); i++) {
		free(all[i]->loads);
		free(all[i]->used);
	}
	free(loads->passing);
	nli_lid_routes_release(&loads->routes);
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
						 struct nli_load load,
						 enum netloc_route_status of_static)
{
	uint32_t to = loads->routes.routing.to;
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
static void route_leaf(struct nli_loads *loads, uint32_t position)
{
	const struct netloc_fabric *fabric = loads->fabric;
	const struct nli_lid_hop *hop = &loads->routes.hops[position];
	struct nli_load load = loads->waiting.loads[position];
	enum netloc_route_status status = NETLOC_ROUTE_NO_TABLE;
	uint32_t to = loads->routes.routing.to;

	if (nli_summary(fabric)->tables) {
		nli_lid_routes_follow_from(&loads->routes, position);
		status = hop->status;
	}
	if (loads->is_adaptive)
		status = route_adaptively(loads, hop->node, load, status);
	if (status == NETLOC_ROUTE_OK && loads->is_adaptive)
		return;
	if (status == NETLOC_ROUTE_OK) {
		loads->passing[position] = load;
		count_switches(loads, load, hop->length);
	} else if (status == NETLOC_ROUTE_NO_TABLE && nli_next_switch(fabric, to) != NLI_NONE) {
		sparse_add(&loads->ports, nli_port(fabric, to)->peer, load);
		sparse_add(&loads->unrouted, hop->node, load);
		add(&loads->totals.estimated, load);
	} else {
		sparse_add(&loads->lost, hop->node, load);
		sparse_add(&loads->lost, nli_port(fabric, to)->node, load);
		add(&loads->totals.broken, load);
	}
}

/* Routes that meet go on together. Backwards, a switch comes after those that send to it. */
static void route_waiting(struct nli_loads *loads)
{
	const struct nli_lid_routes *routes = &loads->routes;

	for (uint32_t i = 0; i < loads->waiting.used_count; i++)
		route_leaf(loads, loads->waiting.used[i]);
	for (uint32_t i = routes->order_count; !loads->is_adaptive && i--;) {
		const struct nli_lid_hop *hop = &routes->hops[routes->order[i]];
		struct nli_load *load = &loads->passing[routes->order[i]];

		if (!(load->flows > 0))
			continue;
		sparse_add(&loads->ports, hop->out, *load);
		if (hop->next != NLI_NONE)
			add(&loads->passing[hop->next], *load);
		*load = (struct nli_load){ 0 };
	}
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
	struct nli_distances *distances = &loads->shortest.distances;

	if (!loads->unrouted.used_count)
		return;
	nli_routing_set_destination(&loads->shortest, loads->routes.routing.to, 0);
	for (uint32_t i = 0; i < loads->unrouted.used_count; i++) {
		uint32_t leaf = loads->unrouted.used[i];

		nli_distances_extend(distances, leaf);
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
	bool is_new_leaf = nli_peer_node(loads->fabric, to) !=
			   nli_peer_node(loads->fabric, loads->routes.routing.to);

	if (is_new_leaf)
		spread_unrouted(loads);
	if (loads->is_adaptive && (is_new_leaf || loads->paths.routing.is_by_lid)) {
		spread_adaptive(loads);
		nli_adaptive_paths_aim(&loads->paths, to, lid);
	}
	nli_lid_routes_aim(&loads->routes, to, lid);
}

static void empty_waiting(struct nli_loads *loads)
{
	route_waiting(loads);
	for (; loads->further_count; loads->further_count--) {
		set_destination(loads, *loads->further++);
		route_waiting(loads);
	}
	sparse_clear(&loads->waiting);
}

void nli_loads_add_to_each(struct nli_loads *loads, uint32_t from, const uint32_t *to,
			   uint32_t count, struct nli_load load)
{
	struct nli_load sent = { load.volume * count, load.flows * count };
	uint32_t leaf = from == NLI_NONE ? NLI_NONE : loads->routes.leads_to[from];

	add(&loads->totals.all, sent);
	if (*to == NLI_NONE || (leaf == NLI_NONE && nli_port(loads->fabric, from)->peer != *to)) {
		add(&loads->totals.broken, sent);
		return;
	}
	if (*to != loads->routes.routing.to) {
		empty_waiting(loads);
		set_destination(loads, *to);
	}
	loads->further = to + 1;
	loads->further_count = count - 1;
	sparse_add(&loads->ports, from, sent);
	if (leaf != NLI_NONE)
		sparse_add(&loads->waiting, leaf, load);
}

void nli_loads_add(struct nli_loads *loads, uint32_t from, uint32_t to, struct nli_load load)
{
	nli_loads_add_to_each(loads, from, &to, 1, load);
}

void nli_loads_share(struct nli_loads *loads, const uint32_t *ports, uint32_t count)
{
	struct nli_load *first = &loads->ports.loads[*ports];

	*first = (struct nli_load){ first->volume / count, first->flows / count };
	for (uint32_t i = 1; i < count && first->flows > 0; i++)
		sparse_add(&loads->ports, ports[i], *first);
}

void nli_loads_finish(struct nli_loads *loads)
{
	empty_waiting(loads);
	spread_unrouted(loads);
	spread_adaptive(loads);
}
