/* SPDX-License-Identifier: BSD-3-Clause */
#include <stdlib.h>

#include "netloc/util/hostlist.h"
#include "tests/unit/sketch.h"

static void assert_rewritten(const char *expression, size_t count, const char *expected)
{
	struct nli_hostlist list = { 0 };
	char *text;

	assert_int_equal(nli_hostlist_add(&list, expression, NULL), 0);
	assert_int_equal(list.names.count, count);
	text = nli_hostlist_compress((const char *const *)list.names.items, count);
	assert_string_equal(text, expected);
	free(text);
	nli_hostlist_release(&list);
}

TEST(padding_and_order_are_kept)
{
	assert_rewritten("gpu[9-011]", 3, "gpu[9-11]");
	assert_rewritten("gpu1 gpu2,gpu3\r\ngpu01,gpu02,,login", 6, "gpu[1-3,01-02],login");
	assert_rewritten("n[099-100, 7]", 3, "n[099-100,7]");
	assert_rewritten("r[1-2]n[01-02]", 4, "r1n[01-02],r2n[01-02]");
}

TEST(what_slurm_would_refuse_is_written_out)
{
	assert_rewritten("gpu[1-2]-ib", 2, "gpu1-ib,gpu2-ib");
	assert_rewritten("[1-2]", 2, "1,2");
	assert_rewritten("n[0-19999]", 20000, "n[0-16383,16384-19999]");
}

TEST(a_bad_or_endless_list_is_refused_at_once)
{
	static const char *const bad[] = { "n[",     "n]",     "n[]",
					   "n[2-1]", "n[a-b]", "n[1-]",
					   "n[1,]",  "n[[1]]", "n[1-9999999999999999999]" };
	struct nli_hostlist list = { 0 };

	for (size_t i = 0; i < NLI_COUNT(bad); i++)
		assert_int_equal(nli_hostlist_add(&list, bad[i], NULL), -EINVAL);
	assert_int_equal(nli_hostlist_add(&list, "a[0-9999]b[0-9999]c[0-9999]", NULL), -E2BIG);
	assert_int_equal(list.names.count, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(padding_and_order_are_kept),
		cmocka_unit_test(what_slurm_would_refuse_is_written_out),
		cmocka_unit_test(a_bad_or_endless_list_is_refused_at_once),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
