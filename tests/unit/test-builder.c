/* SPDX-License-Identifier: BSD-3-Clause */
/* Facts that are missing or that disagree. */
#include "tests/unit/sketch.h"

static void add_cable_end(struct sketch *sketch, uint64_t guid, uint8_t number, uint64_t peer,
			  uint8_t peer_number)
{
	nli_builder_add_port(sketch->builder,
			     &(struct nli_port_fact){ .node_guid = guid,
						      .number = number,
						      .peer_guid = peer,
						      .peer_number = peer_number });
}

TEST(parallel_and_loopback_cables_count_once_each)
{
	struct sketch sketch = sketch_begin();
	uint64_t a = sketch_switch(&sketch, "a"), b = sketch_switch(&sketch, "b");
	struct netloc_fabric *fabric;

	sketch_cable(&sketch, a, b);
	sketch_cable(&sketch, a, b);
	sketch_cable(&sketch, a, a);
	add_cable_end(&sketch, b, 9, b, 9);
	fabric = sketch_finish(&sketch);
	assert_int_equal(nli_summary(fabric)->cables, 4);
	assert_true(nli_fabric_complete(fabric));
	nli_fabric_close(fabric);
}

TEST(a_cable_seen_from_one_end_is_kept_with_a_gap)
{
	struct sketch sketch = sketch_begin();
	uint64_t a = sketch_switch(&sketch, "a"), b = sketch_switch(&sketch, "b");
	struct netloc_fabric *fabric;

	nli_builder_set_file(sketch.builder, "dump");
	nli_builder_set_line(sketch.builder, 7);
	add_cable_end(&sketch, a, 1, b, 2);
	fabric = sketch_finish(&sketch);
	assert_int_equal(nli_port(fabric, port_of(fabric, b, 2))->peer, port_of(fabric, a, 1));
	assert_gap(fabric, "dump:7: the cable from port 1");
	nli_fabric_close(fabric);
}

TEST(a_contradicted_cable_is_dropped)
{
	struct sketch sketch = sketch_begin();
	uint64_t a = sketch_switch(&sketch, "a"), b = sketch_switch(&sketch, "b");
	struct netloc_fabric *fabric;

	add_cable_end(&sketch, a, 5, b, 1);
	sketch_cable(&sketch, a, b);
	fabric = sketch_finish(&sketch);
	assert_int_equal(nli_summary(fabric)->cables, 1);
	assert_int_equal(nli_port(fabric, port_of(fabric, a, 5))->peer, NLI_NONE);
	assert_gap(fabric, "contradicted");
	nli_fabric_close(fabric);
}

TEST(a_table_tells_no_route_from_not_read)
{
	struct sketch sketch = sketch_begin();
	uint64_t a = sketch_switch(&sketch, "a");
	struct netloc_fabric *fabric;

	nli_builder_add_table(sketch.builder, a, 6);
	nli_builder_add_entries(sketch.builder, a, 0, (const uint8_t[]){ 255, 0, 3, 4 }, 4);
	nli_builder_add_entries(sketch.builder, a, 2, (const uint8_t[]){ 3, 9 }, 2);
	fabric = sketch_finish(&sketch);
	assert_int_equal(nli_table_entry(fabric, node_of(fabric, a), 0), NLI_ENTRY_NO_ROUTE);
	assert_int_equal(nli_table_entry(fabric, node_of(fabric, a), 2), 3);
	assert_int_equal(nli_table_entry(fabric, node_of(fabric, a), 3), NLI_ENTRY_NOT_READ);
	assert_int_equal(nli_table_entry(fabric, node_of(fabric, a), 5), NLI_ENTRY_NOT_READ);
	assert_int_equal(nli_table_entry(fabric, node_of(fabric, a), 6), NLI_ENTRY_NO_ROUTE);
	assert_gap(fabric, "different ports for LID 3");
	nli_fabric_close(fabric);
}

TEST(a_port_owns_every_lid_of_its_lmc)
{
	struct sketch sketch = sketch_begin();
	uint64_t leaf = sketch_switch(&sketch, "leaf"), host = sketch_adapter(&sketch, leaf, "n1");
	struct netloc_fabric *fabric;

	nli_builder_add_port(sketch.builder,
			     &(struct nli_port_fact){
				     .node_guid = host, .number = 2, .lid = 8, .lmc_plus_1 = 3 });
	nli_builder_add_port(
		sketch.builder,
		&(struct nli_port_fact){ .node_guid = host, .number = 3, .lid = 0xffff });
	fabric = sketch_finish(&sketch);
	assert_int_equal(nli_find_lid(fabric, 11), port_of(fabric, host, 2));
	assert_int_equal(nli_find_lid(fabric, 12), NLI_NONE);
	assert_int_equal(nli_port(fabric, port_of(fabric, host, 3))->lid, 0);
	nli_fabric_close(fabric);
}

static void add_port_as_node(struct sketch *sketch, uint64_t guid, uint8_t number)
{
	const struct nli_node_fact node = {
		.guid = guid,
		.kind = NLI_KIND_ADAPTER,
		.by_port = true,
		.description = "n1 mlx4_0",
	};
	const struct nli_port_fact port = { .node_guid = guid, .guid = guid, .number = number };

	nli_builder_add_node(sketch->builder, &node);
	nli_builder_add_port(sketch->builder, &port);
}

TEST(ports_known_by_their_own_guids_join_into_adapters)
{
	struct sketch sketch = sketch_begin();
	struct netloc_fabric *fabric;

	add_port_as_node(&sketch, 0x501, 1);
	add_port_as_node(&sketch, 0x502, 2);
	fabric = sketch_finish(&sketch);
	assert_int_equal(nli_node_count(fabric), 1);
	assert_label(fabric, 0x501, "n1:mlx4_0");
	assert_int_equal(nli_find_port(fabric, 0x502), port_of(fabric, 0x501, 2));
	nli_fabric_close(fabric);
}

TEST(so_do_ports_whose_guids_are_further_apart)
{
	struct sketch sketch = sketch_begin();
	struct netloc_fabric *fabric;

	add_port_as_node(&sketch, 0x5a0, 1);
	add_port_as_node(&sketch, 0x5a8, 2);
	fabric = sketch_finish(&sketch);
	assert_int_equal(nli_node_count(fabric), 1);
	assert_label(fabric, 0x5a0, "n1:mlx4_0");
	nli_fabric_close(fabric);
}

TEST(too_many_nodes_are_refused)
{
	struct nli_builder *builder = nli_builder_new();
	struct netloc_fabric *fabric;
	struct netloc_error err;

	for (uint64_t guid = 1; guid <= NLI_NODES_MAX + 1; guid++)
		nli_builder_add_node(
			builder, &(struct nli_node_fact){ .guid = guid, .kind = NLI_KIND_ADAPTER });
	assert_int_equal(nli_builder_finish(builder, &fabric, &err), -EFBIG);
	assert_contains(err.text, "more than 250000 nodes");
	nli_builder_free(builder);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(parallel_and_loopback_cables_count_once_each),
		cmocka_unit_test(a_cable_seen_from_one_end_is_kept_with_a_gap),
		cmocka_unit_test(a_contradicted_cable_is_dropped),
		cmocka_unit_test(a_table_tells_no_route_from_not_read),
		cmocka_unit_test(a_port_owns_every_lid_of_its_lmc),
		cmocka_unit_test(ports_known_by_their_own_guids_join_into_adapters),
		cmocka_unit_test(so_do_ports_whose_guids_are_further_apart),
		cmocka_unit_test(too_many_nodes_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
