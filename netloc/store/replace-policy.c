/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/store/replace-policy.h"

#include "netloc/model/lookup.h"
#include "netloc/model/same-fabric.h"

static bool is_lost_switch(const struct netloc_fabric *fresh, const struct netloc_fabric *stored,
			   uint32_t node)
{
	return nli_is_switch(stored, node) &&
	       nli_find_node(fresh, nli_node(stored, node)->guid) == NLI_NONE;
}

static bool has_gap(const struct netloc_fabric *fabric, const struct nli_gap *gap)
{
	const struct nli_gap *gaps = nli_items(fabric, NLI_SECTION_GAPS);

	for (uint32_t i = 0; i < nli_count(fabric, NLI_SECTION_GAPS); i++)
		if (gaps[i].guid == gap->guid && gaps[i].port == gap->port)
			return true;
	return false;
}

static uint32_t find_peer(const struct netloc_fabric *fabric, const struct nli_gap *gap)
{
	return nli_peer_node(
		fabric,
		nli_node_port(nli_node(fabric, nli_find_node(fabric, gap->guid)), gap->port));
}

/* What was failing already, when the fabric was stored, must not block every update since. */
static bool gap_hides(const struct netloc_fabric *fresh, const struct netloc_fabric *stored,
		      const struct nli_gap *gap, bool lacks_switches)
{
	if (!gap->guid)
		return lacks_switches || nli_summary(fresh)->tables < nli_summary(stored)->tables;
	if (gap->port == NLI_NONE)
		return nli_is_switch(stored, nli_find_node(stored, gap->guid)) &&
		       !has_gap(stored, gap);
	if (find_peer(stored, gap) != NLI_NONE)
		return is_lost_switch(fresh, stored, find_peer(stored, gap));
	/* A missing switch may have been recabled to a port that was free. */
	return lacks_switches && gap->port && find_peer(fresh, gap) == NLI_NONE &&
	       !has_gap(stored, gap);
}

bool nli_gaps_hide(const struct netloc_fabric *fresh, const struct netloc_fabric *stored)
{
	const struct nli_gap *gaps = nli_items(fresh, NLI_SECTION_GAPS);
	bool lacks_switches = nli_shared_nodes(stored, fresh, NLI_KIND_SWITCH) <
			      nli_summary(stored)->nodes_of_kind[NLI_KIND_SWITCH];

	for (uint32_t i = 0; i < nli_count(fresh, NLI_SECTION_GAPS); i++)
		if (gap_hides(fresh, stored, &gaps[i], lacks_switches))
			return true;
	return false;
}
