/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Reading ibdiagnet2.far, which has each switch's adaptive-routing groups and its tables:
 *   Switch 0x...
 *   Groups Definition:
 *   Group  Sub Group  WHBF  Ports
 *   1      0          0     21,22,
 *   LFT Definition:
 *   PLFT_NUM: 0, top: 0x0007
 *   LID     Static Port  Lid State  Group
 *   0x0006  21           Free       1
 */
#include <string.h>

#include "netloc/formats/opensm/lft-rows.h"

enum section { SETTINGS, GROUPS, TABLES };

struct far {
	struct nli_lft_rows rows;
	enum section section;
	uint64_t guid; /* of the last heading, which other files of ibdiagnet's have too */
	unsigned top; /* of table 0 */
	unsigned shortest; /* of the tables before this one; 0 if there are none */
	bool is_adaptive;
	uint16_t groups[NLI_LID_MAX + 1];
};

/* Not old iblinkinfo's "Switch 0x... leaf1:". */
static bool is_heading(const char *line, const struct far *far)
{
	return nli_begins(line, "Switch 0x") && (far || !nli_ends_with(line, ":"));
}

static bool claims(const char *line, const void *state)
{
	const struct far *far = state;

	if (*line >= '0' && *line <= '9')
		return far && far->section != SETTINGS && !strstr(line, "==");
	if (is_heading(line, far) || nli_begins(line, "File version:"))
		return true;
	return far &&
	       (nli_begins(line, "Groups Definition") || nli_begins(line, "LFT Definition") ||
		(far->section == TABLES && nli_begins(line, "PLFT_NUM:")));
}

/* The last table may lack the rows up to its top LID only if others do. */
static void end_switch(struct nli_dump *dump, bool is_last)
{
	struct far *far = dump->state;
	struct nli_lft_rows *rows = &far->rows;
	unsigned size = rows->size;

	if (rows->guid &&
	    (!size || (is_last && size <= far->top && (!far->shortest || size < far->shortest))))
		nli_lft_rows_gap(dump, "is cut short");
	for (unsigned lid = 0; lid < size; lid++)
		if (rows->states[lid] != NLI_LFT_KNOWN)
			far->groups[lid] = NLI_NO_GROUP;
	if (rows->guid && far->is_adaptive && size)
		nli_builder_add_lid_groups(dump->builder, rows->guid, 0, far->groups, size);
	if (rows->guid && (far->is_adaptive || !rows->is_damaged))
		nli_builder_set(dump->builder, &(struct nli_node_fact){ .guid = rows->guid },
				NLI_ATTRIBUTE(ADAPTIVE), far->is_adaptive);
	if (size && (!far->shortest || size < far->shortest))
		far->shortest = size;
	nli_lft_rows_end(dump, 0, NLI_MAX(size, far->top + 1), far->top + 1);
	far->section = SETTINGS;
	far->guid = far->top = 0;
	far->is_adaptive = false;
}

static void end(struct nli_dump *dump)
{
	end_switch(dump, true);
}

static void begin_section(struct nli_dump *dump, enum section section)
{
	struct far *far = dump->state;

	if (section == GROUPS && far->section != SETTINGS)
		end_switch(dump, false);
	if (!far->guid)
		nli_lft_rows_gap(dump, "has no heading");
	else if (!far->rows.guid)
		nli_lft_rows_begin(dump, far->guid, NULL);
	nli_builder_expect_tables(dump->builder);
	far->section = section;
}

/* A group's ports are those of all its subgroups. */
static bool read_group(struct nli_dump *dump, char *cursor)
{
	const struct far *far = dump->state;
	struct nli_port_set ports = { 0 };
	unsigned number, subgroup, weight, port;

	if (!nli_take_decimal(&cursor, NLI_NO_GROUP - 1, &number) ||
	    !nli_take_decimal(&cursor, UINT16_MAX, &subgroup) ||
	    !nli_take_decimal(&cursor, UINT32_MAX, &weight))
		return false;
	while (nli_take_decimal(&cursor, NLI_PORT_MAX, &port)) {
		nli_port_set_add(&ports, (uint8_t)port);
		nli_take(&cursor, ",");
	}
	if (!nli_at_end(cursor))
		return false;
	nli_builder_add_group(dump->builder, far->guid, (uint16_t)number, &ports);
	return true;
}

static bool read_entry(struct nli_dump *dump, char *cursor)
{
	struct far *far = dump->state;
	unsigned port = NLI_ENTRY_NO_ROUTE, group = NLI_NO_GROUP;
	uint64_t lid;

	if (!nli_begins(cursor, "0x") || !nli_take_hex(&cursor, &lid) || lid > NLI_LID_MAX)
		return false;
	if (!nli_take(&cursor, "UNREACHABLE")) {
		if (!nli_take_decimal(&cursor, NLI_ENTRY_NO_ROUTE, &port))
			return false;
		if (nli_take(&cursor, "Free") || nli_take(&cursor, "HBF") ||
		    nli_take(&cursor, "Bounded")) {
			if (!nli_take_decimal(&cursor, NLI_NO_GROUP - 1, &group))
				return false;
			far->is_adaptive = true;
		} else if (!nli_take(&cursor, "Static")) {
			return false;
		}
	}
	nli_lft_rows_add(dump, (unsigned)lid, port);
	if (!far->rows.private_lft)
		far->groups[lid] = (uint16_t)group;
	return true;
}

static void read_table_heading(struct nli_dump *dump, char *cursor)
{
	struct far *far = dump->state;
	uint64_t top;

	nli_lft_rows_choose(dump, &cursor);
	if (!far->rows.private_lft && nli_take(&cursor, ", top:") && nli_take_hex(&cursor, &top))
		far->top = (unsigned)NLI_MIN(top, NLI_LID_MAX);
}

static void read_line(struct nli_dump *dump, char *cursor)
{
	struct far *far = dump->state;

	if (*cursor >= '0' && *cursor <= '9') {
		if (!(far->section == GROUPS ? read_group : read_entry)(dump, cursor))
			nli_lft_rows_gap(dump, "has a damaged row");
	} else if (nli_take(&cursor, "PLFT_NUM:")) {
		read_table_heading(dump, cursor);
	} else if (nli_begins(cursor, "Groups")) {
		begin_section(dump, GROUPS);
	} else if (nli_begins(cursor, "LFT")) {
		begin_section(dump, TABLES);
	} else {
		end_switch(dump, false);
		if (nli_take(&cursor, "Switch"))
			nli_take_hex(&cursor, &far->guid);
	}
}

const struct nli_dump_format nli_far_format = { sizeof(struct far), claims, read_line, end };
