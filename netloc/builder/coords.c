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
};

struct groups {
	struct nli_draft *draft;
	struct nli_switch_graph graph;
	uint32_t *sets; /* per node: the switches that count as one so far */
	uint32_t *main_leaves; /* per host: the switch that places it, or NLI_NONE */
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
	NLI_ARRAY(struct pair) pairs; /* two leaves, once for each host on both */
	uint32_t *hosts; /* per leaf: its named hosts */
	uint32_t *spread_hosts; /* per leaf: those of them that have other leaves too */
};

static void note_sharing(struct nli_draft *draft, const struct nli_host *host,
			 struct sharing *sharing)
{
	uint32_t leaves[RAILS_COMPARED], count = list_leaves(draft, host, leaves);

	for (uint32_t i = 0; i < count; i++) {
		sharing->hosts[leaves[i]]++;
		sharing->spread_hosts[leaves[i]] += count > 1;
		for (uint32_t j = 0; j < i; j++) {
			struct pair *pair = NLI_APPEND(&sharing->pairs);

			if (nli_builder_check_alloc(draft->builder, pair) && pair)
				*pair = (struct pair){ NLI_MIN(leaves[i], leaves[j]),
						       NLI_MAX(leaves[i], leaves[j]) };
		}
	}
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

	for (uint32_t i = 0; i < draft->host_count && !draft->builder->failure; i++)
		if (draft->hosts[i].named)
			note_sharing(draft, &draft->hosts[i], &sharing);
	NLI_SORT(&sharing.pairs, compare_pairs);
	for (size_t first = 0, end; first < sharing.pairs.count; first = end) {
		const struct pair *pair = &sharing.pairs.items[first];
		size_t twice;

		for (end = first + 1;
		     end < sharing.pairs.count && !compare_pairs(pair, &sharing.pairs.items[end]);)
			end++;
		twice = 2 * (end - first);
		if (twice > NLI_MAX(sharing.spread_hosts[pair->a], sharing.spread_hosts[pair->b]) &&
		    (twice > NLI_MIN(sharing.hosts[pair->a], sharing.hosts[pair->b]) ||
		     are_two_rails(draft, pair)))
			nli_set_join(groups->sets, pair->a, pair->b);
	}
	free(sharing.pairs.items);
}

/* A leaf of the group that has most of the host's leaves; of equals, that of its first rail. */
static uint32_t find_main_leaf(struct groups *groups, const struct nli_host *host)
{
	uint32_t leaves[RAILS_COMPARED], count = list_leaves(groups->draft, host, leaves);
	uint32_t main_leaf = NLI_NONE, most = 0;

	for (uint32_t i = 0; i < count; i++) {
		uint32_t together = 0;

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
			if (nodes[*next].tier < tier && in_use[*next]) {
				nli_set_join(groups->sets, node, *next);
				in_use[node] = 1;
			}
	}
}

/* Leave in each host's coordinates the groups that hold it, each known by one of its switches. */
static void find_groups(struct groups *groups)
{
	struct nli_draft *draft = groups->draft;
	unsigned count = draft->summary.coord_count;

	merge_rails(groups);
	for (uint32_t host = 0; host < draft->host_count; host++)
		groups->main_leaves[host] = find_main_leaf(groups, &draft->hosts[host]);
	for (unsigned tier = 0; tier + 1 < count; tier++) {
		merge_tier(groups, tier);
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
	nli_switch_graph_build(&groups.graph, draft);
	if (draft->builder->failure)
		return;
	find_groups(&groups);
	number_groups(&groups);
}
