/* SPDX-License-Identifier: BSD-3-Clause */
/* Writing netloc's own part, as upstream's two readers need it; docs/xml.md lists their rules. */
#include <string.h>

#include "netloc/formats/netloc/graph.h"
#include "netloc/formats/xml/elements.h"
#include "netloc/hwloc/host-xml.h"
#include "netloc/model/snapshot.h"

struct quoted {
	char text[sizeof(struct nli_label) + 2];
};

static struct quoted quote(const struct netloc_fabric *fabric, uint32_t node)
{
	struct quoted quoted;

	stpcpy(stpcpy(stpcpy(quoted.text, "'"), nli_netloc_graph_description(fabric, node).text),
	       "'");
	return quoted;
}

static void set_hwloc_file(struct nli_xml_writer *out, const struct nli_hwloc_dir *hwloc_dir,
			   const struct nli_node *node, const char *name)
{
	enum nli_hwloc_file file = node->hwloc_file;

	if (hwloc_dir)
		file = nli_host_xml_file_kind(hwloc_dir->directory, name);
	if (file)
		nli_xml_setf(out, "hwloc_file", "%s%s%s", hwloc_dir ? "" : NLI_HWLOC_DIRECTORY "/",
			     name, file == NLI_HWLOC_DIFF ? NLI_DIFF_SUFFIX : ".xml");
}

static void open_node(struct nli_xml_writer *out, const struct nli_vertex *vertex)
{
	nli_xml_open(out, "node");
	nli_xml_set(out, "mac_addr", nli_vertex_id(vertex).text);
	nli_xml_set(out, "type", vertex->port == NLI_NONE ? "SW" : "CA");
}

static void write_real_node(struct nli_xml_writer *out, const struct netloc_fabric *fabric,
			    const struct nli_hwloc_dir *hwloc_dir, const struct nli_vertex *vertex)
{
	const struct nli_node *node = nli_node(fabric, vertex->node);
	const char *name = nli_string(fabric, node->name);

	open_node(out, vertex);
	if (vertex->port != NLI_NONE) {
		nli_xml_set(out, "name", name);
		set_hwloc_file(out, hwloc_dir, node, name);
	}
	nli_xml_text_element(out, "description", quote(fabric, vertex->node).text);
	nli_xml_close(out);
}

static void write_node(struct nli_xml_writer *out, const struct nli_hwloc_dir *hwloc_dir,
		       const struct nli_netloc_graph *graph, const struct nli_vertex *vertex)
{
	if (!vertex->member_count) {
		write_real_node(out, graph->fabric, hwloc_dir, vertex);
		return;
	}
	open_node(out, vertex);
	nli_xml_set(out, "virtual", "yes");
	nli_xml_set_number(out, "size", vertex->member_count);
	nli_xml_text_element(out, "description", nli_vertex_id(vertex).text);
	nli_xml_open(out, "subnodes");
	for (uint32_t i = 0; i < vertex->member_count; i++)
		write_real_node(out, graph->fabric, hwloc_dir,
				&graph->vertices[graph->members[vertex->first_member + i]]);
	nli_xml_close(out);
	nli_xml_close(out);
}

static void write_link(struct nli_xml_writer *out, const struct nli_netloc_graph *graph,
		       uint32_t link)
{
	const struct nli_port *port = nli_port(graph->fabric, graph->links[link]);
	const struct nli_port *peer = nli_port(graph->fabric, port->peer);
	char text[2 * sizeof(struct quoted) + 3];

	nli_xml_open(out, "link");
	nli_xml_set_number(out, "srcport", port->number);
	nli_xml_set_number(out, "destport", peer->number);
	nli_xml_set(out, "speed", nli_netloc_graph_speed(graph, link));
	nli_xml_set(out, "width", nli_netloc_graph_width(graph, link).text);
	nli_xml_set(out, "bandwidth", nli_netloc_graph_gbits(graph, link, 1).text);
	nli_xml_set_number(out, "logical_id", link);
	nli_xml_set_number(out, "reverse_logical_id", nli_netloc_graph_reverse(graph, link));
	stpcpy(stpcpy(stpcpy(text, quote(graph->fabric, port->node).text), " - "),
	       quote(graph->fabric, peer->node).text);
	nli_xml_close_with_text(out, text);
}

static void open_connexion(struct nli_xml_writer *out, const struct nli_netloc_graph *graph,
			   const struct nli_edge *edge, bool is_virtual)
{
	nli_xml_open(out, "connexion");
	nli_xml_set(out, "bandwidth",
		    nli_netloc_graph_gbits(graph, edge->first_link, edge->link_count).text);
	nli_xml_set_number(out, "nblinks", edge->link_count);
	nli_xml_set(out, "virtual", is_virtual ? "yes" : "");
	nli_xml_text_element(out, "src", nli_vertex_id(&graph->vertices[edge->from]).text);
	nli_xml_text_element(out, "dest", nli_vertex_id(&graph->vertices[edge->to]).text);
}

static void write_real_connexion(struct nli_xml_writer *out, const struct nli_netloc_graph *graph,
				 const struct nli_edge *edge)
{
	open_connexion(out, graph, edge, false);
	nli_xml_open(out, "links");
	for (uint32_t i = 0; i < edge->link_count; i++)
		write_link(out, graph, edge->first_link + i);
	nli_xml_close(out);
	nli_xml_close(out);
}

static void write_connexion(struct nli_xml_writer *out, const struct nli_netloc_graph *graph,
			    const struct nli_edge *edge)
{
	uint32_t end = edge->first_link + edge->link_count, count = 0;

	if (edge->from < graph->real_count && edge->to < graph->real_count) {
		write_real_connexion(out, graph, edge);
		return;
	}
	for (uint32_t link = edge->first_link; link < end;
	     link += nli_netloc_graph_real_edge(graph, link).link_count)
		count++;
	open_connexion(out, graph, edge, true);
	nli_xml_open(out, "subconnexions");
	nli_xml_set_number(out, "size", count);
	for (uint32_t link = edge->first_link; link < end;) {
		struct nli_edge real = nli_netloc_graph_real_edge(graph, link);

		write_real_connexion(out, graph, &real);
		link += real.link_count;
	}
	nli_xml_close(out);
	nli_xml_close(out);
}

static void write_partition(struct nli_xml_writer *out, const struct nli_hwloc_dir *hwloc_dir,
			    const struct nli_netloc_graph *graph,
			    const struct nli_partition *partition)
{
	nli_xml_open(out, "partition");
	nli_xml_set(out, "name", partition->name);
	nli_xml_open(out, "explicit");
	nli_xml_set_number(out, "size", partition->vertices.count);
	nli_xml_open(out, "nodes");
	for (size_t i = 0; i < partition->vertices.count; i++)
		write_node(out, hwloc_dir, graph, &graph->vertices[partition->vertices.items[i]]);
	nli_xml_close(out);
	nli_xml_open(out, "connexions");
	for (size_t i = 0; i < partition->edges.count; i++)
		write_connexion(out, graph, &graph->edges[partition->edges.items[i]]);
	nli_xml_close(out);
	nli_xml_close(out);
	nli_xml_close(out);
}

void nli_network_write(struct nli_xml_writer *out, const struct netloc_fabric *fabric,
		       const struct nli_hwloc_dir *hwloc_dir)
{
	struct nli_netloc_graph graph;

	out->failed |= nli_netloc_graph_build(&graph, fabric, NLI_NETLOC_XML, NULL) < 0;
	/* The directory must exist, wherever a snapshot's file is copied to. */
	nli_xml_text_element(out, "hwloc_path", hwloc_dir ? hwloc_dir->spelling : ".");
	nli_xml_open(out, "network");
	nli_xml_set(out, "transport", "IB");
	nli_xml_text_element(out, "subnet", nli_netloc_graph_subnet(fabric).text);
	for (size_t i = 0; i < graph.partitions.count && !out->failed; i++)
		write_partition(out, hwloc_dir, &graph, &graph.partitions.items[i]);
	nli_xml_close(out);
	nli_netloc_graph_release(&graph);
}
