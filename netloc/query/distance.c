/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/query/distance.h"

#include <stdlib.h>

/* The search was from `from`. Two hosts may also be cabled to each other. */
static int distance_to(const struct nli_distances *distances, uint32_t from, uint32_t to)
{
	const struct netloc_fabric *fabric = distances->fabric;
	uint32_t least = from == to ? 0 : NLI_NONE;

	for (unsigned i = 0; i < nli_host(fabric, to)->port_count && least; i++) {
		uint32_t peer = nli_peer_node(fabric, nli_host_port(fabric, to, i));

		if (nli_node(fabric, peer)->host == from)
			return 0;
		least = NLI_MIN(least, nli_distance(distances, peer));
	}
	return least == NLI_NONE ? -1 : (int)least;
}

static int compare_leaves(const struct netloc_fabric *fabric, uint32_t a, uint32_t b)
{
	unsigned count = nli_host(fabric, a)->port_count;
	int order = NLI_ORDER(count, nli_host(fabric, b)->port_count);

	for (unsigned i = 0; i < count && !order; i++)
		order = NLI_ORDER(nli_peer_node(fabric, nli_host_port(fabric, a, i)),
				  nli_peer_node(fabric, nli_host_port(fabric, b, i)));
	return order;
}

static int compare_rows(const void *a, const void *b, void *fabric)
{
	return compare_leaves(fabric, **(const uint32_t *const *)a, **(const uint32_t *const *)b);
}

/* Hosts on the same leaves share one search. */
int nli_host_distances(const struct netloc_fabric *fabric, const uint32_t *hosts, size_t count,
		       int *matrix)
{
	const uint32_t **rows = NLI_NEW(const uint32_t *, count);
	struct nli_distances distances;
	bool ok = !nli_distances_init(&distances, fabric) && rows;

	for (size_t i = 0; ok && i < count; i++)
		rows[i] = &hosts[i];
	nli_sort_with(rows, ok ? count : 0, sizeof(*rows), compare_rows, (void *)fabric);
	for (size_t i = 0; ok && i < count; i++) {
		int *row = matrix + (size_t)(rows[i] - hosts) * count;

		if (!i || compare_leaves(fabric, *rows[i - 1], *rows[i]))
			nli_distances_from_host(&distances, *rows[i]);
		for (size_t j = 0; j < count; j++)
			row[j] = distance_to(&distances, *rows[i], hosts[j]);
	}
	nli_distances_release(&distances);
	free(rows);
	return ok ? 0 : -ENOMEM;
}
