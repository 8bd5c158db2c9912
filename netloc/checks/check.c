/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/checks/check.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/builder/builder.h"
#include "netloc/checks/all-routes.h"
#include "netloc/checks/planes.h"

const char *const nli_severity_names[] = { "info", "warning", "error", NULL };

/* A check knows the routes that each port sends if it comes after the first that needs tables. */
const struct nli_check_def nli_check_defs[NLI_FINDING_KINDS] = {
	[NLI_DUPLICATE_LID] = { "duplicate-lid", NLI_SEVERITY_ERROR, NLI_CAUSE_SUBNET_MANAGER,
				NLI_NEEDS_NOTHING, nli_check_lids,
				"Make sure that one subnet manager is master, and have it reassign LIDs (opensm -r)",
				"DUPLICATE LID" },
	[NLI_PORT_NOT_ACTIVE] = { "port-not-active", NLI_SEVERITY_ERROR, NLI_CAUSE_SUBNET_MANAGER,
				  NLI_NEEDS_NOTHING, nli_check_ports,
				  "Make sure that a subnet manager runs, and see why it skips the port in its log",
				  "NOT ACTIVE" },
	[NLI_SCAN_FAILED] = { "scan-failed", NLI_SEVERITY_ERROR, NLI_CAUSE_SOURCE,
			      NLI_NEEDS_NOTHING, nli_check_scan,
			      "Look at the console of a switch that does not answer, and then gather again",
			      "NO ANSWER" },
	[NLI_STALE_SNAPSHOT] = { "stale-snapshot", NLI_SEVERITY_WARNING, NLI_CAUSE_SOURCE,
				 NLI_NEEDS_NOTHING, nli_check_age,
				 "See why 'netloc gather' has not run, or why its snapshot does not get here",
				 NULL },
	[NLI_SUBNET_MANAGER] = { "subnet-manager", NLI_SEVERITY_WARNING, NLI_CAUSE_SUBNET_MANAGER,
				 NLI_NEEDS_MANAGERS, nli_check_managers,
				 "Ask again with sminfo, since a handover takes a while, and read the managers' logs",
				 "SUBNET MANAGER" },
	[NLI_MISSING_SWITCH] = { "missing-switch", NLI_SEVERITY_WARNING, NLI_CAUSE_MISSING_NODE,
				 NLI_NEEDS_NOTHING, nli_check_cabling,
				 "Look at its power and its cables. If it was retired, run 'netloc forget' on it",
				 "DOWN" },
	[NLI_MISSING_RAIL] = { "missing-rail", NLI_SEVERITY_WARNING, NLI_CAUSE_MISSING_CABLE,
			       NLI_NEEDS_NOTHING, NULL,
			       "Run ibstat on the host, then reseat or replace the cable or the HCA",
			       "DOWN" },
	[NLI_MISSING_CABLE] = { "missing-cable", NLI_SEVERITY_WARNING, NLI_CAUSE_MISSING_CABLE,
				NLI_NEEDS_NOTHING, NULL,
				"Reseat or replace the cable, or enable its ports. If it was retired, run 'netloc forget' on a port",
				"DOWN" },
	[NLI_MISCABLED] = { "miscabled", NLI_SEVERITY_WARNING, NLI_CAUSE_MISCABLED,
			    NLI_NEEDS_NOTHING, NULL,
			    "Recable as told; 'netloc check --without' tells what pulling a cable costs",
			    "MISCABLED" },
	[NLI_UNPLANNED_CABLE] = { "unplanned-cable", NLI_SEVERITY_WARNING, NLI_CAUSE_MISCABLED,
				  NLI_NEEDS_NOTHING, NULL,
				  "Add it to the plan, or find out who uses it before you pull it",
				  NULL },
	[NLI_MISSING_HOST] = { "missing-host", NLI_SEVERITY_INFO, NLI_CAUSE_MISSING_NODE,
			       NLI_NEEDS_NOTHING, NULL,
			       "If it was retired, run 'netloc forget' on it", "DOWN" },
	[NLI_ROUTING_LOOP] = { "routing-loop", NLI_SEVERITY_ERROR, NLI_CAUSE_TABLE_ENTRY,
			       NLI_NEEDS_TABLES, nli_check_broken_routes,
			       "Have the subnet manager route again (SIGHUP for opensm), and read its log",
			       NULL },
	[NLI_WRONG_DESTINATION] = { "wrong-destination", NLI_SEVERITY_ERROR, NLI_CAUSE_TABLE_ENTRY,
				    NLI_NEEDS_TABLES, NULL,
				    "Have the subnet manager route again (SIGHUP for opensm); a cable may have moved",
				    NULL },
	[NLI_UNREACHABLE] = { "unreachable", NLI_SEVERITY_ERROR, NLI_CAUSE_TABLE_ENTRY,
			      NLI_NEEDS_TABLES, NULL,
			      "Have the subnet manager route again (SIGHUP for opensm), and check its root switches",
			      NULL },
	[NLI_CREDIT_LOOP] = { "credit-loop", NLI_SEVERITY_WARNING, NLI_CAUSE_ROUTING_ENGINE,
			      NLI_NEEDS_TABLES, nli_check_credit_loop,
			      "This can deadlock: route with updn or ftree. The verdict assumes one lane, so it is a "
			      "false alarm under lash, dfsssp, torus-2QoS, nue with several lanes, and dragonfly engines",
			      NULL },
	[NLI_INCOMPLETE] = { "incomplete", NLI_SEVERITY_WARNING, NLI_CAUSE_SOURCE,
			     NLI_NEEDS_NOTHING, nli_check_gaps,
			     "Gather again, or import a whole dump; what lies behind a gap was not checked",
			     "UNKNOWN" },
	[NLI_MISSING_PLANE] = { "missing-plane", NLI_SEVERITY_WARNING, NLI_CAUSE_BAD_LINK,
				NLI_NEEDS_NOTHING, nli_check_planes,
				"Look at a switch that lacks a chip. Reseat or replace a cable, but drain its hosts first: "
				"that takes down its other planes too",
				"PLANE DOWN" },
	[NLI_SLOW_LINK] = { "slow-link", NLI_SEVERITY_WARNING, NLI_CAUSE_BAD_LINK,
			    NLI_NEEDS_NOTHING, nli_check_rates,
			    "Reset the port (ibportstate), then reseat or replace the cable",
			    "SLOW" },
	[NLI_MISWIRED_RAIL] = { "miswired-rail", NLI_SEVERITY_WARNING, NLI_CAUSE_MISCABLED,
				NLI_NEEDS_NOTHING, nli_check_rails,
				"Recable as told; until then these rails meet only above the leaves",
				"MISCABLED" },
	[NLI_PORT_ERRORS] = { "port-errors", NLI_SEVERITY_INFO, NLI_CAUSE_BAD_LINK,
			      NLI_NEEDS_COUNTERS, nli_check_counters,
			      "See if they still rise (netloc counters --interval), then clean or replace the cable",
			      NULL },
	[NLI_MISSING_UPLINK] = { "missing-uplink", NLI_SEVERITY_WARNING, NLI_CAUSE_MISSING_CABLE,
				 NLI_NEEDS_NOTHING, nli_check_uplinks,
				 "Reseat or replace the cables, or enable their ports",
				 "UPLINK DOWN" },
	[NLI_UNBALANCED] = { "unbalanced", NLI_SEVERITY_WARNING, NLI_CAUSE_ROUTING_ENGINE,
			     NLI_NEEDS_TABLES, nli_check_balance,
			     "Have the subnet manager route afresh, with ftree if it fits; adaptive routing hides this",
			     NULL },
	[NLI_FIRMWARE_MISMATCH] = { "firmware-mismatch", NLI_SEVERITY_WARNING, NLI_CAUSE_FIRMWARE,
				    NLI_NEEDS_FIRMWARE, nli_check_firmware,
				    "Bring the devices of one PSID to the version that your site has chosen",
				    NULL },
};

static bool knows_errors(const struct netloc_fabric *fabric)
{
	NLI_EACH_RECORD(fabric, NLI_SECTION_COUNTERS, struct nli_counters, counters)
		if (counters->known >> NLI_SYMBOL_ERRORS)
			return true;
	return false;
}

static bool knows_firmware(const struct netloc_fabric *fabric)
{
	NLI_EACH_NODE(fabric, node)
		if (nli_attribute_value(fabric, NLI_ATTRIBUTE(FIRMWARE), node) &&
		    nli_attribute_value(fabric, NLI_ATTRIBUTE(PSID), node))
			return true;
	return false;
}

bool nli_check_skips(const struct nli_check *check, enum nli_finding_kind kind)
{
	uint64_t managers;

	switch (nli_check_defs[kind].needs) {
	case NLI_NEEDS_TABLES:
		return !check->has_routes;
	case NLI_NEEDS_COUNTERS:
		return !knows_errors(check->fabric);
	case NLI_NEEDS_MANAGERS:
		return !nli_attribute_get(check->fabric, NLI_ATTRIBUTE(MANAGERS), 0, &managers);
	case NLI_NEEDS_FIRMWARE:
		return !knows_firmware(check->fabric);
	default:
		return false;
	}
}

bool nli_check_has_judged(const struct nli_check *check, enum nli_finding_kind kind)
{
	return !nli_check_skips(check, kind) && !(kind == NLI_UNBALANCED && check->defers_balance);
}

/* The first two explain why some routes break. */
static bool is_of_routes(enum nli_finding_kind kind)
{
	return kind <= NLI_PORT_NOT_ACTIVE || nli_check_defs[kind].needs == NLI_NEEDS_TABLES;
}

static void run_rows(struct nli_check *check)
{
	uint32_t ports = nli_port_count(check->fabric);
	struct nli_all_routes routes = { 0 };

	check->defs = nli_check_defs;
	check->port_routes = NLI_CHECK_NEW(check, uint64_t, ports);
	check->port_findings = NLI_CHECK_NEW(check, struct nli_finding *, ports);
	check->port_cabling = NLI_CHECK_NEW(check, struct nli_port_cabling, ports);
	for (enum nli_finding_kind kind = 0; kind < NLI_FINDING_KINDS && !check->failed; kind++) {
		const struct nli_check_def *def = &nli_check_defs[kind];

		/* No sooner, since the earlier checks explain why some routes break. */
		if (def->needs == NLI_NEEDS_TABLES && !check->routes && !check->skips_routes) {
			check->routes = &routes;
			nli_all_routes_follow(check);
		}
		if (def->run && !check->failed && (!check->is_of_plane || is_of_routes(kind)) &&
		    !nli_check_skips(check, kind))
			def->run(check);
	}
	nli_all_routes_release(&routes);
	check->routes = NULL;
}

/* The merged tables have one plane's route to each LID, and the others may break on their own. */
static void check_plane(struct nli_check *check, unsigned plane)
{
	struct netloc_fabric *fabric = NULL;
	struct nli_check part = { .is_of_plane = true };

	check->failed = nli_plane_new(check->fabric, plane, &fabric, NULL) < 0;
	part.fabric = fabric;
	if (!check->failed)
		run_rows(&part);
	check->failed |= part.failed;
	if (!check->failed)
		nli_check_add_plane(check, &part, plane);
	nli_check_release(&part);
	nli_fabric_close(fabric);
}

int nli_check_run(struct nli_check *check, struct netloc_error *err)
{
	unsigned planes = nli_summary(check->fabric)->planes;

	run_rows(check);
	for (unsigned plane = 0;
	     planes > 1 && check->has_routes && plane < planes && !check->failed; plane++)
		check_plane(check, plane);
	/* What is missing has no routes, unless the tables still lead there. */
	NLI_EACH(finding, &check->findings)
		if (!check->has_routes ||
		    (!(*finding)->routes && (*finding)->kind >= NLI_SCAN_FAILED &&
		     (*finding)->kind <= NLI_MISSING_HOST))
			(*finding)->routes = NLI_ROUTES_UNKNOWN;
	return check->failed ? nli_fail_memory(err) : 0;
}

void nli_check_release(struct nli_check *check)
{
	NLI_EACH(finding, &check->findings) {
		free((*finding)->ends.items);
		free((*finding)->expected.items);
		free((*finding)->message);
		free((*finding)->hosts.bits);
		free((*finding)->own_hosts.items);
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
	if (a->advice != b->advice)
		return strcmp(a->advice ? a->advice : "", b->advice ? b->advice : "");
	if (a->shortfall != b->shortfall)
		return NLI_ORDER(b->shortfall, a->shortfall);
	if (a->routes != b->routes)
		return NLI_ORDER(b->routes, a->routes);
	return nli_natural_compare(a->subject, b->subject);
}

const char *nli_finding_advice(const struct nli_finding *finding)
{
	if (finding->severity == NLI_SEVERITY_INFO)
		return "";
	return finding->advice ? finding->advice : nli_check_defs[finding->kind].advice;
}
