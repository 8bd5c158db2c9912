/* SPDX-License-Identifier: BSD-3-Clause */
/* Load hwloc once. Print the seconds that it took, the peak memory in kB, and the leaf switch. */
#include <hwloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static long peak_kb(void)
{
	FILE *status = fopen("/proc/self/status", "r");
	char line[256];
	long peak = 0;

	while (status && fgets(line, sizeof(line), status))
		if (!strncmp(line, "VmHWM:", strlen("VmHWM:")))
			peak = strtol(line + strlen("VmHWM:"), NULL, 10);
	if (status)
		fclose(status);
	return peak;
}

int main(void)
{
	struct timespec start, end;
	hwloc_topology_t topology;
	const char *leaf;

	clock_gettime(CLOCK_MONOTONIC, &start);
	if (hwloc_topology_init(&topology) < 0)
		return 1;
	hwloc_topology_set_io_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
	hwloc_topology_set_type_filter(topology, HWLOC_OBJ_MISC, HWLOC_TYPE_FILTER_KEEP_ALL);
	if (hwloc_topology_load(topology) < 0)
		return 1;
	clock_gettime(CLOCK_MONOTONIC, &end);
	leaf = hwloc_obj_get_info_by_name(hwloc_get_root_obj(topology), "NetlocSwitch");
	printf("%.9f %ld %s\n",
	       (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) / 1e9,
	       peak_kb(), leaf ? leaf : "-");
	hwloc_topology_destroy(topology);
	return 0;
}
