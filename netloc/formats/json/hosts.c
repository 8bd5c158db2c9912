/* SPDX-License-Identifier: BSD-3-Clause */
/* Hosts as JSON, and where a device is in one. A host is known by its name, across fabrics. */
#include <stdlib.h>
#include <string.h>

#include "netloc/formats/json/records.h"
#include "netloc/hwloc/affinity.h"
#include "netloc/model/lookup.h"
#include "netloc/model/main-fabric.h"

struct adapter {
	const struct netloc_fabric *fabric;
	uint32_t node;
};

static int compare_adapters(const void *a, const void *b)
{
	const struct adapter *x = a, *y = b;
	int order = nli_natural_compare(nli_node_name(x->fabric, x->node),
					nli_node_name(y->fabric, y->node));

	if (order)
		return order;
	return NLI_ORDER(nli_node(x->fabric, x->node)->guid, nli_node(y->fabric, y->node)->guid);
}

static void append_once(json_t **array, const char *text)
{
	for (size_t i = 0; i < json_array_size(*array); i++)
		if (!strcmp(json_string_value(json_array_get(*array, i)), text))
			return;
	nli_json_push(array, json_string(text));
}

static void append_leaves(json_t **array, const struct netloc_fabric *fabric, uint32_t host)
{
	for (unsigned i = 0; i < nli_host(fabric, host)->port_count; i++) {
		uint32_t leaf = nli_peer_node(fabric, nli_host_port(fabric, host, i));

		if (nli_is_switch(fabric, leaf))
			append_once(array, nli_node_name(fabric, leaf));
	}
}

/* Its leaves and coordinates are those on its main fabric. */
static json_t *describe_host(const struct netloc_snapshot *snapshot, const char *name,
			     unsigned adapters)
{
	json_t *fabrics = json_array(), *leaves = json_array();
	const struct netloc_fabric *main = NULL;
	uint32_t main_host = NLI_NONE;
	uint64_t mbps = 0;

	NLI_EACH_FABRIC(snapshot, fabric) {
		uint32_t host = nli_find_host(fabric, name);

		if (host == NLI_NONE)
			continue;
		append_once(&fabrics, nli_fabric_name(fabric));
		mbps += nli_host_mbps(fabric, host);
		if (!main || nli_host_rank(fabric, host) > nli_host_rank(main, main_host)) {
			main = fabric;
			main_host = host;
		}
	}
	if (main)
		append_leaves(&leaves, main, main_host);
	const struct nli_member members[] = {
		{ "name", json_string(name) },
		{ "adapters", json_integer(adapters) },
		{ "named", json_boolean(main && nli_host(main, main_host)->named) },
		{ "gbps", nli_json_gbps(mbps) },
		{ "coords", nli_json_text(main ? nli_host_coords(main, main_host).text : "") },
		{ "switches", leaves },
		{ "fabrics", fabrics },
	};

	return NLI_JSON_OBJECT(members);
}

/* An adapter with two ports may be on two fabrics, and is still one. */
static json_t *list_hosts(const struct netloc_snapshot *snapshot, const struct adapter *all,
			  size_t count)
{
	json_t *array = json_array();

	for (size_t first = 0, end; first < count; first = end) {
		const char *name = nli_node_name(all[first].fabric, all[first].node);
		unsigned adapters = 1;

		for (end = first + 1;
		     end < count && !strcmp(name, nli_node_name(all[end].fabric, all[end].node));
		     end++)
			adapters += compare_adapters(&all[end - 1], &all[end]) != 0;
		nli_json_push(&array, describe_host(snapshot, name, adapters));
	}
	return array;
}

json_t *nli_json_hosts(const struct netloc_snapshot *snapshot)
{
	struct adapter *all;
	size_t count = 0;
	json_t *array;

	NLI_EACH_FABRIC(snapshot, fabric)
		count += nli_node_count(fabric);
	all = NLI_NEW(struct adapter, count);
	if (!all)
		return NULL;
	count = 0;
	NLI_EACH_FABRIC(snapshot, fabric)
		NLI_EACH_NODE(fabric, node)
			if (nli_node(fabric, node)->kind == NLI_KIND_ADAPTER)
				all[count++] = (struct adapter){ fabric, node };
	nli_sort(all, count, sizeof(*all), compare_adapters);
	array = list_hosts(snapshot, all, count);
	free(all);
	return array;
}

json_t *nli_json_numa_nodes(hwloc_topology_t topology, hwloc_obj_t device)
{
	hwloc_const_nodeset_t set = hwloc_get_non_io_ancestor_obj(topology, device)->nodeset;
	json_t *numbers = json_array();

	for (int node = hwloc_bitmap_first(set); node >= 0; node = hwloc_bitmap_next(set, node))
		nli_json_push(&numbers, json_integer(node));
	return numbers;
}

/* The first PCI bridge under a host bridge is the CPU's own port. */
const char *nli_affinity_name(hwloc_obj_t ancestor)
{
	if (!ancestor)
		return "";
	if (!ancestor->cpuset)
		return ancestor->parent->cpuset ? "host-bridge" : "pci-switch";
	if (!ancestor->parent)
		return "machine";
	return ancestor->type == HWLOC_OBJ_PACKAGE ? "package" : "numa";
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
		{ "affinity",
		  nli_json_text(nli_affinity_name(nli_common_ancestor(device, nearest))) },
	};
	return NLI_JSON_OBJECT(members);
}
