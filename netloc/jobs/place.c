/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * These placements are compared: the given one, the ranks in fabric order and in the order of the
 * hosts' names, and the mapper's. The mapper sees only distances, so the scores, which follow the
 * real routes, decide. Swapping hosts then improves them.
 */
#include "netloc/jobs/place.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/jobs/mapping.h"
#include "netloc/jobs/swaps.h"

/* For each search by swaps: about a quarter of a second. */
#define SWAP_WORK 30000000
#define SHUFFLES_MAX 200
#define SHUFFLE_WORK 30000000

struct placer {
	struct nli_placement *placement;
	struct nli_job *job;
	const struct nli_traffic *traffic;
	enum nli_place_mode mode;
	bool keeps_blocks; /* the ranks that share a host stay together, each with its local rank */
	struct nli_scorer *scorer, *other_scorer;
	double least_other_share; /* 0 while the other routing is not heeded */
	uint32_t *counts; /* per host: its ranks */
	uint32_t *given_counts; /* the same in the given order */
	uint32_t *order, *image; /* scratch, per host */
	uint32_t *sorted, *named, *mapped, *trial; /* per rank: a host */
	uint32_t *map; /* per vertex: a terminal */
	uint32_t *vertex_of; /* per rank; NLI_NONE for one that stays where it is */
	struct nli_target target;
	uint32_t vertex_ranks; /* of a host that is one vertex; 0 if each rank is one */
	bool is_mapped; /* the best placement so far comes from the mapper */
	bool is_searched; /* it comes from a search by swaps that reached its end */
};

static void copy_ranks(const struct placer *placer, uint32_t *copy, const uint32_t *host_of)
{
	memcpy(copy, host_of, placer->job->ranks * sizeof(*copy));
}

static bool are_equal(const struct placer *placer, const uint32_t *a, const uint32_t *b)
{
	return !memcmp(a, b, placer->job->ranks * sizeof(*a));
}

/* List a placement's hosts in `order`, by their first ranks. Returns how many they are. */
static uint32_t list_hosts(const struct placer *placer, const uint32_t *host_of)
{
	uint32_t count = 0;

	memset(placer->counts, 0, placer->job->host_count * sizeof(*placer->counts));
	for (uint32_t rank = 0; rank < placer->job->ranks; rank++)
		if (!placer->counts[host_of[rank]]++)
			placer->order[count++] = host_of[rank];
	return count;
}

static void fill_in_order(const struct placer *placer, uint32_t count, uint32_t *host_of)
{
	for (uint32_t i = 0; i < count; i++)
		for (uint32_t rank = 0; rank < placer->counts[placer->order[i]]; rank++)
			*host_of++ = placer->order[i];
}

/*
 * Give the given blocks of ranks to the listed hosts in turn, each to one with as many ranks. If
 * the sizes do not match, the result is the given placement.
 */
static void fill_with_blocks(const struct placer *placer, uint32_t count, uint32_t *host_of)
{
	const struct nli_job *job = placer->job;
	uint32_t *order = placer->order, taken = 0;

	memset(placer->image, 0xff, job->host_count * sizeof(*placer->image));
	for (uint32_t rank = 0; rank < job->ranks; rank++) {
		uint32_t block = job->host_of[rank], next = taken;

		if (placer->image[block] == NLI_NONE) {
			while (next < count &&
			       placer->counts[order[next]] != placer->given_counts[block])
				next++;
			if (next == count) {
				copy_ranks(placer, host_of, job->host_of);
				return;
			}
			placer->image[block] = order[next];
			memmove(order + taken + 1, order + taken, (next - taken) * sizeof(*order));
			taken++;
		}
		host_of[rank] = placer->image[block];
	}
}

static void fill(const struct placer *placer, uint32_t count, uint32_t *host_of)
{
	(placer->keeps_blocks ? fill_with_blocks : fill_in_order)(placer, count, host_of);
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

/* A block of the usual size is a vertex, numbered as its host is among the terminals. */
static void find_block_vertices(struct placer *placer)
{
	const struct nli_job *job = placer->job;

	for (uint32_t host = 0, count = 0; host < job->host_count; host++)
		placer->image[host] = vertices_on(placer, host) ? count++ : NLI_NONE;
	for (uint32_t rank = 0; rank < job->ranks; rank++)
		placer->vertex_of[rank] = placer->image[placer->sorted[rank]];
	copy_ranks(placer, placer->mapped, placer->sorted);
}

/* Whole hosts can change places only if they have equally many ranks, so the odd ones go last. */
static void find_vertices(struct placer *placer)
{
	const struct nli_job *job = placer->job;
	uint32_t used = 0, rank = job->ranks;

	nli_job_count_ranks(job, placer->sorted, placer->counts, NULL);
	for (uint32_t host = 0; placer->mode == NLI_ORDER_HOSTS && host < job->host_count; host++)
		if (placer->counts[host])
			placer->map[used++] = placer->counts[host];
	placer->vertex_ranks = nli_commonest(placer->map, used);
	if (placer->keeps_blocks) {
		find_block_vertices(placer);
		return;
	}
	for (uint32_t host = job->host_count; host--;)
		for (uint32_t i = 0; i < placer->counts[host] && !vertices_on(placer, host); i++) {
			placer->mapped[--rank] = host;
			placer->vertex_of[rank] = NLI_NONE;
		}
	while (rank--)
		placer->vertex_of[rank] = rank / NLI_MAX(placer->vertex_ranks, 1);
}

/* Leave the mapper's placement in `mapped` and `map`. */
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

			placer->mapped[rank] = target->hosts.items[host].job_host;
		}
	return rc;
}

/* Returns whether it reached its end, or -ENOMEM. */
static int swap_hosts(const struct placer *placer, uint32_t *host_of, struct nli_score *score)
{
	const struct nli_swap_request request = { placer->job, placer->traffic, placer->scorer,
						  SWAP_WORK, placer->least_other_share };

	return nli_swap_hosts(&request, host_of, score);
}

/* All-to-all depends only on how many ranks each host has, and takes long to score. */
static bool scores_as_given(const struct placer *placer, const uint32_t *host_of)
{
	if (!placer->traffic->is_all_to_all)
		return are_equal(placer, host_of, placer->job->host_of);
	nli_job_count_ranks(placer->job, host_of, placer->image, NULL);
	return !memcmp(placer->image, placer->given_counts,
		       placer->job->host_count * sizeof(*placer->image));
}

static struct nli_score own_score(const struct placer *placer, const uint32_t *host_of)
{
	if (scores_as_given(placer, host_of))
		return placer->placement->before.own;
	return nli_score(placer->scorer, host_of);
}

static struct nli_score other_score(const struct placer *placer, const uint32_t *host_of)
{
	if (scores_as_given(placer, host_of))
		return placer->placement->before.other;
	return nli_score(placer->other_scorer, host_of);
}

static bool is_worse(const struct nli_score *score, const struct nli_score *other)
{
	return nli_score_compare(score, other, 0) > 0 || nli_exceeds(other->share, score->share);
}

static bool keeps_other_share(const struct placer *placer, const uint32_t *host_of)
{
	return !(placer->least_other_share > 0) ||
	       !nli_exceeds(placer->least_other_share, other_score(placer, host_of).share);
}

enum trial_flags {
	SWAPS = 1 << 0,
	IS_MAPPED = 1 << 1,
};

/* Shorter paths decide between equals. The score does not see within a host; the mapper does. */
static bool is_better(const struct placer *placer, const struct nli_score *score, unsigned flags)
{
	const struct nli_score *best = &placer->placement->after.own;
	bool wins_ties = flags & IS_MAPPED && placer->mode == NLI_MAP_TO_CORES &&
			 best->hosts < placer->job->ranks;
	int order = nli_score_compare(score, best, 0);

	if (order)
		return order < 0;
	if (wins_ties)
		return !nli_exceeds(score->totals.switch_volume, best->totals.switch_volume);
	return nli_exceeds(best->totals.switch_volume, score->totals.switch_volume);
}

/* Take a placement if it is better than the best so far. Returns 0 or -ENOMEM. */
static int try_placement(struct placer *placer, const uint32_t *host_of, unsigned flags)
{
	struct nli_placement *placement = placer->placement;
	struct nli_score score;
	int rc = 0;

	if (!keeps_other_share(placer, host_of))
		return 0;
	copy_ranks(placer, placer->trial, host_of);
	score = own_score(placer, placer->trial);
	if (flags & SWAPS)
		rc = swap_hosts(placer, placer->trial, &score);
	if (rc < 0 || is_worse(&score, &placement->before.own) ||
	    (!is_better(placer, &score, flags) &&
	     !is_worse(&placement->after.own, &placement->before.own)))
		return NLI_MIN(rc, 0);
	copy_ranks(placer, placement->host_of, placer->trial);
	placement->after.own = score;
	placer->is_mapped = flags & IS_MAPPED;
	placer->is_searched = rc;
	return 0;
}

/* Give each host's cores to its ranks, in the mapper's order or in their own. */
static int assign_cores(struct placer *placer, struct netloc_error *err)
{
	struct nli_placement *placement = placer->placement;
	uint32_t ranks = placer->job->ranks, *next = placer->counts;
	int rc = 0;

	for (uint32_t rank = 0; rank < ranks; rank++)
		placer->trial[placer->is_mapped ? placer->map[rank] : rank] = rank;
	if (!placer->is_mapped) {
		nli_job_count_ranks(placer->job, placement->host_of, placer->counts, NULL);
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

/* The names on a torus follow its rows, which no tree knows of; and people sort by them. */
static int find_candidates(struct placer *placer, struct netloc_error *err)
{
	const struct nli_job *job = placer->job;
	uint32_t count;

	if (nli_choose_slots(job, placer->scorer, placer->counts, placer->sorted) < 0)
		return nli_fail_memory(err);
	fill(placer, list_hosts(placer, placer->sorted), placer->sorted);
	count = list_hosts(placer, placer->sorted);
	nli_sort_with(placer->order, count, sizeof(uint32_t), compare_names, job->fabric_hosts);
	fill(placer, count, placer->named);
	return run_mapper(placer, err);
}

static int choose_best(struct placer *placer, struct netloc_error *err)
{
	struct nli_placement *placement = placer->placement;
	const struct nli_job *job = placer->job;
	bool is_sorted_mapped = are_equal(placer, placer->sorted, placer->mapped);
	int rc = 0;

	copy_ranks(placer, placement->host_of, job->host_of);
	placer->is_mapped = placer->is_searched = false;
	/* A hostfile gives a host all its ranks at its first line. */
	if (placer->mode == NLI_ORDER_HOSTS && !placer->keeps_blocks)
		fill_in_order(placer, list_hosts(placer, job->host_of), placement->host_of);
	placement->after.own = own_score(placer, placement->host_of);
	if (!is_sorted_mapped)
		rc = try_placement(placer, placer->sorted, SWAPS);
	if (!rc && !are_equal(placer, placer->named, placer->sorted))
		rc = try_placement(placer, placer->named, 0);
	if (!rc)
		rc = try_placement(placer, placer->mapped, SWAPS | IS_MAPPED);
	if (!rc && !placer->is_searched) {
		rc = swap_hosts(placer, placement->host_of, &placement->after.own);
		placer->is_searched = rc > 0;
	}
	if (rc < 0)
		return nli_fail_memory(err);
	if (job->has_other_routing)
		placement->after.other = other_score(placer, placement->host_of);
	return 0;
}

/* Where either routing may be the true one, a gain by one must not be a loss by the other. */
static int heed_other_routing(struct placer *placer, struct netloc_error *err)
{
	const struct nli_placement *placement = placer->placement;
	double given = placement->before.other.share, least;
	int rc;

	if (!placer->job->is_routing_unknown || !nli_exceeds(1, placement->after.other.share))
		return 0;
	least = other_score(placer, placer->named).share;
	least = NLI_MAX(least, given);
	if (!nli_exceeds(least, placement->after.other.share))
		return 0;
	placer->least_other_share = least;
	rc = choose_best(placer, err);
	if (rc < 0 || !nli_exceeds(least, given) ||
	    !nli_exceeds(least, placement->after.other.share))
		return rc;
	/* No order that equals the sorted one by that routing is as good as the given by this. */
	placer->least_other_share = given;
	return choose_best(placer, err);
}

/* As many as is quick. Scoring looks at every port for each leaf, and at each flow's cables. */
static unsigned count_shuffles(const struct nli_job *job, const struct nli_score *score)
{
	double flows = score->totals.all.flows + job->host_count;
	double leaves = NLI_MIN(flows, nli_summary(job->fabric)->nodes_of_kind[NLI_KIND_SWITCH]);
	double wanted =
		SHUFFLE_WORK / (leaves * nli_port_count(job->fabric) + NLI_HOPS_MAX * flows);

	return (unsigned)NLI_MAX(1, NLI_MIN(wanted, SHUFFLES_MAX));
}

/* How many shuffled orders were tried, if all score as the given and the best do; otherwise 0. */
static unsigned count_equal_shuffles(const struct placer *placer, struct nli_scorer *scorer,
				     const struct nli_score *before, const struct nli_score *after)
{
	const struct nli_job *job = placer->job;
	unsigned shuffles = count_shuffles(job, before);
	unsigned short seed[3] = { 1, 2, 3 };

	/* Only hosts with equally many ranks can change places, and others may matter. */
	for (uint32_t host = 0; host < job->host_count; host++)
		if (placer->given_counts[host] != placer->given_counts[0])
			return 0;
	if (nli_score_compare(before, after, 0) || job->host_count < 2 ||
	    before->totals.broken.flows > 0 || before->totals.estimated.flows > 0 ||
	    placer->traffic->is_all_to_all)
		return 0;
	for (unsigned round = 0; round < shuffles; round++) {
		uint32_t count = list_hosts(placer, job->host_of), *order = placer->order;
		struct nli_score score;

		for (uint32_t i = 1; i < count; i++) {
			uint32_t other = (uint32_t)nrand48(seed) % (i + 1), host = order[i];

			order[i] = order[other];
			order[other] = host;
		}
		fill_with_blocks(placer, count, placer->trial);
		score = nli_score(scorer, placer->trial);
		if (nli_score_compare(&score, after, 0))
			return 0;
	}
	return shuffles;
}

static int find_best(struct placer *placer, enum nli_place_mode mode, struct netloc_error *err)
{
	struct nli_placement *placement = placer->placement;
	const struct nli_job *job = placer->job;
	int rc;

	nli_job_count_ranks(job, job->host_of, placer->given_counts, NULL);
	fill_in_order(placer, list_hosts(placer, job->host_of), placer->trial);
	if (mode == NLI_ORDER_HOSTS && placer->keeps_blocks &&
	    !are_equal(placer, placer->trial, job->host_of))
		return nli_fail(
			err, -EINVAL,
			"this format keeps each host's ranks in a row, and the given order does not; choose --format rankfile or slurm");
	placement->before.own = nli_score(placer->scorer, job->host_of);
	if (job->has_other_routing)
		placement->before.other = nli_score(placer->other_scorer, job->host_of);
	rc = find_candidates(placer, err);
	if (!rc)
		rc = choose_best(placer, err);
	if (!rc)
		rc = heed_other_routing(placer, err);
	if (!rc && is_worse(&placement->after.own, &placement->before.own))
		return nli_fail(
			err, -EINVAL,
			"a hostfile keeps each host's ranks in a row, which scores worse than the given order; choose --format rankfile or slurm");
	return rc;
}

static int finish(struct placer *placer, enum nli_place_mode mode, struct netloc_error *err)
{
	struct nli_placement *placement = placer->placement;
	const struct nli_scores *before = &placement->before, *after = &placement->after;

	placement->ran_out_of_time = !placer->is_searched;
	placement->equal_shuffles =
		count_equal_shuffles(placer, placer->scorer, &before->own, &after->own);
	if (placer->job->is_routing_unknown)
		placement->other_equal_shuffles = count_equal_shuffles(
			placer, placer->other_scorer, &before->other, &after->other);
	nli_job_count_ranks(placer->job, placement->host_of, placement->counts,
			    placement->local_of);
	if (mode != NLI_MAP_TO_CORES || placer->job->ports.is_pinned)
		return 0;
	/* Where the mapper has moved only whole hosts, it has chosen no cores. */
	placer->is_mapped &= placer->mode == mode;
	placer->mode = mode;
	placer->vertex_ranks = 0;
	return assign_cores(placer, err);
}

int nli_place(struct nli_placement *placement, struct nli_job *job,
	      const struct nli_traffic *traffic, enum nli_place_mode mode, struct netloc_error *err)
{
	struct placer placer = { placement, job, traffic, mode,
				 .keeps_blocks = job->ports.is_pinned || traffic->phase_count };
	uint32_t **const by_host[] = { &placer.counts, &placer.given_counts, &placer.order,
				       &placer.image };
	uint32_t **const by_rank[] = { &placer.sorted, &placer.named, &placer.mapped,
				       &placer.trial,  &placer.map,   &placer.vertex_of };
	uint32_t *memory = nli_indices_new(NLI_COUNT(by_host) * job->host_count +
					   NLI_COUNT(by_rank) * job->ranks);
	int rc;

	if (placer.keeps_blocks)
		placer.mode = NLI_ORDER_HOSTS;
	for (size_t i = 0; memory && i < NLI_COUNT(by_host); i++)
		*by_host[i] = memory + i * job->host_count;
	for (size_t i = 0; memory && i < NLI_COUNT(by_rank); i++)
		*by_rank[i] = memory + NLI_COUNT(by_host) * job->host_count + i * job->ranks;
	placer.scorer = nli_scorer_new(job, traffic, job->is_adaptive);
	placer.other_scorer = nli_scorer_new(job, traffic, !job->is_adaptive);
	placement->host_of = nli_indices_new(job->ranks);
	placement->local_of = nli_indices_new(job->ranks);
	placement->counts = nli_indices_new(job->host_count);
	placement->cores = NLI_NEW(struct nli_core, job->ranks);
	if (memory && placer.scorer && placer.other_scorer && placement->host_of &&
	    placement->local_of && placement->counts && placement->cores)
		rc = find_best(&placer, mode, err);
	else
		rc = nli_fail_memory(err);
	if (!rc)
		rc = finish(&placer, mode, err);
	nli_scorer_free(placer.scorer);
	nli_scorer_free(placer.other_scorer);
	free(memory);
	nli_target_release(&placer.target);
	return rc;
}

void nli_placement_release(struct nli_placement *placement)
{
	free(placement->host_of);
	free(placement->local_of);
	free(placement->counts);
	free(placement->cores);
}
