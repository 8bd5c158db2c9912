/* SPDX-License-Identifier: BSD-3-Clause */
/* Where a device is in its host. */
#include "netloc/formats/json/records.h"
#include "netloc/hwloc/affinity.h"

json_t *nli_json_numa_nodes(hwloc_topology_t topology, hwloc_obj_t device)
{
	hwloc_const_nodeset_t set = hwloc_get_non_io_ancestor_obj(topology, device)->nodeset;
	json_t *numbers = json_array();

	for (int node = hwloc_bitmap_first(set); node >= 0; node = hwloc_bitmap_next(set, node))
		nli_json_push(&numbers, json_integer(node));
	return numbers;
}

/* What two devices meet in. The first PCI bridge under a host bridge is the CPU's own port. */
static const char *name_affinity(hwloc_obj_t meeting)
{
	if (!meeting)
		return "";
	if (!meeting->cpuset)
		return meeting->parent->cpuset ? "host-bridge" : "pci-switch";
	if (!meeting->parent)
		return "machine";
	return meeting->type == HWLOC_OBJ_PACKAGE ? "package" : "numa";
}

json_t *nli_json_locality(hwloc_topology_t topology, hwloc_obj_t device)
{
	json_t *gpus = device ? json_array() : json_null();
	hwloc_obj_t nearest = NULL;
	bool is_pci = device && device->parent->type == HWLOC_OBJ_PCI_DEVICE;

	for (hwloc_obj_t gpu = NULL; device && (gpu = nli_gpu_next(topology, gpu));) {
		if (!nearest || nli_nearness(device, gpu) > nli_nearness(device, nearest)) {
			json_array_clear(gpus);
			nearest = gpu;
		}
		if (nli_nearness(device, gpu) == nli_nearness(device, nearest))
			nli_json_push(&gpus, json_string(nli_gpu_name(gpu).text));
	}
	const struct nli_member members[] = {
		{ "pci", nli_json_text(is_pci ? nli_pci_address(device->parent).text : "") },
		{ "numa", device ? nli_json_numa_nodes(topology, device) : json_null() },
		{ "gpus", gpus },
		{ "affinity", nli_json_text(name_affinity(nli_common_ancestor(device, nearest))) },
	};
	return NLI_JSON_OBJECT(members);
}
