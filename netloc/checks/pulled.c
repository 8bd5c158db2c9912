/* SPDX-License-Identifier: BSD-3-Clause */
/* What --without costs: who is cut off, who loses a rail, and how much bandwidth is left. */
#include "netloc/cabling/without.h"
#include "netloc/checks/comparison.h"

static struct nli_finding *add_finding(struct nli_check *check, enum nli_finding_kind kind,
				       const struct nli_hostset *hosts)
{
	struct nli_finding *finding = nli_finding_add(check, kind, NLI_NONE, "--without");

	finding->advice = "Drain these hosts before you pull anything";
	NLI_EACH_HOST(check->fabric, host)
		if (nli_hostset_has(hosts, host))
			nli_finding_add_own_host(finding, nli_host_name(check->fabric, host));
	return finding;
}

static void report_switches(struct nli_check *check, const struct nli_impact *impact)
{
	const struct netloc_fabric *fabric = check->fabric;
	struct nli_finding *finding =
		nli_finding_add(check, NLI_MISSING_CABLE,
				nli_node(fabric, impact->worst_switch)->first_port, "--without");

	finding->severity = NLI_SEVERITY_INFO;
	finding->cause = NLI_CAUSE_INTENDED;
	nli_finding_append(finding, "%s would keep %.0f%% of its bandwidth %s",
			   nli_node_name(fabric, impact->worst_switch),
			   100.0 * (double)impact->mbps_after / (double)impact->mbps_before,
			   nli_summary(check->whole)->tiers ? "upward" : "to other switches");
	if (impact->mbps_before > NLI_PORT_MAX)
		nli_finding_append(finding, ", %.6g of %.6g Gb/s",
				   (double)impact->mbps_after / 1000,
				   (double)impact->mbps_before / 1000);
	if (impact->switch_count > 1)
		nli_finding_append(finding, "; %s would lose as much or less",
				   nli_counted(impact->switch_count - 1, "other switch").text);
	NLI_EACH_FABRIC_PORT(fabric, port)
		if (check->port_cabling[port].parent != NLI_NONE &&
		    nli_port(fabric, port)->peer == NLI_NONE && !check->port_findings[port])
			nli_finding_add_hosts_below(finding, nli_port(fabric, port)->node);
}

void nli_report_pulled(const struct nli_comparison *comparison)
{
	struct nli_check *check = comparison->check;
	struct nli_finding *finding;
	struct nli_impact impact;

	if (!check->whole)
		return;
	check->failed |= nli_impact_find(&impact, check->whole, check->fabric) < 0;
	if (!check->failed && nli_hostset_count(&impact.cut_off)) {
		finding = add_finding(check, NLI_MISSING_HOST, &impact.cut_off);
		finding->severity = NLI_SEVERITY_ERROR;
		nli_finding_append(finding, "%s would be cut off",
				   nli_counted(nli_hostset_count(&impact.cut_off), "host").text);
	}
	if (!check->failed && nli_hostset_count(&impact.weakened)) {
		finding = add_finding(check, NLI_MISSING_RAIL, &impact.weakened);
		nli_finding_append(finding,
				   "%s would lose rails, and keep at least %.0f%% of the bandwidth",
				   nli_counted(nli_hostset_count(&impact.weakened), "host").text,
				   100 * impact.host_share);
	}
	if (!check->failed && impact.switch_count)
		report_switches(check, &impact);
	nli_impact_release(&impact);
}
