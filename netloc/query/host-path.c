/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The approximation claims only what the cables bear out. Its lowest groups are the switches that
 * have hosts, with a host's rails merged. Above them come groups in which every two are cabled to
 * each other, like a dragonfly's, and above those one top for each island.
 */
#include "netloc/query/host-path.h"

#include <stdlib.h>

#include "netloc/util/array.h"

#define MESH_LEVELS 3
#define UNGROUPED (NLI_NONE - 1)

/* Arrays are by node. Islands and cliques are known by one of their nodes. */
struct mesh {
	const struct netloc_fabric *fabric;
	uint32_t *islands;
	uint32_t *cliques; /* NLI_NONE without hosts, and UNGROUPED until it is in one */
	uint32_t *adjacent; /* how many members of the growing clique it is cabled to */
	uint32_t (
		*first_hosts)[MESH_LEVELS]; /* of the island, clique and leaf that it stands for */
};

static bool has_coords(const struct netloc_fabric *fabric, uint32_t host)
{
	return nli_host_coord(fabric, host, 0) != NLI_NONE &&
	       nli_summary(fabric)->coord_count <= NLI_LEVELS_MAX;
}

uint32_t nli_host_main_leaf(const struct netloc_fabric *fabric, uint32_t host)
{
	uint32_t leaf = nli_host_leaf(fabric, host), port = nli_host_port(fabric, host, 0);
	uint32_t votes[NLI_PORT_MAX + 1]; /* inverted, so that the lowest wins a tie */
	size_t count = 0;

	if (leaf == NLI_NONE)
		return NLI_MIN(nli_port(fabric, port)->node, nli_peer_node(fabric, port));
	NLI_EACH_PORT(fabric, leaf, down) {
		uint32_t neighbour = nli_node(fabric, nli_peer_node(fabric, down))->host;

		if (nli_host(fabric, neighbour)->named && !has_coords(fabric, neighbour))
			votes[count++] = NLI_NONE - nli_host_leaf(fabric, neighbour);
	}
	return count ? NLI_NONE - nli_commonest(votes, count) : leaf;
}

static bool is_ungrouped(const struct mesh *mesh, uint32_t node)
{
	return nli_is_switch(mesh->fabric, node) && mesh->cliques[node] == UNGROUPED;
}

/* Of the ungrouped switches that are cabled to every member, the one with most others like it. */
static uint32_t next_member(const struct mesh *mesh, uint32_t seed, uint32_t members)
{
	uint32_t best = NLI_NONE, most = 0;

	NLI_EACH_PORT(mesh->fabric, seed, port) {
		uint32_t node = nli_peer_node(mesh->fabric, port), candidates = 1;

		if (!is_ungrouped(mesh, node) || mesh->adjacent[node] != members)
			continue;
		NLI_EACH_PORT(mesh->fabric, node, onward) {
			uint32_t other = nli_peer_node(mesh->fabric, onward);

			candidates += is_ungrouped(mesh, other) && mesh->adjacent[other] == members;
		}
		if (candidates > most) {
			most = candidates;
			best = node;
		}
	}
	return best;
}

static void grow_clique(struct mesh *mesh, uint32_t seed)
{
	uint32_t members = 0;

	for (uint32_t node = seed; node != NLI_NONE; node = next_member(mesh, seed, ++members)) {
		mesh->cliques[node] = seed;
		NLI_EACH_PORT(mesh->fabric, node, port) {
			uint32_t peer = nli_peer_node(mesh->fabric, port);

			if (is_ungrouped(mesh, peer) && mesh->adjacent[peer] == members)
				mesh->adjacent[peer]++;
		}
	}
	NLI_EACH_PORT(mesh->fabric, seed, port)
		if (is_ungrouped(mesh, nli_peer_node(mesh->fabric, port)))
			mesh->adjacent[nli_peer_node(mesh->fabric, port)] = 0;
}

static void find_islands(struct mesh *mesh)
{
	const struct netloc_fabric *fabric = mesh->fabric;

	NLI_EACH_NODE(fabric, node)
		mesh->islands[node] = node;
	NLI_EACH_FABRIC_PORT(fabric, port)
		if (nli_is_switch(fabric, nli_port(fabric, port)->node) &&
		    nli_is_switch(fabric, nli_peer_node(fabric, port)))
			nli_set_join(mesh->islands, nli_port(fabric, port)->node,
				     nli_peer_node(fabric, port));
}

/* path[0] holds the host's main leaf so far. Groups are numbered by their first hosts. */
static void approximate(struct mesh *mesh, struct nli_host_path *entry)
{
	uint32_t leaf = entry->path[0], *path = entry->path;

	entry->levels = MESH_LEVELS;
	path[MESH_LEVELS] = entry->host;
	if (leaf == NLI_NONE) {
		path[0] = path[1] = path[2] = entry->host + 1;
		return;
	}
	if (mesh->cliques[leaf] == UNGROUPED)
		grow_clique(mesh, leaf);
	path[0] = nli_set_find(mesh->islands, leaf);
	path[1] = mesh->cliques[leaf];
	path[2] = leaf;
	for (unsigned level = 0; level < MESH_LEVELS; level++) {
		uint32_t *first = &mesh->first_hosts[path[level]][level];

		*first = NLI_MIN(*first, entry->host);
		path[level] = *first + 1;
	}
}

static void find_paths(struct mesh *mesh, struct nli_host_path *paths, uint32_t hosts)
{
	const struct netloc_fabric *fabric = mesh->fabric;

	find_islands(mesh);
	for (uint32_t host = 0; host < hosts; host++) {
		struct nli_host_path *entry = &paths[host];

		entry->host = host;
		entry->is_approximate = !has_coords(fabric, host);
		if (entry->is_approximate)
			entry->path[0] = nli_host_main_leaf(fabric, host);
		else
			entry->levels = nli_summary(fabric)->coord_count;
		if (entry->is_approximate && entry->path[0] != NLI_NONE)
			mesh->cliques[entry->path[0]] = UNGROUPED;
		for (unsigned level = 0; level < entry->levels; level++)
			entry->path[level + 1] = nli_host_coord(fabric, host, level);
	}
	for (uint32_t host = 0; host < hosts; host++)
		if (paths[host].is_approximate)
			approximate(mesh, &paths[host]);
}

unsigned nli_host_path_shared(const struct nli_host_path *a, const struct nli_host_path *b)
{
	unsigned shared = 0;

	while (shared < a->levels && a->path[shared] == b->path[shared])
		shared++;
	return shared;
}

static int compare_paths(const void *a, const void *b)
{
	const struct nli_host_path *x = a, *y = b;
	unsigned shared = nli_host_path_shared(x, y);

	return NLI_ORDER(x->path[shared], y->path[shared]);
}

/* Take out an island's invented levels that do not branch. */
static void drop_flat_levels(struct nli_host_path *island, size_t count)
{
	bool branches[MESH_LEVELS] = { false };

	for (size_t i = 1; i < count; i++)
		branches[nli_host_path_shared(&island[i - 1], &island[i]) % MESH_LEVELS] = true;
	for (size_t i = 0; i < count; i++) {
		struct nli_host_path *entry = &island[i];

		entry->levels = 1;
		for (unsigned level = 1; level < MESH_LEVELS; level++)
			if (branches[level])
				entry->path[entry->levels++] = entry->path[level];
		entry->path[entry->levels] = entry->host;
		entry->is_approximate = entry->levels > 1;
	}
}

struct nli_host_path *nli_host_paths_new(const struct netloc_fabric *fabric)
{
	uint32_t hosts = nli_host_count(fabric);
	size_t nodes = nli_node_count(fabric);
	struct nli_host_path *paths = NLI_NEW(struct nli_host_path, hosts);
	struct mesh mesh = { fabric, nli_indices_new(nodes), nli_indices_new(nodes),
			     NLI_NEW(uint32_t, nodes),
			     (void *)nli_indices_new(MESH_LEVELS * nodes) };

	if (paths && mesh.islands && mesh.cliques && mesh.adjacent && mesh.first_hosts) {
		find_paths(&mesh, paths, hosts);
		nli_sort(paths, hosts, sizeof(*paths), compare_paths);
		for (size_t first = 0, end = 0; first < hosts; first = end) {
			while (end < hosts && paths[end].path[0] == paths[first].path[0])
				end++;
			if (paths[first].is_approximate)
				drop_flat_levels(paths + first, end - first);
		}
	} else {
		free(paths);
		paths = NULL;
	}
	free(mesh.islands);
	free(mesh.cliques);
	free(mesh.adjacent);
	free(mesh.first_hosts);
	return paths;
}
