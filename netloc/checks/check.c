/* SPDX-License-Identifier: BSD-3-Clause */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/checks/steps.h"

const char *const nli_severity_names[] = { "info", "warning", "error", NULL };

const struct nli_finding_def nli_finding_defs[NLI_FINDING_KINDS] = {
	[NLI_DUPLICATE_LID] = { "duplicate-lid", false,
				"Make sure that one subnet manager is master, and have it reassign LIDs (opensm -r)" },
	[NLI_PORT_NOT_ACTIVE] = { "port-not-active", false,
				  "Make sure that a subnet manager runs, and see why it skips the port in its log" },
	[NLI_ROUTING_LOOP] = { "routing-loop", true,
			       "Have the subnet manager route again (SIGHUP for opensm), and read its log" },
	[NLI_WRONG_DESTINATION] = { "wrong-destination", true,
				    "Have the subnet manager route again (SIGHUP for opensm); a cable may have moved" },
	[NLI_UNREACHABLE] = { "unreachable", true,
			      "Have the subnet manager route again (SIGHUP for opensm), and check its root switches" },
	[NLI_CREDIT_LOOP] = { "credit-loop", true,
			      "This can deadlock: route with updn or ftree. The verdict assumes one lane, so it is a "
			      "false alarm under lash, dfsssp, torus-2QoS, nue with several lanes, and dragonfly engines" },
	[NLI_INCOMPLETE] = { "incomplete", false,
			     "Gather again, or import a whole dump; what lies behind a gap was not checked" },
	[NLI_SLOW_LINK] = { "slow-link", false,
			    "Reset the port (ibportstate), then reseat or replace the cable" },
	[NLI_MISWIRED_RAIL] = { "miswired-rail", false,
				"Recable as told; until then these rails meet only above the leaves" },
	[NLI_PORT_ERRORS] = { "port-errors", false,
			      "See if they still rise (netloc counters --interval), then clean or replace the cable" },
	[NLI_MISSING_UPLINK] = { "missing-uplink", false,
				 "Reseat or replace the cables, or enable their ports" },
	[NLI_UNBALANCED] = { "unbalanced", true,
			     "Have the subnet manager route afresh, with ftree if it fits; adaptive routing hides this" },
};

static void (*const steps[])(struct nli_check *) = {
	nli_check_ports, nli_check_lids,     nli_check_routes,
	nli_check_rates, nli_check_uplinks,  nli_check_isolated_switches,
	nli_check_rails, nli_check_counters, nli_check_gaps,
};

int nli_check_run(struct nli_check *check, struct netloc_error *err)
{
	uint32_t ports = nli_count(check->fabric, NLI_SECTION_PORTS);

	check->port_routes = nli_check_memory(check, NLI_NEW(uint64_t, ports));
	check->port_findings = nli_check_memory(check, nli_indices_new(ports));
	for (size_t i = 0; i < NLI_COUNT(steps) && !check->failed; i++)
		steps[i](check);
	for (size_t i = 0; i < check->findings.count && !check->has_routes; i++)
		check->findings.items[i].routes = NLI_ROUTES_UNKNOWN;
	return check->failed ? nli_fail_memory(err) : 0;
}

void nli_check_release(struct nli_check *check)
{
	for (size_t i = 0; i < check->findings.count; i++) {
		free(check->findings.items[i].subject);
		free(check->findings.items[i].message);
		free(check->findings.items[i].hosts.bits);
	}
	free(check->findings.items);
	free(check->port_routes);
	free(check->port_findings);
}

void *nli_check_memory(struct nli_check *check, void *pointer)
{
	check->failed |= !pointer;
	return pointer;
}

int nli_finding_compare(const struct nli_finding *a, const struct nli_finding *b)
{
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

struct nli_finding *nli_finding_add(struct nli_check *check, enum nli_finding_kind kind,
				    enum nli_severity severity, uint32_t port, const char *subject)
{
	struct nli_finding *finding =
		check->failed ? NULL : nli_check_memory(check, NLI_APPEND(&check->findings));

	if (!finding)
		return NULL;
	*finding =
		(struct nli_finding){ kind, severity, strdup(subject), strdup(""), .port = port };
	check->failed = !nli_hostset_init(&finding->hosts, check->fabric) || !finding->subject ||
			!finding->message;
	return check->failed ? NULL : finding;
}

void nli_finding_append(struct nli_check *check, struct nli_finding *finding, const char *format,
			...)
{
	struct netloc_error more;
	va_list args;
	char *joined;

	if (!finding)
		return;
	va_start(args, format);
	nli_error_vset(&more, format, args);
	va_end(args);
	if (asprintf(&joined, "%s%s", finding->message, more.text) < 0) {
		check->failed = true;
		return;
	}
	free(finding->message);
	finding->message = joined;
}

bool nli_is_uplink(const struct netloc_fabric *fabric, uint32_t port)
{
	unsigned far = nli_node(fabric, nli_peer_node(fabric, port))->tier;

	return far != NLI_NO_TIER && far > nli_node(fabric, nli_port(fabric, port)->node)->tier;
}

void nli_finding_add_hosts_below(struct nli_check *check, struct nli_finding *finding,
				 uint32_t node)
{
	const struct netloc_fabric *fabric = check->fabric;
	uint32_t nodes = nli_count(fabric, NLI_SECTION_NODES), count = 0;
	uint32_t *queue = nli_check_memory(check, reallocarray(NULL, nodes, sizeof(*queue)));
	bool *seen = nli_check_memory(check, NLI_NEW(bool, nodes));

	if (finding && queue && seen)
		queue[count++] = node;
	for (uint32_t i = 0; i < count; i++) {
		nli_hostset_add_attached(&finding->hosts, queue[i]);
		NLI_EACH_PORT(fabric, queue[i], port) {
			uint32_t peer = nli_peer_node(fabric, port);

			if (nli_is_uplink(fabric, nli_port(fabric, port)->peer) && !seen[peer]) {
				seen[peer] = true;
				queue[count++] = peer;
			}
		}
	}
	free(queue);
	free(seen);
}

void nli_finding_add_cable(struct nli_check *check, struct nli_finding *finding, uint32_t port)
{
	const struct netloc_fabric *fabric = check->fabric;
	const uint32_t ends[] = { port, nli_port(fabric, port)->peer };
	bool joins_switches = nli_is_switch(fabric, nli_port(fabric, port)->node) &&
			      nli_is_switch(fabric, nli_peer_node(fabric, port));

	for (int i = 0; finding && i < 2 && ends[i] != NLI_NONE; i++) {
		finding->routes += check->port_routes[ends[i]];
		nli_hostset_add_port(&finding->hosts, ends[i]);
		if (joins_switches && !nli_is_uplink(fabric, ends[!i]))
			nli_finding_add_hosts_below(check, finding,
						    nli_port(fabric, ends[i])->node);
	}
}
