/* SPDX-License-Identifier: BSD-3-Clause */
/* A fabric's records as JSON objects. Their keys are an interface: docs/json.md lists them. */
#pragma once

#include <hwloc.h>
#include <jansson.h>
#include <stdio.h>

#include "netloc/model/snapshot.h"

struct nli_member {
	const char *key;
	json_t *value;
};

/* An object that takes over the values of an array of members; NULL if any of them is. */
#define NLI_JSON_OBJECT(members) nli_json_object(members, NLI_COUNT(members))
json_t *nli_json_object(const struct nli_member *members, size_t count);

/* Add the members of `more` to `object`. It takes over both, and returns NULL if either is. */
json_t *nli_json_join(json_t *object, json_t *more);
/* Add a row, which it takes over. After a failure the array is NULL. */
void nli_json_push(json_t **array, json_t *row);

/* Each returns a new reference, or NULL without memory. What is unknown is null. */
json_t *nli_json_guid(uint64_t guid);
json_t *nli_json_text(const char *text);
json_t *nli_json_number(unsigned value, unsigned unknown);
json_t *nli_json_gbps(uint64_t mbps);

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

/* An array of every host once, however many fabrics it is on, in natural order. */
json_t *nli_json_hosts(const struct netloc_snapshot *snapshot);

/* Print a value and a newline, and drop the reference. The caller checks the stream. */
int nli_json_print(json_t *value, FILE *stream, struct netloc_error *err);
