/* SPDX-License-Identifier: BSD-3-Clause */
/* A job's slots and ranks. Here, `slots` has a number for each name of the request's list. */
#include "netloc/jobs/job.h"

#include <inttypes.h>
#include <stdlib.h>

#include "netloc/model/lookup.h"

uint32_t nli_job_find_host(const struct nli_job *job, const char *name)
{
	uint32_t host = nli_match_host(job->fabric, name);

	return host == NLI_NONE ? NLI_NONE : job->by_fabric_host[host];
}

/* `used` is how many hosts the job is to use. */
static int count_cores(struct nli_job *job, const struct nli_hostlist *list, size_t used,
		       uint32_t *slots, struct netloc_error *err)
{
	NLI_EACH(given, &list->names) {
		const char *name = job->tree.seats.items[nli_job_find_host(job, *given)].known_name;
		int cores = nli_cores_choose(&job->finder, job->fabric, name, 0, err);

		if (cores == -ENOENT)
			return nli_fail(
				err, -EINVAL,
				"there are more ranks than slots: %u on %s, and no hwloc XML tells the cores of %s; give --slots",
				job->ranks, nli_counted(used, "host").text, name);
		if (cores < 0)
			return cores;
		*slots++ = (uint32_t)cores;
	}
	return 0;
}

/* Lower the slots to what spreads the ranks evenly, if they suffice. */
static void spread_evenly(uint32_t *slots, size_t count, uint32_t ranks)
{
	uint64_t below = 0, open = count;
	uint32_t level = 0;

	for (; open && below + open < ranks; level++) {
		below += open;
		open = 0;
		for (size_t i = 0; i < count; i++)
			open += slots[i] > level + 1;
	}
	for (size_t i = 0; open && i < count; i++)
		if (slots[i] > level)
			slots[i] = level + (below++ < ranks);
}

/* For --choose, every host gets the same slots, so that any of them can stand in for another. */
static int make_equal(struct nli_job *job, uint32_t chosen, uint32_t *slots, size_t count,
		      struct netloc_error *err)
{
	uint32_t least = UINT32_MAX;

	if (count > job->host_count)
		return nli_fail(err, -EINVAL, "--choose needs a list that names each host once");
	if (chosen > count)
		return nli_fail(err, -EINVAL, "cannot choose %u of %s", chosen,
				nli_counted(count, "host").text);
	for (size_t i = 0; i < count; i++)
		least = NLI_MIN(least, slots[i]);
	if (!job->ranks)
		job->ranks = (uint32_t)NLI_MIN((uint64_t)chosen * least, NLI_RANKS_MAX + 1);
	if (job->ranks > (uint64_t)chosen * least)
		return nli_fail(err, -EINVAL,
				"there are more ranks than slots: %u on %s with %u each",
				job->ranks, nli_counted(chosen, "host").text, least);
	if (job->ranks % chosen && job->ranks <= NLI_RANKS_MAX)
		return nli_fail(err, -EINVAL, "%s cannot be shared equally by %u chosen hosts",
				nli_counted(job->ranks, "rank").text, chosen);
	for (size_t i = 0; i < count; i++)
		slots[i] = job->ranks / chosen;
	return 0;
}

/* Where nothing gives slots, and one on each host is too few, the hosts' cores do. */
static int find_slots(struct nli_job *job, const struct nli_job_request *request, uint32_t *slots,
		      struct netloc_error *err)
{
	const uint32_t *given = request->hosts->slots.items;
	size_t count = request->hosts->slots.count,
	       used = request->chosen ? request->chosen : count;
	bool needs_cores = !request->slots && count <= job->host_count && job->ranks > used;
	int rc = 0;

	for (size_t i = 0; i < count; i++) {
		slots[i] = given[i] ? given[i] : NLI_MAX(request->slots, 1);
		needs_cores &= !given[i];
	}
	if (needs_cores)
		rc = count_cores(job, &request->hosts->list, used, slots, err);
	if (!rc && request->chosen)
		return make_equal(job, request->chosen, slots, count, err);
	if (!rc && needs_cores)
		spread_evenly(slots, count, job->ranks);
	return rc;
}

/* Fill the slots of each name in turn, as mpirun and srun do. */
static int assign_ranks(struct nli_job *job, const struct nli_hostlist *list, const uint32_t *slots,
			struct netloc_error *err)
{
	uint64_t total = 0;

	for (size_t i = 0; i < list->names.count; i++)
		total += slots[i];
	if (!job->ranks)
		job->ranks = (uint32_t)NLI_MIN(total, NLI_RANKS_MAX + 1);
	if (job->ranks > NLI_RANKS_MAX)
		return nli_fail(err, -E2BIG, "a job has at most %d ranks", NLI_RANKS_MAX);
	if (job->ranks > total)
		return nli_fail(err, -EINVAL, "there are more ranks than slots: %u for %" PRIu64,
				job->ranks, total);
	job->slots = NLI_NEW(uint32_t, job->host_count);
	job->seats = nli_indices_new(job->ranks);
	if (!job->slots || !job->seats)
		return nli_fail_memory(err);
	for (size_t i = 0, rank = 0; i < list->names.count; i++) {
		uint32_t host = nli_job_find_host(job, list->names.items[i]);

		job->slots[host] = NLI_MIN(job->slots[host] + slots[i], NLI_RANKS_MAX);
		for (uint32_t slot = 0; slot < slots[i] && rank < job->ranks; slot++)
			job->seats[rank++] = host;
	}
	return 0;
}

int nli_job_build(struct nli_job *job, const struct nli_job_request *request,
		  struct netloc_error *err)
{
	const struct nli_hostlist *list = &request->hosts->list;
	uint32_t *slots = nli_indices_new(list->names.count);
	int rc = nli_job_choose_fabric(job, request->snapshot, list, err);

	job->finder.topologies = request->topologies;
	job->ranks = request->ranks;
	if (!rc)
		rc = slots ? find_slots(job, request, slots, err) : nli_fail_memory(err);
	if (!rc)
		rc = assign_ranks(job, list, slots, err);
	free(slots);
	return rc;
}

void nli_job_release(struct nli_job *job)
{
	nli_host_tree_release(&job->tree);
	nli_core_finder_release(&job->finder);
	free(job->hosts);
	free(job->by_fabric_host);
	free(job->slots);
	free(job->seats);
}
