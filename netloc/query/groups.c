/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/query/groups.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/query/host-path.h"
#include "netloc/util/hostlist.h"

/* Open the groups of a host that it does not share with the one before; `open` is by depth. */
static bool add_groups(struct nli_groups *groups, const struct netloc_fabric *fabric,
		       const struct nli_host_path *lineage, unsigned shared, uint32_t *open)
{
	for (unsigned depth = shared; depth < lineage->levels; depth++) {
		struct nli_group *group = NLI_APPEND(&groups->all);

		if (!group)
			return false;
		*group = (struct nli_group){ .fabric = fabric,
					     .parent = depth ? open[depth - 1] : NLI_NONE,
					     .level = lineage->levels - 1 - depth,
					     .first_host = lineage->host,
					     .is_approximate = lineage->is_approximate };
		open[depth] = (uint32_t)groups->all.count - 1;
	}
	return true;
}

/* A leaf is in the group of most of its hosts, and a higher switch above those of its cables. */
static uint32_t group_of_switch(const struct nli_groups *groups, const struct netloc_fabric *fabric,
				uint32_t node, const uint32_t *of_hosts, const uint32_t *of_nodes)
{
	unsigned tier = nli_node(fabric, node)->tier % NLI_NO_TIER;
	uint32_t votes[NLI_PORT_MAX + 1];
	size_t count = 0;

	NLI_EACH_PORT(fabric, node, port) {
		uint32_t index = nli_peer_node(fabric, port);
		const struct nli_node *peer = nli_node(fabric, index);

		if (!tier && peer->host != NLI_NONE)
			votes[count++] = of_hosts[peer->host];
		else if (peer->tier + 1U == tier && of_nodes[index] != NLI_NONE)
			votes[count++] = groups->all.items[of_nodes[index]].parent;
	}
	return count ? nli_commonest(votes, count) : NLI_NONE;
}

static bool add_switches(struct nli_groups *groups, const struct netloc_fabric *fabric,
			 const uint32_t *of_hosts)
{
	uint32_t nodes = nli_count(fabric, NLI_SECTION_NODES), *of_nodes = nli_indices_new(nodes);
	bool ok = of_nodes;

	for (unsigned tier = 0; tier < NLI_MAX(nli_summary(fabric)->tiers, 1U); tier++)
		for (uint32_t i = 0; i < nodes && ok; i++) {
			uint32_t node = nli_index_at(fabric, NLI_SECTION_NODES_BY_NAME, i), *slot;

			if (!nli_is_switch(fabric, node) ||
			    nli_node(fabric, node)->tier % NLI_NO_TIER != tier)
				continue;
			of_nodes[node] = group_of_switch(groups, fabric, node, of_hosts, of_nodes);
			if (of_nodes[node] == NLI_NONE)
				continue;
			slot = NLI_APPEND(&groups->all.items[of_nodes[node]].switches);
			if ((ok = slot))
				*slot = node;
		}
	free(of_nodes);
	return ok;
}

static bool add_fabric(struct nli_groups *groups, const struct netloc_fabric *fabric)
{
	uint32_t hosts = nli_count(fabric, NLI_SECTION_HOSTS), open[NLI_LEVELS_MAX] = { 0 };
	struct nli_host_path *paths = nli_host_paths_new(fabric);
	uint32_t **of_hosts = NLI_APPEND(&groups->of_hosts);
	bool ok = paths && of_hosts && (*of_hosts = nli_indices_new(hosts));

	for (uint32_t i = 0; ok && i < hosts; i++) {
		const struct nli_host_path *lineage = &paths[i];

		ok = add_groups(groups, fabric, lineage,
				i ? nli_host_path_shared(lineage - 1, lineage) : 0, open);
		(*of_hosts)[lineage->host] = open[lineage->levels - 1];
	}
	free(paths);
	return ok && add_switches(groups, fabric, *of_hosts);
}

/* A group bears its first switch's name; an invented one, that of its first host's leaf. */
static uint32_t namesake(const struct nli_group *group)
{
	uint32_t leaf = nli_host_leaf(group->fabric, group->first_host);

	if (group->switches.count)
		return group->switches.items[0];
	return leaf != NLI_NONE
		       ? leaf
		       : nli_port(group->fabric, nli_host_port(group->fabric, group->first_host, 0))
				 ->node;
}

/* `mark` sets it apart from others of its name, and may be empty. */
static void christen(struct nli_group *group, const char *mark)
{
	uint32_t node = namesake(group);
	const char *stem = node == NLI_NONE ? nli_host_name(group->fabric, group->first_host)
					    : nli_node_name(group->fabric, node);
	const char *role = group->switches.count       ? ""
			   : !group->level	       ? "-hosts"
			   : group->parent == NLI_NONE ? "-top"
						       : "-group";
	struct nli_path tail = nli_path("%s%s%s", role, *mark ? "-" : "", mark);

	snprintf(group->name, sizeof(group->name), "%.*s%.32s",
		 NLI_GROUP_NAME_MAX - (int)strlen(tail.text), stem, tail.text);
	for (char *c = group->name; *c; c++)
		if (!nli_is_name_char(*c) || *c == '.')
			*c = '_';
}

static int compare_names(const void *a, const void *b, void *unused)
{
	(void)unused;
	return strcasecmp((*(struct nli_group *const *)a)->name,
			  (*(struct nli_group *const *)b)->name);
}

/* Namesakes all get their switch's GUID, which lasts; and if that is not enough, a number. */
static bool name_groups(struct nli_groups *groups)
{
	size_t count = groups->all.count;
	struct nli_group **sorted = NLI_NEW(struct nli_group *, count);

	for (size_t i = 0; sorted && i < count; i++)
		christen(sorted[i] = &groups->all.items[i], "");
	for (int pass = 0; sorted && pass < 2; pass++) {
		nli_sort(sorted, count, sizeof(struct nli_group *), compare_names, NULL);
		for (size_t first = 0, end; first < count; first = end) {
			for (end = first + 1;
			     end < count && !compare_names(&sorted[first], &sorted[end], NULL);)
				end++;
			for (size_t i = first; i < end && end > first + 1; i++)
				christen(sorted[i],
					 pass ? nli_path("n%td", sorted[i] - groups->all.items).text
					      : nli_guid_hex(nli_node(sorted[i]->fabric,
								      namesake(sorted[i]))
								     ->guid)
								 .text +
							 strlen("0x"));
		}
	}
	free(sorted);
	return sorted;
}

int nli_groups_build(struct nli_groups *groups, const struct netloc_snapshot *snapshot)
{
	for (size_t i = 0; i < snapshot->fabrics.count; i++)
		if (!add_fabric(groups, snapshot->fabrics.items[i]))
			return -ENOMEM;
	return name_groups(groups) ? 0 : -ENOMEM;
}

void nli_groups_release(struct nli_groups *groups)
{
	for (size_t i = 0; i < groups->all.count; i++)
		free(groups->all.items[i].switches.items);
	for (size_t i = 0; i < groups->of_hosts.count; i++)
		free(groups->of_hosts.items[i]);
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
