/* SPDX-License-Identifier: BSD-3-Clause */
/* Raising a placement's share by swapping hosts that have equally many ranks. */
#pragma once

#include "netloc/jobs/score.h"

struct nli_swap_request {
	const struct nli_job *job;
	const struct nli_traffic *traffic;
	struct nli_scorer *scorer;
	/* A limit on work, not on time, so that the result is the same on every machine. */
	uint64_t work;
	double least_other_share; /* what the job's other routing must keep; 0 for no matter */
};

/*
 * Improve `host_of`, and bring its `score` up to date. Returns 1 if no single swap raises the
 * share any more, 0 if the work ran out before that was certain, or -ENOMEM.
 */
int nli_swap_hosts(const struct nli_swap_request *request, uint32_t *host_of,
		   struct nli_score *score);
