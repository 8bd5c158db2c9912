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

static uint32_t add_vertex(struct nli_netloc_graph *view, uint64_t id, uint32_t node, uint32_t port)
{
	view->vertices[view->vertex_count] = (struct nli_vertex){
		.id = id, .node = node, .port = port, .top = view->vertex_count
	};
	return view->vertex_count++;
}

static void add_real_vertices(struct nli_netloc_graph *view)
{
	const struct netloc_fabric *fabric = view->fabric;

	for (uint32_t i = 0; i < nli_count(fabric, NLI_SECTION_HOST_PORTS); i++) {
		uint32_t index = nli_index_at(fabric, NLI_SECTION_HOST_PORTS, i);
		const struct nli_port *port = nli_port(fabric, index);

		if (is_shown(fabric, nli_peer_node(fabric, index)))
			view->vertex_of_port[index] = add_vertex(
				view, port->guid ? port->guid : nli_node(fabric, port->node)->guid,
				port->node, index);
	}
	view->host_count = view->vertex_count;
	for (uint32_t i = 0; i < nli_count(fabric, NLI_SECTION_NODES); i++) {
		uint32_t index = nli_index_at(fabric, NLI_SECTION_NODES_BY_NAME, i), vertex;
		const struct nli_node *node = nli_node(fabric, index);

		if (node->kind != NLI_KIND_SWITCH)
			continue;
		vertex = add_vertex(view, node->guid, index, NLI_NONE);
		for (unsigned number = 0; number <= node->last_port; number++)
			view->vertex_of_port[nli_node_port(node, number)] = vertex;
	}
	view->real_count = view->vertex_count;
}

/* Switches come first, so that they keep their ids. */
static int compare_ids(const void *a, const void *b, void *view)
{
	const struct nli_vertex *vertices = ((const struct nli_netloc_graph *)view)->vertices;
	uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;

	return vertices[i].id != vertices[j].id ? NLI_ORDER(vertices[i].id, vertices[j].id)
						: NLI_ORDER(j, i);
}

static void make_ids_unique(struct nli_netloc_graph *view, uint32_t *order)
{
	for (uint32_t i = 0; i < view->real_count; i++)
		order[i] = i;
	nli_sort(order, view->real_count, sizeof(*order), compare_ids, view);
	for (uint32_t i = view->real_count; i-- > 1;)
		if (view->vertices[order[i]].id == view->vertices[order[i - 1]].id)
			view->vertices[order[i]].id = SPARE_IDS + order[i];
}

static int compare_links(const void *a, const void *b, void *arg)
{
	const struct nli_netloc_graph *view = arg;
	uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
	uint32_t from_i = nli_netloc_graph_source(view, i),
		 from_j = nli_netloc_graph_source(view, j);
	uint32_t to_i = nli_netloc_graph_target(view, i), to_j = nli_netloc_graph_target(view, j);

	if (view->vertices[from_i].top != view->vertices[from_j].top)
		return NLI_ORDER(view->vertices[from_i].top, view->vertices[from_j].top);
	if (view->vertices[to_i].top != view->vertices[to_j].top)
		return NLI_ORDER(view->vertices[to_i].top, view->vertices[to_j].top);
	if (from_i != from_j)
		return NLI_ORDER(from_i, from_j);
	return to_i != to_j ? NLI_ORDER(to_i, to_j) : NLI_ORDER(i, j);
}

static void find_edges(struct nli_netloc_graph *view)
{
	nli_sort(view->links, view->link_count, sizeof(uint32_t), compare_links, view);
	view->edge_count = 0;
	for (uint32_t link = 0; link < view->link_count; link++) {
		uint32_t port = view->links[link];
		uint32_t from = view->vertices[nli_netloc_graph_source(view, port)].top;
		uint32_t to = view->vertices[nli_netloc_graph_target(view, port)].top;

		if (!link || view->edges[view->edge_count - 1].from != from ||
		    view->edges[view->edge_count - 1].to != to)
			view->edges[view->edge_count++] = (struct nli_edge){ from, to, link, 0 };
		view->edges[view->edge_count - 1].link_count++;
		view->link_of_port[port] = link;
		view->edge_of_port[port] = view->edge_count - 1;
	}
}

/* Before any merging, the edges of a vertex are its neighbours in order. */
struct neighbourhoods {
	const struct nli_netloc_graph *view;
	const uint32_t *first_edge;
};

static int compare_neighbours(const struct neighbourhoods *all, uint32_t a, uint32_t b)
{
	const struct nli_netloc_graph *view = all->view;

	for (uint32_t i = all->first_edge[a], j = all->first_edge[b];; i++, j++) {
		bool more_a = i < view->edge_count && view->edges[i].from == a;
		bool more_b = j < view->edge_count && view->edges[j].from == b;

		if (!more_a || !more_b)
			return NLI_ORDER(more_a, more_b);
		if (view->edges[i].to != view->edges[j].to)
			return NLI_ORDER(view->edges[i].to, view->edges[j].to);
	}
}

static int compare_switches(const void *a, const void *b, void *all)
{
	uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
	int order = compare_neighbours(all, i, j);

	return order ? order : NLI_ORDER(i, j);
}

static void merge_switches(struct nli_netloc_graph *view, uint32_t *first_edge)
{
	struct neighbourhoods all = { view, first_edge };
	uint32_t count = 0;

	memset(first_edge, 0xff, view->real_count * sizeof(*first_edge));
	for (uint32_t i = view->edge_count; i--;)
		first_edge[view->edges[i].from] = i;
	/* A switch with a cable to itself stays alone: a virtual vertex cannot have one. */
	for (uint32_t i = 0; i < view->edge_count; i++)
		if (view->edges[i].from == view->edges[i].to)
			first_edge[view->edges[i].from] = NLI_NONE;
	for (uint32_t vertex = view->host_count; vertex < view->real_count; vertex++)
		if (first_edge[vertex] != NLI_NONE)
			view->members[count++] = vertex;
	nli_sort(view->members, count, sizeof(uint32_t), compare_switches, &all);
	for (uint32_t first = 0, end; first < count; first = end) {
		uint32_t top;

		for (end = first + 1; end < count && !compare_neighbours(&all, view->members[first],
									 view->members[end]);)
			end++;
		if (end - first == 1)
			continue;
		top = add_vertex(view, view->vertex_count - view->real_count + 1, NLI_NONE,
				 NLI_NONE);
		view->vertices[top].first_member = first;
		view->vertices[top].member_count = end - first;
		for (uint32_t i = first; i < end; i++)
			view->vertices[view->members[i]].top = top;
	}
}

struct nli_edge nli_netloc_graph_real_edge(const struct nli_netloc_graph *view, uint32_t first)
{
	struct nli_edge edge = { nli_netloc_graph_source(view, view->links[first]),
				 nli_netloc_graph_target(view, view->links[first]), first, 0 };

	while (first + edge.link_count < view->link_count &&
	       nli_netloc_graph_source(view, view->links[first + edge.link_count]) == edge.from &&
	       nli_netloc_graph_target(view, view->links[first + edge.link_count]) == edge.to)
		edge.link_count++;
	return edge;
}

int nli_netloc_graph_build(struct nli_netloc_graph *view, const struct netloc_fabric *fabric,
			   enum nli_netloc_format dialect, struct netloc_error *err)
{
	uint32_t ports = nli_count(fabric, NLI_SECTION_PORTS);
	size_t vertices = nli_count(fabric, NLI_SECTION_HOST_PORTS) +
			  (size_t)2 * nli_summary(fabric)->nodes_of_kind[NLI_KIND_SWITCH];
	uint32_t *scratch = nli_indices_new(vertices);

	*view = (struct nli_netloc_graph){
		.fabric = fabric,
		.dialect = dialect,
		.vertices = NLI_NEW(struct nli_vertex, vertices),
		.members = nli_indices_new(vertices),
		.links = nli_indices_new(ports),
		.edges = NLI_NEW(struct nli_edge, ports),
		.vertex_of_port = nli_indices_new(ports),
		.link_of_port = nli_indices_new(ports),
		.edge_of_port = nli_indices_new(ports),
	};
	if (!scratch || !view->vertices || !view->members || !view->links || !view->edges ||
	    !view->vertex_of_port || !view->link_of_port || !view->edge_of_port) {
		free(scratch);
		return nli_fail_memory(err);
	}
	add_real_vertices(view);
	make_ids_unique(view, scratch);
	for (uint32_t port = 0; port < ports; port++)
		if (nli_netloc_graph_source(view, port) != NLI_NONE &&
		    is_shown(fabric, nli_peer_node(fabric, port)) &&
		    (dialect != NLI_NETLOC_TEXT ||
		     nli_netloc_graph_source(view, port) != nli_netloc_graph_target(view, port)))
			view->links[view->link_count++] = port;
	find_edges(view);
	if (dialect != NLI_NETLOC_TEXT) {
		merge_switches(view, scratch);
		find_edges(view);
	}
	free(scratch);
	return nli_netloc_graph_partition(view, err);
}

void nli_netloc_graph_release(struct nli_netloc_graph *view)
{
	for (size_t i = 0; i < view->partitions.count; i++) {
		free(view->partitions.items[i].vertices.items);
		free(view->partitions.items[i].edges.items);
	}
	free(view->partitions.items);
	free(view->link_partitions);
	free(view->partition_of_host);
	free(view->vertices);
	free(view->members);
	free(view->links);
	free(view->edges);
	free(view->vertex_of_port);
	free(view->link_of_port);
	free(view->edge_of_port);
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

uint64_t nli_netloc_graph_mbps(const struct nli_netloc_graph *view, uint32_t first_link,
			       uint32_t count)
{
	uint64_t mbps = 0;

	for (uint32_t link = first_link; link < first_link + count; link++)
		mbps += nli_cable_mbps(view->fabric, view->links[link]);
	return mbps;
}

/* Not with %f, which follows the host program's locale. */
struct nli_label nli_netloc_graph_gbits(const struct nli_netloc_graph *view, uint32_t first_link,
					uint32_t count)
{
	uint64_t mbps = nli_netloc_graph_mbps(view, first_link, count);
	/* The fraction keeps its zeros by a leading 1, which the point then replaces. */
	struct nli_word fraction = nli_decimal(1000000 + mbps % 1000 * 1000);
	struct nli_label label;

	fraction.text[0] = '.';
	stpcpy(stpcpy(label.text, nli_decimal(mbps / 1000).text), fraction.text);
	return label;
}

const char *nli_netloc_graph_speed(const struct nli_netloc_graph *view, uint32_t link)
{
	const char *name = nli_enum_name(nli_speed_names,
					 nli_cable_rate(view->fabric, view->links[link])->speed);

	return *name ? name : "unknown";
}

struct nli_word nli_netloc_graph_width(const struct nli_netloc_graph *view, uint32_t link)
{
	unsigned lanes = nli_cable_rate(view->fabric, view->links[link])->lanes;

	return lanes ? nli_width_name(lanes) : (struct nli_word){ "unknown" };
}
