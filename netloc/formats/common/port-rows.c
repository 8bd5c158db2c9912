/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/common/port-rows.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define LABEL_PARTS_MAX 4

void nli_port_set_label(struct nli_builder *builder, struct nli_port_fact *port, const char *label)
{
	if (*label && !nli_begins(label, "N/A") &&
	    strcmp(label, nli_decimal(port->number).text) != 0)
		nli_builder_set_text(builder, port, NLI_ATTRIBUTE(LABEL), label);
}

/*
 * The numbers in HDR's PORT[/SPLIT] or NDR's CHIP/CAGE/PORT[/SPLIT]. XDR's swCAGEpPORT[sSPLIT]
 * comes out as NDR's. Returns how many there are, or 0.
 */
static size_t take_label(char *cursor, unsigned parts[LABEL_PARTS_MAX])
{
	size_t count = 0;

	if (nli_take(&cursor, "sw"))
		parts[count++] = 1;
	do {
		if (count == LABEL_PARTS_MAX || !nli_take_decimal(&cursor, 999, &parts[count++]))
			return 0;
	} while (nli_take(&cursor, "/") || nli_take(&cursor, "p") || nli_take(&cursor, "s"));
	return nli_at_end(cursor) ? count : 0;
}

bool nli_is_split_label(const char *label)
{
	unsigned parts[LABEL_PARTS_MAX];
	size_t count = take_label((char *)label, parts);

	return count == 2 || count == 4;
}

/* In split mode each port has two numbers, whether it is split or not. */
uint8_t nli_switch_port_number(const char *label, bool in_split_mode)
{
	unsigned parts[LABEL_PARTS_MAX] = { 0 }, number;
	size_t count = take_label((char *)label, parts);

	if (!count)
		return 0;
	number = count > 2 ? 2 * (parts[1] - 1) + parts[2] : parts[0];
	if (count % 2 == 0)
		number = 2 * (number - 1) + parts[count - 1];
	else if (in_split_mode)
		number = 2 * number - 1;
	return number <= NLI_PORT_MAX ? (uint8_t)number : 0;
}

/* An adapter's label is its PCI function, which has one port, or one in each plane. */
uint8_t nli_adapter_port_number(const char *label, const struct nli_port_fact *link,
				const char *switch_description)
{
	char *chip = strrchr(switch_description, '/');
	uint64_t number;
	unsigned plane;

	if (nli_uint_parse(label, NLI_PORT_MAX, &number))
		return (uint8_t)number;
	if (nli_is_plane_link(link) && chip && nli_take(&chip, "/U") &&
	    nli_take_decimal(&chip, NLI_ADAPTER_PORTS_MAX, &plane))
		return (uint8_t)plane;
	return 1;
}

uint8_t nli_row_end_kind(const struct nli_row_end *end)
{
	static const struct {
		const char *pattern;
		uint8_t kind;
	} descriptions[] = {
		{ "*Aggregation Node*", NLI_KIND_ADAPTER },
		{ "MF0;*/RT", NLI_KIND_ROUTER },
		{ "MF0;*/U[0-9]", NLI_KIND_SWITCH },
		{ "*Infiniscale* Mellanox Technologies", NLI_KIND_SWITCH },
		{ "Quantum* Mellanox Technologies", NLI_KIND_SWITCH },
		{ "Switch* Mellanox Technologies", NLI_KIND_SWITCH },
	};
	unsigned parts[LABEL_PARTS_MAX];
	size_t count = take_label((char *)end->label, parts);

	for (size_t i = 0; i < NLI_COUNT(descriptions); i++)
		if (!fnmatch(descriptions[i].pattern, end->description, 0))
			return descriptions[i].kind;
	if (count > 1 || (count && parts[0] > NLI_ADAPTER_PORTS_MAX))
		return NLI_KIND_SWITCH;
	return NLI_KIND_ADAPTER;
}

struct nli_port_row *nli_port_rows_node_end(const struct nli_port_rows *rows,
					    struct nli_port_row *first)
{
	struct nli_port_row *end = first + 1;

	while (end < rows->all.items + rows->all.count && !end->is_first)
		end++;
	return end;
}

void nli_port_rows_add_node(struct nli_builder *builder, const struct nli_port_row *first,
			    const struct nli_port_row *end, uint8_t declared_ports)
{
	const struct nli_node_fact node = { .guid = first->port.node_guid,
					    .kind = first->kind,
					    .declared_ports = declared_ports,
					    .description = first->near.description,
					    .by_port = first->kind != NLI_KIND_SWITCH };

	nli_builder_set_line(builder, first->line);
	nli_builder_add_node(builder, &node);
	for (const struct nli_port_row *row = first; row < end; row++) {
		struct nli_port_fact port = row->port;

		nli_builder_set_line(builder, row->line);
		if (!port.number)
			continue;
		nli_builder_add_port(builder, &port);
		nli_port_set_label(builder, &port, row->near.label);
	}
}

/* By the best that the format has: the GUID, or the LID, or without one the description. */
static int compare_ends(const struct nli_row_end *a, const struct nli_row_end *b)
{
	int order = NLI_ORDER(a->guid, b->guid);

	if (!order && !a->guid)
		order = NLI_ORDER(a->lid, b->lid);
	if (!order && !a->guid && (!a->lid || a->lid > NLI_LID_MAX))
		order = strcmp(a->description, b->description);
	return order ? order : strcmp(a->label, b->label);
}

static int compare_cables(const void *a, const void *b)
{
	const struct nli_port_row *x = a, *y = b;
	int order = compare_ends(&x->near, &y->near);

	return order ? order : compare_ends(&x->far, &y->far);
}

static int compare_near_guids(const void *a, const void *b)
{
	return NLI_ORDER(((const struct nli_port_row *)a)->near.guid,
			 ((const struct nli_port_row *)b)->near.guid);
}

static int compare_far_guids(const void *a, const void *b)
{
	return NLI_ORDER(((const struct nli_port_row *)a)->far.guid,
			 ((const struct nli_port_row *)b)->far.guid);
}

/* Does another port's row say all the same? Without LIDs, factory descriptions do that. */
static bool has_twin(const struct nli_port_rows *rows, const struct nli_port_row *row)
{
	const struct nli_port_row *first = rows->all.items, *end = first + rows->all.count;

	for (const struct nli_port_row *other = row > first ? row - 1 : row;
	     other < end && other <= row + 1; other++)
		if (!compare_cables(row, other) &&
		    (other->port.guid != row->port.guid || other->port.number != row->port.number))
			return true;
	return false;
}

static const struct nli_port_row *find(const struct nli_port_rows *rows,
				       const struct nli_port_row *row,
				       int (*compare)(const void *, const void *))
{
	const struct nli_port_row reversed = { .near = row->far, .far = row->near };

	return bsearch(&reversed, rows->all.items, rows->all.count, sizeof(*row), compare);
}

static void add_end(struct nli_builder *builder, const struct nli_port_fact *near,
		    const struct nli_port_fact *far)
{
	struct nli_port_fact port = *near;

	port.peer_guid = far->node_guid;
	port.peer_number = far->number;
	nli_builder_add_port(builder, &port);
}

static void add_gap(struct nli_builder *builder, const struct nli_port_row *row,
		    const char *problem)
{
	nli_builder_add_gap(builder, row->port.node_guid,
			    row->port.number ? row->port.number : NLI_NONE,
			    "the cable from port %s of %s to port %s of \"%s\" %s", row->near.label,
			    nli_guid_hex(row->port.node_guid).text, row->far.label,
			    row->far.description, problem);
}

/* A peer with no row for this cable. Only an adapter may lack one, and only in some formats. */
static void add_rowless_peer(struct nli_builder *builder, const struct nli_port_row *row,
			     uint8_t kind, bool is_whole)
{
	const struct nli_node_fact node = { .guid = row->far.guid,
					    .kind = kind,
					    .description = row->far.description,
					    .from_peer = !is_whole,
					    .by_port = kind != NLI_KIND_SWITCH };
	struct nli_port_fact far = { .node_guid = node.guid,
				     .guid = node.guid,
				     .lid = row->far.lid,
				     .lanes = row->port.lanes,
				     .speed = row->port.speed,
				     .from_peer = !is_whole };

	if (kind == NLI_KIND_SWITCH)
		far.number = nli_switch_port_number(row->far.label, false);
	else
		far.number =
			nli_adapter_port_number(row->far.label, &row->port, row->near.description);
	nli_builder_add_node(builder, &node);
	if (!far.number) {
		add_gap(builder, row, "is seen from one end only");
		return;
	}
	add_end(builder, &row->port, &far);
	if (is_whole)
		add_end(builder, &far, &row->port);
	else
		nli_builder_add_port(builder, &far);
}

/* Ports that share a GUID and a LID are a switch's, unless they are the planes of one port. */
static void mark_far_switches(struct nli_port_rows *rows)
{
	NLI_SORT(&rows->all, compare_far_guids);
	for (size_t i = 1; i < rows->all.count; i++) {
		struct nli_port_row *row = &rows->all.items[i], *before = row - 1;

		if (row->far.guid == before->far.guid && row->far.lid == before->far.lid &&
		    compare_ends(&row->near, &before->near) && !nli_is_plane_link(&row->port))
			row->far_is_switch = before->far_is_switch = true;
	}
}

static void add_cable(struct nli_builder *builder, const struct nli_port_rows *rows,
		      const struct nli_port_row *row, bool has_adapters)
{
	const struct nli_port_row *back = find(rows, row, compare_cables);
	uint8_t kind;

	if (back && (has_twin(rows, row) || has_twin(rows, back))) {
		add_gap(builder, row,
			"cannot be told from another, since LIDs and descriptions repeat");
	} else if (!row->port.number || (back && !back->port.number)) {
		add_gap(builder, row, "has a label that does not tell the port's number");
	} else if (back) {
		add_end(builder, &row->port, &back->port);
	} else if (!row->far.guid || find(rows, row, compare_near_guids)) {
		add_gap(builder, row, "is seen from one end only");
	} else {
		kind = row->far_is_switch ? NLI_KIND_SWITCH : nli_row_end_kind(&row->far);
		add_rowless_peer(builder, row, kind, !has_adapters && kind != NLI_KIND_SWITCH);
	}
}

void nli_port_rows_add_cables(struct nli_builder *builder, struct nli_port_rows *rows,
			      bool has_adapters)
{
	mark_far_switches(rows);
	NLI_SORT(&rows->all, compare_cables);
	NLI_EACH(row, &rows->all) {
		nli_builder_set_line(builder, row->line);
		if (*row->far.label)
			add_cable(builder, rows, row, has_adapters);
	}
}
