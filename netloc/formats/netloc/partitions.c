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

#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"
#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ" LOWER_CASE
#define LEFTOVERS "/extra+structural/"

struct survey {
	struct nli_netloc_graph *view;
	struct nli_partition *partition; /* the one being filled */
	uint32_t *hosts; /* the host vertices, by partition and then by leaf */
	uint32_t *vertex_seen, *edge_seen; /* the last partition to hold each */
	uint32_t *leaves, leaf_count; /* of this partition */
	uint32_t *asked_for; /* per node: the last destination port that it was asked for */
	uint32_t *distance; /* per node: from `origin` */
	uint32_t *descended; /* per node: has it been left by its shortest paths to `origin`? */
	uint32_t *queue;
	uint32_t origin;
	size_t switch_edges; /* in the whole view */
	bool failed;
};

/* The partition's name is the first `*length` bytes of the result. */
static const char *find_name(const struct netloc_fabric *fabric, uint32_t node,
			     enum nli_netloc_format dialect, size_t *length)
{
	const char *name = nli_node_name(fabric, node);

	if (nli_node(fabric, node)->naming == NLI_NAMING_GUID)
		name = "ANONYMOUS";
	else if (!strspn(name, LETTERS))
		name = "OTHER";
	*length = strspn(name, dialect == NLI_NETLOC_XML ? LETTERS "-" : LOWER_CASE);
	/* Released netloc has no name for a host that begins with a capital. */
	if (!*length)
		*length = strspn(name, LETTERS);
	while (name[*length - 1] == '-')
		--*length;
	return name;
}

struct nli_label nli_partition_name(const struct netloc_fabric *fabric, uint32_t node,
				    enum nli_netloc_format dialect)
{
	size_t length;
	const char *name = find_name(fabric, node, dialect, &length);
	struct nli_label label;

	snprintf(label.text, sizeof(label.text), "%.*s", (int)length, name);
	return label;
}

static const char *partition_name(const struct nli_netloc_graph *view, uint32_t vertex,
				  size_t *length)
{
	return find_name(view->fabric, view->vertices[vertex].node, view->dialect, length);
}

static int compare_partitions(const struct nli_netloc_graph *view, uint32_t a, uint32_t b)
{
	size_t length_a, length_b;
	const char *name_a = partition_name(view, a, &length_a);
	const char *name_b = partition_name(view, b, &length_b);
	int order = strncmp(name_a, name_b, NLI_MIN(length_a, length_b));

	return order ? order : NLI_ORDER(length_a, length_b);
}

static uint32_t leaf_of(const struct nli_netloc_graph *view, uint32_t vertex)
{
	return nli_peer_node(view->fabric, view->vertices[vertex].port);
}

static int compare_hosts(const void *a, const void *b, void *view)
{
	uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
	int order = compare_partitions(view, i, j);

	if (!order)
		order = NLI_ORDER(leaf_of(view, i), leaf_of(view, j));
	return order ? order : NLI_ORDER(i, j);
}

static void include_vertex(struct survey *survey, uint32_t vertex)
{
	uint32_t current = (uint32_t)survey->view->partitions.count, *slot;

	if (survey->vertex_seen[vertex] == current)
		return;
	survey->vertex_seen[vertex] = current;
	slot = NLI_APPEND(&survey->partition->vertices);
	survey->failed |= !slot;
	if (slot)
		*slot = vertex;
}

static void include_edge(struct survey *survey, uint32_t edge)
{
	uint32_t *slot = NLI_APPEND(&survey->partition->edges);

	survey->edge_seen[edge] = (uint32_t)survey->view->partitions.count;
	survey->failed |= !slot;
	if (slot)
		*slot = edge;
}

static void include_link(const struct nli_netloc_graph *view, uint32_t port)
{
	size_t partition = view->partitions.count - 1;

	if (view->link_partitions && view->link_of_port[port] != NLI_NONE)
		view->link_partitions[view->link_of_port[port] * view->partition_words +
				      partition / 64] |= UINT64_C(1) << partition % 64;
}

/* Both directions of the edge that holds a port's cable, and its ends. */
static void include_cable(struct survey *survey, uint32_t port)
{
	const struct nli_netloc_graph *view = survey->view;
	uint32_t edge = view->edge_of_port[port], reverse;

	if (edge == NLI_NONE || survey->edge_seen[edge] == view->partitions.count)
		return;
	reverse = view->edge_of_port[nli_port(view->fabric, port)->peer];
	include_edge(survey, edge);
	if (reverse != edge)
		include_edge(survey, reverse);
	include_vertex(survey, view->edges[edge].from);
	include_vertex(survey, view->edges[edge].to);
}

/* Visit breadth first the switches that `enter` accepts. */
static void search(struct survey *survey, uint32_t start,
		   bool (*enter)(struct survey *survey, uint32_t from, uint32_t port, uint32_t to))
{
	const struct netloc_fabric *fabric = survey->view->fabric;
	uint32_t count = 0;

	survey->queue[count++] = start;
	for (uint32_t i = 0; i < count; i++) {
		const struct nli_node *node = nli_node(fabric, survey->queue[i]);

		for (unsigned number = 1; number <= node->last_port; number++) {
			uint32_t port = nli_node_port(node, number),
				 peer = nli_peer_node(fabric, port);

			if (nli_is_switch(fabric, peer) &&
			    enter(survey, survey->queue[i], port, peer))
				survey->queue[count++] = peer;
		}
	}
}

static bool measure(struct survey *survey, uint32_t from, uint32_t port, uint32_t to)
{
	(void)port;
	if (survey->distance[to] != NLI_NONE)
		return false;
	survey->distance[to] = survey->distance[from] + 1;
	return true;
}

static bool descend(struct survey *survey, uint32_t from, uint32_t port, uint32_t to)
{
	if (survey->distance[to] >= survey->distance[from])
		return false;
	include_cable(survey, port);
	include_link(survey->view, port);
	return !survey->descended[to]++;
}

static void include_shortest_paths(struct survey *survey, uint32_t from, uint32_t leaf)
{
	size_t bytes = nli_count(survey->view->fabric, NLI_SECTION_NODES) * sizeof(uint32_t);

	if (survey->origin != leaf) {
		memset(survey->distance, 0xff, bytes);
		memset(survey->descended, 0, bytes);
		survey->distance[survey->origin = leaf] = 0;
		search(survey, leaf, measure);
	}
	if (!survey->descended[from]++)
		search(survey, from, descend);
}

static void include_route(struct survey *survey, uint32_t at, uint32_t destination)
{
	const struct netloc_fabric *fabric = survey->view->fabric;
	unsigned lid = nli_port(fabric, destination)->lid;

	while (survey->asked_for[at] != destination) {
		const struct nli_node *node = nli_node(fabric, at);
		unsigned entry = lid ? nli_table_entry(fabric, node, lid) : NLI_ENTRY_NOT_READ;
		uint32_t port = nli_node_port(node, entry);

		survey->asked_for[at] = destination;
		if (entry == NLI_ENTRY_NOT_READ)
			include_shortest_paths(survey, at, nli_peer_node(fabric, destination));
		at = nli_peer_node(fabric, port);
		if (!nli_is_switch(fabric, at))
			return;
		include_cable(survey, port);
		include_link(survey->view, port);
	}
}

static bool begin_partition(struct survey *survey, const char *name, size_t length)
{
	survey->partition = NLI_APPEND(&survey->view->partitions);
	survey->failed |= !survey->partition;
	survey->origin = NLI_NONE;
	survey->leaf_count = 0;
	if (survey->partition)
		snprintf(survey->partition->name, NLI_NAME_MAX + 1, "%.*s", (int)length, name);
	return survey->partition;
}

static void add_partition(struct survey *survey, const uint32_t *hosts, uint32_t count)
{
	const struct nli_netloc_graph *view = survey->view;
	size_t length, most_edges;
	const char *name = partition_name(view, hosts[0], &length);

	if (!begin_partition(survey, name, length))
		return;
	for (uint32_t i = 0; i < count; i++) {
		uint32_t leaf = leaf_of(view, hosts[i]), port = view->vertices[hosts[i]].port;

		view->partition_of_host[hosts[i]] = (uint32_t)view->partitions.count - 1;
		include_cable(survey, port);
		if (count > 1) {
			include_link(view, port);
			include_link(view, nli_port(view->fabric, port)->peer);
		}
		if (nli_is_switch(view->fabric, leaf) &&
		    (!i || leaf != leaf_of(view, hosts[i - 1])))
			survey->leaves[survey->leaf_count++] = leaf;
	}
	/* In a balanced tree, the first few destinations already use every edge. */
	most_edges = view->link_partitions ? SIZE_MAX
					   : survey->partition->edges.count + survey->switch_edges;
	for (uint32_t i = 0;
	     i < count && survey->leaf_count > 1 && survey->partition->edges.count < most_edges;
	     i++)
		if (nli_is_switch(view->fabric, leaf_of(view, hosts[i])))
			for (uint32_t j = 0; j < survey->leaf_count; j++)
				include_route(survey, survey->leaves[j],
					      view->vertices[hosts[i]].port);
	nli_sort_indices(survey->partition->vertices.items, survey->partition->vertices.count);
	nli_sort_indices(survey->partition->edges.items, survey->partition->edges.count);
}

/* What no route uses goes last, under a name that upstream's readers know. */
static void add_leftovers(struct survey *survey)
{
	struct nli_netloc_graph *view = survey->view;

	if (!begin_partition(survey, LEFTOVERS, strlen(LEFTOVERS)))
		return;
	for (uint32_t vertex = 0; vertex < view->vertex_count; vertex++)
		if (view->vertices[vertex].top == vertex && survey->vertex_seen[vertex] == NLI_NONE)
			include_vertex(survey, vertex);
	for (uint32_t edge = 0; edge < view->edge_count; edge++)
		if (survey->edge_seen[edge] == NLI_NONE)
			include_edge(survey, edge);
	if (!survey->partition->vertices.count && !survey->partition->edges.count &&
	    view->partitions.count > 1)
		view->partitions.count--;
}

static int make_link_partitions(const struct survey *survey, struct netloc_error *err)
{
	struct nli_netloc_graph *view = survey->view;
	size_t count = 1;

	for (uint32_t i = 1; i < view->host_count; i++)
		count += compare_partitions(view, survey->hosts[i - 1], survey->hosts[i]) != 0;
	if (count > NLI_PARTITIONS_MAX)
		return nli_fail(
			err, -E2BIG,
			"the hosts' names begin in %zu ways, and this format takes %d partitions",
			count, NLI_PARTITIONS_MAX);
	view->partition_words = (count + 63) / 64;
	view->link_partitions = NLI_NEW(uint64_t, view->partition_words * view->link_count);
	return view->link_partitions ? 0 : nli_fail_memory(err);
}

static int add_partitions(struct survey *survey, struct netloc_error *err)
{
	struct nli_netloc_graph *view = survey->view;
	uint32_t *hosts = survey->hosts;
	int rc;

	for (uint32_t i = 0; i < view->edge_count; i++)
		survey->switch_edges += view->edges[i].from >= view->host_count &&
					view->edges[i].to >= view->host_count;
	for (uint32_t i = 0; i < view->host_count; i++)
		hosts[i] = i;
	nli_sort(hosts, view->host_count, sizeof(*hosts), compare_hosts, view);
	if (view->dialect != NLI_NETLOC_XML && (rc = make_link_partitions(survey, err)) < 0)
		return rc;
	for (uint32_t first = 0, end; first < view->host_count && !survey->failed; first = end) {
		for (end = first + 1;
		     end < view->host_count && !compare_partitions(view, hosts[first], hosts[end]);)
			end++;
		add_partition(survey, hosts + first, end - first);
	}
	if (view->dialect == NLI_NETLOC_XML)
		add_leftovers(survey);
	return survey->failed ? nli_fail_memory(err) : 0;
}

int nli_netloc_graph_partition(struct nli_netloc_graph *view, struct netloc_error *err)
{
	size_t nodes = nli_count(view->fabric, NLI_SECTION_NODES);
	uint32_t *by_node = nli_indices_new(5 * nodes + 1);
	struct survey survey = {
		.view = view,
		.hosts = nli_indices_new(view->host_count),
		.vertex_seen = nli_indices_new(view->vertex_count),
		.edge_seen = nli_indices_new(view->edge_count),
	};
	int rc;

	view->partition_of_host = nli_indices_new(view->host_count);
	if (by_node && survey.hosts && survey.vertex_seen && survey.edge_seen &&
	    view->partition_of_host) {
		survey.leaves = by_node;
		survey.asked_for = by_node + nodes;
		survey.distance = by_node + 2 * nodes;
		survey.descended = by_node + 3 * nodes;
		survey.queue = by_node + 4 * nodes;
		rc = add_partitions(&survey, err);
	} else {
		rc = nli_fail_memory(err);
	}
	free(by_node);
	free(survey.hosts);
	free(survey.vertex_seen);
	free(survey.edge_seen);
	return rc;
}

static void add_link(struct nli_partition_set *membership, uint32_t link)
{
	const struct nli_netloc_graph *view = membership->view;

	for (size_t i = 0; i < view->partition_words && link != NLI_NONE; i++)
		membership->words[i] |= view->link_partitions[link * view->partition_words + i];
}

static void add_switch(struct nli_partition_set *membership, uint32_t vertex)
{
	const struct nli_netloc_graph *view = membership->view;

	NLI_EACH_PORT(view->fabric, view->vertices[vertex].node, port)
		add_link(membership, view->link_of_port[port]);
}

struct nli_partition_set nli_partition_set_of_links(const struct nli_netloc_graph *view,
						    uint32_t first, uint32_t count)
{
	struct nli_partition_set membership = { .view = view };

	for (uint32_t link = first; link < first + count; link++)
		add_link(&membership, link);
	return membership;
}

struct nli_partition_set nli_partition_set_of_vertex(const struct nli_netloc_graph *view,
						     uint32_t vertex)
{
	const struct nli_vertex *own = &view->vertices[vertex];
	struct nli_partition_set membership = { .view = view };

	if (vertex < view->host_count)
		membership.words[view->partition_of_host[vertex] / 64] =
			UINT64_C(1) << view->partition_of_host[vertex] % 64;
	else if (!own->member_count)
		add_switch(&membership, vertex);
	for (uint32_t i = 0; i < own->member_count; i++)
		add_switch(&membership, view->members[own->first_member + i]);
	return membership;
}

uint32_t nli_partition_set_next(const struct nli_partition_set *membership, uint32_t first)
{
	for (uint32_t i = first; i < membership->view->partitions.count; i++)
		if (membership->words[i / 64] >> i % 64 & 1)
			return i;
	return NLI_NONE;
}
