/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/opensm/lft-rows.h"

#include <string.h>

bool nli_lft_rows_take_lid(char **cursor, unsigned *lid)
{
	char *c = *cursor;
	uint64_t value;

	if (c[0] != '0' || !nli_take_hex(&c, &value) || c - *cursor != sizeof("0x0000") - 1)
		return false;
	*lid = (unsigned)value;
	*cursor = c;
	return true;
}

bool nli_lft_rows_take_port(char **cursor, unsigned *port)
{
	const char *start = *cursor + strspn(*cursor, " \t");

	return nli_take_decimal(cursor, NLI_ENTRY_NO_ROUTE, port) && *cursor - start == 3;
}

void nli_lft_rows_begin(const struct nli_dump *dump, uint64_t guid, const char *description)
{
	const struct nli_node_fact node = {
		.guid = guid, .kind = NLI_KIND_SWITCH, .description = description, .from_peer = true
	};
	struct nli_lft_rows *rows = dump->state;

	nli_builder_add_node(dump->builder, &node);
	rows->guid = guid;
}

void nli_lft_rows_gap(const struct nli_dump *dump, const char *problem)
{
	struct nli_lft_rows *rows = dump->state;

	if (!rows->is_damaged && rows->guid)
		nli_builder_add_gap(dump->builder, rows->guid, NLI_NONE, "the table of %s %s",
				    nli_guid_hex(rows->guid).text, problem);
	else if (!rows->is_damaged)
		nli_builder_add_gap(dump->builder, 0, NLI_NONE, "a table %s", problem);
	rows->is_damaged = true;
}

void nli_lft_rows_choose(const struct nli_dump *dump, char **cursor)
{
	struct nli_lft_rows *rows = dump->state;

	if (!nli_take_decimal(cursor, UINT8_MAX - 1, &rows->private_lft))
		nli_lft_rows_gap(dump, "has a damaged heading");
	rows->private_lfts = NLI_MAX(rows->private_lfts, rows->private_lft + 1);
}

void nli_lft_rows_add(const struct nli_dump *dump, unsigned lid, unsigned port)
{
	struct nli_lft_rows *rows = dump->state;

	if (rows->private_lft)
		return;
	if (++rows->count > 2 * NLI_LID_MAX)
		nli_builder_fail(dump->builder, -EFBIG,
				 "a table has more rows than there are LIDs");
	if (!rows->guid || lid > NLI_LID_MAX) {
		nli_lft_rows_gap(dump,
				 rows->guid ? "has a row for no unicast LID" : "has no heading");
		return;
	}
	if (rows->states[lid] == NLI_LFT_UNKNOWN) {
		rows->states[lid] = NLI_LFT_KNOWN;
		rows->ports[lid] = (uint8_t)port;
	} else if (rows->ports[lid] != port) {
		rows->states[lid] = NLI_LFT_CONFLICTING;
		nli_lft_rows_gap(dump, "is damaged: it repeats a LID with another port");
	}
	rows->size = NLI_MAX(rows->size, lid + 1);
}

void nli_lft_rows_end(const struct nli_dump *dump, unsigned first, unsigned end, unsigned size)
{
	struct nli_lft_rows *rows = dump->state;

	size = rows->guid ? NLI_MIN(NLI_MAX(size, rows->size), NLI_LID_MAX + 1) : 0;
	for (unsigned lid = first; lid < NLI_MIN(end, size) && !rows->is_damaged; lid++)
		if (rows->states[lid] == NLI_LFT_UNKNOWN) {
			rows->states[lid] = NLI_LFT_KNOWN;
			rows->ports[lid] = NLI_ENTRY_NO_ROUTE;
		}
	if (rows->guid)
		nli_lft_add_known(dump->builder, rows->guid, rows->ports, rows->states, size);
	/* ibdiagnet calls an ordinary table number 0 too. */
	if (rows->guid && rows->private_lfts > 1)
		nli_builder_set(dump->builder, &(struct nli_node_fact){ .guid = rows->guid },
				NLI_ATTRIBUTE(PRIVATE_LFTS), rows->private_lfts);
	memset(rows->states, NLI_LFT_UNKNOWN, size);
	rows->guid = rows->count = rows->size = rows->private_lft = rows->private_lfts = 0;
	rows->is_damaged = false;
}

void nli_lft_add_known(struct nli_builder *builder, uint64_t guid, const uint8_t *ports,
		       const uint8_t *states, unsigned size)
{
	nli_builder_add_table(builder, guid, size);
	for (unsigned start = 0, stop; start < size; start = stop + 1) {
		for (stop = start; stop < size && states[stop] == NLI_LFT_KNOWN;)
			stop++;
		if (stop > start)
			nli_builder_add_entries(builder, guid, start, ports + start, stop - start);
	}
}
