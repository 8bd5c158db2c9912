/* SPDX-License-Identifier: BSD-3-Clause */
/* What a check compares its fabrics with: their snapshot's past, plans, and their own symmetry. */
#pragma once

#include "netloc/cabling/plan.h"
#include "netloc/checks/finding.h"
#include "utils/netloc/cli.h"

/* All zero is empty. */
struct check_sources {
	struct netloc_snapshot previous, set_aside;
	bool prefers_latest; /* check a scan that was set aside, if that only lacks silent switches
			      */
	struct nli_plan plan;
	NLI_ARRAY(struct nli_cabling) cablings;
};

/* Give each of the checks, one for each open fabric, what there is for it. Failures are printed. */
enum status check_sources_open(struct check_sources *sources, const struct cli *cli,
			       struct nli_check *checks);
void check_sources_release(struct check_sources *sources);
