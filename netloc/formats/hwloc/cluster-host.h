/* SPDX-License-Identifier: BSD-3-Clause */
/* One host's part of a cluster's hwloc XML: its own tree, with CPU and NUMA numbers of its own. */
#pragma once

#include "netloc/formats/common/format.h"
#include "netloc/util/xml.h"

struct nli_cluster_host {
	char *xml;
	hwloc_bitmap_t cpus, nodes; /* as the host numbers them */
	unsigned first_cpu, first_node; /* what is added to those numbers */
	bool is_placeholder; /* the source has no topology for it */
};

/* Unlike nli_xml_open() and nli_xml_set(), it indents to any depth and keeps empty values. */
struct nli_cluster_writer {
	struct nli_xml_writer xml;
	hwloc_bitmap_t parsed, sum; /* scratch */
	hwloc_bitmap_t last; /* the set that was written last; most objects repeat their parent's */
	char *last_text;
};

/* Release it after a failure too. */
int nli_cluster_host_load(struct nli_cluster_host *host, const struct nli_export *export,
			  const char *name, struct nli_topology_cache *cache,
			  struct netloc_error *err);
void nli_cluster_host_release(struct nli_cluster_host *host);
/* Write the infos and the objects of its Machine. */
void nli_cluster_host_write(struct nli_cluster_writer *out, const struct nli_cluster_host *host);

void nli_cluster_open(struct nli_cluster_writer *out, const char *element);
void nli_cluster_close(struct nli_cluster_writer *out);
void nli_cluster_set(struct nli_cluster_writer *out, const char *name, const char *value);
/* Write an object's cpuset and nodeset, as those of some hosts together. */
void nli_cluster_set_bitmaps(struct nli_cluster_writer *out, const struct nli_cluster_host *hosts,
			     size_t count);
