/* SPDX-License-Identifier: BSD-3-Clause */
/* Which slots should a job take, where it has more than it needs? */
#pragma once

#include "netloc/jobs/score.h"

/* Set how many ranks each seat gets. Returns false without memory. */
bool nli_choose_slots(const struct nli_job *job, struct nli_scorer *scorer, uint32_t *counts);
/* Give the ranks their seats in fabric order, by such counts. */
void nli_assign_in_order(const struct nli_job *job, const uint32_t *counts, uint32_t *seats);
