/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/builder/description.h"
#include "tests/unit/sketch.h"

TEST(descriptions_name_hosts)
{
	static const char *const cases[][3] = {
		{ "n01 HCA-1", "n01", "HCA-1" },
		{ " RACK01_N03.lab ibp11s0f0 ", "RACK01_N03.lab", "ibp11s0f0" },
		{ "n01", "n01", "" },
		{ "lab7 HCA-1 (Topspin HCA)", "lab7", "HCA-1" },
		{ "mt4101 mlx5_0", "mt4101", "mlx5_0" },
		{ "MT4123 ConnectX6   Mellanox Technologies", "", "" },
		{ "MT41692 BlueField3", "", "" },
		{ "MT4119", "", "" },
		{ "NVIDIA ConnectX-7", "", "" },
		{ " ibp11s0f0", "", "" },
		{ " ibx0002c90300000100", "", "" },
		{ "topspin01 HCA-1", "topspin01", "HCA-1" },
		{ "Voltaire 4036E IO gw1", "", "" },
		{ "GB100 Nvidia Technologies", "", "" },
		{ "SUN IB QDR GW switch gw2 192.0.2.7 Bridge 0", "", "" },
		{ "Mellanox Skyway", "", "" },
		{ "Acme Fibre Channel Gateway", "", "" },
		{ "X9000 Acme Technologies", "", "" },
		{ "MF0;gw1:SX6036G/GW", "", "" },
		{ "Voltaire mlx5_0", "Voltaire", "mlx5_0" },
		{ "Voltaire", "Voltaire", "" },
		{ "Voltaire7 rack3", "Voltaire7", "rack3" },
		{ "GB100 HCA-1", "GB100", "HCA-1" },
		{ "SUN ibp11s0f0", "SUN", "ibp11s0f0" },
		{ "sun compute", "sun", "compute" },
		{ "gateway mlx5_0", "gateway", "mlx5_0" },
		{ "N01 HCA-1 (Mellanox Technologies ConnectX)", "N01", "HCA-1" },
		{ "CEL01 C 192.0.2.3 HCA-1", "CEL01", "C" },
		{ "localhost HCA-1", "", "" },
		{ "ubuntu mlx5_0", "", "" },
		{ " HCA-1", "", "" },
		{ "(none) mlx5_0", "", "" },
		{ "../../etc mlx5_0", "", "" },
		{ "", "", "" },
	};

	for (size_t i = 0; i < NLI_COUNT(cases); i++) {
		struct nli_parsed_name said = nli_description_host(cases[i][0], NULL);

		assert_string_equal(said.name, cases[i][1]);
		assert_string_equal(said.device, cases[i][2]);
	}
}

TEST(a_pattern_may_name_a_gateway)
{
	regex_t first, last;

	assert_int_equal(regcomp(&first, "^([^ ]+)", REG_EXTENDED), 0);
	assert_int_equal(regcomp(&last, "([^ ]+)$", REG_EXTENDED), 0);
	assert_string_equal(nli_description_host("Voltaire 4036E IO gw1", &first).name, "");
	assert_string_equal(nli_description_host("Voltaire 4036E IO gw1", &last).name, "gw1");
	regfree(&first);
	regfree(&last);
}

TEST(descriptions_name_switches)
{
	static const char *const cases[][2] = {
		{ "MF0;leaf1:MQM8700/U1", "leaf1" },
		{ "MF0;Core1:MCS8500/L01/U1", "Core1-L01" },
		{ "MF0;core1:MCS7500/S02/U2", "core1-S02-U2" },
		{ "  sw2 [12-B05] HDR-40", "sw2-12-B05-HDR-40" },
		{ "SwitchIB Mellanox Technologies", "" },
		{ "ISR9024 Voltaire", "" },
		{ "$(`;`)", "" },
	};

	for (size_t i = 0; i < NLI_COUNT(cases); i++)
		assert_string_equal(nli_description_switch(cases[i][0]).name, cases[i][1]);
}

TEST(adapters_that_claim_one_device_are_not_one_machine)
{
	struct sketch sketch = sketch_begin();
	uint64_t leaf = sketch_switch(&sketch, "leaf");
	uint64_t first = sketch_adapter(&sketch, leaf, "n1 mlx5_0");
	uint64_t twin = sketch_adapter(&sketch, leaf, "n1 mlx5_0");
	uint64_t other = sketch_adapter(&sketch, leaf, "n1 mlx5_1");
	struct netloc_fabric *fabric = sketch_finish(&sketch);

	assert_label(fabric, first, "adapter-0000000000000020");
	assert_label(fabric, twin, "adapter-0000000000000030");
	assert_label(fabric, other, "n1:mlx5_1");
	assert_int_equal(nli_summary(fabric)->unnamed_adapters, 2);
	nli_fabric_close(fabric);
}

TEST(switch_names_are_unique)
{
	struct sketch sketch = sketch_begin();
	uint64_t a = sketch_switch(&sketch, "sw"), b = sketch_switch(&sketch, "MF0;sw:MQM8700/U1");
	uint64_t c = sketch_switch(&sketch, "n1"), host = sketch_adapter(&sketch, c, "n1 mlx5_0");
	struct netloc_fabric *fabric = sketch_finish(&sketch);

	assert_label(fabric, a, "sw-0000000000000010");
	assert_label(fabric, b, "sw-0000000000000020");
	assert_label(fabric, c, "n1-0000000000000030");
	assert_label(fabric, host, "n1:mlx5_0");
	nli_fabric_close(fabric);
}

TEST(the_best_evidence_names_an_adapter)
{
	struct sketch sketch = sketch_begin();
	uint64_t leaf = sketch_switch(&sketch, "leaf");
	uint64_t both = sketch_adapter(&sketch, leaf, "old1 HCA-1");
	uint64_t mapped = sketch_adapter(&sketch, leaf, "old2 HCA-1");
	const struct nli_name_fact facts[] = {
		{ .guid = both + 1,
		  .name = "real",
		  .device = "mlx5_0",
		  .naming = NLI_NAMING_HWLOC },
		{ .guid = both, .name = "map1", .naming = NLI_NAMING_MAP, .free_text = true },
		{ .guid = mapped, .name = "map2", .naming = NLI_NAMING_MAP, .free_text = true },
	};
	struct netloc_fabric *fabric;

	for (size_t i = 0; i < NLI_COUNT(facts); i++)
		nli_builder_add_name(sketch.builder, &facts[i]);
	fabric = sketch_finish(&sketch);
	assert_label(fabric, both, "real:mlx5_0");
	assert_label(fabric, mapped, "map2:HCA-1");
	nli_fabric_close(fabric);
}

TEST(an_aggregation_node_is_no_host)
{
	struct sketch sketch = sketch_begin();
	struct netloc_fabric *fabric;

	sketch_adapter(&sketch, sketch_switch(&sketch, "leaf"),
		       "Mellanox Technologies Aggregation Node");
	fabric = sketch_finish(&sketch);
	assert_int_equal(nli_summary(fabric)->nodes_of_kind[NLI_KIND_AGGREGATION], 1);
	assert_int_equal(nli_host_count(fabric), 0);
	nli_fabric_close(fabric);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(descriptions_name_hosts),
		cmocka_unit_test(a_pattern_may_name_a_gateway),
		cmocka_unit_test(descriptions_name_switches),
		cmocka_unit_test(adapters_that_claim_one_device_are_not_one_machine),
		cmocka_unit_test(switch_names_are_unique),
		cmocka_unit_test(the_best_evidence_names_an_adapter),
		cmocka_unit_test(an_aggregation_node_is_no_host),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
