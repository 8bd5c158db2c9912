/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/model/lookup.h"

#include <string.h>

#include "netloc/model/planes.h"
#include "netloc/util/paths.h"

typedef int compare_fn(const struct netloc_fabric *fabric, uint32_t position, const void *key);

/* The first position in a sorted section that equals the key. */
static inline uint32_t search(const struct netloc_fabric *fabric, enum nli_section section,
			      compare_fn *compare, const void *key)
{
	uint32_t low = 0, high = nli_count(fabric, section);

	while (low < high) {
		uint32_t middle = low + (high - low) / 2;

		if (compare(fabric, middle, key) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low < nli_count(fabric, section) && !compare(fabric, low, key) ? low : NLI_NONE;
}

static int compare_node(const struct netloc_fabric *fabric, uint32_t position, const void *guid)
{
	return NLI_ORDER(nli_node(fabric, position)->guid, *(const uint64_t *)guid);
}

static int compare_port(const struct netloc_fabric *fabric, uint32_t position, const void *guid)
{
	uint32_t port = nli_index_at(fabric, NLI_SECTION_PORTS_BY_GUID, position);

	return NLI_ORDER(nli_port(fabric, port)->guid, *(const uint64_t *)guid);
}

static int compare_host(const struct netloc_fabric *fabric, uint32_t position, const void *name)
{
	return nli_natural_compare(nli_host_name(fabric, position), name);
}

uint32_t nli_find_node(const struct netloc_fabric *fabric, uint64_t node_guid)
{
	uint32_t node = search(fabric, NLI_SECTION_NODES, compare_node, &node_guid);
	struct netloc_fabric chips;

	if (node != NLI_NONE || !nli_has_planes(fabric))
		return node;
	chips = nli_by_chip(fabric);
	node = search(&chips, NLI_SECTION_NODES, compare_node, &node_guid);
	return nli_port(fabric, nli_merged_port(fabric, nli_node(&chips, node)->first_port))->node;
}

uint32_t nli_find_port(const struct netloc_fabric *fabric, uint64_t port_guid)
{
	const struct netloc_fabric chips = nli_by_chip(fabric);
	uint32_t position = search(&chips, NLI_SECTION_PORTS_BY_GUID, compare_port, &port_guid);

	return nli_merged_port(fabric, nli_index_at(&chips, NLI_SECTION_PORTS_BY_GUID, position));
}

uint32_t nli_find_lid(const struct netloc_fabric *fabric, unsigned lid)
{
	const struct netloc_fabric chips = nli_by_chip(fabric);

	return nli_merged_port(fabric, nli_index_at(&chips, NLI_SECTION_PORT_OF_LID, lid));
}

uint32_t nli_find_host(const struct netloc_fabric *fabric, const char *name)
{
	return search(fabric, NLI_SECTION_HOSTS, compare_host, name);
}

static int compare_short_name(const struct netloc_fabric *fabric, uint32_t position,
			      const void *name)
{
	uint32_t host = nli_index_at(fabric, NLI_SECTION_HOSTS_BY_SHORT_NAME, position);

	return nli_short_name_compare(nli_host_name(fabric, host), name);
}

uint32_t nli_match_host(const struct netloc_fabric *fabric, const char *name)
{
	const enum nli_section section = NLI_SECTION_HOSTS_BY_SHORT_NAME;
	uint32_t match = nli_find_host(fabric, name);

	if (match == NLI_NONE && strchr(name, '.'))
		match = nli_find_host(fabric, nli_path("%.*s", (int)strcspn(name, "."), name).text);
	if (match != NLI_NONE)
		return match;
	for (uint32_t at = search(fabric, section, compare_short_name, name);
	     at < nli_count(fabric, section) && !compare_short_name(fabric, at, name); at++) {
		uint32_t host = nli_index_at(fabric, section, at);

		if (!nli_is_same_host(name, nli_host_name(fabric, host)))
			continue;
		if (match != NLI_NONE)
			return NLI_NONE;
		match = host;
	}
	return match;
}

uint32_t nli_find_adapter(const struct netloc_fabric *fabric, uint64_t node_guid,
			  uint64_t port_guid)
{
	uint32_t node =
		port_guid ? nli_port(fabric, nli_find_port(fabric, port_guid))->node : NLI_NONE;

	if (node == NLI_NONE && node_guid)
		node = nli_find_node(fabric, node_guid);
	return nli_node(fabric, node)->kind == NLI_KIND_ADAPTER ? node : NLI_NONE;
}

static int compare_sparse(const struct netloc_fabric *fabric, uint32_t position, const void *key)
{
	const struct nli_sparse_value *all = nli_items(fabric, NLI_SECTION_SPARSE_VALUES);

	return nli_sparse_value_order(&all[position], key);
}

bool nli_find_sparse_value(const struct netloc_fabric *fabric, uint32_t attribute, uint32_t index,
			   uint64_t *value)
{
	const struct nli_sparse_value *all = nli_items(fabric, NLI_SECTION_SPARSE_VALUES);
	const struct nli_sparse_value key = { .attribute = attribute, .index = index };
	uint32_t position = search(fabric, NLI_SECTION_SPARSE_VALUES, compare_sparse, &key);

	if (position == NLI_NONE)
		return false;
	*value = all[position].value;
	return true;
}

static int compare_counters(const struct netloc_fabric *fabric, uint32_t position, const void *port)
{
	const struct nli_counters *all = nli_items(fabric, NLI_SECTION_COUNTERS);

	return NLI_ORDER(all[position].port, *(const uint32_t *)port);
}

const struct nli_counters *nli_find_counters(const struct netloc_fabric *fabric, uint32_t port)
{
	const struct nli_counters *all = nli_items(fabric, NLI_SECTION_COUNTERS);
	uint32_t position = search(fabric, NLI_SECTION_COUNTERS, compare_counters, &port);

	return position == NLI_NONE ? NULL : &all[position];
}
