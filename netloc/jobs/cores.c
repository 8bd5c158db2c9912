/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/cores.h"

#include <stdlib.h>

#include "netloc/hwloc/affinity.h"
#include "netloc/hwloc/osdev.h"

void nli_core_finder_release(struct nli_core_finder *finder)
{
	nli_topology_cache_release(&finder->cache);
	if (finder->keeper)
		hwloc_topology_destroy(finder->keeper);
}

static struct nli_core describe(hwloc_obj_t object)
{
	struct nli_core core = { .number = object->logical_index,
				 .os_index = (uint32_t)hwloc_bitmap_first(object->cpuset),
				 .port = NLI_NONE };

	core.ancestors[1] = (uint32_t)hwloc_bitmap_first(object->nodeset);
	for (hwloc_obj_t above = object->parent; above; above = above->parent)
		if (above->type == HWLOC_OBJ_PACKAGE)
			core.ancestors[0] = above->logical_index;
		else if (above->type == HWLOC_OBJ_L3CACHE)
			core.ancestors[2] = above->logical_index;
		else if (above->type == HWLOC_OBJ_CORE)
			core.number = core.ancestors[3] = above->logical_index;
	return core;
}

static void keep(struct nli_core_finder *finder, hwloc_topology_t topology)
{
	if (finder->keeper)
		hwloc_topology_destroy(finder->keeper);
	finder->keeper = topology;
}

int nli_cores_choose(struct nli_core_finder *finder, const struct netloc_fabric *fabric,
		     const char *host, struct nli_core *cores, uint32_t count,
		     struct netloc_error *err)
{
	hwloc_topology_t topology = NULL;
	int rc = nli_host_xml_load(finder->topologies, host, &finder->cache, &topology, err), depth;
	uint64_t all;

	if (rc < 0)
		return rc;
	nli_stored_mark(topology, host);
	depth = hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
	all = hwloc_get_nbobjs_by_depth(topology, depth);
	for (uint32_t i = 0; i < count && count <= all; i++) {
		hwloc_obj_t object = hwloc_get_obj_by_depth(
			topology, depth, 2 * count <= all ? (unsigned)(i * all / count) : i);

		cores[i] = describe(object);
		cores[i].port = nli_port_near_cpuset(topology, fabric, object->cpuset);
	}
	keep(finder, topology);
	return (int)all;
}

int nli_threads_list(struct nli_core_finder *finder, const char *host, struct nli_core **threadsp,
		     struct netloc_error *err)
{
	hwloc_topology_t topology = NULL;
	int count = nli_host_xml_load(finder->topologies, host, &finder->cache, &topology, err);

	if (count < 0)
		return count;
	keep(finder, topology);
	count = (int)hwloc_get_nbobjs_by_depth(topology, hwloc_topology_get_depth(topology) - 1);
	*threadsp = NLI_NEW(struct nli_core, count);
	for (int i = 0; *threadsp && i < count; i++)
		(*threadsp)[i] =
			describe(hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, (unsigned)i));
	return *threadsp ? count : nli_fail_memory(err);
}
