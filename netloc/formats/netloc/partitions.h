/* SPDX-License-Identifier: BSD-3-Clause */
/* The partitions of a link, an edge or a vertex: those whose routes leave by one of its links. */
#pragma once

#include "netloc/formats/netloc/graph.h"

struct nli_partition_set {
	const struct nli_netloc_graph *graph;
	uint64_t words[NLI_PARTITIONS_MAX / 64];
};

struct nli_partition_set nli_partition_set_of_links(const struct nli_netloc_graph *graph,
						    uint32_t first, uint32_t count);
struct nli_partition_set nli_partition_set_of_vertex(const struct nli_netloc_graph *graph,
						     uint32_t vertex);
/* The lowest partition from `first` on, or NLI_NONE. */
uint32_t nli_partition_set_next(const struct nli_partition_set *set, uint32_t first);
