/* SPDX-License-Identifier: BSD-3-Clause */
/* The cores of a host that its ranks get. */
#pragma once

#include "netloc/hwloc/host-xml-set.h"

/* Its package, its NUMA node, its last cache and, for one of its threads, itself. */
#define NLI_CORE_ANCESTORS 4

/* The longest name that libibumad takes. */
#define NLI_CORE_DEVICE_SIZE 20

/* It leaves `name` as it is for no device, or one whose name is not plain. */
void nli_device_name_copy(char name[NLI_CORE_DEVICE_SIZE], hwloc_obj_t device);

struct nli_core {
	uint32_t number; /* hwloc's logical index, which Open MPI takes */
	uint32_t os_index; /* of its first thread */
	uint32_t ancestors[NLI_CORE_ANCESTORS];
	uint32_t port; /* the nearest, or NLI_NONE */
	char device[NLI_CORE_DEVICE_SIZE]; /* by which to use it; empty if unknown */
};

/* The caller fills the first, and leaves the rest zero. */
struct nli_core_finder {
	const struct nli_host_xml_set *topologies;
	NLI_ARRAY(struct nli_core) cores; /* those found last */
	struct nli_topology_cache cache;
	hwloc_topology_t topology; /* kept, as hwloc loads its plugins again whenever none exists */
};

void nli_core_finder_release(struct nli_core_finder *finder);
/* Replace its topology by a host's. Returns -ENOENT if there is none, and then keeps the old. */
int nli_core_finder_load(struct nli_core_finder *finder, const char *host,
			 struct netloc_error *err);

/*
 * Find `count` cores, or all for NLI_NONE, in hwloc's order: spread evenly if they are at most
 * half, and otherwise the first. Returns how many the host has, and finds none if that is too few;
 * or -ENOENT without its topology, which leaves the cores found last; or another failure.
 */
int nli_cores_choose(struct nli_core_finder *finder, const struct netloc_fabric *fabric,
		     const char *host, uint32_t count, struct netloc_error *err);
/* Find every hardware thread, as its core without a port. Returns 0, or fails in the same way. */
int nli_threads_list(struct nli_core_finder *finder, const char *host, struct netloc_error *err);
