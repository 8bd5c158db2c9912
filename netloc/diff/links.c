/* SPDX-License-Identifier: BSD-3-Clause */
/* Cables that came, went, moved or changed their rate. Those of a node that came or went are in its
 * change. */
#include <stdlib.h>

#include "netloc/diff/match.h"

struct recabling {
	const struct nli_match *match;
	bool *is_told; /* per new port */
};

static bool is_on_both(const struct nli_side *side, uint32_t port)
{
	uint32_t node = nli_port(side->fabric, port)->node;

	return side->nodes[node] != NLI_NONE &&
	       nli_node(side->fabric, node)->kind != NLI_KIND_AGGREGATION;
}

static bool is_kept(const struct nli_side *side, const struct nli_side *other, uint32_t port)
{
	uint32_t peer = side->ports[nli_port(side->fabric, port)->peer];

	return peer != NLI_NONE && nli_port(other->fabric, side->ports[port])->peer == peer;
}

/* Is this a cable between two nodes that both records have, which the other one is known to lack?
 */
static bool is_lacking(const struct nli_side *side, const struct nli_side *other, uint32_t port)
{
	uint32_t peer = nli_port(side->fabric, port)->peer;

	return is_on_both(side, port) && is_on_both(side, peer) && !is_kept(side, other, port) &&
	       !nli_match_is_blind(side, other, port) && !nli_match_is_blind(side, other, peer);
}

static void compare_rates(const struct nli_match *match, uint32_t port, uint32_t now)
{
	const struct netloc_fabric *old = match->old.fabric, *new = match->new.fabric;
	const struct nli_port *was = nli_cable_rate(old, port), *is = nli_cable_rate(new, now);

	if ((was->lanes && is->lanes && was->lanes != is->lanes) ||
	    (was->speed && is->speed && was->speed != is->speed))
		nli_change_add(match, NLI_LINK_RATE, port, now, 1, "%s to %s went from %s to %s",
			       nli_port_label(new, now).text,
			       nli_port_label(new, nli_port(new, now)->peer).text,
			       nli_cable_rate_name(old, port).text,
			       nli_cable_rate_name(new, now).text);
}

/* Has a new port a cable that the old record lacks, and that no change has told of? */
static bool is_fresh(const struct recabling *recabling, uint32_t port)
{
	const struct nli_match *match = recabling->match;

	return nli_port(match->new.fabric, port)->peer != NLI_NONE && !recabling->is_told[port] &&
	       !is_kept(&match->new, &match->old, port);
}

/* The ways in which an old cable may have moved, likeliest first. */
enum move { UPPER_END, LOWER_END, BOTH_ENDS, MOVES };

/* The new port where that leaves its end `*port`, which this may turn into the other end. */
static uint32_t find_move(const struct recabling *recabling, enum move move, uint32_t *port)
{
	const struct nli_side *old = &recabling->match->old, *new = &recabling->match->new;
	uint32_t peer = nli_port(old->fabric, *port)->peer,
		 node = nli_port(old->fabric, *port)->node, now;

	if (move == UPPER_END) {
		now = old->ports[*port];
		/* A host that moves to a new switch has moved; a spine that loses a leaf and gains
		 * one has not. */
		if (is_fresh(recabling, now) &&
		    (!nli_is_switch(old->fabric, node) ||
		     (is_on_both(old, peer) && is_on_both(new, nli_port(new->fabric, now)->peer))))
			return now;
	} else if (move == LOWER_END) {
		now = old->ports[peer];
		if (is_on_both(old, *port) && is_fresh(recabling, now) &&
		    is_on_both(new, nli_port(new->fabric, now)->peer)) {
			*port = peer;
			return now;
		}
	} else if (is_on_both(old, peer)) {
		NLI_EACH_PORT(new->fabric, old->nodes[node], other)
			if (is_fresh(recabling, other) &&
			    nli_peer_node(new->fabric, other) ==
				    old->nodes[nli_port(old->fabric, peer)->node])
				return other;
	}
	return NLI_NONE;
}

static bool tell_move(struct recabling *recabling, enum move move, uint32_t port)
{
	const struct netloc_fabric *old = recabling->match->old.fabric,
				   *new = recabling->match->new.fabric;
	uint32_t now = find_move(recabling, move, &port);
	struct nli_label from, to;

	if (now == NLI_NONE)
		return false;
	recabling->is_told[now] = recabling->is_told[nli_port(new, now)->peer] = true;
	from = nli_port_label(old, nli_port(old, port)->peer);
	to = nli_port_label(new, nli_port(new, now)->peer);
	if (move == BOTH_ENDS)
		nli_change_add(recabling->match, NLI_LINK_MOVED, port, now, 1,
			       "the cable from %s to %s now runs from %s to %s",
			       nli_port_label(old, port).text, from.text,
			       nli_port_label(new, now).text, to.text);
	else
		nli_change_add(recabling->match, NLI_LINK_MOVED, port, now, 1,
			       "the cable of %s moved from %s to %s", nli_port_label(new, now).text,
			       from.text, to.text);
	compare_rates(recabling->match, port, now);
	return true;
}

static void tell_lacking(const struct nli_match *match, bool is_gone, uint32_t port)
{
	const struct netloc_fabric *fabric = is_gone ? match->old.fabric : match->new.fabric;

	nli_change_add(match, is_gone ? NLI_LINK_REMOVED : NLI_LINK_ADDED,
		       is_gone ? port : NLI_NONE, is_gone ? NLI_NONE : port, 1,
		       "the cable from %s to %s is %s", nli_port_label(fabric, port).text,
		       nli_port_label(fabric, nli_port(fabric, port)->peer).text,
		       is_gone ? "gone" : "new");
}

/* `loose` receives the old cables that are not kept. */
static void compare(struct recabling *recabling, uint32_t *loose)
{
	const struct nli_match *match = recabling->match;
	uint32_t count = 0;

	for (uint32_t port = 0; port < nli_count(match->old.fabric, NLI_SECTION_PORTS); port++) {
		if (!nli_is_first_end(match->old.fabric, port) || !is_on_both(&match->old, port))
			continue;
		if (is_kept(&match->old, &match->new, port))
			compare_rates(match, port, match->old.ports[port]);
		else
			loose[count++] = port;
	}
	for (enum move move = 0; move < MOVES; move++)
		for (uint32_t i = 0; i < count; i++)
			if (loose[i] != NLI_NONE && tell_move(recabling, move, loose[i]))
				loose[i] = NLI_NONE;
	for (uint32_t i = 0; i < count; i++)
		if (loose[i] != NLI_NONE && is_lacking(&match->old, &match->new, loose[i]))
			tell_lacking(match, true, loose[i]);
	for (uint32_t port = 0; port < nli_count(match->new.fabric, NLI_SECTION_PORTS); port++)
		if (nli_is_first_end(match->new.fabric, port) && !recabling->is_told[port] &&
		    is_lacking(&match->new, &match->old, port))
			tell_lacking(match, false, port);
}

void nli_diff_links(const struct nli_match *match)
{
	struct recabling recabling = { match, NLI_NEW(bool, nli_count(match->new.fabric,
								      NLI_SECTION_PORTS)) };
	uint32_t *loose = nli_indices_new(nli_summary(match->old.fabric)->cables);

	if (recabling.is_told && loose)
		compare(&recabling, loose);
	else
		match->changes->failed = true;
	free(recabling.is_told);
	free(loose);
}
