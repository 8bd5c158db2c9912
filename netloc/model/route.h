/* SPDX-License-Identifier: BSD-3-Clause */
/* Routings, the next hops that each gives a switch, and the route that a packet takes by them. */
#pragma once

#include "netloc/model/fabric.h"

/* The longest path that a subnet manager can configure has 63 cables. */
#define NLI_HOPS_MAX 64

extern const char *const nli_route_status_names[];
/* Why a route ends: each follows "it ends at PLACE, where". */
extern const char *const nli_route_reasons[];

/* A source that records no state lists only cables that work. */
static inline bool nli_carries_data(const struct nli_port *port)
{
	return port->peer != NLI_NONE &&
	       (port->state == NLI_STATE_ACTIVE || port->state == NLI_STATE_UNKNOWN);
}

/* The switch that a port has a working cable to, or NLI_NONE. */
static inline uint32_t nli_next_switch(const struct netloc_fabric *fabric, uint32_t port)
{
	return nli_index_at(fabric, NLI_SECTION_NEXT_SWITCH, port);
}

static inline bool nli_is_above(const struct nli_node *upper, const struct nli_node *lower)
{
	return upper->tier != NLI_NO_TIER && upper->tier > lower->tier;
}

/* Does this port of a switch lead to a higher tier? */
static inline bool nli_is_uplink(const struct netloc_fabric *fabric, uint32_t port)
{
	return nli_is_above(nli_node(fabric, nli_peer_node(fabric, port)),
			    nli_node(fabric, nli_port(fabric, port)->node));
}

/* Distances in switches crossed, along all cables. The arrays serve again for the next search. */
struct nli_distances {
	const struct netloc_fabric *fabric;
	uint32_t *depth; /* per node: 1 where the search began; NLI_NONE if not reached */
	uint32_t *queue; /* the switches reached, nearest first */
	uint32_t count;
	uint32_t searched; /* so many of those have added their neighbours */
	uint32_t switch_count;
	uint32_t *peers; /* per port of a switch: the switch on its cable, or NLI_NONE */
	uint32_t *neighbours; /* the switches next to each switch, each once */
	uint32_t *first; /* per node, and one more: where its neighbours begin */
};

/* Returns 0 or -ENOMEM. Release it in either case. */
int nli_distances_init(struct nli_distances *distances, const struct netloc_fabric *fabric);
void nli_distances_release(struct nli_distances *distances);
/* Search from a switch's own port, or from the switch that another port is cabled to. */
void nli_distances_from_port(struct nli_distances *distances, uint32_t port);
void nli_distances_from_host(struct nli_distances *distances, uint32_t host);
/* Go on with a lazy search until it has reached this switch, and so all that are nearer;
 * for NLI_NONE, to its end. */
void nli_distances_extend(struct nli_distances *distances, uint32_t node);

static inline uint32_t nli_distance(const struct nli_distances *distances, uint32_t node)
{
	uint32_t nodes = nli_node_count(distances->fabric);

	return node < nodes ? distances->depth[node] : NLI_NONE;
}

enum nli_routing_kind {
	NLI_ROUTING_TABLES, /* the forwarding tables */
	NLI_ROUTING_SHORTEST, /* all shortest paths, whatever tables and port states say */
	NLI_ROUTING_SHORTEST_UP, /* the shortest of the paths that begin with a working uplink */
	NLI_ROUTING_ADAPTIVE, /* the switches' groups; without any, all shortest up-down paths */
};

/* What a user asks for. */
enum nli_routing_choice { NLI_AS_THE_FABRIC, NLI_BY_TABLES, NLI_ADAPTIVELY };

/* "tables", "adaptive", or NULL. */
int nli_routing_choice_parse(const char *text, enum nli_routing_choice *choice,
			     struct netloc_error *err);

static inline bool nli_routes_adaptively(const struct netloc_fabric *fabric,
					 enum nli_routing_choice choice)
{
	return choice == NLI_AS_THE_FABRIC ? nli_is_adaptive(fabric) : choice == NLI_ADAPTIVELY;
}

/* Does the source give the groups? Otherwise adaptive routing is a model. */
static inline bool nli_has_ar_groups(const struct netloc_fabric *fabric)
{
	return nli_count(fabric, NLI_SECTION_GROUPS);
}

/* For JSON. */
static inline const char *nli_routing_name(const struct netloc_fabric *fabric, bool is_adaptive)
{
	if (!is_adaptive)
		return "tables";
	return nli_has_ar_groups(fabric) ? "adaptive" : "adaptive-model";
}

/* For people: the paths that adaptive routing is taken to use. */
static inline const char *nli_adaptive_basis(const struct netloc_fabric *fabric)
{
	if (nli_has_ar_groups(fabric))
		return "the switches' groups";
	if (nli_summary(fabric)->tiers)
		return "all shortest up-down paths, as a model";
	return "all shortest paths, as a model that fits only trees";
}

/* A way to choose ports, and the destination that it is asked about. */
struct nli_routing {
	const struct netloc_fabric *fabric;
	enum nli_routing_kind kind;
	uint32_t to; /* a port; a switch takes part by its port 0 */
	unsigned lid; /* one of that port's */
	/* For shortest paths: the destination's switch, and the distances from it. */
	uint32_t last_switch;
	struct nli_distances distances;
	bool is_lazy; /* its user searches as far as it needs, with nli_distances_extend() */
	/* For adaptive routing. */
	uint8_t *directions; /* per node: which way it sends in the model */
	bool is_by_lid; /* two LIDs of one leaf may take different paths to it */
	const uint16_t *choices; /* per node: the one port to take; or NULL for them all */
};

/* Returns 0 or -ENOMEM. Release it in either case. */
int nli_routing_init(struct nli_routing *routing, const struct netloc_fabric *fabric,
		     enum nli_routing_kind kind);
void nli_routing_release(struct nli_routing *routing);
/* Shortest paths cost a search whenever the destination's switch changes, so go leaf by leaf. */
void nli_routing_set_destination(struct nli_routing *routing, uint32_t to, unsigned lid);

/* Ports of a switch by number, ascending. 0 is the switch itself; a table may name one it lacks. */
struct nli_next_hops {
	unsigned count;
	uint16_t numbers[NLI_PORT_MAX +
			 1]; /* of an empty set, the first is still the table's entry */
};

/* These two are only for nli_next_hops(). */
enum netloc_route_status nli_other_next_hops(const struct nli_routing *routing,
					     const struct nli_node *node,
					     struct nli_next_hops *hops);

static inline enum netloc_route_status nli_table_next_hops(const struct nli_routing *routing,
							   const struct nli_node *node,
							   struct nli_next_hops *hops)
{
	unsigned entry = nli_table_entry(routing->fabric, node, routing->lid);

	hops->numbers[0] = (uint16_t)entry;
	hops->count = 0;
	if (!routing->lid)
		return NETLOC_ROUTE_NO_LID;
	if (entry == NLI_ENTRY_NOT_READ)
		return NETLOC_ROUTE_NO_TABLE;
	if (entry == NLI_ENTRY_NO_ROUTE)
		return NETLOC_ROUTE_UNREACHABLE;
	hops->count = 1;
	return NETLOC_ROUTE_OK;
}

/* The ports by which a switch sends to the destination. Returns why, if there are none. */
static inline enum netloc_route_status nli_next_hops(const struct nli_routing *routing,
						     const struct nli_node *node,
						     struct nli_next_hops *hops)
{
	if (routing->kind != NLI_ROUTING_TABLES)
		return nli_other_next_hops(routing, node, hops);
	return nli_table_next_hops(routing, node, hops);
}

/* The next hop that a single route takes: the fastest, and the first of equals. */
__attribute__((always_inline)) static inline enum netloc_route_status
nli_next_hop(const struct nli_routing *routing, const struct nli_node *node, unsigned *number)
{
	struct nli_next_hops hops;
	enum netloc_route_status status = nli_next_hops(routing, node, &hops);

	*number = hops.numbers[0];
	for (unsigned i = 1; i < hops.count; i++)
		if (nli_cable_mbps(routing->fabric, nli_node_port(node, hops.numbers[i])) >
		    nli_cable_mbps(routing->fabric, nli_node_port(node, *number)))
			*number = hops.numbers[i];
	return status;
}

struct nli_hop {
	uint32_t node;
	uint16_t out_port; /* the table's entry, so also NLI_ENTRY_NO_ROUTE or NLI_ENTRY_NOT_READ */
};

struct nli_route {
	const struct netloc_fabric *fabric;
	enum nli_routing_kind kind;
	uint32_t from, to;
	enum netloc_route_status status;
	uint32_t last_port; /* the last port that the packet reached */
	unsigned hop_count;
	struct nli_hop hops[NLI_HOPS_MAX]; /* the switches crossed */
	unsigned cable_count;
	uint32_t cables[NLI_HOPS_MAX + 1]; /* the cables crossed, each as the port that sends */
};

/* Follow a packet from a port to the routing's destination. */
void nli_route_follow(const struct nli_routing *routing, uint32_t from, struct nli_route *route);
/* The same by the tables, compiled for them alone: programs walk millions of routes. */
void nli_route_walk(const struct netloc_fabric *fabric, uint32_t from, uint32_t to, unsigned lid,
		    struct nli_route *route);
#define NLI_ROUTES_FETCHED 32
/* Bring into the CPU's cache what those walks will read, for up to that many pairs of ports. */
void nli_routes_fetch(const struct netloc_fabric *fabric, const uint32_t *from, const uint32_t *to,
		      unsigned count);
/* A walk by any routing, for one route. Returns 0 or -ENOMEM. */
int nli_route_find(const struct netloc_fabric *fabric, enum nli_routing_kind kind, uint32_t from,
		   uint32_t to, unsigned lid, struct nli_route *route);
/* The position of its slowest cable, the first of equals; -1 if no rate is known. */
int nli_route_slowest(const struct nli_route *route);
