/* SPDX-License-Identifier: BSD-3-Clause */
/* One record per port, with its cable; and the indexes that find it by GUID and LID. */
#include "netloc/builder/draft.h"

static bool can_have_port(const struct nli_node *node, unsigned number)
{
	return number >= nli_node_lowest_port(node) && number <= NLI_PORT_MAX;
}

/* Make room for a port. Peers need it too, in case they say nothing themselves. */
static void reserve(struct nli_draft *draft, uint64_t guid, unsigned number, bool reports)
{
	uint32_t index = nli_draft_find_node(draft, guid);
	struct nli_node *node = index == NLI_NONE ? NULL : &draft->nodes[index];

	if (node && can_have_port(node, number))
		node->last_port = (uint8_t)NLI_MAX(node->last_port, number);
	if (reports && (!node || !can_have_port(node, number) ||
			(node->declared_ports && number > node->declared_ports)))
		nli_builder_add_gap(draft->builder, guid, NLI_NONE, "%s has no port %u",
				    nli_guid_hex(guid).text, number);
}

static void lay_out(struct nli_draft *draft)
{
	for (uint32_t i = 0; i < draft->node_count; i++) {
		struct nli_node *node = &draft->nodes[i];

		/* A count that the ports themselves contradict is unknown. */
		if (node->last_port > node->declared_ports)
			node->declared_ports = 0;
		node->last_port = NLI_MAX(node->last_port, node->declared_ports);
		node->first_port = draft->port_count;
		draft->port_count += node->last_port + 1 - nli_node_lowest_port(node);
	}
	draft->builder->where = (struct nli_file_line){ 0 };
	if (draft->port_count > NLI_PORTS_MAX)
		nli_builder_fail(draft->builder, -EFBIG, "the fabric has more than %d ports",
				 NLI_PORTS_MAX);
	draft->ports = NLI_BUILDER_NEW(draft->builder, struct nli_port, draft->port_count);
	for (uint32_t i = 0; draft->ports && i < draft->node_count; i++) {
		const struct nli_node *node = &draft->nodes[i];

		for (unsigned number = nli_node_lowest_port(node); number <= node->last_port;
		     number++) {
			struct nli_port *port = &draft->ports[nli_node_port(node, number)];

			*port = nli_blank_port;
			port->node = i;
			port->number = (uint8_t)number;
		}
	}
}

static void add_addresses(struct nli_draft *draft, struct nli_port *port,
			  const struct nli_port_fact *fact)
{
	if (port->lid && fact->lid && fact->lid <= NLI_LID_MAX && port->lid != fact->lid)
		nli_builder_add_gap(draft->builder, fact->node_guid, NLI_NONE,
				    "port %u of %s has LID %u here, and LID %u elsewhere",
				    port->number, nli_guid_hex(fact->node_guid).text, fact->lid,
				    port->lid);
	if (port->guid && fact->guid && port->guid != fact->guid)
		nli_builder_add_gap(draft->builder, fact->node_guid, NLI_NONE,
				    "port %u of %s has two different GUIDs", port->number,
				    nli_guid_hex(fact->node_guid).text);
	nli_fields_merge(port, fact, NLI_OF_PORT, true);
	/* 0xffff is how a port without a LID often shows. */
	if (port->lid > NLI_LID_MAX)
		port->lid = 0;
}

static void add_to_port(struct nli_draft *draft, const struct nli_port_fact *fact)
{
	uint32_t node = nli_draft_find_node(draft, fact->node_guid);
	struct nli_port *port;

	if (node == NLI_NONE || !can_have_port(&draft->nodes[node], fact->number))
		return;
	port = &draft->ports[nli_node_port(&draft->nodes[node], fact->number)];
	port->known = true;
	nli_fields_merge(port, fact, NLI_OF_PORT, false);
	if (fact->planes) {
		port->planes = fact->planes;
		port->planes_up = fact->planes_up;
		port->lanes = (uint8_t)(port->lanes * __builtin_popcount(fact->planes_up));
	}
	/* Sources repeat a switch's addresses on each of its ports. */
	if (draft->nodes[node].kind == NLI_KIND_SWITCH)
		port = &draft->ports[draft->nodes[node].first_port];
	port->known |= fact->guid || fact->lid || fact->lmc_plus_1;
	add_addresses(draft, port, fact);
}

void nli_draft_ports(struct nli_draft *draft)
{
	struct nli_builder *builder = draft->builder;

	NLI_EACH(input, &builder->ports) {
		const struct nli_port_fact *fact = &input->fact;

		builder->where = input->where;
		reserve(draft, fact->node_guid, fact->number, !fact->from_peer);
		if (fact->peer_guid && fact->peer_number)
			reserve(draft, fact->peer_guid, fact->peer_number, false);
	}
	lay_out(draft);
	for (int from_peer = 0; draft->ports && from_peer <= 1; from_peer++)
		NLI_EACH(input, &builder->ports) {
			builder->where = input->where;
			if (input->fact.from_peer == from_peer)
				add_to_port(draft, &input->fact);
		}
}

uint32_t nli_draft_node_port(const struct nli_draft *draft, uint64_t node_guid, unsigned number)
{
	uint32_t node = nli_draft_find_node(draft, node_guid);

	return node == NLI_NONE ? NLI_NONE : nli_node_port(&draft->nodes[node], number);
}

static int compare_guids(const void *a, const void *b, void *draft)
{
	const struct nli_port *ports = ((const struct nli_draft *)draft)->ports;
	uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;

	return NLI_ORDER_2(ports[i].guid, ports[j].guid, i, j);
}

/* One past a port's last LID; 0 without one. */
static unsigned lids_end(const struct nli_port *port)
{
	return port->lid ? NLI_MIN(port->lid + nli_port_lid_count(port), NLI_LID_MAX + 1) : 0;
}

void nli_draft_addresses(struct nli_draft *draft)
{
	for (uint32_t i = 0; i < draft->port_count; i++)
		draft->lid_count = NLI_MAX(draft->lid_count, lids_end(&draft->ports[i]));
	draft->port_of_lid = nli_builder_filled(draft->builder, draft->lid_count, NLI_NONE);
	draft->ports_by_guid = NLI_BUILDER_NEW(draft->builder, uint32_t, draft->port_count);
	if (!draft->port_of_lid || !draft->ports_by_guid)
		return;
	for (uint32_t i = 0; i < draft->port_count; i++) {
		if (draft->ports[i].guid)
			draft->ports_by_guid[draft->guid_count++] = i;
		/* Where two ports claim one LID, the first has it. */
		for (unsigned lid = draft->ports[i].lid; lid < lids_end(&draft->ports[i]); lid++)
			draft->port_of_lid[lid] = NLI_MIN(draft->port_of_lid[lid], i);
	}
	nli_sort_with(draft->ports_by_guid, draft->guid_count, sizeof(uint32_t), compare_guids,
		      draft);
}

uint32_t nli_draft_find_port(const struct nli_draft *draft, uint64_t port_guid)
{
	uint32_t low = 0, high = draft->guid_count;

	while (low < high) {
		uint32_t middle = low + (high - low) / 2, port = draft->ports_by_guid[middle];

		if (draft->ports[port].guid == port_guid)
			return port;
		if (draft->ports[port].guid < port_guid)
			low = middle + 1;
		else
			high = middle;
	}
	return NLI_NONE;
}

/* The port that can take a cable, or NLI_NONE: a switch's port 0 is inside it. */
static uint32_t find_cable_end(const struct nli_draft *draft, uint64_t guid, unsigned number)
{
	return number ? nli_draft_node_port(draft, guid, number) : NLI_NONE;
}

static void add_cable_gap(struct nli_draft *draft, const struct nli_port_input *input,
			  const char *problem)
{
	const struct nli_port_fact *fact = &input->fact;

	draft->builder->where = input->where;
	nli_builder_add_gap(draft->builder, fact->node_guid, fact->number,
			    "the cable from port %u of %s to port %u of %s %s", fact->number,
			    nli_guid_hex(fact->node_guid).text, fact->peer_number,
			    nli_guid_hex(fact->peer_guid).text, problem);
}

struct claim {
	uint32_t peer;
	const struct nli_port_input *input; /* NULL if the port names no peer */
};

static void collect_claims(struct nli_draft *draft, struct claim *claims)
{
	NLI_EACH(input, &draft->builder->ports) {
		uint32_t port, peer;

		if (!input->fact.peer_guid)
			continue;
		port = find_cable_end(draft, input->fact.node_guid, input->fact.number);
		peer = find_cable_end(draft, input->fact.peer_guid, input->fact.peer_number);
		if (peer != NLI_NONE)
			draft->ports[peer].known = true;
		if (port == NLI_NONE || peer == NLI_NONE)
			add_cable_gap(draft, input, "has an end that does not exist");
		else if (!claims[port].input)
			claims[port] = (struct claim){ peer, input };
		else if (claims[port].peer != peer)
			add_cable_gap(draft, input, "is a second one in that port");
	}
}

static void connect_ports(struct nli_draft *draft, uint32_t a, uint32_t b)
{
	draft->ports[a].peer = b;
	draft->ports[b].peer = a;
	draft->summary.cables++;
}

void nli_draft_cables(struct nli_draft *draft)
{
	struct claim *claims = NLI_BUILDER_NEW(draft->builder, struct claim, draft->port_count);

	if (!claims)
		return;
	collect_claims(draft, claims);
	for (uint32_t port = 0; port < draft->port_count; port++) {
		uint32_t peer = claims[port].peer;

		if (claims[port].input && peer >= port && claims[peer].input &&
		    claims[peer].peer == port)
			connect_ports(draft, port, peer);
	}
	for (uint32_t port = 0; port < draft->port_count; port++) {
		uint32_t peer = claims[port].peer;

		if (!claims[port].input || draft->ports[port].peer != NLI_NONE)
			continue;
		if (claims[peer].input || draft->ports[peer].peer != NLI_NONE) {
			add_cable_gap(draft, claims[port].input,
				      "is contradicted by its other end");
			continue;
		}
		add_cable_gap(draft, claims[port].input, "is seen from one end only");
		connect_ports(draft, port, peer);
	}
}
