/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * unbalanced. An uplink's fair share is of the destinations to which it lies on a shortest path,
 * so one that reaches only part of the fabric is not expected to carry as much as the others.
 */
#include <stdlib.h>

#include "netloc/checks/steps.h"
#include "netloc/query/distance.h"

/* A few destinations cannot be spread evenly. */
#define EXCESS_FACTOR 1.75
#define EXCESS_LIDS 4
/* A subnet manager may fill an uplink that reaches little, to even out all of them. */
#define EXCESS_OVER_MEAN 1.25

struct load {
	uint32_t lids;
	float fair_lids;
	bool is_uplink;
};

struct nli_balance {
	struct nli_check *check;
	struct nli_distances distances;
	struct load *loads; /* per port */
	uint32_t *pending; /* per node: the LIDs of the present leaf that it sends upward */
	uint32_t leaf_port; /* a host's port on that leaf, or NLI_NONE */
};

struct nli_balance *nli_balance_begin(struct nli_check *check)
{
	const struct netloc_fabric *fabric = check->fabric;
	struct nli_balance *balance = nli_check_memory(check, malloc(sizeof(*balance)));

	if (!balance)
		return NULL;
	*balance = (struct nli_balance){
		.check = check,
		.leaf_port = NLI_NONE,
		.loads = nli_check_memory(
			check, NLI_NEW(struct load, nli_count(fabric, NLI_SECTION_PORTS))),
		.pending = nli_check_memory(
			check, NLI_NEW(uint32_t, nli_count(fabric, NLI_SECTION_NODES))),
	};
	check->failed |= nli_distances_init(&balance->distances, fabric) < 0;
	for (uint32_t port = 0; balance->loads && port < nli_count(fabric, NLI_SECTION_PORTS);
	     port++)
		balance->loads[port].is_uplink =
			nli_is_uplink(fabric, port) && nli_next_switch(fabric, port) != NLI_NONE;
	return balance;
}

static void share_out(struct nli_balance *balance, uint32_t node)
{
	const struct netloc_fabric *fabric = balance->check->fabric;
	const uint32_t *depth = balance->distances.depth;
	uint32_t ways[NLI_PORT_MAX], count = 0, nearest = NLI_NONE;

	NLI_EACH_PORT(fabric, node, port) {
		if (!balance->loads[port].is_uplink ||
		    depth[nli_next_switch(fabric, port)] > nearest)
			continue;
		count = depth[nli_next_switch(fabric, port)] < nearest ? 0 : count;
		nearest = depth[nli_next_switch(fabric, port)];
		ways[count++] = port;
	}
	for (uint32_t i = 0; i < count; i++)
		balance->loads[ways[i]].fair_lids += (float)balance->pending[node] / (float)count;
	balance->pending[node] = 0;
}

static void leave_leaf(struct nli_balance *balance)
{
	if (balance->leaf_port == NLI_NONE)
		return;
	nli_distances_from_port(&balance->distances, balance->leaf_port);
	for (uint32_t i = 0; i < balance->distances.count; i++)
		if (balance->pending[balance->distances.queue[i]])
			share_out(balance, balance->distances.queue[i]);
}

void nli_balance_note(struct nli_balance *balance, const struct nli_lid_routes *sweep, uint32_t to)
{
	if (nli_summary(sweep->fabric)->tiers < 2)
		return;
	if (nli_peer_node(sweep->fabric, to) != nli_peer_node(sweep->fabric, balance->leaf_port))
		leave_leaf(balance);
	balance->leaf_port = to;
	for (uint32_t i = 0; i < sweep->order_count; i++) {
		const struct nli_lid_hop *step = &sweep->steps[sweep->order[i]];

		if (step->status == NETLOC_ROUTE_OK && balance->loads[step->out].is_uplink) {
			balance->loads[step->out].lids++;
			balance->pending[step->node]++;
		}
	}
}

/* A subnet manager may spare a slow uplink on purpose, so all must have one rate. */
static void judge(const struct nli_balance *balance, uint32_t node)
{
	struct nli_check *check = balance->check;
	const struct netloc_fabric *fabric = check->fabric;
	const struct load *loads = balance->loads;
	uint32_t worst = NLI_NONE, idle = 0, uplinks = 0, lids = 0;
	struct nli_finding *finding;

	NLI_EACH_PORT(fabric, node, port) {
		if (!loads[port].is_uplink)
			continue;
		if (uplinks++ && nli_cable_mbps(fabric, port) != nli_cable_mbps(fabric, worst))
			return;
		idle += !loads[port].lids;
		lids += loads[port].lids;
		if (worst == NLI_NONE || (float)loads[port].lids - loads[port].fair_lids >
						 (float)loads[worst].lids - loads[worst].fair_lids)
			worst = port;
	}
	if (worst == NLI_NONE || loads[worst].lids < EXCESS_FACTOR * loads[worst].fair_lids ||
	    (float)loads[worst].lids < loads[worst].fair_lids + EXCESS_LIDS ||
	    loads[worst].lids < EXCESS_OVER_MEAN * lids / uplinks)
		return;
	finding = nli_finding_add(check, NLI_UNBALANCED, NLI_SEVERITY_WARNING, worst,
				  nli_node_name(fabric, node));
	if (!finding)
		return;
	nli_finding_append(check, finding, "%s carries %u destinations, where its share is %.0f",
			   nli_port_label(fabric, worst).text, loads[worst].lids,
			   loads[worst].fair_lids);
	if (idle)
		nli_finding_append(check, finding, "; idle uplinks: %u of %u", idle, uplinks);
	finding->routes = check->port_routes[worst];
	nli_finding_add_hosts_below(check, finding, node);
}

void nli_balance_end(struct nli_balance *balance)
{
	if (!balance)
		return;
	if (!balance->check->failed)
		leave_leaf(balance);
	for (uint32_t node = 0;
	     node < nli_count(balance->check->fabric, NLI_SECTION_NODES) && !balance->check->failed;
	     node++)
		judge(balance, node);
	nli_distances_release(&balance->distances);
	free(balance->loads);
	free(balance->pending);
	free(balance);
}
