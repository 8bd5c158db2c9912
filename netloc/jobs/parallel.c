/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Rank = tp + TP * (cp + CP * (dp + DP * pp)). The expert layers cut the same ranks as
 * tp + TP * (ep + EP * (edp + EDP * pp)), so EP is no further factor.
 */
#include "netloc/jobs/parallel.h"

#include <stdlib.h>
#include <string.h>

const char *const nli_parallelism_names[] = { "tp", "cp", "ep", "dp", "pp", NULL };

static uint64_t ranks_per_replica(const struct nli_parallel *parallel)
{
	return (uint64_t)parallel->sizes[NLI_TP] * parallel->sizes[NLI_CP] *
	       parallel->sizes[NLI_PP];
}

static int parse_size(struct nli_parallel *parallel, char *item, struct netloc_error *err)
{
	const char *name = nli_trim(strsep(&item, "="));
	int kind = nli_choice_find(nli_parallelism_names, name);
	uint64_t size;

	if (kind < 0 || !item)
		return nli_fail(
			err, -EINVAL,
			"--parallel takes tp, cp, ep, dp and pp, as in tp=8,pp=4,dp=16; not '%s'",
			name);
	if (!nli_uint_parse(nli_trim(item), NLI_RANKS_MAX, &size) || !size)
		return nli_fail(err, -EINVAL, "--parallel: %s takes 1 to %d, not '%s'", name,
				NLI_RANKS_MAX, item);
	if (parallel->sizes[kind])
		return nli_fail(err, -EINVAL, "--parallel has %s twice", name);
	parallel->sizes[kind] = (uint32_t)size;
	return 0;
}

int nli_parallel_parse(struct nli_parallel *parallel, const char *text, struct netloc_error *err)
{
	struct nli_path items = nli_path("%s", text);

	*parallel = (struct nli_parallel){ 0 };
	for (char *rest = items.text; rest;)
		if (parse_size(parallel, strsep(&rest, ","), err) < 0)
			return -EINVAL;
	for (unsigned kind = 0; kind < NLI_PARALLELISMS; kind++)
		parallel->sizes[kind] += kind != NLI_DP && !parallel->sizes[kind];
	if (ranks_per_replica(parallel) > NLI_RANKS_MAX / NLI_MAX(parallel->sizes[NLI_DP], 1))
		return nli_fail(err, -E2BIG, "a job has at most %d ranks", NLI_RANKS_MAX);
	return 0;
}

uint32_t nli_parallel_ranks(const struct nli_parallel *parallel)
{
	return (uint32_t)ranks_per_replica(parallel) * parallel->sizes[NLI_DP];
}

/* A communicator: the ranks from `first` on that are `stride` apart. */
struct group {
	struct nli_traffic *traffic;
	const struct nli_job *job;
	uint32_t *local_of; /* per rank */
	uint32_t first, stride, size;
	uint32_t *members; /* by host; NCCL orders the hosts by their lowest ranks */
	uint32_t *starts; /* per host of the group, and one more: where its members begin */
	uint32_t host_count;
	uint32_t *position_of; /* per host of the job: its position in the group, if it has one */
};

static uint32_t position_of_rank(const struct group *group, uint32_t rank)
{
	return group->position_of[group->job->host_of[rank]];
}

static int compare_members(const void *a, const void *b, void *group)
{
	uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;

	return NLI_ORDER_2(position_of_rank(group, x), position_of_rank(group, y), x, y);
}

static void find_members(struct group *group)
{
	const uint32_t *host_of = group->job->host_of;

	group->host_count = 0;
	for (uint32_t i = 0; i < group->size; i++) {
		group->members[i] = group->first + i * group->stride;
		group->position_of[host_of[group->members[i]]] = NLI_NONE;
	}
	for (uint32_t i = 0; i < group->size; i++)
		if (position_of_rank(group, group->members[i]) == NLI_NONE)
			group->position_of[host_of[group->members[i]]] = group->host_count++;
	nli_sort_with(group->members, group->size, sizeof(uint32_t), compare_members, group);
	for (uint32_t i = group->size; i--;)
		group->starts[position_of_rank(group, group->members[i])] = i;
	group->starts[group->host_count] = group->size;
}

static uint32_t members_on(const struct group *group, uint32_t position)
{
	return group->starts[position + 1] - group->starts[position];
}

/* A collective's ring goes from each host to the next, once for each rail that both have in it. */
static void add_rings(const struct group *group)
{
	for (uint32_t from = 0; group->host_count > 1 && from < group->host_count; from++) {
		uint32_t to = (from + 1) % group->host_count;
		uint32_t rings = NLI_MIN(members_on(group, from), members_on(group, to));

		for (uint32_t i = 0; i < rings; i++)
			nli_traffic_add(group->traffic, group->members[group->starts[from] + i],
					group->members[group->starts[to] + i], 1.0 / rings);
	}
}

/* NCCL's PXN relays a send to the GPU on the receiver's rail, if the communicator has that GPU. */
static uint32_t find_relay(const struct group *group, uint32_t position, uint32_t to)
{
	for (uint32_t i = group->starts[position]; i < group->starts[position + 1]; i++)
		if (group->local_of[group->members[i]] == group->local_of[to])
			return group->members[i];
	return NLI_NONE;
}

static void send(const struct group *group, uint32_t nth_from, uint32_t nth_to)
{
	uint32_t from = group->first + nth_from * group->stride;
	uint32_t to = group->first + nth_to * group->stride, relay;

	if (position_of_rank(group, from) == position_of_rank(group, to))
		return;
	relay = find_relay(group, position_of_rank(group, from), to);
	nli_traffic_add(group->traffic, relay == NLI_NONE ? from : relay, to, 1);
}

static void add_sends_to_next(const struct group *group)
{
	for (uint32_t i = 0; i < group->size; i++)
		send(group, i, (i + 1) % group->size);
}

static void add_stages(const struct group *group)
{
	for (uint32_t i = 0; i + 1 < group->size; i++) {
		send(group, i, i + 1);
		send(group, i + 1, i);
	}
}

static void add_all_to(const struct group *group, uint32_t position, uint32_t to)
{
	uint32_t relay = find_relay(group, position, to);

	if (relay != NLI_NONE)
		nli_traffic_add(group->traffic, relay, to, members_on(group, position));
	for (uint32_t i = 0; relay == NLI_NONE && i < members_on(group, position); i++)
		nli_traffic_add(group->traffic, group->members[group->starts[position] + i], to, 1);
}

static void add_all_to_all(const struct group *group)
{
	for (uint32_t i = 0; i < group->size && !group->traffic->rc; i++)
		for (uint32_t position = 0; position < group->host_count; position++)
			if (position != position_of_rank(group, group->members[i]))
				add_all_to(group, position, group->members[i]);
}

/* How much each phase sends depends on the model, so the busiest rank of each sends or gets 1. */
static void scale_phase(struct nli_traffic *traffic, size_t first)
{
	double *sums = NLI_NEW(double, 2 * (size_t)traffic->ranks), most = 0;

	if (!sums) {
		traffic->rc = -ENOMEM;
		return;
	}
	for (size_t i = first; i < traffic->flows.count; i++) {
		const struct nli_flow *flow = &traffic->flows.items[i];

		sums[flow->from] += flow->volume;
		sums[traffic->ranks + flow->to] += flow->volume;
		most = NLI_MAX(most, NLI_MAX(sums[flow->from], sums[traffic->ranks + flow->to]));
	}
	for (size_t i = first; i < traffic->flows.count; i++)
		traffic->flows.items[i].volume /= most;
	free(sums);
}

static void add_phases(struct group *group, const uint32_t *sizes)
{
	uint32_t tp = sizes[NLI_TP], ep = sizes[NLI_EP], replicas = sizes[NLI_CP] * sizes[NLI_DP];
	/* The ranks of a context have the same weights, so their gradients are reduced together. */
	const struct {
		const char *name;
		uint32_t stride, size;
		void (*add)(const struct group *group);
	} phases[NLI_PHASES_MAX] = {
		{ "tp", 1, tp, add_rings },
		{ "cp", tp, sizes[NLI_CP], add_sends_to_next },
		{ "ep", tp, ep, add_all_to_all },
		{ "edp", tp * ep, ep > 1 ? replicas / ep : 1, add_rings },
		{ "dp", tp, replicas, add_rings },
		{ "pp", tp * replicas, sizes[NLI_PP], add_stages },
	};
	struct nli_traffic *traffic = group->traffic;

	for (size_t i = 0; i < NLI_COUNT(phases); i++) {
		size_t first = traffic->flows.count;

		if (phases[i].size < 2)
			continue;
		group->stride = phases[i].stride;
		group->size = phases[i].size;
		for (group->first = 0; group->first < traffic->ranks && !traffic->rc;
		     group->first++)
			if (group->first / group->stride % group->size == 0) {
				find_members(group);
				phases[i].add(group);
			}
		scale_phase(traffic, first);
		traffic->phases[traffic->phase_count++] =
			(struct nli_phase){ phases[i].name, first, traffic->flows.count - first };
	}
}

static int check_sizes(struct nli_parallel *parallel, uint32_t ranks, struct netloc_error *err)
{
	uint32_t *sizes = parallel->sizes, replica = (uint32_t)ranks_per_replica(parallel);

	if (ranks % replica)
		return nli_fail(
			err, -EINVAL,
			"%s cannot be divided by tp x cp x pp, which is %u; give dp or --slots",
			nli_counted(ranks, "rank").text, replica);
	sizes[NLI_DP] = ranks / replica;
	if (sizes[NLI_CP] * sizes[NLI_DP] % sizes[NLI_EP])
		return nli_fail(err, -EINVAL, "--parallel: ep=%u must divide cp x dp, which is %u",
				sizes[NLI_EP], sizes[NLI_CP] * sizes[NLI_DP]);
	return 0;
}

int nli_parallel_traffic(struct nli_traffic *traffic, struct nli_parallel *parallel,
			 const struct nli_job *job, struct netloc_error *err)
{
	struct group group = { traffic, job, .size = 0 };
	int rc = check_sizes(parallel, job->ranks, err);

	if (rc < 0)
		return rc;
	group.local_of = nli_indices_new(job->ranks);
	group.members = nli_indices_new(job->ranks);
	group.starts = nli_indices_new(job->host_count + 1);
	group.position_of = nli_indices_new(job->host_count);
	traffic->ranks = job->ranks;
	if (group.local_of && group.members && group.starts && group.position_of) {
		nli_job_count_ranks(job, job->host_of, group.position_of, group.local_of);
		add_phases(&group, parallel->sizes);
	} else {
		traffic->rc = -ENOMEM;
	}
	free(group.local_of);
	free(group.members);
	free(group.starts);
	free(group.position_of);
	return nli_traffic_check(traffic, err);
}
