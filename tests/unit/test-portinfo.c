/* SPDX-License-Identifier: BSD-3-Clause */
/* What ibsim cannot show: the newest speeds, vendor ids, and ports without a link. */
#include "netloc/ib/scan.h"
#include "tests/unit/sketch.h"

static void link_up(uint8_t *info, unsigned capabilities, unsigned width, unsigned extended_speed)
{
	mad_set_field(info, 0, IB_PORT_STATE_F, NLI_STATE_ACTIVE);
	mad_set_field(info, 0, IB_PORT_PHYS_STATE_F, NLI_PHYSICAL_LINK_UP);
	mad_set_field(info, 0, IB_PORT_CAPMASK_F, capabilities);
	mad_set_field(info, 0, IB_PORT_LINK_WIDTH_ACTIVE_F, width);
	mad_set_field(info, 0, IB_PORT_LINK_SPEED_ACTIVE_F, 4);
	mad_set_field(info, 0, IB_PORT_LINK_SPEED_EXT_ACTIVE_F, extended_speed);
	mad_set_field(info, 0, IB_PORT_NEIGHBOR_MTU_F, 5);
}

static void assert_rate(const uint8_t *info, const uint8_t *capable, const char *expected)
{
	struct nli_port_fact fact = nli_portinfo_decode(info, capable, false);

	assert_string_equal(nli_rate_name(fact.lanes, fact.speed).text, expected);
}

static void assert_mtu(const uint8_t *info, const char *expected)
{
	struct nli_port_fact fact = nli_portinfo_decode(info, info, false);
	struct nli_builder *builder = nli_builder_new();
	struct netloc_fabric *fabric;

	fact.node_guid = fact.number = 1;
	nli_builder_add_node(builder,
			     &(struct nli_node_fact){ .guid = 1, .kind = NLI_KIND_ADAPTER });
	nli_portinfo_set_attributes(builder, &fact, info);
	nli_builder_add_port(builder, &fact);
	assert_int_equal(nli_builder_finish(builder, &fabric, NULL), 0);
	assert_string_equal(NLI_REPORT_TEXT(fabric, NLI_ATTRIBUTE(MTU), 0), expected);
	nli_fabric_close(fabric);
	nli_builder_free(builder);
}

TEST(the_newest_speed_field_counts)
{
	uint8_t info[64] = { 0 };

	link_up(info, 0xc000, 16, 8);
	assert_rate(info, info, "2xNDR");
	assert_mtu(info, "4096");
	info[56] |= 1 << 5;
	assert_rate(info, info, "2xNDR");
	mad_set_field(info, 0, IB_PORT_CAPMASK2_F, 0x0800);
	assert_rate(info, info, "2xXDR");
}

TEST(a_switch_has_its_capabilities_on_port_0)
{
	uint8_t port0[64] = { 0 }, info[64] = { 0 };

	link_up(info, 0, 2, 4);
	assert_rate(info, port0, "4xQDR");
	link_up(port0, 0x4000, 2, 0);
	assert_rate(info, port0, "4xHDR");
	assert_rate(info, NULL, "4x");
}

TEST(a_port_without_a_link_has_no_rate)
{
	uint8_t info[64] = { 0 };

	link_up(info, 0x4000, 2, 4);
	mad_set_field(info, 0, IB_PORT_PHYS_STATE_F, NLI_PHYSICAL_POLLING);
	assert_rate(info, info, "");
}

static bool needs_ext_info(unsigned vendor, unsigned device)
{
	struct nli_seen_node node = { .kind = NLI_KIND_ADAPTER };
	struct nli_seen_port port = { .node = &node, .number = 1, .has_info = true };

	mad_set_field(node.info, 0, IB_NODE_VENDORID_F, vendor);
	mad_set_field(node.info, 0, IB_NODE_DEVID_F, device);
	link_up(port.info, 0, 2, 0);
	return nli_is_missing(&(struct nli_scan){ 0 }, &port, NLI_SMP_EXT_PORT_INFO);
}

TEST(only_devices_that_know_fdr10_are_queried_for_it)
{
	assert_true(needs_ext_info(0x2c9, 0x1003));
	assert_true(needs_ext_info(0x119f, 0x1b33));
	assert_false(needs_ext_info(0x1175, 0x1b33));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_newest_speed_field_counts),
		cmocka_unit_test(a_switch_has_its_capabilities_on_port_0),
		cmocka_unit_test(a_port_without_a_link_has_no_rate),
		cmocka_unit_test(only_devices_that_know_fdr10_are_queried_for_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
