/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Reading opensm-subnet.lst and ibdiagnet2.lst, a line for each cable or for each of its ends:
 *   { CA Ports:01 SystemGUID:... {n01 mlx5_0} LID:0009 PN:01 } { SW ... } PHY=4x LOG=ACT SPD=50
 * Every number in the braces is hex.
 */
#include <stdlib.h>
#include <string.h>

#include "netloc/formats/common/port-rows.h"

struct end {
	struct nli_node_fact node;
	struct nli_port_fact port;
};

struct far_end {
	struct nli_port_fact port; /* with the near end as its peer */
	bool is_switch;
};

struct listing {
	NLI_ARRAY(struct far_end) far_ends;
};

static const char *const states[] = { "", "DWN", "INI", "ARM", "ACT", NULL };

static bool claims(const char *line, const void *state)
{
	return *line == '{' && (state || strcasestr(line, "NodeGUID:"));
}

static bool take_field(char **cursor, const char *name, uint64_t max, uint64_t *value)
{
	return nli_take(cursor, name) && nli_take_hex(cursor, value) && *value <= max;
}

static bool take_end(char **cursor, struct end *end)
{
	uint64_t ports, vendor, device, revision, lid, number;
	char *description;

	if (!nli_take(cursor, "{"))
		return false;
	if (nli_take(cursor, "SW"))
		end->node.kind = NLI_KIND_SWITCH;
	else
		end->node.kind = nli_take(cursor, "Rt") ? NLI_KIND_ROUTER : NLI_KIND_ADAPTER;
	*cursor += strcspn(*cursor, "Pp");
	if (!take_field(cursor, "Ports:", NLI_PORT_MAX, &ports) ||
	    !take_field(cursor, "SystemGUID:", UINT64_MAX, &end->node.system_guid) ||
	    !take_field(cursor, "NodeGUID:", UINT64_MAX, &end->node.guid) ||
	    !take_field(cursor, "PortGUID:", UINT64_MAX, &end->port.guid) ||
	    !take_field(cursor, "VenID:", UINT32_MAX, &vendor) ||
	    !take_field(cursor, "DevID:", UINT32_MAX, &device) ||
	    !take_field(cursor, "Rev:", UINT32_MAX, &revision) ||
	    !nli_take_text(cursor, '{', "} LID:", &description) ||
	    !take_field(cursor, "", UINT16_MAX, &lid) ||
	    !take_field(cursor, "PN:", NLI_PORT_MAX, &number) || !nli_take(cursor, "}"))
		return false;
	/* Some generated files call their switches CA. */
	if (ports > NLI_ADAPTER_PORTS_MAX && end->node.kind == NLI_KIND_ADAPTER &&
	    end->node.guid == end->port.guid)
		end->node.kind = NLI_KIND_SWITCH;
	end->node.description = description;
	end->node.declared_ports = (uint8_t)ports;
	end->node.vendor_id = (uint32_t)vendor;
	/* Old OpenSM prints it as the upper half of 32 bits. */
	end->node.device_id = (uint16_t)(device > UINT16_MAX ? device >> 16 : device);
	end->port.node_guid = end->node.guid;
	end->port.lid = (uint16_t)lid;
	end->port.number = (uint8_t)number;
	return true;
}

static const char *take_word(char **cursor)
{
	const char *word = strsep(cursor, " \t");

	*cursor = *cursor ? *cursor : strchr(word, '\0');
	return word;
}

static bool take_link(char *cursor, struct nli_port_fact *port)
{
	int state;

	if (!nli_take(&cursor, "PHY="))
		return false;
	nli_take_width(&cursor, &port->lanes);
	cursor += strspn(cursor, "?");
	if (!nli_take(&cursor, "LOG="))
		return false;
	state = nli_choice_find(states, take_word(&cursor));
	port->state = (uint8_t)NLI_MAX(state, 0);
	if (!nli_take(&cursor, "SPD="))
		return nli_at_end(cursor);
	port->speed = nli_lane_speed(take_word(&cursor));
	return true;
}

/* A far end begins with its port. */
static int compare_ends(const void *a, const void *b)
{
	const struct nli_port_fact *x = a, *y = b;

	return NLI_ORDER_2(x->node_guid, y->node_guid, x->number, y->number);
}

/* "SPD=5" may be what is left of "SPD=50": earlier lines show whether it is. */
static bool looks_cut(const struct listing *listing, const struct nli_port_fact *port)
{
	NLI_EACH(earlier, &listing->far_ends)
		if (earlier->port.speed != port->speed &&
		    (!port->speed || !compare_ends(earlier, port)))
			return true;
	return !port->state;
}

static void read_line(struct nli_dump *dump, char *cursor)
{
	struct listing *listing = dump->state;
	struct end near = { 0 }, far = { 0 };
	struct far_end *waiting;

	if (!take_end(&cursor, &near) || !take_end(&cursor, &far) ||
	    !take_link(cursor, &near.port) ||
	    (dump->input->line_was_cut && looks_cut(listing, &near.port))) {
		nli_dump_damaged(dump, 0);
		return;
	}
	near.port.peer_guid = far.node.guid;
	near.port.peer_number = far.port.number;
	nli_builder_add_node(dump->builder, &near.node);
	nli_builder_add_node(dump->builder, &far.node);
	nli_builder_add_port(dump->builder, &near.port);
	far.port.lanes = near.port.lanes;
	far.port.speed = near.port.speed;
	far.port.state = near.port.state;
	far.port.from_peer = true;
	nli_builder_add_port(dump->builder, &far.port);
	waiting = NLI_APPEND(&listing->far_ends);
	if (!waiting) {
		nli_builder_fail(dump->builder, -ENOMEM, "out of memory");
		return;
	}
	*waiting = (struct far_end){ far.port, far.node.kind == NLI_KIND_SWITCH };
	waiting->port.peer_guid = near.node.guid;
	waiting->port.peer_number = near.port.number;
}

static bool lists_both_ways(const struct listing *listing)
{
	NLI_EACH(far, &listing->far_ends) {
		const struct nli_port_fact near = { .node_guid = far->port.peer_guid,
						    .number = far->port.peer_number };

		if (compare_ends(&near, far) != 0 &&
		    bsearch(&near, listing->far_ends.items, listing->far_ends.count, sizeof(*far),
			    compare_ends))
			return true;
	}
	return false;
}

/* A switch with one neighbour and no line of its own is where a file was cut. */
static bool has_dead_end(const struct listing *listing)
{
	const struct far_end *ends = listing->far_ends.items;
	size_t count = listing->far_ends.count;

	for (size_t first = 0, next; first < count; first = next) {
		const struct nli_port_fact *port = &ends[first].port;
		bool is_dead = ends[first].is_switch;

		for (next = first + 1; next < count && ends[next].port.node_guid == port->node_guid;
		     next++)
			is_dead &= ends[next].port.peer_guid == port->peer_guid;
		for (size_t i = 0; i < count && is_dead; i++)
			is_dead = ends[i].port.peer_guid != port->node_guid;
		if (is_dead)
			return true;
	}
	return false;
}

/* OpenSM lists each cable from both ends, so one that lacks an end shows a cut. Others may not. */
static void end(struct nli_dump *dump)
{
	struct listing *listing = dump->state;

	if (listing->far_ends.count)
		qsort(listing->far_ends.items, listing->far_ends.count, sizeof(struct far_end),
		      compare_ends);
	nli_builder_set_line(dump->builder, 0);
	if (!lists_both_ways(listing) && !has_dead_end(listing))
		NLI_EACH(far, &listing->far_ends)
			nli_builder_add_port(dump->builder, &far->port);
	free(listing->far_ends.items);
}

const struct nli_dump_format nli_lst_format = { sizeof(struct listing), claims, read_line, end };
