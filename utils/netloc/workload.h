/* SPDX-License-Identifier: BSD-3-Clause */
/* What `score` and `place` share: the job that their flags describe, and how a score is shown. */
#pragma once

#include <stdio.h>

#include "netloc/jobs/score.h"
#include "utils/netloc/cli.h"

/* All zero is empty. */
struct workload {
	struct nli_slot_list hosts;
	struct nli_traffic traffic;
	struct nli_job job;
	struct nli_label title; /* of the traffic */
};

/* Release it after a failure too, which is printed. */
enum status workload_open(struct workload *workload, struct cli *cli, const char *usual_pattern);
void workload_release(struct workload *workload);

/* A heading, and a column for each score. */
void workload_print(const struct workload *workload, const struct nli_score *scores, size_t count,
		    FILE *stream);
json_t *workload_describe(const struct workload *workload);
json_t *workload_describe_score(const struct workload *workload, const struct nli_score *score);
