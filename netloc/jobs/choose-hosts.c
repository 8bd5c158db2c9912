/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The candidates are the smallest groups that hold the job, first among the hosts with full
 * bandwidth and then among all. Their scores decide. Then the hosts behind the best one's
 * worst spot are barred and the search is repeated, which gets round a bad route or uplink.
 */
#include "netloc/jobs/choose-hosts.h"

#include <stdlib.h>
#include <string.h>

#define CANDIDATES_MAX 32
#define ROUNDS_MAX 16
#define FRUITLESS_ROUNDS_MAX 2

struct picking {
	const struct nli_job *job;
	struct nli_scorer *scorer;
	uint64_t *free_before; /* per seat, and one more: the open slots of the seats before it */
	uint32_t *counts, *seats; /* of the candidate */
	bool *is_barred; /* per seat */
	uint32_t *best_counts;
	struct nli_score best;
	uint64_t best_room;
	bool has_best;
	struct nli_score round_best;
	bool has_round_best, has_improved;
};

static uint64_t room_in(const struct picking *picking, uint32_t group)
{
	struct nli_host_range block = picking->job->host_tree.blocks[group];

	return picking->free_before[block.first + block.count] - picking->free_before[block.first];
}

static bool is_untouched(const struct picking *picking, uint32_t group)
{
	struct nli_host_range block = picking->job->host_tree.blocks[group];

	for (uint32_t seat = block.first; seat < block.first + block.count; seat++)
		if (picking->counts[seat])
			return false;
	return true;
}

/* The tightest child that holds what is needed, and failing that the largest; or NLI_NONE. */
static uint32_t next_child(const struct picking *picking, uint32_t group, uint64_t needed)
{
	uint32_t best = NLI_NONE;
	uint64_t best_room = 0;

	for (uint32_t child = NLI_NONE;
	     (child = nli_host_tree_next_child(&picking->job->host_tree, group, child)) !=
	     NLI_NONE;) {
		uint64_t room = room_in(picking, child);

		if ((best_room >= needed ? room >= needed && room < best_room : room > best_room) &&
		    is_untouched(picking, child)) {
			best = child;
			best_room = room;
		}
	}
	return best;
}

/* NOLINTNEXTLINE(misc-no-recursion): a fabric has few tiers. */
static void take(struct picking *picking, uint32_t group, uint64_t needed)
{
	const struct nli_host_tree *host_tree = &picking->job->host_tree;

	for (uint32_t seat = host_tree->blocks[group].first;
	     needed && !host_tree->groups.all.items[group].level; seat++) {
		picking->counts[seat] = (uint32_t)NLI_MIN(
			needed, picking->free_before[seat + 1] - picking->free_before[seat]);
		needed -= picking->counts[seat];
	}
	while (needed) {
		uint32_t child = next_child(picking, group, needed);
		uint64_t part = NLI_MIN(needed, room_in(picking, child));

		take(picking, child, part);
		needed -= part;
	}
}

void nli_assign_in_order(const struct nli_job *job, const uint32_t *counts, uint32_t *seats)
{
	for (uint32_t seat = 0; seat < job->seat_count; seat++)
		for (uint32_t i = 0; i < counts[seat]; i++)
			*seats++ = seat;
}

/* Of equals the tightest wins, which leaves the large groups to large jobs. */
static void try_group(struct picking *picking, uint32_t group)
{
	size_t size = picking->job->seat_count * sizeof(*picking->counts);
	struct nli_score score;
	int order;

	memset(picking->counts, 0, size);
	take(picking, group, picking->job->ranks);
	nli_assign_in_order(picking->job, picking->counts, picking->seats);
	score = nli_score(picking->scorer, picking->seats);
	if (!picking->has_round_best || nli_score_compare(&score, &picking->round_best, 0) < 0)
		picking->round_best = score;
	picking->has_round_best = true;
	order = picking->has_best ? nli_score_compare(&score, &picking->best, NLI_WORTH_LONGER_WAYS)
				  : -1;
	if (!order)
		order = NLI_ORDER(score.totals.switch_volume, picking->best.totals.switch_volume);
	if (order < 0 || (!order && room_in(picking, group) < picking->best_room)) {
		memcpy(picking->best_counts, picking->counts, size);
		picking->best = score;
		picking->best_room = room_in(picking, group);
		picking->has_best = picking->has_improved = true;
	}
}

static bool is_smallest_fit(const struct picking *picking, uint32_t group)
{
	const struct nli_job *job = picking->job;

	for (uint32_t child = NLI_NONE;
	     (child = nli_host_tree_next_child(&job->host_tree, group, child)) != NLI_NONE;)
		if (room_in(picking, child) >= job->ranks)
			return false;
	return room_in(picking, group) >= job->ranks;
}

static uint64_t working_mbps(const struct nli_job *job, uint32_t seat)
{
	uint64_t mbps = 0;
	uint32_t port;

	for (unsigned i = 0; (port = nli_host_port(job->fabric, job->hosts[seat], i)) != NLI_NONE;
	     i++)
		mbps += nli_carries_data(nli_port(job->fabric, port))
				? nli_cable_mbps(job->fabric, port) + 1
				: 0;
	return mbps;
}

static void try_hosts(struct picking *picking, uint64_t least_mbps)
{
	const struct nli_job *job = picking->job;
	unsigned tried = 0;

	for (uint32_t seat = 0; seat < job->seat_count; seat++)
		picking->free_before[seat + 1] =
			picking->free_before[seat] +
			(!picking->is_barred[seat] && working_mbps(job, seat) >= least_mbps
				 ? job->slots[seat]
				 : 0);
	for (uint32_t group = 0; group < job->host_tree.groups.all.count && tried < CANDIDATES_MAX;
	     group++)
		if (is_smallest_fit(picking, group)) {
			try_group(picking, group);
			tried++;
		}
}

static bool has_switch(const struct nli_group *group, uint32_t node)
{
	for (size_t i = 0; i < group->switches.count; i++)
		if (group->switches.items[i] == node)
			return true;
	return false;
}

/* Bar an adapter's host, or the hosts below a switch. */
static void bar(struct picking *picking, uint32_t node)
{
	const struct nli_job *job = picking->job;

	for (uint32_t seat = 0; seat < job->seat_count; seat++)
		picking->is_barred[seat] |= job->hosts[seat] == nli_node(job->fabric, node)->host;
	for (uint32_t group = 0; group < job->host_tree.groups.all.count; group++)
		if (has_switch(&job->host_tree.groups.all.items[group], node))
			memset(picking->is_barred + job->host_tree.blocks[group].first, true,
			       job->host_tree.blocks[group].count);
}

static void search(struct picking *picking, uint32_t usual_mbps, bool has_weaker)
{
	for (unsigned round = 0, fruitless = 0;
	     round < ROUNDS_MAX && fruitless < FRUITLESS_ROUNDS_MAX; round++) {
		picking->has_round_best = picking->has_improved = false;
		try_hosts(picking, usual_mbps);
		if (has_weaker)
			try_hosts(picking, 0);
		if (!picking->has_round_best || picking->best.share >= 1)
			break;
		fruitless += !picking->has_improved && picking->best.share > 0;
		bar(picking, picking->round_best.culprit);
	}
}

bool nli_choose_slots(const struct nli_job *job, struct nli_scorer *scorer, uint32_t *counts)
{
	struct picking picking = { job,
				   scorer,
				   NLI_NEW(uint64_t, job->seat_count + 1),
				   nli_indices_new(job->seat_count),
				   nli_indices_new(job->ranks),
				   NLI_NEW(bool, job->seat_count),
				   .best_counts = counts };
	bool ok = picking.free_before && picking.counts && picking.seats && picking.is_barred;
	uint64_t total = 0;

	for (uint32_t seat = 0; ok && seat < job->seat_count; seat++) {
		total += counts[seat] = job->slots[seat];
		picking.counts[seat] = (uint32_t)NLI_MIN(working_mbps(job, seat), UINT32_MAX);
	}
	if (ok && total > job->ranks) {
		uint32_t usual = nli_commonest(picking.counts, job->seat_count);

		search(&picking, usual, picking.counts[0] < usual);
	}
	free(picking.free_before);
	free(picking.counts);
	free(picking.seats);
	free(picking.is_barred);
	return ok;
}
