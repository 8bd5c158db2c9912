/* SPDX-License-Identifier: BSD-3-Clause */
/* The checks of all fabrics, as the flags ask for them. */
#pragma once

#include "netloc/checks/accepted.h"
#include "utils/netloc/cli.h"

/* All zero is empty. */
struct check_results {
	struct nli_check request;
	struct nli_accepted accepted;
	NLI_ARRAY(struct nli_check) checks;
	NLI_ARRAY(const struct nli_finding *) findings; /* worst first, without the accepted */
	size_t accepted_count;
	size_t of_severity[NLI_SEVERITY_ERROR + 1];
};

/* Read the flags, and then check. A failure is printed. */
enum status check_results_prepare(struct check_results *results, const struct cli *cli);
enum status check_results_run(struct check_results *results,
			      const struct netloc_snapshot *snapshot);
void check_results_release(struct check_results *results);
