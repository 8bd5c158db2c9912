/* SPDX-License-Identifier: BSD-3-Clause */
/* The job that the flags of `score`, `place` and `draw` describe. */
#pragma once

#include "netloc/jobs/parallel.h"
#include "netloc/jobs/score.h"
#include "utils/netloc/cli.h"

/* All zero is empty. */
struct workload {
	struct nli_slot_list hosts;
	struct nli_traffic traffic;
	struct nli_job job;
	struct nli_parallel parallel; /* all zero for other traffic */
	struct nli_label title; /* of the traffic */
};

/* Release it after a failure too, which is printed. */
enum status workload_open(struct workload *workload, struct cli *cli, const char *usual_pattern);
void workload_release(struct workload *workload);
json_t *workload_describe(const struct workload *workload);
