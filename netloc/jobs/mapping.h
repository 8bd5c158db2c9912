/* SPDX-License-Identifier: BSD-3-Clause */
/* Mapping a job's graph onto a target, so that much traffic travels a short way. */
#pragma once

#include "netloc/jobs/comm-graph.h"
#include "netloc/jobs/target.h"

/*
 * A map gives each vertex a terminal of its own, by position; there are as many of each.
 * Replace one by the cheapest that Scotch and swapping find, if that is cheaper.
 */
int nli_map_improve(const struct nli_comm_graph *graph, const struct nli_target *target,
		    uint32_t *map, struct netloc_error *err);
