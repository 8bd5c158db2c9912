/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Coordinates: each host's place in the plain tree that is left once the leaves of a host's rails
 * count as one, and so do switches above the same leaves. There is one number per tier below the
 * top, and a last one for the host.
 */
#include <stdlib.h>
#include <string.h>

#include "netloc/builder/draft.h"
#include "netloc/util/array.h"

/* More rails than this tell nothing more about which leaves belong together. */
#define RAILS_COMPARED 32

struct pair {
	uint32_t a, b;
	uint32_t hosts; /* on both */
};

struct groups {
	struct nli_draft *draft;
	struct nli_switch_graph graph;
	uint32_t *sets; /* per node: the switches that count as one so far */
	uint32_t *main_leaves; /* per host: the switch that places it, or NLI_NONE */
	bool *spans; /* per node: it has the hosts of several other leaves, as a storage leaf does
		      */
	bool *is_minor; /* per node: a leaf that has no say in which spines are a pod */
	bool *has_children; /* per node: of the leaves that have a say */
};

/* The different tiered switches to which a host is cabled, in rail order. */
static uint32_t list_leaves(const struct nli_draft *draft, const struct nli_host *host,
			    uint32_t leaves[RAILS_COMPARED])
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < NLI_MIN(host->port_count, RAILS_COMPARED); i++) {
		uint32_t leaf =
			nli_draft_peer_switch(draft, draft->host_ports[host->first_port + i]);
		uint32_t known = 0;

		while (known < count && leaves[known] != leaf)
			known++;
		if (leaf != NLI_NONE && draft->nodes[leaf].tier != NLI_NO_TIER && known == count)
			leaves[count++] = leaf;
	}
	return count;
}

static int compare_pairs(const void *a, const void *b)
{
	const struct pair *x = a, *y = b;

	return NLI_ORDER_2(x->a, y->a, x->b, y->b);
}

struct sharing {
	NLI_ARRAY(struct pair) pairs; /* of leaves that share hosts, sorted */
	uint32_t *hosts; /* per leaf: its named hosts */
	uint32_t *spread_hosts; /* per leaf: those of them that have other leaves too */
};

static void add_pair(struct nli_draft *draft, struct sharing *sharing, struct pair pair)
{
	if (NLI_PUSH(&sharing->pairs, pair) < 0)
		nli_builder_check_alloc(draft->builder, NULL);
}

static void note_sharing(struct nli_draft *draft, const struct nli_host *host,
			 struct sharing *sharing)
{
	uint32_t leaves[RAILS_COMPARED], count = list_leaves(draft, host, leaves);

	for (uint32_t i = 0; i < count; i++) {
		sharing->hosts[leaves[i]]++;
		sharing->spread_hosts[leaves[i]] += count > 1;
		for (uint32_t j = 0; j < count; j++)
			if (leaves[i] < leaves[j])
				add_pair(draft, sharing, (struct pair){ leaves[i], leaves[j], 1 });
	}
}

static void find_sharing(struct nli_draft *draft, struct sharing *sharing)
{
	size_t kept = 0;

	for (uint32_t i = 0; i < draft->host_count && !draft->builder->failure; i++)
		if (draft->hosts[i].named)
			note_sharing(draft, &draft->hosts[i], sharing);
	NLI_SORT(&sharing->pairs, compare_pairs);
	NLI_EACH(pair, &sharing->pairs)
		if (kept && !compare_pairs(pair, &sharing->pairs.items[kept - 1]))
			sharing->pairs.items[kept - 1].hosts++;
		else
			sharing->pairs.items[kept++] = *pair;
	sharing->pairs.count = kept;
}

/* The device by which all named hosts reach a leaf; NULL if they differ, or it is unknown. */
static const char *common_device(const struct nli_draft *draft, uint32_t leaf)
{
	const struct nli_node *node = &draft->nodes[leaf];
	const char *common = NULL;

	for (uint32_t port = node->first_port; port <= node->first_port + node->last_port; port++) {
		uint32_t peer = draft->ports[port].peer,
			 adapter = peer == NLI_NONE ? NLI_NONE : draft->ports[peer].node;

		if (adapter == NLI_NONE || draft->nodes[adapter].host == NLI_NONE ||
		    !draft->hosts[draft->nodes[adapter].host].named)
			continue;
		if (common && strcmp(common, draft->texts[adapter].device) != 0)
			return NULL;
		common = draft->texts[adapter].device;
	}
	return common && *common ? common : NULL;
}

static bool are_two_rails(const struct nli_draft *draft, const struct pair *pair)
{
	const char *a = common_device(draft, pair->a), *b = common_device(draft, pair->b);

	return a && b && strcmp(a, b) != 0;
}

static bool share_hosts(const struct sharing *sharing, uint32_t a, uint32_t b)
{
	const struct pair key = { NLI_MIN(a, b), NLI_MAX(a, b), 0 };
	const struct pair *pair = bsearch(&key, sharing->pairs.items, sharing->pairs.count,
					  sizeof(key), compare_pairs);

	return pair && 2 * pair->hosts > NLI_MIN(sharing->hosts[a], sharing->hosts[b]);
}

/* Do two leaves serve different hosts in the same way? That of a server or two is no match. */
static bool are_side_by_side(const struct nli_draft *draft, const struct sharing *sharing,
			     uint32_t a, uint32_t b)
{
	uint32_t fewer = NLI_MIN(sharing->hosts[a], sharing->hosts[b]);

	if (share_hosts(sharing, a, b))
		return false;
	return (fewer > 1 && 4 * fewer >= NLI_MAX(sharing->hosts[a], sharing->hosts[b])) ||
	       !are_two_rails(draft, &(struct pair){ a, b, 0 });
}

/* Where most of many rails seem to span, it is the odd one that is split over two leaves. */
static void unmark_rails(struct groups *groups, const struct nli_host *host)
{
	uint32_t leaves[RAILS_COMPARED], count = list_leaves(groups->draft, host, leaves);
	uint32_t spanning = 0;

	for (uint32_t i = 0; i < count; i++)
		spanning += groups->spans[leaves[i]];
	for (uint32_t i = 0; i < count && spanning > 2 && 2 * spanning > count; i++)
		groups->spans[leaves[i]] = false;
}

/* A leaf spans if it has most hosts of two others that are side by side. */
static void find_spanning(struct groups *groups, const struct sharing *sharing)
{
	struct nli_draft *draft = groups->draft;
	struct pair *within =
		NLI_BUILDER_NEW(draft->builder, struct pair, 2 * sharing->pairs.count);
	size_t count = 0;

	if (draft->builder->failure)
		return;
	NLI_EACH(pair, &sharing->pairs) {
		if (2 * pair->hosts > sharing->hosts[pair->b])
			within[count++] = *pair;
		if (2 * pair->hosts > sharing->hosts[pair->a])
			within[count++] = (struct pair){ pair->b, pair->a, pair->hosts };
	}
	nli_sort(within, count, sizeof(*within), compare_pairs);
	for (size_t i = 0; i < count; i++) {
		uint32_t leaf = within[i].a;

		for (size_t j = i + 1; j < count && within[j].a == leaf && !groups->spans[leaf];
		     j++)
			groups->spans[leaf] =
				are_side_by_side(draft, sharing, within[i].b, within[j].b);
	}
	for (uint32_t i = 0; i < draft->host_count; i++)
		unmark_rails(groups, &draft->hosts[i]);
}

/*
 * Most hosts must agree: one that is miscabled, or a server on two leaves, merges nothing. Where
 * each leaf has a device of its own, a host on only one of them just has a rail down.
 */
static void merge_rails(struct groups *groups)
{
	struct nli_draft *draft = groups->draft;
	struct sharing sharing = {
		.hosts = nli_builder_filled(draft->builder, draft->node_count, 0),
		.spread_hosts = nli_builder_filled(draft->builder, draft->node_count, 0)
	};

	find_sharing(draft, &sharing);
	find_spanning(groups, &sharing);
	NLI_EACH(pair, &sharing.pairs) {
		uint32_t twice = 2 * pair->hosts;

		if (groups->spans[pair->a] == groups->spans[pair->b] &&
		    twice > NLI_MAX(sharing.spread_hosts[pair->a], sharing.spread_hosts[pair->b]) &&
		    (twice > NLI_MIN(sharing.hosts[pair->a], sharing.hosts[pair->b]) ||
		     are_two_rails(draft, pair)))
			nli_set_join(groups->sets, pair->a, pair->b);
	}
	free(sharing.pairs.items);
}

/*
 * A leaf of the group that has most of the host's leaves; of equals, that of its first rail. One
 * that spans others does not tell hosts apart, and comes last.
 */
static uint32_t find_main_leaf(struct groups *groups, const struct nli_host *host)
{
	uint32_t leaves[RAILS_COMPARED], count = list_leaves(groups->draft, host, leaves);
	uint32_t main_leaf = NLI_NONE, most = 0;

	for (uint32_t i = 0; i < count; i++) {
		uint32_t together = groups->spans[leaves[i]] ? 0 : RAILS_COMPARED;

		for (uint32_t j = 0; j < count; j++)
			together += nli_set_find(groups->sets, leaves[i]) ==
				    nli_set_find(groups->sets, leaves[j]);
		if (together > most) {
			most = together;
			main_leaf = leaves[i];
		}
	}
	return main_leaf;
}

/* Join each switch of a tier with those below it. An empty branch joins nothing. */
static void merge_tier(struct groups *groups, unsigned tier)
{
	const struct nli_node *nodes = groups->draft->nodes;
	uint32_t *in_use = groups->graph.adapters;

	for (uint32_t node = 0; node < groups->graph.node_count; node++) {
		if (nodes[node].tier != tier)
			continue;
		NLI_EACH_NEIGHBOUR(&groups->graph, node, next)
			if (nodes[*next].tier < tier && in_use[*next] && !groups->is_minor[*next]) {
				nli_set_join(groups->sets, node, *next);
				groups->has_children[node] = true;
				in_use[node] = 1;
			}
	}
}

/* A storage leaf or an edge switch may be cabled to several pods, and makes no one pod of them. */
static void find_minor_leaves(struct groups *groups)
{
	const struct nli_draft *draft = groups->draft;
	const struct nli_switch_graph *graph = &groups->graph;
	uint32_t *counts = nli_builder_filled(draft->builder, draft->node_count, 0);
	uint32_t count = 0, usual;

	for (uint32_t node = 0; counts && node < draft->node_count; node++)
		if (!draft->nodes[node].tier && graph->adapters[node])
			counts[count++] = graph->adapters[node];
	usual = nli_commonest(counts, count);
	for (uint32_t node = 0; node < draft->node_count; node++)
		groups->is_minor[node] =
			!draft->nodes[node].tier && graph->adapters[node] &&
			(groups->spans[node] || 2 * graph->adapters[node] <= usual);
}

/* Each goes into the first pod that it is cabled to, with those of its spines that are in none. */
static void merge_minor_leaves(struct groups *groups)
{
	for (uint32_t leaf = 0; leaf < groups->graph.node_count; leaf++) {
		bool is_placed = false;

		if (!groups->is_minor[leaf])
			continue;
		NLI_EACH_NEIGHBOUR(&groups->graph, leaf, next) {
			if (groups->draft->nodes[*next].tier != 1 ||
			    (is_placed && groups->has_children[*next]))
				continue;
			is_placed |= groups->has_children[*next];
			nli_set_join(groups->sets, leaf, *next);
			groups->graph.adapters[*next] = 1;
		}
		groups->is_minor[leaf] = false;
	}
}

/* Leave in each host's coordinates the groups that hold it, each known by one of its switches. */
static void find_groups(struct groups *groups)
{
	struct nli_draft *draft = groups->draft;
	unsigned count = draft->summary.coord_count;

	merge_rails(groups);
	find_minor_leaves(groups);
	for (uint32_t host = 0; host < draft->host_count; host++)
		groups->main_leaves[host] = find_main_leaf(groups, &draft->hosts[host]);
	for (unsigned tier = 0; tier + 1 < count; tier++) {
		merge_tier(groups, tier);
		if (tier == 1)
			merge_minor_leaves(groups);
		for (uint32_t host = 0; host < draft->host_count; host++)
			if (groups->main_leaves[host] != NLI_NONE)
				draft->coords[host * count + count - 2 - tier] =
					nli_set_find(groups->sets, groups->main_leaves[host]);
	}
}

/* Siblings count in the order of their first hosts. Unnamed adapters come last, to shift none. */
static void number_groups(struct groups *groups)
{
	struct nli_draft *draft = groups->draft;
	size_t count = draft->summary.coord_count, slots = count * draft->node_count;
	uint32_t *numbers = nli_builder_filled(draft->builder, slots, NLI_NONE);
	uint32_t *children = nli_builder_filled(draft->builder, slots, 0), top_children = 0;

	for (int named = 1; named >= 0 && numbers && children; named--)
		for (uint32_t host = 0; host < draft->host_count; host++) {
			uint32_t *coords = draft->coords + host * count, *siblings = &top_children;

			if (groups->main_leaves[host] == NLI_NONE ||
			    draft->hosts[host].named != named)
				continue;
			for (size_t level = 0; level + 1 < count; level++) {
				size_t slot = level * draft->node_count + coords[level];

				if (numbers[slot] == NLI_NONE)
					numbers[slot] = (*siblings)++;
				coords[level] = numbers[slot];
				siblings = &children[slot];
			}
			coords[count - 1] = (*siblings)++;
		}
}

void nli_draft_coords(struct nli_draft *draft)
{
	struct groups groups = { .draft = draft };

	if (!draft->summary.tiers)
		return;
	draft->summary.coord_count = draft->summary.tiers;
	draft->coords = nli_builder_filled(
		draft->builder, (size_t)draft->host_count * draft->summary.tiers, NLI_NONE);
	groups.sets = nli_builder_sequence(draft->builder, draft->node_count);
	groups.main_leaves = nli_builder_filled(draft->builder, draft->host_count, NLI_NONE);
	groups.spans = NLI_BUILDER_NEW(draft->builder, bool, draft->node_count);
	groups.is_minor = NLI_BUILDER_NEW(draft->builder, bool, draft->node_count);
	groups.has_children = NLI_BUILDER_NEW(draft->builder, bool, draft->node_count);
	nli_switch_graph_build(&groups.graph, draft);
	if (draft->builder->failure)
		return;
	find_groups(&groups);
	number_groups(&groups);
}
