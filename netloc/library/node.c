/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/library/handles.h"
#include "netloc/model/route.h"

static const enum netloc_node_kind kinds[NLI_KINDS] = {
	[NLI_KIND_ADAPTER] = NETLOC_NODE_ADAPTER,
	[NLI_KIND_SWITCH] = NETLOC_NODE_SWITCH,
	[NLI_KIND_ROUTER] = NETLOC_NODE_ROUTER,
	[NLI_KIND_AGGREGATION] = NETLOC_NODE_AGGREGATION,
};

enum netloc_node_kind netloc_node_kind(const struct netloc_fabric *fabric,
				       const struct netloc_node *node)
{
	unsigned kind = nli_node_record(fabric, node)->kind;

	return kind < NLI_KINDS ? kinds[kind] : NETLOC_NODE_UNKNOWN;
}

const char *netloc_node_name(const struct netloc_fabric *fabric, const struct netloc_node *node)
{
	return nli_string_or_null(fabric, nli_node_record(fabric, node)->name);
}

const char *netloc_node_device(const struct netloc_fabric *fabric, const struct netloc_node *node)
{
	return nli_string_or_null(fabric, nli_node_record(fabric, node)->device);
}

const char *netloc_node_description(const struct netloc_fabric *fabric,
				    const struct netloc_node *node)
{
	return nli_string_or_null(fabric, nli_node_record(fabric, node)->description);
}

uint64_t netloc_node_guid(const struct netloc_fabric *fabric, const struct netloc_node *node)
{
	return nli_node_record(fabric, node)->guid;
}

const struct netloc_host *netloc_node_host(const struct netloc_fabric *fabric,
					   const struct netloc_node *node)
{
	return nli_host_handle(fabric, nli_node_record(fabric, node)->host);
}

int netloc_node_tier(const struct netloc_fabric *fabric, const struct netloc_node *node)
{
	unsigned tier = nli_node_record(fabric, node)->tier;

	return tier == NLI_NO_TIER ? -1 : (int)tier;
}

int netloc_node_table_entry(const struct netloc_fabric *fabric, const struct netloc_node *node,
			    unsigned lid)
{
	unsigned entry = nli_table_entry(nli_or_blank(fabric), nli_node_record(fabric, node), lid);

	if (entry == NLI_ENTRY_NOT_READ)
		return -ENODATA;
	return entry == NLI_ENTRY_NO_ROUTE ? -EHOSTUNREACH : (int)entry;
}

const struct netloc_port *netloc_node_find_port(const struct netloc_fabric *fabric,
						const struct netloc_node *node, unsigned number)
{
	const struct netloc_port *port =
		nli_port_handle(fabric, nli_node_port(nli_node_record(fabric, node), number));

	return nli_port_record(fabric, port)->known ? port : NULL;
}

const struct netloc_port *netloc_node_next_port(const struct netloc_fabric *fabric,
						const struct netloc_node *node,
						const struct netloc_port *previous)
{
	for (unsigned number = 0; number <= nli_node_record(fabric, node)->last_port; number++) {
		const struct netloc_port *port = netloc_node_find_port(fabric, node, number);

		if ((uintptr_t)port > (uintptr_t)previous)
			return port;
	}
	return NULL;
}

const struct netloc_host *netloc_node_next_host(const struct netloc_fabric *fabric,
						const struct netloc_node *node,
						const struct netloc_host *previous)
{
	uint32_t last = nli_host_index(fabric, previous), next = NLI_NONE;

	fabric = nli_or_blank(fabric);
	NLI_EACH_PORT(fabric, nli_node_index(fabric, node), port) {
		uint32_t host = nli_node(fabric, nli_peer_node(fabric, port))->host;

		if (!previous || host > last)
			next = NLI_MIN(next, host);
	}
	return nli_host_handle(fabric, next);
}

const struct netloc_node *netloc_port_node(const struct netloc_fabric *fabric,
					   const struct netloc_port *port)
{
	return nli_node_handle(fabric, nli_port_record(fabric, port)->node);
}

const struct netloc_port *netloc_port_peer(const struct netloc_fabric *fabric,
					   const struct netloc_port *port)
{
	return nli_port_handle(fabric, nli_port_record(fabric, port)->peer);
}

int netloc_port_number(const struct netloc_fabric *fabric, const struct netloc_port *port)
{
	if (nli_port_index(fabric, port) == NLI_NONE)
		return -1;
	return nli_port_record(fabric, port)->number;
}

uint64_t netloc_port_guid(const struct netloc_fabric *fabric, const struct netloc_port *port)
{
	return nli_port_record(fabric, port)->guid;
}

unsigned netloc_port_lid(const struct netloc_fabric *fabric, const struct netloc_port *port)
{
	return nli_port_record(fabric, port)->lid;
}

int netloc_port_lmc(const struct netloc_fabric *fabric, const struct netloc_port *port)
{
	return nli_port_lmc(nli_port_record(fabric, port));
}

int netloc_port_rail(const struct netloc_fabric *fabric, const struct netloc_port *port)
{
	unsigned rail = nli_port_record(fabric, port)->rail;

	return rail == NLI_NO_RAIL ? -1 : (int)rail;
}

bool netloc_port_is_active(const struct netloc_fabric *fabric, const struct netloc_port *port)
{
	return nli_carries_data(nli_port_record(fabric, port));
}

uint32_t netloc_port_rate_mbps(const struct netloc_fabric *fabric, const struct netloc_port *port)
{
	if (!netloc_port_peer(fabric, port))
		return 0;
	return nli_cable_mbps(fabric, nli_port_index(fabric, port));
}
