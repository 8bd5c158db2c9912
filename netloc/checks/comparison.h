/* SPDX-License-Identifier: BSD-3-Clause */
/* The comparison of a fabric with its expected cabling, in steps. Private to this folder. */
#pragma once

#include "netloc/checks/finding.h"

enum nli_cable_state {
	NLI_CABLE_PRESENT,
	NLI_CABLE_ABSENT,
	NLI_CABLE_ELSEWHERE, /* one of its ports has another cable, which is a mistake */
	NLI_CABLE_UNNAMED, /* it may be there, to an HCA that does not tell its host */
	NLI_CABLE_SETTLED, /* it is reported already, or is not to be */
};

struct nli_comparison {
	struct nli_check *check;
	const struct nli_cabling *cabling;
	uint8_t *states; /* per expected cable */
	const struct nli_gap **gaps; /* per port; NULL where it has none */
};

typedef void nli_comparison_fn(const struct nli_comparison *comparison);
nli_comparison_fn nli_report_miscabled, nli_report_unnamed, nli_report_unplanned,
	nli_report_switches, nli_report_hosts, nli_report_cables, nli_report_pulled;

static inline const struct nli_expected_cable *nli_cable_at(const struct nli_comparison *comparison,
							    size_t index)
{
	return &comparison->cabling->cables.items[index];
}

/* Add a cable to a finding by the ends that the fabric has, and settle it. */
void nli_comparison_add(const struct nli_comparison *comparison, struct nli_finding *finding,
			size_t index);
/* End a message with how one knows of a cable: when it was last seen, or its line in a plan. */
void nli_comparison_append_origin(struct nli_finding *finding,
				  const struct nli_expected_cable *cable);
