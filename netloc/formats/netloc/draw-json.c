/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * What old netloc's viewer opens. A real edge takes the id of its first link, and a virtual one
 * counts on from the last link.
 */
#include <stdlib.h>

#include "netloc/formats/common/format.h"
#include "netloc/formats/json/records.h"
#include "netloc/formats/netloc/partitions.h"
#include "netloc/util/disjoint-sets.h"

/* The viewer divides by rates and takes their logarithm. This is the slowest that exists. */
#define UNKNOWN_MBPS 2000

struct drawing {
	const struct nli_export *export;
	struct nli_netloc_graph view;
	json_t *nodes, *edges, *links;
	json_t *topologies; /* an object: each one's position, by name */
	json_t **edges_of; /* per vertex: the ids of those that leave it */
	bool failed;
};

static json_t *list_partitions(struct nli_partition_set membership)
{
	json_t *list = json_array();

	for (uint32_t i = 0; (i = nli_partition_set_next(&membership, i)) != NLI_NONE; i++)
		nli_json_push(&list, json_integer(i));
	return list;
}

static json_t *vertex_id(const struct drawing *drawing, uint32_t vertex)
{
	return json_string(nli_vertex_id(&drawing->view.vertices[vertex]).text);
}

/* What an edge and a link have in common, and then `more`. */
static json_t *describe_links(struct drawing *drawing, uint32_t id, uint32_t reverse,
			      const struct nli_edge *edge, json_t *more)
{
	const struct nli_netloc_graph *view = &drawing->view;
	uint64_t mbps = nli_netloc_graph_mbps(view, edge->first_link, edge->link_count);
	const struct nli_member members[] = {
		{ "id", json_integer(id) },
		{ "from", vertex_id(drawing, edge->from) },
		{ "to", vertex_id(drawing, edge->to) },
		{ "gbits", nli_json_gbps(mbps ? mbps : (uint64_t)UNKNOWN_MBPS * edge->link_count) },
		{ "reverse", json_integer(reverse) },
		{ "part", list_partitions(nli_partition_set_of_links(view, edge->first_link,
								     edge->link_count)) },
	};

	return nli_json_join(NLI_JSON_OBJECT(members), more);
}

static void add_link(struct drawing *drawing, const struct nli_edge *edge, uint32_t link)
{
	const struct nli_netloc_graph *view = &drawing->view;
	const struct nli_port *port = nli_port(view->fabric, view->links[link]);
	const struct nli_member members[] = {
		{ "src_port", json_integer(port->number) },
		{ "dst_port", json_integer(nli_port(view->fabric, port->peer)->number) },
		{ "width", json_string(nli_netloc_graph_width(view, link).text) },
		{ "speed", json_string(nli_netloc_graph_speed(view, link)) },
	};

	nli_json_push(&drawing->links,
		      describe_links(drawing, link, nli_netloc_graph_reverse(view, link),
				     &(struct nli_edge){ edge->from, edge->to, link, 1 },
				     NLI_JSON_OBJECT(members)));
}

/* It takes over `subedges`. */
static void add_edge(struct drawing *drawing, uint32_t id, uint32_t reverse,
		     const struct nli_edge *edge, json_t *subedges)
{
	json_t *links = json_array();

	for (uint32_t i = 0; i < edge->link_count; i++)
		nli_json_push(&links, json_integer(edge->first_link + i));

	const struct nli_member members[] = { { "links", links }, { "subedges", subedges } };
	nli_json_push(&drawing->edges,
		      describe_links(drawing, id, reverse, edge, NLI_JSON_OBJECT(members)));
}

static void add_real_edge(struct drawing *drawing, const struct nli_edge *edge)
{
	uint32_t reverse = NLI_NONE;

	for (uint32_t link = edge->first_link; link < edge->first_link + edge->link_count; link++) {
		reverse = NLI_MIN(reverse, nli_netloc_graph_reverse(&drawing->view, link));
		add_link(drawing, edge, link);
	}
	add_edge(drawing, edge->first_link, reverse, edge, json_array());
}

/* A neighbour of a virtual vertex lists the virtual edge; a member lists its real ones. */
static void add_top_edge(struct drawing *drawing, uint32_t index)
{
	const struct nli_netloc_graph *view = &drawing->view;
	const struct nli_edge *edge = &view->edges[index];
	uint32_t back = view->links[nli_netloc_graph_reverse(view, edge->first_link)];
	bool is_virtual = edge->from >= view->real_count || edge->to >= view->real_count;
	json_t *subedges = is_virtual ? json_array() : NULL;

	for (uint32_t link = edge->first_link; link < edge->first_link + edge->link_count;) {
		struct nli_edge real = nli_netloc_graph_real_edge(view, link);

		add_real_edge(drawing, &real);
		if (!is_virtual || real.from != edge->from)
			nli_json_push(&drawing->edges_of[real.from], json_integer(link));
		if (is_virtual)
			nli_json_push(&subedges, json_integer(link));
		link += real.link_count;
	}
	if (!is_virtual)
		return;
	add_edge(drawing, view->link_count + index, view->link_count + view->edge_of_port[back],
		 edge, subedges);
	nli_json_push(&drawing->edges_of[edge->from], json_integer(view->link_count + index));
}

static json_t *find_topology(struct drawing *drawing, const char *host)
{
	const char *directory = drawing->export->hwloc_dir->directory;
	struct nli_path name = { "" };

	if (*directory && *host)
		name = nli_host_xml_reference(directory, host);
	if (!nli_is_name(name.text))
		return json_integer(-1);
	if (!json_object_get(drawing->topologies, name.text))
		nli_json_set(&drawing->topologies, name.text,
			     json_integer((json_int_t)json_object_size(drawing->topologies)));
	return json_incref(json_object_get(drawing->topologies, name.text));
}

static json_t *list_members(struct drawing *drawing, const struct nli_vertex *vertex)
{
	json_t *list = json_array();

	for (uint32_t i = 0; i < vertex->member_count; i++)
		nli_json_push(&list,
			      vertex_id(drawing, drawing->view.members[vertex->first_member + i]));
	return list;
}

static void add_node(struct drawing *drawing, uint32_t index)
{
	const struct nli_netloc_graph *view = &drawing->view;
	const struct nli_vertex *vertex = &view->vertices[index];
	bool is_host = index < view->host_count;
	const char *host =
		is_host && nli_node(view->fabric, vertex->node)->naming != NLI_NAMING_GUID
			? nli_node_name(view->fabric, vertex->node)
			: "";
	const struct nli_member members[] = {
		{ "id", vertex_id(drawing, index) },
		{ "desc", vertex->member_count ? vertex_id(drawing, index)
					       : json_string(nli_netloc_graph_description(
								     view->fabric, vertex->node)
								     .text) },
		{ "hostname", json_string(host) },
		{ "type", json_string(is_host ? "host" : "switch") },
		{ "topo", find_topology(drawing, host) },
		{ "merged", json_integer(vertex->top != index) },
		{ "sub", list_members(drawing, vertex) },
		{ "edges", json_incref(drawing->edges_of[index]) },
		{ "part", list_partitions(nli_partition_set_of_vertex(view, index)) },
	};

	nli_json_push(&drawing->nodes, NLI_JSON_OBJECT(members));
}

/* On anything else, or on a tree of two nodes, the viewer's radial layout throws or never ends. */
static bool is_tree(struct drawing *drawing)
{
	const struct nli_netloc_graph *view = &drawing->view;
	uint32_t *sets = nli_indices_new(view->vertex_count), vertices = 0;
	bool has_cycle = false;

	drawing->failed |= !sets;
	for (uint32_t vertex = 0; sets && vertex < view->vertex_count; vertex++)
		sets[vertex] = vertex;
	for (const struct nli_edge *edge = view->edges;
	     sets && edge < view->edges + view->edge_count; edge++) {
		vertices += edge == view->edges || edge->from != edge[-1].from;
		if (edge->from > edge->to)
			continue;
		has_cycle |= nli_set_find(sets, edge->from) == nli_set_find(sets, edge->to);
		nli_set_join(sets, edge->from, edge->to);
	}
	free(sets);
	return !has_cycle && vertices > 2 && view->edge_count == 2 * (vertices - 1);
}

static json_t *describe_all(struct drawing *drawing)
{
	const struct nli_netloc_graph *view = &drawing->view;
	json_t *partitions = json_array(), *topologies = json_array(), *position;
	const char *name;

	drawing->nodes = json_array();
	drawing->edges = json_array();
	drawing->links = json_array();
	for (uint32_t edge = 0; edge < view->edge_count; edge++)
		add_top_edge(drawing, edge);
	/* The viewer cannot size a node without edges. */
	for (uint32_t vertex = 0; vertex < view->vertex_count; vertex++)
		if (json_array_size(drawing->edges_of[vertex]))
			add_node(drawing, vertex);
	for (size_t i = 0; i < view->partitions.count; i++)
		nli_json_push(&partitions, json_string(view->partitions.items[i].name));
	json_object_foreach(drawing->topologies, name, position)
		nli_json_push(&topologies, json_string(name));

	const struct nli_member members[] = {
		{ "type", json_string(is_tree(drawing) ? "tree" : "graph") },
		{ "partitions", partitions },
		{ "hwloctopos", topologies },
		{ "nodes", drawing->nodes },
		{ "edges", drawing->edges },
		{ "links", drawing->links },
		{ "paths", json_array() },
	};

	return NLI_JSON_OBJECT(members);
}

int nli_draw_json_write(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	struct drawing drawing = { .export = export, .topologies = json_object() };
	int rc = nli_netloc_graph_build(&drawing.view, export->fabric, NLI_NETLOC_JSON, err);
	uint32_t vertices = drawing.view.vertex_count;
	json_t *all = NULL;

	drawing.edges_of = NLI_NEW(json_t *, vertices);
	for (uint32_t i = 0; drawing.edges_of && i < vertices; i++)
		drawing.edges_of[i] = json_array();
	if (!rc && drawing.edges_of)
		all = describe_all(&drawing);
	for (uint32_t i = 0; drawing.edges_of && i < vertices; i++) {
		drawing.failed |= !drawing.edges_of[i];
		json_decref(drawing.edges_of[i]);
	}
	if (!rc && (drawing.failed || !drawing.topologies))
		rc = nli_fail_memory(err);
	if (!rc)
		rc = nli_json_print_with(json_incref(all), JSON_COMPACT, stream, err);
	free(drawing.edges_of);
	json_decref(all);
	json_decref(drawing.topologies);
	nli_netloc_graph_release(&drawing.view);
	return rc;
}
