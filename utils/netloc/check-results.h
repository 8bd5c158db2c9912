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

/* Was this kind of check not made on some fabric, though the admin wants it? */
bool check_results_skips(const struct check_results *results, enum nli_finding_kind kind);
/* The pairs and the credit loop of all fabrics together. */
struct nli_check check_results_totals(const struct check_results *results);
