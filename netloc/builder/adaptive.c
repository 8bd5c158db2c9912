/* SPDX-License-Identifier: BSD-3-Clause */
/* Adaptive routing: each switch's groups, the group of each table entry, and whether it is on. */
#include <stdlib.h>

#include "netloc/builder/draft.h"

static int compare_groups(const void *a, const void *b)
{
	const struct nli_ar_group *x = a, *y = b;

	return NLI_ORDER_2(x->node, y->node, x->number, y->number);
}

/* Every group that was given, each once. Returns how many there are. */
static size_t merge_groups(const struct nli_draft *draft, struct nli_ar_group *groups)
{
	size_t count = 0, merged = 0;

	NLI_EACH(input, &draft->builder->groups) {
		uint32_t node = nli_draft_find_node(draft, input->guid);

		if (node != NLI_NONE && draft->nodes[node].table_size &&
		    input->number != NLI_NO_GROUP)
			groups[count++] =
				(struct nli_ar_group){ node, input->number, input->ports };
	}
	nli_sort(groups, count, sizeof(*groups), compare_groups);
	for (size_t i = 0; i < count; i++) {
		if (!merged || compare_groups(&groups[i], &groups[merged - 1]))
			groups[merged++] = groups[i];
		nli_port_set_join(&groups[merged - 1].ports, &groups[i].ports);
	}
	return merged;
}

static void fill(struct nli_draft *draft, const struct nli_lid_groups_input *run,
		 const struct nli_ar_group *given, size_t given_count)
{
	struct nli_ar_group key = { .node = nli_draft_find_node(draft, run->guid) };
	const struct nli_node *node;
	uint32_t undefined = NLI_NONE;

	if (key.node == NLI_NONE)
		return;
	node = &draft->nodes[key.node];
	for (unsigned i = 0; i < run->count && run->first_lid + i < node->table_size; i++) {
		const struct nli_ar_group *group;

		key.number = run->groups[i];
		if (key.number == NLI_NO_GROUP)
			continue;
		group = bsearch(&key, draft->groups, draft->group_count, sizeof(key),
				compare_groups);
		if (group)
			draft->table_groups[node->table_offset + run->first_lid + i] =
				(uint16_t)(group - draft->groups - node->first_group + 1);
		else if (!bsearch(&key, given, given_count, sizeof(key), compare_groups))
			undefined = key.number;
	}
	draft->builder->where = run->where;
	if (undefined != NLI_NONE)
		nli_builder_add_gap(
			draft->builder, run->guid, NLI_NONE,
			"the table of %s uses adaptive-routing group %u, which is not defined",
			nli_guid_hex(run->guid).text, undefined);
}

/* With an empty group, a switch takes the static port. */
void nli_draft_groups(struct nli_draft *draft)
{
	struct nli_builder *builder = draft->builder;
	struct nli_ar_group *given;
	size_t count;

	if (!builder->groups.count && !builder->lid_groups.count)
		return;
	given = NLI_BUILDER_NEW(builder, struct nli_ar_group, builder->groups.count);
	draft->groups = NLI_BUILDER_NEW(builder, struct nli_ar_group, builder->groups.count);
	draft->table_groups = NLI_BUILDER_NEW(builder, uint16_t, draft->table_bytes);
	if (builder->failure)
		return;
	count = merge_groups(draft, given);
	for (size_t i = 0; i < count; i++)
		if (nli_port_set_next(&given[i].ports, 0) <= NLI_PORT_MAX)
			draft->groups[draft->group_count++] = given[i];
	for (uint32_t i = draft->group_count; i--;)
		draft->nodes[draft->groups[i].node].first_group = i;
	NLI_EACH(run, &builder->lid_groups)
		fill(draft, run, given, count);
}

static bool uses_groups(const struct nli_draft *draft)
{
	for (uint32_t at = 0; draft->group_count && at < draft->table_bytes; at++)
		if (draft->table_groups[at])
			return true;
	return false;
}

/* It is on if one switch has it, and off only if every switch says so. */
void nli_draft_adaptive(struct nli_draft *draft)
{
	uint32_t off = 0, switches = draft->summary.nodes_of_kind[NLI_KIND_SWITCH];
	bool is_on = uses_groups(draft);

	for (uint32_t i = 0; i < draft->value_count; i++) {
		const struct nli_sparse_value *value = &draft->values[i];

		if (value->attribute != NLI_ATTR_ADAPTIVE ||
		    draft->nodes[value->index].kind != NLI_KIND_SWITCH)
			continue;
		is_on |= value->value;
		off += !value->value;
	}
	if (is_on || (off && off == switches))
		nli_field_set(&draft->summary, NLI_ATTRIBUTE(FABRIC_ADAPTIVE), is_on);
}
