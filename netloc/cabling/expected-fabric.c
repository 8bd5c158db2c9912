/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/cabling/expected-fabric.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/builder/builder.h"
#include "netloc/model/lookup.h"

static bool is_missing(const struct nli_cabling *cabling, const struct nli_expected_cable *cable)
{
	return cable->origin == NLI_SEEN && !nli_cable_is_present(cabling, cable);
}

/*
 * Rates decide a host's main fabric. The baseline also keeps the name of an adapter that boots with
 * a factory description.
 */
static bool lacks_anything(const struct nli_cabling *cabling)
{
	NLI_EACH(cable, &cabling->cables)
		if (is_missing(cabling, cable) || nli_cable_has_slowed(cabling, cable))
			return true;
	NLI_EACH(node, &cabling->nodes)
		if (node->node != NLI_NONE &&
		    strcmp(node->name, nli_node_name(cabling->fabric, node->node)) != 0)
			return true;
	return false;
}

struct rebuilding {
	const struct nli_cabling *cabling;
	struct nli_builder *builder;
	struct nli_port_set *taken; /* per expected node: its ports that have a cable */
};

/* Directors are known by their chips' descriptions too. */
static void add_node(const struct rebuilding *state, const struct nli_expected_node *node)
{
	const struct netloc_fabric *fabric = state->cabling->fabric;
	const struct nli_node *present = nli_node(fabric, node->node);
	struct nli_node_fact fact = { .guid = node->guid,
				      .system_guid = node->system_guid,
				      .kind = node->kind };

	if (node->kind == NLI_KIND_SWITCH)
		fact.description = nli_string(fabric, present->description);
	nli_builder_add_node(state->builder, &fact);
	if (present->naming != NLI_NAMING_GUID || !nli_is_unnamed_host(node->name))
		nli_builder_add_name(state->builder,
				     &(struct nli_name_fact){ node->guid, node->name, node->device,
							      .naming = NLI_NAMING_MAP });
}

/* Another cable may have taken the port since. Returns 0 if the node has no other. */
static uint8_t take_port(const struct rebuilding *state, struct nli_expected_end end)
{
	struct nli_port_set *taken = &state->taken[end.node];
	unsigned number = NLI_MAX(end.number, 1);

	while (number <= NLI_PORT_MAX && nli_port_set_has(taken, (uint8_t)number))
		number++;
	if (number > NLI_PORT_MAX)
		return 0;
	nli_port_set_add(taken, (uint8_t)number);
	return (uint8_t)number;
}

static void add_cable(const struct rebuilding *state, const struct nli_expected_cable *cable)
{
	uint8_t numbers[] = { take_port(state, cable->ends[0]), take_port(state, cable->ends[1]) };

	for (int end = 0; end < 2 && numbers[0] && numbers[1]; end++) {
		const struct nli_expected_node *node =
			nli_end_node(state->cabling, cable->ends[end]);

		add_node(state, node);
		nli_builder_add_port(
			state->builder,
			&(struct nli_port_fact){
				.node_guid = node->guid,
				.number = numbers[end],
				.peer_guid = nli_end_node(state->cabling, cable->ends[!end])->guid,
				.peer_number = numbers[!end],
				.lanes = cable->lanes,
				.speed = cable->speed,
			});
	}
}

/* The cables that are there come first, and so keep their ports. A stray one is in no baseline. */
static void add_cables(const struct rebuilding *state)
{
	const struct nli_cabling *cabling = state->cabling;
	const struct netloc_fabric *fabric = cabling->fabric;

	NLI_EACH(node, &cabling->nodes)
		if (node->node != NLI_NONE)
			add_node(state, node);
	NLI_EACH(cable, &cabling->cables)
		if (nli_cable_is_present(cabling, cable))
			add_cable(state, cable);
	NLI_EACH_FABRIC_PORT(fabric, port) {
		const struct nli_port *near = nli_port(fabric, port),
				      *far = nli_port(fabric, near->peer);
		struct nli_expected_cable stray = {
			.ends = { { cabling->of_nodes[near->node], near->number } },
		};

		if (!nli_is_expectable(fabric, port) || !nli_is_stray(fabric, port))
			continue;
		stray.ends[1] =
			(struct nli_expected_end){ cabling->of_nodes[far->node], far->number };
		if (stray.ends[0].node != NLI_NONE && stray.ends[1].node != NLI_NONE)
			add_cable(state, &stray);
	}
	NLI_EACH(cable, &cabling->cables)
		if (is_missing(cabling, cable))
			add_cable(state, cable);
}

int nli_expected_fabric_new(const struct nli_cabling *cabling, const struct nli_texts *devices,
			    struct netloc_fabric **fabricp, struct netloc_error *err)
{
	struct rebuilding state = { .cabling = cabling };
	int rc;

	*fabricp = NULL;
	if (!lacks_anything(cabling))
		return 0;
	state.builder = nli_builder_new();
	state.taken = NLI_NEW(struct nli_port_set, cabling->nodes.count);
	if (state.builder && state.taken) {
		nli_builder_set_name(state.builder, nli_fabric_name(cabling->fabric));
		nli_builder_set_devices(state.builder, devices);
		add_cables(&state);
		rc = nli_builder_finish(state.builder, fabricp, err);
	} else {
		rc = nli_fail_memory(err);
	}
	nli_builder_free(state.builder);
	free(state.taken);
	return rc;
}

/* Per node of a fabric: the expected one that has its GUID, or NLI_NONE. NULL without memory. */
static uint32_t *match_nodes(const struct nli_cabling *cabling, const struct netloc_fabric *fabric)
{
	uint32_t *expected = nli_indices_new(nli_node_count(fabric));

	for (uint32_t i = 0; expected && i < cabling->nodes.count; i++) {
		uint32_t node = nli_find_node(fabric, cabling->nodes.items[i].guid);

		if (node != NLI_NONE)
			expected[node] = i;
	}
	return expected;
}

static const struct nli_namesake *namesake_of(const struct nli_cabling *cabling, uint32_t expected)
{
	return &nli_end_node(cabling, (struct nli_expected_end){ .node = expected })->namesake;
}

/* What most of its switches remember; of equals, the first one's. Its GUID is 0 if none does. */
static struct nli_namesake vote(const struct nli_group *group, const struct nli_cabling *cabling,
				const uint32_t *expected)
{
	struct nli_namesake best = { 0 };
	size_t most = 0;

	NLI_EACH(node, &group->switches) {
		const struct nli_namesake *own = namesake_of(cabling, expected[*node]);
		size_t votes = 0;

		if (!own->guid || own->guid == best.guid)
			continue;
		NLI_EACH(other, &group->switches)
			votes += namesake_of(cabling, expected[*other])->guid == own->guid;
		if (votes > most) {
			most = votes;
			best = *own;
		}
	}
	return best;
}

static bool has_switch(const struct nli_group *group, uint64_t guid)
{
	NLI_EACH(node, &group->switches)
		if (nli_node(group->fabric, *node)->guid == guid)
			return true;
	return false;
}

/* Of the parts of a group that was split, that with the namesake keeps it, or else the first. */
static bool may_take(const struct nli_groups *groups, const struct nli_group *group,
		     const struct nli_namesake *namesake)
{
	if (has_switch(group, namesake->guid))
		return true;
	NLI_EACH(other, &groups->all)
		if (other != group && other->fabric == group->fabric &&
		    ((other < group && other->namesake.guid == namesake->guid) ||
		     has_switch(other, namesake->guid)))
			return false;
	return true;
}

int nli_namesakes_apply(struct nli_groups *groups, const struct netloc_fabric *fabric,
			const struct nli_cabling *cabling)
{
	uint32_t *expected = match_nodes(cabling, fabric);

	if (!expected)
		return -ENOMEM;
	NLI_EACH(group, &groups->all) {
		struct nli_namesake namesake = { 0 };
		uint32_t node;

		if (group->fabric == fabric)
			namesake = vote(group, cabling, expected);
		if (!namesake.guid || !may_take(groups, group, &namesake))
			continue;
		/* A switch that the admin renames takes its group along. */
		node = nli_find_node(fabric, namesake.guid);
		if (node != NLI_NONE && nli_node(fabric, node)->naming != NLI_NAMING_GUID)
			namesake.name = nli_node_name(fabric, node);
		group->namesake = namesake;
	}
	free(expected);
	return 0;
}

/* A fault may split a group for a while, so what a switch remembers is never replaced. */
void nli_namesakes_record(struct nli_cabling *cabling, const struct netloc_fabric *fabric)
{
	struct netloc_fabric *alone = (struct netloc_fabric *)fabric;
	uint32_t *expected = match_nodes(cabling, fabric);
	struct nli_groups groups = { 0 };

	if (!expected ||
	    nli_groups_build(&groups, &(struct netloc_snapshot){ { &alone, 1, 1 } }) < 0 ||
	    nli_namesakes_apply(&groups, fabric, cabling) < 0)
		cabling->failed = true;
	for (size_t i = 0; i < groups.all.count && !cabling->failed; i++) {
		const struct nli_group *group = &groups.all.items[i];
		struct nli_namesake namesake = { group->namesake.guid,
						 nli_cabling_text(cabling, group->namesake.name) };

		NLI_EACH(node, &group->switches) {
			uint64_t old = namesake_of(cabling, expected[*node])->guid;

			if (expected[*node] != NLI_NONE && (!old || old == namesake.guid))
				cabling->nodes.items[expected[*node]].namesake = namesake;
		}
	}
	nli_groups_release(&groups);
	free(expected);
}
