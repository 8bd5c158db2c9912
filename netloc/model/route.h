/* SPDX-License-Identifier: BSD-3-Clause */
/* The path that a packet takes through the forwarding tables. */
#pragma once

#include "netloc/model/fabric.h"

/* The longest path that a subnet manager can configure has 63 cables. */
#define NLI_HOPS_MAX 64

extern const char *const nli_route_status_names[];
/* Why a route ends: each follows "it ends at PLACE, where". */
extern const char *const nli_route_reasons[];

struct nli_hop {
	uint32_t node;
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

/* The switch that a port has a working cable to, or NLI_NONE. */
static inline uint32_t nli_next_switch(const struct netloc_fabric *fabric, uint32_t port)
{
	return nli_index_at(fabric, NLI_SECTION_NEXT_SWITCH, port);
}

/* An empty route at a port. */
static inline void nli_route_begin(struct nli_route *route, uint32_t from)
{
	route->hop_count = route->cable_count = 0;
	route->last_port = from;
}

/* Follow a packet for `lid` from one port to another; a switch takes part by its port 0. */
void nli_route_walk(const struct netloc_fabric *fabric, uint32_t from, uint32_t to, unsigned lid,
		    struct nli_route *route);
/* The position of its slowest cable, the first of equals; -1 if no rate is known. */
int nli_route_slowest(const struct netloc_fabric *fabric, const struct nli_route *route);
