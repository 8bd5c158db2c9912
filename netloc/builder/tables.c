/* SPDX-License-Identifier: BSD-3-Clause */
/* Forwarding tables, from runs of entries. */
#include <string.h>

#include "netloc/builder/draft.h"

static struct nli_node *find_switch(const struct nli_draft *draft, uint64_t guid)
{
	uint32_t node = nli_draft_find_node(draft, guid);

	if (node == NLI_NONE || draft->nodes[node].kind != NLI_KIND_SWITCH)
		return NULL;
	return &draft->nodes[node];
}

static void size_tables(struct nli_draft *draft)
{
	struct nli_builder *builder = draft->builder;

	NLI_EACH(run, &builder->entries) {
		struct nli_node *node = find_switch(draft, run->guid);

		builder->where = run->where;
		if (run->is_void)
			continue;
		if (node)
			node->table_size = (uint16_t)NLI_MAX(
				node->table_size, NLI_MAX(run->first_lid + run->count, 1));
		else if (!run->ports)
			nli_builder_add_gap(builder, run->guid, NLI_NONE,
					    "%s has a forwarding table, but is not a switch",
					    nli_guid_hex(run->guid).text);
	}
	builder->where = (struct nli_file_line){ 0 };
	for (uint32_t i = 0; i < draft->node_count && !builder->failure; i++) {
		if (!draft->nodes[i].table_size)
			continue;
		draft->nodes[i].table_offset = draft->table_bytes;
		draft->table_bytes += draft->nodes[i].table_size;
		draft->summary.tables++;
		if (draft->table_bytes > NLI_TABLE_BYTES_MAX)
			nli_builder_fail(builder, -EFBIG, "the tables have more than %u entries",
					 NLI_TABLE_BYTES_MAX);
	}
}

static bool bit_is_set(const uint8_t *bits, uint32_t at)
{
	return bits[at / 8] >> (at % 8) & 1;
}

/* An entry that was given with two different ports is unknown for good. */
static void fill(struct nli_draft *draft, const struct nli_entries_input *run, uint32_t start,
		 uint8_t *disputed)
{
	unsigned conflicts = 0, example = 0;

	for (uint32_t i = 0, at = start; i < run->count; i++, at++) {
		uint8_t bit = (uint8_t)(1U << at % 8);

		if (bit_is_set(disputed, at))
			continue;
		if (!bit_is_set(draft->tables_read, at)) {
			draft->tables[at] = run->ports[i];
			draft->tables_read[at / 8] |= bit;
		} else if (draft->tables[at] != run->ports[i]) {
			draft->tables[at] = NLI_ENTRY_NO_ROUTE;
			draft->tables_read[at / 8] &= (uint8_t)~bit;
			disputed[at / 8] |= bit;
			example = conflicts++ ? example : run->first_lid + i;
		}
	}
	draft->builder->where = run->where;
	if (conflicts)
		nli_builder_add_gap(draft->builder, run->guid, NLI_NONE,
				    "the table of %s has different ports for LID %u%s",
				    nli_guid_hex(run->guid).text, example,
				    conflicts > 1 ? " and others" : "");
}

static void void_run(const struct nli_draft *draft, const struct nli_entries_input *run,
		     uint8_t *disputed)
{
	const struct nli_node *node = find_switch(draft, run->guid);

	for (unsigned lid = run->first_lid;
	     node && lid < NLI_MIN(run->first_lid + run->count, node->table_size); lid++)
		disputed[(node->table_offset + lid) / 8] |=
			(uint8_t)(1U << (node->table_offset + lid) % 8);
}

static void report_missing_tables(const struct nli_draft *draft)
{
	draft->builder->where = draft->builder->tables_expected;
	for (uint32_t i = 0; i < draft->node_count && draft->builder->where.file; i++)
		if (draft->nodes[i].kind == NLI_KIND_SWITCH && !draft->nodes[i].table_size)
			nli_builder_add_gap(draft->builder, draft->nodes[i].guid, NLI_NONE,
					    "the table of %s is missing",
					    nli_guid_hex(draft->nodes[i].guid).text);
}

/* One gap is enough: the cause is the same for all. */
static void check_owners(const struct nli_draft *draft)
{
	NLI_EACH(input, &draft->builder->owners) {
		uint32_t owner =
			input->lid < draft->lid_count ? draft->port_of_lid[input->lid] : NLI_NONE;
		uint32_t named = nli_draft_find_port(draft, input->port_guid);

		if (owner == NLI_NONE || named == NLI_NONE ||
		    draft->ports[named].lid == draft->ports[owner].lid)
			continue;
		draft->builder->where = input->where;
		nli_builder_add_gap(
			draft->builder, 0, NLI_NONE,
			"LID %u is port %s's here, but another's in the topology; are they from the same day?",
			input->lid, nli_guid_hex(input->port_guid).text);
		return;
	}
}

void nli_draft_tables(struct nli_draft *draft)
{
	struct nli_builder *builder = draft->builder;
	uint8_t *disputed;

	size_tables(draft);
	draft->tables = nli_builder_alloc(builder, draft->table_bytes);
	draft->tables_read = nli_builder_alloc(builder, draft->table_bytes / 8 + 1);
	disputed = nli_builder_alloc(builder, draft->table_bytes / 8 + 1);
	if (!draft->tables || !draft->tables_read || !disputed)
		return;
	memset(draft->tables, NLI_ENTRY_NO_ROUTE, draft->table_bytes);
	report_missing_tables(draft);
	check_owners(draft);
	NLI_EACH(run, &builder->entries)
		if (run->is_void)
			void_run(draft, run, disputed);
	NLI_EACH(run, &builder->entries) {
		const struct nli_node *node = run->ports ? find_switch(draft, run->guid) : NULL;

		if (node)
			fill(draft, run, node->table_offset + run->first_lid, disputed);
	}
}
