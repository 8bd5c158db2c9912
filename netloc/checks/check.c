/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/checks/check.h"

#include <stdlib.h>

#include "netloc/checks/all-routes.h"

const char *const nli_severity_names[] = { "info", "warning", "error", NULL };

/* A check knows the routes that each port sends if it comes after the first that needs tables. */
const struct nli_check_def nli_check_defs[NLI_FINDING_KINDS] = {
	[NLI_DUPLICATE_LID] = { "duplicate-lid", NLI_SEVERITY_ERROR, NLI_CAUSE_SUBNET_MANAGER,
				NLI_NEEDS_NOTHING, nli_check_lids,
				"Make sure that one subnet manager is master, and have it reassign LIDs (opensm -r)" },
	[NLI_PORT_NOT_ACTIVE] = { "port-not-active", NLI_SEVERITY_ERROR, NLI_CAUSE_SUBNET_MANAGER,
				  NLI_NEEDS_NOTHING, nli_check_ports,
				  "Make sure that a subnet manager runs, and see why it skips the port in its log" },
	[NLI_ROUTING_LOOP] = { "routing-loop", NLI_SEVERITY_ERROR, NLI_CAUSE_TABLE_ENTRY,
			       NLI_NEEDS_TABLES, nli_check_broken_routes,
			       "Have the subnet manager route again (SIGHUP for opensm), and read its log" },
	[NLI_WRONG_DESTINATION] = { "wrong-destination", NLI_SEVERITY_ERROR, NLI_CAUSE_TABLE_ENTRY,
				    NLI_NEEDS_TABLES, NULL,
				    "Have the subnet manager route again (SIGHUP for opensm); a cable may have moved" },
	[NLI_UNREACHABLE] = { "unreachable", NLI_SEVERITY_ERROR, NLI_CAUSE_TABLE_ENTRY,
			      NLI_NEEDS_TABLES, NULL,
			      "Have the subnet manager route again (SIGHUP for opensm), and check its root switches" },
	[NLI_CREDIT_LOOP] = { "credit-loop", NLI_SEVERITY_WARNING, NLI_CAUSE_ROUTING_ENGINE,
			      NLI_NEEDS_TABLES, nli_check_credit_loop,
			      "This can deadlock: route with updn or ftree. The verdict assumes one lane, so it is a "
			      "false alarm under lash, dfsssp, torus-2QoS, nue with several lanes, and dragonfly engines" },
	[NLI_INCOMPLETE] = { "incomplete", NLI_SEVERITY_WARNING, NLI_CAUSE_SOURCE,
			     NLI_NEEDS_NOTHING, nli_check_gaps,
			     "Gather again, or import a whole dump; what lies behind a gap was not checked" },
	[NLI_SLOW_LINK] = { "slow-link", NLI_SEVERITY_WARNING, NLI_CAUSE_BAD_LINK,
			    NLI_NEEDS_NOTHING, nli_check_rates,
			    "Reset the port (ibportstate), then reseat or replace the cable" },
	[NLI_MISWIRED_RAIL] = { "miswired-rail", NLI_SEVERITY_WARNING, NLI_CAUSE_MISCABLED,
				NLI_NEEDS_NOTHING, nli_check_rails,
				"Recable as told; until then these rails meet only above the leaves" },
	[NLI_PORT_ERRORS] = { "port-errors", NLI_SEVERITY_INFO, NLI_CAUSE_BAD_LINK,
			      NLI_NEEDS_COUNTERS, nli_check_counters,
			      "See if they still rise (netloc counters --interval), then clean or replace the cable" },
	[NLI_MISSING_UPLINK] = { "missing-uplink", NLI_SEVERITY_WARNING, NLI_CAUSE_MISSING_CABLE,
				 NLI_NEEDS_NOTHING, nli_check_uplinks,
				 "Reseat or replace the cables, or enable their ports" },
	[NLI_UNBALANCED] = { "unbalanced", NLI_SEVERITY_WARNING, NLI_CAUSE_ROUTING_ENGINE,
			     NLI_NEEDS_TABLES, nli_check_balance,
			     "Have the subnet manager route afresh, with ftree if it fits; adaptive routing hides this" },
};

bool nli_check_skips(const struct nli_check *check, enum nli_finding_kind kind)
{
	if (nli_check_defs[kind].needs == NLI_NEEDS_COUNTERS)
		return !nli_count(check->fabric, NLI_SECTION_COUNTERS);
	return nli_check_defs[kind].needs == NLI_NEEDS_TABLES && !check->has_routes;
}

int nli_check_run(struct nli_check *check, struct netloc_error *err)
{
	uint32_t ports = nli_port_count(check->fabric);
	struct nli_all_routes routes = { 0 };

	check->defs = nli_check_defs;
	check->port_routes = NLI_CHECK_NEW(check, uint64_t, ports);
	check->port_findings = NLI_CHECK_NEW(check, struct nli_finding *, ports);
	for (enum nli_finding_kind kind = 0; kind < NLI_FINDING_KINDS && !check->failed; kind++) {
		const struct nli_check_def *def = &nli_check_defs[kind];

		/* No sooner, since the earlier checks explain why some routes break. */
		if (def->needs == NLI_NEEDS_TABLES && !check->routes) {
			check->routes = &routes;
			nli_all_routes_follow(check);
		}
		if (def->run && !check->failed && !nli_check_skips(check, kind))
			def->run(check);
	}
	nli_all_routes_release(&routes);
	check->routes = NULL;
	if (!check->has_routes)
		NLI_EACH(finding, &check->findings)
			(*finding)->routes = NLI_ROUTES_UNKNOWN;
	return check->failed ? nli_fail_memory(err) : 0;
}

void nli_check_release(struct nli_check *check)
{
	NLI_EACH(finding, &check->findings) {
		free((*finding)->ends.items);
		free((*finding)->message);
		free((*finding)->hosts.bits);
	}
	NLI_EACH(memory, &check->owned)
		free(*memory);
	free(check->findings.items);
	free(check->owned.items);
}

int nli_finding_compare(const void *first, const void *second)
{
	const struct nli_finding *a = *(const struct nli_finding *const *)first;
	const struct nli_finding *b = *(const struct nli_finding *const *)second;

	if (a->severity != b->severity)
		return NLI_ORDER(b->severity, a->severity);
	if (a->kind != b->kind)
		return NLI_ORDER(a->kind, b->kind);
	if (a->shortfall != b->shortfall)
		return NLI_ORDER(b->shortfall, a->shortfall);
	if (a->routes != b->routes)
		return NLI_ORDER(b->routes, a->routes);
	return nli_natural_compare(a->subject, b->subject);
}

const char *nli_finding_advice(const struct nli_finding *finding)
{
	return finding->severity == NLI_SEVERITY_INFO ? "" : nli_check_defs[finding->kind].advice;
}
