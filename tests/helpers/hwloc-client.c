/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A program that knows only hwloc. It prints the root's infos and our matrix, and counts the Misc
 * objects, under default filters or, with any argument, keeping everything.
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

static void print_hops(hwloc_topology_t topology)
{
	struct hwloc_distances_s *all[2];
	unsigned count = 2;

	if (hwloc_distances_get_by_name(topology, "NetlocHops", &count, all, 0) < 0)
		return;
	for (unsigned nth = 0; nth < count && nth < 2; nth++) {
		const struct hwloc_distances_s *matrix = all[nth];

		for (size_t row = 0; row < matrix->nbobjs; row++) {
			printf("NetlocHops %s", matrix->objs[row]->name);
			for (size_t column = 0; column < matrix->nbobjs; column++)
				printf(" %u",
				       (unsigned)matrix->values[row * matrix->nbobjs + column]);
			putchar('\n');
		}
		hwloc_distances_release(topology, all[nth]);
	}
}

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
#if HWLOC_API_VERSION >= 0x00030000
	/* It has moved this one from the root to the topology. */
	if (hwloc_get_info_by_name(hwloc_topology_get_infos(topology), "HostName"))
		printf("HostName=%s\n",
		       hwloc_get_info_by_name(hwloc_topology_get_infos(topology), "HostName"));
#endif
	root = hwloc_get_root_obj(topology);
	for (unsigned i = 0; i < INFO_COUNT(root); i++)
		printf("%s=%s\n", INFOS(root)[i].name, INFOS(root)[i].value);
	print_hops(topology);
	printf("Misc=%d\n", hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_MISC));
	hwloc_topology_destroy(topology);
	return 0;
}
