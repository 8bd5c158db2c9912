/* SPDX-License-Identifier: BSD-3-Clause */
/* Released netloc's -nodes.txt; text-read.c shows its lines. It has no escapes. */
#include <string.h>

#include "netloc/formats/common/format.h"
#include "netloc/formats/netloc/partitions.h"
#include "netloc/model/route.h"
#include "netloc/util/context.h"

/* That of NodeDescription, which keeps the line of the largest switch readable. */
#define DESCRIPTION_MAX 64

static struct nli_label describe(const struct nli_netloc_graph *graph, uint32_t vertex)
{
	struct nli_label label =
		nli_netloc_graph_description(graph->fabric, graph->vertices[vertex].node);
	size_t length = strnlen(label.text, DESCRIPTION_MAX);

	while ((label.text[length] & 0xc0) == 0x80)
		length--;
	label.text[length] = '\0';
	for (char *c = label.text; (c = strchr(c, ','));)
		*c = '_';
	return label;
}

static void write_partitions(struct nli_partition_set set, FILE *stream)
{
	const char *separator = "";

	fputc(',', stream);
	for (uint32_t i = 0; (i = nli_partition_set_next(&set, i)) != NLI_NONE; i++) {
		fprintf(stream, "%s%u", separator, i);
		separator = ":";
	}
}

static void write_node(const struct nli_netloc_graph *graph, uint32_t index, FILE *stream)
{
	const struct nli_vertex *vertex = &graph->vertices[index];
	const struct nli_node *node = nli_node(graph->fabric, vertex->node);
	bool is_switch = vertex->port == NLI_NONE;

	fprintf(stream, "%s,%u,%d", nli_vertex_id(vertex).text,
		nli_port(graph->fabric, is_switch ? node->first_port : vertex->port)->lid,
		is_switch);
	write_partitions(nli_partition_set_of_vertex(graph, index), stream);
	fprintf(stream, ",'%s',%s\n", describe(graph, index).text, nli_vertex_host(graph, index));
}

static void write_edge(const struct nli_netloc_graph *graph, const struct nli_edge *edge,
		       FILE *stream)
{
	fprintf(stream, ",%s,%s", nli_vertex_id(&graph->vertices[edge->to]).text,
		nli_netloc_graph_gbits(graph, edge->first_link, edge->link_count).text);
	write_partitions(nli_partition_set_of_links(graph, edge->first_link, edge->link_count),
			 stream);
	fprintf(stream, ",%u", edge->link_count);
	for (uint32_t link = edge->first_link; link < edge->first_link + edge->link_count; link++) {
		const struct nli_port *port = nli_port(graph->fabric, graph->links[link]);

		fprintf(stream, ",%u,%u,%u,%s,%s,%s,'%s' - '%s',%u", link, port->number,
			nli_port(graph->fabric, port->peer)->number,
			nli_netloc_graph_width(graph, link).text,
			nli_netloc_graph_speed(graph, link),
			nli_netloc_graph_gbits(graph, link, 1).text,
			describe(graph, edge->from).text, describe(graph, edge->to).text,
			nli_netloc_graph_reverse(graph, link));
		write_partitions(nli_partition_set_of_links(graph, link, 1), stream);
	}
}

static void write_graph(const struct nli_netloc_graph *graph, const char *hwloc_dir, FILE *stream)
{
	fprintf(stream, "1\n%s\n%s\n%u\n", nli_netloc_graph_subnet(graph->fabric).text, hwloc_dir,
		graph->vertex_count);
	for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++)
		write_node(graph, vertex, stream);
	for (uint32_t vertex = 0, edge = 0; vertex < graph->vertex_count; vertex++) {
		fputs(nli_vertex_id(&graph->vertices[vertex]).text, stream);
		for (; edge < graph->edge_count && graph->edges[edge].from == vertex; edge++)
			write_edge(graph, &graph->edges[edge], stream);
		fputc('\n', stream);
	}
	for (size_t i = 0; i < graph->partitions.count; i++)
		fprintf(stream, "%s%s", i ? "," : "", graph->partitions.items[i].name);
	fputc('\n', stream);
}

/* There are millions of these, so printf is kept out. */
static void write_path(const struct nli_netloc_graph *graph, const char *from, const char *to,
		       const struct nli_route *route, FILE *stream)
{
	char line[(NLI_HOPS_MAX + 3) * sizeof(struct nli_word)];
	char *end = stpcpy(stpcpy(stpcpy(line, from), ","), to);

	for (unsigned i = 0; i < route->cable_count; i++)
		end = stpcpy(stpcpy(end, ","),
			     nli_decimal(graph->link_of_port[route->cables[i]]).text);
	*end++ = '\n';
	fwrite(line, 1, (size_t)(end - line), stream);
}

/* Returns how many pairs have none. */
static uint64_t write_paths(const struct nli_netloc_graph *graph, FILE *stream)
{
	uint64_t missing = 0;

	for (uint32_t from = 0; from < graph->host_count && !ferror(stream); from++) {
		struct nli_word source = nli_vertex_id(&graph->vertices[from]);

		for (uint32_t to = 0; to < graph->host_count; to++) {
			const struct nli_vertex *target = &graph->vertices[to];
			struct nli_route route;

			if (from == to)
				continue;
			nli_route_walk(graph->fabric, graph->vertices[from].port, target->port,
				       nli_port(graph->fabric, target->port)->lid, &route);
			if (route.status == NETLOC_ROUTE_OK)
				write_path(graph, source.text, nli_vertex_id(target).text, &route,
					   stream);
			else
				missing++;
		}
	}
	return missing;
}

static void write_file(const struct nli_export *export, const struct nli_netloc_graph *graph,
		       FILE *stream)
{
	const struct nli_summary *summary = nli_summary(export->fabric);
	const char *name = nli_fabric_name(export->fabric);
	bool lacks_tables = !summary->tables && summary->nodes_of_kind[NLI_KIND_SWITCH];
	uint64_t missing = 0;

	write_graph(graph, export->hwloc_dir->spelling, stream);
	if (!export->wants_no_paths && !lacks_tables)
		missing = write_paths(graph, stream);
	if (summary->nodes_of_kind[NLI_KIND_ROUTER])
		nli_log(export->ctx, NLI_LOG_WARNING,
			"%s: netloc's text format has no place for its %s", name,
			nli_counted(summary->nodes_of_kind[NLI_KIND_ROUTER], "router").text);
	if (graph->loopbacks)
		nli_log(export->ctx, NLI_LOG_WARNING,
			"%s: leaving out %s, on which old netloc crashes", name,
			nli_counted(graph->loopbacks, "loopback cable").text);
	if (missing)
		nli_log(export->ctx, NLI_LOG_WARNING,
			"%s: leaving out the path of %s whose route is broken or unknown; see 'netloc check'",
			name, nli_counted(missing, "pair").text);
	if (lacks_tables && !export->wants_no_paths)
		nli_log(export->ctx, NLI_LOG_WARNING,
			"%s has no forwarding tables, so no paths are written", name);
}

int nli_nodes_text_write(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	struct nli_netloc_graph graph;
	int rc = nli_netloc_graph_build(&graph, export->fabric, NLI_NETLOC_TEXT, err);

	if (!rc && !graph.vertex_count)
		rc = nli_fail(err, -ENODATA,
			      "%s has no switch and no cable, which netloc's text format needs",
			      nli_fabric_name(export->fabric));
	if (!rc && strpbrk(export->hwloc_dir->spelling, "\r\n"))
		rc = nli_fail(err, -EINVAL, "the name of the hwloc directory has a line break");
	if (!rc)
		write_file(export, &graph, stream);
	nli_netloc_graph_release(&graph);
	return rc;
}
