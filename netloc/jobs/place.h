/* SPDX-License-Identifier: BSD-3-Clause */
/* A better place for each rank of a job. */
#pragma once

#include "netloc/jobs/score.h"

/* How much of a placement the launcher takes. */
enum nli_place_mode {
	NLI_ORDER_HOSTS, /* each host's ranks stay in a row */
	NLI_MAP_TO_HOSTS,
	NLI_MAP_TO_CORES,
};

/* All zero is empty. */
struct nli_placement {
	uint32_t *host_of; /* per rank */
	uint32_t *local_of; /* per rank */
	uint32_t *counts; /* per host: its ranks */
	/* Per rank, unless it is pinned. Without a topology, numbered from 0 in each host. */
	struct nli_core *cores;
	uint32_t hosts_without_cores; /* for lack of hwloc XML */
	const char *overfull_host; /* one that has more ranks than cores, or NULL */
	struct nli_scores before, after; /* never worse, by any routing that may be the true one */
	bool ran_out_of_time; /* so that swapping two hosts may still raise the share */
	/* How many shuffled orders were tried, if they all scored as `before` and `after` do. */
	unsigned equal_shuffles, other_equal_shuffles;
};

/* Release it after a failure too. */
int nli_place(struct nli_placement *placement, struct nli_job *job,
	      const struct nli_traffic *traffic, enum nli_place_mode mode,
	      struct netloc_error *err);
void nli_placement_release(struct nli_placement *placement);

/* Its first step: how many ranks each host gets, and their hosts in fabric order; or -ENOMEM. */
int nli_choose_slots(const struct nli_job *job, struct nli_scorer *scorer, uint32_t *counts,
		     uint32_t *host_of);
