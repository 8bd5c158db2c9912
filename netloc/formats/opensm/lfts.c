/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Reading ibroute, dump_fts and opensm-lfts.dump:
 *   Unicast lids [0x0-0x9] of switch Lid 5 guid 0x... (leaf1):
 *   0x0009 001 : (Channel Adapter portguid 0x...: 'n01 mlx5_0')
 *   2 valid lids dumped
 */
#include <string.h>

#include "netloc/formats/opensm/lft-rows.h"

#define BLOCK_SIZE 64
/* Of ibroute's rows, one in so many is checked against the topology; each switch has others. */
#define ROWS_PER_CHECK 8

struct lfts {
	struct nli_lft_rows rows;
	unsigned first, top; /* the range of LIDs in the heading */
	unsigned own_lid; /* of the switch, if the heading has it */
	unsigned tables;
	bool is_opensm;
	bool is_multicast;
	bool has_failed; /* ibroute said so after this table's heading */
};

static bool is_footer(char *cursor)
{
	unsigned count;

	return nli_take_decimal(&cursor, UINT32_MAX, &count) &&
	       (nli_begins(cursor, "valid lids dumped") || nli_begins(cursor, "lids dumped"));
}

static bool claims(const char *line, const void *state)
{
	char *cursor = (char *)line;
	unsigned lid;

	if (state && nli_lft_rows_take_lid(&cursor, &lid))
		return !nli_begins(cursor, ":");
	return nli_begins(line, "Unicast lids [") || nli_begins(line, "SubnGet(LFT) failed") ||
	       (state && (is_footer(cursor) || nli_begins(line, "Multicast mlids") ||
			  strstr(line, "iberror:")));
}

static void end_table(struct nli_dump *dump)
{
	struct lfts *lfts = dump->state;
	/* ibroute and dump_fts stop a block short when the top LID is the first of its block. */
	bool lacks_top = !lfts->is_opensm && lfts->top && lfts->top % BLOCK_SIZE == 0;
	/* A range that does not start at the beginning was chosen, and says nothing of the end. */
	unsigned size = lfts->first > 1 ? NLI_LID_MAX + 1 : lfts->top + 1;

	nli_lft_rows_end(dump, lfts->first, lfts->top + !lacks_top, size);
}

/* Some versions of ibroute fail after the last row, without a footer: the table is whole. */
static void end(struct nli_dump *dump)
{
	struct lfts *lfts = dump->state;

	if (lfts->rows.guid && (lfts->rows.size <= lfts->top || !lfts->has_failed))
		nli_lft_rows_gap(dump, "is cut short");
	end_table(dump);
	lfts->has_failed = false;
}

/* OpenSM's are decimal. */
static bool take_bound(char **cursor, unsigned *bound)
{
	uint64_t value;

	if (!nli_begins(*cursor, "0x"))
		return nli_take_decimal(cursor, UINT16_MAX, bound);
	if (!nli_take_hex(cursor, &value) || value > UINT16_MAX)
		return false;
	*bound = (unsigned)value;
	return true;
}

static bool read_heading(struct nli_dump *dump, char *cursor)
{
	struct lfts *lfts = dump->state;
	struct nli_port_fact port0 = { .from_peer = true };
	unsigned lid = 0;
	char *name, *close = strrchr(cursor, ')');

	lfts->is_opensm = !nli_begins(cursor, "0x");
	if (!take_bound(&cursor, &lfts->first) || !nli_take(&cursor, "-") ||
	    !take_bound(&cursor, &lfts->top) || !nli_take(&cursor, "] of switch"))
		return false;
	if (nli_take(&cursor, "Lid"))
		nli_take_decimal(&cursor, UINT16_MAX, &lid);
	cursor = strcasestr(cursor, "guid");
	if (!cursor || !nli_take(&cursor, "guid") || !nli_take_hex(&cursor, &port0.node_guid) ||
	    !port0.node_guid || !nli_take(&cursor, "(") || !close || close < cursor)
		return false;
	*close = '\0';
	name = cursor;
	if (lfts->is_opensm)
		nli_take_quoted(&cursor, '\'', &name);
	nli_lft_rows_begin(dump, port0.node_guid, name);
	port0.lid = (uint16_t)lid;
	lfts->own_lid = lid;
	nli_builder_add_port(dump->builder, &port0);
	/* One table by LID is ibroute's, which says nothing of other switches. */
	if (lfts->tables++ || lfts->is_opensm || !lid)
		nli_builder_expect_tables(dump->builder);
	return true;
}

/* OpenSM's number is its top LID, and not how many rows it wrote. */
static void read_footer(struct nli_dump *dump, char *cursor)
{
	struct lfts *lfts = dump->state;
	unsigned count = 0;

	nli_take_decimal(&cursor, UINT32_MAX, &count);
	if (!lfts->is_opensm && count != lfts->rows.count)
		nli_lft_rows_gap(dump, "has not as many rows as this line says");
	end_table(dump);
}

/* dump_fts goes on after this message, and prints the block before in place of the lost one. */
static void read_failure(struct nli_dump *dump, const char *line)
{
	char *node = strstr(line, "Node GUID"), *modifier = strstr(line, " AM ");
	uint64_t guid, block;

	if (!node || !nli_take(&node, "Node GUID") || !nli_take_hex(&node, &guid) || !modifier ||
	    !nli_take(&modifier, "AM") || !nli_take_hex(&modifier, &block) || block > NLI_LID_MAX)
		return;
	nli_builder_void_entries(dump->builder, guid, (unsigned)block * BLOCK_SIZE, BLOCK_SIZE);
	nli_builder_add_gap(dump->builder, guid, NLI_NONE,
			    "dump_fts could not read the whole table of %s",
			    nli_guid_hex(guid).text);
}

/* A row names its LID's port, which shows a topology from another day. All tables repeat that. */
static void read_row(struct nli_dump *dump, char *cursor, unsigned lid)
{
	struct lfts *lfts = dump->state;
	bool is_ibroute = lfts->own_lid && !lfts->is_opensm;
	unsigned port;
	uint64_t guid;

	if (!nli_lft_rows_take_port(&cursor, &port)) {
		nli_lft_rows_gap(dump, "has a damaged row");
		return;
	}
	nli_lft_rows_add(dump, lid, port);
	if (lfts->rows.is_damaged || dump->input->line_was_cut ||
	    (is_ibroute ? (lid + lfts->own_lid) % ROWS_PER_CHECK != 0 : lfts->tables > 1))
		return;
	cursor = strstr(cursor, "portguid");
	if (cursor && nli_take(&cursor, "portguid") && nli_take_hex(&cursor, &guid))
		nli_builder_add_lid_owner(dump->builder, lid, guid);
}

static void read_line(struct nli_dump *dump, char *cursor)
{
	struct lfts *lfts = dump->state;
	unsigned lid;

	if (nli_lft_rows_take_lid(&cursor, &lid)) {
		if (!lfts->is_multicast)
			read_row(dump, cursor, lid);
	} else if (is_footer(cursor)) {
		read_footer(dump, cursor);
		lfts->has_failed = false;
	} else if (strstr(cursor, "iberror:")) {
		lfts->has_failed = true;
	} else if (nli_begins(cursor, "SubnGet")) {
		read_failure(dump, cursor);
	} else {
		end(dump);
		lfts->is_multicast = !nli_take(&cursor, "Unicast lids [");
		if (!lfts->is_multicast && !read_heading(dump, cursor))
			nli_lft_rows_gap(dump, "has a damaged heading");
	}
}

const struct nli_dump_format nli_lfts_format = { sizeof(struct lfts), claims, read_line, end };
