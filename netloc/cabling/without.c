/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/cabling/without.h"

#include <stdlib.h>

#include "netloc/builder/builder.h"
#include "netloc/model/route.h"
#include "netloc/model/same-fabric.h"
#include "netloc/query/endpoint.h"

/* Returns whether the fabric has it, or a failure. */
static int mark(const struct netloc_fabric *fabric, const char *name, bool *is_pulled,
		struct netloc_error *err)
{
	struct nli_endpoint place;
	uint32_t port;
	int rc = nli_place_find(fabric, name, &place, err);

	if (rc < 0)
		return rc == -ENOENT ? 0 : rc;
	if (nli_port(fabric, place.port)->number && nli_port(fabric, place.port)->peer == NLI_NONE)
		return nli_fail(err, -EINVAL, "%s has no cable to pull",
				nli_port_label(fabric, place.port).text);
	for (unsigned i = 0; (port = nli_endpoint_port(&place, i)) != NLI_NONE; i++)
		is_pulled[port] = true;
	return 1;
}

static int rebuild(const struct netloc_fabric *fabric, const bool *is_pulled,
		   const struct nli_texts *devices, struct netloc_fabric **leftp,
		   struct netloc_error *err)
{
	struct nli_builder *builder = nli_builder_new();
	int rc;

	if (!builder)
		return nli_fail_memory(err);
	nli_builder_set_devices(builder, devices);
	nli_builder_add_fabric_without(builder, fabric, is_pulled);
	rc = nli_builder_finish(builder, leftp, err);
	nli_builder_free(builder);
	return rc;
}

/* A switch's name or a LID may mean different things on two fabrics; a host is the same on both. */
static int check_name(const struct netloc_snapshot *snapshot, const char *name,
		      struct netloc_error *err)
{
	const struct netloc_fabric *first = NULL;

	NLI_EACH_FABRIC(snapshot, fabric) {
		struct nli_endpoint place;
		int rc = nli_place_find(fabric, name, &place, err);

		if (rc == -ENOENT)
			continue;
		if (rc < 0)
			return rc;
		if (first && (place.host == NLI_NONE || place.lid))
			return nli_fail(err, -EINVAL,
					"both %s and %s have %s; choose with --fabric",
					nli_fabric_name(first), nli_fabric_name(fabric), name);
		first = fabric;
	}
	return first ? 0 : nli_endpoint_fail_unknown(snapshot, name, err);
}

int nli_snapshot_without(struct netloc_snapshot *snapshot, const struct nli_texts *names,
			 const struct nli_texts *devices, struct netloc_snapshot *whole,
			 struct netloc_error *err)
{
	int rc = NLI_EXTEND(&whole->fabrics, snapshot->fabrics.count) ? 0 : nli_fail_memory(err);

	for (size_t i = 0; i < names->count && !rc; i++)
		rc = check_name(snapshot, names->items[i], err);
	for (size_t i = 0; i < snapshot->fabrics.count && rc >= 0; i++) {
		struct netloc_fabric *fabric = snapshot->fabrics.items[i];
		bool *is_pulled = NLI_NEW(bool, nli_port_count(fabric)), has_any = false;

		rc = is_pulled ? 0 : nli_fail_memory(err);
		for (size_t j = 0; j < names->count && rc >= 0; j++) {
			rc = mark(fabric, names->items[j], is_pulled, err);
			has_any |= rc > 0;
		}
		if (rc >= 0 && has_any)
			rc = rebuild(fabric, is_pulled, devices, &snapshot->fabrics.items[i], err);
		if (rc >= 0 && has_any)
			whole->fabrics.items[i] = fabric;
		free(is_pulled);
	}
	return NLI_MIN(rc, 0);
}

uint32_t nli_cabling_node_of(struct nli_cabling *cabling, const struct netloc_fabric *whole,
			     uint32_t node)
{
	uint32_t same = nli_find_same_node(whole, cabling->fabric, node);

	if (same != NLI_NONE)
		return nli_cabling_present(cabling, same);
	same = nli_cabling_absent(cabling, nli_expected_node_of(whole, node));
	if (same != NLI_NONE)
		cabling->nodes.items[same].is_pulled = true;
	return same;
}

static struct nli_expected_end end_of(struct nli_cabling *cabling,
				      const struct netloc_fabric *whole, uint32_t port)
{
	const struct nli_port *record = nli_port(whole, port);

	return (struct nli_expected_end){ nli_cabling_node_of(cabling, whole, record->node),
					  record->number };
}

void nli_cabling_add_pulled(struct nli_cabling *cabling, const struct netloc_fabric *whole)
{
	NLI_EACH_FABRIC_PORT(whole, port) {
		struct nli_expected_cable cable = { .origin = NLI_PULLED };

		if (!nli_is_expectable(whole, port) ||
		    nli_port(cabling->fabric, nli_find_same_port(whole, cabling->fabric, port))
				    ->peer != NLI_NONE)
			continue;
		cable.ends[0] = end_of(cabling, whole, port);
		cable.ends[1] = end_of(cabling, whole, nli_port(whole, port)->peer);
		nli_cabling_add_cable(cabling, cable);
	}
}

/* Per node: is it a switch of the island that has most hosts' ports? NULL without memory. */
static bool *find_main_island(const struct netloc_fabric *fabric)
{
	uint32_t nodes = nli_node_count(fabric), main = 0;
	uint32_t *sets = nli_indices_new(nodes), *sizes = NLI_NEW(uint32_t, nodes);
	bool *is_on = sets && sizes ? NLI_NEW(bool, nodes) : NULL;

	for (uint32_t node = 0; is_on && node < nodes; node++)
		sets[node] = node;
	for (uint32_t port = 0; is_on && port < nli_port_count(fabric); port++)
		if (nli_is_switch(fabric, nli_port(fabric, port)->node) &&
		    nli_next_switch(fabric, port) != NLI_NONE)
			nli_set_join(sets, nli_port(fabric, port)->node,
				     nli_next_switch(fabric, port));
	for (uint32_t i = 0; is_on && i < nli_count(fabric, NLI_SECTION_HOST_PORTS); i++) {
		uint32_t leaf =
			nli_next_switch(fabric, nli_index_at(fabric, NLI_SECTION_HOST_PORTS, i));

		if (leaf != NLI_NONE && ++sizes[nli_set_find(sets, leaf)] > sizes[main])
			main = nli_set_find(sets, leaf);
	}
	for (uint32_t node = 0; is_on && node < nodes; node++)
		is_on[node] = nli_is_switch(fabric, node) && nli_set_find(sets, node) == main;
	free(sets);
	free(sizes);
	return is_on;
}

/* A cable of unknown rate counts as 1. */
static uint32_t weight(const struct netloc_fabric *fabric, uint32_t port)
{
	return NLI_MAX(nli_cable_mbps(fabric, port), 1);
}

static uint64_t connected_mbps(const struct netloc_fabric *fabric, uint32_t host, const bool *is_on)
{
	uint64_t mbps = 0;

	for (unsigned i = 0; i < nli_host(fabric, host)->port_count; i++) {
		uint32_t port = nli_host_port(fabric, host, i),
			 leaf = nli_next_switch(fabric, port);

		if (leaf != NLI_NONE ? is_on[leaf] : nli_carries_data(nli_port(fabric, port)))
			mbps += weight(fabric, port);
	}
	return mbps;
}

/* The tiers are those of the whole fabric, since what is left may look like another shape. */
static void weigh_switch(struct nli_impact *impact, const struct netloc_fabric *whole,
			 const struct netloc_fabric *left, uint32_t node)
{
	uint64_t before = 0, after = 0;

	NLI_EACH_PORT(whole, node, port) {
		if (nli_next_switch(whole, port) == NLI_NONE ||
		    (nli_summary(whole)->tiers && !nli_is_uplink(whole, port)))
			continue;
		before += weight(whole, port);
		if (nli_next_switch(left, nli_find_same_port(whole, left, port)) != NLI_NONE)
			after += weight(whole, port);
	}
	if (after == before)
		return;
	if (!impact->switch_count++ || after * impact->mbps_before < impact->mbps_after * before) {
		impact->worst_switch = nli_find_same_node(whole, left, node);
		impact->mbps_before = before;
		impact->mbps_after = after;
	}
}

int nli_impact_find(struct nli_impact *impact, const struct netloc_fabric *whole,
		    const struct netloc_fabric *left)
{
	bool *was_on = find_main_island(whole), *is_on = find_main_island(left), ok;

	*impact = (struct nli_impact){ .host_share = 1, .worst_switch = NLI_NONE };
	ok = was_on && is_on && !nli_hostset_init(&impact->cut_off, left) &&
	     !nli_hostset_init(&impact->weakened, left);
	for (uint32_t host = 0; ok && host < nli_host_count(left); host++) {
		uint64_t before = connected_mbps(
			whole, nli_find_host(whole, nli_host_name(left, host)), was_on);
		uint64_t after = connected_mbps(left, host, is_on);

		if (after >= before)
			continue;
		nli_hostset_add_port(after ? &impact->weakened : &impact->cut_off,
				     nli_host_port(left, host, 0));
		if (after)
			impact->host_share =
				NLI_MIN(impact->host_share, (double)after / (double)before);
	}
	for (uint32_t node = 0; ok && node < nli_node_count(whole); node++) {
		uint32_t same = was_on[node] ? nli_find_same_node(whole, left, node) : NLI_NONE;

		if (same != NLI_NONE && is_on[same])
			weigh_switch(impact, whole, left, node);
	}
	free(was_on);
	free(is_on);
	return ok ? 0 : -ENOMEM;
}

void nli_impact_release(struct nli_impact *impact)
{
	free(impact->cut_off.bits);
	free(impact->weakened.bits);
}
