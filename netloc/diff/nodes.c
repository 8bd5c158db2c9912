/* SPDX-License-Identifier: BSD-3-Clause */
/* Nodes that came, went, were replaced or were renamed. One cause makes one change. */
#include <stdlib.h>
#include <string.h>

#include "netloc/diff/match.h"
#include "netloc/query/hostset.h"

static bool is_unmatched(const struct nli_side *side, uint32_t node)
{
	return node != NLI_NONE && side->nodes[node] == NLI_NONE && !side->is_hidden[node];
}

/* An end node that came or went with every switch that it is on. */
static bool follows_switches(const struct nli_side *side, uint32_t node)
{
	bool has_switch = false;

	if (!is_unmatched(side, node) || nli_is_switch(side->fabric, node))
		return false;
	NLI_EACH_PORT(side->fabric, node, port) {
		uint32_t peer = nli_peer_node(side->fabric, port);

		if (peer != NLI_NONE &&
		    !(nli_is_switch(side->fabric, peer) && is_unmatched(side, peer)))
			return false;
		has_switch |= peer != NLI_NONE;
	}
	return has_switch;
}

/* `noun` is its kind, or "host" for all adapters of one. */
static void add_change(const struct nli_match *match, const struct nli_side *side, uint32_t node,
		       uint64_t count, const char *noun, const char *name, const char *rest)
{
	uint32_t port = nli_node(side->fabric, node)->first_port;

	if (side == &match->old)
		nli_change_add(match, NLI_NODE_REMOVED, port, NLI_NONE, count, "%s %s is gone%s",
			       noun, name, rest);
	else
		nli_change_add(match, NLI_NODE_ADDED, NLI_NONE, port, count, "%s %s is new%s", noun,
			       name, rest);
}

static void add_switch(const struct nli_match *match, const struct nli_side *side, uint32_t node)
{
	const struct netloc_fabric *fabric = side->fabric;
	uint32_t cables = 0, end_nodes = 0;
	struct nli_hostset hosts;
	int rc = nli_hostset_init(&hosts, fabric);
	char *names;

	NLI_EACH_PORT(fabric, node, port) {
		uint32_t peer = nli_peer_node(fabric, port);

		cables += peer != NLI_NONE && nli_node(fabric, peer)->kind != NLI_KIND_AGGREGATION;
		if (follows_switches(side, peer)) {
			nli_hostset_add_port(&hosts, nli_port(fabric, port)->peer);
			end_nodes++;
		}
	}
	names = rc < 0 ? NULL : nli_hostset_text(&hosts);
	match->changes->failed |= !names;
	if (names) {
		struct nli_path rest =
			nli_path(", with %s%s%s%s%s", nli_counted(cables, "cable").text,
				 end_nodes ? " and " : "",
				 end_nodes ? nli_counted(end_nodes, "adapter").text : "",
				 *names ? " of " : "", names);

		add_change(match, side, node, 1 + end_nodes, "switch", nli_node_name(fabric, node),
			   rest.text);
	}
	free(names);
	free(hosts.bits);
}

static struct nli_path place_of(const struct netloc_fabric *fabric, uint32_t node)
{
	NLI_EACH_PORT(fabric, node, port)
		if (nli_port(fabric, port)->peer != NLI_NONE)
			return nli_path(", at %s",
					nli_port_label(fabric, nli_port(fabric, port)->peer).text);
	return nli_path("%s", "");
}

/* The nodes in name order, from `first` on, that are adapters of one host; at least one node. */
static uint32_t count_adapters(const struct netloc_fabric *fabric, uint32_t first)
{
	const uint32_t *by_name = nli_items(fabric, NLI_SECTION_NODES_BY_NAME);
	uint32_t host = nli_node(fabric, by_name[first])->host, end = first + 1;

	while (host != NLI_NONE && end < nli_node_count(fabric) &&
	       nli_node(fabric, by_name[end])->host == host)
		end++;
	return end - first;
}

static void add_end_nodes(const struct nli_match *match, const struct nli_side *side,
			  const uint32_t *nodes, uint32_t count)
{
	uint32_t unmatched = 0, following = 0;

	for (uint32_t i = 0; i < count; i++) {
		unmatched += is_unmatched(side, nodes[i]);
		following += follows_switches(side, nodes[i]);
	}
	if (count > 1 && unmatched == count && following < count) {
		add_change(match, side, nodes[0], count, "host",
			   nli_node_name(side->fabric, nodes[0]),
			   nli_path(", with %s", nli_counted(count, "adapter").text).text);
		return;
	}
	for (uint32_t i = 0; i < count; i++)
		if (is_unmatched(side, nodes[i]) && !follows_switches(side, nodes[i]))
			add_change(match, side, nodes[i], 1,
				   nli_kind_names[nli_node(side->fabric, nodes[i])->kind],
				   nli_node_label(side->fabric, nodes[i]).text,
				   place_of(side->fabric, nodes[i]).text);
}

static void add_unmatched(const struct nli_match *match, const struct nli_side *side)
{
	const struct netloc_fabric *fabric = side->fabric;
	const uint32_t *by_name = nli_items(fabric, NLI_SECTION_NODES_BY_NAME);

	for (uint32_t first = 0, count; first < nli_node_count(fabric); first += count) {
		count = count_adapters(fabric, first);
		if (!nli_is_switch(fabric, by_name[first]))
			add_end_nodes(match, side, by_name + first, count);
		else if (is_unmatched(side, by_name[first]))
			add_switch(match, side, by_name[first]);
	}
}

/* Only like evidence can be compared: one source may have a name-map, or no descriptions. */
static bool is_renamed(const struct nli_match *match, uint32_t node)
{
	const struct netloc_fabric *old = match->old.fabric, *new = match->new.fabric;
	const struct nli_node *was = nli_node(old, node),
			      *is = nli_node(new, match->old.nodes[node]);
	const char *old_description = nli_string(old, was->description),
		   *new_description = nli_string(new, is->description);

	if (match->old.nodes[node] == NLI_NONE || match->old.is_replaced[node] ||
	    was->kind == NLI_KIND_AGGREGATION ||
	    (was->naming == NLI_NAMING_GUID && is->naming == NLI_NAMING_GUID) ||
	    !strcmp(nli_node_label(old, node).text,
		    nli_node_label(new, match->old.nodes[node]).text))
		return false;
	if (was->naming >= NLI_NAMING_MAP && was->naming == is->naming)
		return true;
	return *old_description && *new_description &&
	       strcmp(old_description, new_description) != 0;
}

/* Have all adapters of a host taken one new name, and kept their devices? */
static bool is_host_renamed(const struct nli_match *match, const uint32_t *nodes, uint32_t count)
{
	const struct netloc_fabric *old = match->old.fabric, *new = match->new.fabric;

	for (uint32_t i = 0; i < count; i++) {
		const struct nli_node *is = nli_node(new, match->old.nodes[nodes[i]]);

		if (!is_renamed(match, nodes[i]) ||
		    is->host != nli_node(new, match->old.nodes[nodes[0]])->host ||
		    strcmp(nli_string(new, is->device),
			   nli_string(old, nli_node(old, nodes[i])->device)) != 0)
			return false;
	}
	return count > 1;
}

static void add_renamed_or_replaced(const struct nli_match *match, const uint32_t *nodes,
				    uint32_t count)
{
	const struct netloc_fabric *old = match->old.fabric, *new = match->new.fabric;
	bool is_whole = is_host_renamed(match, nodes, count);

	for (uint32_t i = 0; i < (is_whole ? 1 : count); i++) {
		uint32_t counterpart = match->old.nodes[nodes[i]];
		const struct nli_node *was = nli_node(old, nodes[i]),
				      *is = nli_node(new, counterpart);
		struct nli_label before = nli_node_label(old, nodes[i]),
				 after = nli_node_label(new, counterpart);

		if (is_whole)
			nli_change_add(match, NLI_NODE_RENAMED, was->first_port, is->first_port,
				       count, "host %s is now called %s",
				       nli_node_name(old, nodes[i]),
				       nli_node_name(new, counterpart));
		else if (is_renamed(match, nodes[i]))
			nli_change_add(match, NLI_NODE_RENAMED, was->first_port, is->first_port, 1,
				       "%s is now called %s", before.text, after.text);
		else if (match->old.is_replaced[nodes[i]] && was->kind != NLI_KIND_AGGREGATION)
			nli_change_add(match, NLI_NODE_REPLACED, was->first_port, is->first_port, 1,
				       "%s (%s) was replaced by %s (%s)", before.text,
				       nli_guid_hex(was->guid).text, after.text,
				       nli_guid_hex(is->guid).text);
	}
}

void nli_diff_nodes(const struct nli_match *match)
{
	const uint32_t *by_name = nli_items(match->old.fabric, NLI_SECTION_NODES_BY_NAME);

	add_unmatched(match, &match->old);
	add_unmatched(match, &match->new);
	for (uint32_t first = 0, count; first < nli_node_count(match->old.fabric); first += count) {
		count = count_adapters(match->old.fabric, first);
		add_renamed_or_replaced(match, by_name + first, count);
	}
}
