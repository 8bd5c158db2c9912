/* SPDX-License-Identifier: BSD-3-Clause */
/* Mapping a job's graph onto a target, so that much traffic travels a short way. */
#pragma once

#include "netloc/jobs/target.h"
#include "netloc/jobs/traffic.h"

struct nli_arc {
	uint32_t from, to;
	double weight;
};

/* Who talks to whom, without regard to direction. */
struct nli_talk {
	uint32_t vertices;
	size_t *first; /* a vertex's arcs are from first[vertex] to first[vertex + 1] */
	struct nli_arc *arcs; /* each edge twice */
};

/*
 * `vertex_of` gives each rank's vertex, or NLI_NONE to leave it out; without it, each is its own.
 * Returns false without memory. Release it in either case.
 */
bool nli_talk_build(struct nli_talk *talk, const struct nli_traffic *traffic,
		    const uint32_t *vertex_of, uint32_t vertices);
void nli_talk_release(struct nli_talk *talk);

/* A map gives each vertex a terminal of its own, by position; there are as many of each. */

/* The sum of weight times distance. */
double nli_map_cost(const struct nli_talk *talk, const struct nli_target *target,
		    const uint32_t *map);
/* Replace a map by the cheapest that Scotch and swapping find, if that is cheaper. */
int nli_map_improve(const struct nli_talk *talk, const struct nli_target *target, uint32_t *map,
		    struct netloc_error *err);
