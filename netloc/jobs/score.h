/* SPDX-License-Identifier: BSD-3-Clause */
/* How a job's traffic loads the cables. docs/jobs.md says what the model leaves out. */
#pragma once

#include "netloc/jobs/job.h"
#include "netloc/jobs/loads.h"
#include "netloc/jobs/traffic.h"

#define NLI_SLOW_CABLES_KEPT 16

struct nli_score {
	struct nli_load_totals totals;
	uint32_t hosts; /* that have a rank */
	double local_pairs; /* of ranks whose traffic stays within a host */
	double time; /* for the most loaded cable to drain: volume over Mb/s */
	double time_squares; /* the sum of every cable's time squared, which falls more smoothly */
	double share; /* of the bandwidth that the hosts would get from a perfect fabric */
	uint32_t busiest; /* the port that sends on that cable, or NLI_NONE */
	struct nli_load busiest_load;
	uint32_t worst_node; /* the node where most is lost, or else that cable's lower end */
	uint32_t slow_count; /* cables crossed that are slower than most of their kind */
	uint32_t slow[NLI_SLOW_CABLES_KEPT]; /* the first, each by its end nearer the hosts */
};

/* It keeps its memory from one placement to the next. NULL without memory. */
struct nli_scorer *nli_scorer_new(const struct nli_job *job, const struct nli_traffic *traffic);
void nli_scorer_free(struct nli_scorer *scorer);
/* `host_of` has a host for each rank. */
struct nli_score nli_score(struct nli_scorer *scorer, const uint32_t *host_of);

/* Per port: what it sends in the placement that was scored last. */
const struct nli_load *nli_scorer_loads(const struct nli_scorer *scorer);

/* A placement with shorter paths is kept unless another drains this much sooner. */
#define NLI_LONGER_PATH_MARGIN 0.05

/* Negative if `a` is better by more than this part: by broken flows, and then by time. */
int nli_score_compare(const struct nli_score *a, const struct nli_score *b, double margin);
