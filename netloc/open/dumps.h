/* SPDX-License-Identifier: BSD-3-Clause */
/* Dumps as parts of fabrics: one file, or those among the files of an archive or a directory. */
#pragma once

#include "netloc/open/parts.h"
#include "netloc/util/context.h"

/* The old gatherer has ib-subnet-PREFIX.txt with the cables, and ibroutes-PREFIX/ with the tables.
 */
#define NLI_RAW_TOPOLOGY_PREFIX "ib-subnet-"
#define NLI_RAW_ROUTES_PREFIX "ibroutes-"

#define NLI_TOPOLOGIES_MAX 64

/* What a file of cables in a folder held. */
struct nli_topology_seen {
	uint64_t lowest_switch, highest_switch;
	size_t cabled_ports;
	struct nli_label folder;
};

struct nli_dump_reader {
	const struct netloc_ctx *ctx;
	struct nli_parts *parts;
	struct netloc_error skipped; /* why the last file of many was passed over */
	bool is_in_folders; /* of a directory; an archive's members always are */
	struct nli_topology_seen topologies[NLI_TOPOLOGIES_MAX];
	size_t topology_count;
};

/* Read a file, which may be packed. Returns -ENODATA if it holds nothing that we read. */
int nli_dumps_read(struct nli_dump_reader *reader, const char *path, struct netloc_error *err);
/* Take the result of reading one file of many, which has its message in `skipped`. */
int nli_dumps_skip_unknown(const struct nli_dump_reader *reader, int rc, struct netloc_error *err);
