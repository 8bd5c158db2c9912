/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The approximation claims only what the cables bear out. Its lowest groups are the switches that
 * have hosts, with a host's rails merged. Above them come groups in which every two are cabled to
 * each other, like a dragonfly's, and above those one top for each island.
 */
#include "netloc/query/host-path.h"

#include <stdlib.h>

#include "netloc/util/disjoint-sets.h"

/* Arrays are by node. Islands and cliques are known by one of their nodes. */
struct mesh {
	const struct netloc_fabric *fabric;
	uint32_t *islands;
	uint32_t *cliques; /* NLI_NONE where no host lives, and UNGROUPED until it is in one */
	uint32_t *adjacent; /* how many members of the growing clique it is cabled to */
	uint32_t *first_hosts[3]; /* of the island, clique and home that a node stands for */
};

#define UNGROUPED (NLI_NONE - 1)

static bool has_coords(const struct netloc_fabric *fabric, uint32_t host)
{
	return nli_host_coord(fabric, host, 0) != NLI_NONE &&
	       nli_summary(fabric)->coord_count <= NLI_LEVELS_MAX;
}

uint32_t nli_host_path_home(const struct netloc_fabric *fabric, uint32_t host)
{
	uint32_t leaf = nli_host_leaf(fabric, host), port = nli_host_port(fabric, host, 0);
	uint32_t votes[NLI_PORT_MAX + 1];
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

static bool is_free(const struct mesh *mesh, uint32_t node)
{
	return nli_is_switch(mesh->fabric, node) && mesh->cliques[node] == UNGROUPED;
}

/* Of the free switches that are cabled to every member, the one with most others like it. */
static uint32_t next_member(const struct mesh *mesh, uint32_t seed, uint32_t members)
{
	uint32_t best = NLI_NONE, most = 0;

	NLI_EACH_PORT(mesh->fabric, seed, port) {
		uint32_t node = nli_peer_node(mesh->fabric, port), company = 1;

		if (!is_free(mesh, node) || mesh->adjacent[node] != members)
			continue;
		NLI_EACH_PORT(mesh->fabric, node, onward) {
			uint32_t other = nli_peer_node(mesh->fabric, onward);

			company += is_free(mesh, other) && mesh->adjacent[other] == members;
		}
		if (company > most) {
			most = company;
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

			if (is_free(mesh, peer) && mesh->adjacent[peer] == members)
				mesh->adjacent[peer]++;
		}
	}
	NLI_EACH_PORT(mesh->fabric, seed, port)
		if (is_free(mesh, nli_peer_node(mesh->fabric, port)))
			mesh->adjacent[nli_peer_node(mesh->fabric, port)] = 0;
}

static void find_islands(struct mesh *mesh)
{
	const struct netloc_fabric *fabric = mesh->fabric;

	for (uint32_t node = 0; node < nli_count(fabric, NLI_SECTION_NODES); node++)
		mesh->islands[node] = node;
	for (uint32_t port = 0; port < nli_count(fabric, NLI_SECTION_PORTS); port++)
		if (nli_is_switch(fabric, nli_port(fabric, port)->node) &&
		    nli_is_switch(fabric, nli_peer_node(fabric, port)))
			nli_set_join(mesh->islands, nli_port(fabric, port)->node,
				     nli_peer_node(fabric, port));
}

/* path[0] holds the host's home so far. Groups are numbered by their first hosts. */
static void approximate(struct mesh *mesh, struct nli_host_path *lineage)
{
	uint32_t home = lineage->path[0];

	lineage->levels = NLI_COUNT(mesh->first_hosts);
	if (home != NLI_NONE && mesh->cliques[home] == UNGROUPED)
		grow_clique(mesh, home);
	for (unsigned i = 0; i < lineage->levels; i++) {
		uint32_t alone = NLI_NONE, *first = &alone;

		if (home != NLI_NONE)
			first = &mesh->first_hosts[i][i == 0   ? nli_set_find(mesh->islands, home)
						      : i == 1 ? mesh->cliques[home]
							       : home];
		*first = NLI_MIN(*first, lineage->host);
		lineage->path[i] = *first + 1;
	}
	lineage->path[lineage->levels] = lineage->host;
}

static void trace(struct mesh *mesh, struct nli_host_path *paths)
{
	const struct netloc_fabric *fabric = mesh->fabric;
	uint32_t hosts = nli_count(fabric, NLI_SECTION_HOSTS);

	find_islands(mesh);
	for (uint32_t host = 0; host < hosts; host++) {
		struct nli_host_path *lineage = &paths[host];

		*lineage = (struct nli_host_path){ .host = host,
						   .is_approximate = !has_coords(fabric, host) };
		if (lineage->is_approximate &&
		    (lineage->path[0] = nli_host_path_home(fabric, host)) != NLI_NONE)
			mesh->cliques[lineage->path[0]] = UNGROUPED;
		while (!lineage->is_approximate &&
		       lineage->levels < nli_summary(fabric)->coord_count) {
			lineage->path[lineage->levels + 1] =
				nli_host_coord(fabric, host, lineage->levels);
			lineage->levels++;
		}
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

static int compare_lineages(const void *a, const void *b, void *unused)
{
	const struct nli_host_path *x = a, *y = b;
	unsigned shared = nli_host_path_shared(x, y);

	(void)unused;
	return NLI_ORDER(x->path[shared], y->path[shared]);
}

/* Take out an island's invented levels that tell nothing apart. */
static void simplify(struct nli_host_path *island, size_t count)
{
	bool branches[3] = { false };

	for (size_t i = 1; i < count; i++)
		branches[nli_host_path_shared(&island[i - 1], &island[i]) % 3] = true;
	for (size_t i = 0; i < count; i++) {
		struct nli_host_path *lineage = &island[i];

		lineage->levels = 1;
		for (unsigned level = 1; level < 3; level++)
			if (branches[level])
				lineage->path[lineage->levels++] = lineage->path[level];
		lineage->path[lineage->levels] = lineage->host;
		lineage->is_approximate = lineage->levels > 1;
	}
}

struct nli_host_path *nli_host_paths_new(const struct netloc_fabric *fabric)
{
	uint32_t nodes = nli_count(fabric, NLI_SECTION_NODES),
		 hosts = nli_count(fabric, NLI_SECTION_HOSTS);
	struct nli_host_path *paths = NLI_NEW(struct nli_host_path, hosts);
	uint32_t *indices = nli_indices_new(5 * (size_t)nodes), *counts = NLI_NEW(uint32_t, nodes);

	if (paths && indices && counts) {
		struct mesh mesh = { fabric,
				     indices,
				     indices + nodes,
				     counts,
				     { indices + 2 * nodes, indices + 3 * nodes,
				       indices + 4 * nodes } };

		trace(&mesh, paths);
		nli_sort(paths, hosts, sizeof(*paths), compare_lineages, NULL);
		for (size_t first = 0, end; first < hosts; first = end) {
			for (end = first + 1;
			     end < hosts && paths[end].path[0] == paths[first].path[0];)
				end++;
			if (paths[first].is_approximate)
				simplify(paths + first, end - first);
		}
	} else {
		free(paths);
		paths = NULL;
	}
	free(indices);
	free(counts);
	return paths;
}
