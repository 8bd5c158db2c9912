/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/diff/diff.h"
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

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_analysis_holds_on_random_fabrics),
		cmocka_unit_test(unlike_fabrics_differ_whichever_is_the_older),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
