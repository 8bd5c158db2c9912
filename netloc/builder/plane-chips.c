/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Which switch nodes are the planes of one switch. HierarchyInfo would tell, but its layout is not
 * public. So they are the chips of one box that are cabled alike, and to each other only by the
 * management ring. That leaves out a director, and a box of two separate switches.
 */
#include <stdlib.h>
#include <string.h>

#include "netloc/builder/planes.h"

#define QUANTUM_3 0xd2f4

struct chip {
	uint32_t node;
	uint64_t system_guid;
	const char *description;
	size_t box_length; /* of "MF0;leaf1:Q3400_RA", before "/U2"; 0 if it is of another form */
	unsigned unit; /* that 2 */
};

static struct chip describe_chip(const struct netloc_fabric *fabric, uint32_t node)
{
	struct chip chip = { node, nli_node(fabric, node)->system_guid,
			     .description =
				     nli_string(fabric, nli_node(fabric, node)->description) };
	const char *slash = strchr(chip.description, '/');

	if (nli_starts_with(chip.description, "MF0;") && slash && slash[1] == 'U' &&
	    slash[2] >= '1' && slash[2] <= '0' + NLI_PLANES_MAX && !slash[3]) {
		chip.box_length = (size_t)(slash - chip.description);
		chip.unit = (unsigned)(slash[2] - '0');
	}
	return chip;
}

/* Where a source has no system GUIDs, the descriptions tell. */
static int compare_boxes(const struct chip *a, const struct chip *b)
{
	if (a->system_guid || b->system_guid)
		return NLI_ORDER(a->system_guid, b->system_guid);
	if (a->box_length != b->box_length)
		return NLI_ORDER(a->box_length, b->box_length);
	if (!a->box_length)
		return NLI_ORDER(a->node, b->node);
	return memcmp(a->description, b->description, a->box_length);
}

static int compare_chips(const void *first, const void *second)
{
	const struct chip *a = first, *b = second;
	int order = compare_boxes(a, b);

	return order ? order : NLI_ORDER_2(a->unit, b->unit, a->node, b->node);
}

static bool is_q3400(const struct chip *chip)
{
	return chip->box_length && strstr(chip->description, ":Q34");
}

static bool is_xdr_chip(const struct netloc_fabric *fabric, const struct chip *chip)
{
	if (is_q3400(chip) || nli_node(fabric, chip->node)->device_id == QUANTUM_3)
		return true;
	NLI_EACH_PORT(fabric, chip->node, port)
		if (nli_port(fabric, port)->speed == NLI_SPEED_XDR)
			return true;
	return false;
}

/* `boxes` has, per node, a number that the chips of one box share. */
static bool are_one_cable(const struct netloc_fabric *fabric, const uint32_t *boxes, uint32_t a,
			  uint32_t b, size_t chips)
{
	const struct nli_port *x = nli_port(fabric, a), *y = nli_port(fabric, b);

	if (x->node != y->node)
		return boxes[x->node] == boxes[y->node] && x->number == y->number;
	return nli_is_switch(fabric, x->node) ? chips > 2 : nli_may_be_plane(fabric, a);
}

static bool are_cabled_alike(const struct netloc_fabric *fabric, const uint32_t *boxes,
			     const struct chip *chips, size_t count)
{
	unsigned alike = 0, unlike = 0;

	for (unsigned number = 1; number < NLI_FIRST_FNM_PORT; number++) {
		uint32_t first = NLI_NONE;

		for (size_t i = 0; i < count; i++) {
			uint32_t port = nli_node_port(nli_node(fabric, chips[i].node), number);
			uint32_t peer = nli_port(fabric, port)->peer;
			uint32_t node = nli_peer_node(fabric, port);

			if (peer == NLI_NONE || node == chips[i].node ||
			    nli_node(fabric, node)->kind >= NLI_KIND_ROUTER)
				continue;
			if (first == NLI_NONE)
				first = peer;
			else if (are_one_cable(fabric, boxes, first, peer, count))
				alike++;
			else
				unlike++;
		}
	}
	return alike > unlike || (!unlike && is_q3400(chips));
}

/* One chip of a Q3400 is a switch that has lost the others. */
static bool is_planarized(const struct netloc_fabric *fabric, const uint32_t *boxes,
			  const struct chip *chips, size_t count)
{
	if (count > NLI_PLANES_MAX || !is_xdr_chip(fabric, chips))
		return false;
	return are_cabled_alike(fabric, boxes, chips, count);
}

/* An adapter's port number is its plane, and a link never leaves its plane. */
static unsigned plane_by_links(const struct nli_planes *planes, uint32_t chip)
{
	const struct netloc_fabric *fabric = planes->fabric;

	NLI_EACH_PORT(fabric, chip, port) {
		uint32_t peer = nli_port(fabric, port)->peer;

		if (peer == NLI_NONE || nli_port(fabric, port)->number >= NLI_FIRST_FNM_PORT)
			continue;
		if (nli_may_be_plane(fabric, peer) &&
		    nli_port(fabric, peer)->number <= NLI_PLANES_MAX)
			return 1U << (nli_port(fabric, peer)->number - 1);
		if (planes->chip_planes[nli_port(fabric, peer)->node])
			return planes->chip_planes[nli_port(fabric, peer)->node];
	}
	return 0;
}

/* For chips whose descriptions do not tell. Each round reaches one more tier. */
static void spread_planes(struct nli_planes *planes, const struct chip *chips, size_t count)
{
	for (int round = 0; round < NLI_PLANES_MAX; round++)
		for (size_t i = 0; i < count; i++)
			if (!planes->chip_planes[chips[i].node])
				planes->chip_planes[chips[i].node] =
					(uint8_t)plane_by_links(planes, chips[i].node);
}

/* Give each chip of a switch a plane of its own, and link them in that order. */
static void link_chips(struct nli_planes *planes, const struct chip *chips, size_t count)
{
	uint32_t of_plane[NLI_PLANES_MAX], first = NLI_NONE;
	unsigned taken = 0;

	for (size_t i = 0; i < count; i++) {
		uint8_t *plane = &planes->chip_planes[chips[i].node];

		*plane &= (uint8_t)~taken;
		taken |= *plane;
	}
	for (size_t i = 0; i < count; i++) {
		uint8_t *plane = &planes->chip_planes[chips[i].node];

		if (!*plane)
			*plane = (uint8_t)(1U << __builtin_ctz(~taken));
		taken |= *plane;
		of_plane[__builtin_ctz(*plane)] = chips[i].node;
	}
	for (unsigned plane = NLI_PLANES_MAX; plane--;) {
		if (!(taken >> plane & 1))
			continue;
		planes->count = NLI_MAX(planes->count, plane + 1);
		planes->next_chip[of_plane[plane]] = first;
		first = of_plane[plane];
	}
	for (size_t i = 0; i < count; i++)
		planes->first_chip[chips[i].node] = first;
}

static size_t box_size(const struct chip *chips, size_t count)
{
	size_t size = 1;

	while (size < count && !compare_boxes(chips, &chips[size]))
		size++;
	return size;
}

/* Leave only the chips of switches with planes. Returns how many there are. */
static size_t keep_planarized(struct nli_planes *planes, struct chip *chips, size_t count)
{
	uint32_t *boxes = nli_builder_sequence(planes->builder, nli_node_count(planes->fabric));
	size_t kept = 0;

	for (size_t i = 1; boxes && i < count; i++)
		if (!compare_boxes(&chips[i - 1], &chips[i]))
			boxes[chips[i].node] = boxes[chips[i - 1].node];
	for (size_t first = 0, size; boxes && first < count; first += size) {
		size = box_size(chips + first, count - first);
		if (!is_planarized(planes->fabric, boxes, chips + first, size))
			continue;
		memmove(chips + kept, chips + first, size * sizeof(*chips));
		kept += size;
	}
	return kept;
}

/* A source that saw only the first plane still shows how many ports the adapters have. */
static void count_adapter_planes(struct nli_planes *planes, uint32_t chip)
{
	NLI_EACH_PORT(planes->fabric, chip, port) {
		const struct nli_node *peer =
			nli_node(planes->fabric, nli_peer_node(planes->fabric, port));

		if (peer->kind == NLI_KIND_ADAPTER && peer->declared_ports == 4)
			planes->count = NLI_MAX(planes->count, peer->declared_ports);
	}
}

void nli_planes_find_chips(struct nli_planes *planes)
{
	const struct netloc_fabric *fabric = planes->fabric;
	uint32_t nodes = nli_node_count(fabric);
	struct chip *chips = NLI_BUILDER_NEW(planes->builder, struct chip,
					     nli_summary(fabric)->nodes_of_kind[NLI_KIND_SWITCH]);
	size_t count = 0;

	planes->count = 1;
	for (uint32_t node = 0; chips && node < nodes; node++)
		if (nli_is_switch(fabric, node))
			chips[count++] = describe_chip(fabric, node);
	nli_sort(chips, count, sizeof(*chips), compare_chips);
	count = keep_planarized(planes, chips, count);
	planes->first_chip = nli_builder_sequence(planes->builder, nodes);
	planes->next_chip = nli_builder_filled(planes->builder, nodes, NLI_NONE);
	planes->chip_planes = NLI_BUILDER_NEW(planes->builder, uint8_t, nodes);
	if (planes->builder->failure)
		return;
	for (size_t i = 0; i < count; i++) {
		planes->chip_planes[chips[i].node] = (uint8_t)(1U << chips[i].unit >> 1);
		count_adapter_planes(planes, chips[i].node);
	}
	spread_planes(planes, chips, count);
	for (size_t first = 0, size; first < count; first += size) {
		size = box_size(chips + first, count - first);
		link_chips(planes, chips + first, size);
	}
	/* All planes of a port may also end on one chip. */
	NLI_EACH_FABRIC_PORT(fabric, port)
		if (nli_shares_address(fabric, port))
			planes->count = NLI_MAX(planes->count, nli_port(fabric, port)->number);
}
