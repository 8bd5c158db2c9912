/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/open/parts.h"

#include <stdlib.h>

#include "netloc/util/disjoint-sets.h"

struct sighting {
	uint64_t guid;
	uint32_t part;
};

struct sightings {
	NLI_ARRAY(struct sighting) all;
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
	struct nli_part *slot = NLI_APPEND(&parts->all);

	if (!slot) {
		release_part(&part);
		return nli_fail_memory(err);
	}
	*slot = part;
	return 0;
}

void nli_parts_release(struct nli_parts *parts)
{
	for (size_t i = 0; i < parts->all.count; i++)
		release_part(&parts->all.items[i]);
	free(parts->all.items);
}

static void sight(uint64_t guid, void *arg)
{
	struct sightings *sightings = arg;
	struct sighting *slot = NLI_APPEND(&sightings->all);

	sightings->failed |= !slot;
	if (slot)
		*slot = (struct sighting){ guid, sightings->part };
}

static void sight_switches(const struct nli_part *part, struct sightings *sightings)
{
	if (part->builder)
		nli_builder_each_switch(part->builder, sight, sightings);
	for (uint32_t i = 0; part->fabric && i < nli_count(part->fabric, NLI_SECTION_NODES); i++)
		if (nli_is_switch(part->fabric, i))
			sight(nli_node(part->fabric, i)->guid, sightings);
}

static int compare_sightings(const void *a, const void *b, void *unused)
{
	(void)unused;
	return NLI_ORDER(((const struct sighting *)a)->guid, ((const struct sighting *)b)->guid);
}

static bool group_by_switches(const struct nli_parts *parts, uint32_t *sets)
{
	struct sightings sightings = { 0 };
	const struct sighting *seen;

	for (; sightings.part < parts->all.count; sightings.part++) {
		sets[sightings.part] = sightings.part;
		sight_switches(&parts->all.items[sightings.part], &sightings);
	}
	seen = sightings.all.items;
	nli_sort(sightings.all.items, sightings.all.count, sizeof(*seen), compare_sightings, NULL);
	for (size_t i = 1; i < sightings.all.count; i++)
		if (seen[i].guid == seen[i - 1].guid)
			nli_set_join(sets, seen[i].part, seen[i - 1].part);
	free(sightings.all.items);
	return !sightings.failed;
}

static bool turn_to_facts(struct nli_part *part)
{
	if (!part->builder && (part->builder = nli_builder_new())) {
		nli_builder_add_fabric(part->builder, part->fabric);
		nli_fabric_close(part->fabric);
		part->fabric = NULL;
	}
	return part->builder;
}

/* Leave each group in its first part. */
static bool join(struct nli_parts *parts)
{
	uint32_t *sets = NLI_NEW(uint32_t, parts->all.count);
	bool ok = sets && group_by_switches(parts, sets);

	for (uint32_t i = 0; ok && i < parts->all.count; i++) {
		struct nli_part *part = &parts->all.items[i];
		struct nli_part *first = &parts->all.items[nli_set_find(sets, i)];

		if (part == first)
			continue;
		ok = turn_to_facts(first) && turn_to_facts(part);
		if (ok) {
			nli_builder_take_facts(first->builder, part->builder);
			part->builder = NULL;
		}
	}
	free(sets);
	return ok;
}

int nli_parts_build(struct nli_parts *parts, struct netloc_snapshot *snapshot, bool *found_gaps,
		    struct netloc_error *err)
{
	int rc = join(parts) ? 0 : nli_fail_memory(err);

	for (size_t i = 0; i < parts->all.count && !rc; i++) {
		struct nli_part *part = &parts->all.items[i];

		if (part->builder) {
			rc = nli_builder_finish(part->builder, &part->fabric, err);
			*found_gaps |= nli_builder_found_gaps(part->builder);
		}
		if (part->fabric)
			rc = nli_snapshot_add(snapshot, part->fabric, err);
		part->fabric = NULL;
		release_part(part);
	}
	return rc;
}
