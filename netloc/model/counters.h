/* SPDX-License-Identifier: BSD-3-Clause */
/* A port's performance counters. */
#pragma once

#include "netloc/util/array.h"

/* The unit of PortXmitData and PortRcvData. */
#define NLI_BYTES_PER_WORD 4

enum nli_counter {
	NLI_XMIT_DATA, /* in words of four bytes, like the next */
	NLI_RCV_DATA,
	NLI_XMIT_PACKETS,
	NLI_RCV_PACKETS,
	NLI_XMIT_WAIT,
	NLI_SYMBOL_ERRORS,
	NLI_LINK_RECOVERIES,
	NLI_LINK_DOWNS,
	NLI_RCV_ERRORS,
	NLI_RCV_REMOTE_PHYSICAL_ERRORS,
	NLI_RCV_SWITCH_RELAY_ERRORS,
	NLI_XMIT_DISCARDS,
	NLI_XMIT_CONSTRAINT_ERRORS,
	NLI_RCV_CONSTRAINT_ERRORS,
	NLI_LINK_INTEGRITY_ERRORS,
	NLI_BUFFER_OVERRUNS,
	NLI_VL15_DROPPED,
	NLI_COUNTERS,
};

extern const char *const nli_counter_names[NLI_COUNTERS];

/* A record of the image. A port that was asked and did not answer has one with nothing known. */
struct nli_counters {
	uint32_t port;
	uint32_t known; /* a bit for each counter, like the next */
	uint32_t saturated; /* it has stopped at its highest value */
	uint32_t interval_ms; /* 0 for totals; otherwise the values are what this time added */
	uint64_t values[NLI_COUNTERS];
};

static inline bool nli_has_counter(uint32_t bits, enum nli_counter counter)
{
	return bits >> counter & 1;
}

/* Counters run from the last reset, and every reboot of a host adds a few errors. */
#define NLI_ERRORS_TOLERATED 9

/* Not the relay errors and dropped management packets, which healthy fabrics have too. */
static inline bool nli_is_error(enum nli_counter counter)
{
	return counter >= NLI_SYMBOL_ERRORS && counter != NLI_RCV_SWITCH_RELAY_ERRORS &&
	       counter != NLI_VL15_DROPPED;
}
