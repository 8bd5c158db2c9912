/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/opensm/lft-rows.h"

#include <string.h>

enum { UNTOLD, TOLD, DISPUTED };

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

void nli_lft_rows_begin(struct nli_lft_rows *rows, struct nli_builder *builder, uint64_t guid,
			const char *description)
{
	const struct nli_node_fact node = {
		.guid = guid,
		.kind = NLI_KIND_SWITCH,
		.description = description,
		.from_peer = true,
	};

	nli_builder_add_node(builder, &node);
	rows->guid = guid;
}

void nli_lft_rows_complain(struct nli_lft_rows *rows, struct nli_builder *builder,
			   const char *problem)
{
	if (!rows->is_damaged && rows->guid)
		nli_builder_add_gap(builder, rows->guid, NLI_NONE, "the table of %s %s",
				    nli_guid_hex(rows->guid).text, problem);
	else if (!rows->is_damaged)
		nli_builder_add_gap(builder, 0, NLI_NONE, "a table %s", problem);
	rows->is_damaged = true;
}

void nli_lft_rows_add(struct nli_lft_rows *rows, struct nli_builder *builder, unsigned lid,
		      unsigned port)
{
	if (++rows->count > 2 * NLI_LID_MAX)
		nli_builder_fail(builder, -EFBIG, "a table has more rows than there are LIDs");
	if (!rows->guid || lid > NLI_LID_MAX) {
		nli_lft_rows_complain(rows, builder,
				      rows->guid ? "has a row for no unicast LID"
						 : "has no heading");
		return;
	}
	if (rows->told[lid] == UNTOLD) {
		rows->told[lid] = TOLD;
		rows->ports[lid] = (uint8_t)port;
	} else if (rows->ports[lid] != port) {
		rows->told[lid] = DISPUTED;
		nli_lft_rows_complain(rows, builder,
				      "is damaged: it repeats a LID with another port");
	}
	rows->size = NLI_MAX(rows->size, lid + 1);
}

void nli_lft_rows_end(struct nli_lft_rows *rows, struct nli_builder *builder, unsigned first,
		      unsigned end, unsigned size)
{
	size = rows->guid ? NLI_MIN(NLI_MAX(size, rows->size), NLI_LID_MAX + 1) : 0;
	for (unsigned lid = first; lid < NLI_MIN(end, size) && !rows->is_damaged; lid++)
		if (rows->told[lid] == UNTOLD) {
			rows->told[lid] = TOLD;
			rows->ports[lid] = NLI_ENTRY_NO_ROUTE;
		}
	if (rows->guid)
		nli_builder_add_table(builder, rows->guid, size);
	for (unsigned start = 0, stop; start < size; start = stop + 1) {
		for (stop = start; stop < size && rows->told[stop] == TOLD;)
			stop++;
		if (stop > start)
			nli_builder_add_entries(builder, rows->guid, start, rows->ports + start,
						stop - start);
	}
	memset(rows->told, UNTOLD, size);
	rows->guid = rows->count = rows->size = 0;
	rows->is_damaged = false;
}
