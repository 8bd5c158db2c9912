/* SPDX-License-Identifier: BSD-3-Clause */
/* Which slots a job takes, where it has more than it needs. */
#pragma once

#include "netloc/jobs/score.h"

/* Set how many ranks each host gets, and each rank's host in fabric order. Returns 0 or -ENOMEM. */
int nli_choose_slots(const struct nli_job *job, struct nli_scorer *scorer, uint32_t *counts,
		     uint32_t *host_of);
