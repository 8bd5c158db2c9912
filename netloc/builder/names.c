/* SPDX-License-Identifier: BSD-3-Clause */
/* A name for every node, from the best evidence; no two nodes answer to the same one. */
#include <inttypes.h>
#include <string.h>

#include "netloc/builder/description.h"
#include "netloc/builder/draft.h"

static struct nli_parsed_name read_text(const struct nli_node *node, const char *text,
					const regex_t *pattern)
{
	if (node->kind == NLI_KIND_AGGREGATION)
		return (struct nli_parsed_name){ "", "" };
	if (node->kind == NLI_KIND_ADAPTER)
		return nli_description_host(text, pattern);
	return nli_description_switch(text);
}

static void set_name(struct nli_draft *draft, uint32_t node, const char *name, const char *device,
		     enum nli_naming naming)
{
	bool has_device = draft->nodes[node].kind == NLI_KIND_ADAPTER && nli_is_name(device);

	draft->nodes[node].naming = (uint8_t)naming;
	draft->texts[node].name = nli_builder_copy_text(draft->builder, name, NLI_NAME_MAX);
	draft->texts[node].device =
		nli_builder_copy_text(draft->builder, has_device ? device : "", NLI_NAME_MAX);
}

static void name_by_guid(struct nli_draft *draft, uint32_t node)
{
	struct nli_node *record = &draft->nodes[node];
	struct nli_label name =
		nli_label("%s-%016" PRIx64, nli_kind_names[record->kind], record->guid);

	set_name(draft, node, name.text, "", NLI_NAMING_GUID);
	record->hwloc_file = NLI_HWLOC_NONE;
}

static void name_by_description(struct nli_draft *draft, uint32_t node, const regex_t *pattern)
{
	struct nli_parsed_name parsed =
		read_text(&draft->nodes[node], draft->texts[node].description, pattern);

	draft->nodes[node].hwloc_file = NLI_HWLOC_NONE;
	if (*parsed.name)
		set_name(draft, node, parsed.name, parsed.device, NLI_NAMING_DESCRIPTION);
	else
		name_by_guid(draft, node);
}

static uint32_t find_subject(const struct nli_draft *draft, uint64_t guid)
{
	uint32_t node = nli_draft_find_node(draft, guid);

	/* A port GUID that stands for its node is usually the node's plus the port's number. */
	for (unsigned number = 0; number <= 2 && node == NLI_NONE; number++) {
		uint32_t index = nli_draft_find_port(draft, guid + number);
		const struct nli_port *port = index == NLI_NONE ? NULL : &draft->ports[index];

		if (port && (!number || (port->number == number &&
					 draft->nodes[port->node].guid == port->guid)))
			node = port->node;
	}
	return node;
}

/* Of equal evidence the later counts. Returns the node that it has named, or NLI_NONE. */
static uint32_t apply(struct nli_draft *draft, const struct nli_name_fact *fact)
{
	uint32_t node = find_subject(draft, fact->guid);
	const char *name = fact->name, *device = fact->device;
	struct nli_parsed_name parsed;

	if (node == NLI_NONE || fact->naming < draft->nodes[node].naming)
		return NLI_NONE;
	if (fact->naming == NLI_NAMING_GUID) {
		name_by_guid(draft, node);
		return node;
	}
	if (fact->free_text) {
		parsed = read_text(&draft->nodes[node], name, NULL);
		name = parsed.name;
		/* A description that was void, as a clone's, still gives the device. */
		if (*name && draft->nodes[node].naming == NLI_NAMING_GUID)
			name_by_description(draft, node, draft->builder->host_pattern);
		device = *parsed.device ? parsed.device : draft->texts[node].device;
	}
	if (!nli_is_name(name))
		return NLI_NONE;
	set_name(draft, node, name, device, fact->naming);
	if (draft->nodes[node].kind == NLI_KIND_ADAPTER)
		draft->nodes[node].hwloc_file = fact->hwloc_file;
	return node;
}

static int compare_descriptions(const void *a, const void *b, void *arg)
{
	const struct nli_draft *draft = arg;

	return strcmp(draft->texts[*(const uint32_t *)a].description,
		      draft->texts[*(const uint32_t *)b].description);
}

/*
 * Adapters with the same description get no name from it. But once a map has told some of them
 * apart, it counts for the others again. `nodes` are those that had no name before the map.
 */
static void name_clones(struct nli_draft *draft, uint32_t *nodes, uint32_t count)
{
	nli_sort_with(nodes, count, sizeof(*nodes), compare_descriptions, draft);
	for (uint32_t first = 0, end; first < count; first = end) {
		bool is_mapped = false;

		for (end = first;
		     end < count && !compare_descriptions(&nodes[first], &nodes[end], draft); end++)
			is_mapped |= draft->nodes[nodes[end]].naming == NLI_NAMING_MAP;
		for (uint32_t i = first; is_mapped && i < end; i++)
			if (draft->nodes[nodes[i]].naming == NLI_NAMING_GUID)
				name_by_description(draft, nodes[i], draft->builder->host_pattern);
	}
}

/* By name, then device; among those equal in both, the best evidence comes first. */
static int compare_names(const void *a, const void *b, void *arg)
{
	const struct nli_draft *draft = arg;
	uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
	int order = nli_natural_compare(draft->texts[i].name, draft->texts[j].name);

	if (!order)
		order = nli_natural_compare(draft->texts[i].device, draft->texts[j].device);
	if (!order)
		order = NLI_ORDER(draft->nodes[j].naming, draft->nodes[i].naming);
	return order ? order : NLI_ORDER(i, j);
}

static void add_guid_to_name(struct nli_draft *draft, uint32_t node)
{
	struct nli_label name =
		nli_label("%.46s-%016" PRIx64, draft->texts[node].name, draft->nodes[node].guid);

	set_name(draft, node, name.text, "", draft->nodes[node].naming);
}

static bool same_device(const struct nli_draft *draft, uint32_t a, uint32_t b)
{
	return !strcmp(draft->texts[a].device, draft->texts[b].device);
}

/*
 * Adapters that claim the same device of one host are in different machines, so the claim is void
 * unless one has better evidence. Adapters that name no device may well share a host.
 */
static bool settle_devices(struct nli_draft *draft, const uint32_t *nodes, uint32_t count)
{
	bool changed = false;

	for (uint32_t first = 0, end; first < count; first = end) {
		uint32_t first_void = first;

		for (end = first + 1; end < count && same_device(draft, nodes[first], nodes[end]);)
			end++;
		if (end - first == 1 || !*draft->texts[nodes[first]].device)
			continue;
		/* The admin has made these one host, so their devices must be wrong. */
		while (first_void < end &&
		       draft->nodes[nodes[first_void]].naming == NLI_NAMING_MAP &&
		       draft->nodes[nodes[first + 1]].naming == NLI_NAMING_MAP)
			draft->texts[nodes[first_void++]].device = "";
		first_void +=
			draft->nodes[nodes[first]].naming > draft->nodes[nodes[first + 1]].naming;
		for (uint32_t i = first_void; i < end; i++)
			name_by_guid(draft, nodes[i]);
		changed = true;
	}
	return changed;
}

/* Settle the claims of the nodes that have one name. Returns whether any name changed. */
static bool settle_name(struct nli_draft *draft, const uint32_t *nodes, uint32_t count)
{
	bool changed = false;

	for (uint32_t i = 0; i < count && count > 1; i++) {
		const struct nli_node *node = &draft->nodes[nodes[i]];

		if (node->kind != NLI_KIND_ADAPTER && node->naming != NLI_NAMING_GUID) {
			add_guid_to_name(draft, nodes[i]);
			changed = true;
		}
	}
	return settle_devices(draft, nodes, count) || changed;
}

static bool settle_all_names(struct nli_draft *draft)
{
	uint32_t *order = draft->nodes_by_name;
	bool changed = false;

	nli_sort_with(order, draft->node_count, sizeof(*order), compare_names, draft);
	for (uint32_t first = 0, end; first < draft->node_count; first = end) {
		const char *name = draft->texts[order[first]].name;

		for (end = first + 1;
		     end < draft->node_count && !strcmp(name, draft->texts[order[end]].name);)
			end++;
		changed |= settle_name(draft, order + first, end - first);
	}
	return changed;
}

static void settle(struct nli_draft *draft)
{
	/* A name with a GUID added may, if contrived, be another's again. */
	enum { ROUNDS_MAX = 4 };

	for (int round = 0; round <= ROUNDS_MAX; round++)
		if (!settle_all_names(draft))
			return;
	nli_sort_with(draft->nodes_by_name, draft->node_count, sizeof(uint32_t), compare_names,
		      draft);
}

/* The names that the sources give: stored ones, and otherwise those in the descriptions. */
void nli_draft_names(struct nli_draft *draft)
{
	bool *is_named = NLI_BUILDER_NEW(draft->builder, bool, draft->node_count);

	draft->nodes_by_name = nli_builder_sequence(draft->builder, draft->node_count);
	if (!is_named || !draft->nodes_by_name)
		return;
	NLI_EACH(fact, &draft->builder->names) {
		uint32_t node = fact->free_text ? NLI_NONE : apply(draft, fact);

		if (node != NLI_NONE)
			is_named[node] = true;
		draft->source_names += !fact->free_text;
	}
	for (uint32_t node = 0; node < draft->node_count; node++)
		if (!is_named[node])
			name_by_description(draft, node, NULL);
	settle(draft);
}

/* The admin's go on top: a pattern, a map, hosts' topologies. So a dump and its snapshot agree. */
void nli_draft_rename(struct nli_draft *draft)
{
	const struct nli_builder *builder = draft->builder;
	uint32_t *unnamed = nli_builder_filled(draft->builder, draft->node_count, 0), count = 0;
	size_t skipped = 0;

	if (!unnamed || (!builder->host_pattern && builder->names.count == draft->source_names))
		return;
	for (uint32_t node = 0; node < draft->node_count; node++) {
		const struct nli_node *record = &draft->nodes[node];

		if (record->kind != NLI_KIND_ADAPTER || record->naming > NLI_NAMING_DESCRIPTION)
			continue;
		if (builder->host_pattern)
			name_by_description(draft, node, builder->host_pattern);
		if (record->naming == NLI_NAMING_GUID)
			unnamed[count++] = node;
	}
	NLI_EACH(fact, &builder->names)
		if (fact->free_text || ++skipped > draft->source_names)
			apply(draft, fact);
	name_clones(draft, unnamed, count);
	settle(draft);
}
