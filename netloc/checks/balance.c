/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * unbalanced. An uplink's fair share is of the destinations to which it lies on a shortest path,
 * so one that reaches only part of the fabric is not expected to carry as much as the others.
 */

#include "netloc/checks/all-routes.h"
#include "netloc/model/planes.h"

/* A few destinations cannot be spread evenly. */
#define EXCESS_FACTOR 1.75
#define EXCESS_LIDS 4
/* A subnet manager may fill an uplink that reaches little, to even out all of them. */
#define EXCESS_OVER_MEAN 1.25

/* A subnet manager may spare a slow uplink on purpose, so all must have one rate. */
static void check_switch(struct nli_check *check, uint32_t node)
{
	const struct netloc_fabric *fabric = check->fabric;
	const struct nli_port_usage *usage = check->routes->usage;
	uint32_t worst = NLI_NONE, idle = 0, uplinks = 0, lids = 0;
	struct nli_finding *finding;

	NLI_EACH_PORT(fabric, node, port) {
		if (!usage[port].is_uplink)
			continue;
		if (uplinks++ && nli_cable_mbps(fabric, port) != nli_cable_mbps(fabric, worst))
			return;
		idle += !usage[port].lids;
		lids += usage[port].lids;
		if (worst == NLI_NONE || (float)usage[port].lids - usage[port].fair_lids >
						 (float)usage[worst].lids - usage[worst].fair_lids)
			worst = port;
	}
	if (worst == NLI_NONE || usage[worst].lids < EXCESS_FACTOR * usage[worst].fair_lids ||
	    (float)usage[worst].lids < usage[worst].fair_lids + EXCESS_LIDS ||
	    usage[worst].lids < EXCESS_OVER_MEAN * lids / uplinks)
		return;
	finding = nli_finding_add(check, NLI_UNBALANCED, worst, nli_node_name(fabric, node));
	nli_finding_append(finding, "%s carries %u destinations, where its share is %.0f",
			   nli_port_label(fabric, worst).text, usage[worst].lids,
			   usage[worst].fair_lids);
	if (idle)
		nli_finding_append(finding, "; idle uplinks: %u of %u", idle, uplinks);
	finding->routes = check->port_routes[worst];
	nli_finding_add_hosts_below(finding, node);
}

void nli_check_balance(struct nli_check *check)
{
	/* The static ports then carry little. With planes, each is judged by itself. */
	if (nli_is_adaptive(check->fabric) || nli_has_planes(check->fabric))
		return;
	/* Routes around what is missing are uneven, and that is the thing to mend. */
	NLI_EACH(finding, &check->findings)
		check->defers_balance |= (*finding)->kind == NLI_MISSING_SWITCH ||
					 (*finding)->kind == NLI_MISSING_CABLE ||
					 (*finding)->kind == NLI_MISCABLED;
	if (check->defers_balance)
		return;
	NLI_EACH_NODE(check->fabric, node)
		check_switch(check, node);
}
