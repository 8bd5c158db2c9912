/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Which adapter is next to a GPU, where is it plugged in, and how far is another host?
 *
 *     cc nearest-port.c $(pkg-config --cflags --libs netloc)
 *     ./a.out nvml0 gpu07
 */
#include <netloc/hwloc.h>
#include <stdio.h>
#include <string.h>

static hwloc_obj_t find_device(hwloc_topology_t topology, const char *name)
{
	hwloc_obj_t device = NULL;

	while ((device = hwloc_get_next_osdev(topology, device)) && strcmp(device->name, name) != 0)
		continue;
	return device;
}

static int report(const struct netloc_fabric *fabric, const struct netloc_host *self,
		  hwloc_topology_t topology, const char *gpu, const char *other)
{
	const struct netloc_port *port =
		netloc_hwloc_port_near_object(fabric, topology, find_device(topology, gpu));
	const struct netloc_port *peer = netloc_port_peer(fabric, port);
	int distance = netloc_host_distance(fabric, self, netloc_fabric_find_host(fabric, other));

	if (!port || distance < 0) {
		fprintf(stderr, "found no way from %s to %s\n", gpu, other);
		return 1;
	}
	printf("%s is next to %s, on port %d of %s at %u Gb/s\n", gpu,
	       netloc_hwloc_port_device(fabric, port, topology)->name,
	       netloc_port_number(fabric, peer),
	       netloc_node_name(fabric, netloc_port_node(fabric, peer)),
	       netloc_port_rate_mbps(fabric, port) / 1000);
	printf("switches on the way to %s: %d\n", other, distance);
	return 0;
}

int main(int argc, char **argv)
{
	struct netloc_error err = { "cannot load hwloc's topology" };
	struct netloc_snapshot *snapshot = NULL;
	const struct netloc_fabric *fabric;
	const struct netloc_host *self;
	hwloc_topology_t topology;
	int status = 1;

	if (argc != 3 || hwloc_topology_init(&topology) < 0) {
		fprintf(stderr, "usage: %s GPU HOST\n", argv[0]);
		return 2;
	}
	hwloc_topology_set_io_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
	if (hwloc_topology_load(topology) < 0 ||
	    netloc_snapshot_open(NULL, NULL, &snapshot, &err) < 0 ||
	    netloc_hwloc_locate(snapshot, topology, &fabric, &self, &err) < 0)
		fprintf(stderr, "%s\n", err.text);
	else
		status = report(fabric, self, topology, argv[1], argv[2]);
	netloc_snapshot_close(snapshot);
	hwloc_topology_destroy(topology);
	return status;
}
