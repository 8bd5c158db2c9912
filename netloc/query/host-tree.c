/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/query/host-tree.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/model/lookup.h"
#include "netloc/model/main-fabric.h"
#include "netloc/query/endpoint.h"

/* The position of a host's main fabric. `host` gets its index there. */
static size_t main_fabric(const struct netloc_snapshot *snapshot, const char *name, uint32_t *host)
{
	uint64_t highest = 0;
	size_t best = 0;

	for (size_t i = 0; i < snapshot->fabrics.count; i++) {
		uint32_t match = nli_match_host(snapshot->fabrics.items[i], name);
		uint64_t rank = nli_host_rank(snapshot->fabrics.items[i], match);

		if (!i || rank > highest) {
			highest = rank;
			best = i;
			*host = match;
		}
	}
	return best;
}

/*
 * Two fabrics of equal bandwidth are planes of one machine. A host whose first plane is down goes
 * where most of its neighbours on the second are.
 */
static uint32_t find_group(const struct nli_groups *groups, const struct netloc_snapshot *snapshot,
			   size_t own, uint32_t host)
{
	const struct netloc_fabric *fabric = snapshot->fabrics.items[own];
	uint32_t leaf = own ? nli_host_leaf(fabric, host) : NLI_NONE, votes[NLI_PORT_MAX + 1];
	size_t count = 0, neighbours = 0;

	NLI_EACH_PORT(fabric, leaf, port) {
		uint32_t neighbour = nli_node(fabric, nli_peer_node(fabric, port))->host;
		size_t other;

		if (!nli_host(fabric, neighbour)->named || neighbour == host)
			continue;
		neighbours++;
		other = main_fabric(snapshot, nli_host_name(fabric, neighbour), &neighbour);
		if (other < own &&
		    nli_fabric_rank(snapshot->fabrics.items[other]) == nli_fabric_rank(fabric))
			votes[count++] = groups->of_hosts.items[other][neighbour];
	}
	if (2 * count > neighbours)
		return nli_commonest(votes, count);
	return groups->of_hosts.items[own][host];
}

uint32_t nli_host_tree_group(const struct nli_groups *groups,
			     const struct netloc_snapshot *snapshot, size_t position, uint32_t host)
{
	uint32_t index;

	if (position &&
	    main_fabric(snapshot, nli_host_name(snapshot->fabrics.items[position], host), &index) ==
		    position)
		return find_group(groups, snapshot, position, host);
	return groups->of_hosts.items[position][host];
}

/* A host is known by its name on its main fabric, so that its spellings meet. */
static int add_host(struct nli_host_tree *tree, const struct netloc_snapshot *snapshot,
		    const char *name, const char *spelling, struct netloc_error *err)
{
	uint32_t index = NLI_NONE;
	size_t own = main_fabric(snapshot, name, &index);
	struct nli_tree_host *host = NLI_APPEND(&tree->hosts);

	if (!host)
		return nli_fail_memory(err);
	host->known_name = nli_host_name(snapshot->fabrics.items[own], index);
	host->name = spelling ? spelling : host->known_name;
	host->group = find_group(&tree->groups, snapshot, own, index);
	host->list_index = (uint32_t)tree->hosts.count - 1;
	return 0;
}

static int add_hosts(struct nli_host_tree *tree, const struct netloc_snapshot *snapshot,
		     const struct nli_hostlist *list, struct netloc_error *err)
{
	int rc = 0;

	for (size_t i = 0; i < list->names.count && !rc; i++) {
		const char *name = list->names.items[i], *known;

		rc = nli_host_resolve(snapshot, name, &known, err);
		if (!rc)
			rc = add_host(tree, snapshot, known, nli_is_name(name) ? name : NULL, err);
	}
	for (size_t i = 0; i < snapshot->fabrics.count && !list->names.count; i++) {
		const struct netloc_fabric *fabric = snapshot->fabrics.items[i];

		for (uint32_t host = 0; host < nli_host_count(fabric) && !rc; host++)
			if (nli_host(fabric, host)->named)
				rc = add_host(tree, snapshot, nli_host_name(fabric, host), NULL,
					      err);
	}
	if (!rc && !tree->hosts.count)
		return nli_fail(
			err, -ENOENT,
			"no host has a name; give them theirs with --hwloc-dir or --name-map");
	return rc;
}

static int compare_hosts(const void *a, const void *b)
{
	const struct nli_tree_host *x = a, *y = b;
	int order = NLI_ORDER(x->group, y->group);

	if (!order)
		order = nli_natural_compare(x->known_name, y->known_name);
	return order ? order : NLI_ORDER(x->list_index, y->list_index);
}

/* Sort the hosts, keep the first mention of each, and find each group's range. */
static void arrange(struct nli_host_tree *tree)
{
	struct nli_tree_host *hosts = tree->hosts.items;
	uint32_t kept = 0;

	nli_sort(hosts, tree->hosts.count, sizeof(*hosts), compare_hosts);
	NLI_EACH(host, &tree->hosts) {
		if (kept && !strcmp(hosts[kept - 1].known_name, host->known_name))
			continue;
		for (uint32_t group = host->group; group != NLI_NONE;
		     group = tree->groups.all.items[group].parent)
			if (!tree->ranges[group].count++)
				tree->ranges[group].first = kept;
		hosts[kept++] = *host;
	}
	tree->hosts.count = kept;
}

int nli_host_tree_build(struct nli_host_tree *tree, const struct netloc_snapshot *snapshot,
			const struct nli_hostlist *list, struct netloc_error *err)
{
	int rc;

	if (!nli_groups_build(&tree->groups, snapshot))
		tree->ranges = NLI_NEW(struct nli_host_range, tree->groups.all.count);
	rc = tree->ranges ? add_hosts(tree, snapshot, list, err) : nli_fail_memory(err);
	if (!rc)
		arrange(tree);
	return rc;
}

void nli_host_tree_release(struct nli_host_tree *tree)
{
	nli_groups_release(&tree->groups);
	free(tree->hosts.items);
	free(tree->ranges);
}

int nli_host_tree_select(struct nli_host_tree *part, const struct nli_host_tree *whole,
			 bool (*passes)(const char *name))
{
	*part = (struct nli_host_tree){
		.groups = whole->groups,
		.ranges = NLI_NEW(struct nli_host_range, whole->groups.all.count),
	};
	if (!part->ranges)
		return -ENOMEM;
	NLI_EACH(host, &whole->hosts)
		if (passes(host->name) && NLI_PUSH(&part->hosts, *host) < 0)
			return -ENOMEM;
	arrange(part);
	return 0;
}

uint32_t nli_host_tree_next_child(const struct nli_host_tree *tree, uint32_t parent,
				  uint32_t previous)
{
	struct nli_host_range whole = { 0, (uint32_t)tree->hosts.count };
	uint32_t host, group;

	if (parent != NLI_NONE)
		whole = tree->ranges[parent];
	host = whole.first;
	if (previous != NLI_NONE)
		host = tree->ranges[previous].first + tree->ranges[previous].count;
	group = host < whole.first + whole.count ? tree->hosts.items[host].group : NLI_NONE;
	while (group != NLI_NONE && tree->groups.all.items[group].parent != parent)
		group = tree->groups.all.items[group].parent;
	return group;
}

uint32_t nli_host_tree_root(const struct nli_host_tree *tree)
{
	uint32_t group = tree->hosts.items[0].group;

	while (group != NLI_NONE && tree->ranges[group].count < tree->hosts.count)
		group = tree->groups.all.items[group].parent;
	return group;
}

bool nli_host_tree_is_on_mesh(const struct nli_host_tree *tree)
{
	const struct nli_group *root = &tree->groups.all.items[nli_host_tree_root(tree)];

	return root->is_approximate && root->level;
}
