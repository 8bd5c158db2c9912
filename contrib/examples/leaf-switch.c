/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Print this host's leaf switch and coordinates, with plain hwloc. The plugin does the rest.
 *
 *     cc leaf-switch.c $(pkg-config --cflags --libs hwloc)
 */
#include <hwloc.h>
#include <stdio.h>

int main(void)
{
	hwloc_topology_t topology;
	const char *leaf, *coords;

	if (hwloc_topology_init(&topology) < 0 || hwloc_topology_load(topology) < 0)
		return 1;
	leaf = hwloc_obj_get_info_by_name(hwloc_get_root_obj(topology), "NetlocSwitch");
	coords = hwloc_obj_get_info_by_name(hwloc_get_root_obj(topology), "NetlocCoords");
	printf("leaf %s, coordinates %s\n", leaf ? leaf : "unknown", coords ? coords : "unknown");
	hwloc_topology_destroy(topology);
	return 0;
}
