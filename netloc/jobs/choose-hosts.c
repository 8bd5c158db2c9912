/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The candidates are the smallest groups that hold the job, first among the hosts with full
 * bandwidth and then among all. Their scores decide. Then the hosts behind the best one's
 * worst node are excluded and the search is repeated, which gets round a bad route or uplink.
 */
#include <stdlib.h>
#include <string.h>

#include "netloc/jobs/place.h"

#define CANDIDATES_MAX 32
/* A choice with shorter paths is kept unless another drains this much sooner. */
#define LONGER_PATH_MARGIN 0.05
#define ROUNDS_MAX 16
/* Rounds that find nothing better. */
#define IDLE_ROUNDS_MAX 2

struct search {
	const struct nli_job *job;
	const struct nli_host_tree *tree;
	struct nli_scorer *scorer;
	uint64_t *free_before; /* per host, and one more: the free slots of the hosts before it */
	uint32_t *counts, *host_of; /* of the candidate */
	bool *is_excluded; /* per host */
	uint32_t *best_counts;
	struct nli_score best, round_best; /* without hosts until there is one */
	uint64_t best_slots;
	bool has_improved;
};

static uint64_t free_slots(const struct search *search, uint32_t group)
{
	struct nli_host_range range = search->tree->ranges[group];

	return search->free_before[range.first + range.count] - search->free_before[range.first];
}

static bool is_unused(const struct search *search, uint32_t group)
{
	struct nli_host_range range = search->tree->ranges[group];

	for (uint32_t host = range.first; host < range.first + range.count; host++)
		if (search->counts[host])
			return false;
	return true;
}

/* The tightest child that holds what is needed, and failing that the largest; or NLI_NONE. */
static uint32_t next_child(const struct search *search, uint32_t group, uint64_t needed)
{
	uint32_t best = NLI_NONE;
	uint64_t best_slots = 0;

	for (uint32_t child = NLI_NONE;
	     (child = nli_host_tree_next_child(search->tree, group, child)) != NLI_NONE;) {
		uint64_t slots = free_slots(search, child);
		bool is_tighter = slots >= needed && slots < best_slots;
		bool is_better = best_slots >= needed ? is_tighter : slots > best_slots;

		if (is_better && is_unused(search, child)) {
			best = child;
			best_slots = slots;
		}
	}
	return best;
}

/* NOLINTNEXTLINE(misc-no-recursion): a fabric has few tiers. */
static void take_slots(struct search *search, uint32_t group, uint64_t needed)
{
	bool has_hosts = !search->tree->groups.all.items[group].level;

	for (uint32_t host = search->tree->ranges[group].first; needed && has_hosts; host++) {
		uint64_t slots = search->free_before[host + 1] - search->free_before[host];

		search->counts[host] = (uint32_t)NLI_MIN(needed, slots);
		needed -= search->counts[host];
	}
	while (needed) {
		uint32_t child = next_child(search, group, needed);
		uint64_t part = NLI_MIN(needed, free_slots(search, child));

		take_slots(search, child, part);
		needed -= part;
	}
}

static void assign_ranks(const struct nli_job *job, const uint32_t *counts, uint32_t *host_of)
{
	for (uint32_t host = 0; host < job->host_count; host++)
		for (uint32_t i = 0; i < counts[host]; i++)
			*host_of++ = host;
}

/* Of equals the tightest wins, which leaves the large groups to large jobs. */
static void try_group(struct search *search, uint32_t group)
{
	size_t size = search->job->host_count * sizeof(*search->counts);
	struct nli_score score;
	int order = -1;

	memset(search->counts, 0, size);
	take_slots(search, group, search->job->ranks);
	assign_ranks(search->job, search->counts, search->host_of);
	score = nli_score(search->scorer, search->host_of);
	if (!search->round_best.hosts || nli_score_compare(&score, &search->round_best, 0) < 0)
		search->round_best = score;
	if (search->best.hosts)
		order = nli_score_compare(&score, &search->best, LONGER_PATH_MARGIN);
	if (!order)
		order = NLI_ORDER(score.totals.switch_volume, search->best.totals.switch_volume);
	if (order < 0 || (!order && free_slots(search, group) < search->best_slots)) {
		memcpy(search->best_counts, search->counts, size);
		search->best = score;
		search->best_slots = free_slots(search, group);
		search->has_improved = true;
	}
}

static bool is_smallest_fit(const struct search *search, uint32_t group)
{
	for (uint32_t child = NLI_NONE;
	     (child = nli_host_tree_next_child(search->tree, group, child)) != NLI_NONE;)
		if (free_slots(search, child) >= search->job->ranks)
			return false;
	return free_slots(search, group) >= search->job->ranks;
}

static uint64_t working_mbps(const struct nli_job *job, uint32_t host)
{
	uint64_t mbps = 0;
	uint32_t port;

	for (unsigned i = 0;
	     (port = nli_host_port(job->fabric, job->fabric_hosts[host], i)) != NLI_NONE; i++)
		if (nli_carries_data(nli_port(job->fabric, port)))
			mbps += nli_cable_mbps(job->fabric, port) + 1;
	return mbps;
}

static void try_hosts(struct search *search, uint64_t least_mbps)
{
	const struct nli_job *job = search->job;
	unsigned tried = 0;

	for (uint32_t host = 0; host < job->host_count; host++) {
		search->free_before[host + 1] = search->free_before[host];
		if (!search->is_excluded[host] && working_mbps(job, host) >= least_mbps)
			search->free_before[host + 1] += job->slots[host];
	}
	for (uint32_t group = 0; group < search->tree->groups.all.count && tried < CANDIDATES_MAX;
	     group++)
		if (is_smallest_fit(search, group)) {
			try_group(search, group);
			tried++;
		}
}

/* Exclude an adapter's host, or the hosts below a switch. */
static void exclude(struct search *search, uint32_t node)
{
	const struct nli_host_tree *tree = search->tree;
	const struct nli_job *job = search->job;

	for (uint32_t host = 0; host < job->host_count; host++)
		search->is_excluded[host] |=
			job->fabric_hosts[host] == nli_node(job->fabric, node)->host;
	for (uint32_t group = 0; group < tree->groups.all.count; group++)
		NLI_EACH(member, &tree->groups.all.items[group].switches)
			if (*member == node)
				memset(search->is_excluded + tree->ranges[group].first, true,
				       tree->ranges[group].count);
}

static void run_search(struct search *search)
{
	const struct nli_job *job = search->job;
	uint32_t *rates = search->counts, usual_mbps;
	bool has_slower;

	for (uint32_t host = 0; host < job->host_count; host++)
		rates[host] = (uint32_t)NLI_MIN(working_mbps(job, host), UINT32_MAX);
	usual_mbps = nli_commonest(rates, job->host_count);
	has_slower = rates[0] < usual_mbps;
	for (unsigned round = 0, idle = 0; round < ROUNDS_MAX && idle < IDLE_ROUNDS_MAX; round++) {
		search->round_best.hosts = 0;
		search->has_improved = false;
		try_hosts(search, usual_mbps);
		if (has_slower)
			try_hosts(search, 0);
		if (!search->round_best.hosts || search->best.share >= 1)
			break;
		idle += !search->has_improved && search->best.share > 0;
		exclude(search, search->round_best.worst_node);
	}
}

int nli_choose_slots(const struct nli_job *job, struct nli_scorer *scorer, uint32_t *counts,
		     uint32_t *host_of)
{
	struct search search = { job, &job->tree, scorer, .host_of = host_of,
				 .best_counts = counts };
	uint64_t total = 0;
	int rc;

	search.free_before = NLI_NEW(uint64_t, job->host_count + 1);
	search.counts = nli_indices_new(job->host_count);
	search.is_excluded = NLI_NEW(bool, job->host_count);
	rc = search.free_before && search.counts && search.is_excluded ? 0 : -ENOMEM;
	for (uint32_t host = 0; host < job->host_count; host++) {
		counts[host] = job->slots[host];
		total += counts[host];
	}
	if (!rc && total > job->ranks)
		run_search(&search);
	if (!rc)
		assign_ranks(job, counts, host_of);
	free(search.free_before);
	free(search.counts);
	free(search.is_excluded);
	return rc;
}
