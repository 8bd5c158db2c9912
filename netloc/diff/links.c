/* SPDX-License-Identifier: BSD-3-Clause */
/* Cables that came, went, moved or changed rate, but for those of a node that came or went. */
#include <stdlib.h>

#include "netloc/diff/match.h"

struct search {
	const struct nli_match *match;
	bool *is_reported; /* per new port */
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

/* Is the other record known to lack this cable, though it has both of its nodes? */
static bool is_missing(const struct nli_side *side, const struct nli_side *other, uint32_t port)
{
	uint32_t peer = nli_port(side->fabric, port)->peer;

	return is_on_both(side, port) && is_on_both(side, peer) && !is_kept(side, other, port) &&
	       !nli_match_has_gap(side, other, port) && !nli_match_has_gap(side, other, peer);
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

/* Has a new port a cable that the old record lacks, and that no change names yet? */
static bool is_unreported(const struct search *search, uint32_t port)
{
	const struct nli_match *match = search->match;

	return nli_port(match->new.fabric, port)->peer != NLI_NONE && !search->is_reported[port] &&
	       !is_kept(&match->new, &match->old, port);
}

/* The ways in which an old cable may have moved, likeliest first. */
enum move { UPPER_END, LOWER_END, BOTH_ENDS, MOVES };

/* The new port where that leaves its end `*port`, which this may turn into the other end. */
static uint32_t find_move(const struct search *search, enum move move, uint32_t *port)
{
	const struct nli_side *old = &search->match->old, *new = &search->match->new;
	uint32_t peer = nli_port(old->fabric, *port)->peer,
		 node = nli_port(old->fabric, *port)->node, now;

	if (move == UPPER_END) {
		now = old->ports[*port];
		/* A host on a new switch has moved; a spine with a new leaf has not. */
		if (is_unreported(search, now) &&
		    (!nli_is_switch(old->fabric, node) ||
		     (is_on_both(old, peer) && is_on_both(new, nli_port(new->fabric, now)->peer))))
			return now;
	} else if (move == LOWER_END) {
		now = old->ports[peer];
		if (is_on_both(old, *port) && is_unreported(search, now) &&
		    is_on_both(new, nli_port(new->fabric, now)->peer)) {
			*port = peer;
			return now;
		}
	} else if (is_on_both(old, peer)) {
		NLI_EACH_PORT(new->fabric, old->nodes[node], other)
			if (is_unreported(search, other) &&
			    nli_peer_node(new->fabric, other) ==
				    old->nodes[nli_port(old->fabric, peer)->node])
				return other;
	}
	return NLI_NONE;
}

static bool add_move(struct search *search, enum move move, uint32_t port)
{
	const struct netloc_fabric *old = search->match->old.fabric,
				   *new = search->match->new.fabric;
	uint32_t now = find_move(search, move, &port);
	struct nli_label from, to;

	if (now == NLI_NONE)
		return false;
	search->is_reported[now] = search->is_reported[nli_port(new, now)->peer] = true;
	from = nli_port_label(old, nli_port(old, port)->peer);
	to = nli_port_label(new, nli_port(new, now)->peer);
	if (move == BOTH_ENDS)
		nli_change_add(search->match, NLI_LINK_MOVED, port, now, 1,
			       "the cable from %s to %s now runs from %s to %s",
			       nli_port_label(old, port).text, from.text,
			       nli_port_label(new, now).text, to.text);
	else
		nli_change_add(search->match, NLI_LINK_MOVED, port, now, 1,
			       "the cable of %s moved from %s to %s", nli_port_label(new, now).text,
			       from.text, to.text);
	compare_rates(search->match, port, now);
	return true;
}

static void add_missing(const struct nli_match *match, bool is_gone, uint32_t port)
{
	const struct netloc_fabric *fabric = is_gone ? match->old.fabric : match->new.fabric;

	nli_change_add(match, is_gone ? NLI_LINK_REMOVED : NLI_LINK_ADDED,
		       is_gone ? port : NLI_NONE, is_gone ? NLI_NONE : port, 1,
		       "the cable from %s to %s is %s", nli_port_label(fabric, port).text,
		       nli_port_label(fabric, nli_port(fabric, port)->peer).text,
		       is_gone ? "gone" : "new");
}

/* `loose` receives the old cables that are not kept. */
static void compare(struct search *search, uint32_t *changed)
{
	const struct nli_match *match = search->match;
	uint32_t count = 0;

	NLI_EACH_FABRIC_PORT(match->old.fabric, port) {
		if (!nli_is_first_end(match->old.fabric, port) || !is_on_both(&match->old, port))
			continue;
		if (is_kept(&match->old, &match->new, port))
			compare_rates(match, port, match->old.ports[port]);
		else
			changed[count++] = port;
	}
	for (enum move move = 0; move < MOVES; move++)
		for (uint32_t i = 0; i < count; i++)
			if (changed[i] != NLI_NONE && add_move(search, move, changed[i]))
				changed[i] = NLI_NONE;
	for (uint32_t i = 0; i < count; i++)
		if (changed[i] != NLI_NONE && is_missing(&match->old, &match->new, changed[i]))
			add_missing(match, true, changed[i]);
	NLI_EACH_FABRIC_PORT(match->new.fabric, port)
		if (nli_is_first_end(match->new.fabric, port) && !search->is_reported[port] &&
		    is_missing(&match->new, &match->old, port))
			add_missing(match, false, port);
}

void nli_diff_links(const struct nli_match *match)
{
	struct search search = { match, NLI_NEW(bool, nli_port_count(match->new.fabric)) };
	uint32_t *changed = nli_indices_new(nli_summary(match->old.fabric)->cables);

	if (search.is_reported && changed)
		compare(&search, changed);
	else
		match->changes->failed = true;
	free(search.is_reported);
	free(changed);
}
