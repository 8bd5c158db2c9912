/* SPDX-License-Identifier: BSD-3-Clause */
/* The checks of all fabrics, as the flags ask for them. */
#pragma once

#include "netloc/checks/accepted.h"
#include "utils/netloc/cli.h"

/* All zero is empty. */
struct verdict {
	struct nli_check request;
	struct nli_accepted accepted;
	NLI_ARRAY(struct nli_check) checks;
	NLI_ARRAY(const struct nli_finding *) findings; /* worst first, without the accepted */
	size_t accepted_count;
	size_t of_severity[NLI_SEVERITY_ERROR + 1];
};

/* Read the flags, and then check. A failure is printed. */
enum status verdict_prepare(struct verdict *verdict, const struct cli *cli);
enum status verdict_reach(struct verdict *verdict, const struct netloc_snapshot *snapshot);
void verdict_release(struct verdict *verdict);

/* Was this kind of check not made on some fabric, though the admin wants it? */
bool verdict_skips(const struct verdict *verdict, enum nli_finding_kind kind);
/* The pairs and the credit loop of all fabrics together. */
struct nli_check verdict_totals(const struct verdict *verdict);
