/* SPDX-License-Identifier: BSD-3-Clause */
/* Which of a host's ports serves some CPUs or a GPU. The topology needs its I/O objects. */
#pragma once

#include "netloc/hwloc/affinity.h"

/* A port, and the device by which to use it: several may share its cable. */
struct nli_near_port {
	hwloc_obj_t device;
	uint32_t port; /* NLI_NONE if there is none */
	unsigned number; /* the device's own for the port */
	bool works;
	/* Its cable, by a position among the host's; of a GPU, if all of them worked. */
	unsigned home;
};

extern const struct nli_near_port nli_no_port;

/*
 * A host's ports on one fabric. Those that are down or unplugged are listed too, and keep their
 * turns, so that losing one moves only its own users.
 */
struct nli_hca_ports {
	hwloc_topology_t topology;
	const struct netloc_fabric *fabric;
	struct nli_near_port items[NLI_OWN_PORTS_MAX];
	unsigned count;
};

void nli_hca_ports_find(struct nli_hca_ports *hcas, hwloc_topology_t topology,
			const struct netloc_fabric *fabric);

/* Each of these gives working ports: the nearest, and of those the fastest. */

/* One for each GPU, so that equal ports serve equally many. */
void nli_ports_of_gpus(const struct nli_hca_ports *hcas, const struct nli_gpus *gpus,
		       struct nli_near_port ports[NLI_GPUS_MAX]);
/* For a rank that is bound to some CPUs. The ranks of a host take equal ports in turn. */
struct nli_near_port nli_port_of_bound_rank(const struct nli_hca_ports *hcas,
					    hwloc_const_cpuset_t binding, unsigned local_rank);
/* Equal ports are dealt out among their CPUs. For all of those at once, the local rank decides. */
struct nli_near_port nli_port_near_cpuset(const struct nli_hca_ports *hcas,
					  hwloc_const_cpuset_t cpuset, unsigned local_rank);
struct nli_near_port nli_port_near_object(hwloc_topology_t topology,
					  const struct netloc_fabric *fabric, hwloc_obj_t object);
