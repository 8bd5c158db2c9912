/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/draw/layout/branches.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/util/disjoint-sets.h"

struct growth {
	const struct nli_boxes *cast;
	struct nli_branches *branches;
	size_t size; /* of the arrays */
	uint32_t *sets; /* per box of a unit: those that are joined so far */
	uint32_t *owners; /* per such set: its branch on the present tier */
	uint32_t *tops, top_count; /* the branches that have no parent yet, in order */
};

static uint32_t add_branch(struct nli_branches *branches, uint32_t unit)
{
	branches->all[branches->count] = (struct nli_branch){ .head = NLI_NONE,
							      .hosts = NLI_NONE,
							      .unit = unit,
							      .first_host = NLI_NONE,
							      .first_child = NLI_NONE,
							      .next_sibling = NLI_NONE };
	return branches->count++;
}

static void adopt(struct nli_branches *branches, uint32_t parent, uint32_t child)
{
	struct nli_branch *branch = &branches->all[parent];

	*(branch->first_child == NLI_NONE ? &branch->first_child
					  : &branches->all[branch->last_child].next_sibling) =
		child;
	branch->last_child = child;
	if (branch->first_host == NLI_NONE)
		branch->first_host = branches->all[child].first_host;
}

static unsigned tier_of(const struct growth *growth, uint32_t unit)
{
	return growth->cast->scene->boxes[unit].tier;
}

static void join_rails(struct growth *growth)
{
	const struct nli_boxes *cast = growth->cast;

	for (size_t i = 0; i < cast->groups.all.count; i++) {
		const struct nli_group *group = &cast->groups.all.items[i];

		for (size_t j = 1; j < group->switches.count; j++) {
			uint32_t first = cast->units[group->switches.items[0]],
				 unit = cast->units[group->switches.items[j]];

			if (!tier_of(growth, first) && !tier_of(growth, unit))
				nli_set_join(growth->sets, first, unit);
		}
	}
}

static struct nli_branch *own_branch(struct growth *growth, uint32_t *owner, uint32_t unit)
{
	if (*owner == NLI_NONE)
		growth->tops[growth->top_count++] = *owner = add_branch(growth->branches, unit);
	return &growth->branches->all[*owner];
}

/* Hosts on a spine or on a director's chip are a tile of their own. */
static void add_members(struct growth *growth)
{
	const struct nli_boxes *cast = growth->cast;
	uint32_t homeless = NLI_NONE;

	for (uint32_t i = 0; i < cast->member_count; i++) {
		const struct nli_box *member = &cast->scene->boxes[cast->members[i]];
		uint32_t home = cast->homes[i], unit = home == NLI_NONE ? home : cast->units[home];
		uint32_t *owner = home == NLI_NONE ? &homeless
				  : tier_of(growth, unit)
					  ? &growth->owners[cast->scene->of_nodes[home]]
					  : &growth->owners[nli_set_find(growth->sets, unit)];
		struct nli_branch *tile = own_branch(growth, owner, unit);

		nli_box_collect(cast->scene, &tile->hosts, NLI_BOX_HOSTS, cast->members[i]);
		if (tile->first_host == NLI_NONE && member->kind == NLI_BOX_HOST)
			tile->first_host = member->index;
	}
}

/* Put a tier's units, by name, at the heads of their sets' branches. */
static void add_units(struct growth *growth, unsigned tier)
{
	struct nli_scene *scene = growth->cast->scene;

	for (uint32_t i = 0; i < nli_count(scene->fabric, NLI_SECTION_NODES); i++) {
		uint32_t node = nli_index_at(scene->fabric, NLI_SECTION_NODES_BY_NAME, i);
		uint32_t unit = growth->cast->units[node];

		if (unit == NLI_NONE || tier_of(growth, unit) != tier ||
		    scene->boxes[unit].index != node)
			continue;
		nli_box_collect(
			scene,
			&own_branch(growth, &growth->owners[nli_set_find(growth->sets, unit)], unit)
				 ->head,
			NLI_BOX_STACK, unit);
	}
}

static void join_tier(struct growth *growth, unsigned tier)
{
	const struct netloc_fabric *fabric = growth->cast->scene->fabric;
	const uint32_t *units = growth->cast->units;

	for (uint32_t port = 0; port < nli_count(fabric, NLI_SECTION_PORTS); port++) {
		uint32_t unit = units[nli_port(fabric, port)->node],
			 peer = nli_peer_node(fabric, port);

		if (unit != NLI_NONE && tier_of(growth, unit) == tier &&
		    nli_is_switch(fabric, peer) && tier_of(growth, units[peer]) < tier)
			nli_set_join(growth->sets, unit, units[peer]);
	}
}

/* Each new branch takes its first child's place among the tops. */
static void add_tier(struct growth *growth, unsigned tier)
{
	struct nli_branches *branches = growth->branches;
	uint32_t lower = growth->top_count, kept = 0;

	memset(growth->owners, 0xff, growth->size * sizeof(*growth->owners));
	join_tier(growth, tier);
	add_units(growth, tier);
	for (uint32_t i = 0; i < growth->top_count; i++) {
		uint32_t top = growth->tops[i], unit = branches->all[top].unit;
		uint32_t owner =
			unit == NLI_NONE ? unit : growth->owners[nli_set_find(growth->sets, unit)];

		if (owner == NLI_NONE || branches->all[owner].first_child == NLI_NONE)
			growth->tops[kept++] = owner == NLI_NONE ? top : owner;
		if (owner != NLI_NONE && i < lower)
			adopt(branches, owner, top);
	}
	growth->top_count = kept;
}

bool nli_branches_build(struct nli_branches *branches, const struct nli_boxes *cast)
{
	size_t size = cast->scene->count + 1;
	uint32_t *indices = nli_indices_new(3 * size), root;
	struct growth growth = { cast, branches, size, indices, NULL, NULL, 0 };

	*branches = (struct nli_branches){ .all = NLI_NEW(struct nli_branch, 2 * size) };
	if (!indices || !branches->all) {
		free(indices);
		return false;
	}
	growth.owners = indices + size;
	growth.tops = indices + 2 * size;
	for (uint32_t i = 0; i < size; i++)
		growth.sets[i] = i;
	join_rails(&growth);
	add_members(&growth);
	add_units(&growth, 0);
	branches->tiles = branches->count;
	for (unsigned tier = 1; tier < nli_summary(cast->scene->fabric)->tiers; tier++)
		add_tier(&growth, tier);
	root = add_branch(branches, NLI_NONE);
	for (uint32_t i = 0; i < growth.top_count; i++)
		adopt(branches, root, growth.tops[i]);
	free(indices);
	return true;
}
