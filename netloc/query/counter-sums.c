/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/query/counter-sums.h"

void nli_counter_sums_add(struct nli_counter_sums *tally, const struct nli_counters *counters)
{
	tally->ports++;
	tally->silent_ports += !counters->known;
	tally->known |= counters->known;
	tally->saturated |= counters->saturated;
	tally->is_rate |= counters->interval_ms > 0;
	for (enum nli_counter i = 0; i < NLI_COUNTERS; i++) {
		if (__builtin_add_overflow(tally->totals[i], counters->values[i],
					   &tally->totals[i])) {
			tally->totals[i] = UINT64_MAX;
			tally->saturated |= 1U << i;
		}
		if (counters->interval_ms)
			tally->per_s[i] +=
				(double)counters->values[i] * 1000 / counters->interval_ms;
	}
}
