/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Reading ibdiagnet2.net_dump, a table for each switch. "#" and "N#" are labels:
 *   "MF0;leaf1:MQM8700/U1", Mellanox, 0x..., LID 5
 *     # : IB# : Sta : PhysSta : MTU : LWA : LSA : ... : Neighbor Guid : N# : NLID : Neighbor
 * Description 1 : 1   : ACT : LINK UP : 5   : 4x  : 50  : ... : 0x...         : 3  : 6    :
 * "spine1"
 */
#include <stdlib.h>
#include <string.h>

#include "netloc/formats/common/port-rows.h"

#define FIELDS_MAX 32

enum column {
	LABEL,
	NUMBER,
	STATE,
	PHYSICAL,
	MTU,
	WIDTH,
	SPEED,
	FAR_GUID,
	FAR_LABEL,
	FAR_LID,
	COLUMNS
};

static const char *const titles[] = { "#",   "IB#",	      "Sta", "PhysSta", "MTU", "LWA",
				      "LSA", "Neighbor Guid", "N#",  "NLID",	NULL };
static const char *const states[] = { "", "DOWN", "INI", "ARM", "ACT", NULL };
static const char *const physical_states[] = {
	"",	    "SLEEP", "POLL", "DISABLE", "PORT CONF TRAIN", "LINK UP", "LINK ERR RECOVER",
	"PHY TEST", NULL,
};

struct net_dump {
	struct nli_port_rows rows;
	struct nli_port_row heading; /* what the rows that follow have in common */
	int columns[FIELDS_MAX]; /* of each field; -1 for one that we do not read */
	size_t field_count;
};

static bool is_heading(const char *line)
{
	const char *rest = *line == '"' ? strrchr(line, '"') + 1 : "";

	return nli_begins(rest, ",") && strcasestr(rest, "0x") && strstr(rest, "LID ");
}

static bool is_titles(const char *line)
{
	return nli_begins(line, "# :") && strstr(line, "Neighbor");
}

/* A label, then a number; in old versions, the state. */
static bool is_row(char *cursor)
{
	unsigned number;

	cursor += strcspn(cursor, ": \t");
	if (!nli_take(&cursor, ":"))
		return false;
	for (size_t i = 1; states[i]; i++)
		if (nli_begins(cursor, states[i]))
			return true;
	return cursor[0] && strchr(" \t", cursor[0]) && nli_take_decimal(&cursor, 999, &number) &&
	       (nli_begins(cursor, ":") || nli_at_end(cursor));
}

static bool claims(const char *line, const void *state)
{
	return is_heading(line) || (state && (is_titles(line) || is_row((char *)line)));
}

static bool read_heading(struct net_dump *net_dump, char *cursor)
{
	struct nli_port_row heading = { .kind = NLI_KIND_SWITCH, .is_first = true };
	char *description;
	unsigned lid;

	net_dump->heading = (struct nli_port_row){ 0 };
	if (!nli_take_quoted(&cursor, '"', &description))
		return false;
	cursor = strcasestr(cursor, "0x");
	if (!nli_take_hex(&cursor, &heading.near.guid) || !nli_take(&cursor, ", LID") ||
	    !nli_take_decimal(&cursor, UINT16_MAX, &lid))
		return false;
	snprintf(heading.near.description, sizeof(heading.near.description), "%s", description);
	heading.port.node_guid = heading.port.guid = heading.near.guid;
	heading.port.lid = heading.near.lid = (uint16_t)lid;
	net_dump->heading = heading;
	return true;
}

static void read_titles(struct net_dump *net_dump, char *cursor)
{
	for (net_dump->field_count = 0; cursor && net_dump->field_count < FIELDS_MAX;)
		net_dump->columns[net_dump->field_count++] =
			nli_choice_find(titles, nli_trim(strsep(&cursor, ":")));
}

/* The description comes last, and has colons of its own. */
static bool split(const struct net_dump *net_dump, char *cursor, char *fields[COLUMNS],
		  char **description)
{
	for (size_t i = 0; i < COLUMNS; i++)
		fields[i] = strchr(cursor, '\0');
	for (size_t i = 0; i + 1 < net_dump->field_count && cursor; i++) {
		char *field = nli_trim(strsep(&cursor, ":"));

		if (net_dump->columns[i] >= 0)
			fields[net_dump->columns[i]] = field;
	}
	*description = cursor;
	return cursor && net_dump->field_count;
}

static bool read_peer(char *fields[COLUMNS], char *cursor, struct nli_row_end *far)
{
	char *description;
	uint64_t lid;

	if (!*fields[FAR_GUID] || nli_begins(fields[FAR_GUID], "N/A"))
		return true;
	if (!nli_take_hex(&fields[FAR_GUID], &far->guid) || !far->guid || !*fields[FAR_LABEL] ||
	    !nli_take_quoted(&cursor, '"', &description))
		return false;
	if (nli_uint_parse(fields[FAR_LID], UINT16_MAX, &lid))
		far->lid = (uint16_t)lid;
	snprintf(far->label, sizeof(far->label), "%s", fields[FAR_LABEL]);
	snprintf(far->description, sizeof(far->description), "%s", description);
	return true;
}

static void read_link(struct nli_dump *dump, char *fields[COLUMNS], struct nli_port_fact *port)
{
	uint64_t mtu;

	nli_take_width(&fields[WIDTH], &port->lanes);
	port->speed = nli_lane_speed(fields[SPEED]);
	if (nli_uint_parse(fields[MTU], NLI_MTU_CODE_MAX, &mtu) && mtu)
		nli_builder_set(dump->builder, port, NLI_ATTRIBUTE(MTU), 128U << mtu);
}

static bool read_row(struct nli_dump *dump, char *line)
{
	struct net_dump *net_dump = dump->state;
	struct nli_port_row row = net_dump->heading;
	char *fields[COLUMNS], *description;
	int state, physical;
	uint64_t number;

	if (!row.near.guid || !split(net_dump, line, fields, &description) ||
	    !nli_uint_parse(fields[*fields[NUMBER] ? NUMBER : LABEL], NLI_PORT_MAX, &number) ||
	    !read_peer(fields, description, &row.far))
		return false;
	state = nli_choice_find(states, fields[STATE]);
	physical = nli_choice_find(physical_states, fields[PHYSICAL]);
	row.line = dump->input->line;
	row.port.number = (uint8_t)number;
	row.port.state = (uint8_t)NLI_MAX(state, 0);
	row.port.physical = (uint8_t)NLI_MAX(physical, 0);
	snprintf(row.near.label, sizeof(row.near.label), "%s", fields[LABEL]);
	if (!number)
		return true;
	if (state != NLI_STATE_DOWN)
		read_link(dump, fields, &row.port);
	if (state > NLI_STATE_DOWN && !row.far.guid)
		nli_dump_silent_peer(dump, row.near.guid, row.port.number,
				     nli_decimal(number).text);
	net_dump->heading.is_first = false;
	NLI_DUMP_PUSH(dump, &net_dump->rows.all, row);
	return true;
}

static void read_line(struct nli_dump *dump, char *line)
{
	if (is_titles(line))
		read_titles(dump->state, line);
	else if (!(is_heading(line) ? read_heading(dump->state, line) : read_row(dump, line)))
		nli_dump_damaged(dump, 0);
}

/* Do switches of this speed come with so many ports, with or without those inside? */
static bool is_usual_size(unsigned ports, uint8_t speed)
{
	static const uint8_t older[] = { 8, 12, 18, 24, 36, 37 };

	if (speed < NLI_SPEED_HDR && memchr(older, (int)ports, sizeof(older)))
		return true;
	if (speed < NLI_SPEED_NDR && (ports == 40 || ports == 41 || ports == 80 || ports == 81))
		return true;
	return ports == 64 || ports == 65 || ports == 128 || ports == 129 || ports >= 144;
}

/* No line ends the file, but each switch has a row for every port. */
static bool is_cut(const struct net_dump *net_dump)
{
	const struct nli_port_row *rows = net_dump->rows.all.items;
	size_t count = net_dump->rows.all.count;
	uint8_t speed = NLI_SPEED_UNKNOWN, last;

	if (!count || net_dump->heading.is_first)
		return true;
	last = rows[count - 1].port.number;
	for (size_t i = 0; i < count; i++) {
		unsigned before = rows[i].is_first ? 0 : rows[i - 1].port.number;

		/* Ports were filtered out; or another switch ends where the last one does. */
		if (rows[i].port.number != before + 1 ||
		    (i && rows[i].is_first && rows[i - 1].port.number == last))
			return false;
		speed = rows[i].is_first ? rows[i].port.speed : NLI_MAX(speed, rows[i].port.speed);
	}
	return !is_usual_size(last, speed);
}

static void end(struct nli_dump *dump)
{
	struct net_dump *net_dump = dump->state;
	struct nli_port_rows *rows = &net_dump->rows;
	struct nli_builder *cables = nli_dump_infer(dump);

	if (is_cut(net_dump))
		nli_builder_add_gap(dump->builder, net_dump->heading.near.guid, NLI_NONE,
				    "the file ends before this switch's ports do");
	for (size_t i = 0; i < rows->all.count;) {
		struct nli_port_row *first = &rows->all.items[i];
		const struct nli_port_row *next = nli_port_rows_node_end(rows, first);

		nli_port_rows_add_node(dump->builder, first, next, 0);
		nli_port_rows_add_node(cables, first, first, 0);
		i = (size_t)(next - rows->all.items);
	}
	nli_port_rows_add_cables(cables, rows, false);
	free(rows->all.items);
}

const struct nli_dump_format nli_net_dump_format = { sizeof(struct net_dump), claims, read_line,
						     end };
