/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * These placements are compared: the given one, the ranks in fabric order, and the mapper's. The
 * mapper sees only distances, so the scores, which follow the real routes, decide.
 */
#include "netloc/jobs/place.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/jobs/mapping.h"

#define SWAPPED_FLOWS_MAX 400000
#define SWAPS_MAX 2000

struct placer {
	struct nli_placement *placement;
	struct nli_job *job;
	const struct nli_traffic *traffic;
	enum nli_place_mode mode;
	struct nli_scorer *scorer;
	uint32_t *counts; /* per host: its ranks */
	uint32_t *trial; /* per rank: a host */
	uint32_t *map; /* per vertex: a terminal */
	uint32_t *vertex_of; /* per rank; NLI_NONE for one that stays where it is */
	struct nli_target target;
	uint32_t vertex_ranks; /* of a host that is one vertex; 0 if each rank is one */
};

static void count_ranks(const struct placer *placer, const uint32_t *host_of)
{
	memset(placer->counts, 0, placer->job->host_count * sizeof(*placer->counts));
	for (uint32_t rank = 0; rank < placer->job->ranks; rank++)
		placer->counts[host_of[rank]]++;
}

/* A hostfile gives a host all its ranks at its first line. */
static void group_by_host(const struct placer *placer, const uint32_t *given, uint32_t *grouped)
{
	count_ranks(placer, given);
	for (uint32_t rank = 0; rank < placer->job->ranks; rank++)
		for (; placer->counts[given[rank]]; placer->counts[given[rank]]--)
			*grouped++ = given[rank];
}

static uint32_t vertices_on(const struct placer *placer, uint32_t host)
{
	uint32_t ranks = placer->counts[host];

	return placer->vertex_ranks ? ranks == placer->vertex_ranks : ranks;
}

/* A terminal for each vertex of the present counts. */
static int build_target(struct placer *placer, struct netloc_error *err)
{
	struct nli_job *job = placer->job;

	nli_target_release(&placer->target);
	placer->placement->hosts_without_cores = 0;
	placer->placement->overfull_host = NULL;
	for (uint32_t host = 0; host < job->host_count; host++) {
		const struct nli_tree_host *names = &job->tree.hosts.items[host];
		uint32_t count = vertices_on(placer, host);
		const struct nli_core *cores = NULL;

		if (!count)
			continue;
		if (placer->mode == NLI_MAP_TO_CORES) {
			int all = nli_cores_choose(&job->finder, job->fabric, names->known_name,
						   count, err);

			if (all == -ENOENT)
				placer->placement->hosts_without_cores++;
			else if (all < 0)
				return all;
			else if ((uint32_t)all < count)
				placer->placement->overfull_host = names->name;
			else
				cores = job->finder.cores.items;
		}
		nli_target_add(&placer->target, host, cores, count);
	}
	return nli_target_finish(&placer->target, job, err);
}

/* Whole hosts can change places only if they have equally many ranks, so the odd ones go last. */
static void find_vertices(struct placer *placer)
{
	const struct nli_job *job = placer->job;
	uint32_t used = 0, rank = job->ranks;

	for (uint32_t host = 0; placer->mode == NLI_ORDER_HOSTS && host < job->host_count; host++)
		if (placer->counts[host])
			placer->map[used++] = placer->counts[host];
	placer->vertex_ranks = nli_commonest(placer->map, used);
	for (uint32_t host = job->host_count; host--;)
		for (uint32_t i = 0; i < placer->counts[host] && !vertices_on(placer, host); i++) {
			placer->trial[--rank] = host;
			placer->vertex_of[rank] = NLI_NONE;
		}
	while (rank--)
		placer->vertex_of[rank] = rank / NLI_MAX(placer->vertex_ranks, 1);
}

/* Leave the mapper's placement in `trial` and `map`. */
static int run_mapper(struct placer *placer, struct netloc_error *err)
{
	struct nli_target *target = &placer->target;
	uint32_t *map = placer->map, *vertex_of = placer->vertex_of;
	int rc;

	find_vertices(placer);
	rc = build_target(placer, err);
	for (uint32_t vertex = 0; vertex < target->terminals.count; vertex++)
		map[vertex] = vertex;
	if (!rc)
		rc = nli_map_improve(target, placer->job, placer->traffic, vertex_of, map, err);
	for (uint32_t rank = 0; rank < placer->job->ranks && !rc; rank++)
		if (vertex_of[rank] != NLI_NONE) {
			uint32_t host = target->terminals.items[map[vertex_of[rank]]].host;

			placer->trial[rank] = target->hosts.items[host].job_host;
		}
	return rc;
}

static void swap_hosts(uint32_t *host_of, uint32_t ranks, uint32_t a, uint32_t b)
{
	for (uint32_t rank = 0; rank < ranks; rank++)
		if (host_of[rank] == a || host_of[rank] == b)
			host_of[rank] = host_of[rank] == a ? b : a;
}

/* Hosts of one group are alike to the mapper, but their routes take different uplinks. */
static struct nli_score try_swaps(const struct placer *placer, uint32_t *host_of)
{
	const struct nli_job *job = placer->job;
	struct nli_score best = nli_score(placer->scorer, host_of), score;
	double rounds =
		NLI_MIN(SWAPPED_FLOWS_MAX / (best.totals.all.flows + job->host_count + job->ranks),
			SWAPS_MAX);
	unsigned short seed[3] = { 1, 2, 3 };

	if (placer->traffic->is_all_to_all || best.totals.estimated.flows > 0)
		return best;
	for (unsigned round = 0; round < (unsigned)rounds && best.share < 1; round++) {
		uint32_t a = host_of[nrand48(seed) % job->ranks];
		struct nli_host_range range = job->tree.ranges[job->tree.hosts.items[a].group];
		uint32_t b = range.first + (uint32_t)nrand48(seed) % range.count;
		int order;

		if (a == b || placer->counts[a] != placer->counts[b])
			continue;
		swap_hosts(host_of, job->ranks, a, b);
		score = nli_score(placer->scorer, host_of);
		order = nli_score_compare(&score, &best, 0);
		if (order < 0 || (!order && score.time_squares < best.time_squares * (1 - 1e-9)))
			best = score;
		else
			swap_hosts(host_of, job->ranks, a, b);
	}
	return best;
}

static bool is_worse(const struct nli_score *score, const struct nli_score *other)
{
	return nli_score_compare(score, other, 0) > 0 || score->share < other->share * (1 - 1e-9);
}

/* Take `trial` if it is better, or as good and `wins_ties`. Returns whether it was taken. */
static bool keep_if_better(const struct placer *placer, double margin, bool wins_ties)
{
	struct nli_placement *placement = placer->placement;
	struct nli_score score = try_swaps(placer, placer->trial);
	int order = nli_score_compare(&score, &placement->after, margin);

	if (!order)
		order = NLI_ORDER(score.totals.switch_volume,
				  placement->after.totals.switch_volume *
					  (wins_ties ? 1 + 1e-9 : 1 - 1e-9));
	if (is_worse(&score, &placement->before) ||
	    (order >= 0 && !is_worse(&placement->after, &placement->before)))
		return false;
	memcpy(placement->host_of, placer->trial, placer->job->ranks * sizeof(*placer->trial));
	placement->after = score;
	return true;
}

/* Give each host's cores to its ranks, in the mapper's order or in their own. */
static int assign_cores(struct placer *placer, bool is_mapped, struct netloc_error *err)
{
	struct nli_placement *placement = placer->placement;
	uint32_t ranks = placer->job->ranks, *next = placer->counts;
	int rc = 0;

	for (uint32_t rank = 0; rank < ranks; rank++)
		placer->trial[is_mapped ? placer->map[rank] : rank] = rank;
	if (!is_mapped) {
		count_ranks(placer, placement->host_of);
		rc = build_target(placer, err);
	}
	NLI_EACH(host, &placer->target.hosts)
		next[host->job_host] = host->first;
	for (uint32_t i = 0; i < ranks && !rc; i++) {
		uint32_t rank = placer->trial[i], terminal = next[placement->host_of[rank]]++;

		placement->cores[rank] = placer->target.terminals.items[terminal].core;
	}
	return rc;
}

/* A fabric's hosts are sorted by name. */
static int compare_names(const void *a, const void *b, void *arg)
{
	const uint32_t *fabric_hosts = arg;

	return NLI_ORDER(fabric_hosts[*(const uint32_t *)a], fabric_hosts[*(const uint32_t *)b]);
}

static int find_best(struct placer *placer, struct netloc_error *err)
{
	struct nli_placement *placement = placer->placement;
	const struct nli_job *job = placer->job;
	bool is_mapped;
	int rc;

	placement->before = placement->after = nli_score(placer->scorer, job->host_of);
	memcpy(placement->host_of, job->host_of, job->ranks * sizeof(*job->host_of));
	if (placer->mode == NLI_ORDER_HOSTS) {
		group_by_host(placer, job->host_of, placement->host_of);
		placement->after = nli_score(placer->scorer, placement->host_of);
	}
	if (nli_choose_slots(job, placer->scorer, placer->counts, placer->trial) < 0)
		return nli_fail_memory(err);
	keep_if_better(placer, 0, false);
	/* The names on a torus follow its rows, which no tree knows of. */
	if (nli_host_tree_is_on_mesh(&job->tree)) {
		nli_sort_with(placer->trial, job->ranks, sizeof(uint32_t), compare_names,
			      job->fabric_hosts);
		keep_if_better(placer, 0, false);
	}
	rc = run_mapper(placer, err);
	if (rc < 0)
		return rc;
	/* The score does not see within a host, where the mapper has done better. */
	is_mapped = keep_if_better(placer, NLI_LONGER_PATH_MARGIN,
				   placer->mode == NLI_MAP_TO_CORES &&
					   placement->after.hosts < job->ranks);
	if (is_worse(&placement->after, &placement->before))
		return nli_fail(
			err, -EINVAL,
			"a hostfile keeps each host's ranks in a row, which scores worse than the given order; choose --format rankfile or slurm");
	return placer->mode == NLI_MAP_TO_CORES ? assign_cores(placer, is_mapped, err) : 0;
}

int nli_place(struct nli_placement *placement, struct nli_job *job,
	      const struct nli_traffic *traffic, enum nli_place_mode mode, struct netloc_error *err)
{
	struct placer placer = { placement, job, traffic, mode,
				 .scorer = nli_scorer_new(job, traffic) };
	int rc;

	placer.counts = nli_indices_new(job->host_count);
	placer.trial = nli_indices_new(job->ranks);
	placer.map = nli_indices_new(job->ranks);
	placer.vertex_of = nli_indices_new(job->ranks);
	placement->host_of = nli_indices_new(job->ranks);
	placement->cores = NLI_NEW(struct nli_core, job->ranks);
	if (placer.scorer && placer.counts && placer.trial && placer.map && placer.vertex_of &&
	    placement->host_of && placement->cores)
		rc = find_best(&placer, err);
	else
		rc = nli_fail_memory(err);
	nli_scorer_free(placer.scorer);
	free(placer.counts);
	free(placer.trial);
	free(placer.map);
	free(placer.vertex_of);
	nli_target_release(&placer.target);
	return rc;
}

void nli_placement_release(struct nli_placement *placement)
{
	free(placement->host_of);
	free(placement->cores);
}
