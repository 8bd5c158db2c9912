/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/cabling/expected.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "netloc/model/route.h"

struct absent_key {
	const char *name, *device;
	uint32_t index;
};

int nli_cabling_init(struct nli_cabling *cabling, const struct netloc_fabric *fabric)
{
	*cabling =
		(struct nli_cabling){ fabric, .of_nodes = nli_indices_new(nli_node_count(fabric)) };
	return cabling->of_nodes ? 0 : -ENOMEM;
}

void nli_cabling_release(struct nli_cabling *cabling)
{
	tdestroy(cabling->absent, free);
	NLI_EACH(memory, &cabling->kept)
		free(*memory);
	free(cabling->kept.items);
	free(cabling->nodes.items);
	free(cabling->cables.items);
	free(cabling->plan_faults.items);
	free(cabling->of_nodes);
}

const char *nli_cabling_text(struct nli_cabling *cabling, const char *text)
{
	char *copy = *text ? strdup(text) : NULL;

	if (copy && !NLI_PUSH(&cabling->kept, copy))
		return copy;
	cabling->failed |= *text;
	free(copy);
	return "";
}

static int compare_keys(const void *first, const void *second)
{
	const struct absent_key *a = first, *b = second;
	int order = strcasecmp(a->name, b->name);

	return order ? order : strcasecmp(a->device, b->device);
}

/* Of two with one label, the first is found. */
static void list_absent(struct nli_cabling *cabling, uint32_t index)
{
	const struct nli_expected_node *node = &cabling->nodes.items[index];
	struct absent_key *key = malloc(sizeof(*key)), **found = NULL;

	if (key) {
		*key = (struct absent_key){ node->name, node->device, index };
		found = tsearch(key, &cabling->absent, compare_keys);
	}
	cabling->failed |= !found;
	if (!found || *found != key)
		free(key);
}

uint32_t nli_cabling_add_node(struct nli_cabling *cabling, struct nli_expected_node node)
{
	uint32_t index = (uint32_t)cabling->nodes.count;

	node.name = nli_cabling_text(cabling, node.name);
	node.device = nli_cabling_text(cabling, node.device);
	if (node.former_name)
		node.former_name = nli_cabling_text(cabling, node.former_name);
	if (node.namesake.guid)
		node.namesake.name = nli_cabling_text(cabling, node.namesake.name);
	cabling->failed |= NLI_PUSH(&cabling->nodes, node) < 0;
	if (cabling->failed)
		return NLI_NONE;
	if (node.node == NLI_NONE)
		list_absent(cabling, index);
	else
		cabling->of_nodes[node.node] = index;
	return index;
}

struct nli_expected_node nli_expected_node_of(const struct netloc_fabric *fabric, uint32_t node)
{
	const struct nli_node *record = nli_node(fabric, node);

	return (struct nli_expected_node){
		.guid = record->guid,
		.system_guid = record->system_guid,
		.name = nli_node_name(fabric, node),
		.device = nli_string(fabric, record->device),
		.node = NLI_NONE,
		.kind = record->kind,
		.tier = record->tier,
	};
}

uint32_t nli_cabling_present(struct nli_cabling *cabling, uint32_t node)
{
	struct nli_expected_node expected = nli_expected_node_of(cabling->fabric, node);

	if (cabling->of_nodes[node] != NLI_NONE)
		return cabling->of_nodes[node];
	expected.node = node;
	return nli_cabling_add_node(cabling, expected);
}

uint32_t nli_cabling_find_absent(const struct nli_cabling *cabling, const char *name,
				 const char *device)
{
	const struct absent_key key = { name, device, 0 };
	struct absent_key *const *found = tfind(&key, &cabling->absent, compare_keys);

	if (!found || cabling->nodes.items[(*found)->index].node != NLI_NONE)
		return NLI_NONE;
	return (*found)->index;
}

uint32_t nli_cabling_absent(struct nli_cabling *cabling, struct nli_expected_node node)
{
	uint32_t found = nli_cabling_find_absent(cabling, node.name, node.device);

	node.node = NLI_NONE;
	return found != NLI_NONE ? found : nli_cabling_add_node(cabling, node);
}

void nli_cabling_rename(struct nli_cabling *cabling, uint32_t index, const char *name)
{
	struct nli_expected_node *node = &cabling->nodes.items[index];
	const struct absent_key old = { node->name, node->device, index };
	struct absent_key *const *found = tfind(&old, &cabling->absent, compare_keys);

	if (found && (*found)->index == index) {
		struct absent_key *key = *found;

		tdelete(key, &cabling->absent, compare_keys);
		free(key);
	}
	node->name = name;
	if (node->node == NLI_NONE)
		list_absent(cabling, index);
}

void nli_cabling_add_cable(struct nli_cabling *cabling, struct nli_expected_cable cable)
{
	const struct nli_expected_end first = cable.ends[0];

	if (nli_end_node(cabling, cable.ends[1])->kind == NLI_KIND_ADAPTER &&
	    nli_end_node(cabling, first)->kind != NLI_KIND_ADAPTER) {
		cable.ends[0] = cable.ends[1];
		cable.ends[1] = first;
	}
	cabling->failed = cabling->failed || NLI_PUSH(&cabling->cables, cable) < 0;
}

bool nli_is_expectable(const struct netloc_fabric *fabric, uint32_t port)
{
	return nli_is_first_end(fabric, port) && nli_port(fabric, port)->peer != port &&
	       nli_node(fabric, nli_port(fabric, port)->node)->kind != NLI_KIND_AGGREGATION &&
	       nli_node(fabric, nli_peer_node(fabric, port))->kind != NLI_KIND_AGGREGATION;
}

bool nli_is_plannable(const struct netloc_fabric *fabric, uint32_t port)
{
	const struct nli_node *near = nli_node(fabric, nli_port(fabric, port)->node);
	const struct nli_node *far = nli_node(fabric, nli_peer_node(fabric, port));

	if (!nli_is_expectable(fabric, port))
		return false;
	/* A switch's own router is inside it too. */
	if (near->kind == NLI_KIND_ROUTER &&
	    nli_ends_with(nli_string(fabric, near->description), "/RT"))
		return false;
	return near == far || near->chassis == NLI_NONE || near->chassis != far->chassis;
}

/* A switch that hangs on a leaf, or on a director's line card, has no other way to the fabric. */
static bool is_leaf_with_uplink(const struct netloc_fabric *fabric, uint32_t node)
{
	if (nli_node(fabric, node)->tier || nli_node(fabric, node)->chassis != NLI_NONE)
		return false;
	NLI_EACH_PORT(fabric, node, port)
		if (nli_is_uplink(fabric, port))
			return true;
	return false;
}

bool nli_joins_leaves(const struct netloc_fabric *fabric, uint32_t port)
{
	uint32_t near = nli_port(fabric, port)->node, far = nli_peer_node(fabric, port);

	return near != far && !nli_node(fabric, far)->tier && is_leaf_with_uplink(fabric, near) &&
	       is_leaf_with_uplink(fabric, far);
}

bool nli_is_stray(const struct netloc_fabric *fabric, uint32_t port)
{
	uint32_t near = nli_port(fabric, port)->node;

	return nli_joins_leaves(fabric, port) ||
	       (nli_is_switch(fabric, near) && nli_peer_node(fabric, port) == near);
}

const struct nli_expected_node *nli_end_node(const struct nli_cabling *cabling,
					     struct nli_expected_end end)
{
	static const struct nli_expected_node blank = {
		.name = "", .device = "", .node = NLI_NONE, .tier = NLI_NO_TIER
	};

	return end.node < cabling->nodes.count ? &cabling->nodes.items[end.node] : &blank;
}

uint32_t nli_end_port(const struct nli_cabling *cabling, struct nli_expected_end end)
{
	if (!end.number)
		return NLI_NONE;
	return nli_node_port(nli_node(cabling->fabric, nli_end_node(cabling, end)->node),
			     end.number);
}

struct nli_label nli_expected_label(const struct nli_expected_node *node)
{
	return nli_label("%s%s%s", node->name, *node->device ? ":" : "", node->device);
}

struct nli_label nli_expected_port_label(const struct nli_expected_node *node, unsigned number)
{
	if (number <= (node->kind != NLI_KIND_SWITCH))
		return nli_expected_label(node);
	return nli_label("%s:%u", nli_expected_label(node).text, number);
}

struct nli_label nli_end_label(const struct nli_cabling *cabling, struct nli_expected_end end)
{
	const struct nli_expected_node *node = nli_end_node(cabling, end);
	uint32_t port = nli_end_port(cabling, end);

	if (port != NLI_NONE)
		return nli_port_label(cabling->fabric, port);
	return nli_expected_port_label(node, end.number);
}

bool nli_cable_is_present(const struct nli_cabling *cabling, const struct nli_expected_cable *cable)
{
	uint32_t far = nli_end_port(cabling, cable->ends[1]);

	return far != NLI_NONE &&
	       nli_port(cabling->fabric, nli_end_port(cabling, cable->ends[0]))->peer == far;
}

bool nli_cable_has_slowed(const struct nli_cabling *cabling, const struct nli_expected_cable *cable)
{
	return nli_cable_is_present(cabling, cable) &&
	       nli_cable_mbps(cabling->fabric, nli_end_port(cabling, cable->ends[0])) <
		       nli_rate_mbps(cable->lanes, cable->speed);
}
