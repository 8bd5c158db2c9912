/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The load on every cable in every phase, kept up to date while hosts change places. The ranks of
 * one host stay together, as a block. A cable's level is its time over the phase's ideal time, so
 * the share is 1 over the highest level.
 */
#pragma once

#include "netloc/jobs/flow-paths.h"
#include "netloc/jobs/score.h"

/* What the ranks of one block that have the same port send to those of another. */
struct nli_block_flow {
	struct nli_local_rank from, to; /* with a block in place of the host */
	uint32_t phase;
	double volume;
};

/* A block has the number of the host that it began on. */
struct nli_blocks {
	const struct nli_job *job;
	uint32_t *hosts; /* per block: where it is now */
	uint32_t *sizes; /* per block; 0 for a host without ranks */
	NLI_ARRAY(struct nli_block_flow) flows;
	size_t *first; /* per block, and one more: where its flows begin in `incident` */
	uint32_t *incident; /* the flows that leave or reach each block */
	uint64_t work; /* done so far, in cables looked at */
};

/* Returns 0 or -ENOMEM. Release it in either case. */
int nli_blocks_init(struct nli_blocks *blocks, const struct nli_job *job,
		    const struct nli_traffic *traffic, const uint32_t *host_of);
void nli_blocks_release(struct nli_blocks *blocks);

static inline void nli_blocks_swap(struct nli_blocks *blocks, uint32_t a, uint32_t b)
{
	uint32_t host = blocks->hosts[a];

	blocks->hosts[a] = blocks->hosts[b];
	blocks->hosts[b] = host;
}

/* The highest level, and how many cables are at it. */
struct nli_peak {
	double level;
	uint32_t cables;
};

/* What a swap would do to the cables whose load it changes. */
struct nli_swap_effect {
	double highest; /* of their new levels */
	uint32_t relieved; /* how many of them are at the peak now */
	double overload; /* the change of a sum that grows steeply with each level above 1 */
	double total; /* the change of the sum of their levels, which longer paths raise */
};

/* `score` is that of the blocks as they are. NULL without memory. */
struct nli_swap_loads *nli_swap_loads_new(struct nli_blocks *blocks,
					  const struct nli_scorer *scorer,
					  const struct nli_score *score, bool is_adaptive);
void nli_swap_loads_free(struct nli_swap_loads *loads);
/* Load the cables afresh, after the blocks were moved. Returns false if that passes so much work.
 */
bool nli_swap_loads_reset(struct nli_swap_loads *loads, uint64_t work);

/* Over all phases. `sum` gets the sum of each phase's highest level, unless it is NULL. */
struct nli_peak nli_swap_loads_peak(const struct nli_swap_loads *loads, double *sum);
/* How many of the cables that a block's flows cross are at least at this level. */
uint32_t nli_swap_loads_count(struct nli_swap_loads *loads, uint32_t block, double level);
/* The blocks stay where they are. */
struct nli_swap_effect nli_swap_loads_try(struct nli_swap_loads *loads, uint32_t a, uint32_t b);
/* Take over the loads of the swap that was tried last. The caller swaps the blocks. */
void nli_swap_loads_commit(struct nli_swap_loads *loads);
