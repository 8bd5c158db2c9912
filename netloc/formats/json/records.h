/* SPDX-License-Identifier: BSD-3-Clause */
/* A fabric's records as JSON objects. Their keys are an interface: docs/json.md lists them. */
#pragma once

#include <hwloc.h>

#include "netloc/model/snapshot.h"
#include "netloc/util/json.h"

json_t *nli_json_summary(const struct netloc_fabric *fabric);
/* The keys that every node has, and then those of `more`, which it takes over. */
json_t *nli_json_node(const struct netloc_fabric *fabric, uint32_t index, json_t *more);
json_t *nli_json_adapter(const struct netloc_fabric *fabric, uint32_t node);
json_t *nli_json_switch(const struct netloc_fabric *fabric, uint32_t node);
json_t *nli_json_port(const struct netloc_fabric *fabric, uint32_t port);
json_t *nli_json_link(const struct netloc_fabric *fabric, uint32_t port);
/* A port as {guid, name, port}, where the GUID is its node's. */
json_t *nli_json_end(const struct netloc_fabric *fabric, uint32_t port);
/* The same by the port's number, which the node need not have; 0 is a switch as a whole. */
json_t *nli_json_node_end(const struct netloc_fabric *fabric, uint32_t node, unsigned number);

/* The numbers of the NUMA nodes next to a device. */
json_t *nli_json_numa_nodes(hwloc_topology_t topology, hwloc_obj_t device);
/* An adapter's {pci, numa, gpus, affinity}; all null for a NULL device. */
json_t *nli_json_locality(hwloc_topology_t topology, hwloc_obj_t device);
/* What two devices meet in, as the key "affinity" has it; empty for NULL. */
const char *nli_affinity_name(hwloc_obj_t ancestor);

/* An array of every host once, however many fabrics it is on, in natural order. */
json_t *nli_json_hosts(const struct netloc_snapshot *snapshot);
