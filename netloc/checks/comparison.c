/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/checks/comparison.h"

void nli_comparison_add(const struct nli_comparison *comparison, struct nli_finding *finding,
			size_t index)
{
	const struct nli_cabling *cabling = comparison->cabling;
	const struct nli_expected_cable *cable = nli_cable_at(comparison, index);
	struct nli_check *check = comparison->check;
	bool is_listed = false;

	comparison->states[index] = NLI_CABLE_SETTLED;
	check->failed = check->failed || NLI_PUSH(&finding->expected, cable) < 0;
	finding->last_seen = NLI_MAX(finding->last_seen, cable->last_seen);
	for (int end = 0; end < 2; end++) {
		const struct nli_expected_node *node = nli_end_node(cabling, cable->ends[end]);
		uint32_t port = nli_end_port(cabling, cable->ends[end]);

		if (node->kind == NLI_KIND_ADAPTER)
			nli_finding_add_own_host(finding, node->name);
		if (port == NLI_NONE)
			continue;
		/* It explains the routes that still lead there, and a gap there. */
		if (nli_port(check->fabric, port)->peer == NLI_NONE && !check->port_findings[port])
			check->port_findings[port] = finding;
		if (check->port_cabling[port].parent != NLI_NONE)
			nli_finding_add_hosts_below(finding, node->node);
		if (is_listed)
			continue;
		is_listed = true;
		nli_finding_add_ends(finding, port, nli_end_node(cabling, cable->ends[!end])->node);
		if (!check->failed)
			finding->ends.items[finding->ends.count - 1].expected = cable;
	}
}

void nli_comparison_append_origin(struct nli_finding *finding,
				  const struct nli_expected_cable *cable)
{
	if (cable->origin == NLI_PLANNED && !finding->advice && finding->kind != NLI_MISSING_RAIL)
		finding->advice = "Install or repair what is missing, or take it out of the plan";
	if (finding->last_seen)
		nli_finding_append(finding, "; last seen %s",
				   nli_time_utc(finding->last_seen).text);
	else if (cable->line)
		nli_finding_append(finding, "; see %s:%u", cable->file, cable->line);
	else if (cable->file)
		nli_finding_append(finding, "; see %s", cable->file);
}
