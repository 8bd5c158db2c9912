/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/model/same-fabric.h"

#include "netloc/model/lookup.h"
#include "netloc/model/planes.h"

/* A switch with planes has its first chip's GUID, and that chip may be missing in one record. */
uint32_t nli_find_same_node(const struct netloc_fabric *from, const struct netloc_fabric *in,
			    uint32_t node)
{
	uint32_t found = nli_find_node(in, nli_node(from, node)->guid);
	struct netloc_fabric chips;

	if (found != NLI_NONE || !nli_node(from, node)->planes_up)
		return found;
	chips = nli_by_chip(from);
	NLI_EACH_NODE(&chips, chip)
		if (found == NLI_NONE &&
		    nli_merged_port(from, nli_node(&chips, chip)->first_port) ==
			    nli_node(from, node)->first_port)
			found = nli_find_node(in, nli_node(&chips, chip)->guid);
	return found;
}

/* Some sources know adapters by their port GUIDs alone, and some by their node GUIDs alone. */
uint32_t nli_find_same_port(const struct netloc_fabric *from, const struct netloc_fabric *in,
			    uint32_t port)
{
	const struct nli_port *record = nli_port(from, port);
	const struct nli_node *node = nli_node(from, record->node);
	uint32_t found = nli_node_port(nli_node(in, nli_find_same_node(from, in, record->node)),
				       record->number);
	uint32_t by_guid =
		record->guid && record->number ? nli_find_port(in, record->guid) : NLI_NONE;

	if (by_guid != NLI_NONE && nli_port(in, found)->guid != record->guid)
		found = by_guid;
	if (nli_is_switch(in, nli_port(in, found)->node) != (node->kind == NLI_KIND_SWITCH))
		return NLI_NONE;
	return found;
}

uint32_t nli_shared_nodes(const struct netloc_fabric *a, const struct netloc_fabric *b,
			  enum nli_kind kind)
{
	uint32_t shared = 0;

	NLI_EACH_NODE(a, i) {
		const struct nli_node *node = nli_node(a, i);

		if (kind == NLI_KIND_UNKNOWN || node->kind == kind)
			shared += nli_find_same_node(a, b, i) != NLI_NONE;
	}
	return shared;
}

/* 0 for two fabrics. By ports, not adapters: an adapter with two ports can be on two fabrics. */
static uint32_t likeness(const struct netloc_fabric *a, const struct netloc_fabric *b)
{
	uint32_t switches = nli_shared_nodes(a, b, NLI_KIND_SWITCH), ports = 0;
	uint32_t count_a = nli_count(a, NLI_SECTION_HOST_PORTS);
	uint32_t count_b = nli_count(b, NLI_SECTION_HOST_PORTS);
	uint32_t expected = NLI_MAX(count_a, count_b);

	if (!expected)
		return nli_shared_nodes(a, b, NLI_KIND_UNKNOWN);
	/* A scan that got nowhere is still of the fabric that has its few ports. */
	if (!nli_fabric_complete(a))
		expected = count_a;
	else if (!nli_fabric_complete(b))
		expected = count_b;
	for (uint32_t i = 0; i < count_a; i++) {
		uint32_t port = nli_index_at(a, NLI_SECTION_HOST_PORTS, i);

		ports += nli_port(b, nli_find_same_port(a, b, port))->known;
	}
	return switches || 2 * ports > expected ? switches + ports : 0;
}

/* Returns false when no two that are left are alike. */
static bool pair_closest(const struct netloc_snapshot *new, const struct netloc_snapshot *old,
			 uint32_t *earlier, uint32_t *later)
{
	uint32_t most = 0, best_new = 0, best_old = 0;

	for (uint32_t i = 0; i < new->fabrics.count; i++)
		for (uint32_t j = 0; j < old->fabrics.count; j++) {
			uint32_t shared;

			if (earlier[i] != NLI_NONE || later[j] != NLI_NONE)
				continue;
			shared = likeness(new->fabrics.items[i], old->fabrics.items[j]);
			if (shared > most) {
				most = shared;
				best_new = i;
				best_old = j;
			}
		}
	if (most) {
		earlier[best_new] = best_old;
		later[best_old] = best_new;
	}
	return most;
}

uint32_t *nli_earlier_records_new(const struct netloc_snapshot *new,
				  const struct netloc_snapshot *old)
{
	uint32_t *earlier = nli_indices_new(new->fabrics.count + old->fabrics.count);

	while (earlier && pair_closest(new, old, earlier, earlier + new->fabrics.count))
		continue;
	return earlier;
}

bool nli_gap_is_silence(const struct netloc_fabric *fabric, const struct nli_gap *gap)
{
	return nli_ends_with(nli_string(fabric, gap->message), NLI_GAP_SILENCE);
}

uint32_t nli_silent_switch(const struct netloc_fabric *new, const struct netloc_fabric *old,
			   const struct nli_gap *gap)
{
	const struct netloc_fabric chips[] = { nli_by_chip(new), nli_by_chip(old) };
	uint32_t node = nli_find_node(&chips[1], gap->guid);

	if (nli_ends_with(nli_string(&chips[0], gap->message), NLI_GAP_DEADLINE))
		return NLI_NONE;
	if (gap->port && gap->port != NLI_NONE) {
		node = nli_peer_node(&chips[1],
				     nli_node_port(nli_node(&chips[1], node), gap->port));
		if (!nli_gap_is_silence(&chips[0], gap) ||
		    nli_find_node(&chips[0], nli_node(&chips[1], node)->guid) != NLI_NONE)
			return NLI_NONE;
	}
	return nli_is_switch(&chips[1], node) ? node : NLI_NONE;
}
