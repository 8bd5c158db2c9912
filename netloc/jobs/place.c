/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Three placements compete: the given one, the ranks in fabric order, and the mapper's. The mapper
 * sees only the tree, so the scores, which follow the real routes, decide.
 */
#include "netloc/jobs/place.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/jobs/mapping.h"
#include "netloc/jobs/pick.h"

/* A map with shorter ways is kept unless another drains this much sooner. */
#define WORTH_LONGER_WAYS 0.05
#define SHUFFLED_FLOWS_MAX 400000
#define SHUFFLES_MAX 2000

struct placing {
	struct nli_placement *placement;
	struct nli_job *job;
	const struct nli_traffic *traffic;
	enum nli_freedom freedom;
	struct nli_scorer *scorer;
	uint32_t *counts; /* per seat: its ranks */
	uint32_t *trial; /* per rank: a seat */
	uint32_t *map; /* per vertex: a terminal */
	struct nli_target target;
	uint32_t block; /* the ranks of a vertex */
};

static void count_ranks(const struct placing *placing, const uint32_t *seats)
{
	memset(placing->counts, 0, placing->job->seat_count * sizeof(*placing->counts));
	for (uint32_t rank = 0; rank < placing->job->ranks; rank++)
		placing->counts[seats[rank]]++;
}

/* A hostfile gives a host all its ranks at its first line. */
static void pool(const struct placing *placing, const uint32_t *given, uint32_t *pooled)
{
	count_ranks(placing, given);
	for (uint32_t rank = 0; rank < placing->job->ranks; rank++)
		for (; placing->counts[given[rank]]; placing->counts[given[rank]]--)
			*pooled++ = given[rank];
}

static int add_terminals(struct placing *placing, uint32_t seat, uint32_t count,
			 struct nli_core *cores, struct netloc_error *err)
{
	const struct nli_seat *record = &placing->job->seating.seats.items[seat];
	struct nli_terminal *terminals = NLI_EXTEND(&placing->target.terminals, count);
	int known = INT32_MAX;

	if (!terminals)
		return nli_fail_memory(err);
	for (uint32_t i = 0; i < count; i++)
		cores[i] = (struct nli_core){ .number = i, .port = NLI_NONE };
	if (placing->freedom == NLI_MAP_TO_CORES)
		known = nli_cores_choose(&placing->job->finder, placing->job->fabric,
					 record->known_name, cores, count, err);
	if (known < 0 && known != -ENOENT)
		return known;
	placing->placement->hosts_without_cores += known < 0;
	if (known >= 0 && (uint32_t)known < count)
		placing->placement->overfull_host = record->name;
	for (uint32_t i = 0; i < count; i++)
		terminals[i] = (struct nli_terminal){ .seat = seat, .core = cores[i] };
	return 0;
}

/* A terminal for each vertex of the present counts. */
static int build_target(struct placing *placing, struct netloc_error *err)
{
	int rc = 0;

	free(placing->target.terminals.items);
	placing->target = (struct nli_target){ 0 };
	placing->placement->hosts_without_cores = 0;
	placing->placement->overfull_host = NULL;
	for (uint32_t seat = 0; seat < placing->job->seat_count && !rc; seat++)
		if (placing->counts[seat])
			rc = add_terminals(placing, seat, placing->counts[seat] / placing->block,
					   placing->placement->cores, err);
	return rc < 0 ? rc : nli_target_finish(&placing->target, &placing->job->seating, err);
}

/* Hosts can change places only if they have equally many ranks. Returns that many, or 0. */
static uint32_t common_count(const struct placing *placing)
{
	uint32_t common = 0;

	for (uint32_t seat = 0; seat < placing->job->seat_count; seat++) {
		if (common && placing->counts[seat] && placing->counts[seat] != common)
			return 0;
		common = NLI_MAX(common, placing->counts[seat]);
	}
	return common;
}

/* Leave the mapper's placement in `trial` and `map`. */
static int run_mapper(struct placing *placing, struct netloc_error *err)
{
	struct nli_talk talk;
	int rc = nli_talk_build(&talk, placing->traffic, placing->block)
			 ? build_target(placing, err)
			 : nli_fail_memory(err);

	for (uint32_t vertex = 0; vertex < talk.vertices; vertex++)
		placing->map[vertex] = vertex;
	if (!rc)
		rc = nli_map_improve(&talk, &placing->target, placing->map, err);
	for (uint32_t rank = 0; rank < placing->job->ranks && !rc; rank++)
		placing->trial[rank] =
			placing->target.terminals.items[placing->map[rank / placing->block]].seat;
	nli_talk_release(&talk);
	return rc;
}

static void exchange(uint32_t *seats, uint32_t ranks, uint32_t a, uint32_t b)
{
	for (uint32_t rank = 0; rank < ranks; rank++)
		seats[rank] = seats[rank] == a ? b : seats[rank] == b ? a : seats[rank];
}

/* Hosts of one group are alike to the mapper, but their routes take different uplinks. */
static struct nli_score shuffle(const struct placing *placing, uint32_t *seats)
{
	const struct nli_job *job = placing->job;
	struct nli_score best = nli_score(placing->scorer, seats), score;
	double rounds =
		NLI_MIN(SHUFFLED_FLOWS_MAX / (best.totals.all.flows + job->seat_count + job->ranks),
			SHUFFLES_MAX);
	unsigned short seed[3] = { 1, 2, 3 };

	if (placing->traffic->is_all_to_all || best.totals.estimated.flows > 0)
		return best;
	for (unsigned round = 0; round < (unsigned)rounds && best.share < 1; round++) {
		uint32_t a = seats[nrand48(seed) % job->ranks];
		struct nli_block block = job->seating.blocks[job->seating.seats.items[a].group];
		uint32_t b = block.first + (uint32_t)nrand48(seed) % block.count;
		int order;

		if (a == b || placing->counts[a] != placing->counts[b])
			continue;
		exchange(seats, job->ranks, a, b);
		score = nli_score(placing->scorer, seats);
		order = nli_score_compare(&score, &best, 0);
		if (order < 0 || (!order && score.pressure < best.pressure * (1 - 1e-9)))
			best = score;
		else
			exchange(seats, job->ranks, a, b);
	}
	return best;
}

/* Take `trial` if it is better, or as good and `wins_ties`. Returns whether it was taken. */
static bool offer(const struct placing *placing, double margin, bool wins_ties)
{
	struct nli_placement *placement = placing->placement;
	struct nli_score score = shuffle(placing, placing->trial);
	int order = nli_score_compare(&score, &placement->after, margin);

	if (!order)
		order = NLI_ORDER(score.totals.switch_volume,
				  placement->after.totals.switch_volume *
					  (wins_ties ? 1 + 1e-9 : 1 - 1e-9));
	if (order >= 0 || nli_score_compare(&score, &placement->before, 0) > 0 ||
	    score.share < placement->before.share * (1 - 1e-9))
		return false;
	memcpy(placement->seats, placing->trial, placing->job->ranks * sizeof(*placing->trial));
	placement->after = score;
	return true;
}

/* Give each host's cores to its ranks, in the mapper's order if `is_mapped` and else in their own.
 */
static int assign_cores(struct placing *placing, bool is_mapped, struct netloc_error *err)
{
	const uint32_t *seats = placing->placement->seats;
	uint32_t ranks = placing->job->ranks, first = 0;
	int rc = 0;

	for (uint32_t rank = 0; rank < ranks; rank++)
		placing->trial[is_mapped ? placing->map[rank] : rank] = rank;
	if (!is_mapped) {
		count_ranks(placing, seats);
		placing->block = 1;
		rc = build_target(placing, err);
	}
	for (uint32_t seat = 0; seat < placing->job->seat_count; seat++) {
		first += placing->counts[seat];
		placing->counts[seat] = first - placing->counts[seat];
	}
	for (uint32_t i = 0; i < ranks && !rc; i++)
		placing->placement->cores[placing->trial[i]] =
			placing->target.terminals.items[placing->counts[seats[placing->trial[i]]]++]
				.core;
	return rc;
}

static int compete(struct placing *placing, struct netloc_error *err)
{
	struct nli_placement *placement = placing->placement;
	const struct nli_job *job = placing->job;
	bool is_mapped = false;

	if (placing->freedom == NLI_ORDER_HOSTS)
		pool(placing, job->seats, placement->seats);
	else
		memcpy(placement->seats, job->seats, job->ranks * sizeof(*job->seats));
	placement->before = placement->after = nli_score(placing->scorer, placement->seats);
	if (!nli_pick_slots(job, placing->scorer, placing->counts))
		return nli_fail_memory(err);
	nli_seat_in_order(job, placing->counts, placing->trial);
	offer(placing, 0, false);
	placing->block = placing->freedom == NLI_ORDER_HOSTS ? common_count(placing) : 1;
	if (placing->block) {
		int rc = run_mapper(placing, err);

		if (rc < 0)
			return rc;
		/* The score does not see within a host, where the mapper has done better. */
		is_mapped = offer(placing, WORTH_LONGER_WAYS,
				  placing->freedom == NLI_MAP_TO_CORES &&
					  placement->after.hosts < job->ranks);
	}
	return placing->freedom == NLI_MAP_TO_CORES ? assign_cores(placing, is_mapped, err) : 0;
}

int nli_place(struct nli_placement *placement, struct nli_job *job,
	      const struct nli_traffic *traffic, enum nli_freedom freedom, struct netloc_error *err)
{
	struct placing placing = { placement,
				   job,
				   traffic,
				   freedom,
				   nli_scorer_new(job, traffic),
				   nli_indices_new(job->seat_count),
				   nli_indices_new(job->ranks),
				   .map = nli_indices_new(job->ranks) };
	int rc;

	placement->seats = nli_indices_new(job->ranks);
	placement->cores = NLI_NEW(struct nli_core, job->ranks);
	if (placing.scorer && placing.counts && placing.trial && placing.map && placement->seats &&
	    placement->cores)
		rc = compete(&placing, err);
	else
		rc = nli_fail_memory(err);
	nli_scorer_free(placing.scorer);
	free(placing.counts);
	free(placing.trial);
	free(placing.map);
	free(placing.target.terminals.items);
	return rc;
}

void nli_placement_release(struct nli_placement *placement)
{
	free(placement->seats);
	free(placement->cores);
}
