/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/cores.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/hwloc/near-port.h"
#include "netloc/hwloc/osdev.h"

void nli_core_finder_release(struct nli_core_finder *finder)
{
	nli_topology_cache_release(&finder->cache);
	if (finder->topology)
		hwloc_topology_destroy(finder->topology);
	free(finder->cores.items);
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

void nli_device_name_copy(char name[NLI_CORE_DEVICE_SIZE], hwloc_obj_t device)
{
	if (device && device->name && nli_is_name(device->name) &&
	    strlen(device->name) < NLI_CORE_DEVICE_SIZE)
		memcpy(name, device->name, strlen(device->name) + 1);
}

int nli_core_finder_load(struct nli_core_finder *finder, const char *host, struct netloc_error *err)
{
	hwloc_topology_t topology = NULL;
	int rc = nli_host_xml_load(finder->topologies, host, &finder->cache, &topology, err);

	if (rc < 0)
		return rc;
	if (finder->topology)
		hwloc_topology_destroy(finder->topology);
	nli_stored_mark(topology, host);
	finder->topology = topology;
	finder->cores.count = 0;
	return 0;
}

int nli_cores_choose(struct nli_core_finder *finder, const struct netloc_fabric *fabric,
		     const char *host, uint32_t count, struct netloc_error *err)
{
	int rc = nli_core_finder_load(finder, host, err), depth;
	struct nli_hca_ports hcas;
	uint64_t all;

	if (rc < 0)
		return rc;
	nli_hca_ports_find(&hcas, finder->topology, fabric);
	depth = hwloc_get_type_or_below_depth(finder->topology, HWLOC_OBJ_CORE);
	all = hwloc_get_nbobjs_by_depth(finder->topology, depth);
	if (count == NLI_NONE)
		count = (uint32_t)all;
	for (uint32_t i = 0; i < count && count <= all; i++) {
		unsigned index = 2 * count <= all ? (unsigned)(i * all / count) : i;
		hwloc_obj_t object = hwloc_get_obj_by_depth(finder->topology, depth, index);
		struct nli_near_port near = nli_port_near_cpuset(&hcas, object->cpuset, 0);
		struct nli_core *core = NLI_APPEND(&finder->cores);

		if (!core)
			return nli_fail_memory(err);
		*core = describe(object);
		core->port = near.port;
		nli_device_name_copy(core->device, near.device);
	}
	return (int)all;
}

int nli_threads_list(struct nli_core_finder *finder, const char *host, struct netloc_error *err)
{
	int rc = nli_core_finder_load(finder, host, err);
	hwloc_obj_t thread =
		rc < 0 ? NULL : hwloc_get_obj_by_type(finder->topology, HWLOC_OBJ_PU, 0);

	for (; thread; thread = thread->next_cousin) {
		if (NLI_PUSH(&finder->cores, describe(thread)) < 0)
			return nli_fail_memory(err);
	}
	return rc;
}
