/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/query/shape.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/query/host-path.h"
#include "netloc/query/lid-routes.h"

/* Do most hosts have their rails on several leaves? */
static bool has_rail_leaves(const struct netloc_fabric *fabric)
{
	uint32_t spread = 0, named = 0;

	NLI_EACH_HOST(fabric, host) {
		bool differs = false;

		for (unsigned i = 1; i < nli_host(fabric, host)->port_count; i++) {
			uint32_t leaf = nli_peer_node(fabric, nli_host_port(fabric, host, i));

			differs |= leaf != NLI_NONE && leaf != nli_host_leaf(fabric, host);
		}
		named += nli_host(fabric, host)->named;
		spread += differs;
	}
	return 2 * spread > named;
}

static void classify_tree(const struct netloc_fabric *fabric, struct nli_shape *shape)
{
	unsigned tops = 0;

	NLI_EACH_NODE(fabric, node)
		tops += nli_node(fabric, node)->tier + 1 == nli_summary(fabric)->tiers;
	shape->kind = tops > 1 ? "fat-tree" : "tree";
	if (has_rail_leaves(fabric))
		strcpy(shape->detail.text, "with a leaf per rail");
}

/* How many switches lie at each distance from one of them. */
struct histogram {
	uint32_t counts[NLI_HOPS_MAX];
};

/* Of a switch, in searches from 64 others at once: a bit for each. */
struct arrivals {
	uint64_t ever, last, now;
};

/* A distance is the same both ways, so each switch counts the searches that reach it. */
static void search_together(const struct nli_distances *distances, uint32_t first,
			    struct arrivals *arrivals, struct histogram *histograms)
{
	const uint32_t *switches = distances->queue;

	for (uint32_t i = 0; i < distances->count; i++)
		arrivals[switches[i]] =
			(struct arrivals){ .now = i - first < 64 ? UINT64_C(1) << (i - first) : 0 };
	for (uint32_t depth = 0, reached = 1; reached; depth++) {
		reached = 0;
		for (uint32_t i = 0; i < distances->count; i++) {
			struct arrivals *own = &arrivals[switches[i]];

			own->last = own->now & ~own->ever;
			own->ever |= own->now;
		}
		for (uint32_t i = 0; i < distances->count; i++) {
			uint32_t node = switches[i];
			uint64_t last = arrivals[node].last;

			if (!last)
				continue;
			reached++;
			histograms[i].counts[NLI_MIN(depth, NLI_HOPS_MAX - 1)] +=
				(uint32_t)__builtin_popcountll(last);
			for (uint32_t j = distances->first[node]; j < distances->first[node + 1];
			     j++)
				arrivals[distances->neighbours[j]].now |= last;
		}
	}
}

/* Returns whether all switches are connected and have the same histogram, or -ENOMEM. */
static int find_histogram(struct nli_distances *distances, struct histogram *histogram)
{
	const struct netloc_fabric *fabric = distances->fabric;
	struct arrivals *arrivals = NLI_NEW(struct arrivals, nli_node_count(fabric));
	struct histogram *all = NLI_NEW(struct histogram, distances->switch_count);
	int rc = arrivals && all ? 1 : -ENOMEM;
	uint32_t root = 0;

	while (root < nli_node_count(fabric) && !nli_is_switch(fabric, root))
		root++;
	nli_distances_from_port(distances, nli_node(fabric, root)->first_port);
	if (rc > 0)
		rc = distances->count == distances->switch_count;
	for (uint32_t i = 0; rc > 0 && i < distances->count; i++)
		rc = distances->first[distances->queue[i] + 1] -
			     distances->first[distances->queue[i]] ==
		     distances->first[root + 1] - distances->first[root];
	for (uint32_t first = 0; rc > 0 && first < distances->count; first += 64)
		search_together(distances, first, arrivals, all);
	for (uint32_t i = 0; rc > 0 && i < distances->count; i++)
		rc = !memcmp(&all[i], all, sizeof(*all));
	if (rc > 0)
		*histogram = *all;
	free(arrivals);
	free(all);
	return rc;
}

/* That of a torus with one more dimension. */
static struct histogram add_dimension(const struct histogram *histogram, uint32_t size)
{
	struct histogram product = { 0 };

	for (uint32_t step = 0; step < size; step++)
		for (uint32_t i = 0; i < NLI_HOPS_MAX; i++)
			product.counts[NLI_MIN(i + NLI_MIN(step, size - step), NLI_HOPS_MAX - 1)] +=
				histogram->counts[i];
	return product;
}

/* Try the ways to split `rest` into sizes of at most `largest`, and write the one that fits. */
/* NOLINTNEXTLINE(misc-no-recursion): each level divides `rest`. */
static bool fit_torus(const struct histogram *wanted, const struct histogram *so_far, uint32_t rest,
		      uint32_t largest, struct nli_label *sizes)
{
	size_t length = strlen(sizes->text);

	if (rest == 1 || so_far->counts[1] >= wanted->counts[1])
		return rest == 1 && !memcmp(wanted, so_far, sizeof(*wanted));
	for (uint32_t size = NLI_MIN(rest, largest); size > 1; size--) {
		struct histogram next;

		if (rest % size)
			continue;
		next = add_dimension(so_far, size);
		snprintf(sizes->text + length, sizeof(sizes->text) - length, "%s%u",
			 length ? "x" : "", size);
		if (fit_torus(wanted, &next, rest / size, size, sizes))
			return true;
	}
	sizes->text[length] = '\0';
	return false;
}

/* Full meshes of one size, with no switch more than three cables from another. */
static bool is_dragonfly(struct nli_distances *distances, const struct nli_host_path *paths,
			 struct nli_shape *shape)
{
	const struct netloc_fabric *fabric = distances->fabric;
	uint32_t groups = 1, size = 0, members = 1, hosts = nli_host_count(fabric);

	for (uint32_t i = 1; i <= hosts; i++) {
		unsigned shared = i < hosts ? nli_host_path_shared(&paths[i - 1], &paths[i]) : 1;

		if (paths[i - 1].levels != 3 || !shared || (shared == 1 && size && members != size))
			return false;
		members += shared == 2;
		if (shared > 1)
			continue;
		nli_distances_from_port(distances, nli_host_port(fabric, paths[i - 1].host, 0));
		if (!distances->count ||
		    distances->depth[distances->queue[distances->count - 1]] > 4)
			return false;
		groups += i < hosts;
		size = members;
		members = 1;
	}
	if (size > 2)
		snprintf(shape->detail.text, sizeof(shape->detail.text), "%u groups of %u switches",
			 groups, size);
	return size > 2;
}

static int classify_mesh(const struct netloc_fabric *fabric, struct nli_shape *shape)
{
	uint32_t switches = nli_summary(fabric)->nodes_of_kind[NLI_KIND_SWITCH];
	struct nli_host_path *paths = nli_host_paths_new(fabric);
	struct histogram histogram = { 0 };
	struct nli_distances distances;
	int rc = !nli_distances_init(&distances, fabric) && paths
			 ? find_histogram(&distances, &histogram)
			 : -ENOMEM;
	bool is_uniform = rc > 0;

	if (is_uniform && histogram.counts[1] == switches - 1)
		shape->kind = "full-mesh";
	else if (is_uniform && histogram.counts[1] == 2)
		shape->kind = "ring";
	else if (is_uniform && fit_torus(&histogram, &(struct histogram){ { 1 } }, switches,
					 switches, &shape->detail))
		shape->kind = "torus";
	else if (rc >= 0 && is_dragonfly(&distances, paths, shape))
		shape->kind = "dragonfly";
	else
		shape->kind = "irregular";
	nli_distances_release(&distances);
	free(paths);
	return NLI_MIN(rc, 0);
}

int nli_shape_find(const struct netloc_fabric *fabric, struct nli_shape *shape)
{
	uint32_t switches = nli_summary(fabric)->nodes_of_kind[NLI_KIND_SWITCH];

	*shape = (struct nli_shape){ .kind = switches ? "single-switch" : "no-switch" };
	if (switches > 1 && nli_summary(fabric)->tiers < 2)
		return classify_mesh(fabric, shape);
	if (switches > 1)
		classify_tree(fabric, shape);
	return 0;
}

struct nli_oversubscription nli_tier_oversubscription(const struct netloc_fabric *fabric,
						      unsigned tier)
{
	struct nli_oversubscription ratio = { 0 };
	double all_down = 0, all_up = 0;

	NLI_EACH_NODE(fabric, node) {
		double down = 0, up = 0;

		if (nli_node(fabric, node)->tier != tier)
			continue;
		NLI_EACH_PORT(fabric, node, port) {
			const struct nli_node *peer = nli_node(fabric, nli_peer_node(fabric, port));

			if (peer->kind != NLI_KIND_ADAPTER &&
			    (peer->tier == NLI_NO_TIER || peer->tier == tier))
				continue;
			if (!nli_cable_mbps(fabric, port))
				return (struct nli_oversubscription){ 0 };
			if (nli_is_uplink(fabric, port))
				up += nli_cable_mbps(fabric, port);
			else
				down += nli_cable_mbps(fabric, port);
		}
		all_down += down;
		all_up += up;
		if (up > 0)
			ratio.worst = NLI_MAX(ratio.worst, down / up);
	}
	ratio.whole = all_up > 0 ? all_down / all_up : 0;
	return ratio;
}

int nli_route_lengths(const struct netloc_fabric *fabric, uint64_t counts[NLI_HOPS_MAX + 1])
{
	struct nli_lid_routes routes;
	int rc = nli_lid_routes_init(&routes, fabric, NLI_ROUTING_TABLES);

	memset(counts, 0, (NLI_HOPS_MAX + 1) * sizeof(*counts));
	for (uint32_t i = 0; !rc && nli_summary(fabric)->tables && i < routes.port_count; i++) {
		const struct nli_port *port = nli_port(fabric, routes.ports[i]);

		if (!port->lid)
			continue;
		nli_lid_routes_follow(&routes, routes.ports[i], port->lid);
		for (uint32_t j = 0; j < routes.order_count; j++) {
			const struct nli_lid_hop *hop = &routes.hops[routes.order[j]];

			if (hop->status == NETLOC_ROUTE_OK)
				counts[NLI_MIN(hop->length, NLI_HOPS_MAX)] += hop->starting;
		}
	}
	nli_lid_routes_release(&routes);
	return rc;
}
