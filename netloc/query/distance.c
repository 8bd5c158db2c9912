/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/query/distance.h"

#include <stdlib.h>

int nli_distances_init(struct nli_distances *distances, const struct netloc_fabric *fabric)
{
	uint32_t nodes = nli_count(fabric, NLI_SECTION_NODES);

	*distances =
		(struct nli_distances){ fabric, nli_indices_new(nodes), nli_indices_new(nodes), 0 };
	return distances->depth && distances->queue ? 0 : -ENOMEM;
}

void nli_distances_release(struct nli_distances *distances)
{
	free(distances->depth);
	free(distances->queue);
}

static void forget(struct nli_distances *distances)
{
	while (distances->count)
		distances->depth[distances->queue[--distances->count]] = NLI_NONE;
}

static void reach(struct nli_distances *distances, uint32_t node, uint32_t depth)
{
	if (!nli_is_switch(distances->fabric, node) || distances->depth[node] != NLI_NONE)
		return;
	distances->depth[node] = depth;
	distances->queue[distances->count++] = node;
}

static void spread(struct nli_distances *distances)
{
	for (uint32_t i = 0; i < distances->count; i++) {
		uint32_t node = distances->queue[i];

		NLI_EACH_PORT(distances->fabric, node, port)
			reach(distances, nli_peer_node(distances->fabric, port),
			      distances->depth[node] + 1);
	}
}

static uint32_t depth_of(const struct nli_distances *distances, uint32_t node)
{
	return nli_is_switch(distances->fabric, node) ? distances->depth[node] : NLI_NONE;
}

void nli_distances_from_port(struct nli_distances *distances, uint32_t port)
{
	uint32_t node = nli_port(distances->fabric, port)->node;

	forget(distances);
	reach(distances,
	      nli_is_switch(distances->fabric, node) ? node
						     : nli_peer_node(distances->fabric, port),
	      1);
	spread(distances);
}

static void search_from_host(struct nli_distances *distances, uint32_t host)
{
	const struct netloc_fabric *fabric = distances->fabric;

	forget(distances);
	for (unsigned i = 0; i < nli_host(fabric, host)->port_count; i++)
		reach(distances, nli_peer_node(fabric, nli_host_port(fabric, host, i)), 1);
	spread(distances);
}

/* The search was from `from`. Two hosts may also be cabled to each other. */
static int distance_to(const struct nli_distances *distances, uint32_t from, uint32_t to)
{
	const struct netloc_fabric *fabric = distances->fabric;
	uint32_t least = from == to ? 0 : NLI_NONE;

	for (unsigned i = 0; i < nli_host(fabric, to)->port_count && least; i++) {
		uint32_t peer = nli_peer_node(fabric, nli_host_port(fabric, to, i));

		least = nli_node(fabric, peer)->host == from
				? 0
				: NLI_MIN(least, depth_of(distances, peer));
	}
	return least == NLI_NONE ? -1 : (int)least;
}

static int compare_leaves(const struct netloc_fabric *fabric, uint32_t a, uint32_t b)
{
	unsigned count = nli_host(fabric, a)->port_count;
	int order = NLI_ORDER(count, nli_host(fabric, b)->port_count);

	for (unsigned i = 0; i < count && !order; i++)
		order = NLI_ORDER(nli_peer_node(fabric, nli_host_port(fabric, a, i)),
				  nli_peer_node(fabric, nli_host_port(fabric, b, i)));
	return order;
}

static int compare_rows(const void *a, const void *b, void *fabric)
{
	return compare_leaves(fabric, **(const uint32_t *const *)a, **(const uint32_t *const *)b);
}

/* Hosts on the same leaves share one search. */
int nli_host_distances(const struct netloc_fabric *fabric, const uint32_t *hosts, size_t count,
		       int *matrix)
{
	const uint32_t **rows = NLI_NEW(const uint32_t *, count);
	struct nli_distances distances;
	bool ok = !nli_distances_init(&distances, fabric) && rows;

	for (size_t i = 0; ok && i < count; i++)
		rows[i] = &hosts[i];
	nli_sort(rows, ok ? count : 0, sizeof(*rows), compare_rows, (void *)fabric);
	for (size_t i = 0; ok && i < count; i++) {
		int *row = matrix + (size_t)(rows[i] - hosts) * count;

		if (!i || compare_leaves(fabric, *rows[i - 1], *rows[i]))
			search_from_host(&distances, *rows[i]);
		for (size_t j = 0; j < count; j++)
			row[j] = distance_to(&distances, *rows[i], hosts[j]);
	}
	nli_distances_release(&distances);
	free(rows);
	return ok ? 0 : -ENOMEM;
}

/* The fastest port of a switch that leads a step nearer to `to`, where the search began. */
static uint32_t step_nearer(const struct nli_distances *distances, uint32_t node, uint32_t to)
{
	const struct netloc_fabric *fabric = distances->fabric;
	uint32_t best = NLI_NONE;

	NLI_EACH_PORT(fabric, node, port) {
		if (nli_port(fabric, port)->peer == to)
			return port;
		if (depth_of(distances, nli_peer_node(fabric, port)) < depth_of(distances, node) &&
		    (best == NLI_NONE ||
		     nli_cable_mbps(fabric, port) > nli_cable_mbps(fabric, best)))
			best = port;
	}
	return best;
}

static void cross(const struct netloc_fabric *fabric, struct nli_route *route, uint32_t port)
{
	route->cables[route->cable_count++] = port;
	route->last_port = nli_port(fabric, port)->peer;
}

static enum netloc_route_status descend(const struct nli_distances *distances, uint32_t to,
					struct nli_route *route)
{
	const struct netloc_fabric *fabric = distances->fabric;

	for (uint32_t node;
	     nli_is_switch(fabric, node = nli_port(fabric, route->last_port)->node);) {
		uint32_t out =
			node == nli_port(fabric, to)->node ? to : step_nearer(distances, node, to);

		if (out == NLI_NONE || route->hop_count == NLI_HOPS_MAX)
			return NETLOC_ROUTE_UNREACHABLE;
		route->hops[route->hop_count++] =
			(struct nli_hop){ node, nli_port(fabric, out)->number };
		if (out == to)
			return NETLOC_ROUTE_OK;
		cross(fabric, route, out);
	}
	return route->last_port == to ? NETLOC_ROUTE_OK : NETLOC_ROUTE_UNREACHABLE;
}

int nli_route_shortest(const struct netloc_fabric *fabric, uint32_t from, uint32_t to,
		       struct nli_route *route)
{
	const struct nli_port *source = nli_port(fabric, from);
	struct nli_distances distances;
	bool ok = !nli_distances_init(&distances, fabric);

	nli_route_begin(route, from);
	route->status = NETLOC_ROUTE_UNREACHABLE;
	if (from != to && source->peer != NLI_NONE)
		cross(fabric, route, from);
	if (ok) {
		nli_distances_from_port(&distances, to);
		route->status = descend(&distances, to, route);
	}
	nli_distances_release(&distances);
	return ok ? 0 : -ENOMEM;
}
