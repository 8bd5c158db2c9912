/* SPDX-License-Identifier: BSD-3-Clause */
/* Cables, from what each port says of its peer. */
#include "netloc/builder/draft.h"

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
