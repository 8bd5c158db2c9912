/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * libnetloc and hwloc together. This needs neither the plugin nor an hwloc that can load one.
 *
 * Adapters and GPUs are I/O objects, which hwloc leaves out by default. Before loading, call
 * hwloc_topology_set_io_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_IMPORTANT).
 */
#ifndef NETLOC_HWLOC_H
#define NETLOC_HWLOC_H

#include <hwloc.h>
#include <netloc/netloc.h>

#ifdef __cplusplus
extern "C" {
#endif

struct netloc_path;

/** Like netloc_snapshot_locate(), for the machine that a topology describes. */
int netloc_hwloc_locate(const struct netloc_snapshot *snapshot, hwloc_topology_t topology,
			const struct netloc_fabric **fabricp, const struct netloc_host **hostp,
			struct netloc_error *err);
/**
 * Load a host's own topology from the snapshot, with its I/O objects.
 * @param[out] topologyp Set on success only; release it with hwloc_topology_destroy().
 * @return 0, -ENOENT if the snapshot has none for that host, or another -errno.
 */
int netloc_hwloc_load_host(const struct netloc_snapshot *snapshot, const char *name,
			   hwloc_topology_t *topologyp, struct netloc_error *err);

/**
 * The fabric's port for an OpenFabrics OS device, by its GUIDs; NULL if it is not on this fabric.
 * A virtual function or a Socket Direct device has the port whose cable it shares, if that can be
 * told. The SMI device of a multi-plane adapter has none.
 * @param number The port's, or 0 for the first that has a cable.
 */
const struct netloc_port *netloc_hwloc_device_port(const struct netloc_fabric *fabric,
						   hwloc_obj_t device, unsigned number);
/** The reverse: the port's own device, or else the first that shares it; NULL if there is none. */
hwloc_obj_t netloc_hwloc_port_device(const struct netloc_fabric *fabric,
				     const struct netloc_port *port, hwloc_topology_t topology);

/**
 * The topology's best port for some CPUs: active, nearest, and then fastest; NULL if it has none.
 * Equal ports are dealt out among the CPUs that share them, so that ranks do not all take one.
 * Ranks that are each bound to all of those CPUs take turns by the launcher's local rank.
 */
const struct netloc_port *netloc_hwloc_port_near_cpuset(const struct netloc_fabric *fabric,
							hwloc_topology_t topology,
							hwloc_const_cpuset_t cpuset);
/** The same for a GPU, as its PCI device or an OS device of that, or for any other object. */
const struct netloc_port *netloc_hwloc_port_near_object(const struct netloc_fabric *fabric,
							hwloc_topology_t topology,
							hwloc_obj_t object);
/**
 * The OS device by which to use the port that those two choose. Where several share its cable, as
 * with Socket Direct, it is the nearest of them.
 * @since 1.1
 */
hwloc_obj_t netloc_hwloc_device_near_cpuset(const struct netloc_fabric *fabric,
					    hwloc_topology_t topology, hwloc_const_cpuset_t cpuset);
/** @since 1.1 */
hwloc_obj_t netloc_hwloc_device_near_object(const struct netloc_fabric *fabric,
					    hwloc_topology_t topology, hwloc_obj_t object);

/**
 * The port that `netloc exec` gives a rank: that of the GPU which the rank will use, or without a
 * GPU one near the CPUs that this process is bound to. NULL if no port works.
 * @param local_rank The rank's number on this host, or -1 to take the launcher's.
 * @since 1.1
 */
const struct netloc_port *netloc_hwloc_port_for_rank(const struct netloc_fabric *fabric,
						     hwloc_topology_t topology, int local_rank);
/** Its OS device. @since 1.1 */
hwloc_obj_t netloc_hwloc_device_for_rank(const struct netloc_fabric *fabric,
					 hwloc_topology_t topology, int local_rank);

/**
 * Find the way from an object in one host to an object in another: through the first topology to
 * the port nearest `from`, along cables to the port nearest `to`, and through the second topology.
 * Within one topology there are no cables. The path borrows from the fabric and both topologies.
 * @param[out] pathp Set on success only.
 * @return 0, -ENODEV if a host has no active port, -EHOSTUNREACH if the route is broken, or
 * -ENOMEM.
 */
int netloc_path_new(const struct netloc_fabric *fabric, hwloc_topology_t from_topology,
		    hwloc_obj_t from, hwloc_topology_t to_topology, hwloc_obj_t to,
		    struct netloc_path **pathp, struct netloc_error *err);
void netloc_path_free(struct netloc_path *path);
/** False if the source lacks a table, so that the cables are only one of the shortest ways. */
bool netloc_path_is_routed(const struct netloc_path *path);
/** How many steps it has. Each is an object or a cable; `from` is the first and `to` the last. */
size_t netloc_path_length(const struct netloc_path *path);
/** NULL if that step is a cable. */
hwloc_obj_t netloc_path_object(const struct netloc_path *path, size_t nth);
/** The port that sends; NULL if that step is an object. */
const struct netloc_port *netloc_path_cable(const struct netloc_path *path, size_t nth);

#ifdef __cplusplus
}
#endif

#endif
