/* SPDX-License-Identifier: BSD-3-Clause */
/* port-not-active and duplicate-lid. They explain the broken routes of their ports. */
#include <stdlib.h>
#include <string.h>

#include "netloc/checks/finding.h"
#include "netloc/model/planes.h"

#define NAMES_LENGTH_MAX 200
#define PORTS_APART_MAX 8
#define PORTS_NAMED 3

static bool is_inactive(const struct nli_port *port)
{
	return port->state != NLI_STATE_UNKNOWN && port->state != NLI_STATE_ACTIVE;
}

static bool is_adapter_port(const struct netloc_fabric *fabric, uint32_t port)
{
	return nli_node(fabric, nli_port(fabric, port)->node)->kind == NLI_KIND_ADAPTER;
}

/* The end of a cable that is not active, or NLI_NONE. */
static uint32_t inactive_end(const struct netloc_fabric *fabric, uint32_t port)
{
	uint32_t peer = nli_port(fabric, port)->peer;

	if (is_inactive(nli_port(fabric, port)))
		return port;
	return is_inactive(nli_port(fabric, peer)) ? peer : NLI_NONE;
}

/* A duplicate LID is the better explanation. */
static void explain_port(struct nli_finding *finding, uint32_t port)
{
	struct nli_finding **slot = &finding->check->port_findings[port];

	if (!*slot || (*slot)->kind != NLI_DUPLICATE_LID)
		*slot = finding;
}

static void report_cable(struct nli_check *check, uint32_t port, const char *problem)
{
	struct nli_label name = nli_port_label(check->fabric, port);
	uint32_t peer = nli_port(check->fabric, port)->peer;
	struct nli_finding *finding = nli_finding_add(check, NLI_PORT_NOT_ACTIVE, port, name.text);

	if (!is_adapter_port(check->fabric, port) && !is_adapter_port(check->fabric, peer))
		finding->severity = NLI_SEVERITY_WARNING;
	if (nli_port(check->fabric, port)->state == NLI_STATE_DOWN)
		finding->cause = NLI_CAUSE_BAD_LINK;
	nli_finding_append(finding, "%s is cabled to %s, but %s", name.text,
			   nli_port_label(check->fabric, peer).text, problem);
	nli_finding_add_cable(finding, port);
	explain_port(finding, port);
	explain_port(finding, peer);
}

/* Returns false if some cable works, so that the others each have a cause of their own. */
static bool report_unmanaged(struct nli_check *check)
{
	const struct netloc_fabric *fabric = check->fabric;
	uint32_t ports = nli_port_count(fabric), cables = nli_summary(fabric)->cables;
	struct nli_finding *finding;

	for (uint32_t port = 0; port < ports; port++)
		if (nli_is_first_end(fabric, port) && inactive_end(fabric, port) == NLI_NONE)
			return false;
	if (cables < 2)
		return false;
	finding = nli_finding_add(check, NLI_PORT_NOT_ACTIVE, NLI_NONE, nli_fabric_name(fabric));
	nli_finding_append(
		finding,
		"none of the %u cables is active: no subnet manager has configured the fabric",
		cables);
	for (uint32_t port = 0; port < ports; port++) {
		nli_hostset_add_port(&finding->hosts, port);
		explain_port(finding, port);
	}
	return true;
}

/* An empty port polls. One that trains has a cable, which does not come up. */
static void check_uncabled(struct nli_check *check, uint32_t port)
{
	unsigned physical = nli_port(check->fabric, port)->physical;
	struct nli_finding *finding;
	struct nli_label name;

	if (physical != NLI_PHYSICAL_TRAINING && physical != NLI_PHYSICAL_RECOVERY)
		return;
	name = nli_port_label(check->fabric, port);
	finding = nli_finding_add(check, NLI_PORT_NOT_ACTIVE, port, name.text);
	finding->severity = NLI_SEVERITY_WARNING;
	finding->cause = NLI_CAUSE_BAD_LINK;
	nli_finding_append(finding, "%s is in %s, and its link has not come up", name.text,
			   nli_physical_names[physical]);
	nli_finding_add_cable(finding, port);
}

/* A dump has no states, but a port that no subnet manager has configured has LID 0. */
static bool addresses_are_known(const struct netloc_fabric *fabric)
{
	NLI_EACH_FABRIC_PORT(fabric, port)
		if (nli_port(fabric, port)->lid && is_adapter_port(fabric, port))
			return true;
	return false;
}

/* The end of a cable that the subnet manager has left as it came up; NLI_NONE for the other end. */
static uint32_t unconfigured_end(const struct netloc_fabric *fabric, uint32_t port,
				 bool has_addresses)
{
	const struct nli_port *record = nli_port(fabric, port);
	uint32_t inactive = inactive_end(fabric, port);

	if (record->peer == NLI_NONE)
		return NLI_NONE;
	if (inactive != NLI_NONE)
		return nli_is_first_end(fabric, port) &&
				       nli_port(fabric, inactive)->state != NLI_STATE_DOWN
			       ? inactive
			       : NLI_NONE;
	if (has_addresses && !record->lid && is_adapter_port(fabric, port) &&
	    (nli_port_lmc(record) >= 0 || nli_fabric_complete(fabric)))
		return port;
	return NLI_NONE;
}

/* So many have one cause, and it is not in their cables. */
static struct nli_finding *begin_many(struct nli_check *check, uint32_t count)
{
	struct nli_finding *finding = nli_finding_add(check, NLI_PORT_NOT_ACTIVE, NLI_NONE,
						      nli_fabric_name(check->fabric));

	finding->severity = NLI_SEVERITY_WARNING;
	nli_finding_append(
		finding,
		"the subnet manager has not configured %u cabled ports, which have no LID or are not active:",
		count);
	return finding;
}

static void add_to_many(struct nli_finding *finding, uint32_t port)
{
	const struct netloc_fabric *fabric = finding->check->fabric;
	uint32_t peer = nli_port(fabric, port)->peer;

	if (finding->ends.count < PORTS_NAMED)
		nli_finding_append(finding, " %s,%s", nli_port_label(fabric, port).text,
				   finding->ends.count + 1 == PORTS_NAMED ? " ..." : "");
	if (is_adapter_port(fabric, port) || is_adapter_port(fabric, peer))
		finding->severity = NLI_SEVERITY_ERROR;
	nli_finding_add_cable(finding, port);
	explain_port(finding, port);
	explain_port(finding, peer);
}

void nli_check_ports(struct nli_check *check)
{
	const struct netloc_fabric *fabric = check->fabric;
	bool has_addresses = addresses_are_known(fabric);
	struct nli_finding *many = NULL;
	uint32_t count = 0;

	if (report_unmanaged(check))
		return;
	NLI_EACH_FABRIC_PORT(fabric, port)
		count += unconfigured_end(fabric, port, has_addresses) != NLI_NONE;
	if (count > PORTS_APART_MAX)
		many = begin_many(check, count);
	NLI_EACH_FABRIC_PORT(fabric, port) {
		uint32_t inactive = inactive_end(fabric, port);
		uint32_t unconfigured = unconfigured_end(fabric, port, has_addresses);

		if (nli_port(fabric, port)->peer == NLI_NONE)
			check_uncabled(check, port);
		else if (many && unconfigured != NLI_NONE)
			add_to_many(many, unconfigured);
		else if (inactive != NLI_NONE && nli_is_first_end(fabric, port))
			report_cable(check, inactive,
				     nli_path("is in state %s",
					      nli_state_names[nli_port(fabric, inactive)->state])
					     .text);
		else if (unconfigured != NLI_NONE)
			report_cable(check, port, "has no LID");
	}
}

/* The message names the first few; the ends, hosts and routes count them all. Ports are by chip. */
static void report_duplicate(struct nli_check *check, const uint32_t ports[2], unsigned lid,
			     struct nli_finding **of_lid)
{
	const struct netloc_fabric chips = nli_by_chip(check->fabric);
	struct nli_label name = nli_port_label(&chips, ports[0]);

	if (!*of_lid) {
		*of_lid = nli_finding_add(check, NLI_DUPLICATE_LID, NLI_NONE, name.text);
		nli_finding_append(*of_lid, "LID %u belongs to %s", lid, name.text);
	}
	if ((*of_lid)->message && strlen((*of_lid)->message) < NAMES_LENGTH_MAX)
		nli_finding_append(*of_lid, " and to %s", nli_port_label(&chips, ports[1]).text);
	for (int i = (*of_lid)->ends.count > 0; i < 2; i++) {
		uint32_t port = nli_merged_port(check->fabric, ports[i]);

		if (port == NLI_NONE)
			continue;
		nli_finding_add_ends(*of_lid, port, NLI_NONE);
		if (nli_node(check->fabric, nli_port(check->fabric, port)->node)->host != NLI_NONE)
			nli_finding_add_own_host(
				*of_lid,
				nli_node_name(check->fabric, nli_port(check->fabric, port)->node));
		check->port_findings[port] = *of_lid;
	}
}

/* The planes of an adapter's port must share their LID, but each chip of a switch has its own. */
static bool are_planes(const struct netloc_fabric *fabric, const uint32_t ports[2])
{
	uint32_t merged = nli_merged_port(fabric, ports[0]);

	return merged == nli_merged_port(fabric, ports[1]) && nli_port(fabric, merged)->number;
}

/* A port that is down or not yet configured may keep an old LID, which nobody uses. */
void nli_check_lids(struct nli_check *check)
{
	const struct netloc_fabric chips = nli_by_chip(check->fabric);
	uint32_t *owners = nli_check_own(check, nli_indices_new(UINT16_MAX + 1));
	struct nli_finding **findings = NLI_CHECK_NEW(check, struct nli_finding *, UINT16_MAX + 1);

	for (uint32_t port = 0; !check->failed && port < nli_port_count(&chips); port++) {
		const struct nli_port *record = nli_port(&chips, port);

		if (!record->lid || (record->number && !nli_carries_data(record)))
			continue;
		for (unsigned lid = record->lid;
		     lid < record->lid + nli_port_lid_count(record) && lid <= UINT16_MAX; lid++) {
			const uint32_t ports[] = { owners[lid], port };

			if (ports[0] != NLI_NONE && !are_planes(check->fabric, ports)) {
				report_duplicate(check, ports, lid, &findings[lid]);
				break;
			}
			owners[lid] = NLI_MIN(ports[0], port);
		}
	}
}
