/* SPDX-License-Identifier: BSD-3-Clause */
/* Where a job runs: its one fabric, and the hosts that can take part there. */
#include <stdlib.h>

#include "netloc/jobs/job.h"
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
	job->host_count = (uint32_t)tree->seats.count;
	if (nli_host_tree_root(tree) == NLI_NONE)
		return nli_fail(err, -ENETUNREACH,
				"no cables join %s and %s; choose with --hosts or --fabric",
				tree->seats.items[0].name,
				tree->seats.items[job->host_count - 1].name);
	job->hosts = nli_indices_new(job->host_count);
	job->by_fabric_host = nli_indices_new(nli_count(job->fabric, NLI_SECTION_HOSTS));
	if (!job->hosts || !job->by_fabric_host)
		return nli_fail_memory(err);
	for (uint32_t host = 0; host < job->host_count; host++) {
		job->hosts[host] = nli_find_host(job->fabric, tree->seats.items[host].known_name);
		job->by_fabric_host[job->hosts[host]] = host;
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

	for (uint32_t i = 0; i < nli_count(fabric, NLI_SECTION_HOSTS) && !rc; i++)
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

int nli_job_drop_unreachable(const struct netloc_snapshot *snapshot, struct nli_hostfile *hosts,
			     struct nli_hostlist *dropped, struct netloc_error *err)
{
	size_t count = hosts->slots.count, kept = 0;
	char **names = hosts->list.names.items;
	struct netloc_fabric *fabric;
	uint32_t *islands, largest;
	int rc = find_fabric(snapshot, &hosts->list, &fabric, err);

	if (rc < 0)
		return rc;
	islands = nli_indices_new(nli_count(fabric, NLI_SECTION_HOSTS));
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
