/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Reading opensm.fdbs and ibdiagnet.fdbs:
 *   dump_ucast_routes: Switch 0x...
 *   PLFT_NUM: 0
 *   0x0009 : 001  : 01   : yes
 *   0x000A : UNREACHABLE
 */
#include "netloc/formats/opensm/lft-rows.h"

struct fdbs {
	struct nli_lft_rows rows;
	unsigned shortest; /* of the tables before this one; 0 if there are none */
	unsigned longest;
};

static bool take_heading(char **cursor)
{
	return nli_take(cursor, "dump_ucast_routes: Switch") ||
	       nli_take(cursor, "osm_ucast_mgr_dump_ucast_routes: Switch") ||
	       nli_take(cursor, "__osm_ucast_mgr_dump_ucast_routes: Switch");
}

static bool claims(const char *line, const void *state)
{
	char *cursor = (char *)line;
	unsigned lid;

	if (state && nli_lft_rows_take_lid(&cursor, &lid))
		return true;
	return take_heading(&cursor) || (state && nli_begins(line, "PLFT_NUM:"));
}

static void end_table(struct nli_dump *dump)
{
	struct fdbs *fdbs = dump->state;
	struct nli_lft_rows *rows = &fdbs->rows;

	if (rows->guid && (!fdbs->shortest || rows->size < fdbs->shortest))
		fdbs->shortest = rows->size;
	fdbs->longest = NLI_MAX(fdbs->longest, rows->size);
	nli_lft_rows_end(dump, 0, rows->size, rows->is_damaged ? fdbs->longest : 0);
}

/* No line ends a table, so a cut shows only as a last one that is shorter than all others. */
static void end(struct nli_dump *dump)
{
	struct fdbs *fdbs = dump->state;

	if (fdbs->rows.size < NLI_MAX(fdbs->shortest, 1))
		nli_lft_rows_gap(dump, "is cut short");
	end_table(dump);
}

static void read_line(struct nli_dump *dump, char *cursor)
{
	unsigned lid, port = NLI_ENTRY_NO_ROUTE;
	uint64_t guid;

	if (nli_lft_rows_take_lid(&cursor, &lid)) {
		if (nli_take(&cursor, ":") &&
		    (nli_take(&cursor, "UNREACHABLE") || nli_lft_rows_take_port(&cursor, &port)))
			nli_lft_rows_add(dump, lid, port);
		else
			nli_lft_rows_gap(dump, "has a damaged row");
		return;
	}
	if (nli_take(&cursor, "PLFT_NUM:")) {
		nli_lft_rows_choose(dump, &cursor);
		return;
	}
	end_table(dump);
	if (!dump->input->line_was_cut && take_heading(&cursor) && nli_take_hex(&cursor, &guid) &&
	    guid)
		nli_lft_rows_begin(dump, guid, NULL);
	else
		nli_lft_rows_gap(dump, "has a damaged heading");
	nli_builder_expect_tables(dump->builder);
}

const struct nli_dump_format nli_fdbs_format = { sizeof(struct fdbs), claims, read_line, end };
