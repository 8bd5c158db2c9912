/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Many cables are usually at the peak at once, and no single swap relieves them all. So the first
 * search lowers a smooth measure of overload. The second tries every swap that could still raise
 * the share.
 */
#include "netloc/jobs/swaps.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/jobs/swap-loads.h"

#define PARTNERS_MAX 64
/* Sweeps in a row that lower nothing. */
#define IDLE_SWEEPS_MAX 24
/* What rounding can leave of a sum that has not changed. */
#define NOISE 1e-6

struct search {
	const struct nli_swap_request *request;
	struct nli_blocks blocks;
	struct nli_swap_loads *loads;
	struct nli_swap_loads *other; /* by the other routing, if that matters */
	uint32_t *used, used_count; /* the blocks that have ranks */
	uint32_t *block_on; /* per host */
	uint32_t *best_hosts; /* per block */
	uint32_t *peak_cables; /* per block: how many its flows cross */
	double best_level, best_sum;
	unsigned short seed[3];
};

static bool raises_share(const struct nli_swap_effect *effect, struct nli_peak peak)
{
	return effect->relieved >= peak.cables && nli_exceeds(peak.level, effect->highest);
}

static bool can_swap(const struct search *search, uint32_t a, uint32_t b)
{
	return a != b && search->blocks.sizes[a] == search->blocks.sizes[b];
}

/* Make the swap that was tried last, unless it harms the other routing. */
static bool accept(struct search *search, uint32_t a, uint32_t b)
{
	if (search->other) {
		if (nli_exceeds(nli_swap_loads_try(search->other, a, b).highest,
				1 / search->request->least_other_share))
			return false;
		nli_swap_loads_commit(search->other);
	}
	nli_swap_loads_commit(search->loads);
	nli_blocks_swap(&search->blocks, a, b);
	search->block_on[search->blocks.hosts[a]] = a;
	search->block_on[search->blocks.hosts[b]] = b;
	return true;
}

/* Hosts are moved only for a higher share, of the job or else of its phases. */
static void remember_if_best(struct search *search)
{
	double sum, level = nli_swap_loads_peak(search->loads, &sum).level;

	if (!nli_exceeds(search->best_level, level) && !nli_exceeds(search->best_sum, sum))
		return;
	search->best_level = level;
	search->best_sum = sum;
	memcpy(search->best_hosts, search->blocks.hosts,
	       search->request->job->host_count * sizeof(*search->best_hosts));
}

/* In a large job, every other one is of the same group: that changes routes, but no distance. */
static uint32_t choose_partner(struct search *search, uint32_t block, uint32_t attempt,
			       uint32_t offset)
{
	const struct nli_host_tree *tree = &search->request->job->tree;
	struct nli_host_range range =
		tree->ranges[tree->hosts.items[search->blocks.hosts[block]].group];

	if (search->used_count <= PARTNERS_MAX)
		return search->used[(offset + attempt) % search->used_count];
	if (attempt % 2 || attempt / 2 >= range.count)
		return search->used[(uint32_t)nrand48(search->seed) % search->used_count];
	return search->block_on[range.first + (offset + attempt / 2) % range.count];
}

/* Returns whether the overload fell. If `may_wander`, a swap that changes nothing will do too. */
static bool relieve(struct search *search, uint32_t block, bool may_wander)
{
	struct nli_peak peak = nli_swap_loads_peak(search->loads, NULL);
	uint32_t offset = (uint32_t)nrand48(search->seed), equal = NLI_NONE;

	for (uint32_t attempt = 0; attempt < NLI_MIN(search->used_count, PARTNERS_MAX); attempt++) {
		uint32_t partner = choose_partner(search, block, attempt, offset);
		struct nli_swap_effect effect;

		if (!can_swap(search, block, partner) ||
		    search->blocks.work > search->request->work)
			continue;
		effect = nli_swap_loads_try(search->loads, block, partner);
		if (nli_exceeds(effect.highest, peak.level))
			continue;
		if ((effect.overload < -NOISE || raises_share(&effect, peak)) &&
		    accept(search, block, partner))
			return true;
		if (equal == NLI_NONE && effect.overload < NOISE && effect.total < NOISE)
			equal = partner;
	}
	if (may_wander && equal != NLI_NONE) {
		nli_swap_loads_try(search->loads, block, equal);
		accept(search, block, equal);
	}
	return false;
}

static bool is_perfect(const struct search *search)
{
	return !nli_exceeds(nli_swap_loads_peak(search->loads, NULL).level, 1);
}

/* The hosts behind the peak come first, and then all that cross an overloaded cable. */
static void lower_overload(struct search *search, uint64_t work)
{
	for (unsigned idle = 0; idle < IDLE_SWEEPS_MAX;) {
		bool has_lowered = false;

		for (uint32_t i = 0; i < search->used_count; i++) {
			double level = nli_swap_loads_peak(search->loads, NULL).level;

			if (search->blocks.work > work || is_perfect(search))
				return;
			if (!nli_swap_loads_count(search->loads, search->used[i],
						  idle % 2 ? 1 + NOISE : level))
				continue;
			has_lowered |= relieve(search, search->used[i], idle > 0);
			remember_if_best(search);
		}
		idle = has_lowered ? 0 : idle + 1;
	}
}

/* A swap raises the share only if the flows of its two hosts cross every cable at the peak. */
static bool raise_share_once(struct search *search)
{
	struct nli_peak peak = nli_swap_loads_peak(search->loads, NULL);
	const uint32_t *used = search->used;
	uint32_t *cables = search->peak_cables;

	for (uint32_t i = 0; i < search->used_count; i++)
		cables[i] = nli_swap_loads_count(search->loads, used[i], peak.level);
	for (uint32_t i = 0; i < search->used_count; i++)
		for (uint32_t j = 0; 2 * cables[i] >= peak.cables && j < search->used_count; j++) {
			bool was_tried = j < i && 2 * cables[j] >= peak.cables;
			struct nli_swap_effect effect;

			if (search->blocks.work++ > search->request->work)
				return false;
			if (was_tried || cables[i] + cables[j] < peak.cables ||
			    !can_swap(search, used[i], used[j]))
				continue;
			effect = nli_swap_loads_try(search->loads, used[i], used[j]);
			if (raises_share(&effect, peak) && accept(search, used[i], used[j]))
				return true;
		}
	return false;
}

/* Returns false if no work is left. */
static bool start_from_best(struct search *search)
{
	uint32_t count = search->request->job->host_count;

	memcpy(search->blocks.hosts, search->best_hosts, count * sizeof(*search->best_hosts));
	for (uint32_t block = 0; block < count; block++)
		search->block_on[search->blocks.hosts[block]] = block;
	return nli_swap_loads_reset(search->loads, search->request->work) &&
	       (!search->other || nli_swap_loads_reset(search->other, search->request->work));
}

/* Returns whether it came to its end. */
static bool run_search(struct search *search)
{
	const struct nli_blocks *blocks = &search->blocks;
	uint64_t work = search->request->work;

	for (uint32_t block = 0; block < blocks->job->host_count; block++) {
		search->best_hosts[block] = block;
		if (blocks->sizes[block])
			search->used[search->used_count++] = block;
	}
	if (!start_from_best(search))
		return false;
	search->best_level = nli_swap_loads_peak(search->loads, &search->best_sum).level;
	lower_overload(search, work - work / 3);
	if (is_perfect(search))
		return true;
	if (!start_from_best(search))
		return false;
	while (!is_perfect(search) && blocks->work <= work && raise_share_once(search))
		continue;
	return is_perfect(search) || blocks->work <= work;
}

static int prepare(struct search *search, const uint32_t *host_of, const struct nli_score *score)
{
	const struct nli_swap_request *request = search->request;
	const struct nli_job *job = request->job;

	if (nli_blocks_init(&search->blocks, job, request->traffic, host_of) < 0)
		return -ENOMEM;
	search->loads =
		nli_swap_loads_new(&search->blocks, request->scorer, score, job->is_adaptive);
	if (request->least_other_share > 0) {
		search->other = nli_swap_loads_new(&search->blocks, request->scorer, score,
						   !job->is_adaptive);
		if (!search->other)
			return -ENOMEM;
	}
	search->used = nli_indices_new(job->host_count);
	search->block_on = nli_indices_new(job->host_count);
	search->best_hosts = nli_indices_new(job->host_count);
	search->peak_cables = nli_indices_new(job->host_count);
	if (!search->loads || !search->used || !search->block_on || !search->best_hosts ||
	    !search->peak_cables)
		return -ENOMEM;
	return 0;
}

int nli_swap_hosts(const struct nli_swap_request *request, uint32_t *host_of,
		   struct nli_score *score)
{
	struct search search = { request, .seed = { 1, 2, 3 } };
	int rc;

	/* In all-to-all, every host has the same peers wherever it is. */
	if (request->traffic->is_all_to_all || !nli_exceeds(1, score->share))
		return 1;
	rc = prepare(&search, host_of, score);
	if (!rc) {
		bool has_moved = false;

		rc = run_search(&search);
		for (uint32_t rank = 0; rank < request->job->ranks; rank++) {
			has_moved |= host_of[rank] != search.blocks.hosts[host_of[rank]];
			host_of[rank] = search.blocks.hosts[host_of[rank]];
		}
		if (has_moved)
			*score = nli_score(request->scorer, host_of);
	}
	nli_swap_loads_free(search.loads);
	nli_swap_loads_free(search.other);
	nli_blocks_release(&search.blocks);
	free(search.used);
	free(search.block_on);
	free(search.best_hosts);
	free(search.peak_cables);
	return rc;
}
