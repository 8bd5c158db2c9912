/* SPDX-License-Identifier: BSD-3-Clause */
/* From chips and their links to switches and their cables. Private to this folder. */
#pragma once

#include "netloc/builder/facts.h"
#include "netloc/model/planes.h"

#define NLI_NO_NUMBER UINT8_MAX

/* By the indices of the fabric that is given chip by chip. The arrays are the builder's to free. */
struct nli_planes {
	struct nli_builder *builder;
	const struct netloc_fabric *fabric;
	unsigned count; /* 1 if the fabric has no planes; then the rest is not set */

	/* Per node. */
	uint32_t *
		first_chip; /* of its switch; any other node is its own. NLI_NONE to leave it out */
	uint32_t *next_chip; /* in the order of their planes; NLI_NONE after the last */
	uint8_t *chip_planes; /* the bit of a chip's plane; 0 for any other node */

	/* Per port. */
	uint8_t *numbers; /* of the port that it is part of; NLI_NO_NUMBER to leave it out */
	uint8_t *link_planes; /* the bit of its link's plane; 0 for a plain cable, or none */
	uint8_t *expected; /* how many planes its cable should have */
};

/* Each step runs only if nothing has failed, and the first has found planes. */
void nli_planes_find_chips(struct nli_planes *planes);
void nli_planes_find_cables(struct nli_planes *planes);
/* Give the builder the merged fabric; or with a plane's bit, that plane's share of it. */
void nli_planes_add_facts(const struct nli_planes *planes, uint8_t only);
void nli_planes_add_tables(const struct nli_planes *planes, uint8_t only);

/* Is this port's link one of the management ring, which joins the chips of a switch? */
static inline bool nli_is_ring_port(const struct nli_planes *planes, uint32_t port)
{
	uint32_t node = nli_port(planes->fabric, port)->node;
	uint32_t peer = nli_peer_node(planes->fabric, port);

	return peer != NLI_NONE && peer != node && planes->chip_planes[node] &&
	       planes->first_chip[node] == planes->first_chip[peer];
}

/* Can this port of an adapter be one plane of several? A second port of its own is 4x. */
static inline bool nli_may_be_plane(const struct netloc_fabric *fabric, uint32_t port)
{
	const struct nli_node *node = nli_node(fabric, nli_port(fabric, port)->node);

	return node->kind == NLI_KIND_ADAPTER && node->declared_ports != 1 &&
	       (node->last_port > 2 || nli_cable_rate(fabric, port)->lanes == 1);
}

/* Is it one of several links from an adapter to a switch node that have one GUID or one LID? */
static inline bool nli_shares_address(const struct netloc_fabric *fabric, uint32_t port)
{
	const struct nli_port *record = nli_port(fabric, port);
	uint32_t peer = nli_peer_node(fabric, port);

	if (nli_node(fabric, record->node)->kind != NLI_KIND_ADAPTER ||
	    nli_node(fabric, record->node)->last_port > NLI_PLANES_MAX ||
	    !nli_is_switch(fabric, peer))
		return false;
	NLI_EACH_PORT(fabric, record->node, other) {
		const struct nli_port *sibling = nli_port(fabric, other);

		if (other != port && nli_peer_node(fabric, other) == peer &&
		    nli_may_be_plane(fabric, port) &&
		    ((record->guid && sibling->guid == record->guid) ||
		     (record->lid && sibling->lid == record->lid)))
			return true;
	}
	return false;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `chip` is declared here. */
#define NLI_EACH_CHIP(planes, first, chip) \
	for (uint32_t chip = (first); chip != NLI_NONE; chip = (planes)->next_chip[chip])
/* NOLINTEND(bugprone-macro-parentheses) */
