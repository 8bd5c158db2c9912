/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/library/handles.h"
#include "netloc/model/route.h"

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
