/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/open/additions.h"

#include <stdlib.h>

#include "netloc/builder/aliases.h"

/* The GUIDs of all nodes and ports, sorted. */
static int list_guids(struct nli_parts *parts, struct nli_part_guids *known,
		      struct netloc_error *err)
{
	for (; known->part < parts->all.count; known->part++) {
		struct nli_part *part = &parts->all.items[known->part];
		int rc = part->adds ? 0 : nli_part_unbuild(part, err);

		if (rc < 0)
			return rc;
		nli_builder_each_node_guid(part->builder, nli_part_guids_add, known);
		nli_builder_each_port_guid(part->builder, nli_part_guids_add, known);
	}
	NLI_SORT(&known->all, nli_part_guid_order);
	return known->failed ? nli_fail_memory(err) : 0;
}

/* Where the GUIDs that an addition names are. */
struct search {
	const struct nli_part_guids *known;
	NLI_ARRAY(uint32_t) parts; /* one for each GUID and part that has it */
	uint64_t stranger; /* one that is in none */
	bool failed;
};

/* An adapter with two ports may be in two fabrics, so every part that has the GUID gets a vote. */
static void search_guid(uint64_t guid, void *arg)
{
	struct search *search = arg;
	const struct nli_part_guid key = { .guid = guid }, *first = search->known->all.items;
	const struct nli_part_guid *end = first + search->known->all.count;
	const struct nli_part_guid *found =
		bsearch(&key, first, search->known->all.count, sizeof(key), nli_part_guid_order);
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

/* The part that an addition is of; NLI_NONE if it names no port, or after a failure. */
static uint32_t find_fabric(const struct nli_part_guids *known, const struct nli_part *addition)
{
	struct nli_builder *builder = addition->builder;
	struct search search = { .known = known };
	uint32_t part = NLI_NONE;

	nli_builder_each_owner_guid(builder, search_guid, &search);
	if (search.parts.count)
		part = nli_commonest(search.parts.items, search.parts.count);
	if (search.failed)
		nli_builder_fail(builder, -ENOMEM, "out of memory");
	else if (search.stranger && part == NLI_NONE)
		nli_builder_fail(builder, -ENODATA,
				 "none of its ports is in the topology; is it of another fabric?");
	else if (search.stranger)
		nli_builder_add_gap(
			builder, 0, NLI_NONE,
			"%s is here, but not in the topology; are they from the same day?",
			nli_guid_hex(search.stranger).text);
	free(search.parts.items);
	return part;
}

static int add_to_fabric(struct nli_parts *parts, const struct nli_part_guids *known,
			 size_t fabrics, struct nli_part *addition, struct netloc_error *err)
{
	struct nli_builder *builder = addition->builder;
	uint32_t part = NLI_NONE;
	int rc;

	nli_builder_set_line(builder, 0);
	if (known->all.count)
		part = find_fabric(known, addition);
	else
		nli_builder_fail(
			builder, -ENODATA,
			"this is %s; give a topology with it, such as ibnetdiscover's output",
			addition->adds);
	rc = nli_builder_status(builder, err);
	if (rc < 0)
		return rc;
	/* What names no port may be of any fabric, but its gaps must not be lost. */
	if (part == NLI_NONE && known->all.count &&
	    (fabrics == 1 || nli_builder_found_gaps(builder)))
		part = known->all.items->part;
	if (part == NLI_NONE) {
		nli_builder_free(builder);
	} else {
		nli_builder_resolve_ports(builder, parts->all.items[part].builder);
		nli_builder_take_facts(parts->all.items[part].builder, builder);
	}
	addition->builder = NULL;
	return 0;
}

int nli_additions_join(struct nli_parts *parts, struct netloc_error *err)
{
	struct nli_part_guids known = { 0 };
	size_t fabrics = 0;
	int rc = 0;

	NLI_EACH(part, &parts->all)
		fabrics += !part->adds;
	if (fabrics < parts->all.count)
		rc = list_guids(parts, &known, err);
	for (size_t i = 0; i < parts->all.count && !rc; i++)
		if (parts->all.items[i].adds)
			rc = add_to_fabric(parts, &known, fabrics, &parts->all.items[i], err);
	nli_parts_drop_released(parts);
	free(known.all.items);
	return rc;
}
