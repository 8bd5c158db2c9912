/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Reading iblinkinfo's output, and ibdiagnet's, which has labels for port numbers:
 *   CA: n01 mlx5_0:
 *      0x...  9  1[  ] ==( 4X  53.125 Gbps Active/  LinkUp)==>  5  1[  ] "leaf1" ( )
 *   Switch: 0x... leaf1:
 *             5  2[  ] ==(                   Down/ Polling)==>      [  ] "" ( )
 * With -l there are no headings, and so no kinds of node, but both ends have their port GUIDs:
 *   0x... "n01 mlx5_0"  9  1[  ] ==( 4X  53.125 Gbps Active/  LinkUp)==>  0x...  5  1[  ] "leaf1" (
 * )
 */
#include <stdlib.h>
#include <string.h>

#include "netloc/formats/common/port-rows.h"

struct listing {
	struct nli_port_rows rows;
	struct nli_port_row heading; /* what the rows that follow have in common */
	bool has_labels;
};

static const struct {
	const char *text;
	uint8_t speed;
} speeds[] = {
	{ "2.5 Gbps", NLI_SPEED_SDR },
	{ "5.0 Gbps", NLI_SPEED_DDR },
	{ "10.0 Gbps (FDR10)", NLI_SPEED_FDR10 },
	{ "10.0 Gbps", NLI_SPEED_QDR },
	{ "14.0625 Gbps", NLI_SPEED_FDR },
	{ "25.78125 Gbps", NLI_SPEED_EDR },
	{ "53.125 Gbps", NLI_SPEED_HDR },
	{ "106.25 Gbps", NLI_SPEED_NDR },
	{ "212.5 Gbps", NLI_SPEED_XDR },
};

/* As libibmad prints them. */
static const char *const states[] = { "", "Down", "Initialize", "Armed", "Active", NULL };
static const char *const physical_states[] = {
	"",
	"Sleep",
	"Polling",
	"Disabled",
	"PortConfigurationTraining",
	"LinkUp",
	"LinkErrorRecovery",
	"PhyTest",
	NULL,
};

/* Old versions have no colon after "Switch". */
static uint8_t take_kind(char **cursor)
{
	if (nli_take(cursor, "Switch:") || nli_take(cursor, "Switch"))
		return nli_begins(*cursor, "0x") ? NLI_KIND_SWITCH : NLI_KIND_UNKNOWN;
	if (nli_take(cursor, "CA:"))
		return NLI_KIND_ADAPTER;
	return nli_take(cursor, "Router:") ? NLI_KIND_ROUTER : NLI_KIND_UNKNOWN;
}

static bool is_row(const char *line)
{
	return *line >= '0' && *line <= '9';
}

static bool claims(const char *line, const void *state)
{
	char *cursor = (char *)line;

	if (is_row(line))
		return strstr(line, "==(") && strchr(line, '[');
	return take_kind(&cursor) && (state || nli_ends_with(line, ":"));
}

static void read_heading(struct listing *listing, char *cursor)
{
	struct nli_port_row *heading = &listing->heading;

	*heading = (struct nli_port_row){ .kind = take_kind(&cursor), .is_first = true };
	if (heading->kind == NLI_KIND_SWITCH)
		nli_take_hex(&cursor, &heading->port.node_guid);
	if (nli_ends_with(cursor, ":"))
		*strrchr(cursor, ':') = '\0';
	snprintf(heading->near.description, sizeof(heading->near.description), "%s",
		 nli_trim(cursor));
}

/* 5  1[  ]: the LID, the port, and its number on a chassis' panel. */
static bool take_port(char **cursor, struct nli_row_end *end)
{
	char *label, *panel;
	unsigned lid;

	if (!nli_take_decimal(cursor, UINT16_MAX, &lid))
		return false;
	end->lid = (uint16_t)lid;
	label = *cursor;
	*cursor = strchrnul(label, '[');
	if (!nli_take_text(cursor, '[', "]", &panel))
		return false;
	panel[-1] = '\0';
	snprintf(end->label, sizeof(end->label), "%s", nli_trim(label));
	return *end->label;
}

static bool take_description(char **cursor, struct nli_row_end *end)
{
	char *description;

	if (!nli_take_quoted(cursor, '"', &description))
		return false;
	snprintf(end->description, sizeof(end->description), "%s", nli_trim(description));
	return true;
}

static bool take_guid(char **cursor, uint64_t *guid)
{
	return nli_begins(*cursor, "0x") && nli_take_hex(cursor, guid);
}

static bool read_near_end(struct listing *listing, char *cursor, struct nli_port_row *row)
{
	struct nli_port_row *heading = &listing->heading;
	const struct nli_port_rows *rows = &listing->rows;
	uint64_t guid = 0;

	if (take_guid(&cursor, &guid) && take_description(&cursor, &row->near)) {
		*heading = (struct nli_port_row){ 0 };
		row->is_first =
			!rows->all.count || rows->all.items[rows->all.count - 1].near.guid != guid;
		row->near.guid = row->port.node_guid = guid;
	} else {
		if (!heading->kind || (heading->kind == NLI_KIND_SWITCH) == (guid != 0))
			return false;
		/* The first port's GUID stands for an adapter's own. */
		if (!heading->port.node_guid)
			heading->port.node_guid = guid;
		*row = *heading;
	}
	row->port.guid = guid ? guid : row->port.node_guid;
	return row->port.guid && take_port(&cursor, &row->near);
}

static uint8_t find_word(const char *const *words, char *text)
{
	int index = nli_choice_find(words, nli_trim(text));

	return (uint8_t)NLI_MAX(index, 0);
}

/* 4X  53.125 Gbps Active/  LinkUp) (HOQ:16 VL_Stall:7) */
static bool read_link(char *cursor, struct nli_port_fact *port)
{
	char *slash = strrchr(cursor, '/'), *state = slash;

	if (!slash)
		return false;
	*slash = *strchrnul(slash + 1, ')') = '\0';
	while (state > cursor && !strchr(" \t)", state[-1]))
		state--;
	port->physical = find_word(physical_states, slash + 1);
	port->state = find_word(states, state);
	/* ibdiagnet's own word. */
	if (!port->state && nli_begins(state, "Init"))
		port->state = NLI_STATE_INIT;
	/* Old versions show a rate on a port that is down, where it means nothing. */
	if (port->state == NLI_STATE_DOWN)
		return true;
	nli_take_width(&cursor, &port->lanes);
	for (size_t i = 0; i < NLI_COUNT(speeds) && !port->speed; i++)
		if (nli_begins(cursor, speeds[i].text))
			port->speed = speeds[i].speed;
	return true;
}

static bool read_far_end(char *cursor, struct nli_port_row *row)
{
	if (nli_begins(cursor, "[") || nli_begins(cursor, "\"Port not available\""))
		return true;
	if (row->near.guid && !take_guid(&cursor, &row->far.guid))
		return false;
	return take_port(&cursor, &row->far) && take_description(&cursor, &row->far);
}

static bool read_row(struct nli_dump *dump, char *line)
{
	struct listing *listing = dump->state;
	char *link = strstr(line, "==("), *far = strstr(link, ")==>");
	struct nli_port_row row = { 0 };
	uint64_t number;

	if (!far)
		return false;
	*link = *far = '\0';
	if (!read_near_end(listing, line, &row) || !read_link(link + strlen("==("), &row.port) ||
	    !read_far_end(far + strlen(")==>"), &row))
		return false;
	row.line = dump->input->line;
	row.port.lid = row.near.lid;
	if (nli_uint_parse(row.near.label, NLI_PORT_MAX, &number))
		row.port.number = (uint8_t)number;
	else
		listing->has_labels = true;
	listing->heading.is_first = false;
	NLI_DUMP_PUSH(dump, &listing->rows.all, row);
	return true;
}

static void read_line(struct nli_dump *dump, char *line)
{
	if (!is_row(line))
		read_heading(dump->state, line);
	else if (!read_row(dump, line))
		nli_dump_damaged(dump, 0);
}

/* Only a switch has several ports with one GUID, but for the planes of an adapter's port. */
static uint8_t infer_kind(const struct nli_port_row *first, const struct nli_port_row *end)
{
	bool has_planes = false;

	for (const struct nli_port_row *row = first; row < end; row++) {
		if (nli_row_end_kind(&row->near) == NLI_KIND_SWITCH)
			return NLI_KIND_SWITCH;
		has_planes |= nli_is_plane_link(&row->port);
	}
	return end - first > 1 && !has_planes ? NLI_KIND_SWITCH : nli_row_end_kind(&first->near);
}

/* A label such as "FNM1" or "N/A" tells no number, but its place does if no port is left out. */
static void number_switch_ports(struct nli_port_row *first, const struct nli_port_row *end)
{
	bool in_split_mode = false, is_in_order = true;

	for (const struct nli_port_row *row = first; row < end; row++)
		in_split_mode |= nli_is_split_label(row->near.label);
	for (struct nli_port_row *row = first; row < end; row++) {
		size_t place = (size_t)(row - first) + 1;

		row->port.number = nli_switch_port_number(row->near.label, in_split_mode);
		if (!row->port.number && is_in_order && place <= NLI_PORT_MAX)
			row->port.number = (uint8_t)place;
		is_in_order &= row->port.number == place;
	}
}

static void complete_node(const struct listing *listing, struct nli_port_row *first,
			  const struct nli_port_row *end)
{
	if (!first->kind)
		first->kind = infer_kind(first, end);
	if (listing->has_labels && first->kind == NLI_KIND_SWITCH)
		number_switch_ports(first, end);
	for (struct nli_port_row *row = first; row < end && first->kind != NLI_KIND_SWITCH; row++)
		row->port.number =
			nli_adapter_port_number(row->near.label, &row->port, row->far.description);
}

/* A switch lists every port, unless grep took out those that are down. Otherwise 0. */
static uint8_t count_ports(const struct nli_port_row *first, const struct nli_port_row *end)
{
	bool has_down = false;

	for (const struct nli_port_row *row = first; row < end; row++) {
		if (row->port.number != row - first + 1)
			return 0;
		has_down |= row->port.state == NLI_STATE_DOWN;
	}
	return has_down && first->kind == NLI_KIND_SWITCH ? (uint8_t)(end - first) : 0;
}

/* Returns whether any of these ports has a peer. */
static bool report_silent_peers(struct nli_dump *dump, const struct nli_port_row *first,
				const struct nli_port_row *end)
{
	bool has_peer = false;

	for (const struct nli_port_row *row = first; row < end; row++) {
		has_peer |= *row->far.label != '\0';
		nli_builder_set_line(dump->builder, row->line);
		if (!*row->far.label && row->port.state > NLI_STATE_DOWN)
			nli_dump_silent_peer(dump, row->port.node_guid,
					     row->port.number ? row->port.number : NLI_NONE,
					     row->near.label);
	}
	return has_peer;
}

static void end(struct nli_dump *dump)
{
	struct listing *listing = dump->state;
	struct nli_port_rows *rows = &listing->rows;
	struct nli_builder *builder = listing->has_labels ? nli_dump_infer(dump) : dump->builder;
	bool has_cables = false;

	for (size_t i = 0; i < rows->all.count;) {
		struct nli_port_row *first = &rows->all.items[i];
		const struct nli_port_row *next = nli_port_rows_node_end(rows, first);

		i = (size_t)(next - rows->all.items);
		complete_node(listing, first, next);
		has_cables |= report_silent_peers(dump, first, next);
		/* The last node's ports may be cut short. */
		nli_port_rows_add_node(builder, first, next,
				       i < rows->all.count ? count_ports(first, next) : 0);
		if (listing->has_labels && first->kind == NLI_KIND_SWITCH)
			nli_port_rows_add_node(dump->builder, first, first, 0);
	}
	nli_port_rows_add_cables(builder, rows, true);
	nli_builder_set_line(builder, 0);
	if (!has_cables)
		nli_builder_add_gap(builder, 0, NLI_NONE,
				    "no port has a peer; run iblinkinfo without --down");
	/* Its gaps would be lost with a builder that has no node. */
	if (builder != dump->builder && nli_builder_is_empty(dump->builder) &&
	    nli_builder_found_gaps(dump->builder))
		nli_builder_add_gap(builder, 0, NLI_NONE, "the file is damaged");
	free(rows->all.items);
}

const struct nli_dump_format nli_iblinkinfo_format = { sizeof(struct listing), claims, read_line,
						       end };
