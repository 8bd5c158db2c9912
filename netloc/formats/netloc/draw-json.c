/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * What old netloc's viewer opens. A real edge takes the id of its first link, and a virtual one
 * counts on from the last link.
 */
#include <stdlib.h>

#include "netloc/formats/common/format.h"
#include "netloc/formats/json/records.h"
#include "netloc/formats/netloc/partitions.h"
#include "netloc/util/array.h"

/* The viewer divides by rates and takes their logarithm. This is the slowest that exists. */
#define UNKNOWN_MBPS 2000

/* The file has three lists that come from the edges. Each takes a pass over those. */
enum pass { EDGES_OF_NODES, EDGES, LINKS };

struct drawing {
	const struct nli_export *export;
	struct nli_netloc_graph graph;
	struct nli_json_writer out;
	json_t *topologies; /* their names */
	json_t *positions; /* among those, by name */
	json_t **edges_of; /* per vertex: the ids of those that leave it */
};

static json_t *list_partitions(struct nli_partition_set set)
{
	json_t *list = json_array();

	for (uint32_t i = 0; (i = nli_partition_set_next(&set, i)) != NLI_NONE; i++)
		nli_json_push(&list, json_integer(i));
	return list;
}

static json_t *vertex_id(const struct drawing *drawing, uint32_t vertex)
{
	return json_string(nli_vertex_id(&drawing->graph.vertices[vertex]).text);
}

/* What an edge and a link have in common. */
static json_t *describe_links(struct drawing *drawing, uint32_t id, uint32_t reverse,
			      const struct nli_edge *edge)
{
	const struct nli_netloc_graph *graph = &drawing->graph;
	uint64_t mbps = nli_netloc_graph_mbps(graph, edge->first_link, edge->link_count);
	const struct nli_member members[] = {
		{ "id", json_integer(id) },
		{ "from", vertex_id(drawing, edge->from) },
		{ "to", vertex_id(drawing, edge->to) },
		{ "gbits", nli_json_gbps(mbps ? mbps : (uint64_t)UNKNOWN_MBPS * edge->link_count) },
		{ "reverse", json_integer(reverse) },
		{ "part", list_partitions(nli_partition_set_of_links(graph, edge->first_link,
								     edge->link_count)) },
	};

	return NLI_JSON_OBJECT(members);
}

static void add_link(struct drawing *drawing, const struct nli_edge *edge, uint32_t link)
{
	const struct nli_netloc_graph *graph = &drawing->graph;
	const struct nli_port *port = nli_port(graph->fabric, graph->links[link]);
	json_t *record = describe_links(drawing, link, nli_netloc_graph_reverse(graph, link),
					&(struct nli_edge){ edge->from, edge->to, link, 1 });

	nli_json_set(&record, "src_port", json_integer(port->number));
	nli_json_set(&record, "dst_port",
		     json_integer(nli_port(graph->fabric, port->peer)->number));
	nli_json_set(&record, "width", json_string(nli_netloc_graph_width(graph, link).text));
	nli_json_set(&record, "speed", json_string(nli_netloc_graph_speed(graph, link)));
	nli_json_write(&drawing->out, NULL, record);
}

/* It takes over `subedges`. */
static void add_edge(struct drawing *drawing, uint32_t id, uint32_t reverse,
		     const struct nli_edge *edge, json_t *subedges)
{
	json_t *record = describe_links(drawing, id, reverse, edge), *links = json_array();

	for (uint32_t i = 0; i < edge->link_count; i++)
		nli_json_push(&links, json_integer(edge->first_link + i));
	nli_json_set(&record, "links", links);
	nli_json_set(&record, "subedges", subedges);
	nli_json_write(&drawing->out, NULL, record);
}

/* A neighbour of a virtual vertex lists the virtual edge; a member lists its real ones. */
static void add_top_edge(struct drawing *drawing, uint32_t index, enum pass pass)
{
	const struct nli_netloc_graph *graph = &drawing->graph;
	const struct nli_edge *edge = &graph->edges[index];
	uint32_t back = graph->links[nli_netloc_graph_reverse(graph, edge->first_link)];
	bool is_virtual = edge->from >= graph->real_count || edge->to >= graph->real_count;
	json_t *subedges = is_virtual && pass == EDGES ? json_array() : NULL;

	for (uint32_t link = edge->first_link; link < edge->first_link + edge->link_count;) {
		struct nli_edge real = nli_netloc_graph_real_edge(graph, link);
		uint32_t reverse = NLI_NONE;

		for (uint32_t i = link; i < link + real.link_count; i++) {
			reverse = NLI_MIN(reverse, nli_netloc_graph_reverse(graph, i));
			if (pass == LINKS)
				add_link(drawing, &real, i);
		}
		if (pass == EDGES)
			add_edge(drawing, link, reverse, &real, json_array());
		if (pass == EDGES_OF_NODES && (!is_virtual || real.from != edge->from))
			nli_json_push(&drawing->edges_of[real.from], json_integer(link));
		if (subedges)
			nli_json_push(&subedges, json_integer(link));
		link += real.link_count;
	}
	if (is_virtual && pass == EDGES)
		add_edge(drawing, graph->link_count + index,
			 graph->link_count + graph->edge_of_port[back], edge, subedges);
	if (is_virtual && pass == EDGES_OF_NODES)
		nli_json_push(&drawing->edges_of[edge->from],
			      json_integer(graph->link_count + index));
}

static json_t *find_topology(struct drawing *drawing, const char *host)
{
	const char *directory = drawing->export->hwloc_dir->directory;
	struct nli_path name = { "" };

	if (*directory && *host)
		name = nli_host_xml_reference(directory, host);
	if (!nli_is_name(name.text))
		return json_integer(-1);
	if (!json_object_get(drawing->positions, name.text)) {
		nli_json_set(&drawing->positions, name.text,
			     json_integer((json_int_t)json_array_size(drawing->topologies)));
		nli_json_push(&drawing->topologies, json_string(name.text));
	}
	return json_incref(json_object_get(drawing->positions, name.text));
}

static json_t *describe_node(struct drawing *drawing, uint32_t index)
{
	const struct nli_netloc_graph *graph = &drawing->graph;
	const struct nli_vertex *vertex = &graph->vertices[index];
	struct nli_word id = nli_vertex_id(vertex);
	struct nli_label description = nli_netloc_graph_description(graph->fabric, vertex->node);
	json_t *merged = json_array();

	for (uint32_t i = 0; i < vertex->member_count; i++)
		nli_json_push(&merged,
			      vertex_id(drawing, graph->members[vertex->first_member + i]));

	const struct nli_member members[] = {
		{ "id", json_string(id.text) },
		{ "desc", json_string(vertex->member_count ? id.text : description.text) },
		{ "hostname", json_string(nli_vertex_host(graph, index)) },
		{ "type", json_string(index < graph->host_count ? "host" : "switch") },
		{ "topo", find_topology(drawing, nli_vertex_host(graph, index)) },
		{ "merged", json_integer(vertex->top != index) },
		{ "sub", merged },
		{ "edges", json_incref(drawing->edges_of[index]) },
		{ "part", list_partitions(nli_partition_set_of_vertex(graph, index)) },
	};

	return NLI_JSON_OBJECT(members);
}

/* On anything but a tree of over two nodes, the viewer's radial layout throws or never ends. */
static json_t *describe_type(const struct nli_netloc_graph *graph)
{
	uint32_t *sets = nli_indices_new(graph->vertex_count), vertices = 0;
	bool is_tree = true;

	if (!sets)
		return NULL;
	for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++)
		sets[vertex] = vertex;
	for (const struct nli_edge *edge = graph->edges; edge < graph->edges + graph->edge_count;
	     edge++) {
		vertices += edge == graph->edges || edge->from != edge[-1].from;
		if (edge->from > edge->to)
			continue;
		is_tree &= nli_set_find(sets, edge->from) != nli_set_find(sets, edge->to);
		nli_set_join(sets, edge->from, edge->to);
	}
	free(sets);
	is_tree &= vertices > 2 && graph->edge_count == 2 * (vertices - 1);
	return json_string(is_tree ? "tree" : "graph");
}

/* The viewer cannot size a node without edges. A lost list must spoil the rest. */
static bool is_drawn(const struct drawing *drawing, uint32_t vertex)
{
	return !drawing->edges_of[vertex] || json_array_size(drawing->edges_of[vertex]);
}

static void write_nodes(struct drawing *drawing)
{
	const struct nli_netloc_graph *graph = &drawing->graph;

	drawing->topologies = json_array();
	for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++)
		drawing->edges_of[vertex] = json_array();
	for (uint32_t edge = 0; edge < graph->edge_count; edge++)
		add_top_edge(drawing, edge, EDGES_OF_NODES);
	for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++)
		if (is_drawn(drawing, vertex))
			json_decref(find_topology(drawing, nli_vertex_host(graph, vertex)));
	nli_json_write(&drawing->out, "hwloctopos", json_incref(drawing->topologies));
	nli_json_open(&drawing->out, "nodes", '[');
	for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++) {
		if (is_drawn(drawing, vertex))
			nli_json_write(&drawing->out, NULL, describe_node(drawing, vertex));
		json_decref(drawing->edges_of[vertex]);
	}
	nli_json_close(&drawing->out, ']');
	json_decref(drawing->topologies);
}

static int write_all(struct drawing *drawing, struct netloc_error *err)
{
	struct nli_json_writer *out = &drawing->out;
	json_t *partitions = json_array();

	NLI_EACH(partition, &drawing->graph.partitions)
		nli_json_push(&partitions, json_string(partition->name));
	nli_json_open(out, NULL, '{');
	nli_json_write(out, "type", describe_type(&drawing->graph));
	nli_json_write(out, "partitions", partitions);
	write_nodes(drawing);
	for (enum pass pass = EDGES; pass <= LINKS; pass++) {
		nli_json_open(out, pass == EDGES ? "edges" : "links", '[');
		for (uint32_t edge = 0; edge < drawing->graph.edge_count; edge++)
			add_top_edge(drawing, edge, pass);
		nli_json_close(out, ']');
	}
	nli_json_write(out, "paths", json_array());
	nli_json_close(out, '}');
	return nli_json_end_document(out, err);
}

int nli_draw_json_write(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	struct drawing drawing = { .export = export,
				   .out = { stream, .is_compact = true },
				   .positions = json_object() };
	int rc = nli_netloc_graph_build(&drawing.graph, export->fabric, NLI_NETLOC_JSON, err);

	drawing.edges_of = NLI_NEW(json_t *, drawing.graph.vertex_count);
	if (!rc && !drawing.edges_of)
		rc = nli_fail_memory(err);
	if (!rc)
		rc = write_all(&drawing, err);
	free(drawing.edges_of);
	json_decref(drawing.positions);
	nli_netloc_graph_release(&drawing.graph);
	return rc;
}
