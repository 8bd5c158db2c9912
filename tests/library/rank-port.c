/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Usage: rank-port rank | rank-port cpus LIST
 * Print the device for this rank, or the one near some CPUs.
 */
#include <netloc/hwloc.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	hwloc_cpuset_t cpus = hwloc_bitmap_alloc();
	const struct netloc_fabric *fabric;
	struct netloc_snapshot *snapshot;
	const struct netloc_host *host;
	const struct netloc_port *port;
	hwloc_topology_t topology;
	hwloc_obj_t device;

	hwloc_topology_init(&topology);
	hwloc_topology_set_io_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
	if (hwloc_topology_load(topology) < 0 ||
	    netloc_snapshot_open(NULL, NULL, &snapshot, NULL) < 0 ||
	    netloc_hwloc_locate(snapshot, topology, &fabric, &host, NULL) < 0)
		return 1;
	if (argc == 3) {
		hwloc_bitmap_list_sscanf(cpus, argv[2]);
		port = netloc_hwloc_port_near_cpuset(fabric, topology, cpus);
		device = netloc_hwloc_device_near_cpuset(fabric, topology, cpus);
	} else {
		port = netloc_hwloc_port_for_rank(fabric, topology, -1);
		device = netloc_hwloc_device_for_rank(fabric, topology, -1);
	}
	puts(port == netloc_hwloc_device_port(fabric, device, 0) ? device->name : "another port");
	hwloc_bitmap_free(cpus);
	hwloc_topology_destroy(topology);
	netloc_snapshot_close(snapshot);
	return 0;
}
