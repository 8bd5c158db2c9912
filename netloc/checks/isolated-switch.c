/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * missing-uplink, where so much is missing that a switch's siblings do not show it: a switch that
 * has no uplink left, and one that has lost most of the switches below it.
 */
#include <stdlib.h>

#include "netloc/checks/steps.h"

/* Arrays are by node. */
struct survey {
	struct nli_check *check;
	uint32_t *uplinks, *children; /* cables, and different switches */
	uint32_t *seen_by;
	uint32_t *votes; /* scratch */
};

static void count_cables(const struct survey *survey, uint32_t node)
{
	const struct netloc_fabric *fabric = survey->check->fabric;

	NLI_EACH_PORT(fabric, node, port) {
		uint32_t parent = nli_peer_node(fabric, port);

		if (!nli_is_uplink(fabric, port))
			continue;
		survey->uplinks[node]++;
		survey->children[parent] += survey->seen_by[parent] != node;
		survey->seen_by[parent] = node;
	}
}

/* A switch that has hosts and no cable to another has no tier, but would be a leaf. */
static unsigned tier_of(const struct netloc_fabric *fabric, uint32_t node)
{
	bool has_hosts = false;

	if (nli_node(fabric, node)->tier != NLI_NO_TIER)
		return nli_node(fabric, node)->tier;
	NLI_EACH_PORT(fabric, node, port) {
		if (nli_is_switch(fabric, nli_peer_node(fabric, port)))
			return NLI_NO_TIER;
		has_hosts |= nli_node(fabric, nli_peer_node(fabric, port))->host != NLI_NONE;
	}
	return has_hosts ? 0 : NLI_NO_TIER;
}

static bool are_alike(const struct netloc_fabric *fabric, uint32_t a, uint32_t b)
{
	return nli_is_switch(fabric, b) && tier_of(fabric, a) == tier_of(fabric, b) &&
	       nli_node(fabric, a)->device_id == nli_node(fabric, b)->device_id;
}

static struct nli_finding *report(struct nli_check *check, uint32_t node, uint32_t has,
				  uint32_t usual)
{
	struct nli_finding *finding = nli_finding_add(
		check, NLI_MISSING_UPLINK, NLI_SEVERITY_WARNING,
		nli_node(check->fabric, node)->first_port,
		nli_path("%s %u/%u", nli_node_name(check->fabric, node), has, usual).text);

	if (finding) {
		finding->shortfall = 1 - (double)has / usual;
		finding->routes = NLI_ROUTES_UNKNOWN;
	}
	return finding;
}

static void judge_orphan(const struct survey *survey, uint32_t node)
{
	struct nli_check *check = survey->check;
	struct nli_finding *finding;
	uint32_t count = 0, alike = 0, usual;

	for (uint32_t other = 0; other < nli_count(check->fabric, NLI_SECTION_NODES); other++)
		if (are_alike(check->fabric, node, other) && ++alike && survey->uplinks[other])
			survey->votes[count++] = survey->uplinks[other];
	if (2 * count < alike)
		return;
	usual = nli_commonest(survey->votes, count);
	finding = report(check, node, 0, usual);
	nli_finding_append(check, finding, "%s has 0 of %u uplinks",
			   nli_node_name(check->fabric, node), usual);
	nli_finding_add_hosts_below(check, finding, node);
}

/* Its rivals are the other parents of one of its children. */
static void judge_parent(const struct survey *survey, uint32_t node)
{
	struct nli_check *check = survey->check;
	const struct netloc_fabric *fabric = check->fabric;
	uint32_t child = NLI_NONE, count = 0, rival = NLI_NONE, usual;
	struct nli_finding *finding;

	NLI_EACH_PORT(fabric, node, port)
		if (nli_is_uplink(fabric, nli_port(fabric, port)->peer))
			child = nli_peer_node(fabric, port);
	NLI_EACH_PORT(fabric, child, port) {
		uint32_t other = nli_peer_node(fabric, port);

		if (nli_is_uplink(fabric, port) && other != node && are_alike(fabric, node, other))
			survey->votes[count++] = survey->children[other];
	}
	usual = nli_commonest(survey->votes, count);
	if (2 * survey->children[node] >= usual)
		return;
	NLI_EACH_PORT(fabric, child, port)
		if (nli_is_uplink(fabric, port) &&
		    survey->children[nli_peer_node(fabric, port)] == usual)
			rival = nli_peer_node(fabric, port);
	finding = report(check, node, survey->children[node], usual);
	nli_finding_append(check, finding,
			   "%s reaches %u of the switches below it, where %s reaches %u",
			   nli_node_name(fabric, node), survey->children[node],
			   nli_node_name(fabric, rival), usual);
	nli_finding_add_hosts_below(check, finding, rival);
}

void nli_check_isolated_switches(struct nli_check *check)
{
	const struct netloc_fabric *fabric = check->fabric;
	size_t nodes = nli_count(fabric, NLI_SECTION_NODES);
	uint32_t *counts = nli_check_memory(check, NLI_NEW(uint32_t, 2 * nodes));
	uint32_t *indices = nli_check_memory(check, nli_indices_new(2 * nodes + NLI_PORT_MAX));

	if (counts && indices) {
		const struct survey survey = { check, counts, counts + nodes, indices,
					       indices + nodes };

		for (uint32_t node = 0; node < nodes; node++)
			count_cables(&survey, node);
		for (uint32_t node = 0; node < nodes; node++) {
			if (!nli_is_switch(fabric, node) || nli_may_hide_cable(fabric, node))
				continue;
			if (!survey.uplinks[node] &&
			    tier_of(fabric, node) + 1 < nli_summary(fabric)->tiers)
				judge_orphan(&survey, node);
			if (survey.children[node])
				judge_parent(&survey, node);
		}
	}
	free(counts);
	free(indices);
}
