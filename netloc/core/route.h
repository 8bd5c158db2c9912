/* SPDX-License-Identifier: BSD-3-Clause */
/* The path that a packet takes through the forwarding tables. */
#pragma once

#include "netloc/core/fabric.h"

/* The longest path that a subnet manager can configure has 63 cables. */
#define NLI_HOPS_MAX 64

extern const char *const nli_route_status_names[];
/* Why a route ends: each follows "it ends at PLACE, where". */
extern const char *const nli_route_reasons[];

struct nli_hop {
	uint32_t node;
	uint16_t in_port; /* 0 where the packet starts */
	uint16_t out_port; /* the table's entry, so also NLI_ENTRY_NO_ROUTE or NLI_ENTRY_NOT_READ */
};

struct nli_route {
	enum netloc_route_status status;
	uint32_t last_port; /* the last port that the packet reached */
	unsigned hop_count;
	struct nli_hop hops[NLI_HOPS_MAX]; /* the switches crossed */
	unsigned cable_count;
	uint32_t cables[NLI_HOPS_MAX + 1]; /* the cables crossed, each as the port that sends */
};

/* A source that records no state lists only cables that work. */
static inline bool nli_carries_data(const struct nli_port *port)
{
	return port->peer != NLI_NONE &&
	       (port->state == NLI_STATE_ACTIVE || port->state == NLI_STATE_UNKNOWN);
}

/* An empty route at a port. */
static inline void nli_route_begin(struct nli_route *route, uint32_t from)
{
	route->hop_count = route->cable_count = 0;
	route->last_port = from;
}

/* Record the switch that the packet has reached, and where that sends it. */
static inline void nli_route_add_hop(const struct netloc_fabric *fabric, struct nli_route *route,
				     unsigned out_port)
{
	const struct nli_port *in = nli_port(fabric, route->last_port);

	route->hops[route->hop_count++] =
		(struct nli_hop){ in->node, in->number, (uint16_t)out_port };
}

static inline void nli_route_add_cable(const struct netloc_fabric *fabric, struct nli_route *route,
				       uint32_t port)
{
	route->cables[route->cable_count++] = port;
	route->last_port = nli_port(fabric, port)->peer;
}

/* Follow a packet for `lid` from one port to another; a switch takes part by its port 0. */
void nli_route_walk(const struct netloc_fabric *fabric, uint32_t from, uint32_t to, unsigned lid,
		    struct nli_route *route);
/* The position of its slowest cable, the first of equals; -1 if no rate is known. */
int nli_route_slowest(const struct netloc_fabric *fabric, const struct nli_route *route);
