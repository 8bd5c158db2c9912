/* SPDX-License-Identifier: BSD-3-Clause */
/* Writing netloc's own part, as upstream's two readers need it; docs/xml.md lists their rules. */
#include <inttypes.h>
#include <string.h>

#include "netloc/core/snapshot.h"
#include "netloc/formats/view.h"
#include "netloc/formats/xml-parts.h"

struct quoted {
	char text[NLI_DESCRIPTION_MAX + 3];
};

static struct nli_word vertex_id(const struct nli_vertex *vertex)
{
	struct nli_word word;

	if (!vertex->member_count)
		return nli_guid_colons(vertex->id);
	snprintf(word.text, sizeof(word.text), "virtual%012" PRIu32, (uint32_t)vertex->id);
	return word;
}

/* Upstream copies descriptions into JSON, and from there into HTML, without escaping them. */
static struct quoted quote(const struct netloc_fabric *fabric, uint32_t node)
{
	const char *description = nli_string(fabric, nli_node(fabric, node)->description);
	struct quoted quoted;

	quoted.text[0] = '\'';
	stpcpy(mempcpy(quoted.text + 1, description, strnlen(description, NLI_DESCRIPTION_MAX)),
	       "'");
	for (char *c = quoted.text; (c = strpbrk(c, "\"\\<"));)
		*c = '_';
	return quoted;
}

/* Not with %f, which follows the host program's locale. */
static void set_bandwidth(struct nli_xml_out *out, const struct nli_view *view, uint32_t first_link,
			  uint32_t count)
{
	char text[2 * sizeof(struct nli_word)];
	struct nli_word fraction;
	uint64_t mbps = 0;

	for (uint32_t link = first_link; link < first_link + count; link++)
		mbps += nli_cable_mbps(out->fabric, view->links[link]);
	/* The fraction keeps its zeros by a leading 1, which the point then replaces. */
	fraction = nli_decimal(1000000 + mbps % 1000 * 1000);
	fraction.text[0] = '.';
	stpcpy(stpcpy(text, nli_decimal(mbps / 1000).text), fraction.text);
	nli_xml_set(out, "bandwidth", text);
}

static void open_node(struct nli_xml_out *out, const struct nli_vertex *vertex)
{
	nli_xml_open(out, "node");
	nli_xml_set(out, "mac_addr", vertex_id(vertex).text);
	nli_xml_set(out, "type", vertex->port == NLI_NONE ? "SW" : "CA");
}

static void write_real_node(struct nli_xml_out *out, const struct nli_vertex *vertex)
{
	const struct nli_node *node = nli_node(out->fabric, vertex->node);
	const char *name = nli_string(out->fabric, node->name);

	open_node(out, vertex);
	if (vertex->port != NLI_NONE)
		nli_xml_set(out, "name", name);
	if (node->hwloc_file)
		nli_xml_setf(out, "hwloc_file", NLI_HWLOC_DIRECTORY "/%s%s", name,
			     node->hwloc_file == NLI_HWLOC_DIFF ? ".diff.xml" : ".xml");
	nli_xml_leaf(out, "description", quote(out->fabric, vertex->node).text);
	nli_xml_close(out);
}

static void write_node(struct nli_xml_out *out, const struct nli_view *view,
		       const struct nli_vertex *vertex)
{
	if (!vertex->member_count) {
		write_real_node(out, vertex);
		return;
	}
	open_node(out, vertex);
	nli_xml_set(out, "virtual", "yes");
	nli_xml_set_number(out, "size", vertex->member_count);
	nli_xml_leaf(out, "description", vertex_id(vertex).text);
	nli_xml_open(out, "subnodes");
	for (uint32_t i = 0; i < vertex->member_count; i++)
		write_real_node(out, &view->vertices[view->members[vertex->first_member + i]]);
	nli_xml_close(out);
	nli_xml_close(out);
}

static const char *or_unknown(const char *text)
{
	return *text ? text : "unknown";
}

static void write_link(struct nli_xml_out *out, const struct nli_view *view, uint32_t link)
{
	const struct nli_port *port = nli_port(out->fabric, view->links[link]);
	const struct nli_port *peer = nli_port(out->fabric, port->peer);
	const struct nli_port *rated = nli_cable_rate(out->fabric, view->links[link]);
	char text[2 * sizeof(struct quoted) + 3];

	nli_xml_open(out, "link");
	nli_xml_set_number(out, "srcport", port->number);
	nli_xml_set_number(out, "destport", peer->number);
	nli_xml_set(out, "speed", or_unknown(nli_enum_name(nli_speed_names, rated->speed)));
	nli_xml_set(out, "width", or_unknown(nli_width_name(rated->lanes).text));
	set_bandwidth(out, view, link, 1);
	nli_xml_set_number(out, "logical_id", link);
	nli_xml_set_number(out, "reverse_logical_id", view->link_of_port[port->peer]);
	stpcpy(stpcpy(stpcpy(text, quote(out->fabric, port->node).text), " - "),
	       quote(out->fabric, peer->node).text);
	nli_xml_finish(out, text);
}

static void open_connexion(struct nli_xml_out *out, const struct nli_view *view,
			   const struct nli_edge *edge, bool is_virtual)
{
	nli_xml_open(out, "connexion");
	set_bandwidth(out, view, edge->first_link, edge->link_count);
	nli_xml_set_number(out, "nblinks", edge->link_count);
	nli_xml_set(out, "virtual", is_virtual ? "yes" : "");
	nli_xml_leaf(out, "src", vertex_id(&view->vertices[edge->from]).text);
	nli_xml_leaf(out, "dest", vertex_id(&view->vertices[edge->to]).text);
}

static void write_real_connexion(struct nli_xml_out *out, const struct nli_view *view,
				 const struct nli_edge *edge)
{
	open_connexion(out, view, edge, false);
	nli_xml_open(out, "links");
	for (uint32_t i = 0; i < edge->link_count; i++)
		write_link(out, view, edge->first_link + i);
	nli_xml_close(out);
	nli_xml_close(out);
}

/* The links from `first` on that join the same two real vertices. */
static struct nli_edge real_edge_at(const struct nli_view *view, uint32_t first)
{
	struct nli_edge edge = { nli_view_source(view, view->links[first]),
				 nli_view_target(view, view->links[first]), first, 0 };

	while (first + edge.link_count < view->link_count &&
	       nli_view_source(view, view->links[first + edge.link_count]) == edge.from &&
	       nli_view_target(view, view->links[first + edge.link_count]) == edge.to)
		edge.link_count++;
	return edge;
}

static void write_connexion(struct nli_xml_out *out, const struct nli_view *view,
			    const struct nli_edge *edge)
{
	uint32_t end = edge->first_link + edge->link_count, count = 0;

	if (edge->from < view->real_count && edge->to < view->real_count) {
		write_real_connexion(out, view, edge);
		return;
	}
	for (uint32_t link = edge->first_link; link < end;
	     link += real_edge_at(view, link).link_count)
		count++;
	open_connexion(out, view, edge, true);
	nli_xml_open(out, "subconnexions");
	nli_xml_set_number(out, "size", count);
	for (uint32_t link = edge->first_link; link < end;) {
		struct nli_edge real = real_edge_at(view, link);

		write_real_connexion(out, view, &real);
		link += real.link_count;
	}
	nli_xml_close(out);
	nli_xml_close(out);
}

static void write_partition(struct nli_xml_out *out, const struct nli_view *view,
			    const struct nli_partition *partition)
{
	nli_xml_open(out, "partition");
	nli_xml_set(out, "name", partition->name);
	nli_xml_open(out, "explicit");
	nli_xml_set_number(out, "size", partition->vertices.count);
	nli_xml_open(out, "nodes");
	for (size_t i = 0; i < partition->vertices.count; i++)
		write_node(out, view, &view->vertices[partition->vertices.items[i]]);
	nli_xml_close(out);
	nli_xml_open(out, "connexions");
	for (size_t i = 0; i < partition->edges.count; i++)
		write_connexion(out, view, &view->edges[partition->edges.items[i]]);
	nli_xml_close(out);
	nli_xml_close(out);
	nli_xml_close(out);
}

void nli_netloc_write(struct nli_xml_out *out)
{
	const struct nli_summary *summary = nli_summary(out->fabric);
	struct nli_view view;

	out->failed |= !nli_view_build(&view, out->fabric) || !nli_view_partition(&view);
	/* The directory must exist, wherever this file is copied to. */
	nli_xml_leaf(out, "hwloc_path", ".");
	nli_xml_open(out, "network");
	nli_xml_set(out, "transport", "IB");
	nli_xml_leaf(
		out, "subnet",
		nli_guid_colons(summary->subnet_known ? summary->subnet : NLI_DEFAULT_SUBNET).text);
	for (size_t i = 0; i < view.partitions.count && !out->failed; i++)
		write_partition(out, &view, &view.partitions.items[i]);
	nli_xml_close(out);
	nli_view_release(&view);
}
