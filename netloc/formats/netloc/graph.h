/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A fabric as old netloc sees it. Its nodes, here called vertices, are switches and cabled adapter
 * ports. Switches with the same neighbours merge into a virtual vertex, which turns a fat tree into
 * a plain one; routers and aggregation nodes are left out, since they would prevent that.
 */
#pragma once

#include "netloc/builder/builder.h"

/* Of the released formats, which list the partitions of every link. */
#define NLI_PARTITIONS_MAX 4096

/* Which of old netloc's files a graph is for. */
enum nli_netloc_format {
	NLI_NETLOC_XML,
	NLI_NETLOC_TEXT, /* no switches merge, and no vertex has a cable to itself */
	NLI_NETLOC_JSON,
};

struct nli_vertex {
	uint64_t id; /* a GUID, unique here; for a virtual vertex, a count from 1 */
	uint32_t node; /* NLI_NONE for a virtual vertex */
	uint32_t port; /* NLI_NONE unless it is an adapter's */
	uint32_t top; /* the vertex that stands for it: itself, or a virtual one */
	uint32_t first_member; /* into the graph's members */
	uint32_t member_count;
	uint32_t first_edge; /* only while switches are merged */
};

/* All links from one top vertex to another. */
struct nli_edge {
	uint32_t from, to;
	uint32_t first_link, link_count;
};

/* Hosts whose names begin alike, with the top vertices and the edges that their routes use. */
struct nli_partition {
	char name[NLI_NAME_MAX + 1];
	NLI_ARRAY(uint32_t) vertices;
	NLI_ARRAY(uint32_t) edges;
};

struct nli_netloc_graph {
	const struct netloc_fabric *fabric;
	enum nli_netloc_format format;
	struct nli_vertex *vertices; /* adapter ports, then switches, then the virtual ones */
	uint32_t *members;
	uint32_t *links; /* the port that each leaves by; by edge, then by real ends */
	struct nli_edge *edges;
	uint32_t *vertex_of_port; /* NLI_NONE for a port that is left out, like the next two */
	uint32_t *link_of_port;
	uint32_t *edge_of_port;
	uint32_t host_count, real_count, vertex_count, link_count, edge_count;
	uint32_t loopbacks; /* cables that were left out */
	NLI_ARRAY(struct nli_partition) partitions;
	/* Except for XML. Per link, a bit for each partition whose routes take it: */
	uint64_t *link_partitions;
	size_t partition_words;
	uint32_t *partition_of_host; /* per vertex that is an adapter's port */
};

/* Release the graph after a failure too. */
int nli_netloc_graph_build(struct nli_netloc_graph *graph, const struct netloc_fabric *fabric,
			   enum nli_netloc_format format, struct netloc_error *err);
void nli_netloc_graph_release(struct nli_netloc_graph *graph);
/* Its last step. */
int nli_netloc_graph_partition(struct nli_netloc_graph *graph, struct netloc_error *err);

/* An adapter's partition: the letters that begin its name, and in XML the dashes among them. */
struct nli_label nli_partition_name(const struct netloc_fabric *fabric, uint32_t node,
				    enum nli_netloc_format format);
/* The links from `first` on that join the same two real vertices. */
struct nli_edge nli_netloc_graph_real_edge(const struct nli_netloc_graph *graph, uint32_t first);

struct nli_word nli_netloc_graph_subnet(const struct netloc_fabric *fabric);
struct nli_word nli_vertex_id(const struct nli_vertex *vertex);
/* Empty for a switch, and for an adapter that is known by its GUID alone. */
const char *nli_vertex_host(const struct nli_netloc_graph *graph, uint32_t vertex);
struct nli_label nli_netloc_graph_description(const struct netloc_fabric *fabric, uint32_t node);
uint64_t nli_netloc_graph_mbps(const struct nli_netloc_graph *graph, uint32_t first_link,
			       uint32_t count);
struct nli_label nli_netloc_graph_gbits(const struct nli_netloc_graph *graph, uint32_t first_link,
					uint32_t count);
const char *nli_netloc_graph_speed(const struct nli_netloc_graph *graph, uint32_t link);
struct nli_word nli_netloc_graph_width(const struct nli_netloc_graph *graph, uint32_t link);

static inline uint32_t nli_netloc_graph_reverse(const struct nli_netloc_graph *graph, uint32_t link)
{
	return graph->link_of_port[nli_port(graph->fabric, graph->links[link])->peer];
}
