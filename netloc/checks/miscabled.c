/* SPDX-License-Identifier: BSD-3-Clause */
/* miscabled and unplanned-cable. Cables that have taken each other's ports are one finding. */
#include <string.h>

#include "netloc/checks/comparison.h"
#include "netloc/query/siblings.h"

#define CABLES_NAMED 4

struct search {
	const struct nli_comparison *comparison;
	uint32_t *cable_of; /* per port: the expected cable that has it, if that is elsewhere */
	uint32_t *sets; /* per expected cable */
};

/* The end to speak from: one that has a cable, and of two the one nearer the hosts. */
static int near_end(const struct nli_cabling *cabling, const struct nli_expected_cable *cable)
{
	const struct nli_expected_node *a = nli_end_node(cabling, cable->ends[0]);
	const struct nli_expected_node *b = nli_end_node(cabling, cable->ends[1]);
	uint32_t first = nli_end_port(cabling, cable->ends[0]),
		 second = nli_end_port(cabling, cable->ends[1]);

	if (nli_port(cabling->fabric, first)->peer == NLI_NONE)
		return 1;
	if (nli_port(cabling->fabric, second)->peer == NLI_NONE || a->kind != b->kind)
		return 0;
	return NLI_ORDER_2(a->tier, b->tier, first, second) > 0;
}

static uint32_t near_port(const struct nli_cabling *cabling, const struct nli_expected_cable *cable)
{
	return nli_end_port(cabling, cable->ends[near_end(cabling, cable)]);
}

static int compare_names(const void *a, const void *b, void *cabling)
{
	const struct nli_expected_node *nodes = ((const struct nli_cabling *)cabling)->nodes.items;

	return strcmp(nodes[*(const uint32_t *)a].name, nodes[*(const uint32_t *)b].name);
}

/* Per node that the fabric lacks: one that stands for all of its name. NULL after a failure. */
static uint32_t *find_namesakes(const struct nli_comparison *comparison)
{
	const struct nli_cabling *cabling = comparison->cabling;
	uint32_t *absent = NLI_CHECK_NEW(comparison->check, uint32_t, cabling->nodes.count);
	uint32_t *first = NLI_CHECK_NEW(comparison->check, uint32_t, cabling->nodes.count);
	size_t count = 0;

	if (comparison->check->failed)
		return NULL;
	for (uint32_t node = 0; node < cabling->nodes.count; node++)
		if (cabling->nodes.items[node].node == NLI_NONE)
			absent[count++] = node;
	nli_sort_with(absent, count, sizeof(*absent), compare_names, (void *)cabling);
	for (size_t i = 0; i < count; i++) {
		bool is_same = i && !compare_names(&absent[i - 1], &absent[i], (void *)cabling);

		first[absent[i]] = is_same ? first[absent[i - 1]] : absent[i];
	}
	return first;
}

static void join_cables(const struct search *search, const uint32_t *cables, uint32_t count)
{
	const struct nli_cabling *cabling = search->comparison->cabling;
	uint32_t *of_node =
		nli_check_own(search->comparison->check, nli_indices_new(cabling->nodes.count));
	const uint32_t *namesakes = find_namesakes(search->comparison);

	for (uint32_t i = 0; namesakes && i < count; i++)
		for (int end = 0; end < 2; end++) {
			struct nli_expected_end at =
				nli_cable_at(search->comparison, cables[i])->ends[end];
			uint32_t peer = nli_port(cabling->fabric, nli_end_port(cabling, at))->peer;

			if (peer != NLI_NONE && search->cable_of[peer] != NLI_NONE)
				nli_set_join(search->sets, cables[i], search->cable_of[peer]);
			/* A switch or a host whose name the plan has wrong is one mistake. */
			if (nli_end_node(cabling, at)->node != NLI_NONE)
				continue;
			at.node = namesakes[at.node];
			of_node[at.node] = NLI_MIN(of_node[at.node], cables[i]);
			nli_set_join(search->sets, cables[i], of_node[at.node]);
		}
}

static void describe_cable(struct nli_finding *finding, const struct nli_cabling *cabling,
			   const struct nli_expected_cable *cable)
{
	const struct netloc_fabric *fabric = cabling->fabric;
	struct nli_expected_end far = cable->ends[!near_end(cabling, cable)];
	uint32_t port = near_port(cabling, cable);

	nli_finding_append(finding, "%s%s should go to %s", finding->message ? "; " : "",
			   nli_port_label(fabric, port).text, nli_end_label(cabling, far).text);
	if (nli_end_node(cabling, far)->node == NLI_NONE && cable->line)
		nli_finding_append(finding, " (%s:%u), which the fabric lacks", cable->file,
				   cable->line);
	nli_finding_append(finding, ", goes to %s",
			   nli_port_label(fabric, nli_port(fabric, port)->peer).text);
}

/* Two plugs on one switch are the nearer to each other. */
static void advise_swap(struct nli_finding *finding, const struct search *search,
			const uint32_t *cables)
{
	const struct nli_cabling *cabling = search->comparison->cabling;
	const struct netloc_fabric *fabric = cabling->fabric;
	const struct nli_expected_cable *cable = nli_cable_at(search->comparison, cables[0]);
	int near = near_end(cabling, cable);
	uint32_t a = nli_end_port(cabling, cable->ends[near]),
		 b = nli_end_port(cabling, cable->ends[!near]);
	uint32_t beside_b = nli_port(fabric, a)->peer, beside_a = nli_port(fabric, b)->peer;

	if (beside_a == NLI_NONE || search->cable_of[beside_a] != cables[1] ||
	    search->cable_of[beside_b] != cables[1])
		return;
	if (nli_port(fabric, a)->node == nli_port(fabric, beside_a)->node) {
		b = a;
		beside_b = beside_a;
	}
	nli_finding_append(finding, "; swap the cables at %s and %s",
			   nli_port_label(fabric, b).text, nli_port_label(fabric, beside_b).text);
}

static void report(const struct search *search, const uint32_t *cables, uint32_t count)
{
	const struct nli_comparison *comparison = search->comparison;
	const struct nli_cabling *cabling = comparison->cabling;
	const struct netloc_fabric *fabric = cabling->fabric;
	uint32_t port = near_port(cabling, nli_cable_at(comparison, cables[0]));
	struct nli_finding *finding =
		nli_finding_add(comparison->check, NLI_MISCABLED, NLI_NONE,
				nli_path("%s %s", nli_port_label(fabric, port).text,
					 nli_port_label(fabric, nli_port(fabric, port)->peer).text)
					.text);
	bool lacks_name = false;

	for (uint32_t i = 0; i < count; i++) {
		const struct nli_expected_cable *cable = nli_cable_at(comparison, cables[i]);

		if (i < CABLES_NAMED)
			describe_cable(finding, cabling, cable);
		nli_comparison_add(comparison, finding, cables[i]);
		for (int end = 0; end < 2; end++) {
			uint32_t peer =
				nli_port(fabric, nli_end_port(cabling, cable->ends[end]))->peer;

			lacks_name |= cable->line &&
				      nli_end_node(cabling, cable->ends[end])->node == NLI_NONE;
			if (peer == NLI_NONE)
				continue;
			comparison->check->port_cabling[peer].is_accounted = true;
			nli_hostset_add_port(&finding->hosts, peer);
		}
	}
	if (lacks_name) {
		finding->advice =
			"See first whether the plan spells these names as 'netloc export plan' does";
		finding->doubtful_hosts = finding->own_hosts.count;
	}
	if (count > CABLES_NAMED)
		nli_finding_append(finding, "; likewise %s",
				   nli_counted(count - CABLES_NAMED, "more cable").text);
	if (count == 2)
		advise_swap(finding, search, cables);
}

/* Without a plan or a past, its ports were most likely meant for uplinks. */
static void report_between_leaves(struct nli_check *check, uint32_t port)
{
	const struct netloc_fabric *fabric = check->fabric;
	uint32_t peer = nli_port(fabric, port)->peer;
	struct nli_label near = nli_port_label(fabric, port), far = nli_port_label(fabric, peer);
	struct nli_finding *finding = nli_finding_add(check, NLI_MISCABLED, port,
						      nli_path("%s %s", near.text, far.text).text);

	nli_finding_append(finding,
			   "%s goes to %s, but a cable between two leaves has no place in a tree",
			   near.text, far.text);
	finding->advice =
		"If its ports were meant for uplinks, recable them. If it is meant, --accept it";
	nli_finding_add_cable(finding, port);
	for (int end = 0; end < 2; end++, port = peer) {
		check->port_cabling[port].is_accounted = true;
		check->port_cabling[port].parent = NLI_SOME_SWITCH;
	}
}

/* Per port: does a plan have the cable that is in it? NULL after a failure. */
static bool *find_planned(const struct nli_comparison *comparison)
{
	const struct nli_cabling *cabling = comparison->cabling;
	bool *is_planned = NLI_CHECK_NEW(comparison->check, bool, nli_port_count(cabling->fabric));

	for (size_t i = 0; is_planned && i < cabling->cables.count; i++)
		for (int end = 0; end < 2; end++)
			if (comparison->states[i] == NLI_CABLE_PRESENT &&
			    nli_cable_at(comparison, i)->origin == NLI_PLANNED)
				is_planned[nli_end_port(
					cabling, nli_cable_at(comparison, i)->ends[end])] = true;
	return is_planned;
}

void nli_report_miscabled(const struct nli_comparison *comparison)
{
	const struct nli_cabling *cabling = comparison->cabling;
	struct nli_check *check = comparison->check;
	uint32_t all = (uint32_t)cabling->cables.count, count = 0;
	uint32_t *cables = NLI_CHECK_NEW(check, uint32_t, all);
	uint64_t *keys = NLI_CHECK_NEW(check, uint64_t, all);
	struct search search = {
		comparison, nli_check_own(check, nli_indices_new(nli_port_count(check->fabric))),
		NLI_CHECK_NEW(check, uint32_t, all)
	};

	for (uint32_t i = 0; i < all && !check->failed; i++) {
		if (comparison->states[i] != NLI_CABLE_ELSEWHERE)
			continue;
		cables[count++] = search.sets[i] = i;
		for (int end = 0; end < 2; end++)
			if (nli_end_port(cabling, nli_cable_at(comparison, i)->ends[end]) !=
			    NLI_NONE)
				search.cable_of[nli_end_port(
					cabling, nli_cable_at(comparison, i)->ends[end])] = i;
	}
	join_cables(&search, cables, count);
	/* By port within each set, so that the order of a plan's rows does not count. */
	for (uint32_t i = 0; i < count; i++)
		keys[cables[i]] = (uint64_t)nli_set_find(search.sets, cables[i]) << 32 |
				  near_port(cabling, nli_cable_at(comparison, cables[i]));
	nli_siblings_sort(cables, count, keys);
	for (uint32_t i = 0; i < count; i++)
		keys[cables[i]] >>= 32;
	for (uint32_t first = 0, size; first < count && !check->failed; first += size) {
		size = nli_siblings_count(cables + first, count - first, keys);
		report(&search, cables + first, size);
	}
}

/* A host has its factory description while it boots, and some have it for ever. */
void nli_report_unnamed(const struct nli_comparison *comparison)
{
	struct nli_check *check = comparison->check;
	struct nli_finding *finding = NULL;

	for (size_t i = 0; i < comparison->cabling->cables.count; i++) {
		uint32_t port =
			nli_end_port(comparison->cabling, nli_cable_at(comparison, i)->ends[1]);

		if (comparison->states[i] != NLI_CABLE_UNNAMED)
			continue;
		if (!finding)
			finding = nli_finding_add(check, NLI_MISCABLED, NLI_NONE,
						  nli_fabric_name(check->fabric));
		nli_comparison_add(comparison, finding, i);
		check->port_cabling[nli_port(check->fabric, port)->peer].is_accounted = true;
	}
	if (!finding)
		return;
	finding->severity = NLI_SEVERITY_INFO;
	finding->cause = NLI_CAUSE_SOURCE;
	nli_finding_append(
		finding,
		"%s of the plan cannot be checked, like that at %s: the HCA there has no host name; --hwloc-dir or --name-map gives one",
		nli_counted(finding->ends.count, "cable").text,
		nli_port_label(check->fabric, nli_finding_port(finding)).text);
}

/* A plan may be of part of a fabric: of some switches, and of their hosts' cables or their others.
 */
struct scope {
	bool *has_node;
	bool has_host_cables, has_switch_cables;
};

static void find_scope(const struct nli_cabling *cabling, struct scope *scope)
{
	NLI_EACH(cable, &cabling->cables) {
		bool is_of_host = nli_end_node(cabling, cable->ends[0])->kind == NLI_KIND_ADAPTER;

		if (cable->origin != NLI_PLANNED)
			continue;
		scope->has_host_cables |= is_of_host;
		scope->has_switch_cables |= !is_of_host;
		for (int end = 0; end < 2; end++)
			if (nli_end_node(cabling, cable->ends[end])->node != NLI_NONE)
				scope->has_node[nli_end_node(cabling, cable->ends[end])->node] =
					true;
	}
}

static bool is_in_scope(const struct netloc_fabric *fabric, const struct scope *scope,
			uint32_t port)
{
	uint32_t node = nli_port(fabric, port)->node;

	return (scope->has_node[node] || scope->has_node[nli_peer_node(fabric, port)]) &&
	       (nli_node(fabric, node)->kind == NLI_KIND_ADAPTER ? scope->has_host_cables
								 : scope->has_switch_cables);
}

static void report_unplanned(struct nli_check *check, uint32_t port)
{
	struct nli_label near = nli_port_label(check->fabric, port);
	struct nli_label far = nli_port_label(check->fabric, nli_port(check->fabric, port)->peer);
	struct nli_finding *finding = nli_finding_add(check, NLI_UNPLANNED_CABLE, port,
						      nli_path("%s %s", near.text, far.text).text);

	nli_finding_append(finding, "%s goes to %s, and the plan has neither port", near.text,
			   far.text);
	nli_finding_add_cable(finding, port);
}

void nli_report_unplanned(const struct nli_comparison *comparison)
{
	struct nli_check *check = comparison->check;
	const struct netloc_fabric *fabric = check->fabric;
	struct scope scope = { .has_node = NLI_CHECK_NEW(check, bool, nli_node_count(fabric)) };
	bool *is_planned = find_planned(comparison);
	uint32_t outside = 0;

	if (check->failed)
		return;
	find_scope(comparison->cabling, &scope);
	NLI_EACH_FABRIC_PORT(fabric, port) {
		if (!nli_is_plannable(fabric, port) || is_planned[port] ||
		    check->port_cabling[port].is_accounted)
			continue;
		if (nli_joins_leaves(fabric, port))
			report_between_leaves(check, port);
		else if (is_in_scope(fabric, &scope, port))
			report_unplanned(check, port);
		else
			outside++;
	}
	if (outside && (scope.has_host_cables || scope.has_switch_cables)) {
		struct nli_finding *finding = nli_finding_add(check, NLI_UNPLANNED_CABLE, NLI_NONE,
							      nli_fabric_name(fabric));

		finding->severity = NLI_SEVERITY_INFO;
		nli_finding_append(finding,
				   "the plan is of part of the fabric, and says nothing of %s",
				   nli_counted(outside, "cable").text);
	}
}
