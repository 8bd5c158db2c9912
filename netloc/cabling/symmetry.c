/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/cabling/symmetry.h"

#include <string.h>

#include "netloc/cabling/without.h"

static uint32_t port_on_rail(const struct netloc_fabric *fabric, uint32_t host, unsigned rail)
{
	uint32_t port;

	for (unsigned i = 0; (port = nli_host_port(fabric, host, i)) != NLI_NONE; i++)
		if (nli_port(fabric, port)->rail == rail)
			break;
	return port;
}

static const char *device_of(const struct netloc_fabric *fabric, uint32_t port)
{
	return nli_string(fabric, nli_node(fabric, nli_port(fabric, port)->node)->device);
}

/* The switch on which the hosts of its first leaf have the same device; NLI_NONE if none has. */
static uint32_t find_leaf(const struct netloc_fabric *fabric, uint32_t host, uint32_t example)
{
	NLI_EACH_PORT(fabric, nli_host_leaf(fabric, host), port) {
		uint32_t neighbour = nli_node(fabric, nli_peer_node(fabric, port))->host;
		uint32_t same = port_on_rail(fabric, neighbour, nli_port(fabric, example)->rail);

		if (same != NLI_NONE &&
		    !strcmp(device_of(fabric, same), device_of(fabric, example)))
			return nli_peer_node(fabric, same);
	}
	return NLI_NONE;
}

/* The number that all of a host's cables have at their switches, or 0. */
static uint8_t usual_number(const struct netloc_fabric *fabric, uint32_t host)
{
	uint8_t usual = 0;

	for (unsigned i = 0; i < nli_host(fabric, host)->port_count; i++) {
		uint32_t peer = nli_port(fabric, nli_host_port(fabric, host, i))->peer;

		if (peer != NLI_NONE && usual && nli_port(fabric, peer)->number != usual)
			return 0;
		if (peer != NLI_NONE)
			usual = nli_port(fabric, peer)->number;
	}
	return usual;
}

/* The rail may be there, with a description that does not name its host. */
static bool has_unnamed_adapter(const struct netloc_fabric *fabric, uint32_t leaf, unsigned number)
{
	NLI_EACH_PORT(fabric, leaf, port) {
		const struct nli_node *peer = nli_node(fabric, nli_peer_node(fabric, port));

		if (peer->kind == NLI_KIND_ADAPTER && peer->naming == NLI_NAMING_GUID &&
		    (!number || nli_port(fabric, port)->number == number))
			return true;
	}
	return false;
}

static void add_rail(struct nli_cabling *cabling, const struct netloc_fabric *fabric, uint32_t host,
		     uint32_t example)
{
	uint32_t leaf = find_leaf(fabric, host, example);
	uint8_t number = usual_number(fabric, host);
	const struct nli_expected_node adapter = {
		.name = nli_host_name(fabric, host),
		.device = device_of(fabric, example),
		.kind = NLI_KIND_ADAPTER,
		.tier = NLI_NO_TIER,
	};
	struct nli_expected_cable cable = { .ends[1].node = NLI_NONE, .origin = NLI_ALIKE };

	if (has_unnamed_adapter(fabric, leaf, number))
		return;
	if (nli_port(fabric, nli_node_port(nli_node(fabric, leaf), number))->peer != NLI_NONE ||
	    leaf == nli_host_leaf(fabric, host))
		number = 0;
	cable.ends[0] = (struct nli_expected_end){ nli_cabling_absent(cabling, adapter),
						   nli_port(fabric, example)->number };
	if (leaf != NLI_NONE)
		cable.ends[1] =
			(struct nli_expected_end){ nli_cabling_node_of(cabling, fabric, leaf),
						   number };
	nli_cabling_add_cable(cabling, cable);
}

void nli_cabling_add_alike(struct nli_cabling *cabling, const struct netloc_fabric *fabric)
{
	NLI_EACH_HOST(fabric, host) {
		uint32_t like = nli_host(fabric, host)->like, example;

		for (unsigned i = 0; (example = nli_host_port(fabric, like, i)) != NLI_NONE; i++) {
			unsigned rail = nli_port(fabric, example)->rail;

			if (rail != NLI_NO_RAIL && port_on_rail(fabric, host, rail) == NLI_NONE)
				add_rail(cabling, fabric, host, example);
		}
	}
}
