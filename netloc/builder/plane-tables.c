/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * One table for a switch whose chips each have their own. For each LID it has the entry of the
 * first plane in which that LID is up. The management ring is no route: such an entry is unknown.
 */
#include "netloc/builder/planes.h"
#include "netloc/model/route.h"

struct merging {
	const struct nli_planes *planes;
	uint8_t only;
	uint8_t *lid_planes; /* per LID: the planes in which it is up */
	uint8_t *entries;
	uint16_t *groups;
	uint32_t first_groups[NLI_PLANES_MAX]; /* per plane: the number of its chip's first group */
};

static void find_lid_planes(const struct merging *merging)
{
	const struct nli_planes *planes = merging->planes;

	NLI_EACH_FABRIC_PORT(planes->fabric, index) {
		const struct nli_port *port = nli_port(planes->fabric, index);
		uint8_t plane = planes->chip_planes[port->node];

		if (port->number && nli_carries_data(port))
			plane = planes->link_planes[index] |
				planes->chip_planes[nli_peer_node(planes->fabric, index)];
		for (unsigned i = 0; port->lid && i < nli_port_lid_count(port); i++)
			merging->lid_planes[NLI_MIN(port->lid + i, NLI_LID_MAX)] |= plane;
	}
}

/* A port's merged number, or NLI_ENTRY_NOT_READ. One that does not exist stays so. */
static unsigned merged_number(const struct nli_planes *planes, uint32_t chip, unsigned number)
{
	uint32_t port = nli_node_port(nli_node(planes->fabric, chip), number);

	if (port == NLI_NONE)
		return number;
	return planes->numbers[port] == NLI_NO_NUMBER ? NLI_ENTRY_NOT_READ : planes->numbers[port];
}

static unsigned entry_of(const struct nli_planes *planes, uint32_t chip, unsigned lid)
{
	return merged_number(planes, chip,
			     nli_table_entry(planes->fabric, nli_node(planes->fabric, chip), lid));
}

static bool is_wanted(const struct merging *merging, uint32_t chip)
{
	uint8_t plane = merging->planes->chip_planes[chip];

	return !merging->only || !plane || plane == merging->only;
}

/* The chip whose entry counts, or NLI_NONE. */
static uint32_t choose_chip(const struct merging *merging, uint32_t first, unsigned lid)
{
	const struct nli_planes *planes = merging->planes;
	uint8_t up = merging->lid_planes[lid];

	NLI_EACH_CHIP(planes, first, chip) {
		uint8_t plane = planes->chip_planes[chip];

		if (is_wanted(merging, chip) && (!plane || !up || plane & up) &&
		    entry_of(planes, chip, lid) != NLI_ENTRY_NOT_READ)
			return chip;
	}
	return NLI_NONE;
}

static unsigned plane_number(const struct nli_planes *planes, uint32_t chip)
{
	return planes->chip_planes[chip] ? (unsigned)__builtin_ctz(planes->chip_planes[chip]) : 0;
}

/* Each chip numbers its own groups, so those of the later planes follow the earlier ones'. */
static bool add_groups(struct merging *merging, uint32_t first)
{
	const struct nli_planes *planes = merging->planes;
	uint32_t next = 0;

	NLI_EACH_CHIP(planes, first, chip) {
		const struct nli_ar_group *group = NULL;
		uint32_t base = merging->first_groups[plane_number(planes, chip)] = next;

		while (is_wanted(merging, chip) &&
		       (group = nli_next_ar_group(planes->fabric, chip, group))) {
			struct nli_port_set ports = { { 0 } };

			NLI_EACH_NUMBER(&group->ports, number)
				if (merged_number(planes, chip, number) <= NLI_PORT_MAX)
					nli_port_set_add(&ports, (uint8_t)merged_number(
									 planes, chip, number));
			next = base + group->number + 1;
			nli_builder_add_group(planes->builder,
					      nli_node(planes->fabric, first)->guid,
					      (uint16_t)NLI_MIN(next - 1, NLI_NO_GROUP), &ports);
		}
	}
	return next;
}

static uint16_t group_of(const struct merging *merging, uint32_t chip, unsigned lid)
{
	const struct netloc_fabric *fabric = merging->planes->fabric;
	const struct nli_ar_group *group = nli_table_ar_group(fabric, nli_node(fabric, chip), lid);

	if (!group)
		return NLI_NO_GROUP;
	return (uint16_t)NLI_MIN(merging->first_groups[plane_number(merging->planes, chip)] +
					 group->number,
				 NLI_NO_GROUP);
}

static void add_table(struct merging *merging, uint32_t first)
{
	const struct nli_planes *planes = merging->planes;
	uint64_t guid = nli_node(planes->fabric, first)->guid;
	unsigned size = 0, start = 0;
	bool has_groups;

	NLI_EACH_CHIP(planes, first, chip)
		if (is_wanted(merging, chip))
			size = NLI_MAX(size, nli_node(planes->fabric, chip)->table_size);
	if (!size)
		return;
	nli_builder_add_table(planes->builder, guid, size);
	has_groups = add_groups(merging, first);
	for (unsigned lid = 0; lid <= size; lid++) {
		uint32_t chip = lid < size ? choose_chip(merging, first, lid) : NLI_NONE;

		merging->groups[lid] = group_of(merging, chip, lid);
		if (chip != NLI_NONE) {
			merging->entries[lid] = (uint8_t)entry_of(planes, chip, lid);
			continue;
		}
		if (lid > start)
			nli_builder_add_entries(planes->builder, guid, start,
						merging->entries + start, lid - start);
		start = lid + 1;
	}
	if (has_groups)
		nli_builder_add_lid_groups(planes->builder, guid, 0, merging->groups, size);
}

void nli_planes_add_tables(const struct nli_planes *planes, uint8_t only)
{
	struct merging merging = {
		.planes = planes,
		.only = only,
		.lid_planes = NLI_BUILDER_NEW(planes->builder, uint8_t, NLI_LID_MAX + 2),
		.entries = NLI_BUILDER_NEW(planes->builder, uint8_t, NLI_LID_MAX + 2),
		.groups = NLI_BUILDER_NEW(planes->builder, uint16_t, NLI_LID_MAX + 2),
	};

	if (planes->builder->failure)
		return;
	if (!only)
		find_lid_planes(&merging);
	NLI_EACH_NODE(planes->fabric, node)
		if (planes->first_chip[node] == node)
			add_table(&merging, node);
}
