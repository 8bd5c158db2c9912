/* SPDX-License-Identifier: BSD-3-Clause */
/* What differs between hwloc 2 and hwloc 3. */
#pragma once

#include <hwloc.h>
#include <hwloc/plugins.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/util/array.h"

/*
 * NLI_HWLOC_PHASE is the one that can also run on XML and synthetic input.
 * NLI_HWLOC_XML_FLAGS export XML that both versions read.
 * nli_hwloc_take_info() adds an info whose value is from malloc, and may be NULL.
 */
#if HWLOC_API_VERSION >= 0x00030000

#define NLI_HWLOC_PHASE HWLOC_DISC_PHASE_ANNOTATE_INDEPENDENT
#define NLI_HWLOC_XML_FLAGS HWLOC_TOPOLOGY_EXPORT_XML_FLAG_V2
#define nli_hwloc_backend_alloc(topology, component) hwloc_backend_alloc(topology, component, 0)

static inline const char *nli_hwloc_host_name(hwloc_topology_t topology)
{
	return hwloc_get_info_by_name(hwloc_topology_get_infos(topology), "HostName");
}

static inline void nli_hwloc_take_info(hwloc_obj_t object, const char *name, char *value)
{
	if (value)
		hwloc_obj_add_info(object, name, value);
	free(value);
}

#else

#define NLI_HWLOC_PHASE HWLOC_DISC_PHASE_ANNOTATE
#define NLI_HWLOC_XML_FLAGS 0
#define nli_hwloc_backend_alloc hwloc_backend_alloc

static inline const char *nli_hwloc_host_name(hwloc_topology_t topology)
{
	return hwloc_obj_get_info_by_name(hwloc_get_root_obj(topology), "HostName");
}

/* hwloc would copy the value, and reallocate the array for each of half a million infos. */
static inline void nli_hwloc_take_info(hwloc_obj_t object, const char *name, char *value)
{
	size_t needed = (object->infos_count + 1) * sizeof(*object->infos);
	struct hwloc_info_s *infos = object->infos, info = { strdup(name), value };

	if (malloc_usable_size(infos) < needed)
		infos = realloc(infos, NLI_MAX(2 * needed, 16 * sizeof(*infos)));
	if (infos)
		object->infos = infos;
	if (infos && info.name && info.value) {
		infos[object->infos_count++] = info;
		return;
	}
	free(info.name);
	free(value);
}

#endif
