/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Placements compete: the given one, the ranks in fabric order, and the mapper's. The mapper sees
 * only distances, so the scores, which follow the real routes, decide.
 */
#include "netloc/jobs/place.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/jobs/choose-hosts.h"
#include "netloc/jobs/mapping.h"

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
	uint32_t *vertex_of; /* per rank; NLI_NONE for one that stays where it is */
	struct nli_target target;
	uint32_t block; /* the ranks of a host that is one vertex; 0 if each rank is one */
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
	const struct nli_tree_host *record = &placing->job->host_tree.seats.items[seat];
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

static uint32_t vertices_on(const struct placing *placing, uint32_t seat)
{
	return placing->block ? placing->counts[seat] == placing->block : placing->counts[seat];
}

/* A terminal for each vertex of the present counts. */
static int build_target(struct placing *placing, struct netloc_error *err)
{
	int rc = 0;

	nli_target_release(&placing->target);
	placing->placement->hosts_without_cores = 0;
	placing->placement->overfull_host = NULL;
	for (uint32_t seat = 0; seat < placing->job->seat_count && !rc; seat++)
		if (vertices_on(placing, seat))
			rc = add_terminals(placing, seat, vertices_on(placing, seat),
					   placing->placement->cores, err);
	return rc < 0 ? rc : nli_target_finish(&placing->target, &placing->job->host_tree, err);
}

/* Whole hosts can change places only if they have equally many ranks, so the odd ones go last. */
static void find_vertices(struct placing *placing)
{
	const struct nli_job *job = placing->job;
	uint32_t used = 0, rank = job->ranks;

	for (uint32_t seat = 0; placing->freedom == NLI_ORDER_HOSTS && seat < job->seat_count;
	     seat++)
		if (placing->counts[seat])
			placing->map[used++] = placing->counts[seat];
	placing->block = nli_commonest(placing->map, used);
	for (uint32_t seat = job->seat_count; seat--;)
		for (uint32_t i = 0; i < placing->counts[seat] && !vertices_on(placing, seat);
		     i++) {
			placing->trial[--rank] = seat;
			placing->vertex_of[rank] = NLI_NONE;
		}
	while (rank--)
		placing->vertex_of[rank] = rank / NLI_MAX(placing->block, 1);
}

/* Leave the mapper's placement in `trial` and `map`. */
static int run_mapper(struct placing *placing, struct netloc_error *err)
{
	const struct nli_job *job = placing->job;
	struct nli_target *target = &placing->target;
	struct nli_comm_graph graph = { 0 };
	int rc;

	find_vertices(placing);
	rc = build_target(placing, err);
	if (!rc && nli_host_tree_is_on_mesh(&job->host_tree) && target->sites > 1 &&
	    placing->traffic->flows.count)
		rc = nli_target_follow_cables(target, job->fabric, job->hosts, err);
	if (!rc && !nli_comm_graph_build(&graph, placing->traffic, placing->vertex_of,
					 (uint32_t)target->terminals.count))
		rc = nli_fail_memory(err);
	for (uint32_t vertex = 0; vertex < graph.vertices; vertex++)
		placing->map[vertex] = vertex;
	if (!rc)
		rc = nli_map_improve(&graph, target, placing->map, err);
	for (uint32_t rank = 0; rank < job->ranks && !rc; rank++)
		if (placing->vertex_of[rank] != NLI_NONE)
			placing->trial[rank] =
				target->terminals.items[placing->map[placing->vertex_of[rank]]]
					.seat;
	nli_comm_graph_release(&graph);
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
		struct nli_host_range block =
			job->host_tree.blocks[job->host_tree.seats.items[a].group];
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

static bool is_worse(const struct nli_score *score, const struct nli_score *other)
{
	return nli_score_compare(score, other, 0) > 0 || score->share < other->share * (1 - 1e-9);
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
	if (is_worse(&score, &placement->before) ||
	    (order >= 0 && !is_worse(&placement->after, &placement->before)))
		return false;
	memcpy(placement->seats, placing->trial, placing->job->ranks * sizeof(*placing->trial));
	placement->after = score;
	return true;
}

/* Give each host's cores to its ranks, in the mapper's order or in their own. */
static int assign_cores(struct placing *placing, bool is_mapped, struct netloc_error *err)
{
	const uint32_t *seats = placing->placement->seats;
	uint32_t ranks = placing->job->ranks, first = 0;
	int rc = 0;

	for (uint32_t rank = 0; rank < ranks; rank++)
		placing->trial[is_mapped ? placing->map[rank] : rank] = rank;
	if (!is_mapped) {
		count_ranks(placing, seats);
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

static int compare_names(const void *a, const void *b, void *job)
{
	uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;

	return NLI_ORDER(((const struct nli_job *)job)->hosts[x],
			 ((const struct nli_job *)job)->hosts[y]);
}

static int compete(struct placing *placing, struct netloc_error *err)
{
	struct nli_placement *placement = placing->placement;
	const struct nli_job *job = placing->job;
	bool is_mapped;
	int rc;

	placement->before = placement->after = nli_score(placing->scorer, job->seats);
	memcpy(placement->seats, job->seats, job->ranks * sizeof(*job->seats));
	if (placing->freedom == NLI_ORDER_HOSTS) {
		pool(placing, job->seats, placement->seats);
		placement->after = nli_score(placing->scorer, placement->seats);
	}
	if (!nli_choose_slots(job, placing->scorer, placing->counts))
		return nli_fail_memory(err);
	nli_assign_in_order(job, placing->counts, placing->trial);
	offer(placing, 0, false);
	/* The names on a torus follow its rows, which no tree knows of. */
	if (nli_host_tree_is_on_mesh(&job->host_tree)) {
		nli_sort(placing->trial, job->ranks, sizeof(uint32_t), compare_names, placing->job);
		offer(placing, 0, false);
	}
	rc = run_mapper(placing, err);
	if (rc < 0)
		return rc;
	/* The score does not see within a host, where the mapper has done better. */
	is_mapped =
		offer(placing, NLI_WORTH_LONGER_WAYS,
		      placing->freedom == NLI_MAP_TO_CORES && placement->after.hosts < job->ranks);
	if (is_worse(&placement->after, &placement->before))
		return nli_fail(
			err, -EINVAL,
			"a hostfile keeps each host's ranks in a row, which scores worse than the given order; choose --format rankfile or slurm");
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
				   nli_indices_new(job->ranks),
				   .vertex_of = nli_indices_new(job->ranks) };
	int rc;

	placement->seats = nli_indices_new(job->ranks);
	placement->cores = NLI_NEW(struct nli_core, job->ranks);
	if (placing.scorer && placing.counts && placing.trial && placing.map && placing.vertex_of &&
	    placement->seats && placement->cores)
		rc = compete(&placing, err);
	else
		rc = nli_fail_memory(err);
	nli_scorer_free(placing.scorer);
	free(placing.counts);
	free(placing.trial);
	free(placing.map);
	free(placing.vertex_of);
	nli_target_release(&placing.target);
	return rc;
}

void nli_placement_release(struct nli_placement *placement)
{
	free(placement->seats);
	free(placement->cores);
}
