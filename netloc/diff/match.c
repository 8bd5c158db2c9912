/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/diff/match.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/model/lookup.h"
#include "netloc/model/same-fabric.h"
#include "netloc/query/siblings.h"

static uint32_t find_same_node(const struct netloc_fabric *from, const struct netloc_fabric *in,
			       uint32_t node)
{
	uint32_t found = NLI_NONE;

	if (!nli_is_switch(from, node))
		NLI_EACH_PORT(from, node, port)
			if (found == NLI_NONE)
				found = nli_port(in, nli_find_same_port(from, in, port))->node;
	if (found == NLI_NONE)
		found = nli_find_same_node(from, in, node);
	return nli_is_switch(in, found) == nli_is_switch(from, node) ? found : NLI_NONE;
}

static int match_guids(struct nli_side *side, const struct netloc_fabric *other)
{
	uint32_t nodes = nli_node_count(side->fabric), ports = nli_port_count(side->fabric);

	side->nodes = nli_indices_new(nodes);
	side->ports = nli_indices_new(ports);
	side->is_replaced = NLI_NEW(bool, nodes);
	side->is_hidden = NLI_NEW(bool, nodes);
	if (!side->nodes || !side->ports || !side->is_replaced || !side->is_hidden)
		return -ENOMEM;
	for (uint32_t node = 0; node < nodes; node++)
		side->nodes[node] = find_same_node(side->fabric, other, node);
	for (uint32_t port = 0; port < ports; port++)
		side->ports[port] = nli_find_same_port(side->fabric, other, port);
	return 0;
}

/* The new node, matched with nothing, that most of an old one's neighbours are now cabled to. */
static uint32_t find_replacement(const struct nli_match *match, uint32_t node)
{
	const struct netloc_fabric *old = match->old.fabric, *new = match->new.fabric;
	uint32_t candidates[NLI_PORT_MAX], count = 0, neighbours = 0, agreeing, replacement;

	if (match->old.nodes[node] != NLI_NONE)
		return NLI_NONE;
	NLI_EACH_PORT(old, node, port) {
		uint32_t peer = nli_port(old, port)->peer, now;

		if (peer == NLI_NONE || match->old.ports[peer] == NLI_NONE)
			continue;
		neighbours++;
		now = nli_peer_node(new, match->old.ports[peer]);
		if (now == NLI_NONE || match->new.nodes[now] != NLI_NONE)
			continue;
		if (nli_node(new, now)->kind == nli_node(old, node)->kind)
			candidates[count++] = now;
	}
	replacement = nli_commonest_counted(candidates, count, &agreeing);
	return count && 2 * agreeing >= neighbours ? replacement : NLI_NONE;
}

static void set_replaced(struct nli_side *side, uint32_t node, const struct nli_side *other,
			 uint32_t counterpart)
{
	side->nodes[node] = counterpart;
	side->is_replaced[node] = true;
	NLI_EACH_PORT(side->fabric, node, port)
		side->ports[port] = nli_node_port(nli_node(other->fabric, counterpart),
						  nli_port(side->fabric, port)->number);
}

/* A replaced switch shows where its own neighbours are, so go on until nothing more is found. */
static void match_places(struct nli_match *match)
{
	for (bool found = true; found;) {
		found = false;
		NLI_EACH_NODE(match->old.fabric, node) {
			uint32_t replacement = find_replacement(match, node);

			if (replacement == NLI_NONE)
				continue;
			set_replaced(&match->old, node, &match->new, replacement);
			set_replaced(&match->new, replacement, &match->old, node);
			found = true;
		}
	}
}

bool nli_match_has_gap(const struct nli_side *side, const struct nli_side *other, uint32_t port)
{
	const struct nli_port *record = nli_port(side->fabric, port);
	uint32_t node = side->nodes[record->node];

	if (node == NLI_NONE)
		return side->is_hidden[record->node];
	if (!nli_summary(other->fabric)->cables && nli_summary(other->fabric)->tables)
		return true;
	NLI_EACH_GAP(other->fabric, gap)
		if (gap->guid == nli_node(other->fabric, node)->guid && gap->port == record->number)
			return true;
	return false;
}

/* Netloc's own part of an XML file has no routers and no aggregation nodes. */
static bool is_left_out(const struct nli_node *node, const struct netloc_fabric *other)
{
	return node->kind == NLI_KIND_AGGREGATION ||
	       (node->kind == NLI_KIND_ROUTER &&
		!nli_summary(other)->nodes_of_kind[NLI_KIND_ROUTER] &&
		!nli_provenance(other, "port_guid"));
}

/* A node is hidden if every way to it is, from the nodes that both records have. */
static void find_hidden(struct nli_side *side, const struct nli_side *other)
{
	const struct netloc_fabric *fabric = side->fabric;
	uint32_t nodes = nli_node_count(fabric);

	for (uint32_t node = 0; node < nodes; node++)
		side->is_hidden[node] =
			side->nodes[node] == NLI_NONE && nli_summary(fabric)->cables;
	for (bool found = true; found;) {
		found = false;
		for (uint32_t node = 0; node < nodes; node++) {
			bool has_cable = false, is_visible = false;

			if (!side->is_hidden[node] ||
			    is_left_out(nli_node(fabric, node), other->fabric))
				continue;
			NLI_EACH_PORT(fabric, node, port) {
				uint32_t peer = nli_port(fabric, port)->peer;

				has_cable |= peer != NLI_NONE;
				is_visible |=
					peer != NLI_NONE && !nli_match_has_gap(side, other, peer);
			}
			if (is_visible || !has_cable ||
			    (nli_fabric_complete(other->fabric) &&
			     nli_summary(other->fabric)->cables)) {
				side->is_hidden[node] = false;
				found = true;
			}
		}
	}
}

int nli_match_build(struct nli_match *match)
{
	if (match_guids(&match->old, match->new.fabric) < 0 ||
	    match_guids(&match->new, match->old.fabric) < 0)
		return -ENOMEM;
	match_places(match);
	find_hidden(&match->old, &match->new);
	find_hidden(&match->new, &match->old);
	return 0;
}

static void release_side(struct nli_side *side)
{
	free(side->nodes);
	free(side->ports);
	free(side->is_replaced);
	free(side->is_hidden);
}

void nli_match_release(struct nli_match *match)
{
	release_side(&match->old);
	release_side(&match->new);
}

struct nli_change *nli_change_add(const struct nli_match *match, enum nli_change_kind kind,
				  uint32_t old_port, uint32_t new_port, uint64_t count,
				  const char *format, ...)
{
	struct nli_change *change = NLI_APPEND(&match->changes->all);
	struct netloc_error message;
	va_list args;

	va_start(args, format);
	nli_error_vset(&message, format, args);
	va_end(args);
	if (change)
		*change = (struct nli_change){ kind,
					       strdup(message.text),
					       { match->old.fabric, old_port },
					       { match->new.fabric, new_port },
					       .count = count };
	match->changes->failed |= !change || !change->message;
	return change;
}
