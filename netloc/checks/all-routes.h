/* SPDX-License-Identifier: BSD-3-Clause */
/* One pass over the routes to every LID of every host, and what it leaves for the checks. */
#pragma once

#include "netloc/checks/finding.h"

/* The working routes that a port sends. */
struct nli_port_usage {
	bool is_uplink; /* with a working cable; only then do the next two count */
	uint32_t lids;
	float fair_lids; /* its share of those to which it lies on a shortest path */
	struct nli_port_set next_ports; /* of the next switch */
};

struct nli_all_routes {
	struct nli_lid_routes to_lid;
	struct nli_routing upward;
	struct nli_port_usage *usage; /* per port */
	uint32_t *bad_entries; /* per switch: those that no other finding explains */
	NLI_ARRAY(uint32_t) broken; /* the destination ports that have broken routes */
};

/* Fill the check's `routes`, which is all zero, and count its pairs and its ports' routes. */
void nli_all_routes_follow(struct nli_check *check);
void nli_all_routes_release(struct nli_all_routes *routes);
/* The switch at fault for the present LID's broken routes that end at `last`. */
uint32_t nli_all_routes_faulty_switch(struct nli_all_routes *routes, uint32_t last);

#define NLI_ROUTE_STATUSES (NETLOC_ROUTE_WRONG_DESTINATION + 1)

static inline enum nli_finding_kind nli_broken_route_kind(enum netloc_route_status status)
{
	if (status == NETLOC_ROUTE_LOOP)
		return NLI_ROUTING_LOOP;
	return status == NETLOC_ROUTE_WRONG_DESTINATION ? NLI_WRONG_DESTINATION : NLI_UNREACHABLE;
}

static inline bool nli_is_broken(const struct nli_lid_hop *hop)
{
	return hop->status != NETLOC_ROUTE_OK && hop->status != NETLOC_ROUTE_NO_TABLE;
}
