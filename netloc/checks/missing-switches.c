/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * missing-switch and missing-cable. A switch is the cause if it was cabled to one that is there.
 * Those that were cabled only to missing ones may be well, and are counted with one of those.
 */
#include <stdlib.h>

#include "netloc/checks/comparison.h"
#include "netloc/query/siblings.h"

#define PORTS_NAMED 3

static bool is_missing_switch(const struct nli_cabling *cabling, struct nli_expected_end end)
{
	const struct nli_expected_node *node = nli_end_node(cabling, end);

	return node->kind == NLI_KIND_SWITCH && node->node == NLI_NONE && !node->is_pulled;
}

static bool is_present_switch(const struct nli_cabling *cabling, struct nli_expected_end end)
{
	return nli_end_node(cabling, end)->kind == NLI_KIND_SWITCH &&
	       !is_missing_switch(cabling, end);
}

static uint32_t count_present_switches(const struct nli_check *check)
{
	return nli_summary(nli_check_today(check))->nodes_of_kind[NLI_KIND_SWITCH];
}

/* The chips of a director are one switch. Returns the first of a node's that is a cause. */
static uint32_t first_of_chassis(const struct nli_cabling *cabling, const uint32_t *causes,
				 uint32_t node)
{
	uint64_t guid = cabling->nodes.items[node].system_guid;

	for (uint32_t other = 0; guid && other < cabling->nodes.count; other++)
		if (causes[other] == other && cabling->nodes.items[other].system_guid == guid)
			return other;
	return node;
}

/* Per expected node: the missing switch that stands for it, if it is one. */
static void find_causes(const struct nli_comparison *comparison, const uint32_t *cables,
			uint32_t count, uint32_t *causes)
{
	const struct nli_cabling *cabling = comparison->cabling;

	for (uint32_t i = 0; i < 2 * count; i++) {
		const struct nli_expected_end *ends = nli_cable_at(comparison, cables[i / 2])->ends;
		uint32_t node = ends[i % 2].node;

		if (is_missing_switch(cabling, ends[i % 2]) && causes[node] == NLI_NONE &&
		    is_present_switch(cabling, ends[!(i % 2)]))
			causes[node] = first_of_chassis(cabling, causes, node);
	}
	for (bool found = true; found;) {
		uint32_t orphan = NLI_NONE;

		found = false;
		for (uint32_t i = 0; i < 2 * count; i++) {
			const struct nli_expected_end *ends =
				nli_cable_at(comparison, cables[i / 2])->ends;
			uint32_t node = ends[i % 2].node, other = ends[!(i % 2)].node;

			if (!is_missing_switch(cabling, ends[i % 2]) || causes[node] != NLI_NONE)
				continue;
			orphan = node;
			causes[node] = causes[other];
			found |= causes[node] != NLI_NONE;
		}
		if (!found && orphan != NLI_NONE) {
			causes[orphan] = orphan;
			found = true;
		}
	}
}

/*
 * Where most switches are gone behind several, it is likelier that the few which the scan saw are
 * cut off. Then all are one finding, and this returns true.
 */
static bool join_causes(const struct nli_comparison *comparison, uint32_t *causes)
{
	const struct nli_cabling *cabling = comparison->cabling;
	uint32_t first = NLI_NONE, missing = 0, direct = 0;

	for (uint32_t node = 0; node < cabling->nodes.count; node++) {
		first = NLI_MIN(first, causes[node]);
		missing += causes[node] != NLI_NONE;
		direct += causes[node] == node;
	}
	if (direct < 2 || missing - direct < count_present_switches(comparison->check))
		return false;
	for (uint32_t node = 0; node < cabling->nodes.count; node++)
		if (causes[node] != NLI_NONE)
			causes[node] = first;
	return true;
}

/* Of a cable between two that are causes, the first has it. */
static uint32_t cause_of(const struct nli_expected_cable *cable, const uint32_t *causes)
{
	return NLI_MIN(causes[cable->ends[0].node], causes[cable->ends[1].node]);
}

static void append_others(struct nli_finding *finding, const struct nli_cabling *cabling,
			  const uint32_t *causes, uint32_t cause)
{
	uint64_t chassis = cabling->nodes.items[cause].system_guid;
	uint32_t chips = 0, behind = 0;

	for (uint32_t node = 0; node < cabling->nodes.count; node++) {
		bool is_chip = chassis && cabling->nodes.items[node].system_guid == chassis;

		chips += causes[node] == cause && node != cause && is_chip;
		behind += causes[node] == cause && node != cause && !is_chip;
	}
	if (chips)
		nli_finding_append(finding, ", with %s of its chassis",
				   nli_counted(chips, "more chip").text);
	if (behind)
		nli_finding_append(finding, ", and %s behind it cannot be seen",
				   nli_counted(behind, "switch").text);
}

static void append_neighbours(struct nli_finding *finding)
{
	const struct netloc_fabric *fabric = finding->check->fabric;
	uint32_t count = 0;

	NLI_EACH(ends, &finding->ends)
		if (count++ < PORTS_NAMED)
			nli_finding_append(finding, "%s%s", count > 1 ? ", " : "; it belongs on ",
					   nli_port_label(fabric, ends->port).text);
	if (count > PORTS_NAMED)
		nli_finding_append(finding, " and %s",
				   nli_counted(count - PORTS_NAMED, "more port").text);
}

static bool has_link(const struct nli_comparison *comparison, const uint32_t *cables,
		     uint32_t count)
{
	for (uint32_t i = 0; i < 2 * count; i++) {
		uint32_t port = nli_end_port(comparison->cabling,
					     nli_cable_at(comparison, cables[i / 2])->ends[i % 2]);

		if (port != NLI_NONE && comparison->gaps[port])
			return true;
	}
	return false;
}

/* Hosts on other switches than the cause, which may be NULL, are only out of the scan's sight. */
static void add_cables(const struct nli_comparison *comparison, struct nli_finding *finding,
		       const struct nli_expected_node *cause, const uint32_t *cables,
		       uint32_t count)
{
	size_t certain;

	for (uint32_t i = 0; cause && i < count; i++) {
		const struct nli_expected_node *far = nli_end_node(
			comparison->cabling, nli_cable_at(comparison, cables[i])->ends[1]);

		if (far == cause || (cause->system_guid && far->system_guid == cause->system_guid))
			nli_comparison_add(comparison, finding, cables[i]);
	}
	certain = finding->own_hosts.count;
	for (uint32_t i = 0; i < count; i++)
		if (comparison->states[cables[i]] != NLI_CABLE_SETTLED)
			nli_comparison_add(comparison, finding, cables[i]);
	finding->doubtful_hosts = finding->own_hosts.count - certain;
}

static void describe_cut(struct nli_finding *finding, const struct nli_cabling *cabling,
			 const uint32_t *causes)
{
	const struct netloc_fabric *fabric = cabling->fabric;
	uint32_t seen = count_present_switches(finding->check), all = seen, count = 0;

	for (uint32_t node = 0; node < cabling->nodes.count; node++)
		all += causes[node] != NLI_NONE;
	nli_finding_append(finding,
			   "the scan reaches only %u of %u switches, since nothing comes over",
			   seen, all);
	NLI_EACH(ends, &finding->ends) {
		const struct nli_expected_end *both = ends->expected->ends;

		if (nli_is_switch(fabric, nli_port(fabric, ends->port)->node) &&
		    count++ < PORTS_NAMED)
			nli_finding_append(
				finding, "%s %s to %s", count > 1 ? "," : "",
				nli_port_label(fabric, ends->port).text,
				nli_end_label(cabling,
					      both[nli_end_port(cabling, both[0]) == ends->port])
					.text);
	}
	if (count > PORTS_NAMED)
		nli_finding_append(finding, " and %s",
				   nli_counted(count - PORTS_NAMED, "more cable").text);
	finding->advice =
		"Look first at these cables, and gather on a host under another leaf: the rest may be well";
}

static void report_switch(const struct nli_comparison *comparison, const uint32_t *causes,
			  const uint32_t *cables, uint32_t count, bool is_cut_off)
{
	const struct nli_expected_cable *first = nli_cable_at(comparison, cables[0]);
	uint32_t cause = cause_of(first, causes);
	const struct nli_expected_node *node = &comparison->cabling->nodes.items[cause];
	bool is_silent = has_link(comparison, cables, count);
	struct nli_finding *finding =
		nli_finding_add(comparison->check, is_silent ? NLI_SCAN_FAILED : NLI_MISSING_SWITCH,
				NLI_NONE, node->name);

	add_cables(comparison, finding, is_cut_off ? NULL : node, cables, count);
	if (finding->own_hosts.count)
		finding->severity = NLI_SEVERITY_ERROR;
	if (is_cut_off) {
		describe_cut(finding, comparison->cabling, causes);
	} else {
		nli_finding_append(finding, "%s %s", node->name,
				   is_silent ? "has links, but does not answer" : "is missing");
		append_others(finding, comparison->cabling, causes, cause);
		append_neighbours(finding);
	}
	nli_comparison_append_origin(finding, first);
	if (is_silent && comparison->check->is_set_aside)
		nli_finding_append(
			finding,
			"; the snapshot is still that one, and this report is of the scan in partial/");
}

void nli_report_switches(const struct nli_comparison *comparison)
{
	const struct nli_cabling *cabling = comparison->cabling;
	struct nli_check *check = comparison->check;
	uint32_t *cables = NLI_CHECK_NEW(check, uint32_t, cabling->cables.count), count = 0;
	uint32_t *causes = nli_check_own(check, nli_indices_new(cabling->nodes.count));
	uint64_t *keys = NLI_CHECK_NEW(check, uint64_t, cabling->cables.count);
	bool is_cut_off;

	if (check->failed)
		return;
	for (uint32_t i = 0; i < cabling->cables.count; i++) {
		const struct nli_expected_end *ends = nli_cable_at(comparison, i)->ends;

		if (comparison->states[i] == NLI_CABLE_ABSENT &&
		    (is_missing_switch(cabling, ends[0]) || is_missing_switch(cabling, ends[1])))
			cables[count++] = i;
	}
	find_causes(comparison, cables, count, causes);
	is_cut_off = join_causes(comparison, causes);
	for (uint32_t i = 0; i < count; i++)
		keys[cables[i]] = cause_of(nli_cable_at(comparison, cables[i]), causes);
	nli_siblings_sort(cables, count, keys);
	for (uint32_t first = 0, size; first < count; first += size) {
		size = nli_siblings_count(cables + first, count - first, keys);
		report_switch(comparison, causes, cables + first, size, is_cut_off);
	}
}

void nli_report_cables(const struct nli_comparison *comparison)
{
	const struct nli_cabling *cabling = comparison->cabling;

	for (size_t i = 0; i < cabling->cables.count; i++) {
		const struct nli_expected_cable *cable = nli_cable_at(comparison, i);
		struct nli_label near, far;
		struct nli_finding *finding;
		int first;

		if (comparison->states[i] != NLI_CABLE_ABSENT)
			continue;
		/* By name, since a tier can change with the cables, and the id must not. */
		first = nli_natural_compare(nli_end_label(cabling, cable->ends[0]).text,
					    nli_end_label(cabling, cable->ends[1]).text) > 0;
		near = nli_end_label(cabling, cable->ends[first]);
		far = nli_end_label(cabling, cable->ends[!first]);
		finding = nli_finding_add(comparison->check, NLI_MISSING_CABLE, NLI_NONE,
					  nli_path("%s %s", near.text, far.text).text);
		nli_comparison_add(comparison, finding, i);
		nli_finding_append(finding, "there is no link between %s and %s", near.text,
				   far.text);
		nli_comparison_append_origin(finding, cable);
	}
}
