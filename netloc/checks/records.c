/* SPDX-License-Identifier: BSD-3-Clause */
/* port-errors and incomplete: what the source itself recorded. */
#include <inttypes.h>
#include <string.h>

#include "netloc/checks/finding.h"
#include "netloc/model/lookup.h"
#include "netloc/model/same-fabric.h"

/* With the power of ten that its errors stay under, so that accepting a few does not hide many. */
static struct nli_path subject_of(const struct netloc_fabric *fabric,
				  const struct nli_counters *counters)
{
	uint64_t most = 0;

	for (enum nli_counter i = 0; i < NLI_COUNTERS; i++)
		most = NLI_MAX(most, nli_is_error(i) ? counters->values[i] : 0);
	return nli_path("%s under-1%0*d", nli_port_label(fabric, counters->port).text,
			(int)strlen(nli_decimal(most).text), 0);
}

/* The same port's counters in the record before; NULL if it has none. */
static const struct nli_counters *find_earlier(const struct nli_check *check, uint32_t port)
{
	const struct nli_counters *earlier;

	if (!check->previous)
		return NULL;
	earlier = nli_find_counters(check->previous,
				    nli_find_same_port(check->fabric, check->previous, port));
	return earlier && earlier->known ? earlier : NULL;
}

/* A counter that has fallen was reset since. */
static uint64_t rise_of(const struct nli_counters *now, const struct nli_counters *earlier,
			enum nli_counter i)
{
	if (!earlier || !nli_has_counter(earlier->known, i) || earlier->values[i] > now->values[i])
		return now->values[i];
	return now->values[i] - earlier->values[i];
}

static struct nli_finding *begin_finding(struct nli_check *check,
					 const struct nli_counters *counters)
{
	const struct netloc_fabric *fabric = check->fabric;
	uint32_t port = counters->port, peer = nli_port(fabric, port)->peer;
	struct nli_finding *finding =
		nli_finding_add(check, NLI_PORT_ERRORS, port, subject_of(fabric, counters).text);

	nli_finding_append(finding, "%s%s%s has", nli_port_label(fabric, port).text,
			   peer == NLI_NONE ? "" : " to ", nli_port_label(fabric, peer).text);
	nli_finding_add_cable(finding, port);
	return finding;
}

/* Less than an hour counts as one, so that a single error between two quick scans is no alarm. */
static void check_port(struct nli_check *check, const struct nli_counters *counters)
{
	const struct nli_counters *earlier = find_earlier(check, counters->port);
	int64_t seconds =
		earlier ? nli_summary(check->fabric)->time - nli_summary(check->previous)->time : 0;
	double hours = NLI_MAX((double)seconds / 3600, 1);
	struct nli_finding *finding = NULL;
	bool is_rising = false;

	for (enum nli_counter i = 0; i < NLI_COUNTERS; i++) {
		bool is_saturated = nli_has_counter(counters->saturated, i), is_first = !finding;
		uint64_t value = is_saturated ? counters->values[i] : rise_of(counters, earlier, i);

		if (!value || !nli_is_error(i))
			continue;
		if (is_first)
			finding = begin_finding(check, counters);
		nli_finding_append(finding, "%s %" PRIu64 "%s %s", is_first ? "" : ",", value,
				   is_saturated ? " or more" : "", nli_counter_names[i]);
		if ((double)value / hours >= NLI_ERRORS_TOLERATED + 1 || is_saturated)
			finding->severity = NLI_SEVERITY_WARNING;
		if (is_saturated)
			finding->advice =
				"A saturated counter shows no more errors. Reset it (perfquery -R), and see if it rises again";
		is_rising |= !is_saturated;
		finding->shortfall += (double)value;
	}
	if (!finding || !is_rising)
		return;
	if (earlier && seconds > 0)
		nli_finding_append(finding, " in the %s since the gather before",
				   nli_duration_name(seconds).text);
	else
		nli_finding_append(finding, "%s",
				   earlier ? " since the gather before"
					   : " in all, with no earlier reading to compare");
	if (earlier && !finding->advice)
		finding->advice = "They are rising: clean, reseat or replace the cable";
}

void nli_check_counters(struct nli_check *check)
{
	const struct nli_counters *all = nli_items(check->fabric, NLI_SECTION_COUNTERS);

	for (uint32_t i = 0; i < nli_count(check->fabric, NLI_SECTION_COUNTERS); i++)
		check_port(check, &all[i]);
}

static void report_gap(struct nli_check *check, const struct nli_gap *gap)
{
	const struct netloc_fabric *fabric = check->fabric;
	uint32_t node = nli_find_node(fabric, gap->guid);
	uint32_t port = nli_node_port(nli_node(fabric, node), gap->port);
	const char *message = nli_string(fabric, gap->message);
	bool is_of_node = port == NLI_NONE;
	struct nli_label place = nli_port_label(fabric, port);
	struct nli_finding *finding;

	if (is_of_node) {
		place = nli_node_label(fabric, node);
		port = nli_node(fabric, node)->first_port;
	} else if (check->port_findings[port]) {
		/* A scan records some of what the checks find as gaps too. */
		return;
	}
	finding = nli_finding_add(check, NLI_INCOMPLETE, port,
				  *place.text ? place.text : nli_fabric_name(fabric));
	if (strstr(message, place.text))
		nli_finding_append(finding, "%s", message);
	else
		nli_finding_append(finding, "%s: %s", place.text, message);
	finding->routes = NLI_ROUTES_UNKNOWN;
	nli_hostset_add_port(&finding->hosts, port);
	if (is_of_node)
		nli_hostset_add_attached(&finding->hosts, node);
}

void nli_check_gaps(struct nli_check *check)
{
	NLI_EACH_GAP(check->fabric, gap)
		report_gap(check, gap);
}
