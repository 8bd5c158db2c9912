/* SPDX-License-Identifier: BSD-3-Clause */
/* Subnet managers: SMInfo from each port that says that it runs one. */
#include "netloc/ib/query.h"
#include "netloc/ib/scan.h"

/* In PortInfo:CapabilityMask. */
#define CAPABILITY_IS_SM 0x2

static unsigned runs_manager(const struct nli_seen_port *port)
{
	return nli_is_end_port(port) && port->has_info &&
	       nli_field(port->info, IB_PORT_CAPMASK_F) & CAPABILITY_IS_SM;
}

/* The window has already wiped the SM_Key. */
static void take_sm_info(struct nli_scan *scan, struct nli_seen_port *port, const uint8_t *info)
{
	unsigned state = NLI_SM_NOT_ACTIVE + nli_field(info, IB_SMINFO_STATE_F);

	(void)scan;
	if (state > NLI_SM_MASTER)
		return;
	port->sm_state = (uint8_t)state;
	port->sm_priority = (uint8_t)nli_field(info, IB_SMINFO_PRIO_F);
}

int nli_scan_managers(struct nli_scan *scan)
{
	static const struct nli_query query = {
		.what = "the subnet managers",
		.attribute = IB_ATTR_SMINFO,
		.count_blocks = runs_manager,
		.take = take_sm_info,
	};

	return nli_query_run(scan, &query);
}

/* An adapter's planes are one port with one manager, which may answer on only some of them. */
static const struct nli_seen_port *speaker_for(const struct nli_seen_port *port)
{
	const struct nli_seen_node *node = port->node;
	const struct nli_seen_port *best = NULL;

	if (!nli_is_multi_plane(node))
		return port;
	for (const struct nli_seen_port *plane = node->ports + node->port_count;
	     plane > node->ports; plane--)
		if (runs_manager(plane) && (!best || plane->sm_state || !best->sm_state))
			best = plane;
	return best;
}

static void add_manager(struct nli_scan *scan, const struct nli_seen_port *port)
{
	struct nli_port_fact fact = { .node_guid = port->node->guid, .number = port->number };

	nli_builder_set(scan->builder, &fact, NLI_ATTRIBUTE(SM_STATE),
			port->sm_state ? port->sm_state : NLI_SM_NO_ANSWER);
	if (port->sm_state)
		nli_builder_set(scan->builder, &fact, NLI_ATTRIBUTE(SM_PRIORITY),
				port->sm_priority);
}

void nli_scan_add_managers(struct nli_scan *scan)
{
	bool saw_every_port = true;
	unsigned count = 0;

	NLI_EACH(node, &scan->nodes)
		for (unsigned number = 0; number <= (*node)->port_count; number++) {
			const struct nli_seen_port *port = &(*node)->ports[number];

			if ((nli_port_is_on_fabric(port) && !port->has_info) ||
			    nli_is_missing(scan, port, NLI_SMP_PEER))
				saw_every_port = false;
			if (runs_manager(port) && speaker_for(port) == port) {
				add_manager(scan, port);
				count++;
			}
		}
	/* The only manager may be just where the scan could not see. */
	if (count || saw_every_port)
		nli_builder_set(scan->builder, NULL, NLI_ATTRIBUTE(MANAGERS), count);
}
