/* SPDX-License-Identifier: BSD-3-Clause */
/* Tiers, rails and coordinates. */
#include <stdlib.h>

#include "netloc/checks/check.h"
#include "tests/unit/sketch.h"

/* Two pods of two leaves and two spines, under two cores; four hosts on each leaf. */
struct tree {
	struct sketch sketch;
	uint64_t leaves[4], spines[4], cores[2];
};

static struct tree make_tree(void)
{
	struct tree tree = { .sketch = sketch_begin() };

	for (int i = 0; i < 2; i++)
		tree.cores[i] = sketch_switch(&tree.sketch, "core%d", i);
	for (int i = 0; i < 4; i++) {
		tree.spines[i] = sketch_switch(&tree.sketch, "spine%d", i);
		sketch_cable(&tree.sketch, tree.spines[i], tree.cores[i % 2]);
	}
	for (int i = 0; i < 4; i++) {
		tree.leaves[i] = sketch_switch(&tree.sketch, "leaf%d", i);
		sketch_cable(&tree.sketch, tree.leaves[i], tree.spines[i & 2]);
		sketch_cable(&tree.sketch, tree.leaves[i], tree.spines[i | 1]);
		for (int host = 0; host < 4; host++)
			sketch_adapter(&tree.sketch, tree.leaves[i], "n%d mlx5_0", 4 * i + host);
	}
	return tree;
}

static struct netloc_fabric *finish_tree(struct tree *tree)
{
	struct netloc_fabric *fabric = sketch_finish(&tree->sketch);

	assert_int_equal(nli_summary(fabric)->tiers, 3);
	for (int i = 0; i < 4; i++) {
		assert_int_equal(node_of(fabric, tree->leaves[i])->tier, 0);
		assert_int_equal(node_of(fabric, tree->spines[i])->tier, 1);
		assert_int_equal(node_of(fabric, tree->cores[i % 2])->tier, 2);
	}
	return fabric;
}

static void assert_coords(const struct netloc_fabric *fabric, const char *host,
			  const char *expected)
{
	assert_int_not_equal(nli_find_host(fabric, host), NLI_NONE);
	assert_string_equal(nli_host_coords(fabric, nli_find_host(fabric, host)).text, expected);
}

TEST(coordinates_go_from_the_top)
{
	struct tree tree = make_tree();
	struct netloc_fabric *fabric = finish_tree(&tree);

	assert_coords(fabric, "n0", "0.0.0");
	assert_coords(fabric, "n6", "0.1.2");
	assert_coords(fabric, "n11", "1.0.3");
	nli_fabric_close(fabric);
}

TEST(service_hosts_do_not_make_leaves)
{
	struct tree tree = make_tree();
	struct netloc_fabric *fabric;

	sketch_adapter(&tree.sketch, tree.spines[3], "ufm mlx5_0");
	sketch_adapter(&tree.sketch, tree.cores[0], "storage mlx5_0");
	fabric = finish_tree(&tree);
	assert_coords(fabric, "ufm", "1.2.0");
	assert_coords(fabric, "storage", "2.0.0");
	nli_fabric_close(fabric);
}

TEST(an_empty_leaf_is_a_leaf)
{
	struct tree tree = make_tree();
	uint64_t empty = sketch_switch(&tree.sketch, "empty");
	struct netloc_fabric *fabric;

	sketch_cable(&tree.sketch, empty, tree.spines[0]);
	sketch_cable(&tree.sketch, empty, tree.spines[1]);
	fabric = finish_tree(&tree);
	assert_int_equal(node_of(fabric, empty)->tier, 0);
	nli_fabric_close(fabric);
}

TEST(a_cable_between_leaves_keeps_the_tiers)
{
	struct tree tree = make_tree();

	sketch_cable(&tree.sketch, tree.leaves[0], tree.leaves[2]);
	nli_fabric_close(finish_tree(&tree));
}

TEST(a_ring_has_no_tiers)
{
	for (uint64_t size = 2; size <= 8; size++) {
		struct sketch sketch = sketch_begin();
		struct netloc_fabric *fabric;

		for (uint64_t i = 1; i <= size; i++)
			sketch_switch(&sketch, "sw%d", (int)i);
		for (uint64_t i = 1; i <= size; i++) {
			sketch_cable(&sketch, 16 * i, 16 * (i % size + 1));
			sketch_adapter(&sketch, 16 * i, "n%d", (int)i);
		}
		fabric = sketch_finish(&sketch);
		assert_int_equal(nli_summary(fabric)->tiers, 0);
		assert_int_equal(node_of(fabric, 16)->tier, NLI_NO_TIER);
		assert_coords(fabric, "n1", "");
		nli_fabric_close(fabric);
	}
}

static unsigned rail_of(const struct netloc_fabric *fabric, uint64_t adapter)
{
	return nli_port(fabric, port_of(fabric, adapter, 1))->rail;
}

TEST(a_host_that_lacks_a_rail_keeps_the_numbers_of_the_others)
{
	static const int devices[] = { 2, 9, 10 };
	struct sketch sketch = sketch_begin();
	uint64_t spine = sketch_switch(&sketch, "spine"), adapters[8][3] = { 0 }, unnamed = 0;
	struct netloc_fabric *fabric;

	for (int group = 0; group < 2; group++)
		for (int rail = 2; rail >= 0; rail--) {
			uint64_t leaf = sketch_switch(&sketch, "leaf%d-%d", group, rail);

			sketch_cable(&sketch, leaf, spine);
			for (int host = 4 * group; host < 4 * group + 4; host++)
				if (host == 5 && rail == 1)
					unnamed = sketch_adapter(&sketch, leaf, "MT4123 ConnectX6");
				else
					adapters[host][rail] =
						sketch_adapter(&sketch, leaf, "gpu%d mlx5_%d", host,
							       devices[rail]);
		}
	fabric = sketch_finish(&sketch);
	for (unsigned rail = 0; rail < 3; rail++)
		assert_int_equal(rail_of(fabric, adapters[0][rail]), rail);
	assert_int_equal(rail_of(fabric, adapters[5][2]), 2);
	assert_int_equal(rail_of(fabric, unnamed), 1);
	assert_coords(fabric, "gpu3", "0.3");
	assert_coords(fabric, "gpu5", "1.1");
	nli_fabric_close(fabric);
}

TEST(one_server_on_two_leaves_does_not_merge_them)
{
	struct tree tree = make_tree();
	struct netloc_fabric *fabric;

	sketch_adapter(&tree.sketch, tree.leaves[0], "storage mlx5_0");
	sketch_adapter(&tree.sketch, tree.leaves[1], "storage mlx5_1");
	fabric = finish_tree(&tree);
	assert_coords(fabric, "n4", "0.1.0");
	assert_coords(fabric, "storage", "0.0.4");
	nli_fabric_close(fabric);
}

#define SEEDS 1000
#define LEAVES_MAX 64

/* A seeded tree, with the tier that each of its switches truly has. */
struct plan {
	struct sketch sketch;
	unsigned seed, random, host_count, leaf_count;
	uint8_t tiers_plus_1[SKETCH_NODES_MAX];
	uint64_t leaves[LEAVES_MAX];
};

static struct plan begin_plan(unsigned seed)
{
	return (struct plan){ .sketch = sketch_begin(), .seed = seed, .random = seed };
}

static unsigned roll(struct plan *plan, unsigned low, unsigned high)
{
	return low + (unsigned)rand_r(&plan->random) % (high - low + 1);
}

static uint64_t plan_switch(struct plan *plan, unsigned tier, const char *description)
{
	uint64_t guid = sketch_switch(&plan->sketch, "%s", description);

	plan->tiers_plus_1[guid / 16] = (uint8_t)(tier + 1);
	return guid;
}

static uint64_t plan_leaf(struct plan *plan)
{
	plan->leaves[plan->leaf_count] = plan_switch(plan, 0, "switch");
	return plan->leaves[plan->leaf_count++];
}

static void plan_hosts(struct plan *plan, uint64_t guid, unsigned count)
{
	while (count--)
		sketch_adapter(&plan->sketch, guid, "n%u mlx5_0", plan->host_count++);
}

/* All leaves, most of them, a few or only one have hosts. */
static void fill_leaves(struct plan *plan, unsigned fewest)
{
	unsigned thirds = roll(plan, 0, 3), hosts = roll(plan, fewest, 8);
	unsigned sure = roll(plan, 0, plan->leaf_count - 1);

	for (unsigned i = 0; i < plan->leaf_count; i++)
		if (i == sure || roll(plan, 0, 2) < thirds)
			plan_hosts(plan, plan->leaves[i], hosts);
}

static unsigned count_missing_uplinks(const struct netloc_fabric *fabric)
{
	struct nli_check check = { .fabric = fabric };
	unsigned count = 0;

	assert_int_equal(nli_check_run(&check, NULL), 0);
	NLI_EACH(finding, &check.findings)
		count += (*finding)->kind == NLI_MISSING_UPLINK;
	nli_check_release(&check);
	return count;
}

static void finish_plan(struct plan *plan, unsigned missing_uplinks)
{
	struct netloc_fabric *fabric = sketch_finish(&plan->sketch);

	for (uint64_t i = 0; i < SKETCH_NODES_MAX; i++)
		if (plan->tiers_plus_1[i] &&
		    node_of(fabric, 16 * i)->tier + 1 != plan->tiers_plus_1[i])
			fail_msg("seed %u: switch %d is in tier %d, not %d", plan->seed, (int)i,
				 node_of(fabric, 16 * i)->tier, plan->tiers_plus_1[i] - 1);
	if (count_missing_uplinks(fabric) != missing_uplinks)
		fail_msg("seed %u: %u uplinks are missed, not %u", plan->seed,
			 count_missing_uplinks(fabric), missing_uplinks);
	nli_fabric_close(fabric);
}

/* Returns its first spine; the others follow it. */
static uint64_t plan_pod(struct plan *plan, unsigned spines, unsigned leaves)
{
	uint64_t first = plan_switch(plan, 1, "switch");

	for (unsigned i = 1; i < spines; i++)
		plan_switch(plan, 1, "switch");
	while (leaves--) {
		uint64_t leaf = plan_leaf(plan);

		for (uint64_t i = 0; i < spines; i++)
			sketch_cable(&plan->sketch, leaf, first + 16 * i);
	}
	return first;
}

TEST(two_tiers_survive_empty_leaves_and_hosts_on_spines)
{
	for (unsigned seed = 0; seed < SEEDS; seed++) {
		struct plan plan = begin_plan(seed);
		unsigned spines = roll(&plan, 1, 4);
		uint64_t first = plan_pod(&plan, spines, roll(&plan, spines + 2, 12));

		fill_leaves(&plan, 2);
		for (uint64_t i = roll(&plan, 0, NLI_MIN(spines, 2)); i--;)
			plan_hosts(&plan, first + 16 * i, 1);
		finish_plan(&plan, 0);
	}
}

TEST(three_tiers_survive_empty_leaves_empty_pods_and_hosts_on_spines_and_cores)
{
	for (unsigned seed = 0; seed < SEEDS; seed++) {
		struct plan plan = begin_plan(seed);
		unsigned pods = roll(&plan, 2, 5), spines = roll(&plan, 2, 4);
		unsigned leaves = roll(&plan, 2, 4), is_full_mesh = roll(&plan, 0, 1);
		uint64_t firsts[5] = { 0 }, core = 0;

		for (unsigned pod = 0; pod < pods; pod++)
			firsts[pod] = plan_pod(&plan, spines, leaves);
		for (unsigned i = spines * roll(&plan, 1, 3); i--;) {
			core = plan_switch(&plan, 2, "switch");
			for (unsigned pod = 0; pod < pods; pod++)
				for (uint64_t spine = 0; spine < spines; spine++)
					if (is_full_mesh || spine == i % spines)
						sketch_cable(&plan.sketch, core,
							     firsts[pod] + 16 * spine);
		}
		fill_leaves(&plan, 2);
		plan_hosts(&plan, firsts[0], roll(&plan, 0, 1));
		plan_hosts(&plan, core, roll(&plan, 0, 1));
		finish_plan(&plan, 0);
	}
}

enum { BY_NAME = 1, BY_GUID = 2 };

static uint64_t plan_chip(struct plan *plan, unsigned known, unsigned director, char kind,
			  unsigned number)
{
	struct nli_label name =
		nli_label("MF0;core%u:MCS8500/%c%02u/U1", director, kind, number + 1);
	uint64_t guid =
		plan_switch(plan, kind == 'S' ? 2 : 1, known & BY_NAME ? name.text : "chip");

	if (known & BY_GUID)
		nli_builder_add_node(plan->sketch.builder,
				     &(struct nli_node_fact){ .guid = guid,
							      .system_guid = director + 1,
							      .kind = NLI_KIND_SWITCH,
							      .description = "" });
	return guid;
}

/* Returns its first line chip; the others follow it. */
static uint64_t plan_director(struct plan *plan, unsigned known, unsigned director, unsigned lines)
{
	uint64_t first = plan_chip(plan, known, director, 'L', 0);

	for (unsigned i = 1; i < lines; i++)
		plan_chip(plan, known, director, 'L', i);
	for (unsigned i = 0; i < 3; i++) {
		uint64_t spine = plan_chip(plan, known, director, 'S', i);

		for (uint64_t line = 0; line < lines; line++)
			sketch_cable(&plan->sketch, spine, first + 16 * line);
	}
	return first;
}

TEST(directors_are_above_empty_leaves_edge_switches_and_hosts_on_line_cards)
{
	for (unsigned seed = 0; seed < SEEDS; seed++) {
		struct plan plan = begin_plan(seed);
		unsigned directors = roll(&plan, 1, 3), lines = roll(&plan, 4, 9);
		unsigned known = roll(&plan, BY_NAME, BY_NAME | BY_GUID), each = roll(&plan, 2, 4);
		uint64_t firsts[3] = { 0 }, edge;

		for (unsigned i = 0; i < directors; i++)
			firsts[i] = plan_director(&plan, known, i, lines);
		for (unsigned leaves = roll(&plan, 2, 12); leaves--;) {
			uint64_t leaf = plan_leaf(&plan), start = roll(&plan, 0, lines - 1);

			for (unsigned i = 0; i < directors * each; i++)
				sketch_cable(&plan.sketch, leaf,
					     firsts[i / each] + 16 * ((start + i % each) % lines));
		}
		fill_leaves(&plan, 1);
		plan_hosts(&plan, firsts[0] + 16 * (uint64_t)roll(&plan, 0, lines - 1),
			   roll(&plan, 0, 3));
		if (directors == 3 && roll(&plan, 0, 1)) {
			edge = plan_switch(&plan, 0, "edge");
			plan_hosts(&plan, edge, 2);
			for (unsigned i = 0; i < directors; i++)
				sketch_cable(&plan.sketch, edge,
					     firsts[i] + 16 * (uint64_t)roll(&plan, 0, lines - 1));
		}
		finish_plan(&plan, 0);
	}
}

TEST(a_leaf_under_directors_still_misses_a_lost_uplink)
{
	struct plan plan = begin_plan(0);
	uint64_t firsts[3];

	for (unsigned i = 0; i < 3; i++)
		firsts[i] = plan_director(&plan, BY_NAME, i, 4);
	for (unsigned leaves = 4; leaves--;) {
		uint64_t leaf = plan_leaf(&plan);

		plan_hosts(&plan, leaf, 2);
		for (uint64_t i = !leaves; i < 6; i++)
			sketch_cable(&plan.sketch, leaf, firsts[i / 2] + 16 * (i % 2));
	}
	finish_plan(&plan, 1);
}

/* Without leaf switches the line chips are the leaves, alone or under cores that join them. */
TEST(line_cards_with_the_hosts_are_leaves)
{
	for (unsigned directors = 1; directors <= 3; directors++) {
		struct plan plan = begin_plan(directors);
		uint64_t cores[2] = { 0 };

		for (unsigned i = 0; i < directors; i++) {
			uint64_t first = plan_director(&plan, BY_NAME | BY_GUID, i, 4);

			for (uint64_t chip = 0; chip < 7; chip++)
				plan.tiers_plus_1[first / 16 + chip]--;
			for (uint64_t line = 0; line < 4; line++) {
				plan_hosts(&plan, first + 16 * line,
					   line < 3 || directors > 1 ? 4 : 0);
				for (unsigned core = 0; core < 2 && directors > 1; core++) {
					if (!cores[core])
						cores[core] = plan_switch(&plan, 1, "core");
					sketch_cable(&plan.sketch, cores[core], first + 16 * line);
				}
			}
		}
		plan_hosts(&plan, cores[0], directors == 3);
		finish_plan(&plan, 0);
	}
}

TEST(a_torus_has_no_tiers_even_with_most_switches_empty)
{
	for (unsigned seed = 0; seed < SEEDS; seed++) {
		struct plan plan = begin_plan(seed);
		unsigned width = roll(&plan, 3, 6), size = width * roll(&plan, 4, 6);
		unsigned empty = roll(&plan, 0, size - 1);
		struct netloc_fabric *fabric;

		for (unsigned i = 0; i < size; i++)
			sketch_switch(&plan.sketch, "switch");
		for (uint64_t i = 0; i < size; i++) {
			sketch_cable(&plan.sketch, 16 * (i + 1), 16 * ((i + width) % size + 1));
			sketch_cable(&plan.sketch, 16 * (i + 1),
				     16 * (i - i % width + (i + 1) % width + 1));
			plan_hosts(&plan, 16 * (i + 1),
				   roll(&plan, 0, size - 1) < empty ? 0 : roll(&plan, 2, 3));
		}
		fabric = sketch_finish(&plan.sketch);
		if (nli_summary(fabric)->tiers)
			fail_msg("seed %u", seed);
		nli_fabric_close(fabric);
	}
}

TEST(a_storage_leaf_makes_no_one_pod_of_two)
{
	struct tree tree = make_tree();
	uint64_t edge = sketch_switch(&tree.sketch, "edge");
	struct netloc_fabric *fabric;

	sketch_cable(&tree.sketch, edge, tree.spines[0]);
	sketch_cable(&tree.sketch, edge, tree.spines[2]);
	for (int i = 0; i < 16; i++)
		sketch_adapter(&tree.sketch, edge, "n%d mlx5_4", i);
	fabric = finish_tree(&tree);
	assert_coords(fabric, "n6", "0.1.2");
	assert_coords(fabric, "n11", "1.0.3");
	nli_fabric_close(fabric);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(coordinates_go_from_the_top),
		cmocka_unit_test(service_hosts_do_not_make_leaves),
		cmocka_unit_test(an_empty_leaf_is_a_leaf),
		cmocka_unit_test(a_cable_between_leaves_keeps_the_tiers),
		cmocka_unit_test(a_ring_has_no_tiers),
		cmocka_unit_test(a_host_that_lacks_a_rail_keeps_the_numbers_of_the_others),
		cmocka_unit_test(one_server_on_two_leaves_does_not_merge_them),
		cmocka_unit_test(two_tiers_survive_empty_leaves_and_hosts_on_spines),
		cmocka_unit_test(
			three_tiers_survive_empty_leaves_empty_pods_and_hosts_on_spines_and_cores),
		cmocka_unit_test(
			directors_are_above_empty_leaves_edge_switches_and_hosts_on_line_cards),
		cmocka_unit_test(a_leaf_under_directors_still_misses_a_lost_uplink),
		cmocka_unit_test(line_cards_with_the_hosts_are_leaves),
		cmocka_unit_test(a_torus_has_no_tiers_even_with_most_switches_empty),
		cmocka_unit_test(a_storage_leaf_makes_no_one_pod_of_two),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
