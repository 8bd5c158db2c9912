/* SPDX-License-Identifier: BSD-3-Clause */
/* The tree that a layout by tiers follows, built from the leaves up. */
#include <stdlib.h>
#include <string.h>

#include "netloc/draw/layout/steps.h"
#include "netloc/util/array.h"

struct tree {
	const struct nli_layout *layout;
	struct nli_scene *scene;
	struct nli_branch *all;
	uint32_t count;
	size_t size; /* of the arrays that follow */
	uint32_t *sets; /* per box of a unit: those that are joined so far */
	uint32_t *owners; /* per such set: its branch on the present tier */
	uint32_t *tops, top_count; /* the branches that have no parent yet, in order */
};

static void add_child(struct nli_branch *branch, struct nli_branch *child)
{
	if (branch->last_child)
		branch->last_child->next_sibling = child;
	else
		branch->first_child = child;
	branch->last_child = child;
	branch->tiles += child->is_tile;
	branch->pods += !child->is_tile;
	if (branch->first_host == NLI_NONE)
		branch->first_host = child->first_host;
}

static unsigned tier_of(const struct tree *tree, uint32_t unit)
{
	return tree->scene->boxes[unit].tier;
}

static uint32_t *owner_of(const struct tree *tree, uint32_t unit)
{
	return &tree->owners[nli_set_find(tree->sets, unit)];
}

static void join_rails(struct tree *tree)
{
	const uint32_t *units = tree->layout->units;

	NLI_EACH(group, &tree->layout->groups.all)
		NLI_EACH(node, &group->switches) {
			uint32_t first = units[group->switches.items[0]];

			if (!tier_of(tree, first) && !tier_of(tree, units[*node]))
				nli_set_join(tree->sets, first, units[*node]);
		}
}

/* The branch that `*owner` names; a new one if that is NLI_NONE. */
static struct nli_branch *get_branch(struct tree *tree, uint32_t *owner, uint32_t unit,
				     bool is_tile)
{
	if (*owner == NLI_NONE) {
		*owner = tree->count++;
		tree->tops[tree->top_count++] = *owner;
		tree->all[*owner] = (struct nli_branch){ NLI_NONE, NLI_NONE, unit, NLI_NONE,
							 .is_tile = is_tile };
	}
	return &tree->all[*owner];
}

/* Hosts on a spine or on a director's chip are a tile of their own, like those without a switch. */
static void add_endpoints(struct tree *tree)
{
	uint32_t unattached = NLI_NONE;

	for (uint32_t box = 0; box < tree->layout->endpoint_count; box++) {
		uint32_t leaf = tree->layout->leaves[box], *owner = &unattached;
		uint32_t unit = leaf == NLI_NONE ? NLI_NONE : tree->layout->units[leaf];
		struct nli_branch *tile;

		if (leaf != NLI_NONE && tier_of(tree, unit))
			owner = &tree->owners[tree->scene->of_nodes[leaf]];
		else if (leaf != NLI_NONE)
			owner = owner_of(tree, unit);
		tile = get_branch(tree, owner, unit, true);
		nli_box_collect(tree->scene, &tile->hosts, NLI_BOX_HOSTS, box);
		if (tile->first_host == NLI_NONE && tree->scene->boxes[box].kind == NLI_BOX_HOST)
			tile->first_host = tree->scene->boxes[box].index;
	}
}

/* Put a tier's units, by name, at the heads of their sets' branches. */
static void add_units(struct tree *tree, unsigned tier)
{
	struct nli_scene *scene = tree->scene;

	NLI_EACH_NODE(scene->fabric, i) {
		uint32_t node = nli_node_by_name(scene->fabric, i);
		uint32_t unit = tree->layout->units[node];

		if (unit != NLI_NONE && tier_of(tree, unit) == tier &&
		    scene->boxes[unit].index == node)
			nli_box_collect(scene,
					&get_branch(tree, owner_of(tree, unit), unit, !tier)->head,
					NLI_BOX_STACK, unit);
	}
}

static void join_tier(struct tree *tree, unsigned tier)
{
	const struct netloc_fabric *fabric = tree->scene->fabric;
	const uint32_t *units = tree->layout->units;

	NLI_EACH_FABRIC_PORT(fabric, port) {
		uint32_t unit = units[nli_port(fabric, port)->node];
		uint32_t peer = nli_peer_node(fabric, port);

		if (unit != NLI_NONE && tier_of(tree, unit) == tier &&
		    nli_is_switch(fabric, peer) && tier_of(tree, units[peer]) < tier)
			nli_set_join(tree->sets, unit, units[peer]);
	}
}

/* Each new branch takes its first child's place among the tops. */
static void add_tier(struct tree *tree, unsigned tier)
{
	uint32_t lower = tree->top_count, kept = 0;

	memset(tree->owners, 0xff, tree->size * sizeof(*tree->owners));
	join_tier(tree, tier);
	add_units(tree, tier);
	for (uint32_t i = 0; i < tree->top_count; i++) {
		uint32_t top = tree->tops[i], unit = tree->all[top].unit;
		uint32_t owner = unit == NLI_NONE ? NLI_NONE : *owner_of(tree, unit);

		if (owner == NLI_NONE || !tree->all[owner].first_child)
			tree->tops[kept++] = owner == NLI_NONE ? top : owner;
		if (owner != NLI_NONE && i < lower)
			add_child(&tree->all[owner], &tree->all[top]);
	}
	tree->top_count = kept;
}

struct nli_branch *nli_branches_new(const struct nli_layout *layout, struct nli_branch **root)
{
	size_t size = layout->scene->count + 1;
	struct tree tree = { layout, layout->scene, .size = size,
			     .sets = nli_indices_new(3 * size) };

	tree.all = tree.sets ? NLI_NEW(struct nli_branch, 2 * size) : NULL;
	if (tree.all) {
		tree.owners = tree.sets + size;
		tree.tops = tree.sets + 2 * size;
		for (uint32_t i = 0; i < size; i++)
			tree.sets[i] = i;
		join_rails(&tree);
		add_endpoints(&tree);
		add_units(&tree, 0);
		for (unsigned tier = 1; tier < nli_summary(tree.scene->fabric)->tiers; tier++)
			add_tier(&tree, tier);
		*root = &tree.all[tree.count];
		**root =
			(struct nli_branch){ NLI_NONE, NLI_NONE, NLI_NONE, .first_host = NLI_NONE };
		for (uint32_t i = 0; i < tree.top_count; i++)
			add_child(*root, &tree.all[tree.tops[i]]);
	}
	free(tree.sets);
	return tree.all;
}
