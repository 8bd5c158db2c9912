/* SPDX-License-Identifier: BSD-3-Clause */
/* Hosts' own hwloc topologies.  They are loaded without our plugin. */
#pragma once

#include <hwloc.h>

#include "netloc/model/image.h"
#include "netloc/util/paths.h"

#define NLI_DIFF_SUFFIX ".diff.xml"

/* It keeps the last reference of a diff, since most diffs share one. All zero is empty. */
struct nli_topology_cache {
	hwloc_topology_t reference;
	struct nli_path path;
};

/* The directory of hosts' hwloc XML that one of old netloc's files refers to. */
struct nli_hwloc_dir {
	const char *spelling; /* in that file, and relative to it */
	const char *directory; /* as we can open it */
};

/* hwloc_topology_init() with these flags. Returns 0 or -ENOMEM. */
int nli_topology_begin(hwloc_topology_t *topologyp, unsigned long flags);
/* This whole machine, whatever cgroup we are in, with this filter for Misc objects. */
int nli_topology_local(hwloc_topology_t *topologyp, enum hwloc_type_filter_e misc,
		       struct netloc_error *err);
/* The same without starting the GPUs' runtimes. A GPU is then only a PCI device. */
int nli_topology_local_without_runtimes(hwloc_topology_t *topologyp, struct netloc_error *err);
/* Did a file or a synthetic description stand in for the machine? */
bool nli_topology_is_imported(hwloc_topology_t topology);

/* An hwloc XML file, or a .diff.xml file applied to the one that it names. */
int nli_topology_read(const char *path, struct nli_topology_cache *cache,
		      hwloc_topology_t *topologyp, struct netloc_error *err);
void nli_topology_cache_release(struct nli_topology_cache *cache);

/* Replace a topology by one without what the plugin has attached, which may be out of date. */
int nli_topology_strip(hwloc_topology_t *topologyp, struct netloc_error *err);

/* What a directory has for a host; its diff counts first. */
enum nli_hwloc_file nli_host_xml_file_kind(const char *directory, const char *host);
/* The name of the full topology that a host's file is or refers to, without ".xml"; or empty. */
struct nli_path nli_host_xml_reference(const char *directory, const char *host);

/* Its HostName info; NULL if that is absent, or names no host. */
const char *nli_topology_host(hwloc_topology_t topology);

/* For one loaded from a file: HWLOC_THISSYSTEM_ALLOWED_RESOURCES must not cut it to our cgroup. */
void nli_topology_keep_whole(hwloc_topology_t topology);
