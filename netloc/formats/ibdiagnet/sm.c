/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Reading ibdiagnet2.sm, the subnet managers by state:
 *   ibdiagnet fabric SM report
 *     SM - master
 *       Port=0 lid=0x0005 guid=0x... dev=54000 priority:15
 */
#include <string.h>

#include "netloc/formats/common/format.h"

#define TITLE "ibdiagnet fabric SM report"

struct managers {
	unsigned count;
	uint8_t state; /* of the last heading */
	bool awaits_row;
};

static const char *const states[] = {
	[NLI_SM_NOT_ACTIVE] = "not",
	[NLI_SM_DISCOVERING] = "di", /* ibdiagnet 1 wrote "dicovering" */
	[NLI_SM_STANDBY] = "standby",
	[NLI_SM_MASTER] = "master",
};

static bool claims(const char *line, const void *state)
{
	return nli_begins(line, TITLE) ||
	       (state && (nli_begins(line, "SM -") ||
			  (nli_begins(line, "Port=") && !strcasestr(line, "Name="))));
}

static bool read_manager(struct nli_dump *dump, char *cursor)
{
	struct managers *managers = dump->state;
	struct nli_port_fact port = { 0 };
	unsigned number, priority;
	uint64_t lid;

	/* The port's GUID stands for its node's. */
	if (!managers->state || !nli_take(&cursor, "Port=") ||
	    !nli_take_decimal(&cursor, NLI_PORT_MAX, &number) || !nli_take(&cursor, "lid=") ||
	    !nli_take_hex(&cursor, &lid) || !nli_take(&cursor, "guid=") ||
	    !nli_take_hex(&cursor, &port.node_guid))
		return false;
	cursor = strcasestr(cursor, "priority");
	if (!cursor || !nli_take(&cursor, "priority:") || !nli_take_decimal(&cursor, 15, &priority))
		return false;
	port.number = (uint8_t)number;
	nli_builder_set(dump->builder, &port, NLI_ATTRIBUTE(SM_STATE), managers->state);
	nli_builder_set(dump->builder, &port, NLI_ATTRIBUTE(SM_PRIORITY), priority);
	managers->count++;
	managers->awaits_row = false;
	return true;
}

static void read_line(struct nli_dump *dump, char *cursor)
{
	struct managers *managers = dump->state;

	dump->adds = "ibdiagnet's .sm file, which has subnet managers but no cables";
	if (nli_take(&cursor, "SM -")) {
		managers->state = NLI_SM_MASTER;
		while (managers->state && !nli_begins(cursor, states[managers->state]))
			managers->state--;
		managers->awaits_row = true;
	} else if (!nli_begins(cursor, TITLE) && !read_manager(dump, cursor)) {
		nli_dump_damaged(dump, 0);
	}
}

static void end(struct nli_dump *dump)
{
	const struct managers *managers = dump->state;

	if (managers->awaits_row)
		nli_builder_add_gap(dump->builder, 0, NLI_NONE,
				    "the file ends before its list of subnet managers does");
	if (!nli_builder_found_gaps(dump->builder))
		nli_builder_set(dump->builder, NULL, NLI_ATTRIBUTE(MANAGERS), managers->count);
}

const struct nli_dump_format nli_sm_format = { sizeof(struct managers), claims, read_line, end };
