/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * All paths that adaptive routing may take to one LID. They may be millions, so this keeps what
 * each switch does with the LID, and no list of them. It needs a verified image.
 */
#pragma once

#include "netloc/model/route.h"

/* A switch, with all paths from it. */
struct nli_path_step {
	struct nli_port_set ports; /* that it may send by; they have working links */
	struct nli_port_set dead; /* in its group, but without a link: a switch passes over them */
	double paths;
	uint32_t slowest_mbps; /* of their cables; 0 if no rate is known */
	uint32_t generation; /* the rest holds only if this is the present one */
	uint8_t port_count;
	uint8_t length; /* the switches on the longest */
	bool is_open; /* while its paths are being followed */
	enum netloc_route_status status; /* of the worst */
};

struct nli_adaptive_paths {
	struct nli_routing routing;
	struct nli_path_step *steps; /* per node */
	uint16_t *choices; /* per node: its port on the worst path; of equals, the static one */
	uint32_t *order; /* the switches reached, each after those that it sends to */
	uint32_t *mbps; /* per port, once it was asked for */
	uint32_t count, generation;
};

/* Returns 0 or -ENOMEM. Release it in either case. */
int nli_adaptive_paths_init(struct nli_adaptive_paths *paths, const struct netloc_fabric *fabric);
void nli_adaptive_paths_release(struct nli_adaptive_paths *paths);
/* Forget all paths, and aim at one LID of a port. Go leaf by leaf. */
void nli_adaptive_paths_aim(struct nli_adaptive_paths *paths, uint32_t to, unsigned lid);
/* Follow the paths from one more switch. */
const struct nli_path_step *nli_adaptive_paths_follow(struct nli_adaptive_paths *paths,
						      uint32_t node);
/* The same from a port, with the worst of its paths as a route. */
void nli_adaptive_paths_route(struct nli_adaptive_paths *paths, uint32_t from,
			      struct nli_route *route);

/* The switch that a step sends to by one of its ports; NLI_NONE where the path ends. */
static inline uint32_t nli_switch_behind(const struct netloc_fabric *fabric, uint32_t node,
					 unsigned number)
{
	return nli_next_switch(fabric, nli_node_port(nli_node(fabric, node), number));
}
