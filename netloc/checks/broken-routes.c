/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * unreachable, routing-loop and wrong-destination: broken routes, by the table entry at fault.
 * Many entries of one switch, for one destination or to one dead port make one finding.
 */
#include <stdlib.h>

#include "netloc/checks/all-routes.h"

#define ENTRIES_APART_MAX 8

/* The table entries that one finding covers. All zero is empty. */
struct entries {
	struct nli_finding *finding;
	uint32_t count;
};

struct switch_faults {
	struct entries of_status[NLI_ROUTE_STATUSES]; /* if it has many bad entries */
	struct entries of_dead_port[NLI_PORT_MAX + 1];
	struct nli_finding *present; /* for the present LID, if its routes end here */
};

struct search {
	struct nli_check *check;
	struct nli_lid_routes *to_lid;
	struct switch_faults *switches;
	struct entries
		of_destination[NLI_ROUTE_STATUSES]; /* the present one, if many switches fail it */
	uint32_t lid_faults; /* the switches at which the present LID's routes break */
};

static void describe_entry(const struct nli_lid_routes *to_lid, const struct nli_lid_hop *hop,
			   struct nli_finding *finding, const char *subject)
{
	const struct netloc_fabric *fabric = to_lid->routing.fabric;
	const char *name = nli_node_name(fabric, hop->node);
	uint32_t arrival = nli_port(fabric, hop->out)->peer;
	struct nli_path target =
		nli_path("%s (LID %u)", nli_port_label(fabric, to_lid->routing.to).text,
			 to_lid->routing.lid);
	struct nli_label out = nli_port_label(fabric, hop->out);

	if (hop->status == NETLOC_ROUTE_LINK_DOWN) {
		nli_finding_append(finding, "%s has no link, but gets the packets for %s", subject,
				   target.text);
	} else if (hop->status == NETLOC_ROUTE_UNREACHABLE) {
		nli_finding_append(finding, "%s has no route to %s", name, target.text);
	} else if (hop->status == NETLOC_ROUTE_WRONG_DESTINATION) {
		nli_finding_append(
			finding, "%s delivers packets for %s to %s", out.text, target.text,
			arrival == NLI_NONE ? "itself" : nli_port_label(fabric, arrival).text);
	} else {
		nli_finding_append(finding, "%s sends packets for %s round a loop: %s", out.text,
				   target.text, out.text);
		for (uint32_t at = hop->next; &to_lid->hops[at] != hop; at = to_lid->hops[at].next)
			nli_finding_append(finding, " -> %s",
					   nli_port_label(fabric, to_lid->hops[at].out).text);
		nli_finding_append(finding, " -> %s", name);
	}
}

/* The first entry makes the finding. */
static struct nli_finding *add_entry(const struct search *search, struct entries *entries,
				     const struct nli_lid_hop *hop, const char *subject)
{
	uint32_t port = hop->out == NLI_NONE ? hop->record->first_port : hop->out;

	if (!entries->count++) {
		entries->finding = nli_finding_add(
			search->check, nli_broken_route_kind(hop->status), port, subject);
		describe_entry(search->to_lid, hop, entries->finding, subject);
	}
	return entries->finding;
}

/* The finding for a switch's bad entry for the present LID. */
static struct nli_finding *find_finding(struct search *search, uint32_t at)
{
	const struct netloc_fabric *fabric = search->check->fabric;
	const struct nli_routing *routing = &search->to_lid->routing;
	const struct nli_lid_hop *hop = &search->to_lid->hops[at];
	struct nli_finding *const *explanations = search->check->port_findings;
	uint32_t bad_entries = search->check->routes->bad_entries[at];
	const char *name = nli_node_name(fabric, hop->node);

	if (explanations[routing->to])
		return explanations[routing->to];
	if (hop->status == NETLOC_ROUTE_LINK_DOWN) {
		unsigned number;

		if (hop->out != NLI_NONE && explanations[hop->out])
			return explanations[hop->out];
		/* The switch may have no port of that number. */
		nli_next_hop(routing, hop->record, &number);
		return add_entry(search, &search->switches[at].of_dead_port[number], hop,
				 nli_path("%s:%u", name, number).text);
	}
	if (bad_entries > ENTRIES_APART_MAX && bad_entries >= search->lid_faults)
		return add_entry(search, &search->switches[at].of_status[hop->status], hop, name);
	if (search->lid_faults > ENTRIES_APART_MAX)
		return add_entry(search, &search->of_destination[hop->status], hop,
				 nli_port_label(fabric, routing->to).text);
	return add_entry(search, &(struct entries){ 0 }, hop,
			 nli_path("%s %s", name, nli_port_label(fabric, routing->to).text).text);
}

/* Add the broken routes that start at a switch to the finding for where they end. */
static void add_routes(const struct search *search, const struct nli_lid_hop *hop, uint32_t to)
{
	struct nli_finding *finding = search->switches[hop->last].present;

	finding->routes += hop->starting;
	finding->severity = NLI_SEVERITY_ERROR;
	/* Everyone loses a host that is cut off, so naming them would say nothing. */
	if (finding != search->check->port_findings[to])
		nli_hostset_add_attached(&finding->hosts, hop->node);
	nli_hostset_add_port(&finding->hosts, to);
}

static void check_lid(struct search *search, uint32_t to, unsigned lid)
{
	struct nli_lid_routes *to_lid = search->to_lid;

	nli_lid_routes_follow(to_lid, to, lid);
	search->lid_faults = 0;
	for (uint32_t i = 0; i < to_lid->order_count; i++) {
		const struct nli_lid_hop *hop = &to_lid->hops[to_lid->order[i]];

		search->lid_faults += hop->last == to_lid->order[i] && nli_is_broken(hop);
	}
	for (uint32_t i = 0; i < to_lid->order_count; i++) {
		uint32_t at = to_lid->order[i];
		const struct nli_lid_hop *hop = &to_lid->hops[at];

		if (!nli_is_broken(hop))
			continue;
		if (hop->last == at)
			search->switches[at].present = find_finding(
				search, nli_all_routes_faulty_switch(search->check->routes, at));
		if (hop->starting)
			add_routes(search, hop, to);
	}
}

/* End the messages of those findings that cover several entries, and empty the entries. */
static void finish(struct entries *all, size_t count, const char *preposition, const char *noun)
{
	for (struct entries *entries = all; entries < all + count; entries++) {
		if (entries->count > 1)
			nli_finding_append(entries->finding, "; likewise %s %s", preposition,
					   nli_counted(entries->count - 1, noun).text);
		entries->count = 0;
	}
}

void nli_check_broken_routes(struct nli_check *check)
{
	struct search search = { check, .to_lid = &check->routes->to_lid };

	if (!check->routes->broken.count)
		return;
	search.switches = NLI_CHECK_NEW(check, struct switch_faults, search.to_lid->switch_count);
	if (!search.switches)
		return;
	NLI_EACH(to, &check->routes->broken) {
		const struct nli_port *port = nli_port(check->fabric, *to);

		for (unsigned i = 0; i < nli_port_lid_count(port); i++)
			check_lid(&search, *to, port->lid + i);
		finish(search.of_destination, NLI_ROUTE_STATUSES, "in", "more table");
	}
	for (uint32_t at = 0; at < search.to_lid->switch_count; at++) {
		finish(search.switches[at].of_status, NLI_ROUTE_STATUSES, "for", "more LID");
		finish(search.switches[at].of_dead_port, NLI_PORT_MAX + 1, "for", "more LID");
	}
}
