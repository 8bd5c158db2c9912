/* SPDX-License-Identifier: BSD-3-Clause */
/* Tiers, rails and coordinates. */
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
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
