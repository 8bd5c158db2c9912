/* SPDX-License-Identifier: BSD-3-Clause */
/* The table of checks, and running them on a fabric. */
#pragma once

#include "netloc/checks/finding.h"

extern const struct nli_check_def nli_check_defs[NLI_FINDING_KINDS];
extern const char *const nli_severity_names[];

/* Run every check. Release it after a failure too. */
int nli_check_run(struct nli_check *check, struct netloc_error *err);
void nli_check_release(struct nli_check *check);
/* Does the source lack what this kind's check needs? */
bool nli_check_skips(const struct nli_check *check, enum nli_finding_kind kind);
/* After the run: does it mean anything that there is no finding of this kind? */
bool nli_check_has_judged(const struct nli_check *check, enum nli_finding_kind kind);

/* For nli_sort() of pointers to findings: worst first. */
int nli_finding_compare(const void *first, const void *second);
/* Empty for a note. */
const char *nli_finding_advice(const struct nli_finding *finding);
