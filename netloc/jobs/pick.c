/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The candidates are the smallest groups that hold the job, first among the hosts with full
 * bandwidth and then among all. Their scores decide, so a slow uplink counts too.
 */
#include "netloc/jobs/pick.h"

#include <stdlib.h>
#include <string.h>

#define CANDIDATES_MAX 32

struct picking {
	const struct nli_job *job;
	struct nli_scorer *scorer;
	uint64_t *free_before; /* per seat, and one more: the open slots of the seats before it */
	uint32_t *counts, *seats; /* of the candidate */
	uint32_t *best_counts;
	struct nli_score best;
	uint64_t best_room;
	bool has_best;
};

static uint64_t room_in(const struct picking *picking, uint32_t group)
{
	struct nli_block block = picking->job->seating.blocks[group];

	return picking->free_before[block.first + block.count] - picking->free_before[block.first];
}

static bool is_untouched(const struct picking *picking, uint32_t group)
{
	struct nli_block block = picking->job->seating.blocks[group];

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
	     (child = nli_seating_next_child(&picking->job->seating, group, child)) != NLI_NONE;) {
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
	const struct nli_seating *seating = &picking->job->seating;

	for (uint32_t seat = seating->blocks[group].first;
	     needed && !seating->groups.all.items[group].level; seat++) {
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

void nli_seat_in_order(const struct nli_job *job, const uint32_t *counts, uint32_t *seats)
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
	nli_seat_in_order(picking->job, picking->counts, picking->seats);
	score = nli_score(picking->scorer, picking->seats);
	order = picking->has_best ? nli_score_compare(&score, &picking->best, 0) : -1;
	if (!order)
		order = NLI_ORDER(score.totals.switch_volume, picking->best.totals.switch_volume);
	if (order < 0 || (!order && room_in(picking, group) < picking->best_room)) {
		memcpy(picking->best_counts, picking->counts, size);
		picking->best = score;
		picking->best_room = room_in(picking, group);
		picking->has_best = true;
	}
}

static bool is_smallest_fit(const struct picking *picking, uint32_t group)
{
	const struct nli_job *job = picking->job;

	for (uint32_t child = NLI_NONE;
	     (child = nli_seating_next_child(&job->seating, group, child)) != NLI_NONE;)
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
			(working_mbps(job, seat) >= least_mbps ? job->slots[seat] : 0);
	for (uint32_t group = 0; group < job->seating.groups.all.count && tried < CANDIDATES_MAX;
	     group++)
		if (is_smallest_fit(picking, group)) {
			try_group(picking, group);
			tried++;
		}
}

bool nli_pick_slots(const struct nli_job *job, struct nli_scorer *scorer, uint32_t *counts)
{
	struct picking picking = { job,
				   scorer,
				   NLI_NEW(uint64_t, job->seat_count + 1),
				   nli_indices_new(job->seat_count),
				   nli_indices_new(job->ranks),
				   .best_counts = counts };
	bool ok = picking.free_before && picking.counts && picking.seats;
	uint64_t total = 0;
	uint32_t usual;

	for (uint32_t seat = 0; ok && seat < job->seat_count; seat++) {
		total += counts[seat] = job->slots[seat];
		picking.counts[seat] = (uint32_t)NLI_MIN(working_mbps(job, seat), UINT32_MAX);
	}
	if (ok && total > job->ranks) {
		bool has_weaker;

		usual = nli_commonest(picking.counts, job->seat_count);
		has_weaker = picking.counts[0] < usual;
		try_hosts(&picking, usual);
		if (has_weaker)
			try_hosts(&picking, 0);
	}
	free(picking.free_before);
	free(picking.counts);
	free(picking.seats);
	return ok;
}
