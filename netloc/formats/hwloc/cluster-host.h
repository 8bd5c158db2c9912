/* SPDX-License-Identifier: BSD-3-Clause */
/* One host's part of a cluster's hwloc XML: its own tree, moved to CPU and NUMA numbers of its own.
 */
#pragma once

#include <libxml/xmlwriter.h>

#include "netloc/formats/common/format.h"

struct nli_cluster_host {
	char *xml;
	hwloc_bitmap_t cpus, nodes; /* as the host numbers them */
	unsigned first_cpu, first_node; /* what is added to those numbers */
	bool is_placeholder; /* the source has no topology for it */
};

/* Release it after a failure too. */
int nli_cluster_host_load(struct nli_cluster_host *host, const struct nli_export *export,
			  const char *name, struct nli_topology_cache *cache,
			  struct netloc_error *err);
void nli_cluster_host_release(struct nli_cluster_host *host);
/* Write the infos and the objects of its Machine. Returns false after a failure. */
bool nli_cluster_host_write(const struct nli_cluster_host *host, xmlTextWriterPtr writer);

/* Add `set`, moved up by `shift`, to `sum`. */
bool nli_bitmap_add_shifted(hwloc_bitmap_t sum, hwloc_const_bitmap_t set, unsigned shift);
bool nli_bitmap_write(xmlTextWriterPtr writer, const char *attribute, hwloc_const_bitmap_t set);
