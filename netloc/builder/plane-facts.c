/* SPDX-License-Identifier: BSD-3-Clause */
/* The facts of a fabric in which each switch's chips are one node, and each cable's links one. */
#include <string.h>

#include "netloc/builder/load.h"
#include "netloc/builder/planes.h"
#include "netloc/model/lookup.h"
#include "netloc/model/route.h"

/* The ports that become one. */
struct members {
	const uint32_t *ports;
	size_t count;
};

static uint64_t merged_guid(const struct nli_planes *planes, uint32_t node)
{
	return nli_node(planes->fabric, planes->first_chip[node])->guid;
}

/* Without what told it from the other chips: "-U2", or its GUID. */
static struct nli_label switch_name(const struct netloc_fabric *fabric, uint32_t chip)
{
	const struct nli_node *node = nli_node(fabric, chip);
	struct nli_label name = nli_label("%s", nli_node_name(fabric, chip));
	char *dash = strrchr(name.text, '-');

	if (dash && node->naming != NLI_NAMING_GUID &&
	    !strcmp(dash + 1, nli_guid_hex(node->guid).text + strlen("0x"))) {
		*dash = '\0';
		dash = strrchr(name.text, '-');
	}
	if (dash && dash[1] == 'U' && nli_hex_digit(dash[2]) > 0 && !dash[3])
		*dash = '\0';
	return name;
}

/* How many ports the merged node declares; 0 if that is unknown. */
static uint8_t count_ports(const struct nli_planes *planes, uint32_t first)
{
	const struct netloc_fabric *fabric = planes->fabric;
	unsigned declared = nli_node(fabric, first)->declared_ports, last = 0;
	bool has_planes = false;

	NLI_EACH_CHIP(planes, first, chip)
		NLI_EACH_PORT(fabric, chip, port) {
			if (planes->numbers[port] != NLI_NO_NUMBER)
				last = NLI_MAX(last, planes->numbers[port]);
			has_planes |= planes->link_planes[port];
		}
	if (has_planes && !nli_is_switch(fabric, first))
		return (uint8_t)last;
	return (uint8_t)(last <= declared ? declared : 0);
}

static void add_node(const struct nli_planes *planes, uint32_t first)
{
	const struct netloc_fabric *fabric = planes->fabric;
	const struct nli_node *node = nli_node(fabric, first);
	struct nli_label name = switch_name(fabric, first);
	const struct nli_name_fact name_fact = {
		.guid = node->guid,
		.name = planes->chip_planes[first] ? name.text : nli_node_name(fabric, first),
		.device = nli_string(fabric, node->device),
		.naming = node->naming,
		.hwloc_file = node->hwloc_file,
	};
	uint8_t ports = count_ports(planes, first);

	NLI_EACH_CHIP(planes, first, chip) {
		struct nli_node_fact fact = {
			.guid = node->guid,
			.description = nli_string(fabric, node->description),
			.kind = node->kind,
			.declared_ports = ports,
			.planes_up = planes->chip_planes[chip],
		};

		nli_load_attributes(planes->builder, fabric, NLI_OF_NODE, chip, &fact);
		nli_builder_add_node(planes->builder, &fact);
	}
	nli_builder_add_name(planes->builder, &name_fact);
}

static bool link_works(const struct netloc_fabric *fabric, uint32_t port)
{
	return nli_carries_data(nli_port(fabric, port)) &&
	       nli_carries_data(nli_port(fabric, nli_port(fabric, port)->peer));
}

/* The planes that a cable has are its links of the highest rank. */
static unsigned rank(const struct netloc_fabric *fabric, uint32_t port)
{
	return (nli_port(fabric, port)->peer != NLI_NONE) + link_works(fabric, port);
}

static uint8_t plane_of(const struct nli_planes *planes, uint32_t port)
{
	uint8_t of_chip = planes->chip_planes[nli_port(planes->fabric, port)->node];

	return of_chip ? of_chip : planes->link_planes[port];
}

/* By merged port; and within one, the best first. */
static int compare_ports(const void *a, const void *b, void *arg)
{
	const struct nli_planes *planes = arg;
	uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
	uint32_t x = planes->first_chip[nli_port(planes->fabric, i)->node];
	uint32_t y = planes->first_chip[nli_port(planes->fabric, j)->node];

	if (x != y || planes->numbers[i] != planes->numbers[j])
		return NLI_ORDER_2(x, y, planes->numbers[i], planes->numbers[j]);
	if (rank(planes->fabric, i) != rank(planes->fabric, j))
		return NLI_ORDER(rank(planes->fabric, j), rank(planes->fabric, i));
	return NLI_ORDER_2(plane_of(planes, i), plane_of(planes, j), i, j);
}

static void add_counter(struct nli_counters *sum, const struct nli_counters *more,
			enum nli_counter i)
{
	/* A cable that is pulled goes down once, though each of its links counts that. */
	if (i == NLI_LINK_DOWNS)
		sum->values[i] = NLI_MAX(sum->values[i], more->values[i]);
	else if (__builtin_add_overflow(sum->values[i], more->values[i], &sum->values[i]))
		sum->values[i] = UINT64_MAX;
}

/* The errors of some planes are worth knowing, but their traffic is not the cable's. */
static void add_counters(const struct nli_planes *planes, struct members members,
			 const struct nli_port_fact *fact)
{
	struct nli_counters sum = { 0 };
	uint32_t of_all = UINT32_MAX;
	bool was_asked = false;

	for (size_t i = 0; i < members.count; i++) {
		const struct nli_counters *more =
			nli_find_counters(planes->fabric, members.ports[i]);

		if (nli_port(planes->fabric, members.ports[i])->peer != NLI_NONE)
			of_all &= more ? more->known : 0;
		if (!more)
			continue;
		was_asked = true;
		sum.known |= more->known;
		sum.saturated |= more->saturated;
		sum.interval_ms = NLI_MAX(sum.interval_ms, more->interval_ms);
		for (enum nli_counter counter = 0; counter < NLI_COUNTERS; counter++)
			add_counter(&sum, more, counter);
	}
	sum.known &= of_all | ~((1U << NLI_SYMBOL_ERRORS) - 1);
	if (was_asked)
		nli_builder_add_counters(planes->builder, fact->node_guid, fact->number, &sum);
}

/* A cable is as fast as its slowest plane. */
static void set_planes(const struct nli_planes *planes, struct members members,
		       struct nli_port_fact *fact)
{
	const struct netloc_fabric *fabric = planes->fabric;

	fact->planes = planes->expected[members.ports[0]];
	for (size_t i = 0; i < members.count; i++) {
		const struct nli_port *port = nli_port(fabric, members.ports[i]);
		uint32_t mbps = nli_rate_mbps(port->lanes, port->speed);

		if (rank(fabric, members.ports[i]) != rank(fabric, members.ports[0]))
			break;
		fact->planes_up |= planes->link_planes[members.ports[i]];
		if (mbps && mbps < nli_rate_mbps(fact->lanes, fact->speed)) {
			fact->lanes = port->lanes;
			fact->speed = port->speed;
		}
	}
}

/* The member that is in one plane; NLI_NONE if there is none, or only one that has failed. */
static uint32_t member_in(const struct nli_planes *planes, struct members members, uint8_t only)
{
	const struct netloc_fabric *fabric = planes->fabric;
	uint32_t best = members.ports[0], peer = nli_port(fabric, best)->peer;

	if (peer != NLI_NONE && !planes->link_planes[best] &&
	    !(nli_is_switch(fabric, nli_port(fabric, best)->node) &&
	      nli_is_switch(fabric, nli_port(fabric, peer)->node)))
		return NLI_NONE;
	if (!plane_of(planes, best) && !(peer != NLI_NONE && plane_of(planes, peer)))
		return best;
	for (size_t i = 0; i < members.count; i++) {
		uint32_t port = members.ports[i];

		peer = nli_port(fabric, port)->peer;
		if ((plane_of(planes, port) | (peer == NLI_NONE ? 0 : plane_of(planes, peer))) ==
			    only &&
		    rank(fabric, port) == rank(fabric, best))
			return port;
	}
	return NLI_NONE;
}

static void add_port(const struct nli_planes *planes, struct members members, uint8_t only)
{
	const struct netloc_fabric *fabric = planes->fabric;
	uint32_t chosen = only ? member_in(planes, members, only) : members.ports[0];
	uint32_t peer = nli_port(fabric, chosen)->peer;
	struct nli_port_fact fact = {
		.node_guid = merged_guid(planes, nli_port(fabric, members.ports[0])->node),
		.number = planes->numbers[members.ports[0]],
	};
	struct nli_port_fact other = fact;

	if (chosen != NLI_NONE)
		nli_load_attributes(planes->builder, fabric, NLI_OF_PORT, chosen, &fact);
	if (peer != NLI_NONE) {
		fact.peer_guid = merged_guid(planes, nli_port(fabric, peer)->node);
		fact.peer_number = planes->numbers[peer];
	}
	if (!only) {
		/* Of the attributes without a field, the first that any member has counts. */
		for (size_t i = 1; i < members.count; i++)
			nli_load_attributes(planes->builder, fabric, NLI_OF_PORT, members.ports[i],
					    &other);
		if (planes->link_planes[chosen])
			set_planes(planes, members, &fact);
		add_counters(planes, members, &fact);
	}
	nli_builder_add_port(planes->builder, &fact);
}

static bool is_same_port(const struct nli_planes *planes, uint32_t a, uint32_t b)
{
	return planes->numbers[a] == planes->numbers[b] &&
	       planes->first_chip[nli_port(planes->fabric, a)->node] ==
		       planes->first_chip[nli_port(planes->fabric, b)->node];
}

static void add_ports(const struct nli_planes *planes, uint8_t only)
{
	uint32_t *ports = nli_builder_filled(planes->builder, nli_port_count(planes->fabric), 0);
	size_t count = 0;

	if (!ports)
		return;
	NLI_EACH_FABRIC_PORT(planes->fabric, port) {
		const struct nli_port *record = nli_port(planes->fabric, port);

		if (record->known && planes->numbers[port] != NLI_NO_NUMBER)
			ports[count++] = port;
	}
	nli_sort_with(ports, count, sizeof(*ports), compare_ports, (void *)planes);
	for (size_t first = 0, end; first < count; first = end) {
		for (end = first + 1;
		     end < count && is_same_port(planes, ports[first], ports[end]);)
			end++;
		add_port(planes, (struct members){ ports + first, end - first }, only);
	}
}

static void add_gap(const struct nli_planes *planes, const struct nli_gap *gap)
{
	const struct netloc_fabric *fabric = planes->fabric;
	uint32_t node = nli_find_node(fabric, gap->guid), number = gap->port;
	uint32_t port = nli_node_port(nli_node(fabric, node), number);
	uint64_t guid = gap->guid;

	if (node != NLI_NONE && planes->first_chip[node] != NLI_NONE)
		guid = merged_guid(planes, node);
	if (port != NLI_NONE && planes->numbers[port] != NLI_NO_NUMBER)
		number = planes->numbers[port];
	nli_builder_add_old_gap(planes->builder, guid, number, nli_string(fabric, gap->message));
}

void nli_planes_add_facts(const struct nli_planes *planes, uint8_t only)
{
	nli_load_origin(planes->builder, planes->fabric);
	NLI_EACH_NODE(planes->fabric, node)
		if (planes->first_chip[node] == node)
			add_node(planes, node);
	add_ports(planes, only);
	NLI_EACH_GAP(planes->fabric, gap)
		add_gap(planes, gap);
}
