/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * missing-uplink. A switch's siblings are those of its tier and model under the same switches.
 * They do not show a switch that has no uplink left, or has lost most of the switches below it.
 */
#include <stdlib.h>
#include <string.h>

#include "netloc/checks/finding.h"
#include "netloc/query/siblings.h"
#include "netloc/util/array.h"

#define PEERS_NAMED 3
#define PORTS_NAMED 4

struct parent {
	uint32_t node;
	uint32_t cables; /* that most members have to it */
};

/* Arrays are by node. */
struct search {
	struct nli_check *check;
	uint32_t *uplinks, *children; /* cables, and different switches */
	uint32_t *sets; /* of the switches of one tier that share a parent */
	uint32_t *first_child, *last_child; /* the first only from the tier just below */
	uint32_t *seen_by; /* the first of the last siblings that have it as a parent */
	uint32_t *values; /* scratch */

	const uint32_t *members; /* the present siblings */
	uint32_t count;
	uint32_t usual; /* uplinks of a member */
	NLI_ARRAY(struct parent) parents;
};

/* The switch above a port, or NLI_NONE. An uplink that is accounted for counts as it should be. */
static uint32_t parent_of(const struct nli_check *check, uint32_t port)
{
	if (port != NLI_NONE && check->port_cabling[port].parent != NLI_NONE)
		return check->port_cabling[port].parent;
	return nli_is_uplink(check->fabric, port) ? nli_peer_node(check->fabric, port) : NLI_NONE;
}

/* To any higher switch for NLI_NONE. */
static uint32_t count_uplinks(const struct nli_check *check, uint32_t node, uint32_t parent)
{
	uint32_t count = 0;

	NLI_EACH_PORT(check->fabric, node, port)
		count += parent == NLI_NONE ? parent_of(check, port) != NLI_NONE
					    : parent_of(check, port) == parent;
	return count;
}

static uint32_t count_downlinks(const struct netloc_fabric *fabric, uint32_t node)
{
	uint32_t count = 0;

	NLI_EACH_PORT(fabric, node, port)
		count += nli_node(fabric, nli_peer_node(fabric, port))->kind == NLI_KIND_ADAPTER ||
			 nli_is_uplink(fabric, nli_port(fabric, port)->peer);
	return count;
}

static uint32_t usual_uplinks(const struct search *search, uint32_t parent)
{
	for (uint32_t i = 0; i < search->count; i++)
		search->values[i] = count_uplinks(search->check, search->members[i], parent);
	return nli_commonest(search->values, search->count);
}

/* Most members may each lack another cable, so what is usual is also summed parent by parent. */
static void find_parents(struct search *search)
{
	const struct netloc_fabric *fabric = search->check->fabric;
	uint32_t sum = 0;

	search->parents.count = 0;
	for (uint32_t i = 0; i < search->count; i++)
		NLI_EACH_PORT(fabric, search->members[i], port) {
			uint32_t node = nli_peer_node(fabric, port);
			struct parent *parent;

			if (!nli_is_uplink(fabric, port) ||
			    search->seen_by[node] == search->members[0])
				continue;
			search->seen_by[node] = search->members[0];
			parent = nli_check_memory(search->check, NLI_APPEND(&search->parents));
			if (!parent)
				return;
			*parent = (struct parent){ node, usual_uplinks(search, node) };
			sum += parent->cables;
		}
	search->usual = usual_uplinks(search, NLI_NONE);
	for (uint32_t i = 0; i < search->count; i++)
		if (search->values[i] == sum)
			search->usual = NLI_MAX(search->usual, sum);
}

/* Has the source a gap at one of this switch's empty ports? */
static bool may_hide_cable(const struct netloc_fabric *fabric, uint32_t node)
{
	NLI_EACH_GAP(fabric, gap)
		if (gap->guid == nli_node(fabric, node)->guid && gap->port != NLI_NONE &&
		    nli_port(fabric, nli_node_port(nli_node(fabric, node), gap->port))->peer ==
			    NLI_NONE)
			return true;
	return false;
}

/* Its empty ports on which most members have an uplink. Returns the first, or its port 0. */
static uint32_t name_ports(const struct search *search, uint32_t node, struct netloc_error *list)
{
	const struct netloc_fabric *fabric = search->check->fabric;
	const struct nli_node *record = nli_node(fabric, node);
	uint32_t first = record->first_port, named = 0;

	for (unsigned number = 1; number <= NLI_PORT_MAX && named <= PORTS_NAMED; number++) {
		uint32_t port = nli_node_port(record, number), users = 0;

		for (uint32_t i = 0;
		     i < search->count && nli_port(fabric, port)->peer == NLI_NONE &&
		     parent_of(search->check, port) == NLI_NONE;
		     i++)
			users += nli_is_uplink(
				fabric,
				nli_node_port(nli_node(fabric, search->members[i]), number));
		if (2 * users < search->count)
			continue;
		if (!*list->text && port != NLI_NONE)
			first = port;
		nli_error_set(list, "%s%s%s", list->text, named ? "," : "",
			      named < PORTS_NAMED ? nli_decimal(number).text : "...");
		named++;
	}
	return first;
}

/* Returns the parent that it has too few cables to, if that is only one; or NLI_NONE. */
static uint32_t name_parents(const struct search *search, uint32_t node,
			     struct nli_finding *finding)
{
	const struct netloc_fabric *fabric = search->check->fabric;
	uint32_t named = 0, last = NLI_NONE;

	NLI_EACH(parent, &search->parents) {
		if (count_uplinks(search->check, node, parent->node) >= parent->cables)
			continue;
		if (named == PEERS_NAMED) {
			nli_finding_append(finding, " and more");
			break;
		}
		nli_finding_append(finding, "%s%s", named ? ", " : "; too few to ",
				   nli_node_name(fabric, parent->node));
		last = parent->node;
		named++;
	}
	return named == 1 ? last : NLI_NONE;
}

static struct nli_finding *report(struct nli_check *check, uint32_t port, uint32_t has,
				  uint32_t usual)
{
	const char *name = nli_node_name(check->fabric, nli_port(check->fabric, port)->node);

	return nli_finding_add(check, NLI_MISSING_UPLINK, port,
			       nli_path("%s %u/%u", name, has, usual).text);
}

static struct nli_finding *report_uplinks(const struct search *search, uint32_t port,
					  uint32_t usual)
{
	const struct netloc_fabric *fabric = search->check->fabric;
	uint32_t node = nli_port(fabric, port)->node, has = search->uplinks[node];
	struct nli_finding *finding = report(search->check, port, has, usual);

	nli_finding_append(finding, "%s has %u of %u uplinks", nli_node_name(fabric, node), has,
			   usual);
	nli_finding_add_hosts_below(finding, node);
	finding->shortfall = (double)(usual - has) / usual;
	return finding;
}

/* How many parents of `node`, apart from one, are not parents of `other`. */
static uint32_t parents_not_shared(const struct nli_check *check, uint32_t node, uint32_t other,
				   uint32_t apart_from)
{
	const struct netloc_fabric *fabric = check->fabric;
	uint32_t count = 0;

	NLI_EACH_PORT(fabric, node, port)
		count += nli_is_uplink(fabric, port) && nli_peer_node(fabric, port) != apart_from &&
			 !count_uplinks(check, other, nli_peer_node(fabric, port));
	return count;
}

/* The line cards of a director are one set. Returns 0 for a switch right below the top. */
static uint32_t count_directors(const struct search *search, uint32_t node)
{
	const struct netloc_fabric *fabric = search->check->fabric;
	uint32_t sets[NLI_PORT_MAX + 1], count = 0, different = 0;

	NLI_EACH_PORT(fabric, node, port)
		if (nli_is_uplink(fabric, port) && search->uplinks[nli_peer_node(fabric, port)])
			sets[count++] = nli_set_find(search->sets, nli_peer_node(fabric, port));
	nli_sort_indices(sets, count);
	for (uint32_t i = 0; i < count; i++)
		different += !i || sets[i] != sets[i - 1];
	return different;
}

/* One cable to each of three directors or more, which is enough for what is below it. */
static bool is_edge_switch(const struct search *search, uint32_t node)
{
	uint32_t uplinks = search->uplinks[node];

	return uplinks >= 3 && count_directors(search, node) == uplinks &&
	       count_downlinks(search->check->fabric, node) <= uplinks;
}

/* Is it an edge switch among leaves, or the reverse? Failures do not spread so evenly. */
static bool differs_by_design(const struct search *search, uint32_t node)
{
	uint32_t count = 0, example = node, directors;

	for (uint32_t i = 0; i < search->count; i++)
		if (search->uplinks[search->members[i]] == search->usual) {
			example = search->members[i];
			count++;
		}
	if (count == 1 && is_edge_switch(search, example) &&
	    parents_not_shared(search->check, node, example, NLI_NONE))
		return true;
	directors = count_directors(search, example);
	return is_edge_switch(search, node) && directors <= search->uplinks[node] &&
	       2 * directors <= search->usual;
}

static void compare_with_siblings(const struct search *search, uint32_t node)
{
	struct nli_check *check = search->check;
	const struct netloc_fabric *fabric = check->fabric;
	uint32_t uplinks = search->uplinks[node], missing = search->usual - uplinks;
	struct netloc_error ports = { "" };
	struct nli_finding *finding;

	if (uplinks >= search->usual || may_hide_cable(fabric, node) ||
	    differs_by_design(search, node))
		return;
	finding = report_uplinks(search, name_ports(search, node, &ports), search->usual);
	if (missing > 2 && missing >= uplinks &&
	    2 * count_downlinks(fabric, node) <= search->usual) {
		finding->severity = NLI_SEVERITY_INFO;
		finding->cause = NLI_CAUSE_INTENDED;
		nli_finding_append(finding, ", which looks intended, since little is below it");
	} else {
		if (*ports.text)
			nli_finding_append(finding, ", none on port %s", ports.text);
		finding->guesses_port = missing > 1 || strchr(ports.text, ',');
		nli_finding_add_ends(finding, nli_finding_port(finding),
				     name_parents(search, node, finding));
	}
	NLI_EACH_PORT(fabric, node, port)
		finding->routes += nli_is_uplink(fabric, port) ? check->port_routes[port] : 0;
}

/* A switch that has hosts and no cable to another has no tier, but would be a leaf. */
static unsigned tier_of(const struct netloc_fabric *fabric, uint32_t node)
{
	bool has_hosts = false;

	if (nli_node(fabric, node)->tier != NLI_NO_TIER)
		return nli_node(fabric, node)->tier;
	NLI_EACH_PORT(fabric, node, port) {
		if (nli_is_switch(fabric, nli_peer_node(fabric, port)))
			return NLI_NO_TIER;
		has_hosts |= nli_node(fabric, nli_peer_node(fabric, port))->host != NLI_NONE;
	}
	return has_hosts ? 0 : NLI_NO_TIER;
}

static bool are_alike(const struct netloc_fabric *fabric, uint32_t a, uint32_t b)
{
	return nli_is_switch(fabric, b) && tier_of(fabric, a) == tier_of(fabric, b) &&
	       nli_node(fabric, a)->device_id == nli_node(fabric, b)->device_id;
}

static void check_without_uplinks(const struct search *search, uint32_t node)
{
	const struct netloc_fabric *fabric = search->check->fabric;
	uint32_t count = 0, alike = 0, port = nli_node(fabric, node)->first_port;

	NLI_EACH_NODE(fabric, other)
		if (are_alike(fabric, node, other)) {
			alike++;
			if (search->uplinks[other])
				search->values[count++] = search->uplinks[other];
		}
	if (2 * count >= alike)
		report_uplinks(search, port, nli_commonest(search->values, count))->routes =
			NLI_ROUTES_UNKNOWN;
}

/*
 * Line cards fill up unevenly, so few children prove nothing. A parent has lost some if a child of
 * `other_parent` is cabled like its own `child`, but for the cable to it.
 */
static bool has_lost_child(const struct search *search, uint32_t node, uint32_t child,
			   uint32_t other_parent)
{
	const struct netloc_fabric *fabric = search->check->fabric;

	NLI_EACH_PORT(fabric, other_parent, port) {
		uint32_t other = nli_peer_node(fabric, port);

		if (nli_is_uplink(fabric, nli_port(fabric, port)->peer) &&
		    search->uplinks[other] < search->uplinks[child] &&
		    !count_uplinks(search->check, other, node) &&
		    !parents_not_shared(search->check, child, other, node))
			return true;
	}
	return false;
}

/* It is compared with the other parents of one of its children. */
static void check_parent(const struct search *search, uint32_t node)
{
	struct nli_check *check = search->check;
	const struct netloc_fabric *fabric = check->fabric;
	uint32_t child = NLI_NONE, count = 0, other_parent = NLI_NONE, usual;
	struct nli_finding *finding;

	NLI_EACH_PORT(fabric, node, port)
		if (nli_is_uplink(fabric, nli_port(fabric, port)->peer))
			child = nli_peer_node(fabric, port);
	NLI_EACH_PORT(fabric, child, port) {
		uint32_t other = nli_peer_node(fabric, port);

		if (nli_is_uplink(fabric, port) && other != node && are_alike(fabric, node, other))
			search->values[count++] = search->children[other];
	}
	usual = nli_commonest(search->values, count);
	if (2 * search->children[node] >= usual)
		return;
	NLI_EACH_PORT(fabric, child, port)
		if (nli_is_uplink(fabric, port) &&
		    search->children[nli_peer_node(fabric, port)] == usual)
			other_parent = nli_peer_node(fabric, port);
	if (!has_lost_child(search, node, child, other_parent))
		return;
	finding = report(check, nli_node(fabric, node)->first_port, search->children[node], usual);
	finding->shortfall = 1 - (double)search->children[node] / usual;
	finding->routes = NLI_ROUTES_UNKNOWN;
	nli_finding_append(finding, "%s reaches %u of the switches below it, where %s reaches %u",
			   nli_node_name(fabric, node), search->children[node],
			   nli_node_name(fabric, other_parent), usual);
	nli_finding_add_hosts_below(finding, other_parent);
}

static void count_cables(const struct search *search, uint32_t node)
{
	const struct netloc_fabric *fabric = search->check->fabric;

	search->sets[node] = node;
	NLI_EACH_PORT(fabric, node, port) {
		uint32_t parent = parent_of(search->check, port);

		search->uplinks[node] += parent != NLI_NONE;
		if (parent >= NLI_SOME_SWITCH)
			continue;
		search->children[parent] += search->last_child[parent] != node;
		search->last_child[parent] = node;
		if (nli_node(fabric, parent)->tier != nli_node(fabric, node)->tier + 1)
			continue;
		search->first_child[parent] = NLI_MIN(search->first_child[parent], node);
		nli_set_join(search->sets, node, search->first_child[parent]);
	}
}

static void check_siblings(struct search *search)
{
	struct nli_check *check = search->check;
	uint32_t nodes = nli_node_count(check->fabric), count = 0;
	uint32_t *switches = NLI_CHECK_NEW(check, uint32_t, nodes);
	uint64_t *keys = NLI_CHECK_NEW(check, uint64_t, nodes);

	for (uint32_t node = 0; node < nodes && !check->failed; node++)
		if (search->uplinks[node]) {
			switches[count++] = node;
			keys[node] = (uint64_t)nli_set_find(search->sets, node) << 16 |
				     nli_node(check->fabric, node)->device_id;
		}
	nli_siblings_sort(switches, count, keys);
	for (uint32_t first = 0; first < count; first += search->count) {
		search->members = switches + first;
		search->count = nli_siblings_count(search->members, count - first, keys);
		find_parents(search);
		for (uint32_t i = 0; i < search->count; i++)
			compare_with_siblings(search, search->members[i]);
	}
	free(search->parents.items);
}

void nli_check_uplinks(struct nli_check *check)
{
	const struct netloc_fabric *fabric = check->fabric;
	size_t nodes = nli_node_count(fabric);
	struct search search = {
		.check = check,
		.uplinks = NLI_CHECK_NEW(check, uint32_t, nodes),
		.children = NLI_CHECK_NEW(check, uint32_t, nodes),
		.sets = NLI_CHECK_NEW(check, uint32_t, nodes),
		.first_child = nli_check_own(check, nli_indices_new(nodes)),
		.last_child = nli_check_own(check, nli_indices_new(nodes)),
		.seen_by = nli_check_own(check, nli_indices_new(nodes)),
		.values = NLI_CHECK_NEW(check, uint32_t, nodes + NLI_PORT_MAX),
	};

	if (check->failed)
		return;
	for (uint32_t node = 0; node < nodes; node++)
		count_cables(&search, node);
	check_siblings(&search);
	for (uint32_t node = 0; node < nodes; node++) {
		if (!nli_is_switch(fabric, node) || may_hide_cable(fabric, node))
			continue;
		if (!search.uplinks[node] && tier_of(fabric, node) + 1 < nli_summary(fabric)->tiers)
			check_without_uplinks(&search, node);
		if (search.children[node])
			check_parent(&search, node);
	}
}
