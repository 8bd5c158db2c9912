/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * All routes to one LID at once. Packets that meet at a switch go on together, so this takes a
 * step per switch, not a walk per source. The sources are the hosts' cabled ports.
 *
 * It needs a verified image.
 */
#pragma once

#include "netloc/model/route.h"

/* A switch, and what it does with the present LID. Switches are known by their position. */
struct nli_lid_hop {
	const struct nli_node *record;
	uint32_t node;
	uint32_t sources; /* on working cables to this switch */
	uint32_t starting; /* the same without the destination */
	uint32_t out; /* the port that it sends by, working or not; or NLI_NONE */
	uint32_t next; /* the switch that follows, or NLI_NONE */
	uint32_t last; /* the switch where the route ends; of a loop, any one on it */
	uint32_t length; /* the switches from this one to that */
	uint32_t generation; /* the rest holds only if this is the present one */
	enum netloc_route_status status;
};

struct nli_lid_routes {
	struct nli_routing routing;
	struct nli_lid_hop *hops;
	uint32_t *leads_to; /* per port: the switch on its working cable, or NLI_NONE */
	uint32_t *ports; /* the sources, which are the destinations too; by leaf */
	uint32_t *order; /* the switches that routes cross, each after the one that follows it */
	uint32_t switch_count, port_count, order_count, generation;
};

/* Returns 0 or -ENOMEM. Release it in either case. */
int nli_lid_routes_init(struct nli_lid_routes *routes, const struct netloc_fabric *fabric,
			enum nli_routing_kind kind);
void nli_lid_routes_release(struct nli_lid_routes *routes);
/* Follow every source's packets for one LID of the port `to`. */
void nli_lid_routes_follow(struct nli_lid_routes *routes, uint32_t to, unsigned lid);
/* The same for some switches only: aim at the LID, and follow from each. */
void nli_lid_routes_aim(struct nli_lid_routes *routes, uint32_t to, unsigned lid);
void nli_lid_routes_follow_from(struct nli_lid_routes *routes, uint32_t at);
