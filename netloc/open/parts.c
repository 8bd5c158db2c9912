/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/open/parts.h"

#include <stdlib.h>

#include "netloc/util/array.h"

struct part_switch {
	uint64_t guid;
	uint32_t part;
};

struct switch_list {
	NLI_ARRAY(struct part_switch) all;
	uint32_t part;
	bool failed;
};

static void release_part(struct nli_part *part)
{
	nli_builder_free(part->builder);
	nli_fabric_close(part->fabric);
	*part = (struct nli_part){ 0 };
}

int nli_parts_add(struct nli_parts *parts, struct nli_part part, struct netloc_error *err)
{
	if (!NLI_PUSH(&parts->all, part))
		return 0;
	release_part(&part);
	return nli_fail_memory(err);
}

void nli_parts_release(struct nli_parts *parts)
{
	for (size_t i = 0; i < parts->all.count; i++)
		release_part(&parts->all.items[i]);
	free(parts->all.items);
}

static void add_switch(uint64_t guid, void *arg)
{
	struct switch_list *switches = arg;

	switches->failed |=
		NLI_PUSH(&switches->all, (struct part_switch){ guid, switches->part }) < 0;
}

static void add_switches(const struct nli_part *part, struct switch_list *switches)
{
	if (part->builder)
		nli_builder_each_switch(part->builder, add_switch, switches);
	for (uint32_t i = 0; part->fabric && i < nli_node_count(part->fabric); i++)
		if (nli_is_switch(part->fabric, i))
			add_switch(nli_node(part->fabric, i)->guid, switches);
}

static int compare_guids(const void *a, const void *b)
{
	return NLI_ORDER(((const struct part_switch *)a)->guid,
			 ((const struct part_switch *)b)->guid);
}

static int group_by_switches(const struct nli_parts *parts, uint32_t *sets,
			     struct netloc_error *err)
{
	struct switch_list switches = { 0 };
	const struct part_switch *all;

	for (; switches.part < parts->all.count; switches.part++) {
		sets[switches.part] = switches.part;
		add_switches(&parts->all.items[switches.part], &switches);
	}
	all = switches.all.items;
	NLI_SORT(&switches.all, compare_guids);
	for (size_t i = 1; i < switches.all.count; i++)
		if (all[i].guid == all[i - 1].guid)
			nli_set_join(sets, all[i].part, all[i - 1].part);
	free(switches.all.items);
	return switches.failed ? nli_fail_memory(err) : 0;
}

int nli_part_unbuild(struct nli_part *part, struct netloc_error *err)
{
	if (part->builder)
		return 0;
	part->builder = nli_builder_new();
	if (!part->builder)
		return nli_fail_memory(err);
	nli_builder_add_fabric(part->builder, part->fabric);
	nli_fabric_close(part->fabric);
	part->fabric = NULL;
	return 0;
}

typedef int merge_fn(struct nli_part *first, struct nli_part *part, struct netloc_error *err);

/* Merge each part into the first of its fabric. */
static int merge_parts(struct nli_parts *parts, merge_fn *merge, struct netloc_error *err)
{
	uint32_t *sets = NLI_NEW(uint32_t, parts->all.count);
	int rc = sets ? group_by_switches(parts, sets, err) : nli_fail_memory(err);
	size_t kept = 0;

	for (uint32_t i = 0; i < parts->all.count && !rc; i++) {
		uint32_t first = nli_set_find(sets, i);

		if (first == i)
			continue;
		rc = merge(&parts->all.items[first], &parts->all.items[i], err);
		release_part(&parts->all.items[i]);
	}
	NLI_EACH(part, &parts->all)
		if (part->builder || part->fabric)
			parts->all.items[kept++] = *part;
	parts->all.count = kept;
	free(sets);
	return rc;
}

static int join(struct nli_part *first, struct nli_part *part, struct netloc_error *err)
{
	int rc = nli_part_unbuild(first, err);

	if (!rc)
		rc = nli_part_unbuild(part, err);
	if (rc < 0)
		return rc;
	nli_builder_take_facts(first->builder, part->builder);
	part->builder = NULL;
	return 0;
}

int nli_parts_join(struct nli_parts *parts, struct netloc_error *err)
{
	return merge_parts(parts, join, err);
}

static int keep_larger(struct nli_part *first, struct nli_part *part, struct netloc_error *err)
{
	struct nli_part earlier = *first;

	(void)err;
	if (nli_builder_cabled_ports(part->builder) > nli_builder_cabled_ports(first->builder)) {
		*first = *part;
		*part = earlier;
	}
	return 0;
}

int nli_parts_keep_largest(struct nli_parts *parts, struct netloc_error *err)
{
	return merge_parts(parts, keep_larger, err);
}
