/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * netloc's partitions: hosts by the letters that begin their names, and all that the routes
 * between them cross. We go destination by destination, so that no switch is asked twice for one
 * LID. Where a table is missing, the shortest paths stand in.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/formats/netloc/graph.h"
#include "netloc/formats/netloc/partitions.h"
#include "netloc/model/route.h"

#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"
#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ" LOWER_CASE
#define UNUSED_PARTITION "/extra+structural/"

/* A walk over the switches by one routing. */
struct walk {
	struct nli_routing routing;
	uint32_t destination; /* a number that changes whenever the next hops may */
	uint32_t *asked_for; /* per node: the last destination that it was asked for */
	uint32_t *stack, height; /* the switches still to ask */
};

struct search {
	struct nli_netloc_graph *graph;
	struct nli_partition *partition; /* the one being filled */
	uint32_t *hosts; /* the host vertices, by partition and then by leaf */
	uint32_t *vertex_seen, *edge_seen; /* the last partition to hold each */
	uint32_t *leaves, leaf_count; /* of this partition */
	struct walk tables, shortest;
	size_t switch_edges; /* in the whole graph */
	bool failed;
};

/* The partition's name is the first `*length` bytes of the result. */
static const char *find_name(const struct netloc_fabric *fabric, uint32_t node,
			     enum nli_netloc_format format, size_t *length)
{
	const char *name = nli_node_name(fabric, node);

	if (nli_node(fabric, node)->naming == NLI_NAMING_GUID)
		name = "ANONYMOUS";
	else if (!strspn(name, LETTERS))
		name = "OTHER";
	*length = strspn(name, format == NLI_NETLOC_XML ? LETTERS "-" : LOWER_CASE);
	/* Released netloc has no name for a host that begins with a capital. */
	if (!*length)
		*length = strspn(name, LETTERS);
	while (name[*length - 1] == '-')
		--*length;
	return name;
}

struct nli_label nli_partition_name(const struct netloc_fabric *fabric, uint32_t node,
				    enum nli_netloc_format format)
{
	size_t length;
	const char *name = find_name(fabric, node, format, &length);

	return nli_label("%.*s", (int)length, name);
}

static const char *partition_name(const struct nli_netloc_graph *graph, uint32_t vertex,
				  size_t *length)
{
	return find_name(graph->fabric, graph->vertices[vertex].node, graph->format, length);
}

static int compare_partitions(const struct nli_netloc_graph *graph, uint32_t a, uint32_t b)
{
	size_t length_a, length_b;
	const char *name_a = partition_name(graph, a, &length_a);
	const char *name_b = partition_name(graph, b, &length_b);
	int order = strncmp(name_a, name_b, NLI_MIN(length_a, length_b));

	return order ? order : NLI_ORDER(length_a, length_b);
}

static uint32_t leaf_of(const struct nli_netloc_graph *graph, uint32_t vertex)
{
	return nli_peer_node(graph->fabric, graph->vertices[vertex].port);
}

static int compare_hosts(const void *a, const void *b, void *graph)
{
	uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
	int order = compare_partitions(graph, i, j);

	if (!order)
		order = NLI_ORDER(leaf_of(graph, i), leaf_of(graph, j));
	return order ? order : NLI_ORDER(i, j);
}

static void include_vertex(struct search *search, uint32_t vertex)
{
	uint32_t current = (uint32_t)search->graph->partitions.count;

	if (search->vertex_seen[vertex] == current)
		return;
	search->vertex_seen[vertex] = current;
	search->failed |= NLI_PUSH(&search->partition->vertices, vertex) < 0;
}

static void include_edge(struct search *search, uint32_t edge)
{
	search->edge_seen[edge] = (uint32_t)search->graph->partitions.count;
	search->failed |= NLI_PUSH(&search->partition->edges, edge) < 0;
}

static inline void include_link(const struct nli_netloc_graph *graph, uint32_t port)
{
	size_t partition = graph->partitions.count - 1;

	if (graph->link_partitions && graph->link_of_port[port] != NLI_NONE)
		graph->link_partitions[graph->link_of_port[port] * graph->partition_words +
				       partition / 64] |= UINT64_C(1) << partition % 64;
}

/* Both directions of the edge that holds a port's cable, and its ends. */
static inline void include_cable(struct search *search, uint32_t port)
{
	const struct nli_netloc_graph *graph = search->graph;
	uint32_t edge = graph->edge_of_port[port], reverse;

	if (edge == NLI_NONE || search->edge_seen[edge] == graph->partitions.count)
		return;
	reverse = graph->edge_of_port[nli_port(graph->fabric, port)->peer];
	include_edge(search, edge);
	if (reverse != edge)
		include_edge(search, reverse);
	include_vertex(search, graph->edges[edge].from);
	include_vertex(search, graph->edges[edge].to);
}

static void ask_once(struct walk *walk, uint32_t node)
{
	if (walk->asked_for[node] == walk->destination)
		return;
	walk->asked_for[node] = walk->destination;
	walk->stack[walk->height++] = node;
}

/* Include the cables by which the switches on the stack send, and those that come after. */
static void include_paths(struct search *search, struct walk *walk)
{
	const struct netloc_fabric *fabric = search->graph->fabric;

	while (walk->height) {
		uint32_t at = walk->stack[--walk->height];
		const struct nli_node *node = nli_node(fabric, at);
		struct nli_next_hops hops;
		enum netloc_route_status status = nli_next_hops(&walk->routing, node, &hops);

		if (status == NETLOC_ROUTE_NO_TABLE || status == NETLOC_ROUTE_NO_LID)
			ask_once(&search->shortest, at);
		for (unsigned i = 0; i < hops.count; i++) {
			uint32_t port = nli_node_port(node, hops.numbers[i]);
			uint32_t next = nli_peer_node(fabric, port);

			if (!nli_is_switch(fabric, next))
				continue;
			include_cable(search, port);
			include_link(search->graph, port);
			ask_once(walk, next);
		}
	}
}

/* The routes from all leaves of the partition to one host's port. */
static void include_routes(struct search *search, uint32_t to)
{
	const struct netloc_fabric *fabric = search->graph->fabric;

	nli_routing_set_destination(&search->tables.routing, to, nli_port(fabric, to)->lid);
	for (uint32_t i = 0; i < search->leaf_count; i++)
		ask_once(&search->tables, search->leaves[i]);
	include_paths(search, &search->tables);
	if (search->shortest.height)
		nli_routing_set_destination(&search->shortest.routing, to, 0);
	include_paths(search, &search->shortest);
}

static int begin_partition(struct search *search, const char *name, size_t length)
{
	search->partition = NLI_APPEND(&search->graph->partitions);
	search->failed |= !search->partition;
	search->leaf_count = 0;
	if (search->partition)
		snprintf(search->partition->name, NLI_NAME_MAX + 1, "%.*s", (int)length, name);
	return search->partition ? 0 : -ENOMEM;
}

static void add_partition(struct search *search, const uint32_t *hosts, uint32_t count)
{
	const struct nli_netloc_graph *graph = search->graph;
	size_t length, most_edges = SIZE_MAX;
	const char *name = partition_name(graph, hosts[0], &length);

	if (begin_partition(search, name, length) < 0)
		return;
	for (uint32_t i = 0; i < count; i++) {
		uint32_t leaf = leaf_of(graph, hosts[i]), port = graph->vertices[hosts[i]].port;

		graph->partition_of_host[hosts[i]] = (uint32_t)graph->partitions.count - 1;
		include_cable(search, port);
		if (count > 1) {
			include_link(graph, port);
			include_link(graph, nli_port(graph->fabric, port)->peer);
		}
		if (nli_is_switch(graph->fabric, leaf) &&
		    (!i || leaf != leaf_of(graph, hosts[i - 1])))
			search->leaves[search->leaf_count++] = leaf;
	}
	/* In a balanced tree, the first few destinations already use every edge. */
	if (!graph->link_partitions)
		most_edges = search->partition->edges.count + search->switch_edges;
	for (uint32_t i = 0;
	     i < count && search->leaf_count > 1 && search->partition->edges.count < most_edges;
	     i++) {
		search->tables.destination++;
		search->shortest.destination +=
			!i || leaf_of(graph, hosts[i]) != leaf_of(graph, hosts[i - 1]);
		if (nli_is_switch(graph->fabric, leaf_of(graph, hosts[i])))
			include_routes(search, graph->vertices[hosts[i]].port);
	}
	nli_sort_indices(search->partition->vertices.items, search->partition->vertices.count);
	nli_sort_indices(search->partition->edges.items, search->partition->edges.count);
}

/* What no route uses goes last, under a name that upstream's readers know. */
static void add_unused(struct search *search)
{
	struct nli_netloc_graph *graph = search->graph;

	if (begin_partition(search, UNUSED_PARTITION, strlen(UNUSED_PARTITION)) < 0)
		return;
	for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++)
		if (graph->vertices[vertex].top == vertex &&
		    search->vertex_seen[vertex] == NLI_NONE)
			include_vertex(search, vertex);
	for (uint32_t edge = 0; edge < graph->edge_count; edge++)
		if (search->edge_seen[edge] == NLI_NONE)
			include_edge(search, edge);
	if (!search->partition->vertices.count && !search->partition->edges.count &&
	    graph->partitions.count > 1)
		graph->partitions.count--;
}

static int make_link_partitions(const struct search *search, struct netloc_error *err)
{
	struct nli_netloc_graph *graph = search->graph;
	size_t count = 1;

	for (uint32_t i = 1; i < graph->host_count; i++)
		count += compare_partitions(graph, search->hosts[i - 1], search->hosts[i]) != 0;
	if (count > NLI_PARTITIONS_MAX)
		return nli_fail(
			err, -E2BIG,
			"the hosts' names begin in %zu ways, and this format takes %d partitions",
			count, NLI_PARTITIONS_MAX);
	graph->partition_words = (count + 63) / 64;
	graph->link_partitions = NLI_NEW(uint64_t, graph->partition_words * graph->link_count);
	return graph->link_partitions ? 0 : nli_fail_memory(err);
}

static int add_partitions(struct search *search, struct netloc_error *err)
{
	struct nli_netloc_graph *graph = search->graph;
	uint32_t *hosts = search->hosts;
	int rc;

	for (uint32_t i = 0; i < graph->edge_count; i++)
		search->switch_edges += graph->edges[i].from >= graph->host_count &&
					graph->edges[i].to >= graph->host_count;
	for (uint32_t i = 0; i < graph->host_count; i++)
		hosts[i] = i;
	nli_sort_with(hosts, graph->host_count, sizeof(*hosts), compare_hosts, graph);
	rc = graph->format == NLI_NETLOC_XML ? 0 : make_link_partitions(search, err);
	if (rc < 0)
		return rc;
	for (uint32_t first = 0, end; first < graph->host_count && !search->failed; first = end) {
		for (end = first + 1; end < graph->host_count &&
				      !compare_partitions(graph, hosts[first], hosts[end]);)
			end++;
		add_partition(search, hosts + first, end - first);
	}
	if (graph->format == NLI_NETLOC_XML)
		add_unused(search);
	return search->failed ? nli_fail_memory(err) : 0;
}

int nli_netloc_graph_partition(struct nli_netloc_graph *graph, struct netloc_error *err)
{
	size_t nodes = nli_node_count(graph->fabric);
	uint32_t *by_node = nli_indices_new(5 * nodes + 1);
	struct search search = {
		.graph = graph,
		.hosts = nli_indices_new(graph->host_count),
		.vertex_seen = nli_indices_new(graph->vertex_count),
		.edge_seen = nli_indices_new(graph->edge_count),
	};
	int rc;

	graph->partition_of_host = nli_indices_new(graph->host_count);
	if (by_node && search.hosts && search.vertex_seen && search.edge_seen &&
	    graph->partition_of_host &&
	    !nli_routing_init(&search.tables.routing, graph->fabric, NLI_ROUTING_TABLES) &&
	    !nli_routing_init(&search.shortest.routing, graph->fabric, NLI_ROUTING_SHORTEST)) {
		search.leaves = by_node;
		search.tables.asked_for = by_node + nodes;
		search.tables.stack = by_node + 2 * nodes;
		search.shortest.asked_for = by_node + 3 * nodes;
		search.shortest.stack = by_node + 4 * nodes;
		rc = add_partitions(&search, err);
	} else {
		rc = nli_fail_memory(err);
	}
	nli_routing_release(&search.tables.routing);
	nli_routing_release(&search.shortest.routing);
	free(by_node);
	free(search.hosts);
	free(search.vertex_seen);
	free(search.edge_seen);
	return rc;
}

static void add_link(struct nli_partition_set *set, uint32_t link)
{
	const struct nli_netloc_graph *graph = set->graph;

	for (size_t i = 0; i < graph->partition_words && link != NLI_NONE; i++)
		set->words[i] |= graph->link_partitions[link * graph->partition_words + i];
}

static void add_switch(struct nli_partition_set *set, uint32_t vertex)
{
	const struct nli_netloc_graph *graph = set->graph;

	NLI_EACH_PORT(graph->fabric, graph->vertices[vertex].node, port)
		add_link(set, graph->link_of_port[port]);
}

struct nli_partition_set nli_partition_set_of_links(const struct nli_netloc_graph *graph,
						    uint32_t first, uint32_t count)
{
	struct nli_partition_set set = { .graph = graph };

	for (uint32_t link = first; link < first + count; link++)
		add_link(&set, link);
	return set;
}

struct nli_partition_set nli_partition_set_of_vertex(const struct nli_netloc_graph *graph,
						     uint32_t vertex)
{
	const struct nli_vertex *own = &graph->vertices[vertex];
	struct nli_partition_set set = { .graph = graph };

	if (vertex < graph->host_count)
		set.words[graph->partition_of_host[vertex] / 64] =
			UINT64_C(1) << graph->partition_of_host[vertex] % 64;
	else if (!own->member_count)
		add_switch(&set, vertex);
	for (uint32_t i = 0; i < own->member_count; i++)
		add_switch(&set, graph->members[own->first_member + i]);
	return set;
}

uint32_t nli_partition_set_next(const struct nli_partition_set *set, uint32_t first)
{
	for (uint32_t i = first; i < set->graph->partitions.count; i++)
		if (set->words[i / 64] >> i % 64 & 1)
			return i;
	return NLI_NONE;
}
