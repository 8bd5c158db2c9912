/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A fabric as old netloc sees it. Its nodes, here called vertices, are switches and cabled adapter
 * ports. Switches with the same neighbours merge into a virtual vertex, which turns a fat tree into
 * a plain one; routers and aggregation nodes are left out, since they would prevent that.
 */
#pragma once

#include "netloc/core/fabric.h"

struct nli_vertex {
	uint64_t id; /* a GUID, unique here; for a virtual vertex, a count from 1 */
	uint32_t node; /* NLI_NONE for a virtual vertex */
	uint32_t port; /* NLI_NONE unless it is an adapter's */
	uint32_t top; /* the vertex that stands for it: itself, or a virtual one */
	uint32_t first_member; /* into the view's members */
	uint32_t member_count;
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

struct nli_view {
	const struct netloc_fabric *fabric;
	struct nli_vertex *vertices; /* adapter ports, then switches, then the virtual ones */
	uint32_t *members;
	uint32_t *links; /* the port that each leaves by; by edge, then by real ends */
	struct nli_edge *edges;
	uint32_t *vertex_of_port; /* NLI_NONE for a port that is left out, like the next two */
	uint32_t *link_of_port;
	uint32_t *edge_of_port;
	uint32_t host_count, real_count, vertex_count, link_count, edge_count;
	NLI_ARRAY(struct nli_partition) partitions;
};

/* These return false without memory. Release the view in either case. */
bool nli_view_build(struct nli_view *view, const struct netloc_fabric *fabric);
bool nli_view_partition(struct nli_view *view);
void nli_view_release(struct nli_view *view);

static inline uint32_t nli_view_source(const struct nli_view *view, uint32_t port)
{
	return view->vertex_of_port[port];
}

static inline uint32_t nli_view_target(const struct nli_view *view, uint32_t port)
{
	return view->vertex_of_port[nli_port(view->fabric, port)->peer];
}
