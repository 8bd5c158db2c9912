/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/open/parts.h"

#include <stdlib.h>

#include "netloc/builder/aliases.h"
#include "netloc/util/array.h"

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

void nli_parts_truncate(struct nli_parts *parts, size_t count)
{
	while (parts->all.count > count)
		release_part(&parts->all.items[--parts->all.count]);
}

void nli_parts_release(struct nli_parts *parts)
{
	nli_parts_truncate(parts, 0);
	free(parts->all.items);
}

void nli_part_guids_add(uint64_t guid, void *arg)
{
	struct nli_part_guids *guids = arg;

	guids->failed |= NLI_PUSH(&guids->all, (struct nli_part_guid){ guid, guids->part }) < 0;
}

/* Two adapters that are cabled to each other are a fabric too, known by their ports. */
static void add_marks(const struct nli_part *part, struct nli_part_guids *guids)
{
	size_t before = guids->all.count;

	if (part->builder)
		nli_builder_each_switch(part->builder, nli_part_guids_add, guids);
	for (uint32_t i = 0; part->fabric && i < nli_node_count(part->fabric); i++)
		if (nli_is_switch(part->fabric, i))
			nli_part_guids_add(nli_node(part->fabric, i)->guid, guids);
	if (guids->all.count > before)
		return;
	if (part->builder)
		nli_builder_each_port_guid(part->builder, nli_part_guids_add, guids);
	for (uint32_t i = 0; part->fabric && i < nli_port_count(part->fabric); i++)
		if (nli_port(part->fabric, i)->guid)
			nli_part_guids_add(nli_port(part->fabric, i)->guid, guids);
}

int nli_part_guid_order(const void *a, const void *b)
{
	return NLI_ORDER(((const struct nli_part_guid *)a)->guid,
			 ((const struct nli_part_guid *)b)->guid);
}

/* For each part the first of its fabric, as disjoint sets; NULL without memory. */
static uint32_t *group_new(const struct nli_parts *parts)
{
	uint32_t *sets = NLI_NEW(uint32_t, parts->all.count);
	struct nli_part_guids guids = { .failed = !sets };
	const struct nli_part_guid *all;

	for (; sets && guids.part < parts->all.count; guids.part++) {
		sets[guids.part] = guids.part;
		if (parts->all.count > 1)
			add_marks(&parts->all.items[guids.part], &guids);
	}
	all = guids.all.items;
	NLI_SORT(&guids.all, nli_part_guid_order);
	for (size_t i = 1; sets && i < guids.all.count; i++)
		if (all[i].guid == all[i - 1].guid)
			nli_set_join(sets, all[i].part, all[i - 1].part);
	free(guids.all.items);
	if (!guids.failed)
		return sets;
	free(sets);
	return NULL;
}

void nli_parts_drop_released(struct nli_parts *parts)
{
	size_t kept = 0;

	NLI_EACH(part, &parts->all)
		if (part->builder || part->fabric)
			parts->all.items[kept++] = *part;
	parts->all.count = kept;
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
	uint32_t *sets = group_new(parts);
	int rc = sets ? 0 : nli_fail_memory(err);

	for (uint32_t i = 0; i < parts->all.count && !rc; i++) {
		uint32_t first = nli_set_find(sets, i);

		if (first == i)
			continue;
		rc = merge(&parts->all.items[first], &parts->all.items[i], err);
		release_part(&parts->all.items[i]);
	}
	nli_parts_drop_released(parts);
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

static size_t cabled_ports(const struct nli_part *part)
{
	if (part->builder)
		return nli_builder_cabled_ports(part->builder);
	return (size_t)2 * nli_summary(part->fabric)->cables;
}

/* Of two inferred parts, as in a directory that lacks the better files, one is enough too. */
static bool gives_way(const struct nli_parts *parts, uint32_t *sets, uint32_t index)
{
	size_t own = cabled_ports(&parts->all.items[index]);

	for (uint32_t i = 0; i < parts->all.count; i++) {
		const struct nli_part *other = &parts->all.items[i];

		if (i != index && (other->builder || other->fabric) &&
		    nli_set_find(sets, i) == nli_set_find(sets, index) &&
		    cabled_ports(other) >= NLI_MAX(own, 1))
			return true;
	}
	return false;
}

static int drop_inferred(struct nli_parts *parts, struct netloc_error *err)
{
	uint32_t *sets = NULL;

	for (uint32_t i = 0; i < parts->all.count; i++) {
		if (!parts->all.items[i].is_inferred)
			continue;
		sets = sets ? sets : group_new(parts);
		if (!sets)
			return nli_fail_memory(err);
		if (gives_way(parts, sets, i))
			release_part(&parts->all.items[i]);
	}
	nli_parts_drop_released(parts);
	free(sets);
	return 0;
}

int nli_parts_join(struct nli_parts *parts, struct netloc_error *err)
{
	int rc = drop_inferred(parts, err);

	return rc < 0 ? rc : merge_parts(parts, join, err);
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
