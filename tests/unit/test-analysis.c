/* SPDX-License-Identifier: BSD-3-Clause */
#include <stdlib.h>

#include "netloc/diff/diff.h"
#include "netloc/model/lookup.h"
#include "tests/unit/analyse.h"
#include "tests/unit/random-fabric.h"
#include "tests/unit/sketch.h"

TEST(every_analysis_holds_on_random_fabrics)
{
	FILE *scrap = fopen("/dev/null", "w");

	assert_non_null(scrap);
	for (unsigned seed = 0; seed < 300; seed++) {
		struct netloc_fabric *fabric = random_fabric(seed), *twin = random_fabric(seed);

		if (!analyse(fabric, twin, scrap))
			fail_msg("seed %u", seed);
		nli_fabric_close(fabric);
		nli_fabric_close(twin);
	}
	fclose(scrap);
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

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_analysis_holds_on_random_fabrics),
		cmocka_unit_test(unlike_fabrics_differ_whichever_is_the_older),
		cmocka_unit_test(a_name_means_the_host_that_is_spelled_most_like_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
