/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/job-fabric.h"

#include <stdlib.h>

#include "netloc/model/main-fabric.h"
#include "netloc/query/endpoint.h"
#include "netloc/query/host-path.h"

#define STRANGERS_SHOWN 4

struct offer {
	struct netloc_fabric *fabric;
	size_t present; /* of the list's names */
	uint64_t merit;
};

static struct offer weigh(struct netloc_fabric *fabric, const struct nli_hostlist *list)
{
	struct offer offer = { .fabric = fabric };

	for (size_t i = 0; i < list->names.count; i++)
		offer.present += nli_match_host(fabric, list->names.items[i]) != NLI_NONE;
	offer.merit = offer.present;
	if (2 * offer.present >= list->names.count)
		offer.merit += nli_fabric_rank(fabric);
	return offer;
}

/* Find the best of all, and the best that has every host; that one's fabric may be NULL. */
static int compare_fabrics(const struct netloc_snapshot *snapshot, const struct nli_hostlist *list,
			   struct offer *best, struct offer *whole, struct netloc_error *err)
{
	for (size_t i = 0; i < list->names.count; i++) {
		const char *known;
		int rc = nli_host_resolve(snapshot, list->names.items[i], &known, err);

		if (rc < 0)
			return rc;
	}
	for (size_t i = 0; i < snapshot->fabrics.count; i++) {
		struct offer offer = weigh(snapshot->fabrics.items[i], list);

		if (offer.merit > best->merit)
			*best = offer;
		if (offer.merit > whole->merit && offer.present == list->names.count)
			*whole = offer;
	}
	return best->fabric ? 0 : nli_fail(err, -ENOENT, "there is no fabric");
}

static struct netloc_error name_strangers(const struct offer *offer,
					  const struct nli_hostlist *list)
{
	struct netloc_error names = { "" };
	size_t shown = 0;

	for (size_t i = 0; i < list->names.count && shown < STRANGERS_SHOWN; i++)
		if (nli_match_host(offer->fabric, list->names.items[i]) == NLI_NONE) {
			nli_error_list(&names, list->names.items[i]);
			shown++;
		}
	if (offer->present + shown < list->names.count)
		nli_error_set(&names, "%s and %zu more", names.text,
			      list->names.count - offer->present - shown);
	return names;
}

static int find_venue(const struct netloc_snapshot *snapshot, const struct nli_hostlist *list,
		      struct netloc_fabric **fabricp, struct netloc_error *err)
{
	struct offer best = { 0 }, whole = { 0 };
	int rc = compare_fabrics(snapshot, list, &best, &whole, err);

	*fabricp = best.fabric;
	if (rc < 0 || best.present == list->names.count)
		return rc;
	if (!whole.fabric)
		return nli_fail(err, -ENETUNREACH, "no fabric has all of these hosts: %s lacks %s",
				nli_fabric_name(best.fabric), name_strangers(&best, list).text);
	return nli_fail(err, -ENETUNREACH, "%s lacks %s; for the slower fabric, give --fabric %s",
			nli_fabric_name(best.fabric), name_strangers(&best, list).text,
			nli_fabric_name(whole.fabric));
}

/* The island of each name, or NLI_NONE. The caller frees them; NULL without memory. */
static uint32_t *find_islands(const struct netloc_fabric *fabric, const struct nli_hostlist *list)
{
	uint32_t hosts = nli_count(fabric, NLI_SECTION_HOSTS), *of_hosts = nli_indices_new(hosts);
	struct nli_host_path *paths = nli_host_paths_new(fabric);
	uint32_t *islands = of_hosts && paths ? nli_indices_new(list->names.count) : NULL;

	for (uint32_t i = 0; islands && i < hosts; i++)
		of_hosts[paths[i].host] = paths[i].path[0];
	for (size_t i = 0; islands && i < list->names.count; i++) {
		uint32_t host = nli_match_host(fabric, list->names.items[i]);

		islands[i] = host == NLI_NONE ? NLI_NONE : of_hosts[host];
	}
	free(paths);
	free(of_hosts);
	return islands;
}

/* `votes` is scratch. */
static int keep_largest(struct nli_hostfile *hostfile, const uint32_t *islands, uint32_t *votes,
			struct nli_hostlist *outsiders, struct netloc_error *err)
{
	size_t count = hostfile->list.names.count, voters = 0, kept = 0;
	uint32_t largest;

	for (size_t i = 0; i < count; i++)
		if (islands[i] != NLI_NONE)
			votes[voters++] = islands[i];
	largest = nli_commonest(votes, voters);
	if (!NLI_EXTEND(&outsiders->names, count))
		return nli_fail_memory(err);
	for (size_t i = 0; i < count; i++)
		if (islands[i] == largest) {
			hostfile->slots.items[kept] = hostfile->slots.items[i];
			hostfile->list.names.items[kept++] = hostfile->list.names.items[i];
		} else {
			outsiders->names.items[i - kept] = hostfile->list.names.items[i];
		}
	hostfile->list.names.count = hostfile->slots.count = kept;
	outsiders->names.count = count - kept;
	return 0;
}

int nli_job_fabric_drop_unreachable(const struct netloc_snapshot *snapshot,
				    struct nli_hostfile *hostfile, struct nli_hostlist *outsiders,
				    struct netloc_error *err)
{
	struct offer best = { 0 }, whole = { 0 };
	int rc = compare_fabrics(snapshot, &hostfile->list, &best, &whole, err);
	uint32_t *islands, *votes;

	if (rc < 0)
		return rc;
	islands = find_islands(best.fabric, &hostfile->list);
	votes = nli_indices_new(hostfile->list.names.count);
	rc = islands && votes ? keep_largest(hostfile, islands, votes, outsiders, err)
			      : nli_fail_memory(err);
	free(islands);
	free(votes);
	return rc;
}

int nli_job_fabric_choose(const struct netloc_snapshot *snapshot, const struct nli_hostlist *list,
			  struct netloc_fabric **fabricp, struct nli_host_tree *host_tree,
			  struct netloc_error *err)
{
	int rc = find_venue(snapshot, list, fabricp, err);

	if (!rc)
		rc = nli_host_tree_build(host_tree,
					 &(struct netloc_snapshot){ .fabrics = { fabricp, 1, 1 } },
					 list, err);
	return rc < 0 ? rc : nli_host_tree_check_joined(host_tree, err);
}
