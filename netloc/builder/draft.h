/* SPDX-License-Identifier: BSD-3-Clause */
/* A fabric in the making, and the steps that make it. Private to this folder. */
#pragma once

#include "netloc/builder/facts.h"

/* A node's texts, until they are packed into the image. */
struct nli_node_texts {
	const char *description;
	const char *name;
	const char *device;
};

/* Every array is the builder's to free. */
struct nli_draft {
	struct nli_builder *builder;
	struct nli_summary summary;
	struct nli_node *nodes;
	struct nli_node_texts *texts;
	struct nli_port *ports;
	struct nli_host *hosts; /* `name` is the index of a node that has the name */
	uint32_t *hosts_by_short_name;
	uint32_t *host_ports;
	uint32_t *coords;
	uint32_t *nodes_by_name;
	uint32_t *ports_by_guid;
	uint32_t *port_of_lid;
	uint32_t *next_switch;
	uint8_t *tables;
	uint8_t *tables_read;
	struct nli_ar_group *groups;
	uint16_t *table_groups;
	struct nli_sparse_value *values;
	struct nli_counters *counters;
	uint32_t node_count;
	uint32_t port_count;
	uint32_t host_count;
	uint32_t host_port_count;
	uint32_t guid_count;
	uint32_t lid_count;
	uint32_t table_bytes;
	uint32_t group_count;
	uint32_t value_count;
	uint32_t counter_count;
	size_t source_names; /* how many name facts nli_draft_names() has used */
};

/* The steps, in order. Each runs only if nothing has failed before it. */
typedef void nli_step_fn(struct nli_draft *draft);
nli_step_fn nli_draft_aliases, nli_draft_nodes, nli_draft_ports, nli_draft_cables,
	nli_draft_addresses, nli_draft_tables, nli_draft_sparse_values, nli_draft_counters,
	nli_draft_groups, nli_draft_adaptive, nli_draft_chassis, nli_draft_names, nli_draft_rename,
	nli_draft_hosts, nli_draft_rails, nli_draft_likes, nli_draft_tiers, nli_draft_coords;

/* The image, which the caller frees; NULL after a failure. */
struct nli_image *nli_draft_pack(struct nli_draft *draft);

/* An index, or NLI_NONE. */
uint32_t nli_draft_find_node(const struct nli_draft *draft, uint64_t guid);
uint32_t nli_draft_node_port(const struct nli_draft *draft, uint64_t node_guid, unsigned number);
uint32_t nli_draft_find_port(const struct nli_draft *draft, uint64_t port_guid);

/* The switch at the other end of a port's cable, or NLI_NONE. */
static inline uint32_t nli_draft_peer_switch(const struct nli_draft *draft, uint32_t port)
{
	uint32_t peer = draft->ports[port].peer;

	if (peer == NLI_NONE || draft->nodes[draft->ports[peer].node].kind != NLI_KIND_SWITCH)
		return NLI_NONE;
	return draft->ports[peer].node;
}

/* One past the index of a node's last port. */
static inline uint32_t nli_draft_ports_end(const struct nli_draft *draft, uint32_t node)
{
	return node + 1 < draft->node_count ? draft->nodes[node + 1].first_port : draft->port_count;
}

/* Arrays are by node, and the builder's to free. */
struct nli_switch_graph {
	uint32_t node_count;
	uint32_t *first; /* a node's neighbours are from first[node] to first[node + 1] */
	uint32_t *neighbours;
	uint32_t *adapters; /* how many adapter ports are cabled to it */
};

void nli_switch_graph_build(struct nli_switch_graph *graph, struct nli_draft *draft);

/* NOLINTBEGIN(bugprone-macro-parentheses): `neighbour` is declared here. */
#define NLI_EACH_NEIGHBOUR(graph, node, neighbour)                                   \
	for (const uint32_t *neighbour = (graph)->neighbours + (graph)->first[node]; \
	     (neighbour) < (graph)->neighbours + (graph)->first[(node) + 1]; (neighbour)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/*
 * Search breadth first from the `count` nodes in `queue`, through those whose depth is NLI_NONE.
 * Returns how many nodes the queue then holds, in order of depth.
 */
uint32_t nli_switch_graph_search(const struct nli_switch_graph *graph, uint32_t *queue,
				 uint32_t count, uint32_t *depth);
