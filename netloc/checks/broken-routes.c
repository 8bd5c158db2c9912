/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * unreachable, routing-loop and wrong-destination: broken routes, by the table entry at fault.
 * Many entries of one switch, for one destination or to one dead port make one finding.
 */
#include <stdlib.h>
#include <string.h>

#include "netloc/checks/steps.h"
#include "netloc/query/distance.h"

#define ENTRIES_APART_MAX 8
#define STATUSES (NETLOC_ROUTE_WRONG_DESTINATION + 1)

/* A switch. */
struct suspect {
	uint32_t faults;
	uint32_t findings[STATUSES]; /* if it has many faults */
	uint32_t finding; /* for the present LID, if routes end at it */
};

/* The table entries that a finding covers. */
struct tally {
	uint32_t entries;
	bool is_of_switch; /* and not of one destination */
};

struct nli_broken_routes {
	struct nli_check *check;
	struct nli_lid_routes *sweep;
	struct nli_distances distances;
	uint32_t searched_from; /* the leaf of those distances */
	struct suspect *suspects;
	uint32_t *dead_ports; /* per switch and port number: its finding */

	NLI_ARRAY(uint32_t) victims;
	NLI_ARRAY(struct tally) tallies; /* per finding, from first_finding on */
	size_t first_finding;
};

/* One faulty entry. */
struct fault {
	uint32_t to;
	unsigned lid;
	const struct nli_lid_hop *step;
};

static const enum nli_finding_kind kinds[STATUSES] = {
	[NETLOC_ROUTE_UNREACHABLE] = NLI_UNREACHABLE,
	[NETLOC_ROUTE_LINK_DOWN] = NLI_UNREACHABLE,
	[NETLOC_ROUTE_LOOP] = NLI_ROUTING_LOOP,
	[NETLOC_ROUTE_WRONG_DESTINATION] = NLI_WRONG_DESTINATION,
};

struct nli_broken_routes *nli_broken_routes_begin(struct nli_check *check,
						  struct nli_lid_routes *sweep)
{
	struct nli_broken_routes *blame = nli_check_memory(check, calloc(1, sizeof(*blame)));

	if (!blame)
		return NULL;
	*blame = (struct nli_broken_routes){
		.check = check,
		.sweep = sweep,
		.searched_from = NLI_NONE,
		.suspects = nli_check_memory(check, NLI_NEW(struct suspect, sweep->switch_count)),
		.dead_ports = nli_check_memory(
			check, nli_indices_new((size_t)sweep->switch_count * (NLI_PORT_MAX + 1))),
	};
	check->failed |= nli_distances_init(&blame->distances, check->fabric) < 0;
	for (uint32_t at = 0; blame->suspects && at < sweep->switch_count; at++)
		for (int status = 0; status < STATUSES; status++)
			blame->suspects[at].findings[status] = NLI_NONE;
	return blame;
}

static bool ends_badly(const struct nli_lid_routes *sweep, uint32_t at)
{
	return sweep->steps[at].last == at && nli_is_broken(&sweep->steps[at]);
}

/* On a loop, it is the switch nearest to the destination, since that one sends it away again. */
static uint32_t find_culprit(struct nli_broken_routes *blame, uint32_t last, uint32_t to)
{
	const struct nli_lid_hop *steps = blame->sweep->steps;
	uint32_t leaf = nli_peer_node(blame->check->fabric, to), culprit = last;

	if (steps[last].status != NETLOC_ROUTE_LOOP)
		return last;
	if (blame->searched_from != leaf)
		nli_distances_from_port(&blame->distances, to);
	blame->searched_from = leaf;
	for (uint32_t at = steps[last].next; at != last; at = steps[at].next)
		if (blame->distances.depth[steps[at].node] <
		    blame->distances.depth[steps[culprit].node])
			culprit = at;
	return culprit;
}

void nli_broken_routes_note(struct nli_broken_routes *blame, uint32_t to)
{
	for (uint32_t i = 0; i < blame->sweep->order_count; i++) {
		uint32_t at = blame->sweep->order[i], *victim;

		if (!ends_badly(blame->sweep, at))
			continue;
		if (blame->sweep->steps[at].status != NETLOC_ROUTE_LINK_DOWN &&
		    blame->check->port_findings[to] == NLI_NONE)
			blame->suspects[find_culprit(blame, at, to)].faults++;
		if (blame->victims.count && blame->victims.items[blame->victims.count - 1] == to)
			continue;
		victim = nli_check_memory(blame->check, NLI_APPEND(&blame->victims));
		if (victim)
			*victim = to;
	}
}

static void describe_entry(const struct nli_broken_routes *blame, struct nli_finding *finding,
			   const struct fault *fault)
{
	struct nli_check *check = blame->check;
	const struct netloc_fabric *fabric = check->fabric;
	const struct nli_lid_hop *step = fault->step, *steps = blame->sweep->steps;
	uint32_t arrival = nli_port(fabric, step->out)->peer;
	struct nli_path target =
		nli_path("%s (LID %u)", nli_port_label(fabric, fault->to).text, fault->lid);
	struct nli_label place = nli_port_label(fabric, step->out);

	if (step->status == NETLOC_ROUTE_UNREACHABLE) {
		nli_finding_append(check, finding, "%s has no route to %s",
				   nli_node_name(fabric, step->node), target.text);
	} else if (step->status == NETLOC_ROUTE_WRONG_DESTINATION) {
		nli_finding_append(
			check, finding, "%s delivers packets for %s to %s", place.text, target.text,
			arrival == NLI_NONE ? "itself" : nli_port_label(fabric, arrival).text);
	} else {
		nli_finding_append(check, finding, "%s sends packets for %s round a loop: %s",
				   place.text, target.text, place.text);
		for (const struct nli_lid_hop *at = &steps[step->next]; at != step;
		     at = &steps[at->next])
			nli_finding_append(check, finding, " -> %s",
					   nli_port_label(fabric, at->out).text);
		nli_finding_append(check, finding, " -> %s", nli_node_name(fabric, step->node));
	}
}

/* Count an entry in the finding that `*slot` names, which is made for its first. */
static uint32_t file_under(struct nli_broken_routes *blame, uint32_t *slot,
			   const struct fault *fault, const char *subject, bool is_of_switch)
{
	const struct nli_lid_hop *step = fault->step;
	const struct nli_node *node = nli_node(blame->check->fabric, step->node);
	struct nli_finding *finding;
	struct tally *tally;

	if (*slot == NLI_NONE) {
		tally = nli_check_memory(blame->check, NLI_APPEND(&blame->tallies));
		finding = nli_finding_add(blame->check, kinds[step->status], NLI_SEVERITY_ERROR,
					  step->out == NLI_NONE ? node->first_port : step->out,
					  subject);
		if (!finding || !tally)
			return NLI_NONE;
		*slot = (uint32_t)blame->check->findings.count - 1;
		tally->is_of_switch = is_of_switch;
		if (step->status == NETLOC_ROUTE_LINK_DOWN)
			nli_finding_append(
				blame->check, finding,
				"%s has no link, but gets the packets for %s (LID %u)", subject,
				nli_port_label(blame->check->fabric, fault->to).text, fault->lid);
		else
			describe_entry(blame, finding, fault);
	}
	blame->tallies.items[*slot - blame->first_finding].entries++;
	return *slot;
}

/* `by_destination` holds the destination's findings, and `faults` counts the LID's. */
static uint32_t find_finding(struct nli_broken_routes *blame, const struct fault *fault,
			     uint32_t *by_destination, uint32_t faults)
{
	const struct netloc_fabric *fabric = blame->check->fabric;
	const struct nli_lid_hop *step = fault->step;
	size_t at = (size_t)(step - blame->sweep->steps);
	struct suspect *suspect = &blame->suspects[at];
	const char *name = nli_node_name(fabric, step->node);
	const uint32_t *explained = blame->check->port_findings;
	uint32_t own = NLI_NONE;

	if (explained[fault->to] != NLI_NONE)
		return explained[fault->to];
	if (step->status == NETLOC_ROUTE_LINK_DOWN) {
		unsigned number = nli_table_entry(fabric, nli_node(fabric, step->node), fault->lid);

		if (step->out != NLI_NONE && explained[step->out] != NLI_NONE)
			return explained[step->out];
		return file_under(blame, &blame->dead_ports[at * (NLI_PORT_MAX + 1) + number],
				  fault, nli_path("%s:%u", name, number).text, true);
	}
	if (suspect->faults > ENTRIES_APART_MAX && suspect->faults >= faults)
		return file_under(blame, &suspect->findings[step->status], fault, name, true);
	if (faults > ENTRIES_APART_MAX)
		return file_under(blame, &by_destination[step->status], fault,
				  nli_port_label(fabric, fault->to).text, false);
	return file_under(blame, &own, fault,
			  nli_path("%s %s", name, nli_port_label(fabric, fault->to).text).text,
			  false);
}

static void charge(struct nli_broken_routes *blame, const struct nli_lid_hop *step, uint32_t to)
{
	uint32_t index = blame->suspects[step->last].finding;
	struct nli_finding *finding;

	if (index == NLI_NONE)
		return;
	finding = &blame->check->findings.items[index];
	finding->routes += step->starting;
	finding->severity = NLI_SEVERITY_ERROR;
	/* Everyone loses a host that is cut off, so naming them would tell nothing. */
	if (index != blame->check->port_findings[to])
		nli_hostset_add_attached(&finding->hosts, step->node);
	nli_hostset_add_port(&finding->hosts, to);
}

static void try_lid(struct nli_broken_routes *blame, uint32_t to, unsigned lid,
		    uint32_t *by_destination)
{
	struct nli_lid_routes *sweep = blame->sweep;
	uint32_t faults = 0;

	nli_lid_routes_follow(sweep, to, lid);
	for (uint32_t i = 0; i < sweep->order_count; i++)
		faults += ends_badly(sweep, sweep->order[i]);
	for (uint32_t i = 0; i < sweep->order_count; i++) {
		uint32_t at = sweep->order[i];

		if (ends_badly(sweep, at)) {
			const struct fault fault = { to, lid,
						     &sweep->steps[find_culprit(blame, at, to)] };

			blame->suspects[at].finding =
				find_finding(blame, &fault, by_destination, faults);
		}
		if (nli_is_broken(&sweep->steps[at]) && sweep->steps[at].starting)
			charge(blame, &sweep->steps[at], to);
	}
}

void nli_broken_routes_end(struct nli_broken_routes *blame)
{
	if (!blame)
		return;
	blame->first_finding = blame->check->findings.count;
	for (size_t i = 0; i < blame->victims.count && !blame->check->failed; i++) {
		const struct nli_port *port =
			nli_port(blame->check->fabric, blame->victims.items[i]);
		uint32_t by_destination[STATUSES];

		memset(by_destination, 0xff, sizeof(by_destination));
		for (unsigned j = 0; j < nli_port_lid_count(port); j++)
			try_lid(blame, blame->victims.items[i], port->lid + j, by_destination);
	}
	for (size_t i = 0; i < blame->tallies.count && !blame->check->failed; i++)
		if (blame->tallies.items[i].entries > 1)
			nli_finding_append(blame->check,
					   &blame->check->findings.items[blame->first_finding + i],
					   "; likewise %s %s",
					   blame->tallies.items[i].is_of_switch ? "for" : "in",
					   nli_counted(blame->tallies.items[i].entries - 1,
						       blame->tallies.items[i].is_of_switch
							       ? "more LID"
							       : "more table")
						   .text);
	nli_distances_release(&blame->distances);
	free(blame->suspects);
	free(blame->dead_ports);
	free(blame->victims.items);
	free(blame->tallies.items);
	free(blame);
}
