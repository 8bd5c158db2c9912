/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Usage: near SOURCE HOST
 * Print the switch port of each of the host's devices, and the device by which each of its
 * threads sends to another copy of the host.
 */
#include <netloc/hwloc.h>
#include <stdio.h>

static void print_devices(const struct netloc_fabric *fabric, hwloc_topology_t topology)
{
	for (hwloc_obj_t device = NULL; (device = hwloc_get_next_osdev(topology, device));) {
		const struct netloc_port *port = netloc_hwloc_device_port(fabric, device, 0);

		if (port && netloc_hwloc_port_device(fabric, port, topology))
			printf("device %s=%u\n", device->name,
			       netloc_port_number(fabric, netloc_port_peer(fabric, port)));
	}
}

static void print_path(const struct netloc_fabric *fabric, hwloc_topology_t topologies[2],
		       hwloc_obj_t thread)
{
	struct netloc_path *path = NULL;
	size_t step = 0;

	if (netloc_path_new(fabric, topologies[0], thread, topologies[1],
			    hwloc_get_root_obj(topologies[1]), &path, NULL) < 0)
		return;
	while (netloc_path_object(path, step)->type != HWLOC_OBJ_OS_DEVICE)
		step++;
	if (netloc_path_object(path, step) !=
		    netloc_hwloc_device_near_object(fabric, topologies[0], thread) ||
	    netloc_path_object(path, step) !=
		    netloc_hwloc_device_near_cpuset(fabric, topologies[0], thread->cpuset))
		printf("path and nearest device differ\n");
	printf("path %u %s\n", thread->logical_index, netloc_path_object(path, step)->name);
	netloc_path_free(path);
}

int main(int argc, char **argv)
{
	struct netloc_snapshot *snapshot;
	const struct netloc_fabric *fabric;
	const struct netloc_host *host;
	hwloc_topology_t topologies[2];
	struct netloc_error err = { "usage: near SOURCE HOST" };

	if (argc != 3 || netloc_snapshot_open(NULL, argv[1], &snapshot, &err) < 0 ||
	    netloc_hwloc_load_host(snapshot, argv[2], &topologies[0], &err) < 0 ||
	    netloc_hwloc_load_host(snapshot, argv[2], &topologies[1], &err) < 0 ||
	    netloc_hwloc_locate(snapshot, topologies[0], &fabric, &host, &err) < 0) {
		fprintf(stderr, "%s\n", err.text);
		return 1;
	}
	print_devices(fabric, topologies[0]);
	for (hwloc_obj_t thread = hwloc_get_obj_by_type(topologies[0], HWLOC_OBJ_PU, 0); thread;
	     thread = thread->next_cousin)
		print_path(fabric, topologies, thread);
	hwloc_topology_destroy(topologies[0]);
	hwloc_topology_destroy(topologies[1]);
	netloc_snapshot_close(snapshot);
	return 0;
}
