/* SPDX-License-Identifier: BSD-3-Clause */
/* Distances along the cables, whatever the tables say. They count the switches crossed. */
#pragma once

#include "netloc/model/route.h"

/* A search from some ports. Its arrays serve again for the next one. */
struct nli_distances {
	const struct netloc_fabric *fabric;
	uint32_t *
		depth; /* per node: 1 at a switch where the search began; NLI_NONE if not reached */
	uint32_t *queue; /* the switches reached, nearest first */
	uint32_t count;
};

/* Returns 0 or -ENOMEM. Release it in either case. */
int nli_distances_init(struct nli_distances *distances, const struct netloc_fabric *fabric);
void nli_distances_release(struct nli_distances *distances);
/* Search from a switch's own port, or from the switch that another port is cabled to. */
void nli_distances_from_port(struct nli_distances *distances, uint32_t port);

/* Fill count * count distances, row by row; -1 where no cables lead. Returns 0 or -ENOMEM. */
int nli_host_distances(const struct netloc_fabric *fabric, const uint32_t *hosts, size_t count,
		       int *matrix);
/* One of the shortest paths; NETLOC_ROUTE_UNREACHABLE if there is none. Returns 0 or -ENOMEM. */
int nli_route_shortest(const struct netloc_fabric *fabric, uint32_t from, uint32_t to,
		       struct nli_route *route);
