/* SPDX-License-Identifier: BSD-3-Clause */
/* Port counters, from each node's PMA (performance agent). They are only read, never reset. */
#pragma once

#include "netloc/ib/window.h"
#include "netloc/model/counters.h"

/* The caller sets the LID; 0 is one that is not to be asked. */
struct nli_pma {
	uint16_t lid;
	bool is_queried, has_answered;
	uint8_t losses;
	uint32_t counters, ext_counters; /* to take from PortCounters and PortCountersExtended */
};

static inline bool nli_pma_is_given_up(const struct nli_pma *pma)
{
	return pma->losses >= 3;
}

struct nli_pma_sample {
	struct nli_pma *pma;
	uint8_t number; /* of the port */
	void *owner; /* the caller's own */
	bool has_lost; /* a response: half a reading would pass for a whole one in a sum */
	struct nli_counters now, before;
	uint64_t now_ms, before_ms;
};

/* List the samples by port number, so that successive MADs go to different nodes. */
struct nli_pma_reading {
	struct nli_window *window; /* open for PMAs */
	NLI_ARRAY(struct nli_pma_sample) samples;
	bool is_brief; /* as a MAD is; and a PMA that loses several is given up */
	void (*progress)(const struct nli_pma_reading *reading); /* may be NULL */
	void *arg;
	size_t position;
	uint16_t attribute; /* being read from all */
};

/* Ask the PMAs that have not been asked which counters they have. */
int nli_pma_ask_all(struct nli_pma_reading *reading);
int nli_pma_read_all(struct nli_pma_reading *reading);
