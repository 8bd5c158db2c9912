/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/query/stored-tree.h"

#include <string.h>

#include "netloc/model/lookup.h"
#include "netloc/model/route.h"
#include "netloc/query/host-tree.h"

#define CUT ",..."

/* `heading` and the names as a host list, of which as much as fits. */
static int put_names(char *text, size_t size, const char *heading, struct nli_texts *names)
{
	size_t room = size - strlen(heading) - sizeof(CUT), length;
	char *list;

	nli_names_sort_unique(names);
	list = nli_hostlist_compress(names->items, names->count);
	if (!list)
		return -ENOMEM;
	length = nli_hostlist_fit(list, strlen(list) > room + strlen(CUT) ? room : size);
	snprintf(text, size, "%s%.*s%s", heading, (int)length, list, list[length] ? CUT : "");
	free(list);
	return 0;
}

static bool has_chip_of(const struct nli_group *group, uint32_t chassis)
{
	NLI_EACH(node, &group->switches)
		if (nli_node(group->fabric, *node)->chassis == chassis)
			return chassis != NLI_NONE;
	return false;
}

static bool is_in_director(const struct nli_groups *groups, const struct nli_group *group)
{
	if (group->parent == NLI_NONE)
		return false;
	NLI_EACH(node, &group->switches)
		if (!has_chip_of(&groups->all.items[group->parent],
				 nli_node(group->fabric, *node)->chassis))
			return false;
	return group->switches.count;
}

static const char *noun_of(const struct nli_group *group, size_t directors, size_t all)
{
	if (directors)
		return directors == all ? "directors" : "switches";
	if (!nli_summary(group->fabric)->tiers || group->level > 2)
		return "switches";
	if (!group->level)
		return "leaves";
	return group->level == 1 ? "spines" : "cores";
}

/* A director has one name for all its chips, unless the group is inside it. */
static int describe_switches(struct nli_tree_group *record, const struct nli_group *group)
{
	const struct netloc_fabric *fabric = group->fabric;
	struct nli_label *labels = NLI_NEW(struct nli_label, group->switches.count);
	struct nli_texts names = { .items = NLI_NEW(const char *, group->switches.count) };
	struct nli_label heading = { "" };
	uint32_t last = NLI_NONE;
	size_t directors = 0, shared;
	int rc = labels && names.items ? 0 : -ENOMEM;

	for (size_t i = 0; i < group->switches.count && !rc; i++) {
		uint32_t node = group->switches.items[i], chassis = nli_node(fabric, node)->chassis;

		if (chassis == NLI_NONE || record->is_in_director) {
			names.items[names.count++] = nli_node_name(fabric, node);
		} else if (chassis != last) {
			labels[directors] = nli_chassis_name(fabric, chassis, &shared);
			names.items[names.count++] = labels[directors++].text;
			last = chassis;
		}
	}
	if (names.count > 1)
		heading =
			nli_label("%zu %s: ", names.count, noun_of(group, directors, names.count));
	else if (directors)
		heading = nli_label("director ");
	if (!rc && names.count)
		rc = put_names(record->switches_text, sizeof(record->switches_text), heading.text,
			       &names);
	free(names.items);
	free(labels);
	return rc;
}

static int describe_hosts(struct nli_tree_group *record, const struct netloc_fabric *fabric,
			  struct nli_texts *names)
{
	int rc;

	if (!names->count) {
		snprintf(record->hosts_text, sizeof(record->hosts_text),
			 "%.32s without a host name", nli_counted(record->unnamed, "HCA").text);
		return 0;
	}
	rc = put_names(record->hosts_text, sizeof(record->hosts_text),
		       nli_label("%s: ", nli_counted(names->count, "host").text).text, names);
	record->hosts = (uint32_t)names->count;
	record->first_host = nli_find_host(fabric, names->items[0]);
	record->last_host = nli_find_host(fabric, names->items[names->count - 1]);
	return rc;
}

/* `names` gets, per group, those of the hosts below it. */
static int place_hosts(const struct nli_stored_tree *tree, const struct nli_groups *groups,
		       const struct netloc_snapshot *snapshot, size_t position,
		       struct nli_texts *names)
{
	const struct netloc_fabric *fabric = snapshot->fabrics.items[position];

	NLI_EACH_HOST(fabric, host) {
		uint32_t group = groups->of_hosts.items[position][host];

		tree->places[host] = (struct nli_tree_place){
			nli_host_tree_group(groups, snapshot, position, host), group, NLI_NONE
		};
		for (; group != NLI_NONE; group = groups->all.items[group].parent) {
			if (!nli_host(fabric, host)->named)
				tree->groups[group].unnamed++;
			else if (NLI_PUSH(&names[group], nli_host_name(fabric, host)) < 0)
				return -ENOMEM;
		}
	}
	return 0;
}

static int describe_group(const struct nli_stored_tree *tree, const struct nli_groups *groups,
			  uint32_t index, struct nli_texts *names)
{
	const struct nli_group *group = &groups->all.items[index];
	struct nli_tree_group *record = &tree->groups[index];
	int rc;

	record->is_own = true;
	record->is_in_director = is_in_director(groups, group);
	record->switches = (uint32_t)group->switches.count;
	record->first_host = record->last_host = NLI_NONE;
	NLI_EACH(node, &group->switches)
		tree->of_nodes[*node] = index;
	rc = describe_switches(record, group);
	return rc < 0 ? rc : describe_hosts(record, group->fabric, names);
}

/* Fill the row of each port on a leaf whose host has others. */
static void measure_from(const struct nli_stored_tree *tree, struct nli_distances *distances,
			 uint32_t leaf)
{
	const struct netloc_fabric *fabric = distances->fabric;
	bool has_searched = false;

	NLI_EACH_PORT(fabric, leaf, port) {
		uint32_t host = nli_node(fabric, nli_peer_node(fabric, port))->host;
		size_t count = nli_host(fabric, host)->port_count;

		if (host == NLI_NONE || tree->places[host].hops == NLI_NONE)
			continue;
		if (!has_searched)
			nli_distances_from_port(distances, port);
		has_searched = true;
		for (size_t i = 0; i < count * count; i++) {
			uint32_t from = nli_host_port(fabric, host, (unsigned)(i / count));
			uint32_t to = nli_host_port(fabric, host, (unsigned)(i % count));

			if (nli_port(fabric, from)->peer == port)
				tree->hops.items[tree->places[host].hops + i] = (uint8_t)NLI_MIN(
					nli_distance(distances, nli_peer_node(fabric, to)),
					NLI_HOPS_UNKNOWN);
		}
	}
}

static int measure_hosts(struct nli_stored_tree *tree, const struct netloc_fabric *fabric)
{
	struct nli_distances distances;
	int rc;

	NLI_EACH_HOST(fabric, host) {
		size_t count = nli_host(fabric, host)->port_count;
		uint8_t *hops;

		if (count < 2 || count > NLI_OWN_PORTS_MAX)
			continue;
		tree->places[host].hops = (uint32_t)tree->hops.count;
		hops = NLI_EXTEND(&tree->hops, count * count);
		if (!hops)
			return -ENOMEM;
		memset(hops, NLI_HOPS_UNKNOWN, count * count);
	}
	rc = nli_distances_init(&distances, fabric);
	NLI_EACH_NODE(fabric, node)
		if (!rc && nli_is_switch(fabric, node))
			measure_from(tree, &distances, node);
	nli_distances_release(&distances);
	return rc;
}

int nli_stored_tree_build(struct nli_stored_tree *tree, const struct nli_groups *groups,
			  const struct netloc_snapshot *snapshot, size_t position)
{
	const struct netloc_fabric *fabric = snapshot->fabrics.items[position];
	struct nli_texts *names = NLI_NEW(struct nli_texts, groups->all.count);
	int rc = -ENOMEM;

	tree->groups = NLI_NEW(struct nli_tree_group, groups->all.count);
	tree->group_count = groups->all.count;
	tree->places = NLI_NEW(struct nli_tree_place, nli_host_count(fabric));
	tree->of_nodes = nli_indices_new(nli_node_count(fabric));
	if (names && tree->groups && tree->places && tree->of_nodes)
		rc = place_hosts(tree, groups, snapshot, position, names);
	for (uint32_t i = 0; i < groups->all.count && !rc; i++) {
		const struct nli_group *group = &groups->all.items[i];

		tree->groups[i].parent = group->parent;
		tree->groups[i].level = group->level;
		stpcpy(tree->groups[i].name, group->name);
		if (group->fabric == fabric)
			rc = describe_group(tree, groups, i, &names[i]);
	}
	for (size_t i = 0; names && i < groups->all.count; i++)
		free(names[i].items);
	free(names);
	return rc < 0 ? rc : measure_hosts(tree, fabric);
}

void nli_stored_tree_release(struct nli_stored_tree *tree)
{
	free(tree->groups);
	free(tree->places);
	free(tree->hops.items);
	free(tree->of_nodes);
}
