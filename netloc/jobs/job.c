/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/job.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/model/main-fabric.h"
#include "netloc/query/endpoint.h"
#include "netloc/query/host-path.h"

#define MISSING_SHOWN 4

/* The best of the fabrics that have at least so many of these hosts, or NULL. */
static struct netloc_fabric *best_fabric(const struct netloc_snapshot *snapshot,
					 const struct nli_hostlist *list, size_t least)
{
	struct netloc_fabric *best = NULL;
	uint64_t highest = 0;

	NLI_EACH(fabric, &snapshot->fabrics) {
		uint64_t present = 0, rank;

		NLI_EACH(name, &list->names)
			present += nli_match_host(*fabric, *name) != NLI_NONE;
		rank = present + (2 * present >= list->names.count ? nli_fabric_rank(*fabric) : 0);
		if (rank > highest && present >= least) {
			highest = rank;
			best = *fabric;
		}
	}
	return best;
}

static int find_fabric(const struct netloc_snapshot *snapshot, const struct nli_hostlist *list,
		       struct netloc_fabric **fabricp, struct netloc_error *err)
{
	NLI_EACH(name, &list->names) {
		const char *known;
		int rc = nli_host_resolve(snapshot, *name, &known, err);

		if (rc < 0)
			return rc;
	}
	*fabricp = best_fabric(snapshot, list, 0);
	return *fabricp ? 0 : nli_fail(err, -ENOENT, "there is no fabric");
}

static int check_present(const struct netloc_snapshot *snapshot, const struct nli_hostlist *list,
			 const struct netloc_fabric *fabric, struct netloc_error *err)
{
	const struct netloc_fabric *slower;
	struct netloc_error names = { "" };
	size_t missing = 0;

	NLI_EACH(name, &list->names)
		if (nli_match_host(fabric, *name) == NLI_NONE && missing++ < MISSING_SHOWN)
			nli_error_list(&names, *name);
	if (!missing)
		return 0;
	if (missing > MISSING_SHOWN)
		nli_error_set(&names, "%s and %zu more", names.text, missing - MISSING_SHOWN);
	slower = best_fabric(snapshot, list, list->names.count);
	if (!slower)
		return nli_fail(err, -ENETUNREACH, "no fabric has all of these hosts: %s lacks %s",
				nli_fabric_name(fabric), names.text);
	return nli_fail(err, -ENETUNREACH, "%s lacks %s; for the slower fabric, give --fabric %s",
			nli_fabric_name(fabric), names.text, nli_fabric_name(slower));
}

int nli_job_choose_fabric(struct nli_job *job, const struct netloc_snapshot *snapshot,
			  const struct nli_hostlist *list, struct netloc_error *err)
{
	const struct netloc_snapshot alone = { .fabrics = { &job->fabric, 1, 1 } };
	struct nli_host_tree *tree = &job->tree;
	int rc = find_fabric(snapshot, list, &job->fabric, err);

	if (!rc)
		rc = check_present(snapshot, list, job->fabric, err);
	if (!rc)
		rc = nli_host_tree_build(tree, &alone, list, err);
	if (rc < 0)
		return rc;
	job->host_count = (uint32_t)tree->hosts.count;
	if (nli_host_tree_root(tree) == NLI_NONE)
		return nli_fail(err, -ENETUNREACH,
				"no cables join %s and %s; choose with --hosts or --fabric",
				tree->hosts.items[0].name,
				tree->hosts.items[job->host_count - 1].name);
	job->fabric_hosts = nli_indices_new(job->host_count);
	job->by_fabric_host = nli_indices_new(nli_host_count(job->fabric));
	if (!job->fabric_hosts || !job->by_fabric_host)
		return nli_fail_memory(err);
	for (uint32_t host = 0; host < job->host_count; host++) {
		job->fabric_hosts[host] =
			nli_find_host(job->fabric, tree->hosts.items[host].known_name);
		job->by_fabric_host[job->fabric_hosts[host]] = host;
	}
	return 0;
}

/* `islands` gets the island of each of the fabric's hosts, and `largest` that of most names. */
static int find_islands(const struct netloc_fabric *fabric, const struct nli_hostlist *list,
			uint32_t *islands, uint32_t *largest)
{
	struct nli_host_path *paths = nli_host_paths_new(fabric);
	uint32_t *votes = nli_indices_new(list->names.count);
	int rc = paths && votes ? 0 : -ENOMEM;
	size_t count = 0;

	for (uint32_t i = 0; i < nli_host_count(fabric) && !rc; i++)
		islands[paths[i].host] = paths[i].path[0];
	for (size_t i = 0; i < list->names.count && !rc; i++) {
		uint32_t host = nli_match_host(fabric, list->names.items[i]);

		if (host != NLI_NONE)
			votes[count++] = islands[host];
	}
	*largest = nli_commonest(votes, count);
	free(paths);
	free(votes);
	return rc;
}

int nli_job_drop_unreachable(const struct netloc_snapshot *snapshot, struct nli_slot_list *hosts,
			     struct nli_hostlist *dropped, struct netloc_error *err)
{
	size_t count = hosts->slots.count, kept = 0;
	char **names = hosts->list.names.items;
	struct netloc_fabric *fabric;
	uint32_t *islands, largest;
	int rc = find_fabric(snapshot, &hosts->list, &fabric, err);

	if (rc < 0)
		return rc;
	islands = nli_indices_new(nli_host_count(fabric));
	if (!islands || find_islands(fabric, &hosts->list, islands, &largest) < 0 ||
	    !NLI_EXTEND(&dropped->names, count)) {
		free(islands);
		return nli_fail_memory(err);
	}
	for (size_t i = 0; i < count; i++) {
		uint32_t host = nli_match_host(fabric, names[i]);

		if (host != NLI_NONE && islands[host] == largest) {
			hosts->slots.items[kept] = hosts->slots.items[i];
			names[kept++] = names[i];
		} else {
			dropped->names.items[i - kept] = names[i];
		}
	}
	hosts->list.names.count = hosts->slots.count = kept;
	dropped->names.count = count - kept;
	free(islands);
	return 0;
}

uint32_t nli_job_find_host(const struct nli_job *job, const char *name)
{
	uint32_t host = nli_match_host(job->fabric, name);

	return host == NLI_NONE ? NLI_NONE : job->by_fabric_host[host];
}

void nli_job_count_ranks(const struct nli_job *job, const uint32_t *host_of, uint32_t *counts,
			 uint32_t *local_of)
{
	memset(counts, 0, job->host_count * sizeof(*counts));
	for (uint32_t rank = 0; rank < job->ranks; rank++) {
		if (local_of)
			local_of[rank] = counts[host_of[rank]];
		counts[host_of[rank]]++;
	}
}

static int find_ports(struct nli_job *job, bool needs_pins, struct netloc_error *err)
{
	if (nli_job_ports_init(&job->ports, job->fabric, job->fabric_hosts, job->host_count) < 0)
		return nli_fail_memory(err);
	for (uint32_t host = 0; needs_pins && host < job->host_count; host++) {
		int rc = nli_core_finder_load(&job->finder, job->tree.hosts.items[host].known_name,
					      err);

		if (rc < 0 && rc != -ENOENT)
			return rc;
		if (nli_job_ports_pin(&job->ports, host, job->fabric,
				      rc < 0 ? NULL : job->finder.topology) < 0)
			return nli_fail_memory(err);
	}
	return 0;
}

/* Here and below, `slots` is by name of the list. `used` is how many hosts the job is to use. */
static int count_cores(struct nli_job *job, const struct nli_hostlist *list, size_t used,
		       uint32_t *slots, struct netloc_error *err)
{
	NLI_EACH(given, &list->names) {
		const char *name = job->tree.hosts.items[nli_job_find_host(job, *given)].known_name;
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

/* Where no hwloc XML tells a host's GPUs, it has one for each rail, or as many as the job needs. */
static int count_gpus(struct nli_job *job, const struct nli_hostlist *list, size_t used,
		      uint32_t *slots, struct netloc_error *err)
{
	uint32_t guess;
	uint64_t total = 0;

	for (uint32_t host = 0; host < job->host_count; host++)
		slots[host] = job->ports.hosts[host].pin_count;
	guess = nli_commonest(slots, job->host_count);
	guess = NLI_MAX(guess, (uint32_t)((job->ranks + used - 1) / used));
	NLI_EACH(given, &list->names) {
		const struct nli_host_ports *host =
			&job->ports.hosts[nli_job_find_host(job, *given)];

		*slots = host->has_gpus ? host->pin_count : guess;
		total += *slots++;
	}
	if (job->ranks > total)
		return nli_fail(err, -EINVAL,
				"there are more ranks than GPUs: %u for %" PRIu64
				"; give more hosts, or --slots",
				job->ranks, total);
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

/* Where nothing gives slots, and one on each host is too few, the hosts' cores or GPUs do. */
static int find_slots(struct nli_job *job, const struct nli_job_request *request, uint32_t *slots,
		      struct netloc_error *err)
{
	const uint32_t *given = request->hosts->slots.items;
	size_t count = request->hosts->slots.count,
	       used = request->chosen ? request->chosen : NLI_MAX(count, 1);
	bool lacks_slots = !request->slots && count <= job->host_count &&
			   (job->ranks > used || request->fills_gpus);
	int rc = 0;

	for (size_t i = 0; i < count; i++) {
		slots[i] = given[i] ? given[i] : NLI_MAX(request->slots, 1);
		lacks_slots &= !given[i];
	}
	if (lacks_slots && (request->is_pinned || request->fills_gpus))
		rc = count_gpus(job, &request->hosts->list, used, slots, err);
	else if (lacks_slots)
		rc = count_cores(job, &request->hosts->list, used, slots, err);
	if (!rc && request->chosen)
		return make_equal(job, request->chosen, slots, count, err);
	if (!rc && lacks_slots && !request->fills_gpus)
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
	job->host_of = nli_indices_new(job->ranks);
	if (!job->slots || !job->host_of)
		return nli_fail_memory(err);
	for (size_t i = 0, rank = 0; i < list->names.count; i++) {
		uint32_t host = nli_job_find_host(job, list->names.items[i]);

		job->slots[host] = NLI_MIN(job->slots[host] + slots[i], NLI_RANKS_MAX);
		for (uint32_t slot = 0; slot < slots[i] && rank < job->ranks; slot++)
			job->host_of[rank++] = host;
	}
	return 0;
}

/* The model of adaptive routing fits only trees, and without tables there is nothing to compare. */
static void choose_routing(struct nli_job *job, enum nli_routing_choice choice)
{
	const struct nli_summary *summary = nli_summary(job->fabric);

	job->is_adaptive = nli_routes_adaptively(job->fabric, choice);
	if (choice != NLI_AS_THE_FABRIC || !summary->tables)
		return;
	job->is_routing_unknown = !summary->adaptive_plus_1 && summary->tiers;
	job->has_other_routing = job->is_adaptive || job->is_routing_unknown;
}

int nli_job_build(struct nli_job *job, const struct nli_job_request *request,
		  struct netloc_error *err)
{
	const struct nli_hostlist *list = &request->hosts->list;
	uint32_t *slots = nli_indices_new(list->names.count);
	int rc = nli_job_choose_fabric(job, request->snapshot, list, err);

	job->finder.topologies = request->topologies;
	job->ranks = request->ranks;
	if (!rc) {
		choose_routing(job, request->routing);
		rc = find_ports(job, request->is_pinned || request->fills_gpus, err);
	}
	job->ports.is_pinned = request->is_pinned;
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
	nli_job_ports_release(&job->ports);
	free(job->fabric_hosts);
	free(job->by_fabric_host);
	free(job->slots);
	free(job->host_of);
}
