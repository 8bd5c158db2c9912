/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Reading `ibnetdiscover -p`, a line for each port:
 *   CA 9 1 0x... 4x HDR - SW 5 1 0x... ( 'n01 mlx5_0' - 'leaf1' )
 *   SW 5 37 0x... 4x ??? 'leaf1'
 */
#include <string.h>

#include "netloc/formats/common/format.h"

struct end {
	struct nli_node_fact node;
	struct nli_port_fact port;
};

static uint8_t take_kind(char **cursor)
{
	if (nli_take(cursor, "CA"))
		return NLI_KIND_ADAPTER;
	if (nli_take(cursor, "SW"))
		return NLI_KIND_SWITCH;
	return nli_take(cursor, "RT") ? NLI_KIND_ROUTER : NLI_KIND_UNKNOWN;
}

static bool claims(const char *line, const void *state)
{
	char *cursor = (char *)line;
	unsigned number;

	/* Once the format is known, so is a line that was cut short. */
	return take_kind(&cursor) && nli_take_decimal(&cursor, UINT16_MAX, &number) &&
	       ((state && nli_at_end(cursor)) ||
		(nli_take_decimal(&cursor, 999, &number) && (state || nli_begins(cursor, "0x"))));
}

/* The GUID is the port's: this format has no node GUIDs, except that a switch's is the same. */
static bool take_end(char **cursor, struct end *end)
{
	unsigned lid, number;

	end->node.kind = take_kind(cursor);
	if (!end->node.kind || !nli_take_decimal(cursor, UINT16_MAX, &lid) ||
	    !nli_take_decimal(cursor, NLI_PORT_MAX, &number) ||
	    !nli_take_hex(cursor, &end->node.guid))
		return false;
	end->node.by_port = end->node.kind != NLI_KIND_SWITCH;
	end->port.node_guid = end->port.guid = end->node.guid;
	end->port.lid = (uint16_t)lid;
	end->port.number = (uint8_t)number;
	return true;
}

static void add_end(struct nli_builder *builder, const struct end *end)
{
	nli_builder_add_node(builder, &end->node);
	nli_builder_add_port(builder, &end->port);
}

static bool take_cable(char *cursor, struct end *near, struct end *far)
{
	char *both, *separator;

	if (!take_end(&cursor, far) || !nli_take(&cursor, "(") ||
	    !nli_take_quoted(&cursor, '\'', &both) || !nli_take(&cursor, ")"))
		return false;
	separator = strstr(both, "' - '");
	if (!separator)
		return false;
	*separator = '\0';
	near->node.description = both;
	far->node.description = separator + strlen("' - '");
	near->port.peer_guid = far->node.guid;
	near->port.peer_number = far->port.number;
	return true;
}

static void read_line(struct nli_dump *dump, char *cursor)
{
	struct end near = { 0 }, far = { .node.from_peer = true, .port.from_peer = true };
	bool valid = take_end(&cursor, &near), has_cable;
	char *description;

	nli_take_width(&cursor, &near.port.lanes);
	nli_take_speed(&cursor, &near.port.speed);
	cursor += strcspn(cursor, "-'");
	has_cable = nli_take(&cursor, "-");
	if (valid && has_cable && take_cable(cursor, &near, &far)) {
		add_end(dump->builder, &far);
		add_end(dump->builder, &near);
	} else if (valid && !has_cable && nli_take_quoted(&cursor, '\'', &description)) {
		near.node.description = description;
		/* A port without a cable shows a rate too, which means nothing. */
		near.port.lanes = near.port.speed = 0;
		add_end(dump->builder, &near);
	} else {
		nli_dump_damaged(dump, 0);
	}
}

const struct nli_dump_format nli_ibnetdiscover_ports_format = { 1, claims, read_line, NULL };
