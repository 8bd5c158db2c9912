/* SPDX-License-Identifier: BSD-3-Clause */
/* Nodes that came, went, were replaced or were renamed. One cause makes one change. */
#include <stdlib.h>
#include <string.h>

#include "netloc/diff/match.h"
#include "netloc/query/hostset.h"

/* The nodes that only one record has. */
struct absence {
	const struct nli_match *match;
	const struct nli_side *side;
	bool is_gone; /* and not new */
};

static bool is_absent(const struct nli_side *side, uint32_t node)
{
	return node != NLI_NONE && side->nodes[node] == NLI_NONE && !side->is_hidden[node];
}

/* An end node that came or went with every switch that it is on. */
static bool follows_switches(const struct nli_side *side, uint32_t node)
{
	bool has_switch = false;

	if (!is_absent(side, node) || nli_is_switch(side->fabric, node))
		return false;
	NLI_EACH_PORT(side->fabric, node, port) {
		uint32_t peer = nli_peer_node(side->fabric, port);

		if (peer != NLI_NONE &&
		    !(nli_is_switch(side->fabric, peer) && is_absent(side, peer)))
			return false;
		has_switch |= peer != NLI_NONE;
	}
	return has_switch;
}

static void tell(const struct absence *absence, uint32_t node, uint64_t count, const char *what,
		 const char *rest)
{
	uint32_t port = nli_node(absence->side->fabric, node)->first_port;

	nli_change_add(absence->match, absence->is_gone ? NLI_NODE_REMOVED : NLI_NODE_ADDED,
		       absence->is_gone ? port : NLI_NONE, absence->is_gone ? NLI_NONE : port,
		       count, "%s is %s%s", what, absence->is_gone ? "gone" : "new", rest);
}

static void tell_switch(const struct absence *absence, uint32_t node)
{
	const struct netloc_fabric *fabric = absence->side->fabric;
	uint32_t cables = 0, followers = 0;
	struct nli_hostset hosts;
	char *names = NULL;

	if (nli_hostset_init(&hosts, fabric) == 0) {
		NLI_EACH_PORT(fabric, node, port) {
			uint32_t peer = nli_peer_node(fabric, port);

			cables += peer != NLI_NONE &&
				  nli_node(fabric, peer)->kind != NLI_KIND_AGGREGATION;
			if (follows_switches(absence->side, peer)) {
				nli_hostset_add_port(&hosts, nli_port(fabric, port)->peer);
				followers++;
			}
		}
		names = nli_hostset_text(&hosts);
	}
	absence->match->changes->failed |= !names;
	if (names)
		tell(absence, node, 1 + followers,
		     nli_path("switch %s", nli_node_name(fabric, node)).text,
		     nli_path(", with %s%s%s%s%s", nli_counted(cables, "cable").text,
			      followers ? " and " : "",
			      followers ? nli_counted(followers, "adapter").text : "",
			      *names ? " of " : "", names)
			     .text);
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
static uint32_t count_kin(const struct netloc_fabric *fabric, uint32_t first)
{
	uint32_t host = nli_node(fabric, nli_index_at(fabric, NLI_SECTION_NODES_BY_NAME, first))
				->host,
		 end = first + 1;

	while (host != NLI_NONE &&
	       nli_node(fabric, nli_index_at(fabric, NLI_SECTION_NODES_BY_NAME, end))->host == host)
		end++;
	return end - first;
}

static void tell_end_nodes(const struct absence *absence, const uint32_t *nodes, uint32_t count)
{
	const struct nli_side *side = absence->side;
	uint32_t absent = 0, following = 0;

	for (uint32_t i = 0; i < count; i++) {
		absent += is_absent(side, nodes[i]);
		following += follows_switches(side, nodes[i]);
	}
	if (count > 1 && absent == count && following < count) {
		tell(absence, nodes[0], count,
		     nli_path("host %s", nli_node_name(side->fabric, nodes[0])).text,
		     nli_path(", with %s", nli_counted(count, "adapter").text).text);
		return;
	}
	for (uint32_t i = 0; i < count; i++)
		if (is_absent(side, nodes[i]) && !follows_switches(side, nodes[i]))
			tell(absence, nodes[i], 1,
			     nli_path("%s %s",
				      nli_kind_names[nli_node(side->fabric, nodes[i])->kind],
				      nli_node_label(side->fabric, nodes[i]).text)
				     .text,
			     place_of(side->fabric, nodes[i]).text);
}

static void tell_absent(const struct absence *absence)
{
	const struct netloc_fabric *fabric = absence->side->fabric;
	const uint32_t *by_name = nli_items(fabric, NLI_SECTION_NODES_BY_NAME);

	for (uint32_t first = 0, count; first < nli_count(fabric, NLI_SECTION_NODES);
	     first += count) {
		count = count_kin(fabric, first);
		if (!nli_is_switch(fabric, by_name[first]))
			tell_end_nodes(absence, by_name + first, count);
		else if (is_absent(absence->side, by_name[first]))
			tell_switch(absence, by_name[first]);
	}
}

/* Only like evidence can be compared: one source may have a name-map, or no descriptions. */
static bool is_renamed(const struct nli_match *match, uint32_t node)
{
	const struct netloc_fabric *old = match->old.fabric, *new = match->new.fabric;
	const struct nli_node *was = nli_node(old, node),
			      *is = nli_node(new, match->old.nodes[node]);
	const char *said = nli_string(old, was->description),
		   *says = nli_string(new, is->description);

	if (match->old.nodes[node] == NLI_NONE || match->old.is_replaced[node] ||
	    was->kind == NLI_KIND_AGGREGATION ||
	    (was->naming == NLI_NAMING_GUID && is->naming == NLI_NAMING_GUID) ||
	    !strcmp(nli_node_label(old, node).text,
		    nli_node_label(new, match->old.nodes[node]).text))
		return false;
	if (was->naming >= NLI_NAMING_MAP && was->naming == is->naming)
		return true;
	return *said && *says && strcmp(said, says) != 0;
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

static void tell_altered(const struct nli_match *match, const uint32_t *nodes, uint32_t count)
{
	const struct netloc_fabric *old = match->old.fabric, *new = match->new.fabric;
	bool is_whole = is_host_renamed(match, nodes, count);

	for (uint32_t i = 0; i < (is_whole ? 1 : count); i++) {
		uint32_t partner = match->old.nodes[nodes[i]];
		const struct nli_node *was = nli_node(old, nodes[i]), *is = nli_node(new, partner);
		struct nli_label before = nli_node_label(old, nodes[i]),
				 after = nli_node_label(new, partner);

		if (is_whole)
			nli_change_add(match, NLI_NODE_RENAMED, was->first_port, is->first_port,
				       count, "host %s is now called %s",
				       nli_node_name(old, nodes[i]), nli_node_name(new, partner));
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

	tell_absent(&(struct absence){ match, &match->old, true });
	tell_absent(&(struct absence){ match, &match->new, false });
	for (uint32_t first = 0, count; first < nli_count(match->old.fabric, NLI_SECTION_NODES);
	     first += count) {
		count = count_kin(match->old.fabric, first);
		tell_altered(match, by_name + first, count);
	}
}
