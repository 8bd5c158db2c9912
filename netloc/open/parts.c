/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/open/parts.h"

#include <stdlib.h>

#include "netloc/builder/aliases.h"
#include "netloc/util/array.h"

struct part_guid {
	uint64_t guid;
	uint32_t part;
};

struct guid_list {
	NLI_ARRAY(struct part_guid) all;
	uint32_t part; /* whose GUIDs are being added */
	uint32_t part_count; /* of those that have nodes */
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

static void add_guid(uint64_t guid, void *arg)
{
	struct guid_list *guids = arg;

	guids->failed |= NLI_PUSH(&guids->all, (struct part_guid){ guid, guids->part }) < 0;
}

/* Two adapters that are cabled to each other are a fabric too, known by their ports. */
static void add_marks(const struct nli_part *part, struct guid_list *guids)
{
	size_t before = guids->all.count;

	if (part->builder)
		nli_builder_each_switch(part->builder, add_guid, guids);
	for (uint32_t i = 0; part->fabric && i < nli_node_count(part->fabric); i++)
		if (nli_is_switch(part->fabric, i))
			add_guid(nli_node(part->fabric, i)->guid, guids);
	if (guids->all.count > before)
		return;
	if (part->builder)
		nli_builder_each_port_guid(part->builder, add_guid, guids);
	for (uint32_t i = 0; part->fabric && i < nli_port_count(part->fabric); i++)
		if (nli_port(part->fabric, i)->guid)
			add_guid(nli_port(part->fabric, i)->guid, guids);
}

static int compare_guids(const void *a, const void *b)
{
	return NLI_ORDER(((const struct part_guid *)a)->guid, ((const struct part_guid *)b)->guid);
}

/* For each part the first of its fabric, as disjoint sets; NULL without memory. */
static uint32_t *group_new(const struct nli_parts *parts)
{
	uint32_t *sets = NLI_NEW(uint32_t, parts->all.count);
	struct guid_list guids = { .failed = !sets };
	const struct part_guid *all;

	for (; sets && guids.part < parts->all.count; guids.part++) {
		sets[guids.part] = guids.part;
		if (parts->all.count > 1)
			add_marks(&parts->all.items[guids.part], &guids);
	}
	all = guids.all.items;
	NLI_SORT(&guids.all, compare_guids);
	for (size_t i = 1; sets && i < guids.all.count; i++)
		if (all[i].guid == all[i - 1].guid)
			nli_set_join(sets, all[i].part, all[i - 1].part);
	free(guids.all.items);
	if (!guids.failed)
		return sets;
	free(sets);
	return NULL;
}

static void drop_released(struct nli_parts *parts)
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
	drop_released(parts);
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
	drop_released(parts);
	free(sets);
	return 0;
}

/* The GUIDs of all nodes and ports, sorted. */
static int list_guids(struct nli_parts *parts, struct guid_list *known, struct netloc_error *err)
{
	for (; known->part < parts->all.count; known->part++) {
		struct nli_part *part = &parts->all.items[known->part];
		int rc = part->adds ? 0 : nli_part_unbuild(part, err);

		if (rc < 0)
			return rc;
		nli_builder_each_node_guid(part->builder, add_guid, known);
		nli_builder_each_port_guid(part->builder, add_guid, known);
	}
	NLI_SORT(&known->all, compare_guids);
	return known->failed ? nli_fail_memory(err) : 0;
}

/* Where the GUIDs that an addition names are. */
struct search {
	const struct guid_list *known;
	NLI_ARRAY(uint32_t) parts; /* one for each GUID and part that has it */
	uint64_t stranger; /* one that is in none */
	bool failed;
};

/* An adapter with two ports may be in two fabrics, so every part that has the GUID gets a vote. */
static void search_guid(uint64_t guid, void *arg)
{
	struct search *search = arg;
	const struct part_guid key = { .guid = guid }, *first = search->known->all.items;
	const struct part_guid *end = first + search->known->all.count;
	const struct part_guid *found =
		bsearch(&key, first, search->known->all.count, sizeof(key), compare_guids);
	uint32_t voted = NLI_NONE;

	if (!found)
		search->stranger = guid;
	while (found && found > first && found[-1].guid == guid)
		found--;
	for (; found && found < end && found->guid == guid; found++) {
		if (found->part != voted)
			search->failed |= NLI_PUSH(&search->parts, found->part) < 0;
		voted = found->part;
	}
}

static int add_to_fabric(struct nli_parts *parts, const struct guid_list *known,
			 struct nli_part *addition, struct netloc_error *err)
{
	struct search search = { .known = known };
	uint32_t target;
	int rc = 0;

	if (known->all.count)
		nli_builder_each_owner_guid(addition->builder, search_guid, &search);
	nli_builder_set_line(addition->builder, 0);
	if (!known->all.count)
		nli_builder_fail(
			addition->builder, -ENODATA,
			"this is %s; give a topology with it, such as ibnetdiscover's output",
			addition->adds);
	else if (search.stranger && !search.parts.count)
		nli_builder_fail(addition->builder, -ENODATA,
				 "none of its ports is in the topology; is it of another fabric?");
	else if (search.stranger)
		nli_builder_add_gap(
			addition->builder, 0, NLI_NONE,
			"%s is here, but not in the topology; are they from the same day?",
			nli_guid_hex(search.stranger).text);
	rc = search.failed ? nli_fail_memory(err) : nli_builder_status(addition->builder, err);
	if (!rc && search.parts.count) {
		target = nli_commonest(search.parts.items, search.parts.count);
		nli_builder_resolve_ports(addition->builder, parts->all.items[target].builder);
		rc = join(&parts->all.items[target], addition, err);
	} else if (!rc) {
		/* It names no port. Of several fabrics, only a gap is worth giving to any. */
		target = known->all.items->part;
		if (known->part_count == 1 || nli_builder_found_gaps(addition->builder))
			rc = join(&parts->all.items[target], addition, err);
	}
	free(search.parts.items);
	return rc;
}

static int join_additions(struct nli_parts *parts, struct netloc_error *err)
{
	struct guid_list known = { 0 };
	int rc = 0;

	NLI_EACH(part, &parts->all)
		known.part_count += !part->adds;
	if (known.part_count < parts->all.count)
		rc = list_guids(parts, &known, err);
	for (size_t i = 0; i < parts->all.count && !rc; i++) {
		if (!parts->all.items[i].adds)
			continue;
		rc = add_to_fabric(parts, &known, &parts->all.items[i], err);
		release_part(&parts->all.items[i]);
	}
	drop_released(parts);
	free(known.all.items);
	return rc;
}

int nli_parts_join(struct nli_parts *parts, struct netloc_error *err)
{
	int rc = drop_inferred(parts, err);

	if (!rc)
		rc = merge_parts(parts, join, err);
	return rc < 0 ? rc : join_additions(parts, err);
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
