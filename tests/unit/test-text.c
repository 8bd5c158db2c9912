/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/util/utf8.h"
#include "tests/unit/sketch.h"

TEST(numbers_in_names_sort_by_value)
{
	static const char *const sorted[] = { "mlx5_2", "mlx5_10", "node",
					      "node09", "node010", "nodea" };

	for (size_t i = 0; i < NLI_COUNT(sorted); i++)
		for (size_t j = 0; j < NLI_COUNT(sorted); j++)
			assert_int_equal(NLI_ORDER(nli_natural_compare(sorted[i], sorted[j]), 0),
					 NLI_ORDER(i, j));
}

TEST(guids_are_read_in_every_notation)
{
	static const char *const good[] = { "0x2c90300000A0b", "0002:c903:0000:0a0b",
					    "0002C90300000A0B" };
	static const char *const bad[] = {
		"", "0x", "12", "0x12345678123456789", "0002:c903:0000", "0x1g"
	};
	uint64_t guid = 0;

	for (size_t i = 0; i < NLI_COUNT(good); i++) {
		assert_true(nli_guid_parse(good[i], &guid));
		assert_int_equal(guid, 0x0002c90300000a0b);
	}
	for (size_t i = 0; i < NLI_COUNT(bad); i++)
		assert_false(nli_guid_parse(bad[i], &guid));
	assert_string_equal(nli_guid_colons(guid).text, "0002:c903:0000:0a0b");
	assert_string_equal(nli_guid_hex(guid).text, "0x0002c90300000a0b");
	assert_string_equal(nli_hex(guid).text, "0x2c90300000a0b");
	assert_string_equal(nli_hex(0).text, "0x0");
	assert_string_equal(nli_hex(UINT64_MAX).text, "0xffffffffffffffff");
}

TEST(rates_are_data_rates)
{
	static const uint32_t four_lanes[] = { 0,     8000,   16000,  32000,  40000,
					       54545, 100000, 200000, 400000, 800000 };

	for (unsigned speed = 0; speed <= NLI_SPEED_XDR; speed++)
		assert_int_equal(nli_rate_mbps(4, speed), four_lanes[speed]);
	assert_int_equal(nli_rate_mbps(2, NLI_SPEED_HDR), 100000);
	assert_int_equal(nli_rate_mbps(0, NLI_SPEED_HDR), 0);
}

TEST(any_bytes_become_clean_text)
{
	char text[32];

	nli_text_clean("a\033[2J\xc2\x9b\té", text, sizeof(text));
	assert_string_equal(text, "a [2J  é");
	nli_text_clean("caf\xe9 \xef\xbf\xbf", text, sizeof(text));
	assert_string_equal(text, "caf\xef\xbf\xbd \xef\xbf\xbd");
	assert_int_equal(nli_text_clean("aéé", text, 5), 3);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(numbers_in_names_sort_by_value),
		cmocka_unit_test(guids_are_read_in_every_notation),
		cmocka_unit_test(rates_are_data_rates),
		cmocka_unit_test(any_bytes_become_clean_text),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
