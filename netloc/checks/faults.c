/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/checks/faults.h"

#include <string.h>

#include "netloc/checks/check.h"
#include "netloc/model/guest-data.h"
#include "netloc/model/lookup.h"
#include "netloc/model/planes.h"

struct listing {
	struct nli_faults *faults;
	const struct nli_stored_tree *tree;
	const struct netloc_fabric *fabric;
	const struct nli_cabling *cabling;
	const struct nli_finding *finding; /* the present one */
	size_t first; /* of its faults */
	struct nli_fault discarded;
	bool failed;
};

static uint32_t group_of(const struct listing *listing, uint32_t host, uint32_t node)
{
	if (host != NLI_NONE)
		return listing->tree->places[host].own_group;
	return node == NLI_NONE ? NLI_NONE : listing->tree->of_nodes[node];
}

/* It is never NULL. */
static struct nli_fault *add(struct listing *listing, uint32_t host, uint32_t node,
			     const char *subject)
{
	struct nli_fault *fault = NLI_APPEND(&listing->faults->all);

	listing->failed |= !fault;
	if (!fault)
		fault = &listing->discarded;
	fault->host = host;
	fault->port = NLI_NONE;
	fault->node = nli_is_switch(listing->fabric, node) ? node : NLI_NONE;
	fault->group = group_of(listing, host, fault->node);
	fault->rail = NLI_NO_RAIL;
	NLI_FIELD_PUT(fault->mark, nli_check_defs[listing->finding->kind].mark);
	NLI_FIELD_PUT(fault->subject, subject);
	return fault;
}

/* A cable that is there, from its end nearer the hosts. */
static struct nli_fault *add_cable(struct listing *listing, uint32_t port)
{
	const struct netloc_fabric *fabric = listing->fabric;
	uint32_t near = nli_is_first_end(fabric, port) ? port : nli_port(fabric, port)->peer;
	uint32_t node = nli_port(fabric, near)->node, host = nli_node(fabric, node)->host;
	struct nli_fault *fault =
		add(listing, host, nli_is_switch(fabric, node) ? node : nli_peer_node(fabric, near),
		    nli_label("%s to %s", nli_port_label(fabric, near).text,
			      nli_port_label(fabric, nli_port(fabric, near)->peer).text)
			    .text);

	if (host != NLI_NONE) {
		fault->port = near;
		fault->rail = nli_port(fabric, near)->rail;
	}
	return fault;
}

static void add_ends(struct listing *listing, const struct nli_ends *ends)
{
	const struct netloc_fabric *fabric = listing->fabric;
	const struct nli_port *port = nli_port(fabric, ends->port);
	struct nli_label detail = { "" };
	struct nli_fault *fault;

	if (ends->peer == NLI_NONE) {
		add(listing, NLI_NONE, port->node, listing->finding->message);
		return;
	}
	if (ends->expected_node != NLI_NONE)
		detail = nli_label("should go to %s", nli_node_name(fabric, ends->expected_node));
	else if (listing->finding->kind == NLI_MISSING_PLANE)
		detail = nli_label("%u of %u planes work", port->planes - nli_planes_missing(port),
				   port->planes);
	else if (listing->finding->kind == NLI_SLOW_LINK)
		detail = nli_label("runs at %s", nli_cable_rate_name(fabric, ends->port).text);
	fault = add_cable(listing, ends->port);
	NLI_FIELD_PUT(fault->detail, detail.text);
	/* Between two leaves, each has lost an uplink to it. */
	if (nli_joins_leaves(fabric, ends->port))
		add(listing, NLI_NONE,
		    fault->node == port->node ? nli_peer_node(fabric, ends->port) : port->node,
		    nli_label("%s", fault->subject).text);
}

/* The rail that this device is on a host like this one. */
static unsigned rail_of(const struct netloc_fabric *fabric, uint32_t host, const char *device,
			unsigned number)
{
	uint32_t like = nli_host(fabric, host)->like, port;

	for (unsigned i = 0; (port = nli_host_port(fabric, like, i)) != NLI_NONE; i++)
		if (!strcmp(nli_string(fabric,
				       nli_node(fabric, nli_port(fabric, port)->node)->device),
			    device) &&
		    nli_port(fabric, port)->number == number)
			return nli_port(fabric, port)->rail;
	return NLI_NO_RAIL;
}

/* It is shown at its lower end, so it is left out if that is a switch which the fabric lacks. */
static void add_expected(struct listing *listing, const struct nli_expected_cable *cable)
{
	const struct nli_cabling *cabling = listing->cabling;
	const struct nli_expected_node *first = nli_end_node(cabling, cable->ends[0]);
	bool is_of_host = first->kind == NLI_KIND_ADAPTER;
	int lower =
		!is_of_host && first->tier % NLI_NO_TIER >
				       nli_end_node(cabling, cable->ends[1])->tier % NLI_NO_TIER;
	const struct nli_expected_node *near = nli_end_node(cabling, cable->ends[lower]);
	const struct nli_expected_node *far = nli_end_node(cabling, cable->ends[!lower]);
	struct nli_label peer = nli_end_label(cabling, cable->ends[!lower]);
	uint32_t host = is_of_host ? nli_match_host(listing->fabric, near->name) : NLI_NONE;
	uint32_t port = nli_end_port(cabling, cable->ends[lower]);
	struct nli_fault *fault;

	if (!is_of_host && near->node == NLI_NONE)
		return;
	fault = add(listing, host, is_of_host ? far->node : near->node,
		    nli_label("%s%s%s", nli_end_label(cabling, cable->ends[lower]).text,
			      *peer.text ? " to " : "", peer.text)
			    .text);
	if (nli_port(listing->fabric, port)->peer != NLI_NONE)
		NLI_FIELD_PUT(fault->detail,
			      nli_label("goes to %s",
					nli_port_label(listing->fabric,
						       nli_port(listing->fabric, port)->peer)
						.text)
				      .text);
	else if (far->node == NLI_NONE && *far->name)
		NLI_FIELD_PUT(fault->detail, nli_label("%s is missing", far->name).text);
	else if (cable->origin == NLI_ALIKE)
		NLI_FIELD_PUT(fault->detail, "hosts like it have this rail");
	if (!is_of_host)
		return;
	fault->guid = near->guid;
	fault->number = cable->ends[0].number;
	fault->rail = rail_of(listing->fabric, host, near->device, fault->number);
	fault->lanes = cable->lanes;
	fault->speed = cable->speed;
	fault->is_note = listing->finding->severity == NLI_SEVERITY_INFO;
	NLI_FIELD_PUT(fault->host_name, near->name);
	NLI_FIELD_PUT(fault->device, near->device);
	NLI_FIELD_PUT(fault->peer, peer.text);
}

/* A switch that is missing belongs to the group of one above it, or is above that of one below. */
static void add_missing_switch(struct listing *listing)
{
	const struct nli_finding *finding = listing->finding;
	const struct nli_expected_cable *cable =
		finding->ends.count ? finding->ends.items->expected : NULL;
	uint32_t node = nli_port(listing->fabric, nli_finding_port(finding))->node;
	struct nli_fault *fault = add(listing, NLI_NONE, node, finding->subject);
	unsigned tier = nli_node(listing->fabric, node)->tier;

	fault->node = NLI_NONE;
	if (finding->kind == NLI_MISSING_SWITCH)
		NLI_FIELD_PUT(fault->mark, "SWITCH MISSING");
	if (cable && fault->group != NLI_NONE &&
	    (nli_end_node(listing->cabling, cable->ends[0])->tier > tier ||
	     nli_end_node(listing->cabling, cable->ends[1])->tier > tier))
		fault->group = listing->tree->groups[fault->group].parent;
}

static void add_finding(struct listing *listing)
{
	const struct nli_finding *finding = listing->finding;

	NLI_EACH(cable, &finding->expected)
		add_expected(listing, *cable);
	NLI_EACH(ends, &finding->ends)
		if (!ends->expected)
			add_ends(listing, ends);
	if (finding->kind == NLI_MISSING_SWITCH || finding->kind == NLI_SCAN_FAILED)
		add_missing_switch(listing);
	else if (listing->faults->all.count == listing->first)
		add(listing, NLI_NONE, NLI_NONE, finding->message);
}

/* A finding counts once in a group. `counted` has, per group, the last that did. */
static void count_finding(const struct listing *listing, uint32_t number, uint32_t *counted)
{
	struct nli_tree_group *groups = listing->tree->groups;

	for (size_t i = listing->first; i < listing->faults->all.count; i++)
		for (uint32_t group = listing->faults->all.items[i].group;
		     group != NLI_NONE && counted[group] != number; group = groups[group].parent) {
			counted[group] = number;
			groups[group].faults++;
		}
}

int nli_faults_add(struct nli_faults *faults, const struct nli_check *check,
		   const struct nli_stored_tree *tree)
{
	struct listing listing = { faults, tree, check->fabric, .cabling = check->cabling };
	uint32_t *counted = nli_indices_new(tree->group_count);

	for (uint32_t i = 0; counted && i < check->findings.count && !listing.failed; i++) {
		bool is_note;

		listing.finding = check->findings.items[i];
		listing.first = faults->all.count;
		is_note = listing.finding->severity == NLI_SEVERITY_INFO;
		if (!nli_check_defs[listing.finding->kind].mark ||
		    (is_note && listing.finding->kind != NLI_MISSING_HOST))
			continue;
		add_finding(&listing);
		if (!is_note)
			count_finding(&listing, i, counted);
	}
	listing.failed |= !counted;
	free(counted);
	return listing.failed ? -ENOMEM : 0;
}
