/* SPDX-License-Identifier: BSD-3-Clause */
#include <stdlib.h>

#include "netloc/checks/check.h"
#include "netloc/diff/diff.h"
#include "netloc/model/lookup.h"
#include "tests/unit/analyse.h"
#include "tests/unit/random-fabric.h"
#include "tests/unit/sketch.h"

TEST(every_analysis_holds_on_random_fabrics)
{
	FILE *sink = fopen("/dev/null", "w");

	assert_non_null(sink);
	for (unsigned seed = 0; seed < 300; seed++) {
		struct netloc_fabric *fabric = random_fabric(seed), *copy = random_fabric(seed);

		if (!analyse(fabric, copy, sink))
			fail_msg("seed %u", seed);
		nli_fabric_close(fabric);
		nli_fabric_close(copy);
	}
	fclose(sink);
}

TEST(unlike_fabrics_differ_whichever_is_the_older)
{
	unsigned differing = 0;

	for (unsigned seed = 0; seed < 300; seed++) {
		struct netloc_fabric *fabrics[] = { random_fabric(seed), random_fabric(seed + 1) };
		struct nli_changes changes[2] = { 0 };

		for (int i = 0; i < 2; i++)
			assert_int_equal(nli_diff(&changes[i], fabrics[i], fabrics[!i], NULL), 0);
		assert_int_equal(changes[0].all.count > 0, changes[1].all.count > 0);
		differing += changes[0].all.count > 0;
		for (int i = 0; i < 2; i++) {
			nli_changes_release(&changes[i]);
			nli_fabric_close(fabrics[i]);
		}
	}
	assert_true(differing > 250);
}

TEST(a_name_means_the_host_that_is_spelled_most_like_it)
{
	static const char *const cases[][2] = {
		{ "n01", "n01" },     { "N01", "N01" },	    { "n01.lab", "n01" },
		{ "N01.lab", "N01" }, { "n02", "N02.lab" }, { "n02.LAB", "N02.lab" },
		{ "n02.other", "" },  { "n03", "" },	    { "n04", "" },
		{ "N04.b", "n04.b" }, { "n0", "" },
	};
	struct sketch sketch = sketch_begin();
	uint64_t leaf = sketch_switch(&sketch, "leaf");
	struct netloc_fabric *fabric;

	sketch_adapter(&sketch, leaf, "n01 mlx5_0");
	sketch_adapter(&sketch, leaf, "N01 mlx5_1");
	sketch_adapter(&sketch, leaf, "N02.lab mlx5_0");
	sketch_adapter(&sketch, leaf, "n04.a mlx5_0");
	sketch_adapter(&sketch, leaf, "n04.b mlx5_0");
	fabric = sketch_finish(&sketch);
	for (size_t i = 0; i < NLI_COUNT(cases); i++)
		assert_string_equal(nli_host_name(fabric, nli_match_host(fabric, cases[i][0])),
				    cases[i][1]);
	nli_fabric_close(fabric);
}

/* The first finding of a kind has this cause, and these as its nth ends. */
static void assert_ends(const struct nli_check *check, enum nli_finding_kind kind,
			enum nli_cause cause, size_t nth, struct nli_ends ends)
{
	NLI_EACH(finding, &check->findings)
		if ((*finding)->kind == kind) {
			assert_int_equal((*finding)->cause, cause);
			assert_true(nth < (*finding)->ends.count);
			assert_int_equal((*finding)->ends.items[nth].port, ends.port);
			assert_int_equal((*finding)->ends.items[nth].peer, ends.peer);
			assert_int_equal((*finding)->ends.items[nth].expected_node,
					 ends.expected_node);
			return;
		}
	fail_msg("no %s", nli_check_defs[kind].name);
}

TEST(a_finding_names_what_to_touch)
{
	struct sketch sketch = sketch_begin();
	uint64_t spine = sketch_switch(&sketch, "spine"), leaves[3], adapters[6][3];
	struct nli_check check = { .expectations =
					   &(struct nli_expectation){ .speed = NLI_SPEED_NDR },
				   .expectation_count = 1 };
	struct netloc_fabric *fabric;

	/* Rails 0 and 1 of the last host are swapped, and leaf2 lacks its uplink on port 8. */
	for (int rail = 0; rail < 3; rail++)
		leaves[rail] = sketch_switch(&sketch, "leaf%d", rail);
	for (int host = 0; host < 6; host++)
		for (int rail = 0; rail < 3; rail++)
			adapters[host][rail] = sketch_adapter(
				&sketch, leaves[host == 5 && rail < 2 ? !rail : rail],
				"n%d mlx5_%d", host, rail);
	for (int i = 0; i < 5; i++)
		sketch_cable(&sketch, leaves[i % 3], spine);
	nli_builder_add_entries(sketch.builder, leaves[0], 5,
				(const uint8_t[]){ NLI_ENTRY_NO_ROUTE }, 1);
	check.fabric = fabric = sketch_finish(&sketch);
	assert_int_equal(nli_check_run(&check, NULL), 0);

	for (unsigned rail = 0; rail < 2; rail++)
		assert_ends(&check, NLI_MISWIRED_RAIL, NLI_CAUSE_MISCABLED, rail,
			    (struct nli_ends){ port_of(fabric, adapters[5][rail], 1),
					       port_of(fabric, leaves[!rail], 6),
					       nli_find_node(fabric, leaves[rail]), NULL });
	assert_ends(&check, NLI_MISSING_UPLINK, NLI_CAUSE_MISSING_CABLE, 0,
		    (struct nli_ends){ port_of(fabric, leaves[2], 0), NLI_NONE,
				       nli_find_node(fabric, spine), NULL });
	assert_ends(&check, NLI_SLOW_LINK, NLI_CAUSE_BAD_LINK, 0,
		    (struct nli_ends){ port_of(fabric, adapters[0][0], 1),
				       port_of(fabric, leaves[0], 1), NLI_NONE, NULL });
	assert_ends(&check, NLI_UNREACHABLE, NLI_CAUSE_TABLE_ENTRY, 0,
		    (struct nli_ends){ port_of(fabric, leaves[0], 0), NLI_NONE, NLI_NONE, NULL });
	nli_check_release(&check);
	nli_fabric_close(fabric);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_analysis_holds_on_random_fabrics),
		cmocka_unit_test(unlike_fabrics_differ_whichever_is_the_older),
		cmocka_unit_test(a_name_means_the_host_that_is_spelled_most_like_it),
		cmocka_unit_test(a_finding_names_what_to_touch),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
