/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/query/groups.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/query/host-path.h"
#include "netloc/util/hostlist.h"

/* Add the groups of a host that it does not share with the one before; `open` is by depth. */
static int add_groups(struct nli_groups *groups, const struct netloc_fabric *fabric,
		      const struct nli_host_path *path, unsigned shared, uint32_t *open)
{
	for (unsigned depth = shared; depth < path->levels; depth++) {
		struct nli_group *group = NLI_APPEND(&groups->all);

		if (!group)
			return -ENOMEM;
		*group = (struct nli_group){ .fabric = fabric,
					     .parent = depth ? open[depth - 1] : NLI_NONE,
					     .level = path->levels - 1 - depth,
					     .first_host = path->host,
					     .is_approximate = path->is_approximate };
		open[depth] = (uint32_t)groups->all.count - 1;
	}
	return 0;
}

/* Where a fabric's hosts and switches belong. */
struct members {
	struct nli_groups *groups;
	const struct netloc_fabric *fabric;
	const uint32_t *of_hosts;
	uint32_t *of_nodes;
};

/* Has a leaf most hosts of more than one group, as a storage leaf may? */
static bool spans_groups(const struct members *members, uint32_t leaf)
{
	const struct netloc_fabric *fabric = members->fabric;
	uint32_t hosts[NLI_PORT_MAX + 1], found[NLI_PORT_MAX + 1], spanned = 0;
	size_t ports = 0, count = 0;

	NLI_EACH_PORT(fabric, leaf, port)
		if (nli_node(fabric, nli_peer_node(fabric, port))->host != NLI_NONE)
			hosts[ports++] = nli_node(fabric, nli_peer_node(fabric, port))->host;
	nli_sort_indices(hosts, ports);
	for (size_t i = 0; i < ports; i++)
		if (!i || hosts[i] != hosts[i - 1])
			found[count++] = members->of_hosts[hosts[i]];
	nli_sort_indices(found, count);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && found[end] == found[first])
			end++;
		spanned += 2 * (end - first) > members->groups->all.items[found[first]].host_count;
	}
	return spanned > 1;
}

/*
 * A leaf is in the group of most of its hosts, and a higher switch above those of its cables. A
 * leaf that spans groups stands only for one that has no other.
 */
static uint32_t group_of_switch(const struct members *members, uint32_t node, bool spans)
{
	const struct netloc_fabric *fabric = members->fabric;
	const struct nli_group *all = members->groups->all.items;
	unsigned tier = nli_node(fabric, node)->tier % NLI_NO_TIER;
	uint32_t votes[NLI_PORT_MAX + 1];
	size_t count = 0;

	NLI_EACH_PORT(fabric, node, port) {
		uint32_t index = nli_peer_node(fabric, port);
		const struct nli_node *peer = nli_node(fabric, index);

		if (!tier && peer->host != NLI_NONE) {
			const struct nli_group *group = &all[members->of_hosts[peer->host]];

			if (!spans || !group->switches.count ||
			    spans_groups(members, group->switches.items[0]))
				votes[count++] = members->of_hosts[peer->host];
		} else if (peer->tier + 1U == tier && members->of_nodes[index] != NLI_NONE) {
			votes[count++] = all[members->of_nodes[index]].parent;
		}
	}
	return count ? nli_commonest(votes, count) : NLI_NONE;
}

/* Add the switches of a tier: those that span groups, or the others. */
static int add_tier(const struct members *members, unsigned tier, bool spanning)
{
	const struct netloc_fabric *fabric = members->fabric;

	NLI_EACH_NODE(fabric, i) {
		uint32_t node = nli_node_by_name(fabric, i), group;

		if (!nli_is_switch(fabric, node) ||
		    nli_node(fabric, node)->tier % NLI_NO_TIER != tier ||
		    (!tier && spans_groups(members, node) != spanning))
			continue;
		group = group_of_switch(members, node, spanning);
		members->of_nodes[node] = group;
		if (group != NLI_NONE &&
		    NLI_PUSH(&members->groups->all.items[group].switches, node) < 0)
			return -ENOMEM;
	}
	return 0;
}

static int add_switches(const struct members *members)
{
	int rc = add_tier(members, 0, false);

	if (!rc)
		rc = add_tier(members, 0, true);
	for (unsigned tier = 1; tier < nli_summary(members->fabric)->tiers && !rc; tier++)
		rc = add_tier(members, tier, false);
	return rc;
}

static int add_fabric(struct nli_groups *groups, const struct netloc_fabric *fabric,
		      uint32_t **of_hosts)
{
	uint32_t hosts = nli_host_count(fabric), open[NLI_LEVELS_MAX] = { 0 };
	uint32_t *of_nodes = nli_indices_new(nli_node_count(fabric));
	struct nli_host_path *paths = nli_host_paths_new(fabric);
	int rc;

	*of_hosts = nli_indices_new(hosts);
	rc = paths && of_nodes && *of_hosts ? 0 : -ENOMEM;
	for (uint32_t i = 0; i < hosts && !rc; i++) {
		unsigned shared = i ? nli_host_path_shared(&paths[i - 1], &paths[i]) : 0;

		rc = add_groups(groups, fabric, &paths[i], shared, open);
		(*of_hosts)[paths[i].host] = open[paths[i].levels - 1];
		if (!rc)
			groups->all.items[open[paths[i].levels - 1]].host_count++;
	}
	if (!rc)
		rc = add_switches(&(struct members){ groups, fabric, *of_hosts, of_nodes });
	free(paths);
	free(of_nodes);
	return rc;
}

/* A group is named after its first switch; an invented one, after its first host's leaf. */
static uint32_t named_after(const struct nli_group *group)
{
	uint32_t leaf = nli_host_leaf(group->fabric, group->first_host);

	if (group->switches.count)
		return group->switches.items[0];
	if (leaf != NLI_NONE)
		return leaf;
	return nli_port(group->fabric, nli_host_port(group->fabric, group->first_host, 0))->node;
}

/* `suffix` sets it apart from others of its name, and may be empty. */
static void set_name(struct nli_group *group, const char *suffix)
{
	const char *stem = group->namesake.name, *role = "";
	struct nli_path tail;

	if (!group->switches.count && !group->level)
		role = "-hosts";
	else if (!group->switches.count)
		role = group->parent == NLI_NONE ? "-top" : "-group";
	tail = nli_path("%s%s%s", role, *suffix ? "-" : "", suffix);
	snprintf(group->name, sizeof(group->name), "%.*s%.32s",
		 NLI_GROUP_NAME_MAX - (int)strlen(tail.text), stem, tail.text);
	for (char *c = group->name; *c; c++)
		if (!nli_is_name_char(*c) || *c == '.')
			*c = '_';
	if (!nli_hostlist_can_hold(group->name))
		memcpy(group->name + NLI_MIN(strlen(group->name), NLI_GROUP_NAME_MAX - 1), "_", 2);
}

static int compare_names(const void *a, const void *b)
{
	return strcasecmp((*(struct nli_group *const *)a)->name,
			  (*(struct nli_group *const *)b)->name);
}

/* Groups of one name all get their switch's GUID, which lasts; or else their own numbers. */
static void rename_duplicates(const struct nli_groups *groups, struct nli_group **sorted,
			      bool by_number)
{
	size_t count = groups->all.count;

	nli_sort(sorted, count, sizeof(struct nli_group *), compare_names);
	for (size_t first = 0, end = 1; first < count; first = end++) {
		while (end < count && !compare_names(&sorted[first], &sorted[end]))
			end++;
		for (size_t i = first; i < end && end > first + 1; i++) {
			struct nli_group *group = sorted[i];

			if (by_number)
				set_name(group, nli_path("n%td", group - groups->all.items).text);
			else
				set_name(group,
					 nli_guid_hex(group->namesake.guid).text + strlen("0x"));
		}
	}
}

int nli_groups_build(struct nli_groups *groups, const struct netloc_snapshot *snapshot)
{
	if (!NLI_EXTEND(&groups->of_hosts, snapshot->fabrics.count))
		return -ENOMEM;
	for (size_t i = 0; i < snapshot->fabrics.count; i++)
		if (add_fabric(groups, snapshot->fabrics.items[i], &groups->of_hosts.items[i]) < 0)
			return -ENOMEM;
	NLI_EACH(group, &groups->all) {
		uint32_t node = named_after(group);

		group->namesake = (struct nli_namesake){ nli_node(group->fabric, node)->guid,
							 nli_node_name(group->fabric, node) };
		if (node == NLI_NONE)
			group->namesake.name = nli_host_name(group->fabric, group->first_host);
	}
	return nli_groups_name(groups);
}

int nli_groups_name(struct nli_groups *groups)
{
	struct nli_group **sorted = NLI_NEW(struct nli_group *, groups->all.count);

	if (!sorted)
		return -ENOMEM;
	for (size_t i = 0; i < groups->all.count; i++) {
		sorted[i] = &groups->all.items[i];
		set_name(sorted[i], "");
	}
	rename_duplicates(groups, sorted, false);
	rename_duplicates(groups, sorted, true);
	free(sorted);
	return 0;
}

void nli_groups_release(struct nli_groups *groups)
{
	NLI_EACH(group, &groups->all)
		free(group->switches.items);
	NLI_EACH(of_hosts, &groups->of_hosts)
		free(*of_hosts);
	free(groups->all.items);
	free(groups->of_hosts.items);
}

char *nli_group_members(const struct nli_group *group)
{
	const char **names = NLI_NEW(const char *, group->switches.count);
	char *text;

	if (!names)
		return NULL;
	names[0] = group->name;
	for (size_t i = 0; i < group->switches.count; i++)
		names[i] = nli_node_name(group->fabric, group->switches.items[i]);
	text = nli_hostlist_compress(names, NLI_MAX(group->switches.count, 1));
	free(names);
	return text;
}
