/* SPDX-License-Identifier: BSD-3-Clause */

#include <stdio.h>
#include <string.h>

#include "netloc/library/handles.h"
#include "netloc/model/attributes.h"
#include "netloc/model/lookup.h"
#include "netloc/query/endpoint.h"

/* The index after that of `previous`, or 0 without one. A foreign handle ends the iteration. */
static uint32_t after(const void *previous, uint32_t index)
{
	if (!previous)
		return 0;
	return index == NLI_NONE ? NLI_NONE : index + 1;
}

const struct netloc_host *netloc_fabric_next_host(const struct netloc_fabric *fabric,
						  const struct netloc_host *previous)
{
	return nli_host_handle(fabric, after(previous, nli_host_index(fabric, previous)));
}

const struct netloc_node *netloc_fabric_next_node(const struct netloc_fabric *fabric,
						  const struct netloc_node *previous)
{
	return nli_node_handle(fabric, after(previous, nli_node_index(fabric, previous)));
}

const struct netloc_port *netloc_fabric_next_cable(const struct netloc_fabric *fabric,
						   const struct netloc_port *previous)
{
	uint32_t port = after(previous, nli_port_index(fabric, previous));

	while (nli_port_handle(fabric, port) && !nli_is_first_end(fabric, port))
		port++;
	return nli_port_handle(fabric, port);
}

int netloc_fabric_visit_tiers(const struct netloc_fabric *fabric, enum netloc_direction direction,
			      netloc_visit_fn *visit, void *arg)
{
	unsigned tiers = nli_summary(nli_or_blank(fabric))->tiers;
	int rc = tiers ? 0 : -ENOTSUP;

	for (unsigned step = 0; step < tiers; step++) {
		unsigned tier = direction == NETLOC_FROM_TOP ? tiers - 1 - step : step;

		for (uint32_t i = 0; i < nli_node_count(fabric) && !rc; i++) {
			uint32_t node = nli_node_by_name(fabric, i);

			if (nli_node(fabric, node)->tier == tier)
				rc = visit(fabric, nli_node_handle(fabric, node), arg);
		}
	}
	return rc;
}

const struct netloc_host *netloc_fabric_find_host(const struct netloc_fabric *fabric,
						  const char *name)
{
	return fabric && name ? nli_host_handle(fabric, nli_match_host(fabric, name)) : NULL;
}

const struct netloc_node *netloc_fabric_find_node(const struct netloc_fabric *fabric,
						  const char *name)
{
	struct nli_endpoint found;
	uint32_t node;

	if (!fabric || !name || nli_endpoint_find(fabric, name, &found, NULL) < 0)
		return NULL;
	if (found.node != NLI_NONE)
		return nli_node_handle(fabric, found.node);
	node = nli_port(fabric, nli_host_port(fabric, found.host, 0))->node;
	for (unsigned i = 1; i < nli_host(fabric, found.host)->port_count; i++)
		if (nli_port(fabric, nli_host_port(fabric, found.host, i))->node != node)
			return NULL;
	return nli_node_handle(fabric, node);
}

const struct netloc_node *netloc_fabric_find_node_by_guid(const struct netloc_fabric *fabric,
							  uint64_t guid)
{
	const struct netloc_node *node =
		nli_node_handle(fabric, nli_find_node(nli_or_blank(fabric), guid));

	if (node)
		return node;
	return netloc_port_node(fabric, netloc_fabric_find_port_by_guid(fabric, guid));
}

const struct netloc_port *netloc_fabric_find_port_by_guid(const struct netloc_fabric *fabric,
							  uint64_t guid)
{
	return nli_port_handle(fabric, nli_find_port(nli_or_blank(fabric), guid));
}

const struct netloc_port *netloc_fabric_find_port_by_lid(const struct netloc_fabric *fabric,
							 unsigned lid)
{
	return nli_port_handle(fabric, nli_find_lid(nli_or_blank(fabric), lid));
}

const char *netloc_fabric_name(const struct netloc_fabric *fabric)
{
	return fabric ? nli_fabric_name(fabric) : NULL;
}

int64_t netloc_fabric_time(const struct netloc_fabric *fabric)
{
	return nli_summary(nli_or_blank(fabric))->time;
}

const char *netloc_fabric_provenance(const struct netloc_fabric *fabric, const char *key)
{
	return key ? nli_provenance(nli_or_blank(fabric), key) : NULL;
}

const char *netloc_fabric_meta(const struct netloc_fabric *fabric, const char *key)
{
	return key ? nli_note(nli_or_blank(fabric), key, true) : NULL;
}

const char *netloc_fabric_gap(const struct netloc_fabric *fabric, size_t nth)
{
	const struct nli_gap *gaps = nli_items(nli_or_blank(fabric), NLI_SECTION_GAPS);

	if (nth >= nli_count(nli_or_blank(fabric), NLI_SECTION_GAPS))
		return NULL;
	return nli_string(fabric, gaps[nth].message);
}

static int get_attribute(const struct netloc_fabric *fabric, enum nli_owner owner, uint32_t index,
			 const char *name, char *text, size_t size)
{
	NLI_EACH_ATTRIBUTE(owner, def) {
		struct nli_word room;
		const char *value;

		if (!name || strcmp(name, def->name) != 0)
			continue;
		value = nli_attribute_format(nli_or_blank(fabric), def, index, NLI_TYPE_REPORT,
					     &room);
		return *value ? snprintf(text, size, "%s", value) : -ENODATA;
	}
	return -ENOENT;
}

int netloc_fabric_attribute(const struct netloc_fabric *fabric, const char *name, char *text,
			    size_t size)
{
	return get_attribute(fabric, NLI_OF_FABRIC, 0, name, text, size);
}

int netloc_node_attribute(const struct netloc_fabric *fabric, const struct netloc_node *node,
			  const char *name, char *text, size_t size)
{
	return get_attribute(fabric, NLI_OF_NODE, nli_node_index(fabric, node), name, text, size);
}

int netloc_port_attribute(const struct netloc_fabric *fabric, const struct netloc_port *port,
			  const char *name, char *text, size_t size)
{
	return get_attribute(fabric, NLI_OF_PORT, nli_port_index(fabric, port), name, text, size);
}

int netloc_port_counter(const struct netloc_fabric *fabric, const struct netloc_port *port,
			const char *name, uint64_t *value)
{
	const struct nli_counters *counters =
		nli_find_counters(nli_or_blank(fabric), nli_port_index(fabric, port));

	for (enum nli_counter i = 0; name && i < NLI_COUNTERS; i++) {
		if (strcmp(name, nli_counter_names[i]) != 0)
			continue;
		if (!counters || !nli_has_counter(counters->known, i))
			return -ENODATA;
		*value = counters->values[i];
		return nli_has_counter(counters->saturated, i);
	}
	return -ENOENT;
}
