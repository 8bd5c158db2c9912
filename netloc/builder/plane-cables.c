/* SPDX-License-Identifier: BSD-3-Clause */
/* Which links are the planes of one cable, and which number each of its ports has. */
#include <string.h>

#include "netloc/builder/planes.h"

struct link {
	uint64_t keys[2]; /* its cable's links have the same two */
	uint32_t ports[2];
	uint8_t plane; /* its bit; 0 for a plain cable */
};

struct search {
	struct nli_planes *planes;
	struct link *links;
	size_t count;
	struct nli_port_set *taken; /* per first chip: the numbers that have a cable */
	uint8_t *cables; /* per adapter: how many with planes it has */
};

static uint32_t node_of(const struct nli_planes *planes, uint32_t port)
{
	return nli_port(planes->fabric, port)->node;
}

/* The plane of a link, as seen from one of its ends; 0 if that end does not show one. */
static uint8_t find_plane(const struct nli_planes *planes, uint32_t port)
{
	const struct netloc_fabric *fabric = planes->fabric;
	const struct nli_port *record = nli_port(fabric, port);
	uint32_t peer = nli_peer_node(fabric, port);

	if (nli_shares_address(fabric, port) && !planes->chip_planes[peer])
		return (uint8_t)(1U << (record->number - 1));
	if (record->number >= NLI_FIRST_FNM_PORT)
		return 0;
	if (planes->chip_planes[peer] || nli_may_be_plane(fabric, record->peer) ||
	    (nli_is_switch(fabric, peer) && nli_cable_rate(fabric, port)->lanes <= 2))
		return planes->chip_planes[record->node];
	return 0;
}

/* On a switch with a chip for each plane, a cable has one number. Elsewhere each link has its own.
 */
static uint64_t key_of(const struct nli_planes *planes, uint32_t port, bool has_plane)
{
	uint32_t node = node_of(planes, port);
	bool is_numbered = !has_plane || planes->chip_planes[node];

	return (uint64_t)planes->first_chip[node] << 8 |
	       (is_numbered ? nli_port(planes->fabric, port)->number : 0);
}

static void add_link(struct search *search, uint32_t port, uint32_t peer)
{
	const struct nli_planes *planes = search->planes;
	uint8_t plane = find_plane(planes, port);
	uint64_t near, far;

	if (!plane)
		plane = find_plane(planes, peer);
	near = key_of(planes, port, plane);
	far = key_of(planes, peer, plane);
	if (near <= far)
		search->links[search->count++] =
			(struct link){ { near, far }, { port, peer }, plane };
	else
		search->links[search->count++] =
			(struct link){ { far, near }, { peer, port }, plane };
}

static int compare_cables(const struct link *a, const struct link *b)
{
	return NLI_ORDER_2(a->keys[0], b->keys[0], a->keys[1], b->keys[1]);
}

static int compare_links(const void *first, const void *second)
{
	const struct link *a = first, *b = second;
	int order = compare_cables(a, b);

	return order ? order : NLI_ORDER_2(a->plane, b->plane, a->ports[0], b->ports[0]);
}

/* Where two chips have different cables at one number, the second gets one past their last. */
static uint8_t take_number(struct search *search, const struct link *link, int end)
{
	const struct nli_planes *planes = search->planes;
	const struct nli_port *port = nli_port(planes->fabric, link->ports[end]);
	const struct nli_node *node = nli_node(planes->fabric, port->node);
	struct nli_port_set *taken = &search->taken[planes->first_chip[port->node]];
	unsigned number = port->number;

	/* To its host, an adapter with planes has one port. */
	if (link->plane && node->kind == NLI_KIND_ADAPTER) {
		search->cables[port->node]++;
		for (number = 1; nli_port_set_has(taken, (uint8_t)number);)
			number++;
	}
	while (number < NLI_NO_NUMBER && nli_port_set_has(taken, (uint8_t)number))
		number = NLI_MAX(number, node->last_port) + 1;
	if (number < NLI_NO_NUMBER)
		nli_port_set_add(taken, (uint8_t)number);
	return (uint8_t)number;
}

/* Each chip has an aggregation node or a router of its own. One stands for all. */
static bool drop_repeat(const struct search *search, const struct link *link)
{
	struct nli_planes *planes = search->planes;

	for (int end = 0; end < 2; end++) {
		uint32_t node = node_of(planes, link->ports[end]);
		const struct nli_port *chip = nli_port(planes->fabric, link->ports[!end]);

		if (nli_node(planes->fabric, node)->kind < NLI_KIND_ROUTER ||
		    nli_node(planes->fabric, node)->last_port > 1 ||
		    !planes->chip_planes[chip->node] ||
		    !nli_port_set_has(&search->taken[planes->first_chip[chip->node]], chip->number))
			continue;
		planes->first_chip[node] = NLI_NONE;
		return true;
	}
	return false;
}

static void add_cable(struct search *search, const struct link *links, size_t count)
{
	struct nli_planes *planes = search->planes;
	uint8_t numbers[2];

	if (drop_repeat(search, links))
		return;
	numbers[0] = take_number(search, links, 0);
	/* A loopback plug makes a port its own peer. */
	numbers[1] =
		links->ports[0] == links->ports[1] ? numbers[0] : take_number(search, links, 1);
	if (numbers[0] == NLI_NO_NUMBER || numbers[1] == NLI_NO_NUMBER) {
		nli_builder_add_gap(planes->builder, 0, NLI_NONE,
				    "the planes of %s are cabled too differently to show them all",
				    nli_port_label(planes->fabric, links->ports[0]).text);
		return;
	}
	for (const struct link *link = links; link < links + count; link++)
		for (int end = 0; end < 2; end++) {
			planes->numbers[link->ports[end]] = numbers[end];
			planes->link_planes[link->ports[end]] = link->plane;
		}
}

/* An adapter may use fewer planes than its switch has. */
static void expect_planes(const struct search *search, const struct link *link)
{
	const struct nli_planes *planes = search->planes;
	unsigned expected = planes->count;

	for (int end = 0; end < 2; end++) {
		uint32_t node = node_of(planes, link->ports[end]);
		unsigned declared = nli_node(planes->fabric, node)->declared_ports;

		if (search->cables[node] && declared)
			expected = NLI_MIN(expected, NLI_MAX(declared / search->cables[node], 2));
	}
	planes->expected[link->ports[0]] = planes->expected[link->ports[1]] = (uint8_t)expected;
}

/* A plane that is down is still part of its port. */
static void number_uncabled(const struct search *search, uint32_t port)
{
	const struct nli_planes *planes = search->planes;
	const struct nli_port *record = nli_port(planes->fabric, port);

	if (planes->first_chip[record->node] != NLI_NONE)
		planes->numbers[port] = search->cables[record->node] ? 1 : record->number;
}

void nli_planes_find_cables(struct nli_planes *planes)
{
	const struct netloc_fabric *fabric = planes->fabric;
	struct nli_builder *builder = planes->builder;
	uint32_t ports = nli_port_count(fabric), nodes = nli_node_count(fabric);
	struct search search = {
		.planes = planes,
		.links = NLI_BUILDER_NEW(builder, struct link, nli_summary(fabric)->cables),
		.taken = NLI_BUILDER_NEW(builder, struct nli_port_set, nodes),
		.cables = NLI_BUILDER_NEW(builder, uint8_t, nodes),
	};

	planes->numbers = NLI_BUILDER_NEW(builder, uint8_t, ports);
	planes->link_planes = NLI_BUILDER_NEW(builder, uint8_t, ports);
	planes->expected = NLI_BUILDER_NEW(builder, uint8_t, ports);
	if (builder->failure)
		return;
	memset(planes->numbers, NLI_NO_NUMBER, ports);
	for (uint32_t port = 0; port < ports; port++)
		if (nli_is_first_end(fabric, port) && !nli_is_ring_port(planes, port))
			add_link(&search, port, nli_port(fabric, port)->peer);
	nli_sort(search.links, search.count, sizeof(*search.links), compare_links);
	for (size_t first = 0, end; first < search.count; first = end) {
		const struct link *link = &search.links[first];

		for (end = first + 1; end < search.count && link->plane &&
				      !compare_cables(link, &search.links[end]);)
			end++;
		add_cable(&search, link, end - first);
	}
	for (size_t i = 0; i < search.count; i++)
		if (search.links[i].plane)
			expect_planes(&search, &search.links[i]);
	for (uint32_t port = 0; port < ports; port++)
		if (nli_port(fabric, port)->peer == NLI_NONE)
			number_uncabled(&search, port);
}
