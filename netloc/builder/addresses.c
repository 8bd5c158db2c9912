/* SPDX-License-Identifier: BSD-3-Clause */
/* The indexes that find a port by its GUID or its LID. */
#include "netloc/builder/draft.h"

static int compare_guids(const void *a, const void *b, void *draft)
{
	const struct nli_port *ports = ((const struct nli_draft *)draft)->ports;
	uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;

	return ports[i].guid != ports[j].guid ? NLI_ORDER(ports[i].guid, ports[j].guid)
					      : NLI_ORDER(i, j);
}

/* One past a port's last LID; 0 without one. */
static unsigned lids_end(const struct nli_port *port)
{
	return port->lid ? NLI_MIN(port->lid + nli_port_lid_count(port), NLI_LID_MAX + 1) : 0;
}

void nli_draft_addresses(struct nli_draft *draft)
{
	for (uint32_t i = 0; i < draft->port_count; i++)
		draft->lid_count = NLI_MAX(draft->lid_count, lids_end(&draft->ports[i]));
	draft->port_of_lid = nli_draft_filled(draft, draft->lid_count, NLI_NONE);
	draft->ports_by_guid = NLI_BUILDER_NEW(draft->builder, uint32_t, draft->port_count);
	if (!draft->port_of_lid || !draft->ports_by_guid)
		return;
	for (uint32_t i = 0; i < draft->port_count; i++) {
		if (draft->ports[i].guid)
			draft->ports_by_guid[draft->guid_count++] = i;
		/* Where two ports claim one LID, the first has it. */
		for (unsigned lid = draft->ports[i].lid; lid < lids_end(&draft->ports[i]); lid++)
			draft->port_of_lid[lid] = NLI_MIN(draft->port_of_lid[lid], i);
	}
	nli_sort(draft->ports_by_guid, draft->guid_count, sizeof(uint32_t), compare_guids, draft);
}

uint32_t nli_draft_find_port(const struct nli_draft *draft, uint64_t port_guid)
{
	uint32_t low = 0, high = draft->guid_count;

	while (low < high) {
		uint32_t middle = low + (high - low) / 2, port = draft->ports_by_guid[middle];

		if (draft->ports[port].guid == port_guid)
			return port;
		if (draft->ports[port].guid < port_guid)
			low = middle + 1;
		else
			high = middle;
	}
	return NLI_NONE;
}
