/* SPDX-License-Identifier: BSD-3-Clause */
/* Which switches are the chips of one box. */
#include "netloc/builder/draft.h"

static int compare_systems(const void *a, const void *b, void *draft)
{
	const struct nli_node *nodes = ((const struct nli_draft *)draft)->nodes;
	uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;

	if (nodes[i].system_guid != nodes[j].system_guid)
		return NLI_ORDER(nodes[i].system_guid, nodes[j].system_guid);
	return NLI_ORDER(i, j);
}

/* The chips of a director share its system image GUID. */
void nli_draft_chassis(struct nli_draft *draft)
{
	uint32_t *switches = NLI_BUILDER_NEW(draft->builder, uint32_t, draft->node_count),
		 count = 0;

	if (!switches)
		return;
	for (uint32_t i = 0; i < draft->node_count; i++)
		if (draft->nodes[i].kind == NLI_KIND_SWITCH && draft->nodes[i].system_guid)
			switches[count++] = i;
	nli_sort(switches, count, sizeof(*switches), compare_systems, draft);
	for (uint32_t i = 1; i < count; i++) {
		struct nli_node *before = &draft->nodes[switches[i - 1]];
		struct nli_node *node = &draft->nodes[switches[i]];

		if (node->system_guid != before->system_guid)
			continue;
		if (before->chassis == NLI_NONE)
			before->chassis = switches[i - 1];
		node->chassis = before->chassis;
	}
}
