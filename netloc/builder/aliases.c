/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Some formats know an adapter only by the GUIDs of its ports. Such a GUID stands for the node,
 * unless another fact gives the node's own, or shows that two of them are one adapter.
 */
#include "netloc/builder/aliases.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/builder/description.h"
#include "netloc/builder/draft.h"

struct alias {
	uint64_t port_guid;
	uint64_t node_guid;
	const char *description;
	uint8_t number;
	bool settled;
	bool is_certain; /* a source that has node GUIDs settled it */
	bool has_planes; /* several ports have this GUID */
};

struct aliases {
	struct alias *items;
	size_t count;
	const char **files; /* that know adapters only so; the GUIDs of others are left alone */
	size_t file_count;
};

static int compare_port_guids(const void *a, const void *b)
{
	return NLI_ORDER(((const struct alias *)a)->port_guid,
			 ((const struct alias *)b)->port_guid);
}

static struct alias *find(const struct aliases *aliases, uint64_t port_guid)
{
	const struct alias key = { .port_guid = port_guid };

	return bsearch(&key, aliases->items, aliases->count, sizeof(key), compare_port_guids);
}

/* It matters in ibsim, where one adapter's port can have the GUID of the next adapter. */
static bool is_by_port(const struct aliases *aliases, const struct nli_file_line *where)
{
	for (size_t i = aliases->file_count; i--;)
		if (aliases->files[i] == where->file)
			return true;
	return false;
}

static void collect(struct nli_builder *builder, struct aliases *aliases)
{
	size_t count = 0;

	NLI_EACH(input, &builder->nodes)
		count += input->fact.by_port;
	aliases->items = count ? NLI_BUILDER_NEW(builder, struct alias, count) : NULL;
	aliases->files = count ? NLI_BUILDER_NEW(builder, const char *, count) : NULL;
	if (!aliases->items || !aliases->files)
		return;
	for (size_t i = 0, n = 0; i < builder->nodes.count; i++) {
		const struct nli_node_fact *fact = &builder->nodes.items[i].fact;

		if (!fact->by_port)
			continue;
		aliases->items[n++] = (struct alias){ .port_guid = fact->guid,
						      .node_guid = fact->guid,
						      .description = fact->description };
		if (!is_by_port(aliases, &builder->nodes.items[i].where))
			aliases->files[aliases->file_count++] = builder->nodes.items[i].where.file;
	}
	qsort(aliases->items, count, sizeof(struct alias), compare_port_guids);
	for (size_t i = 0; i < count; i++)
		if (!i || aliases->items[i].port_guid != aliases->items[i - 1].port_guid)
			aliases->items[aliases->count++] = aliases->items[i];
}

static void learn_from_ports(const struct nli_builder *builder, const struct aliases *aliases)
{
	NLI_EACH(input, &builder->ports) {
		const struct nli_port_fact *fact = &input->fact;
		struct alias *alias = find(aliases, fact->guid);

		if (!alias)
			continue;
		alias->has_planes |= alias->number && alias->number != fact->number;
		alias->number = fact->number;
		if (!alias->is_certain && fact->node_guid != fact->guid) {
			alias->is_certain = !is_by_port(aliases, &input->where);
			alias->node_guid = fact->node_guid;
			alias->settled = true;
		}
	}
}

/* GUIDs count up with port numbers, by 8 on Connect-IB. Factory descriptions prove less. */
static bool are_in_step(const struct alias *before, const struct alias *alias)
{
	uint64_t step = alias->port_guid - before->port_guid;

	return step == (uint64_t)(alias->number - before->number) ||
	       (step <= 16 && *nli_description_host(alias->description, NULL).name);
}

/* The ports of one adapter share its description. */
static void join_siblings(const struct aliases *aliases)
{
	for (size_t i = 1; i < aliases->count; i++) {
		const struct alias *before = &aliases->items[i - 1];
		struct alias *alias = &aliases->items[i];

		if (alias->has_planes || before->has_planes)
			continue;
		if (!alias->settled && before->number && alias->number > before->number &&
		    !strcmp(alias->description, before->description) && are_in_step(before, alias))
			alias->node_guid = before->node_guid;
	}
}

static void resolve(const struct aliases *aliases, uint64_t *guid)
{
	const struct alias *alias = find(aliases, *guid);

	if (alias)
		*guid = alias->node_guid;
}

static int compare_guids(const void *a, const void *b)
{
	return NLI_ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* Some of these formats cannot tell a router from an adapter either. */
static void find_routers(struct nli_builder *builder)
{
	uint64_t *routers = NLI_BUILDER_NEW(builder, uint64_t, builder->nodes.count);
	size_t count = 0;

	if (!routers)
		return;
	NLI_EACH(input, &builder->nodes)
		if (input->fact.kind == NLI_KIND_ROUTER)
			routers[count++] = input->fact.guid;
	nli_sort(routers, count, sizeof(*routers), compare_guids);
	NLI_EACH(input, &builder->nodes)
		if (input->fact.by_port &&
		    bsearch(&input->fact.guid, routers, count, sizeof(*routers), compare_guids))
			input->fact.kind = NLI_KIND_ROUTER;
}

void nli_draft_aliases(struct nli_draft *draft)
{
	struct nli_builder *builder = draft->builder;
	struct aliases aliases = { 0 };

	collect(builder, &aliases);
	if (!aliases.count)
		return;
	learn_from_ports(builder, &aliases);
	/* One port's GUID may stand for another's, and that for their node's. */
	for (size_t i = 0; i < aliases.count; i++)
		if (!aliases.items[i].is_certain)
			resolve(&aliases, &aliases.items[i].node_guid);
	join_siblings(&aliases);
	NLI_EACH(input, &builder->nodes)
		if (is_by_port(&aliases, &input->where))
			resolve(&aliases, &input->fact.guid);
	NLI_EACH(input, &builder->ports) {
		if (!is_by_port(&aliases, &input->where))
			continue;
		resolve(&aliases, &input->fact.node_guid);
		resolve(&aliases, &input->fact.peer_guid);
	}
	NLI_EACH(value, &builder->values)
		resolve(&aliases, &value->node_guid);
	NLI_EACH(gap, &builder->gaps)
		resolve(&aliases, &gap->guid);
	find_routers(builder);
}

void nli_builder_resolve_ports(struct nli_builder *builder, const struct nli_builder *topology)
{
	struct aliases aliases = { .items = NLI_NEW(struct alias, topology->ports.count) };

	if (!nli_builder_check_alloc(builder, aliases.items))
		return;
	NLI_EACH(input, &topology->ports)
		if (input->fact.guid && input->fact.guid != input->fact.node_guid)
			aliases.items[aliases.count++] =
				(struct alias){ .port_guid = input->fact.guid,
						.node_guid = input->fact.node_guid };
	qsort(aliases.items, aliases.count, sizeof(struct alias), compare_port_guids);
	NLI_EACH(input, &builder->counters)
		resolve(&aliases, &input->node_guid);
	NLI_EACH(value, &builder->values)
		resolve(&aliases, &value->node_guid);
	free(aliases.items);
}

void nli_builder_each_node_guid(const struct nli_builder *builder, nli_guid_fn *visit, void *arg)
{
	NLI_EACH(input, &builder->nodes)
		visit(input->fact.guid, arg);
}

void nli_builder_each_port_guid(const struct nli_builder *builder, nli_guid_fn *visit, void *arg)
{
	NLI_EACH(input, &builder->ports)
		if (input->fact.guid)
			visit(input->fact.guid, arg);
}

void nli_builder_each_owner_guid(const struct nli_builder *builder, nli_guid_fn *visit, void *arg)
{
	NLI_EACH(input, &builder->counters)
		visit(input->node_guid, arg);
	NLI_EACH(input, &builder->values)
		if (input->node_guid)
			visit(input->node_guid, arg);
}
