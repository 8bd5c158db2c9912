/* SPDX-License-Identifier: BSD-3-Clause */
/* What differs between hwloc 2 and hwloc 3. */
#pragma once

#include <hwloc.h>
#include <hwloc/plugins.h>

/*
 * NLI_HWLOC_PHASE is the one that can also run on XML and synthetic input.
 * NLI_HWLOC_XML_FLAGS export XML that both versions read.
 */
#if HWLOC_API_VERSION >= 0x00030000

#define NLI_HWLOC_PHASE HWLOC_DISC_PHASE_ANNOTATE_INDEPENDENT
#define NLI_HWLOC_XML_FLAGS HWLOC_TOPOLOGY_EXPORT_XML_FLAG_V2
#define nli_hwloc_backend_alloc(topology, component) hwloc_backend_alloc(topology, component, 0)

static inline const char *nli_hwloc_host_name(hwloc_topology_t topology)
{
	return hwloc_get_info_by_name(hwloc_topology_get_infos(topology), "HostName");
}

#else

#define NLI_HWLOC_PHASE HWLOC_DISC_PHASE_ANNOTATE
#define NLI_HWLOC_XML_FLAGS 0
#define nli_hwloc_backend_alloc hwloc_backend_alloc

static inline const char *nli_hwloc_host_name(hwloc_topology_t topology)
{
	return hwloc_obj_get_info_by_name(hwloc_get_root_obj(topology), "HostName");
}

#endif
