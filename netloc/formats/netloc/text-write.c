/* SPDX-License-Identifier: BSD-3-Clause */
/* Released netloc's -nodes.txt; text-read.c shows its lines. It has no escapes. */
#include <string.h>

#include "netloc/formats/common/format.h"
#include "netloc/formats/netloc/partitions.h"
#include "netloc/model/route.h"
#include "netloc/util/log.h"

/* That of NodeDescription, which keeps the line of the largest switch readable. */
#define DESCRIPTION_MAX 64

static struct nli_label describe(const struct nli_netloc_graph *view, uint32_t vertex)
{
	struct nli_label label =
		nli_netloc_graph_description(view->fabric, view->vertices[vertex].node);
	size_t length = strnlen(label.text, DESCRIPTION_MAX);

	while ((label.text[length] & 0xc0) == 0x80)
		length--;
	label.text[length] = '\0';
	for (char *c = label.text; (c = strchr(c, ','));)
		*c = '_';
	return label;
}

static void write_membership(struct nli_partition_set membership, FILE *stream)
{
	const char *separator = "";

	fputc(',', stream);
	for (uint32_t i = 0; (i = nli_partition_set_next(&membership, i)) != NLI_NONE; i++) {
		fprintf(stream, "%s%u", separator, i);
		separator = ":";
	}
}

static void write_node(const struct nli_netloc_graph *view, uint32_t index, FILE *stream)
{
	const struct nli_vertex *vertex = &view->vertices[index];
	const struct nli_node *node = nli_node(view->fabric, vertex->node);
	bool is_switch = vertex->port == NLI_NONE;

	fprintf(stream, "%s,%u,%d", nli_vertex_id(vertex).text,
		nli_port(view->fabric, is_switch ? node->first_port : vertex->port)->lid,
		is_switch);
	write_membership(nli_partition_set_of_vertex(view, index), stream);
	fprintf(stream, ",'%s',%s\n", describe(view, index).text,
		is_switch || node->naming == NLI_NAMING_GUID
			? ""
			: nli_string(view->fabric, node->name));
}

static void write_edge(const struct nli_netloc_graph *view, const struct nli_edge *edge,
		       FILE *stream)
{
	fprintf(stream, ",%s,%s", nli_vertex_id(&view->vertices[edge->to]).text,
		nli_netloc_graph_gbits(view, edge->first_link, edge->link_count).text);
	write_membership(nli_partition_set_of_links(view, edge->first_link, edge->link_count),
			 stream);
	fprintf(stream, ",%u", edge->link_count);
	for (uint32_t link = edge->first_link; link < edge->first_link + edge->link_count; link++) {
		const struct nli_port *port = nli_port(view->fabric, view->links[link]);

		fprintf(stream, ",%u,%u,%u,%s,%s,%s,'%s' - '%s',%u", link, port->number,
			nli_port(view->fabric, port->peer)->number,
			nli_netloc_graph_width(view, link).text, nli_netloc_graph_speed(view, link),
			nli_netloc_graph_gbits(view, link, 1).text, describe(view, edge->from).text,
			describe(view, edge->to).text, nli_netloc_graph_reverse(view, link));
		write_membership(nli_partition_set_of_links(view, link, 1), stream);
	}
}

static void write_graph(const struct nli_netloc_graph *view, const char *hwloc_dir, FILE *stream)
{
	fprintf(stream, "1\n%s\n%s\n%u\n", nli_netloc_graph_subnet(view->fabric).text, hwloc_dir,
		view->vertex_count);
	for (uint32_t vertex = 0; vertex < view->vertex_count; vertex++)
		write_node(view, vertex, stream);
	for (uint32_t vertex = 0, edge = 0; vertex < view->vertex_count; vertex++) {
		fputs(nli_vertex_id(&view->vertices[vertex]).text, stream);
		for (; edge < view->edge_count && view->edges[edge].from == vertex; edge++)
			write_edge(view, &view->edges[edge], stream);
		fputc('\n', stream);
	}
	for (size_t i = 0; i < view->partitions.count; i++)
		fprintf(stream, "%s%s", i ? "," : "", view->partitions.items[i].name);
	fputc('\n', stream);
}

/* There are millions of these, so printf is kept out. */
static void write_path(const struct nli_netloc_graph *view, const char *from, const char *to,
		       const struct nli_route *route, FILE *stream)
{
	char line[(NLI_HOPS_MAX + 3) * sizeof(struct nli_word)];
	char *end = stpcpy(stpcpy(stpcpy(line, from), ","), to);

	for (unsigned i = 0; i < route->cable_count; i++)
		end = stpcpy(stpcpy(end, ","),
			     nli_decimal(view->link_of_port[route->cables[i]]).text);
	*end++ = '\n';
	fwrite(line, 1, (size_t)(end - line), stream);
}

/* Returns how many pairs have none. */
static uint64_t write_paths(const struct nli_netloc_graph *view, FILE *stream)
{
	uint64_t missing = 0;

	for (uint32_t from = 0; from < view->host_count && !ferror(stream); from++) {
		struct nli_word source = nli_vertex_id(&view->vertices[from]);

		for (uint32_t to = 0; to < view->host_count; to++) {
			uint32_t port = view->vertices[to].port;
			struct nli_route route;

			if (from == to)
				continue;
			nli_route_walk(view->fabric, view->vertices[from].port, port,
				       nli_port(view->fabric, port)->lid, &route);
			if (route.status == NETLOC_ROUTE_OK)
				write_path(view, source.text,
					   nli_vertex_id(&view->vertices[to]).text, &route, stream);
			else
				missing++;
		}
	}
	return missing;
}

static uint32_t count_loopbacks(const struct nli_netloc_graph *view)
{
	uint32_t count = 0;

	for (uint32_t port = 0; port < nli_count(view->fabric, NLI_SECTION_PORTS); port++) {
		uint32_t peer = nli_port(view->fabric, port)->peer;

		count += peer != NLI_NONE && peer >= port &&
			 nli_netloc_graph_source(view, port) != NLI_NONE &&
			 nli_netloc_graph_source(view, port) == nli_netloc_graph_target(view, port);
	}
	return count;
}

static void tell_omissions(const struct nli_export *export, const struct nli_netloc_graph *view,
			   uint64_t missing)
{
	const struct nli_summary *summary = nli_summary(export->fabric);
	const char *name = nli_fabric_name(export->fabric);
	uint32_t loopbacks = count_loopbacks(view);

	if (summary->nodes_of_kind[NLI_KIND_ROUTER])
		nli_log(export->ctx, NLI_LOG_WARNING,
			"%s: netloc's text format has no place for its %s", name,
			nli_counted(summary->nodes_of_kind[NLI_KIND_ROUTER], "router").text);
	if (loopbacks)
		nli_log(export->ctx, NLI_LOG_WARNING,
			"%s: leaving out %s, on which old netloc crashes", name,
			nli_counted(loopbacks, "loopback cable").text);
	if (missing)
		nli_log(export->ctx, NLI_LOG_WARNING,
			"%s: leaving out the path of %s whose route is broken or unknown; see 'netloc check'",
			name, nli_counted(missing, "pair").text);
}

int nli_nodes_text_write(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	const struct nli_summary *summary = nli_summary(export->fabric);
	bool lacks_tables = !summary->tables && summary->nodes_of_kind[NLI_KIND_SWITCH];
	struct nli_netloc_graph view;
	int rc = nli_netloc_graph_build(&view, export->fabric, NLI_NETLOC_TEXT, err);

	if (!rc && !view.vertex_count)
		rc = nli_fail(err, -ENODATA,
			      "%s has no switch and no cable, which netloc's text format needs",
			      nli_fabric_name(export->fabric));
	if (!rc && strpbrk(export->hwloc_dir->spelling, "\r\n"))
		rc = nli_fail(err, -EINVAL, "the name of the hwloc directory has a line break");
	if (!rc) {
		write_graph(&view, export->hwloc_dir->spelling, stream);
		tell_omissions(export, &view,
			       export->wants_no_paths || lacks_tables ? 0
								      : write_paths(&view, stream));
	}
	if (!rc && lacks_tables && !export->wants_no_paths)
		nli_log(export->ctx, NLI_LOG_WARNING,
			"%s has no forwarding tables, so no paths are written",
			nli_fabric_name(export->fabric));
	nli_netloc_graph_release(&view);
	return rc;
}
