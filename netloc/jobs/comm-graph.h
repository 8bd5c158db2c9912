/* SPDX-License-Identifier: BSD-3-Clause */
/* A job's graph: who talks to whom, without regard to direction. */
#pragma once

#include "netloc/jobs/traffic.h"

struct nli_arc {
	uint32_t from, to;
	double weight;
};

struct nli_comm_graph {
	uint32_t vertices;
	size_t *first; /* a vertex's arcs are from first[vertex] to first[vertex + 1] */
	struct nli_arc *arcs; /* each edge twice */
};

/*
 * `vertex_of` gives each rank's vertex, or NLI_NONE to leave it out; without it, each is its own.
 * Returns false without memory. Release it in either case.
 */
bool nli_comm_graph_build(struct nli_comm_graph *graph, const struct nli_traffic *traffic,
			  const uint32_t *vertex_of, uint32_t vertices);
void nli_comm_graph_release(struct nli_comm_graph *graph);
