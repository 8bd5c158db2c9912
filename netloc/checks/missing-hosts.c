/* SPDX-License-Identifier: BSD-3-Clause */
/* missing-rail and missing-host. Sites power nodes down, so a host that is wholly gone is a note.
 */
#include <string.h>

#include "netloc/checks/comparison.h"
#include "netloc/model/lookup.h"

#define RAILS_NAMED 4
/* Another fabric's record shows that a host is up only if it is about as recent. */
#define RECENT_S 3600

static const struct nli_expected_node *adapter_of(const struct nli_comparison *comparison,
						  uint32_t cable)
{
	return nli_end_node(comparison->cabling, nli_cable_at(comparison, cable)->ends[0]);
}

static bool has_cable(const struct netloc_fabric *fabric, const char *name)
{
	return nli_port(fabric, nli_host_port(fabric, nli_match_host(fabric, name), 0))->peer !=
	       NLI_NONE;
}

/* `unnamed` has the hosts of the adapters that are there, but have lost their names. */
static bool is_up(const struct nli_check *check, const struct nli_texts *unnamed, const char *name)
{
	if (has_cable(nli_check_today(check), name))
		return true;
	for (size_t i = 0; i < unnamed->count; i++)
		if (!strcmp(unnamed->items[i], name))
			return true;
	for (size_t i = 0; check->snapshot && i < check->snapshot->fabrics.count; i++) {
		const struct netloc_fabric *other = check->snapshot->fabrics.items[i];

		if (nli_summary(other)->time + RECENT_S >= nli_summary(check->fabric)->time &&
		    has_cable(other, name))
			return true;
	}
	return false;
}

static void report_host(const struct nli_comparison *comparison, const uint32_t *cables,
			uint32_t count)
{
	const struct nli_expected_cable *first = nli_cable_at(comparison, cables[0]);
	const char *name = adapter_of(comparison, cables[0])->name;
	struct nli_finding *finding =
		nli_finding_add(comparison->check, NLI_MISSING_HOST, NLI_NONE, name);

	for (uint32_t i = 0; i < count; i++)
		nli_comparison_add(comparison, finding, cables[i]);
	nli_finding_append(finding, "%s is off or unplugged: it has no link to %s", name,
			   nli_end_label(comparison->cabling, first->ends[1]).text);
	if (count > 1)
		nli_finding_append(finding, " or to %s", nli_counted(count - 1, "other port").text);
	nli_comparison_append_origin(finding, first);
}

static void report_rails(const struct nli_comparison *comparison, const uint32_t *cables,
			 uint32_t count)
{
	const struct nli_cabling *cabling = comparison->cabling;
	const struct nli_expected_cable *first = nli_cable_at(comparison, cables[0]);
	struct netloc_error subject = { "" };
	struct nli_finding *finding;

	for (uint32_t i = 0; i < count; i++)
		nli_error_set(
			&subject, "%s%s%s", subject.text, i ? " " : "",
			nli_end_label(cabling, nli_cable_at(comparison, cables[i])->ends[0]).text);
	finding = nli_finding_add(comparison->check, NLI_MISSING_RAIL, NLI_NONE, subject.text);
	finding->shortfall = count;
	for (uint32_t i = 0; i < count; i++) {
		const struct nli_expected_end *ends = nli_cable_at(comparison, cables[i])->ends;

		nli_comparison_add(comparison, finding, cables[i]);
		if (i < RAILS_NAMED)
			nli_finding_append(finding, "%s%s has no link%s%s", i ? "; " : "",
					   nli_end_label(cabling, ends[0]).text,
					   ends[1].node == NLI_NONE ? "" : " to ",
					   nli_end_label(cabling, ends[1]).text);
	}
	if (count > RAILS_NAMED)
		nli_finding_append(finding, "; likewise %s",
				   nli_counted(count - RAILS_NAMED, "more rail").text);
	if (first->origin == NLI_ALIKE)
		nli_finding_append(finding, ", though hosts like it have one");
	nli_comparison_append_origin(finding, first);
}

static uint32_t first_leaf(const struct nli_comparison *comparison, uint32_t cable)
{
	const struct netloc_fabric *fabric = nli_check_today(comparison->check);

	return nli_host_leaf(fabric, nli_find_host(fabric, adapter_of(comparison, cable)->name));
}

static void report_group(const struct nli_comparison *comparison, const uint32_t *cables,
			 uint32_t count)
{
	const char *device = adapter_of(comparison, cables[0])->device;
	const char *leaf = nli_node_name(nli_check_today(comparison->check),
					 first_leaf(comparison, cables[0]));
	struct nli_finding *finding = nli_finding_add(comparison->check, NLI_MISSING_RAIL, NLI_NONE,
						      nli_path("%s %s", leaf, device).text);

	for (uint32_t i = 0; i < count; i++)
		nli_comparison_add(comparison, finding, cables[i]);
	finding->cause = NLI_CAUSE_MISSING_NODE;
	finding->shortfall = count;
	finding->advice =
		"Look first at the power and the uplinks of the leaf that these HCAs should be on";
	nli_finding_append(
		finding,
		"%u hosts on %s lack %s, which hosts like them have; the leaf of that rail is probably missing",
		count, leaf, device);
}

static int compare_hosts(const void *first, const void *second, void *comparison)
{
	uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
	int order = nli_natural_compare(adapter_of(comparison, a)->name,
					adapter_of(comparison, b)->name);

	if (!order)
		order = nli_natural_compare(adapter_of(comparison, a)->device,
					    adapter_of(comparison, b)->device);
	return order ? order : NLI_ORDER(a, b);
}

static int compare_groups(const void *first, const void *second, void *comparison)
{
	uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;

	if (first_leaf(comparison, a) != first_leaf(comparison, b))
		return NLI_ORDER(first_leaf(comparison, a), first_leaf(comparison, b));
	return strcmp(adapter_of(comparison, a)->device, adapter_of(comparison, b)->device);
}

static uint32_t count_of_host(const struct nli_comparison *comparison, const uint32_t *cables,
			      uint32_t count)
{
	uint32_t size = 1;

	while (size < count && !strcmp(adapter_of(comparison, cables[0])->name,
				       adapter_of(comparison, cables[size])->name))
		size++;
	return size;
}

/* The cables of hosts that are not there, by host. Returns how many. */
static uint32_t list_cables(const struct nli_comparison *comparison, uint32_t *cables,
			    bool only_absent)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < comparison->cabling->cables.count; i++)
		if (adapter_of(comparison, i)->kind == NLI_KIND_ADAPTER &&
		    comparison->states[i] != NLI_CABLE_PRESENT &&
		    nli_cable_at(comparison, i)->origin != NLI_PULLED &&
		    (!only_absent || comparison->states[i] == NLI_CABLE_ABSENT))
			cables[count++] = i;
	nli_sort_with(cables, count, sizeof(*cables), compare_hosts, (void *)comparison);
	return count;
}

/* Symmetry is a guess, so it yields wherever a scan or a plan has told what a host lacks. */
static void settle_guesses(const struct nli_comparison *comparison, uint32_t *cables)
{
	uint32_t count = list_cables(comparison, cables, false);

	for (uint32_t first = 0, size; first < count; first += size) {
		uint32_t guesses = 0;

		size = count_of_host(comparison, cables + first, count - first);
		for (uint32_t i = first; i < first + size; i++)
			guesses += nli_cable_at(comparison, cables[i])->origin == NLI_ALIKE;
		for (uint32_t i = first; i < first + size && size - guesses >= guesses; i++)
			if (nli_cable_at(comparison, cables[i])->origin == NLI_ALIKE)
				comparison->states[cables[i]] = NLI_CABLE_SETTLED;
	}
}

/* Hosts that lack the same rail, and of whose leaf for it nothing is left. */
static void report_groups(const struct nli_comparison *comparison, uint32_t *cables)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < comparison->cabling->cables.count; i++)
		if (comparison->states[i] == NLI_CABLE_ABSENT &&
		    nli_cable_at(comparison, i)->ends[1].node == NLI_NONE)
			cables[count++] = i;
	nli_sort_with(cables, count, sizeof(*cables), compare_groups, (void *)comparison);
	for (uint32_t first = 0, end; first < count; first = end) {
		for (end = first + 1; end < count && !compare_groups(&cables[first], &cables[end],
								     (void *)comparison);)
			end++;
		if (end - first > 1)
			report_group(comparison, cables + first, end - first);
	}
}

void nli_report_hosts(const struct nli_comparison *comparison)
{
	const struct nli_cabling *cabling = comparison->cabling;
	struct nli_check *check = comparison->check;
	uint32_t *cables = NLI_CHECK_NEW(check, uint32_t, cabling->cables.count), count;
	struct nli_texts unnamed = { .items = NLI_CHECK_NEW(check, const char *,
							    cabling->nodes.count) };

	if (check->failed)
		return;
	NLI_EACH(node, &cabling->nodes)
		if (node->node != NLI_NONE &&
		    strcmp(node->name, nli_node_name(check->fabric, node->node)) != 0)
			unnamed.items[unnamed.count++] = node->name;
	settle_guesses(comparison, cables);
	report_groups(comparison, cables);
	count = list_cables(comparison, cables, true);
	for (uint32_t first = 0, size; first < count; first += size) {
		size = count_of_host(comparison, cables + first, count - first);
		if (is_up(check, &unnamed, adapter_of(comparison, cables[first])->name))
			report_rails(comparison, cables + first, size);
		else
			report_host(comparison, cables + first, size);
	}
}
