/* SPDX-License-Identifier: BSD-3-Clause */
/* Mapping a job's graph onto a target, so that much traffic travels a short way. */
#pragma once

#include "netloc/jobs/target.h"
#include "netloc/jobs/traffic.h"

/*
 * A map gives each vertex a terminal of its own, by position; there are as many of each. Replace
 * one by the cheapest that Scotch and swapping find, if that is cheaper. `vertex_of` is as for
 * nli_comm_graph_build().
 */
int nli_map_improve(struct nli_target *target, const struct nli_job *job,
		    const struct nli_traffic *traffic, const uint32_t *vertex_of, uint32_t *map,
		    struct netloc_error *err);
