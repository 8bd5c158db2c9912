/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/job.h"

#include <inttypes.h>
#include <stdlib.h>

#include "netloc/jobs/job-fabric.h"
#include "netloc/model/lookup.h"
#include "netloc/query/endpoint.h"

/* The roster's entries, each with its seat and its slots. */
struct filling {
	struct nli_job *job;
	const struct nli_job_request *request;
	uint32_t *seats;
	uint32_t *slots;
	size_t count;
};

static bool slots_are_given(const struct filling *filling)
{
	for (size_t i = 0; i < filling->count; i++)
		if (filling->request->hostfile->slots.items[i])
			return true;
	return filling->request->slots || filling->count > filling->job->seat_count;
}

static int count_cores(const struct filling *filling, struct netloc_error *err)
{
	struct nli_job *job = filling->job;

	for (size_t i = 0; i < filling->count; i++) {
		const char *name = job->host_tree.seats.items[filling->seats[i]].known_name;
		int cores = nli_cores_choose(&job->finder, job->fabric, name, NULL, 0, err);

		if (cores == -ENOENT)
			return nli_fail(
				err, -EINVAL,
				"there are more ranks than slots: %u on %s, and no hwloc XML tells the cores of %s; give --slots",
				filling->request->ranks,
				nli_counted(filling->request->chosen ? filling->request->chosen
								     : filling->count,
					    "host")
					.text,
				name);
		if (cores < 0)
			return cores;
		filling->slots[i] = (uint32_t)cores;
	}
	return 0;
}

/* Lower the slots to what spreads the ranks evenly, if they suffice. */
static void level_out(const struct filling *filling, uint32_t ranks)
{
	uint64_t below = 0, open = filling->count;
	uint32_t level = 0;

	for (; open && below + open < ranks; level++) {
		below += open;
		open = 0;
		for (size_t i = 0; i < filling->count; i++)
			open += filling->slots[i] > level + 1;
	}
	for (size_t i = 0; open && i < filling->count; i++)
		if (filling->slots[i] > level)
			filling->slots[i] = level + (below++ < ranks);
}

/* Every candidate gets the same slots, so that any of them can stand in for another. */
static int prepare_choice(const struct filling *filling, uint32_t *ranks, struct netloc_error *err)
{
	uint32_t chosen = filling->request->chosen, least = UINT32_MAX;

	if (filling->count > filling->job->seat_count)
		return nli_fail(err, -EINVAL, "--choose needs a list that names each host once");
	if (chosen > filling->count)
		return nli_fail(err, -EINVAL, "cannot choose %u of %s", chosen,
				nli_counted(filling->count, "host").text);
	for (size_t i = 0; i < filling->count; i++)
		least = NLI_MIN(least, filling->slots[i]);
	if (!*ranks)
		*ranks = (uint32_t)NLI_MIN((uint64_t)chosen * least, NLI_RANKS_MAX + 1);
	if (*ranks > (uint64_t)chosen * least)
		return nli_fail(err, -EINVAL,
				"there are more ranks than slots: %u on %s with %u each", *ranks,
				nli_counted(chosen, "host").text, least);
	if (*ranks % chosen && *ranks <= NLI_RANKS_MAX)
		return nli_fail(err, -EINVAL, "%s cannot be shared equally by %u chosen hosts",
				nli_counted(*ranks, "rank").text, chosen);
	for (size_t i = 0; i < filling->count; i++)
		filling->slots[i] = *ranks / chosen;
	return 0;
}

static int find_slots(const struct filling *filling, struct netloc_error *err)
{
	const struct nli_job_request *request = filling->request;
	bool needs_cores = !slots_are_given(filling) &&
			   request->ranks > (request->chosen ? request->chosen : filling->count);
	uint64_t total = 0;
	int rc = 0;

	filling->job->ranks = request->ranks;
	for (size_t i = 0; i < filling->count; i++)
		filling->slots[i] = request->hostfile->slots.items[i]
					    ? request->hostfile->slots.items[i]
					    : NLI_MAX(request->slots, 1);
	if (needs_cores)
		rc = count_cores(filling, err);
	if (!rc && request->chosen)
		rc = prepare_choice(filling, &filling->job->ranks, err);
	else if (!rc && needs_cores)
		level_out(filling, request->ranks);
	for (size_t i = 0; i < filling->count; i++)
		total += filling->slots[i];
	if (!filling->job->ranks)
		filling->job->ranks = (uint32_t)NLI_MIN(total, NLI_RANKS_MAX + 1);
	if (!rc && filling->job->ranks > NLI_RANKS_MAX)
		return nli_fail(err, -E2BIG, "a job has at most %d ranks", NLI_RANKS_MAX);
	if (!rc && filling->job->ranks > total)
		return nli_fail(err, -EINVAL, "there are more ranks than slots: %u for %" PRIu64,
				filling->job->ranks, total);
	return rc;
}

/* Fill each entry in turn, as mpirun and srun do. */
static int fill(struct filling *filling, uint32_t *seat_of_host, struct netloc_error *err)
{
	struct nli_job *job = filling->job;
	uint32_t rank = 0;
	int rc;

	for (uint32_t seat = 0; seat < job->seat_count; seat++) {
		job->hosts[seat] =
			nli_find_host(job->fabric, job->host_tree.seats.items[seat].known_name);
		seat_of_host[job->hosts[seat]] = seat;
	}
	for (size_t i = 0; i < filling->count; i++)
		filling->seats[i] = seat_of_host[nli_match_host(
			job->fabric, filling->request->hostfile->list.names.items[i])];
	rc = find_slots(filling, err);
	if (rc < 0)
		return rc;
	job->seats = nli_indices_new(job->ranks);
	for (size_t i = 0; job->seats && i < filling->count; i++) {
		job->slots[filling->seats[i]] =
			NLI_MIN(job->slots[filling->seats[i]] + filling->slots[i], NLI_RANKS_MAX);
		for (uint32_t slot = 0; slot < filling->slots[i] && rank < job->ranks; slot++)
			job->seats[rank++] = filling->seats[i];
	}
	return job->seats ? 0 : nli_fail_memory(err);
}

int nli_job_build(struct nli_job *job, const struct nli_job_request *request,
		  struct netloc_error *err)
{
	const struct nli_hostlist *list = &request->hostfile->list;
	struct filling filling = { job, request, .count = list->names.count };
	int rc = nli_job_fabric_choose(request->snapshot, list, &job->fabric, &job->host_tree, err);
	uint32_t *indices;

	job->finder.topologies = request->topologies;
	if (rc < 0)
		return rc;
	job->seat_count = (uint32_t)job->host_tree.seats.count;
	job->hosts = nli_indices_new(job->seat_count);
	job->slots = NLI_NEW(uint32_t, job->seat_count);
	indices = nli_indices_new(2 * filling.count + nli_count(job->fabric, NLI_SECTION_HOSTS));
	if (job->hosts && job->slots && indices) {
		filling.seats = indices;
		filling.slots = indices + filling.count;
		rc = fill(&filling, indices + 2 * filling.count, err);
	} else {
		rc = nli_fail_memory(err);
	}
	free(indices);
	return rc;
}

void nli_job_release(struct nli_job *job)
{
	nli_host_tree_release(&job->host_tree);
	nli_core_finder_release(&job->finder);
	free(job->hosts);
	free(job->slots);
	free(job->seats);
}
