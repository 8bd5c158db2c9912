/* SPDX-License-Identifier: BSD-3-Clause */
/* The checks of all fabrics, as the flags ask for them. */
#pragma once

#include "netloc/checks/accepted.h"
#include "utils/netloc/check-sources.h"

/* All zero is empty. */
struct check_results {
	NLI_ARRAY(struct nli_expectation) expectations;
	int64_t max_age_s; /* -1 if it is not given */
	struct check_sources sources;
	struct nli_accepted accepted;
	NLI_ARRAY(struct nli_check) checks;
	NLI_ARRAY(const struct nli_finding *) findings; /* worst first, without the accepted */
	struct nli_texts hosts; /* that were asked for; none for all */
	size_t accepted_count;
	size_t of_severity[NLI_SEVERITY_ERROR + 1];
};

/* Read the flags, and then check. A failure is printed. */
enum status check_results_prepare(struct check_results *results, struct cli *cli);
enum status check_results_run(struct check_results *results, const struct cli *cli);
/* Keep only the findings that touch one of these hosts, or the whole fabric. */
enum status check_results_keep_hosts(struct check_results *results,
				     const struct nli_hostlist *hosts);
bool check_results_has_host(const struct check_results *results, const char *name);
void check_results_release(struct check_results *results);
