/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A director is a two-tier tree in one box: line chips, which have the sockets, under spine chips,
 * which have none. That tells up from down wherever the hosts are, and where there are none yet.
 */
#include "netloc/builder/directors.h"

#include "netloc/util/array.h"

/* Distances from the spine chips. */
enum { SPINE_CHIP, LINE_CHIP, OUTSIDE, LEAVES_MAX, DEPTHS = LEAVES_MAX + 2 };

#define SEVERAL (NLI_NONE - 1)

/* Arrays are by node. */
struct descent {
	const struct nli_draft *draft;
	const struct nli_switch_graph *graph;
	uint32_t *side; /* within its box: 0 or 1 */
	uint32_t *director; /* that it is in or below, by one of its chips; or SEVERAL */
	uint32_t *depth;
	uint32_t *order; /* the spine chips, and then the others by depth */
	uint32_t count; /* of those */
	uint32_t directors;
};

static bool in_one_box(const struct nli_draft *draft, uint32_t a, uint32_t b)
{
	return draft->nodes[a].chassis != NLI_NONE &&
	       draft->nodes[a].chassis == draft->nodes[b].chassis;
}

/* A box's chips fall into two sides, and so do the counts. */
struct box {
	uint32_t chips[2], adapters[2], switches[2]; /* the last two are outside it */
	uint64_t inner_ends;
	bool is_two_sided;
};

/* Leave in `chips` those that the box's own cables join to the first. */
static struct box survey_box(const struct descent *descent, uint32_t *chips)
{
	struct box box = { .is_two_sided = true };

	descent->side[chips[0]] = 0;
	for (uint32_t i = 0, count = 1; i < count; i++) {
		uint32_t side = descent->side[chips[i]];

		box.chips[side]++;
		box.adapters[side] += descent->graph->adapters[chips[i]];
		NLI_EACH_NEIGHBOUR(descent->graph, chips[i], next) {
			if (!in_one_box(descent->draft, chips[i], *next)) {
				box.switches[side]++;
				continue;
			}
			if (descent->side[*next] == NLI_NONE) {
				descent->side[*next] = !side;
				chips[count++] = *next;
			}
			box.inner_ends++;
			box.is_two_sided &= descent->side[*next] != side;
		}
	}
	return box;
}

/* NLI_NONE for a box that is no director: a ring of chips, or switches with one default GUID. */
static uint32_t spine_side(const struct box *box)
{
	uint32_t side = box->switches[1] < box->switches[0];

	if (!box->is_two_sided || box->inner_ends <= (uint64_t)box->chips[0] * box->chips[1] ||
	    box->switches[side])
		return NLI_NONE;
	if (box->switches[!side])
		return side;
	side = box->adapters[1] < box->adapters[0];
	return 2 * box->adapters[side] <= box->adapters[!side] ? side : NLI_NONE;
}

static void add_box(struct descent *descent, uint32_t first, uint32_t *chips)
{
	struct box box;
	uint32_t side;

	chips[0] = first;
	box = survey_box(descent, chips);
	side = spine_side(&box);
	if (side == NLI_NONE)
		return;
	descent->directors++;
	for (uint32_t i = 0; i < box.chips[0] + box.chips[1]; i++) {
		descent->director[chips[i]] = first;
		if (descent->side[chips[i]] == side)
			descent->order[descent->count++] = chips[i];
	}
}

/* The depth at which switches outside have most adapters; without any, the chips' or the next. */
static uint32_t find_leaf_depth(const struct descent *descent)
{
	uint32_t adapters[DEPTHS] = { 0 },
		 deepest = descent->depth[descent->order[descent->count - 1]];
	uint32_t leaves = NLI_MIN(deepest, OUTSIDE), all = 0;

	if (deepest >= DEPTHS)
		return NLI_NONE;
	for (uint32_t i = 0; i < descent->count; i++) {
		uint32_t node = descent->order[i];

		adapters[descent->depth[node]] += descent->graph->adapters[node];
		all += descent->graph->adapters[node];
	}
	if (adapters[LEAVES_MAX] > adapters[OUTSIDE])
		leaves = LEAVES_MAX;
	/* Its line chips may be leaves like the others, under spines of their own. */
	if (leaves == LEAVES_MAX && 8 * adapters[LINE_CHIP] > all)
		return NLI_NONE;
	return deepest > leaves + 1 || 4 * adapters[leaves + 1] > all ? NLI_NONE : leaves;
}

/* Several directors are the top if leaves join them, and not cores or cables of their own. */
static bool are_joined_by_leaves(const struct descent *descent)
{
	uint32_t *director = descent->director, shared = 0, own = 0, with_hosts = 0, without = 0;

	for (uint32_t i = 0; i < descent->count; i++) {
		uint32_t node = descent->order[i], adapters = descent->graph->adapters[node];

		NLI_EACH_NEIGHBOUR(descent->graph, node, next) {
			without += descent->depth[node] == LINE_CHIP &&
				   descent->depth[*next] == LINE_CHIP;
			if (descent->depth[*next] >= descent->depth[node] ||
			    director[node] == director[*next])
				continue;
			director[node] = director[node] == NLI_NONE ? director[*next] : SEVERAL;
		}
		if (director[node] != SEVERAL) {
			own += adapters;
			continue;
		}
		shared += adapters;
		with_hosts += adapters > 0;
		without += !adapters;
	}
	return 4 * shared >= own || with_hosts > without;
}

static uint32_t tier_of(const struct descent *descent, uint32_t node, uint32_t leaf_depth)
{
	uint32_t depth = descent->depth[node], above = 0, below = 0;

	NLI_EACH_NEIGHBOUR(descent->graph, node, next) {
		above += descent->depth[*next] < depth;
		below += descent->depth[*next] > depth;
	}
	/* Past the leaves is a spine beside the directors, or a switch that hangs on one leaf. */
	if (depth > leaf_depth)
		return above > 1;
	if (depth >= OUTSIDE && !below && descent->graph->adapters[node])
		return 0;
	return leaf_depth - depth;
}

bool nli_director_tiers(const struct nli_draft *draft, const struct nli_switch_graph *graph,
			const uint32_t *members, uint32_t member_count, uint32_t *tier)
{
	struct descent descent = {
		.draft = draft,
		.graph = graph,
		.side = nli_builder_filled(draft->builder, graph->node_count, NLI_NONE),
		.director = nli_builder_filled(draft->builder, graph->node_count, NLI_NONE),
		.depth = nli_builder_filled(draft->builder, graph->node_count, NLI_NONE),
		.order = nli_builder_filled(draft->builder, member_count, 0),
	};
	uint32_t *chips = nli_builder_filled(draft->builder, member_count, 0), leaf_depth;

	for (uint32_t i = 0; i < member_count && !draft->builder->failure; i++)
		if (descent.side[members[i]] == NLI_NONE)
			add_box(&descent, members[i], chips);
	if (!descent.directors)
		return false;
	descent.count = nli_switch_graph_search(graph, descent.order, descent.count, descent.depth);
	leaf_depth = find_leaf_depth(&descent);
	if (leaf_depth == NLI_NONE || (descent.directors > 1 && !are_joined_by_leaves(&descent)))
		return false;
	for (uint32_t i = 0; i < member_count; i++)
		tier[members[i]] = tier_of(&descent, members[i], leaf_depth);
	return true;
}
