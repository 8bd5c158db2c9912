/* SPDX-License-Identifier: BSD-3-Clause */
/* How much each rank of a job sends to each other: as flows, and as an undirected graph. */
#pragma once

#include "netloc/util/error.h"

enum nli_pattern { NLI_RING, NLI_ALL_TO_ALL, NLI_BISECTION, NLI_HALO };
extern const char *const nli_pattern_names[];

#define NLI_GRID_DIMENSIONS_MAX 4

struct nli_grid {
	uint32_t sizes[NLI_GRID_DIMENSIONS_MAX];
	unsigned dimensions;
};

struct nli_flow {
	uint32_t from, to;
	double volume;
};

#define NLI_PHASES_MAX 6
#define NLI_FLOWS_MAX 20000000

/* Flows that run at the same time. */
struct nli_phase {
	const char *name;
	size_t first, count;
};

/* All zero is empty. Free its flows. */
struct nli_traffic {
	uint32_t ranks;
	bool is_all_to_all; /* with a volume of 1, and no list of flows */
	NLI_ARRAY(struct nli_flow) flows;
	struct nli_phase phases[NLI_PHASES_MAX];
	unsigned phase_count; /* 0 if all flows run at once */
	int rc; /* once a flow could not be added */
};

/* These two take all the flows of traffic without phases for one. */
static inline unsigned nli_phase_count(const struct nli_traffic *traffic)
{
	return NLI_MAX(traffic->phase_count, 1);
}

static inline struct nli_phase nli_phase(const struct nli_traffic *traffic, unsigned nth)
{
	if (traffic->phase_count)
		return traffic->phases[nth];
	return (struct nli_phase){ "", 0, traffic->flows.count };
}

/* "16x16x4". Returns how many ranks that is, or 0 for bad text. */
uint32_t nli_grid_parse(const char *text, struct nli_grid *grid);
/* Three dimensions, as nearly equal as can be. */
struct nli_grid nli_grid_cubic(uint32_t ranks);

/* `grid` is for a halo. Returns 0 or -ENOMEM. */
int nli_traffic_generate(struct nli_traffic *traffic, enum nli_pattern pattern, uint32_t ranks,
			 const struct nli_grid *grid);
/* It leaves out what is nothing, or goes nowhere. */
void nli_traffic_add(struct nli_traffic *traffic, uint32_t from, uint32_t to, double volume);
/* Fail if any flow could not be added. */
int nli_traffic_check(const struct nli_traffic *traffic, struct netloc_error *err);

/* Sort flows, and add up those between the same ranks. Returns how many are left. */
size_t nli_flows_merge(struct nli_flow *flows, size_t count);

struct nli_comm_graph {
	uint32_t vertices;
	size_t *first; /* a vertex's arcs are from first[vertex] to first[vertex + 1] */
	struct nli_flow *arcs; /* each edge twice */
};

/*
 * `vertex_of` gives each rank's vertex, or NLI_NONE to leave it out; without it, each is its own.
 * Returns 0 or -ENOMEM. Release it in either case.
 */
int nli_comm_graph_build(struct nli_comm_graph *graph, const struct nli_traffic *traffic,
			 const uint32_t *vertex_of, uint32_t vertices);
void nli_comm_graph_release(struct nli_comm_graph *graph);
