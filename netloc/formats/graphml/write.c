/* SPDX-License-Identifier: BSD-3-Clause */
/* GraphML: a node for each switch, host and router, and an edge for each cable between them. */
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

static void write_node(struct nli_xml_writer *out, const struct nli_scene *scene, uint32_t index)
{
	const struct nli_box *box = &scene->boxes[index];
	const struct nli_port *port = nli_port(scene->fabric, first_port(scene->fabric, box));
	const struct nli_node *node = nli_node(scene->fabric, port->node);

	nli_xml_open(out, "node");
	nli_xml_setf(out, "id", "n%u", index);
	put(out, "name", nli_box_name(scene, box));
	put(out, "kind", nli_box_kind_names[box->kind]);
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

static void write_edge(struct nli_xml_writer *out, const struct nli_scene *scene, uint32_t port)
{
	const struct netloc_fabric *fabric = scene->fabric;
	uint32_t peer = nli_port(fabric, port)->peer, mbps = nli_cable_mbps(fabric, port);

	nli_xml_open(out, "edge");
	nli_xml_setf(out, "id", "e%u", port);
	nli_xml_setf(out, "source", "n%u", nli_port_box(scene, port));
	nli_xml_setf(out, "target", "n%u", nli_port_box(scene, peer));
	put(out, "a", nli_port_label(fabric, port).text);
	put(out, "b", nli_port_label(fabric, peer).text);
	put(out, "rate", nli_cable_rate_name(fabric, port).text);
	put(out, "gbps", mbps ? nli_path("%g", mbps / 1000.0).text : "");
	put_number(out, "rail", nli_port(fabric, port)->rail, NLI_NO_RAIL);
	nli_xml_close(out);
}

static void write_document(struct nli_xml_writer *out, const struct nli_scene *scene)
{
	nli_xml_open(out, "graphml");
	nli_xml_set(out, "xmlns", "http://graphml.graphdrawing.org/xmlns");
	for (size_t i = 0; i < NLI_COUNT(attributes); i++) {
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
	for (uint32_t box = 0; box < scene->count; box++)
		if (scene->boxes[box].kind <= NLI_BOX_ROUTER)
			write_node(out, scene, box);
	NLI_EACH_FABRIC_PORT(scene->fabric, port)
		if (nli_cable_is_drawn(scene, port))
			write_edge(out, scene, port);
	nli_xml_close(out);
	nli_xml_close(out);
}

int nli_graphml_write(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	struct nli_xml_writer out = { 0 };
	struct nli_scene scene;
	int rc = nli_scene_build(&scene, export->fabric, err);

	if (!rc && nli_xml_begin(&out, nli_xml_to_stream, stream) < 0)
		rc = nli_fail_memory(err);
	if (!rc) {
		write_document(&out, &scene);
		rc = nli_xml_end(&out, err);
	}
	nli_scene_release(&scene);
	return rc;
}
