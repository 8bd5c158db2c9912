/* SPDX-License-Identifier: BSD-3-Clause */
/* A node-name-map: a GUID and a name on each line. */
#pragma once

#include "netloc/builder/builder.h"

/* The one that the InfiniBand tools use. */
#define NLI_SYSTEM_NAME_MAP "/etc/rdma/ib-node-name-map"

struct nli_mapped_name {
	uint64_t guid;
	char text[NLI_DESCRIPTION_MAX + 1];
};

/* All zero is empty. Release it with free(map.names.items), after a failure too. */
struct nli_name_map {
	NLI_ARRAY(struct nli_mapped_name) names;
};

int nli_name_map_read(const char *path, struct nli_name_map *map, struct netloc_error *err);
void nli_name_map_apply(const struct nli_name_map *map, struct nli_builder *builder);
