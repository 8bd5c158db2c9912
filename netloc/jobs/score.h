/* SPDX-License-Identifier: BSD-3-Clause */
/* How a job's traffic loads the cables. docs/jobs.md says what the model leaves out. */
#pragma once

#include "netloc/jobs/job.h"
#include "netloc/jobs/loads.h"
#include "netloc/jobs/traffic.h"

#define NLI_SLOW_CABLES_KEPT 16

#define NLI_ROUNDING 1e-9

static inline bool nli_exceeds(double a, double b)
{
	return a > b * (1 + NLI_ROUNDING);
}

/* A time is a volume over Mb/s. */
struct nli_phase_score {
	double flows; /* between hosts */
	double time; /* for the most loaded cable to drain */
	double ideal_time; /* on a perfect fabric */
	double share;
};

/* Of several phases, it has the totals of all, and the share and the cable of the worst. */
struct nli_score {
	struct nli_load_totals totals;
	uint32_t hosts; /* that have a rank */
	double local_pairs; /* of ranks whose traffic stays within a host */
	double time; /* of the worst phase, as if all had the same ideal time */
	double time_sum; /* the same of all phases together */
	double share; /* of the bandwidth that the hosts would get from a perfect fabric */
	uint32_t busiest; /* the port that sends on that cable, or NLI_NONE */
	struct nli_load busiest_load;
	uint32_t worst_node; /* the node where most is lost, or else that cable's lower end */
	uint32_t slow_count; /* cables crossed that are slower than most of their kind */
	uint32_t slow[NLI_SLOW_CABLES_KEPT]; /* the first, each by its end nearer the hosts */
	struct nli_phase_score phases[NLI_PHASES_MAX];
	unsigned phase_count, worst_phase;
};

/* By the job's routing, and by the other if it has one. */
struct nli_scores {
	struct nli_score own, other;
};

/* It keeps its memory from one placement to the next. NULL without memory. */
struct nli_scorer *nli_scorer_new(const struct nli_job *job, const struct nli_traffic *traffic,
				  bool is_adaptive);
void nli_scorer_free(struct nli_scorer *scorer);
/* `host_of` has a host for each rank. */
struct nli_score nli_score(struct nli_scorer *scorer, const uint32_t *host_of);

/* Per port: what it sends in the worst phase of the placement that was scored last. */
const struct nli_load *nli_scorer_loads(struct nli_scorer *scorer, const struct nli_score *score);
/* The rate at which a port is taken to send. */
uint32_t nli_scorer_mbps(const struct nli_scorer *scorer, uint32_t port);

/* Negative if `a` is better by more than this part: by broken flows, time, and all phases' time. */
int nli_score_compare(const struct nli_score *a, const struct nli_score *b, double margin);
