/* SPDX-License-Identifier: BSD-3-Clause */
/* Compare a fabric with its expected cabling: what has become of each cable, and then why. */
#include <string.h>

#include "netloc/checks/comparison.h"
#include "netloc/model/lookup.h"
#include "netloc/model/same-fabric.h"

static bool is_cabled(const struct nli_cabling *cabling, struct nli_expected_end end)
{
	return nli_port(cabling->fabric, nli_end_port(cabling, end))->peer != NLI_NONE;
}

/* The fabric lacks its HCA, and has one without a host name in that place. */
static bool leads_to_unnamed(const struct nli_cabling *cabling,
			     const struct nli_expected_cable *cable)
{
	const struct nli_expected_node *expected = nli_end_node(cabling, cable->ends[0]);
	const struct nli_node *found =
		nli_node(cabling->fabric,
			 nli_peer_node(cabling->fabric, nli_end_port(cabling, cable->ends[1])));

	return expected->kind == NLI_KIND_ADAPTER && expected->node == NLI_NONE &&
	       found->kind == NLI_KIND_ADAPTER && found->naming == NLI_NAMING_GUID;
}

/* The baseline follows a cable that was moved, so another in its port is rarely a mistake. */
static enum nli_cable_state classify(const struct nli_comparison *comparison,
				     const struct nli_expected_cable *cable)
{
	const struct nli_cabling *cabling = comparison->cabling;

	if (nli_cable_is_present(cabling, cable))
		return NLI_CABLE_PRESENT;
	if (cable->origin == NLI_PLANNED && leads_to_unnamed(cabling, cable))
		return NLI_CABLE_UNNAMED;
	for (int end = 0; end < 2; end++) {
		uint32_t port = nli_end_port(cabling, cable->ends[end]);

		if (cable->origin == NLI_PLANNED && is_cabled(cabling, cable->ends[end]))
			return NLI_CABLE_ELSEWHERE;
		if (cable->origin == NLI_SEEN && nli_is_stray(cabling->fabric, port))
			return NLI_CABLE_ELSEWHERE;
	}
	return NLI_CABLE_ABSENT;
}

/* Behind a port with a gap, only a whole switch that does not answer is worth naming. */
static bool is_hidden(const struct nli_comparison *comparison,
		      const struct nli_expected_cable *cable)
{
	for (int end = 0; end < 2; end++) {
		const struct nli_expected_node *far =
			nli_end_node(comparison->cabling, cable->ends[!end]);
		uint32_t port = nli_end_port(comparison->cabling, cable->ends[end]);

		if (port == NLI_NONE || !comparison->gaps[port])
			continue;
		if (far->kind != NLI_KIND_SWITCH || far->node != NLI_NONE ||
		    !nli_gap_is_silence(comparison->cabling->fabric, comparison->gaps[port]))
			return true;
	}
	return false;
}

/* A switch that only a plan knows has no tier. Beside a leaf it is above, and otherwise unknown. */
static uint32_t parent_of(const struct nli_expected_node *near, const struct nli_expected_node *far)
{
	if (near->kind != NLI_KIND_SWITCH || far->kind != NLI_KIND_SWITCH)
		return NLI_NONE;
	if (far->tier == NLI_NO_TIER ? near->tier != 0
				     : near->tier != NLI_NO_TIER && near->tier >= far->tier)
		return NLI_NONE;
	return far->node == NLI_NONE ? NLI_SOME_SWITCH : far->node;
}

static void account(const struct nli_comparison *comparison, const struct nli_expected_cable *cable)
{
	const struct nli_cabling *cabling = comparison->cabling;

	for (int end = 0; end < 2; end++) {
		uint32_t port = nli_end_port(cabling, cable->ends[end]);

		if (port == NLI_NONE ||
		    (cable->origin != NLI_PLANNED && is_cabled(cabling, cable->ends[end]) &&
		     !nli_is_stray(cabling->fabric, port)))
			continue;
		comparison->check->port_cabling[port].is_accounted = true;
		comparison->check->port_cabling[port].parent =
			parent_of(nli_end_node(cabling, cable->ends[end]),
				  nli_end_node(cabling, cable->ends[!end]));
	}
}

/* Returns false if another origin has told of one of its ends. `claims` is per expected node. */
static bool claim(const struct nli_expected_cable *cable, const struct nli_port_set *before,
		  struct nli_port_set *claims)
{
	bool is_new = true;

	for (int end = 0; end < 2; end++) {
		struct nli_expected_end at = cable->ends[end];

		if (at.node == NLI_NONE || !at.number)
			continue;
		is_new &= !nli_port_set_has(&before[at.node], at.number);
		nli_port_set_add(&claims[at.node], at.number);
	}
	return is_new;
}

static void classify_all(const struct nli_comparison *comparison)
{
	const struct nli_cabling *cabling = comparison->cabling;
	struct nli_check *check = comparison->check;
	struct nli_port_set *before =
		NLI_CHECK_NEW(check, struct nli_port_set, cabling->nodes.count);
	struct nli_port_set *claims =
		NLI_CHECK_NEW(check, struct nli_port_set, cabling->nodes.count);

	for (enum nli_cable_origin origin = 0; origin < NLI_ORIGINS && !check->failed; origin++) {
		for (size_t i = 0; i < cabling->cables.count; i++) {
			const struct nli_expected_cable *cable = nli_cable_at(comparison, i);

			if (cable->origin != origin)
				continue;
			comparison->states[i] = (uint8_t)classify(comparison, cable);
			if (comparison->states[i] == NLI_CABLE_PRESENT)
				continue;
			account(comparison, cable);
			if (!claim(cable, before, claims) || is_hidden(comparison, cable) ||
			    origin == NLI_PULLED || origin == NLI_FORGOTTEN)
				comparison->states[i] = NLI_CABLE_SETTLED;
		}
		for (size_t i = 0; i < cabling->nodes.count; i++)
			before[i] = claims[i];
	}
}

static void note_best_rates(const struct nli_comparison *comparison)
{
	NLI_EACH(cable, &comparison->cabling->cables)
		for (int end = 0; end < 2 && cable->origin == NLI_SEEN &&
				  nli_cable_is_present(comparison->cabling, cable);
		     end++) {
			struct nli_port_cabling *port =
				&comparison->check->port_cabling[nli_end_port(comparison->cabling,
									      cable->ends[end])];

			port->best_lanes = cable->lanes;
			port->best_speed = cable->speed;
		}
}

static void report_plan_faults(const struct nli_comparison *comparison)
{
	NLI_EACH(fault, &comparison->cabling->plan_faults) {
		struct nli_finding *finding = nli_finding_add(
			comparison->check, NLI_INCOMPLETE, NLI_NONE,
			nli_path("%.*s", (int)(strstr(*fault, ": ") - *fault), *fault).text);

		finding->advice = "Correct the plan; these rows were not checked";
		finding->routes = NLI_ROUTES_UNKNOWN;
		nli_finding_append(finding, "%s", *fault);
	}
}

void nli_check_cabling(struct nli_check *check)
{
	static nli_comparison_fn *const steps[] = {
		classify_all,	      note_best_rates,	   nli_report_miscabled, nli_report_unnamed,
		nli_report_unplanned, nli_report_switches, nli_report_hosts,	 nli_report_cables,
		nli_report_pulled,    report_plan_faults,
	};
	const struct netloc_fabric *fabric = check->fabric;
	const struct nli_cabling none = { .fabric = fabric };
	struct nli_comparison comparison = { check,
					     .cabling = check->cabling ? check->cabling : &none };

	comparison.states = NLI_CHECK_NEW(check, uint8_t, comparison.cabling->cables.count);
	comparison.gaps = NLI_CHECK_NEW(check, const struct nli_gap *, nli_port_count(fabric));
	if (check->failed)
		return;
	NLI_EACH_FABRIC_PORT(fabric, port)
		check->port_cabling[port].parent = NLI_NONE;
	NLI_EACH_GAP(fabric, gap) {
		uint32_t port = nli_node_port(nli_node(fabric, nli_find_node(fabric, gap->guid)),
					      gap->port);

		if (port != NLI_NONE)
			comparison.gaps[port] = gap;
	}
	for (size_t i = 0; i < NLI_COUNT(steps) && !check->failed; i++)
		steps[i](&comparison);
}
