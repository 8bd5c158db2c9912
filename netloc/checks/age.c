/* SPDX-License-Identifier: BSD-3-Clause */
/* scan-failed and stale-snapshot: the record that is checked may not be of the fabric as it is now.
 */
#include "netloc/checks/finding.h"
#include "netloc/model/lookup.h"
#include "netloc/model/planes.h"
#include "netloc/model/same-fabric.h"

void nli_check_age(struct nli_check *check)
{
	int64_t time = nli_summary(check->fabric)->time;
	struct nli_finding *finding;

	if (!check->max_age_s || (time && check->now - time <= check->max_age_s))
		return;
	finding = nli_finding_add(check, NLI_STALE_SNAPSHOT, NLI_NONE,
				  nli_fabric_name(check->fabric));
	if (time)
		nli_finding_append(finding, "this record is %s old, from %s",
				   nli_duration_name(check->now - time).text,
				   nli_time_utc(time).text);
	else
		nli_finding_append(finding, "this record does not tell how old it is");
}

static void end_message(struct nli_finding *finding)
{
	const struct nli_check *check = finding->check;
	int64_t time = nli_summary(check->set_aside)->time;

	nli_finding_append(finding,
			   ", so the scan%s%s is in partial/, and this report is of an earlier one",
			   time ? " of " : "", time ? nli_time_utc(time).text : "");
}

void nli_check_scan(struct nli_check *check)
{
	const struct netloc_fabric *fabric = check->fabric, chips = nli_by_chip(fabric);
	bool *is_silent =
		check->set_aside ? NLI_CHECK_NEW(check, bool, nli_node_count(&chips)) : NULL;
	struct nli_finding *finding = NULL;
	struct netloc_fabric scanned;

	if (!is_silent)
		return;
	scanned = nli_by_chip(check->set_aside);
	NLI_EACH_GAP(&scanned, gap)
		if (nli_silent_switch(check->set_aside, fabric, gap) != NLI_NONE)
			is_silent[nli_silent_switch(check->set_aside, fabric, gap)] = true;
	NLI_EACH_NODE(&chips, chip) {
		uint32_t node;

		if (!is_silent[chip])
			continue;
		node = nli_find_node(fabric, nli_node(&chips, chip)->guid);
		finding =
			nli_finding_add(check, NLI_SCAN_FAILED, nli_node(fabric, node)->first_port,
					nli_node_name(&chips, chip));
		nli_finding_append(finding, "%s does not answer", nli_node_name(&chips, chip));
		nli_finding_add_hosts_below(finding, node);
		end_message(finding);
	}
	if (finding)
		return;
	finding = nli_finding_add(check, NLI_SCAN_FAILED, NLI_NONE, nli_fabric_name(fabric));
	NLI_EACH_GAP(check->set_aside, gap) {
		const char *message = nli_string(check->set_aside, gap->message);

		if (!finding->message)
			nli_finding_append(finding, "%s", message);
		if (nli_ends_with(message, NLI_GAP_DEADLINE))
			finding->advice = "Gather again with a longer --deadline";
	}
	end_message(finding);
}
