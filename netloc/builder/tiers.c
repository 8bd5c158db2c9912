/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Tiers. Under directors they are counted down from the spine chips. Otherwise a switch's tier is
 * its distance from the leaves, but real trees have service hosts on spines and leaves that are
 * still empty, so the leaves are a guess. We try two, keep the one that gives the cleaner tree,
 * and give no tiers to what is no tree: a torus, a ring, a dragonfly.
 */
#include <string.h>

#include "netloc/builder/directors.h"
#include "netloc/util/array.h"

#define TIERS_MAX 8
/* In a tree nearly every top switch reaches most leaves, so a few tries are enough. */
#define TOP_TRIES 64
/* What a core may have even where leaves have no more: a manager and its standby. */
#define SERVICE_ADAPTERS 2

struct search {
	struct nli_draft *draft;
	struct nli_switch_graph graph;
	uint32_t *members; /* the switches of the island with most adapters */
	uint32_t member_count;
	uint32_t *side; /* per node: its distance from one member, whose parity is its side */
	uint32_t *scratch; /* per node, for any step */
	uint32_t *marks; /* per node: the last `mark` that was put on it */
	uint32_t mark;
	uint32_t *counted_for; /* per node: the last switch that it was compared with */
	bool *may_be_core; /* per node */
};

struct guess {
	uint32_t *order; /* the members by distance from the leaves, which come first */
	uint32_t *tier; /* per node */
	uint32_t leaf_count;
	uint32_t tiers; /* 0 if this is no tree */
	uint32_t sideways; /* edges within a tier */
};

/* A subnet is connected, but a partial dump of it need not be. */
static void find_main_island(struct search *search)
{
	const struct nli_switch_graph *graph = &search->graph;
	uint32_t most = 0;

	for (uint32_t node = 0; node < graph->node_count; node++) {
		uint32_t count, adapters = 0;

		if (!graph->adapters[node] || search->side[node] != NLI_NONE)
			continue;
		search->scratch[0] = node;
		count = nli_switch_graph_search(graph, search->scratch, 1, search->side);
		for (uint32_t i = 0; i < count; i++)
			adapters += graph->adapters[search->scratch[i]];
		if (adapters <= most)
			continue;
		most = adapters;
		search->member_count = count;
		memcpy(search->members, search->scratch, count * sizeof(uint32_t));
	}
}

/*
 * In a clean tree every edge joins an even tier to an odd one. If one of these two sides has few
 * adapters, they are service hosts on spines: forget them. While most switches are still empty,
 * it is enough that the other side has the fullest switch by far.
 */
static void discount_spine_hosts(struct search *search)
{
	uint32_t adapters[2] = { 0, 0 }, most[2] = { 0, 0 }, in_use = 0;
	unsigned minority;

	for (uint32_t i = 0; i < search->member_count; i++) {
		uint32_t node = search->members[i], side = search->side[node] % 2;

		NLI_EACH_NEIGHBOUR(&search->graph, node, next)
			if (search->side[*next] % 2 == side)
				return;
		adapters[side] += search->graph.adapters[node];
		most[side] = NLI_MAX(most[side], search->graph.adapters[node]);
		in_use += search->graph.adapters[node] > 0;
	}
	minority = adapters[1] < adapters[0];
	if (3 * adapters[minority] > adapters[0] + adapters[1]) {
		minority = most[1] < most[0];
		if (2 * in_use > search->member_count || 2 * most[minority] > most[!minority])
			return;
	}
	for (uint32_t i = 0; i < search->member_count; i++)
		if (search->side[search->members[i]] % 2 == minority)
			search->graph.adapters[search->members[i]] = 0;
}

static uint32_t degree(const struct nli_switch_graph *graph, uint32_t node)
{
	return graph->first[node + 1] - graph->first[node];
}

static void mark_neighbours(struct search *search, uint32_t node)
{
	search->mark++;
	NLI_EACH_NEIGHBOUR(&search->graph, node, next)
		search->marks[*next] = search->mark;
}

static uint32_t marked_neighbours(const struct search *search, uint32_t node)
{
	uint32_t count = 0;

	NLI_EACH_NEIGHBOUR(&search->graph, node, next)
		count += search->marks[*next] == search->mark;
	return count;
}

/* Has `other` most neighbours of `node`, which are marked? With only one left, it may have had. */
static bool is_cabled_like(const struct search *search, uint32_t other, uint32_t node)
{
	return 2 * marked_neighbours(search, other) > degree(&search->graph, node) ||
	       (degree(&search->graph, other) == 1 && degree(&search->graph, node) == 2);
}

/* Leaves of a pod have the same spines; a core crosses them, and shares few spines with each. */
static bool crosses_leaves(struct search *search, uint32_t node)
{
	const struct nli_switch_graph *graph = &search->graph;
	uint32_t alike = 0, across = 0;

	NLI_EACH_NEIGHBOUR(graph, node, spine)
		if (graph->adapters[*spine])
			return false;
	mark_neighbours(search, node);
	NLI_EACH_NEIGHBOUR(graph, node, spine)
		NLI_EACH_NEIGHBOUR(graph, *spine, other) {
			if (!graph->adapters[*other] || search->counted_for[*other] == node)
				continue;
			search->counted_for[*other] = node;
			if (is_cabled_like(search, *other, node))
				alike += graph->adapters[*other];
			else
				across += graph->adapters[*other];
		}
	return across > alike;
}

/* Cores are on the leaves' side, so their service hosts show only by how the cores are cabled. */
static void find_core_hosts(struct search *search)
{
	uint32_t all = 0, on_cores = 0;

	for (uint32_t i = 0; i < search->member_count; i++) {
		uint32_t node = search->members[i], adapters = search->graph.adapters[node];

		all += adapters;
		search->may_be_core[node] =
			adapters && adapters <= SERVICE_ADAPTERS && crosses_leaves(search, node);
		on_cores += search->may_be_core[node] ? adapters : 0;
	}
	if (3 * on_cores > all)
		memset(search->may_be_core, 0, search->graph.node_count * sizeof(bool));
}

static uint32_t median_adapters(const struct search *search)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < search->member_count; i++)
		if (search->graph.adapters[search->members[i]])
			search->scratch[count++] = search->graph.adapters[search->members[i]];
	nli_sort_indices(search->scratch, count);
	return search->scratch[(count - 1) / 2];
}

static uint32_t leaves_below(struct search *search, const struct guess *guess, uint32_t top)
{
	uint32_t *stack = search->scratch, height = 0, leaves = 0;

	search->mark++;
	for (stack[height++] = top; height;) {
		uint32_t node = stack[--height];

		leaves += guess->tier[node] == 0;
		NLI_EACH_NEIGHBOUR(&search->graph, node, next) {
			if (guess->tier[*next] >= guess->tier[node] ||
			    search->marks[*next] == search->mark)
				continue;
			search->marks[*next] = search->mark;
			stack[height++] = *next;
		}
	}
	return leaves;
}

/* The lowest tier that joins all leaves, and has a switch above more than so many; or NLI_NONE. */
static uint32_t find_top(struct search *search, const struct guess *guess, uint32_t more_than)
{
	uint32_t *sets = nli_builder_sequence(search->draft->builder, search->graph.node_count);

	for (uint32_t tier = 0, first = 0, end = 0; sets && tier < TIERS_MAX; tier++, first = end) {
		bool joined = true;

		for (; end < search->member_count && guess->tier[guess->order[end]] == tier; end++)
			NLI_EACH_NEIGHBOUR(&search->graph, guess->order[end], next)
				if (guess->tier[*next] <= tier)
					nli_set_join(sets, guess->order[end], *next);
		for (uint32_t i = 1; i < guess->leaf_count && joined; i++)
			joined = nli_set_find(sets, guess->order[i]) ==
				 nli_set_find(sets, guess->order[0]);
		for (uint32_t i = first; joined && i < end && i < first + TOP_TRIES; i++)
			if (leaves_below(search, guess, guess->order[i]) > more_than)
				return tier;
	}
	return NLI_NONE;
}

/* Per node, a set for each pod: the switches of tier 1 that the leaves join. */
static uint32_t *find_pods(const struct search *search, const struct guess *guess)
{
	uint32_t *pods = nli_builder_sequence(search->draft->builder, search->graph.node_count);

	for (uint32_t i = 0; pods && i < guess->leaf_count; i++)
		NLI_EACH_NEIGHBOUR(&search->graph, guess->order[i], next)
			nli_set_join(pods, guess->order[i], *next);
	return pods;
}

/* An empty leaf looks like a core, but it is within one pod, and a leaf has most of its spines. */
static bool is_empty_leaf(struct search *search, const struct guess *guess, uint32_t *pods,
			  uint32_t node)
{
	const struct nli_switch_graph *graph = &search->graph;
	uint32_t pod = NLI_NONE, alike = 0, across = 0;

	NLI_EACH_NEIGHBOUR(graph, node, spine) {
		if (guess->tier[*spine] != 1)
			continue;
		if (pod != NLI_NONE && pod != nli_set_find(pods, *spine))
			return false;
		pod = nli_set_find(pods, *spine);
	}
	mark_neighbours(search, node);
	NLI_EACH_NEIGHBOUR(graph, node, spine)
		NLI_EACH_NEIGHBOUR(graph, *spine, leaf) {
			if (guess->tier[*leaf] || search->counted_for[*leaf] == node)
				continue;
			search->counted_for[*leaf] = node;
			if (is_cabled_like(search, *leaf, node))
				alike++;
			else
				across++;
		}
	/* One leaf that is cabled across the pods makes no leaves of the cores that resemble it. */
	return 3 * alike > across;
}

/* Measure from the first `leaf_count` switches of the order. */
static void measure(const struct search *search, struct guess *guess)
{
	memset(guess->tier, 0xff, search->graph.node_count * sizeof(uint32_t));
	nli_switch_graph_search(&search->graph, guess->order, guess->leaf_count, guess->tier);
}

/* Add the leaves that look like cores: empty ones, and those with hosts and few cables. */
static void add_leaves(struct search *search, struct guess *guess)
{
	const struct nli_switch_graph *graph = &search->graph;
	uint32_t *pods = find_pods(search, guess), core_degree = 0;

	memset(search->counted_for, 0xff, graph->node_count * sizeof(uint32_t));
	for (uint32_t i = 0; pods && i < search->member_count; i++) {
		uint32_t node = search->members[i];

		search->scratch[i] =
			guess->tier[node] == 2 && is_empty_leaf(search, guess, pods, node);
		if (guess->tier[node] == 2 && !search->scratch[i])
			core_degree = NLI_MAX(core_degree, degree(graph, node));
	}
	for (uint32_t i = 0; pods && i < search->member_count; i++) {
		uint32_t node = search->members[i];
		bool is_edge = guess->tier[node] == 2 && graph->adapters[node] &&
			       2 * degree(graph, node) <= core_degree;

		if (search->scratch[i] || is_edge)
			guess->order[guess->leaf_count++] = node;
	}
	measure(search, guess);
}

/* Higher up, an empty branch joins only switches that another of its tier joins already. */
static bool joins_nothing_new(struct search *search, const struct guess *guess, uint32_t node)
{
	const struct nli_switch_graph *graph = &search->graph;
	uint32_t lower = 0, example = node;

	search->mark++;
	NLI_EACH_NEIGHBOUR(graph, node, next)
		if (guess->tier[*next] + 1 == guess->tier[node]) {
			example = *next;
			search->marks[example] = search->mark;
			lower++;
		}
	NLI_EACH_NEIGHBOUR(graph, example, twin)
		if (guess->tier[*twin] + 2 == guess->tier[node] &&
		    marked_neighbours(search, *twin) == lower)
			return true;
	return false;
}

/* Bring down the empty branches, which the search from the leaves reached from above. */
static void fold(struct search *search, struct guess *guess, uint32_t top)
{
	uint32_t *folded = search->scratch;

	for (uint32_t i = 0; i < search->member_count; i++) {
		uint32_t node = guess->order[i], depth = guess->tier[node];

		if (depth > top)
			folded[i] = depth < 2 * top ? 2 * top - depth : 0;
		else if (depth > 2 && joins_nothing_new(search, guess, node))
			folded[i] = depth - 2;
		else
			folded[i] = depth;
	}
	for (uint32_t i = 0; i < search->member_count; i++)
		guess->tier[guess->order[i]] = folded[i];
}

/*
 * With hosts in one pod alone, the other pods' leaves are four cables away. A torus with one
 * switch in use has a single switch at its far end, or else cables within a tier.
 */
static bool has_empty_pods(const struct search *search, const struct guess *guess)
{
	uint32_t farthest = 0;

	for (uint32_t i = 0; i < search->member_count; i++) {
		uint32_t node = guess->order[i];

		if (guess->tier[node] > 4)
			return false;
		farthest += guess->tier[node] == 4;
		NLI_EACH_NEIGHBOUR(&search->graph, node, next)
			if (guess->tier[node] && guess->tier[*next] == guess->tier[node])
				return false;
	}
	return farthest > 1;
}

/* A stray cable between two leaves does not unmake a tree, but many do. */
static void count_tiers(const struct search *search, struct guess *guess)
{
	uint64_t between_leaves = 0, upward = 0;

	for (uint32_t i = 0; i < search->member_count; i++) {
		uint32_t node = search->members[i], tier = guess->tier[node];

		guess->tiers = NLI_MAX(guess->tiers, tier + 1);
		NLI_EACH_NEIGHBOUR(&search->graph, node, next) {
			bool sideways = guess->tier[*next] == tier && *next > node;

			guess->sideways += sideways;
			between_leaves += sideways && !tier;
			upward += !tier && guess->tier[*next];
		}
	}
	if (4 * between_leaves > upward)
		guess->tiers = 0;
}

static struct guess begin_guess(const struct search *search)
{
	struct nli_builder *builder = search->draft->builder;

	return (struct guess){
		.order = nli_builder_filled(builder, search->member_count, 0),
		.tier = nli_builder_filled(builder, search->graph.node_count, NLI_NONE),
	};
}

/* Take for leaves the switches with at least `enough` adapters. */
static struct guess try_leaves(struct search *search, uint32_t enough)
{
	struct guess guess = begin_guess(search);
	uint32_t top;

	if (!guess.order || !guess.tier)
		return guess;
	for (uint32_t i = 0; i < search->member_count; i++) {
		uint32_t node = search->members[i];

		if (search->graph.adapters[node] >= enough && !search->may_be_core[node])
			guess.order[guess.leaf_count++] = node;
	}
	measure(search, &guess);
	top = find_top(search, &guess, guess.leaf_count / 2);
	if (top == NLI_NONE)
		return guess;
	/* One switch has the hosts and others hang on it: they are above it, not beside it. */
	if (top == 0 && guess.leaf_count == 1 && search->member_count > 1)
		top = 1;
	/* A leaf that is cabled to two pods joins them, but only the cores are above both. */
	if (top == 1 && (has_empty_pods(search, &guess) ||
			 find_top(search, &guess, 3 * guess.leaf_count / 4) == 2))
		top = 2;
	if (top >= 2)
		add_leaves(search, &guess);
	fold(search, &guess, top);
	count_tiers(search, &guess);
	return guess;
}

static struct guess try_directors(const struct search *search)
{
	struct guess guess = begin_guess(search);

	if (guess.tier && nli_director_tiers(search->draft, &search->graph, search->members,
					     search->member_count, guess.tier))
		count_tiers(search, &guess);
	return guess;
}

static bool is_better(const struct guess *a, const struct guess *b)
{
	if (!a->tiers || !b->tiers)
		return a->tiers;
	return a->sideways != b->sideways ? a->sideways < b->sideways : a->tiers > b->tiers;
}

static bool has_twin(struct search *search, uint32_t node)
{
	const struct nli_switch_graph *graph = &search->graph;

	mark_neighbours(search, node);
	NLI_EACH_NEIGHBOUR(graph, graph->neighbours[graph->first[node]], other)
		if (*other != node && marked_neighbours(search, *other) == degree(graph, node))
			return true;
	return false;
}

/*
 * The few hosts of a mostly empty torus or dragonfly may look like leaves. But its switches all
 * have as many neighbours, and no two have the same ones, as the leaves of a pod do.
 */
static bool is_lattice(struct search *search, const struct guess *guess)
{
	uint32_t most = 0, regular = 0;

	for (uint32_t i = 0; i < search->member_count; i++)
		most = NLI_MAX(most, degree(&search->graph, search->members[i]));
	if (most < 3 || (guess->sideways < 2 && 4 * most > search->member_count))
		return false;
	for (uint32_t i = 0; i < search->member_count; i++) {
		if (degree(&search->graph, search->members[i]) < most)
			continue;
		if (has_twin(search, search->members[i]))
			return false;
		regular++;
	}
	return 3 * regular > 2 * search->member_count;
}

static struct guess guess_from_hosts(struct search *search)
{
	struct guess best, other;

	discount_spine_hosts(search);
	find_core_hosts(search);
	best = try_leaves(search, (median_adapters(search) + 1) / 2);
	other = try_leaves(search, 1);
	if (is_better(&other, &best))
		best = other;
	if (best.tiers && is_lattice(search, &best))
		best.tiers = 0;
	return best;
}

void nli_draft_tiers(struct nli_draft *draft)
{
	struct search search = {
		.draft = draft,
		.members = nli_builder_filled(draft->builder, draft->node_count, 0),
		.side = nli_builder_filled(draft->builder, draft->node_count, NLI_NONE),
		.scratch = nli_builder_filled(draft->builder, draft->node_count, 0),
		.marks = nli_builder_filled(draft->builder, draft->node_count, 0),
		.counted_for = nli_builder_filled(draft->builder, draft->node_count, NLI_NONE),
		.may_be_core = NLI_BUILDER_NEW(draft->builder, bool, draft->node_count),
	};
	struct guess best;

	nli_switch_graph_build(&search.graph, draft);
	if (draft->builder->failure)
		return;
	find_main_island(&search);
	if (!search.member_count)
		return;
	best = try_directors(&search);
	if (!best.tiers)
		best = guess_from_hosts(&search);
	draft->summary.tiers = (uint8_t)best.tiers;
	for (uint32_t i = 0; best.tiers && i < search.member_count; i++)
		draft->nodes[search.members[i]].tier = (uint8_t)best.tier[search.members[i]];
}
