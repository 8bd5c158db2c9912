/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A program that knows only hwloc. It prints the root's infos and counts the Misc objects, under
 * default filters or, with any argument, keeping everything.
 */
#include <hwloc.h>
#include <stdio.h>

#if HWLOC_API_VERSION >= 0x00030000
#define INFO_COUNT(object) ((object)->infos.count)
#define INFOS(object) ((object)->infos.array)
#else
#define INFO_COUNT(object) ((object)->infos_count)
#define INFOS(object) ((object)->infos)
#endif

int main(int argc, char **argv)
{
	hwloc_topology_t topology;
	hwloc_obj_t root;

	(void)argv;
	if (hwloc_topology_init(&topology) < 0)
		return 1;
	if (argc > 1)
		hwloc_topology_set_all_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_ALL);
	if (hwloc_topology_load(topology) < 0)
		return 1;
	hwloc_topology_check(topology);
	root = hwloc_get_root_obj(topology);
	for (unsigned i = 0; i < INFO_COUNT(root); i++)
		printf("%s=%s\n", INFOS(root)[i].name, INFOS(root)[i].value);
	printf("Misc=%d\n", hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_MISC));
	hwloc_topology_destroy(topology);
	return 0;
}
