/* SPDX-License-Identifier: BSD-3-Clause */
/* Port counters, by the names that ibqueryerrors and ibdiagnet give them. */
#pragma once

#include "netloc/model/counters.h"

struct nli_counter_name {
	uint8_t counter; /* NLI_COUNTERS if it is none that we keep */
	bool is_extended; /* of 64 bits, from PortCountersExtended */
};

/* "PortXmitDataExtended", or "port_xmit_data_extended". */
struct nli_counter_name nli_counter_by_name(const char *name);

/* A port's counters as they come. All zero is none. */
struct nli_named_counters {
	struct nli_counters counters;
	uint32_t extended; /* a bit for each that has its 64-bit value */
};

/* The 64-bit counter wins over the short one, in whichever order they come. */
void nli_named_counters_add(struct nli_named_counters *named, struct nli_counter_name name,
			    uint64_t value);
