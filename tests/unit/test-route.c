/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/model/route.h"
#include "tests/unit/sketch.h"

/* Walk from n1 to n2 over "n1 -1 a 2-1 b 2- n2", where b has n3 on port 3 and nothing on port 4. */
static struct nli_route walk(unsigned entry_at_b)
{
	struct sketch sketch = sketch_begin();
	uint64_t a = sketch_switch(&sketch, "a"), b = sketch_switch(&sketch, "b");
	uint64_t from = sketch_adapter(&sketch, a, "n1"), to;
	struct netloc_fabric *fabric;
	struct nli_route route;

	sketch_cable(&sketch, a, b);
	to = sketch_adapter(&sketch, b, "n2");
	sketch_adapter(&sketch, b, "n3");
	nli_builder_add_entries(sketch.builder, a, 4, (const uint8_t[]){ 2 }, 1);
	if (entry_at_b != NLI_ENTRY_NOT_READ)
		nli_builder_add_entries(sketch.builder, b, 4,
					(const uint8_t[]){ (uint8_t)entry_at_b }, 1);
	fabric = sketch_finish(&sketch);
	nli_route_walk(fabric, port_of(fabric, from, 1), port_of(fabric, to, 1), 4, &route);
	nli_fabric_close(fabric);
	return route;
}

TEST(a_route_lists_the_switches_and_their_ports)
{
	struct nli_route route = walk(2);

	assert_int_equal(route.status, NETLOC_ROUTE_OK);
	assert_int_equal(route.hop_count, 2);
	assert_int_equal(route.hops[0].node, 0);
	assert_int_equal(route.hops[1].node, 1);
	assert_int_equal(route.hops[1].out_port, 2);
}

TEST(a_broken_route_says_how)
{
	assert_int_equal(walk(1).status, NETLOC_ROUTE_LOOP);
	assert_int_equal(walk(0).status, NETLOC_ROUTE_WRONG_DESTINATION);
	assert_int_equal(walk(3).status, NETLOC_ROUTE_WRONG_DESTINATION);
	assert_int_equal(walk(4).status, NETLOC_ROUTE_LINK_DOWN);
	assert_int_equal(walk(NLI_ENTRY_NO_ROUTE).status, NETLOC_ROUTE_UNREACHABLE);
	assert_int_equal(walk(NLI_ENTRY_NOT_READ).status, NETLOC_ROUTE_NO_TABLE);
}

/* A leaf's next hops, as digits. Its ports 1 and 2 lead up, and 3 to the destination's leaf. */
static struct nli_word next_hops(enum nli_routing_kind kind)
{
	struct sketch sketch = sketch_begin();
	uint64_t spine = sketch_switch(&sketch, "spine"), leaves[6], to;
	struct nli_word digits = { "" };
	struct netloc_fabric *fabric;
	struct nli_routing routing;
	struct nli_next_hops hops;

	for (int i = 0; i < 6; i++) {
		leaves[i] = sketch_switch(&sketch, "leaf%d", i);
		sketch_cable(&sketch, leaves[i], spine);
		sketch_cable(&sketch, leaves[i], spine);
	}
	sketch_cable(&sketch, leaves[0], leaves[5]);
	for (int i = 0; i < 12; i++)
		to = sketch_adapter(&sketch, leaves[i % 6], "n%d", i);
	nli_builder_add_entries(sketch.builder, leaves[0], 19, (const uint8_t[]){ 2 }, 1);
	fabric = sketch_finish(&sketch);
	assert_int_equal(nli_routing_init(&routing, fabric, kind), 0);
	nli_routing_set_destination(&routing, port_of(fabric, to, 1), 19);
	assert_int_equal(nli_next_hops(&routing, node_of(fabric, leaves[0]), &hops),
			 NETLOC_ROUTE_OK);
	for (unsigned i = 0; i < hops.count; i++)
		digits.text[i] = (char)('0' + hops.numbers[i]);
	nli_routing_release(&routing);
	nli_fabric_close(fabric);
	return digits;
}

TEST(each_routing_gives_its_own_next_hops)
{
	assert_string_equal(next_hops(NLI_ROUTING_TABLES).text, "2");
	assert_string_equal(next_hops(NLI_ROUTING_SHORTEST).text, "3");
	assert_string_equal(next_hops(NLI_ROUTING_SHORTEST_UP).text, "12");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_route_lists_the_switches_and_their_ports),
		cmocka_unit_test(a_broken_route_says_how),
		cmocka_unit_test(each_routing_gives_its_own_next_hops),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
