/* SPDX-License-Identifier: BSD-3-Clause */
/* Hosts' own hwloc topologies. The caller must have switched our plugin off. */
#pragma once

#include <hwloc.h>

#include "netloc/core/error.h"
#include "netloc/core/paths.h"

#define NLI_DIFF_SUFFIX ".diff.xml"

/* It keeps the last reference of a diff, since most diffs share one. All zero is empty. */
struct nli_topology_cache {
	hwloc_topology_t reference;
	struct nli_path path;
};

/* This whole machine, whatever cgroup we are in. */
int nli_topology_local(hwloc_topology_t *topologyp, struct netloc_error *err);

/* An hwloc XML file, or a .diff.xml file applied to the one that it names. */
int nli_topology_read(const char *path, struct nli_topology_cache *cache,
		      hwloc_topology_t *topologyp, struct netloc_error *err);
void nli_topology_cache_release(struct nli_topology_cache *cache);

/* Its HostName info; NULL if that is absent, or names no host. */
const char *nli_topology_host(hwloc_topology_t topology);
