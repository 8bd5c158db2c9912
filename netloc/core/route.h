/* SPDX-License-Identifier: BSD-3-Clause */
/* The path that a packet takes through the forwarding tables. */
#pragma once

#include "netloc/core/fabric.h"

/* The longest path that a subnet manager can configure has 63 cables. */
#define NLI_HOPS_MAX 64

enum nli_route_status {
	NLI_ROUTE_OK,
	NLI_ROUTE_NO_LID, /* the destination has no address */
	NLI_ROUTE_NO_TABLE, /* the entry that decides is unknown */
	NLI_ROUTE_UNREACHABLE, /* the entry says "no route" */
	NLI_ROUTE_LINK_DOWN, /* the packet is sent to a port without a working link */
	NLI_ROUTE_LOOP,
	NLI_ROUTE_WRONG_DESTINATION,
};

extern const char *const nli_route_status_names[];

struct nli_hop {
	uint32_t node;
	uint16_t out_port; /* the table's entry, so also NLI_ENTRY_NO_ROUTE or NLI_ENTRY_NOT_READ */
};

struct nli_route {
	enum nli_route_status status;
	uint32_t last_port; /* the last port that the packet reached */
	unsigned hop_count;
	struct nli_hop hops[NLI_HOPS_MAX]; /* the switches crossed */
};

/* Follow a packet for `lid` from one port to another; a switch takes part by its port 0. */
void nli_route_walk(const struct netloc_fabric *fabric, uint32_t from, uint32_t to, unsigned lid,
		    struct nli_route *route);
