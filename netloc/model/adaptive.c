/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * On a tree, a subnet manager puts in a group every port on a shortest path that goes up and then
 * down. Where there is no such path, as between two spines or on a torus, any shortest one is
 * taken.
 */
#include "netloc/model/adaptive.h"

#include <stdlib.h>

#include "netloc/model/attributes.h"

enum direction { DOWN, UP, ANY };

bool nli_adaptive_is_modelled(const struct netloc_fabric *fabric, uint32_t node)
{
	uint64_t is_on;

	if (nli_has_ar_groups(fabric))
		return false;
	/* Beside switches that have it on, one that has it off follows its table. */
	return !nli_is_adaptive(fabric) || !nli_node(fabric, node)->table_size ||
	       !nli_attribute_get(fabric, NLI_ATTRIBUTE(ADAPTIVE), node, &is_on) || is_on;
}

int nli_adaptive_init(struct nli_routing *routing)
{
	NLI_EACH_NODE(routing->fabric, node)
		if (nli_is_switch(routing->fabric, node))
			routing->is_by_lid |= !nli_adaptive_is_modelled(routing->fabric, node);
	routing->directions = NLI_NEW(uint8_t, nli_node_count(routing->fabric));
	return routing->directions ? 0 : -ENOMEM;
}

static inline bool leads(const struct nli_node *from, const struct nli_node *to,
			 enum direction direction)
{
	if (direction == DOWN)
		return nli_is_above(from, to);
	return direction == ANY || nli_is_above(to, from);
}

/* Add the switches that send to this one in a direction, unless they have a better way. */
static void add_senders(struct nli_routing *routing, uint32_t node, enum direction direction)
{
	const struct netloc_fabric *fabric = routing->fabric;
	const struct nli_node *records = nli_items(fabric, NLI_SECTION_NODES);
	struct nli_distances *distances = &routing->distances;
	uint32_t *restrict depths = distances->depth;
	uint32_t depth = depths[node] + 1, nodes = nli_node_count(fabric);

	NLI_EACH_PORT(fabric, node, port) {
		uint32_t sender = nli_next_switch(fabric, port);

		/* Most have been reached, so that is asked before their records are read. */
		if (sender >= nodes || depths[sender] <= depth ||
		    !leads(&records[sender], &records[node], direction))
			continue;
		if (depths[sender] == NLI_NONE)
			distances->queue[distances->count++] = sender;
		else if (routing->directions[sender] != direction)
			continue;
		depths[sender] = depth;
		routing->directions[sender] = (uint8_t)direction;
	}
}

void nli_adaptive_search(struct nli_routing *routing)
{
	const struct netloc_fabric *fabric = routing->fabric;
	struct nli_distances *distances = &routing->distances;

	if (nli_has_ar_groups(fabric) || !nli_is_switch(fabric, routing->last_switch))
		return;
	distances->queue[distances->count++] = routing->last_switch;
	distances->depth[routing->last_switch] = 1;
	routing->directions[routing->last_switch] = DOWN;
	for (uint32_t i = 0; i < distances->count; i++)
		add_senders(routing, distances->queue[i], DOWN);
	/* From the top, so that a switch knows its distance before those below it ask. */
	for (unsigned tier = nli_summary(fabric)->tiers; tier-- > 1;)
		for (uint32_t i = 0; i < distances->count; i++)
			if (nli_node(fabric, distances->queue[i])->tier == tier)
				add_senders(routing, distances->queue[i], UP);
	if (distances->count == nli_summary(fabric)->nodes_of_kind[NLI_KIND_SWITCH])
		return;
	for (uint32_t i = 0; i < distances->count; i++)
		add_senders(routing, distances->queue[i], ANY);
}

bool nli_adaptive_allows(const struct nli_routing *routing, uint32_t node, uint32_t next)
{
	enum direction direction = routing->directions[node];

	return routing->distances.depth[next] < routing->distances.depth[node] &&
	       leads(nli_node(routing->fabric, node), nli_node(routing->fabric, next), direction) &&
	       (direction != DOWN || routing->directions[next] == DOWN) &&
	       (direction == ANY || routing->directions[next] != ANY);
}

bool nli_adaptive_turns_up(const struct nli_routing *routing, uint32_t node)
{
	return nli_summary(routing->fabric)->tiers && routing->directions[node] == ANY &&
	       nli_adaptive_is_modelled(routing->fabric, node);
}
