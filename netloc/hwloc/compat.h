/* SPDX-License-Identifier: BSD-3-Clause */
/* What differs between hwloc 2 and hwloc 3. */
#pragma once

#include <hwloc.h>
#include <hwloc/plugins.h>
#include <stdlib.h>
#include <string.h>

/*
 * NLI_HWLOC_PHASE is the one that can also run on XML and synthetic input.
 * NLI_HWLOC_XML_FLAGS export XML that both versions read.
 * NLI_HWLOC_HOPS is the kind of a matrix that counts switches.
 * nli_hwloc_append_info() takes over a value from malloc, for an object whose infos are all ours.
 */
#if HWLOC_API_VERSION >= 0x00030000

#define NLI_HWLOC_PHASE HWLOC_DISC_PHASE_ANNOTATE_INDEPENDENT
#define NLI_HWLOC_XML_FLAGS HWLOC_TOPOLOGY_EXPORT_XML_FLAG_V2
#define NLI_HWLOC_HOPS (HWLOC_DISTANCES_KIND_FROM_OS | HWLOC_DISTANCES_KIND_VALUE_HOPS)
#define nli_hwloc_backend_alloc(topology, component) hwloc_backend_alloc(topology, component, 0)

static inline const char *nli_hwloc_host_name(hwloc_topology_t topology)
{
	return hwloc_get_info_by_name(hwloc_topology_get_infos(topology), "HostName");
}

static inline int nli_hwloc_set_host_name(hwloc_topology_t topology, const char *name)
{
	return hwloc_modify_infos(hwloc_topology_get_infos(topology), HWLOC_MODIFY_INFOS_OP_ADD,
				  "HostName", name);
}

static inline void nli_hwloc_append_info(hwloc_obj_t object, const char *name, char *value)
{
	hwloc_obj_add_info(object, name, value);
	free(value);
}

#else

#define NLI_HWLOC_PHASE HWLOC_DISC_PHASE_ANNOTATE
#define NLI_HWLOC_XML_FLAGS 0
#define NLI_HWLOC_HOPS (HWLOC_DISTANCES_KIND_FROM_OS | HWLOC_DISTANCES_KIND_MEANS_LATENCY)
#define nli_hwloc_backend_alloc hwloc_backend_alloc

static inline const char *nli_hwloc_host_name(hwloc_topology_t topology)
{
	return hwloc_obj_get_info_by_name(hwloc_get_root_obj(topology), "HostName");
}

static inline int nli_hwloc_set_host_name(hwloc_topology_t topology, const char *name)
{
	return hwloc_obj_add_info(hwloc_get_root_obj(topology), "HostName", name);
}

/*
 * hwloc would copy the value, and reallocate the array for each of half a million infos. Ours has
 * room for 16 and then doubles, so the count alone tells when it is full.
 */
static inline void nli_hwloc_append_info(hwloc_obj_t object, const char *name, char *value)
{
	struct hwloc_info_s *infos = object->infos, info = { strdup(name), value };
	size_t count = object->infos_count;

	if (!count || (count >= 16 && !(count & (count - 1))))
		infos = reallocarray(infos, count ? 2 * count : 16, sizeof(*infos));
	if (infos)
		object->infos = infos;
	if (infos && info.name) {
		infos[object->infos_count++] = info;
		return;
	}
	free(info.name);
	free(value);
}

#endif
