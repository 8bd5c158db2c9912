/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/query/host-tree.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/model/lookup.h"
#include "netloc/model/main-fabric.h"
#include "netloc/query/endpoint.h"

static size_t main_fabric(const struct netloc_snapshot *snapshot, const char *name)
{
	uint64_t highest = 0;
	size_t best = 0;

	for (size_t i = 0; i < snapshot->fabrics.count; i++) {
		const struct netloc_fabric *fabric = snapshot->fabrics.items[i];
		uint64_t rank = nli_host_rank(fabric, nli_match_host(fabric, name));

		if (rank > highest) {
			highest = rank;
			best = i;
		}
	}
	return best;
}

static uint32_t group_on(struct nli_host_tree *host_tree, const struct netloc_snapshot *snapshot,
			 size_t fabric, const char *name)
{
	return host_tree->groups.of_hosts
		.items[fabric][nli_match_host(snapshot->fabrics.items[fabric], name)];
}

/*
 * Two fabrics of equal bandwidth are planes of one machine. A host whose first plane is down goes
 * where most of its neighbours on the second are.
 */
static uint32_t find_group(struct nli_host_tree *host_tree, const struct netloc_snapshot *snapshot,
			   size_t own, const char *name)
{
	size_t count = 0, neighbours = 0;
	const struct netloc_fabric *fabric = snapshot->fabrics.items[own];
	uint32_t votes[NLI_PORT_MAX + 1];

	if (!own)
		return group_on(host_tree, snapshot, own, name);
	NLI_EACH_PORT(fabric,
		      nli_host_leaf(fabric, nli_match_host(snapshot->fabrics.items[own], name)),
		      port) {
		uint32_t host = nli_node(fabric, nli_peer_node(fabric, port))->host;
		const char *neighbour = nli_host_name(fabric, host);
		size_t other;

		if (!nli_host(fabric, host)->named || !strcmp(neighbour, name))
			continue;
		neighbours++;
		other = main_fabric(snapshot, neighbour);
		if (other < own && nli_fabric_rank(snapshot->fabrics.items[other]) ==
					   nli_fabric_rank(snapshot->fabrics.items[own]))
			votes[count++] = group_on(host_tree, snapshot, other, neighbour);
	}
	return 2 * count > neighbours ? nli_commonest(votes, count)
				      : group_on(host_tree, snapshot, own, name);
}

static int add_seat(struct nli_host_tree *host_tree, const char *name, const char *known_name,
		    struct netloc_error *err)
{
	struct nli_tree_host *seat = NLI_APPEND(&host_tree->seats);

	if (!seat)
		return nli_fail_memory(err);
	*seat = (struct nli_tree_host){ name, known_name, NLI_NONE,
					(uint32_t)host_tree->seats.count - 1 };
	return 0;
}

static int choose(struct nli_host_tree *host_tree, const struct netloc_snapshot *snapshot,
		  const struct nli_hostlist *list, struct netloc_error *err)
{
	int rc = 0;

	for (size_t i = 0; i < list->names.count && !rc; i++) {
		const char *known;

		rc = nli_host_resolve(snapshot, list->names.items[i], &known, err);
		if (!rc)
			rc = add_seat(host_tree,
				      nli_is_name(list->names.items[i]) ? list->names.items[i]
									: known,
				      known, err);
	}
	for (size_t i = 0; i < snapshot->fabrics.count && !list->names.count; i++) {
		const struct netloc_fabric *fabric = snapshot->fabrics.items[i];

		for (uint32_t host = 0; host < nli_count(fabric, NLI_SECTION_HOSTS) && !rc; host++)
			if (nli_host(fabric, host)->named)
				rc = add_seat(host_tree, nli_host_name(fabric, host),
					      nli_host_name(fabric, host), err);
	}
	if (!rc && !host_tree->seats.count)
		return nli_fail(
			err, -ENOENT,
			"no host has a name; give them theirs with --hwloc-dir or --name-map");
	return rc;
}

static int compare_seats(const void *a, const void *b, void *unused)
{
	const struct nli_tree_host *x = a, *y = b;
	int order = x->group != y->group ? NLI_ORDER(x->group, y->group)
					 : nli_natural_compare(x->known_name, y->known_name);

	(void)unused;
	return order ? order : NLI_ORDER(x->turn, y->turn);
}

/* Keep the first mention of each host, and close the gaps that the others leave in the turns. */
static bool drop_repeats(struct nli_host_tree *host_tree)
{
	struct nli_tree_host *seats = host_tree->seats.items;
	size_t count = host_tree->seats.count, kept = 0;
	uint32_t *by_turn = nli_indices_new(count), turn = 0;

	for (size_t i = 0; by_turn && i < count; i++)
		if (!kept || strcmp(seats[kept - 1].known_name, seats[i].known_name) != 0) {
			by_turn[seats[i].turn] = (uint32_t)kept;
			seats[kept++] = seats[i];
		}
	for (size_t i = 0; by_turn && i < count; i++)
		if (by_turn[i] != NLI_NONE)
			seats[by_turn[i]].turn = turn++;
	host_tree->seats.count = kept;
	free(by_turn);
	return by_turn;
}

static void count_blocks(struct nli_host_tree *host_tree)
{
	for (uint32_t i = 0; i < host_tree->seats.count; i++)
		for (uint32_t group = host_tree->seats.items[i].group; group != NLI_NONE;
		     group = host_tree->groups.all.items[group].parent)
			if (!host_tree->blocks[group].count++)
				host_tree->blocks[group].first = i;
}

/* From here on a host is known by its name on its main fabric, so that its spellings meet. */
static void show_to_seat(struct nli_host_tree *host_tree, const struct netloc_snapshot *snapshot,
			 struct nli_tree_host *seat)
{
	size_t own = main_fabric(snapshot, seat->known_name);
	const char *name =
		nli_host_name(snapshot->fabrics.items[own],
			      nli_match_host(snapshot->fabrics.items[own], seat->known_name));

	if (seat->name == seat->known_name)
		seat->name = name;
	seat->known_name = name;
	seat->group = find_group(host_tree, snapshot, own, name);
}

int nli_host_tree_build(struct nli_host_tree *host_tree, const struct netloc_snapshot *snapshot,
			const struct nli_hostlist *list, struct netloc_error *err)
{
	int rc = choose(host_tree, snapshot, list, err);

	if (!rc && nli_groups_build(&host_tree->groups, snapshot) < 0)
		rc = nli_fail_memory(err);
	if (rc < 0)
		return rc;
	for (size_t i = 0; i < host_tree->seats.count; i++)
		show_to_seat(host_tree, snapshot, &host_tree->seats.items[i]);
	nli_sort(host_tree->seats.items, host_tree->seats.count, sizeof(struct nli_tree_host),
		 compare_seats, NULL);
	host_tree->blocks = NLI_NEW(struct nli_host_range, host_tree->groups.all.count);
	if (!host_tree->blocks || !drop_repeats(host_tree))
		return nli_fail_memory(err);
	count_blocks(host_tree);
	return 0;
}

void nli_host_tree_release(struct nli_host_tree *host_tree)
{
	nli_groups_release(&host_tree->groups);
	free(host_tree->seats.items);
	free(host_tree->blocks);
}

uint32_t nli_host_tree_next_child(const struct nli_host_tree *host_tree, uint32_t parent,
				  uint32_t previous)
{
	struct nli_host_range whole =
		parent == NLI_NONE ? (struct nli_host_range){ 0, (uint32_t)host_tree->seats.count }
				   : host_tree->blocks[parent];
	uint32_t seat = previous == NLI_NONE ? whole.first
					     : host_tree->blocks[previous].first +
						       host_tree->blocks[previous].count;
	uint32_t group =
		seat < whole.first + whole.count ? host_tree->seats.items[seat].group : NLI_NONE;

	while (group != NLI_NONE && host_tree->groups.all.items[group].parent != parent)
		group = host_tree->groups.all.items[group].parent;
	return group;
}

uint32_t nli_host_tree_root(const struct nli_host_tree *host_tree)
{
	uint32_t group = host_tree->seats.items[0].group;

	while (group != NLI_NONE && host_tree->blocks[group].count < host_tree->seats.count)
		group = host_tree->groups.all.items[group].parent;
	return group;
}

int nli_host_tree_check_joined(const struct nli_host_tree *host_tree, struct netloc_error *err)
{
	if (nli_host_tree_root(host_tree) != NLI_NONE)
		return 0;
	return nli_fail(err, -ENETUNREACH,
			"no cables join %s and %s; choose with --hosts or --fabric",
			host_tree->seats.items[0].name,
			host_tree->seats.items[host_tree->seats.count - 1].name);
}

bool nli_host_tree_is_on_mesh(const struct nli_host_tree *host_tree)
{
	const struct nli_group *summit =
		&host_tree->groups.all.items[nli_host_tree_root(host_tree)];

	return summit->is_approximate && summit->level;
}
