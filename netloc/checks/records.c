/* SPDX-License-Identifier: BSD-3-Clause */
/* port-errors and incomplete: what the source itself recorded. */
#include <inttypes.h>
#include <string.h>

#include "netloc/checks/finding.h"
#include "netloc/model/lookup.h"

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

static void check_port(struct nli_check *check, const struct nli_counters *counters)
{
	const struct netloc_fabric *fabric = check->fabric;
	uint32_t port = counters->port, peer = nli_port(fabric, port)->peer;
	struct nli_finding *finding = NULL;

	for (enum nli_counter i = 0; i < NLI_COUNTERS; i++) {
		uint64_t value = counters->values[i];
		bool is_saturated = nli_has_counter(counters->saturated, i), is_first = !finding;

		if (!value || !nli_is_error(i))
			continue;
		if (is_first) {
			finding = nli_finding_add(check, NLI_PORT_ERRORS, port,
						  subject_of(fabric, counters).text);
			nli_finding_append(finding, "%s%s%s has", nli_port_label(fabric, port).text,
					   peer == NLI_NONE ? "" : " to ",
					   nli_port_label(fabric, peer).text);
			nli_finding_add_cable(finding, port);
		}
		nli_finding_append(finding, "%s %" PRIu64 "%s %s", is_first ? "" : ",", value,
				   is_saturated ? " or more" : "", nli_counter_names[i]);
		if (value > NLI_ERRORS_TOLERATED || is_saturated)
			finding->severity = NLI_SEVERITY_WARNING;
		finding->shortfall += (double)value;
	}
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
