/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/query/adaptive-paths.h"

#include <stdlib.h>

/* What is broken is worse than what is unknown. Only a loop has no last switch, so it is worst. */
static const uint8_t badness[] = {
	[NETLOC_ROUTE_OK] = 0,		[NETLOC_ROUTE_NO_TABLE] = 1,
	[NETLOC_ROUTE_NO_LID] = 2,	[NETLOC_ROUTE_LINK_DOWN] = 3,
	[NETLOC_ROUTE_UNREACHABLE] = 4, [NETLOC_ROUTE_WRONG_DESTINATION] = 5,
	[NETLOC_ROUTE_LOOP] = 6,
};

int nli_adaptive_paths_init(struct nli_adaptive_paths *paths, const struct netloc_fabric *fabric)
{
	uint32_t nodes = nli_node_count(fabric);

	*paths = (struct nli_adaptive_paths){
		.steps = NLI_NEW(struct nli_path_step, nodes),
		.choices = NLI_NEW(uint16_t, nodes),
		.order = nli_indices_new(nodes),
		.mbps = nli_indices_new(nli_port_count(fabric)),
	};
	if (nli_routing_init(&paths->routing, fabric, NLI_ROUTING_ADAPTIVE) < 0)
		return -ENOMEM;
	return paths->steps && paths->choices && paths->order && paths->mbps ? 0 : -ENOMEM;
}

void nli_adaptive_paths_release(struct nli_adaptive_paths *paths)
{
	nli_routing_release(&paths->routing);
	free(paths->steps);
	free(paths->choices);
	free(paths->order);
	free(paths->mbps);
}

void nli_adaptive_paths_aim(struct nli_adaptive_paths *paths, uint32_t to, unsigned lid)
{
	nli_routing_set_destination(&paths->routing, to, lid);
	paths->generation++;
	paths->count = 0;
}

static uint32_t slower(uint32_t a, uint32_t b)
{
	return a && b ? NLI_MIN(a, b) : a | b;
}

static uint32_t mbps_of(struct nli_adaptive_paths *paths, uint32_t port)
{
	if (paths->mbps[port] == NLI_NONE)
		paths->mbps[port] = nli_cable_mbps(paths->routing.fabric, port);
	return paths->mbps[port];
}

/* A port of a switch, by its number and its index. */
struct branch {
	unsigned number;
	uint32_t out;
	bool is_static;
};

static inline void add_branch(struct nli_adaptive_paths *paths, uint32_t node, struct branch branch,
			      const struct nli_path_step *rest)
{
	unsigned number = branch.number;
	struct nli_path_step *step = &paths->steps[node];
	uint32_t mbps = number ? mbps_of(paths, branch.out) : 0;
	int order = NLI_ORDER(badness[rest->status], badness[step->status]);

	if (!step->port_count || order > 0 || (!order && branch.is_static)) {
		step->status = rest->status;
		paths->choices[node] = (uint16_t)number;
	}
	nli_port_set_add(&step->ports, (uint8_t)number);
	step->port_count++;
	step->paths += rest->paths;
	step->length = (uint8_t)NLI_MAX(step->length, rest->length + 1);
	step->slowest_mbps = slower(step->slowest_mbps, slower(mbps, rest->slowest_mbps));
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than NLI_HOPS_MAX. */
static const struct nli_path_step *visit(struct nli_adaptive_paths *paths, uint32_t node,
					 unsigned depth)
{
	static const struct nli_path_step loop = { .status = NETLOC_ROUTE_LOOP };
	static const struct nli_path_step arrived = { .paths = 1 };
	static const struct nli_path_step astray = { .status = NETLOC_ROUTE_WRONG_DESTINATION };
	const struct netloc_fabric *fabric = paths->routing.fabric;
	const struct nli_node *record = nli_node(fabric, node);
	struct nli_path_step *step = &paths->steps[node];
	struct nli_next_hops hops;
	unsigned entry;

	if (step->generation == paths->generation)
		return step->is_open ? &loop : step;
	if (depth == NLI_HOPS_MAX)
		return &loop;
	*step = (struct nli_path_step){ .generation = paths->generation,
					.length = 1,
					.is_open = true };
	step->status = nli_next_hops(&paths->routing, record, &hops);
	paths->choices[node] = hops.numbers[0];
	entry = nli_table_entry(fabric, record, paths->routing.lid);
	for (unsigned i = 0; i < hops.count; i++) {
		unsigned number = hops.numbers[i];
		uint32_t out = nli_node_port(record, number), next = nli_next_switch(fabric, out);
		uint32_t end = number ? nli_port(fabric, out)->peer : out;
		struct branch branch = { number, out, number == entry };

		if (next != NLI_NONE)
			add_branch(paths, node, branch, visit(paths, next, depth + 1));
		else if (number && !nli_carries_data(nli_port(fabric, out)))
			nli_port_set_add(&step->dead, (uint8_t)number);
		else
			add_branch(paths, node, branch,
				   end == paths->routing.to ? &arrived : &astray);
	}
	if (hops.count && !step->port_count)
		step->status = NETLOC_ROUTE_LINK_DOWN;
	step->is_open = false;
	paths->order[paths->count++] = node;
	return step;
}

const struct nli_path_step *nli_adaptive_paths_follow(struct nli_adaptive_paths *paths,
						      uint32_t node)
{
	return visit(paths, node, 0);
}

void nli_adaptive_paths_route(struct nli_adaptive_paths *paths, uint32_t from,
			      struct nli_route *route)
{
	const struct netloc_fabric *fabric = paths->routing.fabric;
	const struct nli_port *source = nli_port(fabric, from);
	uint32_t first = source->number ? nli_next_switch(fabric, from) : source->node;
	struct nli_routing chosen = paths->routing;

	if (first != NLI_NONE && (from != chosen.to || !source->number))
		visit(paths, first, 0);
	chosen.choices = paths->choices;
	nli_route_follow(&chosen, from, route);
}
