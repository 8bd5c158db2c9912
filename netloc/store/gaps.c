/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/store/gaps.h"

#include "netloc/model/lookup.h"
#include "netloc/model/planes.h"
#include "netloc/model/same-fabric.h"

#define GAPS_SHOWN 10

static bool is_lost_switch(const struct netloc_fabric *fresh, const struct netloc_fabric *stored,
			   uint32_t node)
{
	return nli_is_switch(stored, node) &&
	       nli_find_node(fresh, nli_node(stored, node)->guid) == NLI_NONE;
}

static bool has_gap(const struct netloc_fabric *fabric, const struct nli_gap *gap)
{
	NLI_EACH_GAP(fabric, other)
		if (other->guid == gap->guid && other->port == gap->port)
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

bool nli_gaps_hide(const struct netloc_fabric *new, const struct netloc_fabric *old)
{
	const struct netloc_fabric chips[] = { nli_by_chip(new), nli_by_chip(old) };
	const struct netloc_fabric *fresh = &chips[0], *stored = &chips[1];
	bool lacks_switches = nli_shared_nodes(stored, fresh, NLI_KIND_SWITCH) <
			      nli_summary(stored)->nodes_of_kind[NLI_KIND_SWITCH];

	NLI_EACH_GAP(fresh, gap)
		if (gap_hides(fresh, stored, gap, lacks_switches))
			return true;
	return false;
}

static bool was_named(const struct netloc_fabric *fabric, const struct netloc_fabric *old,
		      const struct nli_gap *gap, uint32_t node)
{
	const struct netloc_fabric chips = nli_by_chip(fabric);

	NLI_EACH_GAP(&chips, earlier)
		if (earlier == gap || nli_silent_switch(fabric, old, earlier) == node)
			return earlier != gap;
	return false;
}

void nli_gaps_log(const struct netloc_ctx *ctx, const struct netloc_fabric *fabric,
		  const struct netloc_fabric *old)
{
	const struct netloc_fabric chips = nli_by_chip(fabric),
				   known = nli_by_chip(old ? old : fabric);
	unsigned shown = 0;

	NLI_EACH_GAP(&chips, gap) {
		bool is_behind = old && gap->port && gap->port != NLI_NONE;
		uint32_t node = is_behind ? nli_silent_switch(fabric, old, gap) : NLI_NONE;

		if (shown == GAPS_SHOWN || (node != NLI_NONE && was_named(fabric, old, gap, node)))
			continue;
		shown++;
		if (node == NLI_NONE)
			nli_log(ctx, NLI_LOG_WARNING, "%s", nli_string(&chips, gap->message));
		else
			nli_log(ctx, NLI_LOG_WARNING, "%s has links, but does not answer",
				nli_node_name(&known, node));
	}
}
