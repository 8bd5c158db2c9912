/* SPDX-License-Identifier: BSD-3-Clause */
/* Counters, summed over ports. */
#pragma once

#include "netloc/model/fabric.h"

/* All zero is empty. */
struct nli_counter_sums {
	uint32_t ports;
	uint32_t silent_ports; /* they are in no sum, so each sum is then a lower bound */
	uint32_t known; /* a bit for each counter that any port has, like the next */
	uint32_t saturated;
	bool is_rate;
	uint64_t totals[NLI_COUNTERS];
	double per_s[NLI_COUNTERS];
};

void nli_counter_sums_add(struct nli_counter_sums *tally, const struct nli_counters *counters);
