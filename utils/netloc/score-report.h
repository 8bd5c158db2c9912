/* SPDX-License-Identifier: BSD-3-Clause */
/* How `score` and `place` show a score. */
#pragma once

#include <stdio.h>

#include "utils/netloc/workload.h"

/* A heading, and a column for each. */
void score_report_print(const struct workload *workload, const struct nli_scores *scores,
			size_t count, FILE *stream);
json_t *score_report_describe(const struct workload *workload, const struct nli_scores *scores);
