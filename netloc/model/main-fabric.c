/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/model/main-fabric.h"

static uint64_t rank_of_mbps(uint64_t usual_mbps)
{
	return (NLI_MIN(usual_mbps, INT32_MAX) + 1) << 32;
}

uint64_t nli_fabric_rank(const struct netloc_fabric *fabric)
{
	return rank_of_mbps(nli_summary(fabric)->usual_host_mbps);
}

uint64_t nli_ports_rank(const struct netloc_fabric *fabric, const uint32_t *ports, unsigned count)
{
	bool is_on_switch = false;
	uint64_t mbps = 0, cables = 0, own;

	for (unsigned i = 0; i < count; i++) {
		uint32_t peer = nli_peer_node(fabric, ports[i]);

		if (peer == NLI_NONE)
			continue;
		cables++;
		mbps += nli_cable_mbps(fabric, ports[i]);
		is_on_switch |= nli_is_switch(fabric, peer);
	}
	/* A cable of unknown rate still counts for something, and so does being there at all. */
	own = NLI_MIN(mbps + cables + 1, UINT32_MAX);
	if (!is_on_switch)
		return own;
	/* Where no host has a name, nothing tells what is usual but this one. */
	if (!nli_summary(fabric)->usual_host_mbps)
		return rank_of_mbps(mbps) + own;
	return nli_fabric_rank(fabric) + own;
}

uint64_t nli_host_rank(const struct netloc_fabric *fabric, uint32_t host)
{
	uint32_t ports[NLI_OWN_PORTS_MAX];
	unsigned count = NLI_MIN(nli_host(fabric, host)->port_count, NLI_OWN_PORTS_MAX);

	for (unsigned i = 0; i < count; i++)
		ports[i] = nli_host_port(fabric, host, i);
	return host == NLI_NONE ? 0 : nli_ports_rank(fabric, ports, count);
}
