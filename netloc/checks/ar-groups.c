/* SPDX-License-Identifier: BSD-3-Clause */
/* Broken paths that only adaptive routing takes. Those that break alike at a switch are one
 * finding. */
#include "netloc/checks/ar-groups.h"

#include <stdlib.h>

#include "netloc/query/adaptive-paths.h"

struct fault {
	struct nli_finding *finding;
	uint32_t lids;
	unsigned last_lid;
};

struct switch_faults {
	struct fault of_status[NLI_ROUTE_STATUSES];
	struct nli_port_set dead; /* without a link, in groups that have others */
};

struct nli_group_search {
	struct nli_check *check;
	struct nli_port_usage *usage;
	struct nli_adaptive_paths paths;
	struct switch_faults *switches; /* per node */
};

struct nli_group_search *nli_group_search_new(struct nli_check *check, struct nli_port_usage *usage)
{
	struct nli_group_search *search = NLI_CHECK_NEW(check, struct nli_group_search, 1);

	if (!search)
		return NULL;
	search->check = check;
	search->usage = usage;
	search->switches =
		NLI_CHECK_NEW(check, struct switch_faults, nli_node_count(check->fabric));
	if (!nli_adaptive_paths_init(&search->paths, check->fabric) && search->switches)
		return search;
	nli_adaptive_paths_release(&search->paths);
	return NULL;
}

void nli_group_search_aim(struct nli_group_search *search, uint32_t to, unsigned lid)
{
	nli_adaptive_paths_aim(&search->paths, to, lid);
}

/* Of a broken path, the switch to look at: the last that chose another port than its static one. */
static const struct nli_hop *find_turn(const struct nli_route *route, unsigned lid)
{
	for (unsigned i = route->hop_count; i--;)
		if (route->hops[i].out_port !=
		    nli_table_entry(route->fabric, nli_node(route->fabric, route->hops[i].node),
				    lid))
			return &route->hops[i];
	return &route->hops[route->hop_count - 1];
}

static void report_path(struct nli_group_search *search, const struct nli_lid_hop *leaf)
{
	const struct netloc_fabric *fabric = search->check->fabric;
	const struct nli_routing *routing = &search->paths.routing;
	const struct nli_hop *turn;
	struct nli_route route;
	struct fault *fault;

	nli_adaptive_paths_route(&search->paths, leaf->record->first_port, &route);
	turn = find_turn(&route, routing->lid);
	fault = &search->switches[turn->node].of_status[route.status];
	if (!fault->finding) {
		const char *name = nli_node_name(fabric, turn->node);
		uint32_t port = nli_node_port(nli_node(fabric, turn->node), turn->out_port);

		fault->finding = nli_finding_add(search->check, nli_broken_route_kind(route.status),
						 port, nli_path("%s adaptive", name).text);
		nli_finding_append(
			fault->finding,
			"%s:%u is in the adaptive-routing group for %s (LID %u), but a path by it ends at %s, where %s",
			name, turn->out_port, nli_port_label(fabric, routing->to).text,
			routing->lid,
			nli_node_label(fabric, nli_port(fabric, route.last_port)->node).text,
			nli_route_reasons[route.status]);
	}
	fault->lids += fault->last_lid != routing->lid;
	fault->last_lid = routing->lid;
	fault->finding->routes += leaf->starting;
	nli_hostset_add_attached(&fault->finding->hosts, leaf->node);
	nli_hostset_add_port(&fault->finding->hosts, routing->to);
}

enum netloc_route_status nli_group_search_follow(struct nli_group_search *search,
						 const struct nli_lid_hop *leaf)
{
	enum netloc_route_status status =
		nli_adaptive_paths_follow(&search->paths, leaf->node)->status;

	if (status != NETLOC_ROUTE_OK && status != NETLOC_ROUTE_NO_TABLE)
		report_path(search, leaf);
	return status;
}

void nli_group_search_end_lid(struct nli_group_search *search)
{
	const struct nli_adaptive_paths *paths = &search->paths;

	for (uint32_t i = 0; i < paths->count; i++) {
		uint32_t node = paths->order[i];
		const struct nli_node *record = nli_node(search->check->fabric, node);
		const struct nli_path_step *step = &paths->steps[node];

		if (step->status != NETLOC_ROUTE_OK)
			continue;
		nli_port_set_join(&search->switches[node].dead, &step->dead);
		/* Only a cable between two switches can be part of a credit loop. */
		if (step->length <= 2)
			continue;
		NLI_EACH_NUMBER(&step->ports, number) {
			uint32_t out = nli_node_port(record, number);
			uint32_t next = nli_next_switch(search->check->fabric, out);

			if (next != NLI_NONE)
				nli_port_set_join(&search->usage[out].next_ports,
						  &paths->steps[next].ports);
		}
	}
}

/* A switch passes over such a port, but the subnet manager has not noticed that it is down. */
static void report_dead(const struct nli_group_search *search, uint32_t node, unsigned number)
{
	struct nli_check *check = search->check;
	uint32_t port = nli_node_port(nli_node(check->fabric, node), number);
	struct nli_path name = nli_path("%s:%u", nli_node_name(check->fabric, node), number);
	struct nli_finding *finding;

	if (port != NLI_NONE && (check->port_findings[port] || check->port_routes[port]))
		return;
	finding = nli_finding_add(check, NLI_UNREACHABLE, port,
				  nli_path("%s adaptive", name.text).text);
	finding->severity = NLI_SEVERITY_WARNING;
	finding->routes = NLI_ROUTES_UNKNOWN;
	nli_finding_append(finding, "%s has no link, but is in an adaptive-routing group",
			   name.text);
	nli_finding_add_hosts_below(finding, node);
}

void nli_group_search_finish(struct nli_group_search *search)
{
	if (!search)
		return;
	NLI_EACH_NODE(search->check->fabric, node) {
		const struct switch_faults *faults = &search->switches[node];

		for (const struct fault *fault = faults->of_status;
		     fault < faults->of_status + NLI_ROUTE_STATUSES; fault++)
			if (fault->lids > 1)
				nli_finding_append(fault->finding, "; likewise for %s",
						   nli_counted(fault->lids - 1, "more LID").text);
		NLI_EACH_NUMBER(&faults->dead, number)
			report_dead(search, node, number);
	}
	nli_adaptive_paths_release(&search->paths);
}
