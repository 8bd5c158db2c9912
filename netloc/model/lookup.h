/* SPDX-License-Identifier: BSD-3-Clause */
/* Finding things in a fabric. Each function returns an index, or NLI_NONE. */
#pragma once

#include "netloc/model/fabric.h"

/* With planes, the GUIDs and the LID of any chip find its switch. */
uint32_t nli_find_node(const struct netloc_fabric *fabric, uint64_t node_guid);
uint32_t nli_find_port(const struct netloc_fabric *fabric, uint64_t port_guid);
uint32_t nli_find_lid(const struct netloc_fabric *fabric, unsigned lid);
uint32_t nli_find_host(const struct netloc_fabric *fabric, const char *name);
/*
 * The host that a name means: the one called so, or so without the domain; failing that, the only
 * one that differs just in case or by a domain. Each adapter's description has its own spelling.
 */
uint32_t nli_match_host(const struct netloc_fabric *fabric, const char *name);

/* A local adapter, of which a source may record either GUID; 0 is a GUID not known. */
uint32_t nli_find_adapter(const struct netloc_fabric *fabric, uint64_t node_guid,
			  uint64_t port_guid);

/* Returns false if the sparse section has no such value. */
bool nli_find_sparse_value(const struct netloc_fabric *fabric, uint32_t attribute, uint32_t index,
			   uint64_t *value);

/* NULL for a port whose counters were not asked for. */
const struct nli_counters *nli_find_counters(const struct netloc_fabric *fabric, uint32_t port);
