/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/netloc/graph.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* No vendor has this prefix: ids for ports whose own GUID is taken. */
#define SPARE_IDS UINT64_C(0xffffffff00000000)

static bool is_shown(const struct netloc_fabric *fabric, uint32_t node)
{
	return nli_is_switch(fabric, node) || nli_node(fabric, node)->kind == NLI_KIND_ADAPTER;
}

static uint32_t add_vertex(struct nli_netloc_graph *graph, uint64_t id, uint32_t node,
			   uint32_t port)
{
	graph->vertices[graph->vertex_count] =
		(struct nli_vertex){ id, node, port, graph->vertex_count, .first_edge = NLI_NONE };
	return graph->vertex_count++;
}

static void add_real_vertices(struct nli_netloc_graph *graph)
{
	const struct netloc_fabric *fabric = graph->fabric;

	for (uint32_t i = 0; i < nli_count(fabric, NLI_SECTION_HOST_PORTS); i++) {
		uint32_t index = nli_index_at(fabric, NLI_SECTION_HOST_PORTS, i);
		const struct nli_port *port = nli_port(fabric, index);
		uint64_t id = port->guid ? port->guid : nli_node(fabric, port->node)->guid;

		if (is_shown(fabric, nli_peer_node(fabric, index)))
			graph->vertex_of_port[index] = add_vertex(graph, id, port->node, index);
	}
	graph->host_count = graph->vertex_count;
	NLI_EACH_NODE(fabric, i) {
		uint32_t index = nli_node_by_name(fabric, i), vertex;
		const struct nli_node *node = nli_node(fabric, index);

		if (node->kind != NLI_KIND_SWITCH)
			continue;
		vertex = add_vertex(graph, node->guid, index, NLI_NONE);
		for (unsigned number = 0; number <= node->last_port; number++)
			graph->vertex_of_port[nli_node_port(node, number)] = vertex;
	}
	graph->real_count = graph->vertex_count;
}

/* Switches come first, so that they keep their ids. */
static int compare_ids(const void *a, const void *b, void *arg)
{
	const struct nli_vertex *vertices = arg;
	uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;

	return NLI_ORDER_2(vertices[i].id, vertices[j].id, j, i);
}

static void make_ids_unique(struct nli_netloc_graph *graph)
{
	uint32_t *order = graph->members; /* not in use yet */

	for (uint32_t i = 0; i < graph->real_count; i++)
		order[i] = i;
	nli_sort_with(order, graph->real_count, sizeof(*order), compare_ids, graph->vertices);
	for (uint32_t i = graph->real_count; i-- > 1;)
		if (graph->vertices[order[i]].id == graph->vertices[order[i - 1]].id)
			graph->vertices[order[i]].id = SPARE_IDS + order[i];
}

/* The real vertex at the other end of a port's cable. */
static uint32_t target(const struct nli_netloc_graph *graph, uint32_t port)
{
	return graph->vertex_of_port[nli_port(graph->fabric, port)->peer];
}

static int compare_links(const void *a, const void *b, void *arg)
{
	const struct nli_netloc_graph *graph = arg;
	uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
	uint32_t from_i = graph->vertex_of_port[i], from_j = graph->vertex_of_port[j];
	uint32_t to_i = target(graph, i), to_j = target(graph, j);

	if (graph->vertices[from_i].top != graph->vertices[from_j].top)
		return NLI_ORDER(graph->vertices[from_i].top, graph->vertices[from_j].top);
	if (graph->vertices[to_i].top != graph->vertices[to_j].top)
		return NLI_ORDER(graph->vertices[to_i].top, graph->vertices[to_j].top);
	return from_i != from_j ? NLI_ORDER(from_i, from_j) : NLI_ORDER_2(to_i, to_j, i, j);
}

static void find_edges(struct nli_netloc_graph *graph)
{
	nli_sort_with(graph->links, graph->link_count, sizeof(uint32_t), compare_links, graph);
	graph->edge_count = 0;
	for (uint32_t link = 0; link < graph->link_count; link++) {
		uint32_t port = graph->links[link];
		uint32_t from = graph->vertices[graph->vertex_of_port[port]].top;
		uint32_t to = graph->vertices[target(graph, port)].top;

		if (!link || graph->edges[graph->edge_count - 1].from != from ||
		    graph->edges[graph->edge_count - 1].to != to)
			graph->edges[graph->edge_count++] = (struct nli_edge){ from, to, link, 0 };
		graph->edges[graph->edge_count - 1].link_count++;
		graph->link_of_port[port] = link;
		graph->edge_of_port[port] = graph->edge_count - 1;
	}
}

/* Before any merging, the edges of a vertex are its neighbours in order. */
static int compare_neighbours(const struct nli_netloc_graph *graph, uint32_t a, uint32_t b)
{
	for (uint32_t i = graph->vertices[a].first_edge, j = graph->vertices[b].first_edge;;
	     i++, j++) {
		bool more_a = i < graph->edge_count && graph->edges[i].from == a;
		bool more_b = j < graph->edge_count && graph->edges[j].from == b;

		if (!more_a || !more_b)
			return NLI_ORDER(more_a, more_b);
		if (graph->edges[i].to != graph->edges[j].to)
			return NLI_ORDER(graph->edges[i].to, graph->edges[j].to);
	}
}

static int compare_switches(const void *a, const void *b, void *graph)
{
	uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
	int order = compare_neighbours(graph, i, j);

	return order ? order : NLI_ORDER(i, j);
}

static void merge_switches(struct nli_netloc_graph *graph)
{
	uint32_t *members = graph->members, count = 0;

	for (uint32_t i = graph->edge_count; i--;)
		graph->vertices[graph->edges[i].from].first_edge = i;
	/* A switch with a cable to itself stays alone: a virtual vertex cannot have one. */
	for (uint32_t i = 0; i < graph->edge_count; i++)
		if (graph->edges[i].from == graph->edges[i].to)
			graph->vertices[graph->edges[i].from].first_edge = NLI_NONE;
	for (uint32_t vertex = graph->host_count; vertex < graph->real_count; vertex++)
		if (graph->vertices[vertex].first_edge != NLI_NONE)
			members[count++] = vertex;
	nli_sort_with(members, count, sizeof(uint32_t), compare_switches, graph);
	for (uint32_t first = 0, end; first < count; first = end) {
		uint32_t top = graph->vertex_count;

		end = first + 1;
		while (end < count && !compare_neighbours(graph, members[first], members[end]))
			end++;
		if (end - first == 1)
			continue;
		add_vertex(graph, top - graph->real_count + 1, NLI_NONE, NLI_NONE);
		graph->vertices[top].first_member = first;
		graph->vertices[top].member_count = end - first;
		for (uint32_t i = first; i < end; i++)
			graph->vertices[members[i]].top = top;
	}
}

struct nli_edge nli_netloc_graph_real_edge(const struct nli_netloc_graph *graph, uint32_t first)
{
	const uint32_t *links = graph->links;
	uint32_t from = graph->vertex_of_port[links[first]], to = target(graph, links[first]);
	uint32_t end = first + 1;

	while (end < graph->link_count && graph->vertex_of_port[links[end]] == from &&
	       target(graph, links[end]) == to)
		end++;
	return (struct nli_edge){ from, to, first, end - first };
}

int nli_netloc_graph_build(struct nli_netloc_graph *graph, const struct netloc_fabric *fabric,
			   enum nli_netloc_format format, struct netloc_error *err)
{
	uint32_t ports = nli_port_count(fabric);
	size_t vertices = nli_count(fabric, NLI_SECTION_HOST_PORTS) +
			  (size_t)2 * nli_summary(fabric)->nodes_of_kind[NLI_KIND_SWITCH];

	*graph = (struct nli_netloc_graph){
		.fabric = fabric,
		.format = format,
		.vertices = NLI_NEW(struct nli_vertex, vertices),
		.members = nli_indices_new(vertices),
		.links = nli_indices_new(ports),
		.edges = NLI_NEW(struct nli_edge, ports),
		.vertex_of_port = nli_indices_new(ports),
		.link_of_port = nli_indices_new(ports),
		.edge_of_port = nli_indices_new(ports),
	};
	if (!graph->vertices || !graph->members || !graph->links || !graph->edges ||
	    !graph->vertex_of_port || !graph->link_of_port || !graph->edge_of_port)
		return nli_fail_memory(err);
	add_real_vertices(graph);
	make_ids_unique(graph);
	for (uint32_t port = 0; port < ports; port++) {
		if (graph->vertex_of_port[port] == NLI_NONE ||
		    !is_shown(fabric, nli_peer_node(fabric, port)))
			continue;
		if (format == NLI_NETLOC_TEXT && graph->vertex_of_port[port] == target(graph, port))
			graph->loopbacks += nli_port(fabric, port)->peer >= port;
		else
			graph->links[graph->link_count++] = port;
	}
	find_edges(graph);
	if (format != NLI_NETLOC_TEXT) {
		merge_switches(graph);
		find_edges(graph);
	}
	return nli_netloc_graph_partition(graph, err);
}

void nli_netloc_graph_release(struct nli_netloc_graph *graph)
{
	NLI_EACH(partition, &graph->partitions) {
		free(partition->vertices.items);
		free(partition->edges.items);
	}
	free(graph->partitions.items);
	free(graph->link_partitions);
	free(graph->partition_of_host);
	free(graph->vertices);
	free(graph->members);
	free(graph->links);
	free(graph->edges);
	free(graph->vertex_of_port);
	free(graph->link_of_port);
	free(graph->edge_of_port);
}

struct nli_word nli_netloc_graph_subnet(const struct netloc_fabric *fabric)
{
	uint64_t subnet = NLI_DEFAULT_SUBNET;

	nli_attribute_get(fabric, NLI_ATTRIBUTE(SUBNET), 0, &subnet);
	return nli_guid_colons(subnet);
}

struct nli_word nli_vertex_id(const struct nli_vertex *vertex)
{
	struct nli_word word;

	if (!vertex->member_count)
		return nli_guid_colons(vertex->id);
	snprintf(word.text, sizeof(word.text), "virtual%012" PRIu32, (uint32_t)vertex->id);
	return word;
}

const char *nli_vertex_host(const struct nli_netloc_graph *graph, uint32_t vertex)
{
	const struct nli_node *node = nli_node(graph->fabric, graph->vertices[vertex].node);
	bool is_named = vertex < graph->host_count && node->naming != NLI_NAMING_GUID;

	return is_named ? nli_string(graph->fabric, node->name) : "";
}

/* Upstream copies descriptions into JSON, and from there into HTML, without escaping them. */
struct nli_label nli_netloc_graph_description(const struct netloc_fabric *fabric, uint32_t node)
{
	const char *description = nli_string(fabric, nli_node(fabric, node)->description);
	struct nli_label label;

	*(char *)mempcpy(label.text, description, strnlen(description, NLI_DESCRIPTION_MAX)) = '\0';
	for (char *c = label.text; (c = strpbrk(c, "\"\\<"));)
		*c = '_';
	return label;
}

uint64_t nli_netloc_graph_mbps(const struct nli_netloc_graph *graph, uint32_t first_link,
			       uint32_t count)
{
	uint64_t mbps = 0;

	for (uint32_t link = first_link; link < first_link + count; link++)
		mbps += nli_cable_mbps(graph->fabric, graph->links[link]);
	return mbps;
}

/* Not with %f, which follows the host program's locale. */
struct nli_label nli_netloc_graph_gbits(const struct nli_netloc_graph *graph, uint32_t first_link,
					uint32_t count)
{
	uint64_t mbps = nli_netloc_graph_mbps(graph, first_link, count);
	/* The fraction keeps its zeros by a leading 1, which the point then replaces. */
	struct nli_word fraction = nli_decimal(1000000 + mbps % 1000 * 1000);
	struct nli_label label;

	fraction.text[0] = '.';
	stpcpy(stpcpy(label.text, nli_decimal(mbps / 1000).text), fraction.text);
	return label;
}

const char *nli_netloc_graph_speed(const struct nli_netloc_graph *graph, uint32_t link)
{
	const char *name = nli_enum_name(nli_speed_names,
					 nli_cable_rate(graph->fabric, graph->links[link])->speed);

	return *name ? name : "unknown";
}

struct nli_word nli_netloc_graph_width(const struct nli_netloc_graph *graph, uint32_t link)
{
	unsigned lanes = nli_cable_rate(graph->fabric, graph->links[link])->lanes;

	return lanes ? nli_width_name(lanes) : (struct nli_word){ "unknown" };
}
