/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * GraphML: a node for each switch, host and router, and an edge for each cable between them. In the
 * form by ports, each port of a host or a router is a node of its own, so that no path leads
 * through.
 */
#include "netloc/draw/layout/scene.h"
#include "netloc/formats/common/format.h"
#include "netloc/util/paths.h"
#include "netloc/util/xml.h"

static const struct {
	const char *name, *owner, *type;
} attributes[] = {
	{ "name", "node", "string" },	{ "kind", "node", "string" },
	{ "guid", "node", "string" },	{ "description", "node", "string" },
	{ "lid", "node", "int" },	{ "tier", "node", "int" },
	{ "coords", "node", "string" }, { "x", "node", "double" },
	{ "y", "node", "double" },	{ "a", "edge", "string" },
	{ "b", "edge", "string" },	{ "rate", "edge", "string" },
	{ "gbps", "edge", "double" },	{ "rail", "edge", "int" },
	{ "host", "node", "string" }, /* only by ports */
};

struct graph {
	struct nli_xml_writer xml;
	struct nli_scene scene;
	bool is_by_ports;
};

/* What is unknown is left out. */
static void put(struct nli_xml_writer *out, const char *key, const char *value)
{
	if (!*value)
		return;
	nli_xml_open(out, "data");
	nli_xml_set(out, "key", key);
	nli_xml_close_with_text(out, value);
}

static void put_number(struct nli_xml_writer *out, const char *key, unsigned value,
		       unsigned unknown)
{
	put(out, key, value == unknown ? "" : nli_decimal(value).text);
}

/* A host is described by the adapter of its first rail. */
static uint32_t first_port(const struct netloc_fabric *fabric, const struct nli_box *box)
{
	if (box->kind == NLI_BOX_HOST)
		return nli_host_port(fabric, box->index, 0);
	return nli_node(fabric, box->index)->first_port;
}

/* By ports, ids are made of GUIDs, and so last from one scan to the next. */
static struct nli_label port_id(const struct netloc_fabric *fabric, uint32_t port)
{
	const struct nli_port *record = nli_port(fabric, port);

	return nli_label("%s:%u", nli_guid_hex(nli_node(fabric, record->node)->guid).text,
			 record->number);
}

static struct nli_label node_id(const struct graph *graph, uint32_t box, uint32_t port)
{
	const struct netloc_fabric *fabric = graph->scene.fabric;
	const struct nli_node *node = nli_node(fabric, nli_port(fabric, port)->node);

	if (!graph->is_by_ports)
		return nli_label("n%u", box);
	if (node->kind == NLI_KIND_SWITCH)
		return nli_label("%s", nli_guid_hex(node->guid).text);
	return port_id(fabric, port);
}

/* `index` is the port that describes it. A host may have none. */
static void write_node(struct graph *graph, const struct nli_box *box, uint32_t index)
{
	const struct nli_scene *scene = &graph->scene;
	const struct nli_port *port = nli_port(scene->fabric, index);
	const struct nli_node *node = nli_node(scene->fabric, port->node);
	bool is_port = graph->is_by_ports && box->kind != NLI_BOX_SWITCH;
	struct nli_xml_writer *out = &graph->xml;

	nli_xml_open(out, "node");
	nli_xml_set(out, "id", node_id(graph, (uint32_t)(box - scene->boxes), index).text);
	put(out, "name",
	    is_port ? nli_port_label(scene->fabric, index).text : nli_box_name(scene, box));
	if (is_port)
		put(out, "host", nli_host_name(scene->fabric, node->host));
	put(out, "kind", is_port ? nli_kind_names[node->kind] : nli_box_kind_names[box->kind]);
	put(out, "guid", node->guid ? nli_guid_hex(node->guid).text : "");
	put(out, "description", nli_string(scene->fabric, node->description));
	put_number(out, "lid", port->lid, 0);
	put_number(out, "tier", node->tier, NLI_NO_TIER);
	if (box->kind == NLI_BOX_HOST)
		put(out, "coords", nli_host_coords(scene->fabric, box->index).text);
	put(out, "x", nli_path("%.3f", box->rect.x + box->rect.width / 2).text);
	put(out, "y", nli_path("%.3f", box->rect.y + box->rect.height / 2).text);
	nli_xml_close(out);
}

static void write_edge(struct graph *graph, uint32_t port)
{
	const struct netloc_fabric *fabric = graph->scene.fabric;
	struct nli_xml_writer *out = &graph->xml;
	uint32_t peer = nli_port(fabric, port)->peer, mbps = nli_cable_mbps(fabric, port);

	nli_xml_open(out, "edge");
	/* Ports are in the order of their GUIDs, while which end is first depends on the tiers. */
	if (graph->is_by_ports)
		nli_xml_setf(out, "id", "e%s", port_id(fabric, NLI_MIN(port, peer)).text);
	else
		nli_xml_setf(out, "id", "e%u", port);
	nli_xml_set(out, "source", node_id(graph, nli_port_box(&graph->scene, port), port).text);
	nli_xml_set(out, "target", node_id(graph, nli_port_box(&graph->scene, peer), peer).text);
	put(out, "a", nli_port_label(fabric, port).text);
	put(out, "b", nli_port_label(fabric, peer).text);
	put(out, "rate", nli_cable_rate_name(fabric, port).text);
	put(out, "gbps", mbps ? nli_path("%g", mbps / 1000.0).text : "");
	put_number(out, "rail", nli_port(fabric, port)->rail, NLI_NO_RAIL);
	nli_xml_close(out);
}

static void write_nodes(struct graph *graph)
{
	const struct nli_scene *scene = &graph->scene;

	for (const struct nli_box *box = scene->boxes; box < scene->boxes + scene->count; box++)
		if (graph->is_by_ports ? box->kind == NLI_BOX_SWITCH : box->kind <= NLI_BOX_ROUTER)
			write_node(graph, box, first_port(scene->fabric, box));
	NLI_EACH_FABRIC_PORT(scene->fabric, port)
		if (graph->is_by_ports &&
		    !nli_is_switch(scene->fabric, nli_port(scene->fabric, port)->node) &&
		    (nli_cable_is_drawn(scene, port) ||
		     nli_cable_is_drawn(scene, nli_port(scene->fabric, port)->peer)))
			write_node(graph, &scene->boxes[nli_port_box(scene, port)], port);
}

static void write_document(struct graph *graph)
{
	const struct nli_scene *scene = &graph->scene;
	struct nli_xml_writer *out = &graph->xml;

	nli_xml_open(out, "graphml");
	nli_xml_set(out, "xmlns", "http://graphml.graphdrawing.org/xmlns");
	for (size_t i = 0; i < NLI_COUNT(attributes) - !graph->is_by_ports; i++) {
		nli_xml_open(out, "key");
		nli_xml_set(out, "id", attributes[i].name);
		nli_xml_set(out, "for", attributes[i].owner);
		nli_xml_set(out, "attr.name", attributes[i].name);
		nli_xml_set(out, "attr.type", attributes[i].type);
		nli_xml_close(out);
	}
	nli_xml_open(out, "graph");
	nli_xml_set(out, "id", nli_fabric_name(scene->fabric));
	nli_xml_set(out, "edgedefault", "undirected");
	write_nodes(graph);
	NLI_EACH_FABRIC_PORT(scene->fabric, port)
		if (nli_cable_is_drawn(scene, port))
			write_edge(graph, port);
	nli_xml_close(out);
	nli_xml_close(out);
}

static int write_graph(const struct netloc_fabric *fabric, bool is_by_ports, FILE *stream,
		       struct netloc_error *err)
{
	struct graph graph = { .is_by_ports = is_by_ports };
	int rc = nli_scene_build(&graph.scene, fabric, err);

	if (!rc && nli_xml_begin(&graph.xml, nli_xml_to_stream, stream) < 0)
		rc = nli_fail_memory(err);
	if (!rc) {
		write_document(&graph);
		rc = nli_xml_end(&graph.xml, err);
	}
	nli_scene_release(&graph.scene);
	return rc;
}

int nli_graphml_write(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	return write_graph(export->fabric, false, stream, err);
}

int nli_graphml_write_ports(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	return write_graph(export->fabric, true, stream, err);
}
