/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/model/route.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/model/adaptive.h"

const char *const nli_route_status_names[] = {
	"ok",	     "no-lid",	     "no-table",	  "unreachable",
	"link-down", "routing-loop", "wrong-destination", NULL,
};

const char *const nli_route_reasons[] = {
	[NETLOC_ROUTE_OK] = "",
	[NETLOC_ROUTE_NO_LID] = "the destination has no LID",
	[NETLOC_ROUTE_NO_TABLE] = "the source lacks the table entry",
	[NETLOC_ROUTE_UNREACHABLE] = "the table has no route",
	[NETLOC_ROUTE_LINK_DOWN] = "there is no active link",
	[NETLOC_ROUTE_LOOP] = "the packet has been before, so that it loops",
	[NETLOC_ROUTE_WRONG_DESTINATION] = "the packet does not belong",
};

/* `depth` tells meanwhile which switch has listed a node last. */
static void list_neighbours(struct nli_distances *distances)
{
	const struct netloc_fabric *fabric = distances->fabric;
	uint32_t count = 0;

	NLI_EACH_NODE(fabric, node) {
		distances->first[node] = count;
		if (!nli_is_switch(fabric, node))
			continue;
		distances->switch_count++;
		NLI_EACH_PORT(fabric, node, port) {
			uint32_t peer = nli_peer_node(fabric, port);

			if (!nli_is_switch(fabric, peer) || count == nli_port_count(fabric))
				continue;
			distances->peers[port] = peer;
			if (peer == node || distances->depth[peer] == node)
				continue;
			distances->depth[peer] = node;
			distances->neighbours[count++] = peer;
		}
	}
	distances->first[nli_node_count(fabric)] = count;
	memset(distances->depth, 0xff, nli_node_count(fabric) * sizeof(*distances->depth));
}

int nli_distances_init(struct nli_distances *distances, const struct netloc_fabric *fabric)
{
	uint32_t nodes = nli_node_count(fabric);

	*distances =
		(struct nli_distances){ fabric,
					nli_indices_new(nodes),
					nli_indices_new(nodes),
					.peers = nli_indices_new(nli_port_count(fabric)),
					.neighbours = NLI_NEW(uint32_t, nli_port_count(fabric)),
					.first = NLI_NEW(uint32_t, (size_t)nodes + 1) };
	if (!distances->depth || !distances->queue || !distances->peers || !distances->neighbours ||
	    !distances->first)
		return -ENOMEM;
	list_neighbours(distances);
	return 0;
}

void nli_distances_release(struct nli_distances *distances)
{
	free(distances->depth);
	free(distances->queue);
	free(distances->peers);
	free(distances->neighbours);
	free(distances->first);
}

static void clear(struct nli_distances *distances)
{
	while (distances->count)
		distances->depth[distances->queue[--distances->count]] = NLI_NONE;
	distances->searched = 0;
}

static void begin_at(struct nli_distances *distances, uint32_t node)
{
	if (nli_distance(distances, node) != NLI_NONE || !nli_is_switch(distances->fabric, node))
		return;
	distances->depth[node] = 1;
	distances->queue[distances->count++] = node;
}

void nli_distances_extend(struct nli_distances *distances, uint32_t node)
{
	uint32_t *restrict depth = distances->depth, *restrict queue = distances->queue;
	uint32_t count = distances->count, searched = distances->searched;

	while (searched < count && count < distances->switch_count &&
	       (node == NLI_NONE || depth[node] == NLI_NONE)) {
		uint32_t at = queue[searched++], further = depth[at] + 1;
		const uint32_t *end = distances->neighbours + distances->first[at + 1];

		for (const uint32_t *next = distances->neighbours + distances->first[at];
		     next < end; next++)
			if (depth[*next] == NLI_NONE) {
				depth[*next] = further;
				queue[count++] = *next;
			}
	}
	distances->count = count;
	distances->searched = searched;
}

/* The switch that a port is on, or else the node that it is cabled to. */
static uint32_t switch_of(const struct netloc_fabric *fabric, uint32_t port)
{
	uint32_t node = nli_port(fabric, port)->node;

	return nli_is_switch(fabric, node) ? node : nli_peer_node(fabric, port);
}

void nli_distances_from_port(struct nli_distances *distances, uint32_t port)
{
	clear(distances);
	begin_at(distances, switch_of(distances->fabric, port));
	nli_distances_extend(distances, NLI_NONE);
}

void nli_distances_from_host(struct nli_distances *distances, uint32_t host)
{
	const struct netloc_fabric *fabric = distances->fabric;

	clear(distances);
	for (unsigned i = 0; i < nli_host(fabric, host)->port_count; i++)
		begin_at(distances, nli_peer_node(fabric, nli_host_port(fabric, host, i)));
	nli_distances_extend(distances, NLI_NONE);
}

int nli_routing_choice_parse(const char *text, enum nli_routing_choice *choice,
			     struct netloc_error *err)
{
	static const char *const names[] = { "tables", "adaptive", NULL };
	int position = text ? nli_choice_find(names, text) : -1;

	if (text && position < 0)
		return nli_fail(err, -EINVAL, "--routing takes tables or adaptive, not '%s'", text);
	*choice = NLI_BY_TABLES + position;
	return 0;
}

int nli_routing_init(struct nli_routing *routing, const struct netloc_fabric *fabric,
		     enum nli_routing_kind kind)
{
	*routing = (struct nli_routing){ fabric, kind, .to = NLI_NONE, .last_switch = NLI_NONE };
	if (kind == NLI_ROUTING_ADAPTIVE && nli_adaptive_init(routing) < 0)
		return -ENOMEM;
	return kind == NLI_ROUTING_TABLES ? 0 : nli_distances_init(&routing->distances, fabric);
}

void nli_routing_release(struct nli_routing *routing)
{
	nli_distances_release(&routing->distances);
	free(routing->directions);
}

void nli_routing_set_destination(struct nli_routing *routing, uint32_t to, unsigned lid)
{
	routing->to = to;
	routing->lid = lid;
	if (routing->kind == NLI_ROUTING_TABLES ||
	    routing->last_switch == switch_of(routing->fabric, to))
		return;
	routing->last_switch = switch_of(routing->fabric, to);
	clear(&routing->distances);
	if (routing->kind == NLI_ROUTING_ADAPTIVE) {
		nli_adaptive_search(routing);
		return;
	}
	begin_at(&routing->distances, routing->last_switch);
	if (!routing->is_lazy)
		nli_distances_extend(&routing->distances, NLI_NONE);
}

/* The switch that a packet reaches by a port, or NLI_NONE. */
static inline uint32_t switch_behind(const struct nli_routing *routing, uint32_t port)
{
	uint32_t peer;

	if (routing->kind != NLI_ROUTING_SHORTEST)
		return nli_next_switch(routing->fabric, port);
	peer = nli_peer_node(routing->fabric, port);
	return nli_is_switch(routing->fabric, peer) ? peer : NLI_NONE;
}

static void shortest_next_hops(const struct nli_routing *routing, const struct nli_node *node,
			       struct nli_next_hops *hops)
{
	const struct netloc_fabric *fabric = routing->fabric;
	const struct nli_node *records = nli_items(fabric, NLI_SECTION_NODES);
	const uint32_t *depth = routing->distances.depth, *behind = routing->distances.peers;
	unsigned count = 0, last = NLI_MIN(node->last_port, NLI_PORT_MAX);
	uint32_t nodes = nli_node_count(fabric), nearest = NLI_NONE - 1,
		 ports = nli_port_count(fabric);

	if (routing->kind != NLI_ROUTING_SHORTEST) {
		behind = nli_items(fabric, NLI_SECTION_NEXT_SWITCH);
		ports = nli_count(fabric, NLI_SECTION_NEXT_SWITCH);
	}
	if ((uint64_t)node->first_port + last >= ports)
		last = 0;
	hops->numbers[0] = NLI_ENTRY_NO_ROUTE;
	for (unsigned number = 1; number <= last; number++) {
		uint32_t next = behind[node->first_port + number];

		if (next >= nodes || depth[next] > nearest)
			continue;
		if (routing->kind == NLI_ROUTING_SHORTEST_UP && !nli_is_above(&records[next], node))
			continue;
		if (routing->kind == NLI_ROUTING_ADAPTIVE &&
		    !nli_adaptive_allows(routing, (uint32_t)(node - records), next))
			continue;
		if (depth[next] < nearest)
			count = 0;
		nearest = depth[next];
		hops->numbers[count++] = (uint16_t)number;
	}
	hops->count = count;
}

static enum netloc_route_status one_hop(unsigned number, struct nli_next_hops *hops)
{
	hops->numbers[0] = (uint16_t)number;
	hops->count = 1;
	return NETLOC_ROUTE_OK;
}

static enum netloc_route_status group_next_hops(const struct nli_routing *routing,
						const struct nli_node *node,
						struct nli_next_hops *hops)
{
	const struct nli_ar_group *group = nli_table_ar_group(routing->fabric, node, routing->lid);

	if (!group || !routing->lid)
		return nli_table_next_hops(routing, node, hops);
	hops->count = 0;
	hops->numbers[0] = NLI_ENTRY_NO_ROUTE;
	NLI_EACH_NUMBER(&group->ports, number)
		hops->numbers[hops->count++] = (uint16_t)number;
	return NETLOC_ROUTE_OK;
}

enum netloc_route_status nli_other_next_hops(const struct nli_routing *routing,
					     const struct nli_node *node,
					     struct nli_next_hops *hops)
{
	const struct netloc_fabric *fabric = routing->fabric;
	uint32_t index = (uint32_t)(node - nli_node(fabric, 0));

	if (routing->choices && routing->choices[index] <= NLI_PORT_MAX)
		return one_hop(routing->choices[index], hops);
	if (routing->is_by_lid && !nli_adaptive_is_modelled(fabric, index))
		return group_next_hops(routing, node, hops);
	/* The last switch sends by the destination's cable, or by its port 0 to itself. */
	if (index == routing->last_switch)
		return one_hop(nli_port(fabric, nli_port(fabric, routing->to)->peer)->number, hops);
	shortest_next_hops(routing, node, hops);
	return hops->count ? NETLOC_ROUTE_OK : NETLOC_ROUTE_UNREACHABLE;
}

static bool has_crossed(const struct nli_route *route, uint32_t node)
{
	for (unsigned i = 0; i < route->hop_count; i++)
		if (route->hops[i].node == node)
			return true;
	return false;
}

static inline enum netloc_route_status arrive(const struct nli_routing *routing, uint32_t port)
{
	return port == routing->to ? NETLOC_ROUTE_OK : NETLOC_ROUTE_WRONG_DESTINATION;
}

/* Send by a port that leads to no switch. */
static inline enum netloc_route_status deliver(const struct nli_routing *routing, uint32_t out,
					       struct nli_route *route)
{
	const struct nli_port *port = nli_port(routing->fabric, out);

	if (!nli_carries_data(port) &&
	    (routing->kind != NLI_ROUTING_SHORTEST || port->peer == NLI_NONE))
		return NETLOC_ROUTE_LINK_DOWN;
	route->cables[route->cable_count++] = out;
	return arrive(routing, port->peer);
}

/* `restrict` lets the compiler keep the image's sections in registers. */
static inline enum netloc_route_status forward(const struct nli_routing *routing, uint32_t from,
					       struct nli_route *restrict route)
{
	const struct nli_port *source = nli_port(routing->fabric, from);
	uint32_t at = source->node;

	if (source->number) {
		if (from == routing->to)
			return NETLOC_ROUTE_OK;
		at = switch_behind(routing, from);
		if (at == NLI_NONE)
			return deliver(routing, from, route);
		route->cables[route->cable_count++] = from;
	}
	for (;;) {
		const struct nli_node *node = nli_node(routing->fabric, at);
		unsigned number;
		enum netloc_route_status status = nli_next_hop(routing, node, &number);
		uint32_t out = nli_node_port(node, number);

		if (route->hop_count == NLI_HOPS_MAX || has_crossed(route, at))
			return NETLOC_ROUTE_LOOP;
		route->hops[route->hop_count++] = (struct nli_hop){ at, (uint16_t)number };
		if (status != NETLOC_ROUTE_OK)
			return status;
		if (number == 0)
			return arrive(routing, out);
		at = switch_behind(routing, out);
		if (at == NLI_NONE)
			return deliver(routing, out, route);
		route->cables[route->cable_count++] = out;
	}
}

void nli_route_follow(const struct nli_routing *routing, uint32_t from, struct nli_route *route)
{
	route->fabric = routing->fabric;
	route->kind = routing->kind;
	route->from = route->last_port = from;
	route->to = routing->to;
	route->hop_count = route->cable_count = 0;
	route->status = forward(routing, from, route);
	if (route->cable_count)
		route->last_port =
			nli_port(routing->fabric, route->cables[route->cable_count - 1])->peer;
	/* Where no cables lead to the destination, no switch is at fault. */
	if (routing->kind == NLI_ROUTING_SHORTEST && route->status != NETLOC_ROUTE_OK) {
		route->hop_count -= route->status == NETLOC_ROUTE_UNREACHABLE;
		route->status = NETLOC_ROUTE_UNREACHABLE;
	}
}

__attribute__((flatten)) void nli_route_walk(const struct netloc_fabric *fabric, uint32_t from,
					     uint32_t to, unsigned lid, struct nli_route *route)
{
	const struct nli_routing routing = { fabric, NLI_ROUTING_TABLES, to, .lid = lid };

	nli_route_follow(&routing, from, route);
}

/* Each hop of a walk waits for memory. Taken hop by hop, the waits of many walks overlap. */
void nli_routes_fetch(const struct netloc_fabric *fabric, const uint32_t *from, const uint32_t *to,
		      unsigned count)
{
	const uint8_t *entries = nli_items(fabric, NLI_SECTION_TABLES);
	struct {
		const struct nli_node *node;
		uint32_t out;
		unsigned lid;
	} walks[NLI_ROUTES_FETCHED];

	for (unsigned i = 0; i < count; i++) {
		__builtin_prefetch(nli_port(fabric, from[i]));
		walks[i].out = from[i];
		walks[i].lid = nli_port(fabric, to[i])->lid;
	}
	for (unsigned hop = 0; count && hop < NLI_HOPS_MAX; hop++) {
		unsigned kept = 0;

		for (unsigned i = 0; i < count; i++) {
			const struct nli_node *node =
				nli_node(fabric, nli_next_switch(fabric, walks[i].out));

			if (walks[i].lid >= node->table_size ||
			    (uint64_t)node->table_offset + walks[i].lid >=
				    nli_count(fabric, NLI_SECTION_TABLES)) {
				__builtin_prefetch(nli_port(fabric, walks[i].out));
				continue;
			}
			__builtin_prefetch(entries + node->table_offset + walks[i].lid);
			walks[kept].node = node;
			walks[kept++].lid = walks[i].lid;
		}
		count = kept;
		for (unsigned i = 0; i < count; i++)
			walks[i].out =
				nli_node_port(walks[i].node,
					      nli_table_entry(fabric, walks[i].node, walks[i].lid));
	}
}

int nli_route_find(const struct netloc_fabric *fabric, enum nli_routing_kind kind, uint32_t from,
		   uint32_t to, unsigned lid, struct nli_route *route)
{
	struct nli_routing routing;
	int rc = nli_routing_init(&routing, fabric, kind);

	if (!rc) {
		nli_routing_set_destination(&routing, to, lid);
		nli_route_follow(&routing, from, route);
	}
	nli_routing_release(&routing);
	return rc;
}

int nli_route_slowest(const struct nli_route *route)
{
	uint32_t least = UINT32_MAX;
	int slowest = -1;

	for (unsigned i = 0; i < route->cable_count; i++) {
		uint32_t mbps = nli_cable_mbps(route->fabric, route->cables[i]);

		if (mbps && mbps < least) {
			least = mbps;
			slowest = (int)i;
		}
	}
	return slowest;
}
