/* SPDX-License-Identifier: BSD-3-Clause */
#include "tests/unit/random-fabric.h"

#include <stdio.h>
#include <stdlib.h>

#include "netloc/builder/builder.h"

#define NODES_MAX 60

struct maker {
	unsigned short random[3];
	struct nli_builder *builder;
	uint64_t guids[NODES_MAX];
	uint8_t ports_used[NODES_MAX];
	unsigned switches, nodes;
};

static unsigned pick(struct maker *maker, unsigned count)
{
	return (unsigned)(erand48(maker->random) * count);
}

static void describe(struct maker *maker, bool is_switch, char text[65])
{
	static const char *const hosts[] = { "node", "GPU_", "cn.lab-", "7up", "localhost " };
	unsigned length = pick(maker, 65);

	switch (pick(maker, 6)) {
	case 0:
		for (unsigned i = 0; i < length; i++)
			text[i] = (char)(1 + pick(maker, 255));
		text[length] = '\0';
		break;
	case 1:
		snprintf(text, 65, "%s",
			 pick(maker, 2) ? " <a href=\"x\">&amp;\\ 'é' ]]> "
					: "Mellanox Technologies Aggregation Node");
		break;
	default:
		if (is_switch)
			snprintf(text, 65, "MF0;sw%u:MQM8700/U1", pick(maker, 20));
		else
			snprintf(text, 65, "%s%u mlx5_%u", hosts[pick(maker, NLI_COUNT(hosts))],
				 pick(maker, 6), pick(maker, 4));
	}
}

static void add_table(struct maker *maker, uint64_t guid)
{
	uint8_t ports[64];

	nli_builder_add_table(maker->builder, guid, 1 + pick(maker, 260));
	for (unsigned block = 0; block < 4; block++) {
		for (size_t i = 0; i < sizeof(ports); i++)
			ports[i] = pick(maker, 8) ? (uint8_t)pick(maker, 10) : NLI_ENTRY_NO_ROUTE;
		if (pick(maker, 5))
			nli_builder_add_entries(maker->builder, guid, 64 * block, ports, 64);
	}
}

static void add_node(struct maker *maker, unsigned index)
{
	bool is_switch = index < maker->switches;
	struct nli_node_fact node = { .kind = is_switch ? NLI_KIND_SWITCH : NLI_KIND_ADAPTER };
	char description[65];

	describe(maker, is_switch, description);
	node.description = description;
	node.guid = maker->guids[index] = (uint64_t)pick(maker, 1 << 30) << 34 | (index + 1) << 8;
	node.system_guid = pick(maker, 4);
	node.vendor_id = pick(maker, 2) * 0x2c9;
	node.device_id = (uint16_t)(pick(maker, 2) * 0x101b);
	node.declared_ports = (uint8_t)(pick(maker, 2) * NLI_PORT_MAX);
	if (!is_switch && !pick(maker, 12))
		node.kind = NLI_KIND_ROUTER;
	nli_builder_add_node(maker->builder, &node);
	if (is_switch && pick(maker, 4))
		add_table(maker, node.guid);
}

static void add_counters(struct maker *maker, const struct nli_port_fact *port)
{
	struct nli_counters counters = { .known = pick(maker, 1 << NLI_COUNTERS),
					 .saturated = pick(maker, 64) };

	for (int i = 0; i < NLI_COUNTERS; i++)
		counters.values[i] = UINT64_MAX >> pick(maker, 64);
	nli_builder_add_counters(maker->builder, port->node_guid, port->number, &counters);
}

/* With `peer` NLI_NONE, a port without a cable. */
static void add_port(struct maker *maker, unsigned node, uint8_t number, unsigned peer,
		     uint8_t peer_number)
{
	static const uint8_t lanes[] = { 0, 1, 2, 4, 8, 12 };
	struct nli_port_fact port = { .node_guid = maker->guids[node], .number = number };

	port.state = (uint8_t)pick(maker, NLI_STATE_ACTIVE + 1);
	port.physical = (uint8_t)pick(maker, NLI_PHYSICAL_TEST + 1);
	port.lanes = lanes[pick(maker, NLI_COUNT(lanes))];
	port.speed = (uint8_t)pick(maker, NLI_SPEED_XDR + 1);
	nli_builder_set(maker->builder, &port, NLI_ATTRIBUTE(MTU), pick(maker, 2) * 4096);
	port.peer_guid = peer == NLI_NONE ? 0 : maker->guids[peer];
	port.peer_number = peer_number;
	if (!number || node >= maker->switches) {
		port.guid = pick(maker, 8) ? maker->guids[node] + number : pick(maker, 2);
		port.lid = (uint16_t)pick(maker, 256);
		port.lmc_plus_1 = (uint8_t)(pick(maker, 3) + 1);
		if (!pick(maker, 4))
			port.lmc_plus_1 = 0;
	}
	nli_builder_add_port(maker->builder, &port);
	if (number && !pick(maker, 8))
		add_counters(maker, &port);
}

static void add_cable(struct maker *maker, unsigned a, unsigned b)
{
	bool is_plug = a == b && pick(maker, 2);
	uint8_t port_a = ++maker->ports_used[a], port_b = is_plug ? port_a : ++maker->ports_used[b];

	add_port(maker, a, port_a, b, port_b);
	if (!is_plug && pick(maker, 100))
		add_port(maker, b, port_b, a, port_a);
}

static unsigned pick_peer(struct maker *maker, unsigned node, unsigned leaves)
{
	if (leaves && pick(maker, 20))
		return pick(maker, leaves);
	return pick(maker, 4) ? pick(maker, maker->nodes) : node;
}

static void add_cables(struct maker *maker)
{
	/* Every other fabric is a two-tier tree, whose spines will merge. */
	unsigned spines = pick(maker, 2) * maker->switches / 2, leaves = maker->switches - spines;

	for (unsigned node = 0; node < maker->switches; node++) {
		add_port(maker, node, 0, NLI_NONE, 0);
		add_port(maker, node, ++maker->ports_used[node], NLI_NONE, 0);
		for (unsigned spine = 0; spine < spines && node < leaves; spine++)
			add_cable(maker, node, leaves + spine);
		for (unsigned cables = spines ? 0 : pick(maker, 4); cables; cables--)
			add_cable(maker, node, pick(maker, leaves));
	}
	for (unsigned node = maker->switches; node < maker->nodes; node++)
		for (unsigned cables = pick(maker, 3); cables; cables--)
			add_cable(maker, node, pick_peer(maker, node, leaves));
}

struct netloc_fabric *random_fabric(unsigned seed)
{
	struct maker maker = { .random = { 1, (unsigned short)seed, (unsigned short)(seed * 7919) },
			       .builder = nli_builder_new() };
	struct netloc_fabric *fabric = NULL;
	char note[65];

	if (!maker.builder)
		return NULL;
	maker.switches = pick(&maker, 12);
	maker.nodes = maker.switches + 1 + pick(&maker, NODES_MAX - 12);
	for (unsigned i = 0; i < maker.nodes; i++)
		add_node(&maker, i);
	add_cables(&maker);
	describe(&maker, false, note);
	nli_builder_add_note(maker.builder, "why", note, pick(&maker, 2));
	nli_builder_set(maker.builder, NULL, NLI_ATTRIBUTE(TIME),
			pick(&maker, 2) * INT64_C(1772337600));
	if (pick(&maker, 2))
		nli_builder_set(maker.builder, NULL, NLI_ATTRIBUTE(SUBNET),
				NLI_DEFAULT_SUBNET + pick(&maker, 3));
	nli_builder_finish(maker.builder, &fabric, NULL);
	nli_builder_free(maker.builder);
	return fabric;
}
