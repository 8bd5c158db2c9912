/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * All routes to one LID at once. Packets that meet at a switch share their fate, so this takes a
 * step per switch, not a walk per source. The sources are the hosts' cabled ports.
 *
 * It needs a verified image.
 */
#pragma once

#include "netloc/model/route.h"

/* A switch, and what it does with the present LID. Switches are known by their position. */
struct nli_lid_hop {
	uint32_t node;
	uint32_t sources; /* on working cables to this switch */
	uint32_t starting; /* the same without the destination */
	uint32_t routes; /* that cross it */
	uint32_t out; /* the port that it sends by, working or not; or NLI_NONE */
	uint32_t next; /* the switch that follows, or NLI_NONE */
	uint32_t last; /* the switch where the route ends; of a loop, any one on it */
	uint32_t length; /* the switches from this one to that */
	uint32_t round; /* the rest holds only if this is the sweep's */
	enum netloc_route_status status;
};

struct nli_lid_routes {
	const struct netloc_fabric *fabric;
	struct nli_lid_hop *steps;
	uint32_t *leads_to; /* per port: a switch, or one of two values past them */
	uint32_t *step_of_node;
	uint32_t *ports; /* the sources, which are the destinations too; by leaf */
	uint32_t *order; /* the switches that routes cross, each after the one that follows it */
	uint32_t switch_count, port_count, order_count, round;
};

/* Returns false without memory. Release it in either case. */
bool nli_lid_routes_init(struct nli_lid_routes *sweep, const struct netloc_fabric *fabric);
void nli_lid_routes_release(struct nli_lid_routes *sweep);
/* Follow every source's packets for one LID of the port `to`. */
void nli_lid_routes_follow(struct nli_lid_routes *sweep, uint32_t to, unsigned lid);
/* The switch that a port has a working cable to, or NLI_NONE. */
uint32_t nli_lid_routes_switch_of(const struct nli_lid_routes *sweep, uint32_t port);
