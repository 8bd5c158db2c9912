/* SPDX-License-Identifier: BSD-3-Clause */
/* What hwloc's infos say of an OpenFabrics OS device. */
#pragma once

#include <hwloc.h>

#include "netloc/model/link.h"

#include "netloc/model/fabric.h"

/* Real adapters have one or two. */
#define NLI_OSDEV_PORTS_MAX 8

struct nli_osdev_port {
	uint64_t guid; /* 0 if unknown, like the rest */
	uint64_t subnet;
	uint16_t lid;
	uint8_t state;
	bool lacks_lid; /* it is known to have none, as an Ethernet port */
};

/* 0 for any other object. */
uint64_t nli_osdev_node_guid(hwloc_obj_t object);

/* Returns false if the device has no such port. */
bool nli_osdev_port(hwloc_obj_t object, unsigned number, struct nli_osdev_port *port);

/* A GID is a subnet prefix and a port GUID, as eight groups of four digits. */
bool nli_gid_parse(const char *text, uint64_t *subnet, uint64_t *guid);

/* The first OS device of its topology. */
hwloc_obj_t nli_osdev_first(hwloc_obj_t device);

/*
 * The SMI device of a multi-plane adapter has the GUIDs of the data device, a port for each plane,
 * and any name. It can carry only management packets.
 */
bool nli_osdev_is_smi(hwloc_obj_t device);
/* May it be taken for an adapter by its name alone? Not an SMI device, nor an Ethernet port. */
bool nli_osdev_may_stand_in(hwloc_obj_t device);

/* The adapter that has one of a device's GUIDs; NLI_NONE if none has, and for an SMI device. */
uint32_t nli_osdev_adapter(const struct netloc_fabric *fabric, hwloc_obj_t device);
/* The reverse; NULL if the topology has no such device. */
hwloc_obj_t nli_osdev_of_adapter(hwloc_topology_t topology, const struct netloc_fabric *fabric,
				 uint32_t node);

/* A stored topology is older than its fabrics, and not this machine's, whatever hwloc says. */
void nli_stored_mark(hwloc_topology_t topology, const char *host);
/* The host of such a topology; NULL for any other. */
const char *nli_stored_host(hwloc_topology_t topology);
