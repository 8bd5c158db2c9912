/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/netloc/check-report.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/formats/json/records.h"
#include "utils/netloc/colour.h"

/* A screen has room for about this many, with their headings. */
#define FINDINGS_SHOWN 6
#define HOSTS_WIDTH 64

static bool print_finding(const struct check_results *results, const struct nli_finding *finding,
			  bool shows_all)
{
	char *hosts = nli_hostset_text(&finding->hosts);
	bool has_routes = finding->routes != NLI_ROUTES_UNKNOWN;

	if (!hosts)
		return false;
	printf("  %s%s%s\n",
	       results->checks.count > 1 ? nli_fabric_name(finding->hosts.fabric) : "",
	       results->checks.count > 1 ? ": " : "", finding->message);
	if (!shows_all && strlen(hosts) > HOSTS_WIDTH)
		memcpy(hosts + HOSTS_WIDTH - strlen("..."), "...", sizeof("..."));
	if (has_routes || *hosts)
		printf("    affects %s%s%s%s%s\n",
		       has_routes ? nli_counted(finding->routes, "route").text : "",
		       has_routes ? " and " : "",
		       nli_counted(nli_hostset_count(&finding->hosts), "host").text,
		       *hosts ? ": " : "", hosts);
	free(hosts);
	return true;
}

/* How many findings from `first` on share its kind and severity. */
static size_t count_alike(const struct check_results *results, size_t first)
{
	const struct nli_finding *const *findings = results->findings.items;
	size_t end = first;

	while (end < results->findings.count && findings[end]->kind == findings[first]->kind &&
	       findings[end]->severity == findings[first]->severity)
		end++;
	return end - first;
}

/* The most to show of each kind: at least one. */
static size_t choose_quota(const struct check_results *results)
{
	for (size_t quota = FINDINGS_SHOWN;; quota--) {
		size_t shown = 0;

		for (size_t first = 0; first < results->findings.count;
		     first += count_alike(results, first))
			shown += NLI_MIN(count_alike(results, first), quota);
		if (shown <= FINDINGS_SHOWN || quota == 1)
			return quota;
	}
}

static void print_summary(const struct check_results *results)
{
	struct nli_check totals = check_results_totals(results);
	const char *joint = "Skipped for lack of forwarding tables: ";

	printf("%s, %s, %s", nli_counted(results->of_severity[NLI_SEVERITY_ERROR], "error").text,
	       nli_counted(results->of_severity[NLI_SEVERITY_WARNING], "warning").text,
	       nli_counted(results->of_severity[NLI_SEVERITY_INFO], "note").text);
	if (results->accepted_count)
		printf(", %zu accepted", results->accepted_count);
	if (totals.has_routes)
		printf(". %" PRIu64 " of %s unreachable", totals.unreachable,
		       nli_counted(totals.pairs, "pair").text);
	if (totals.has_routes && totals.unknown)
		printf(", %" PRIu64 " unknown", totals.unknown);
	puts(totals.credit_loop == NLI_CREDIT_LOOP_NONE ? "; no credit loop, assuming one lane."
							: ".");
	for (enum nli_finding_kind kind = 0; kind < NLI_FINDING_KINDS; kind++)
		if (nli_finding_defs[kind].needs_tables && check_results_skips(results, kind)) {
			printf("%s%s", joint, nli_finding_defs[kind].name);
			joint = ", ";
		}
	if (*joint == ',')
		puts(".");
}

static void print_heading(const struct nli_finding *finding)
{
	static const enum colour colours[] = {
		[NLI_SEVERITY_ERROR] = COLOUR_RED,
		[NLI_SEVERITY_WARNING] = COLOUR_YELLOW,
		[NLI_SEVERITY_INFO] = COLOUR_CYAN,
	};
	const struct nli_finding_def *def = &nli_finding_defs[finding->kind];
	bool is_note = finding->severity == NLI_SEVERITY_INFO;

	printf("%s%s: %s%s%s%s\n", colour_code(colours[finding->severity]),
	       nli_severity_names[finding->severity], def->name, colour_code(COLOUR_NONE),
	       is_note ? "" : ". ", is_note ? "" : def->advice);
}

enum status check_results_print_text(const struct check_results *results, bool shows_all)
{
	size_t quota = shows_all ? SIZE_MAX : choose_quota(results);

	for (size_t first = 0, count; first < results->findings.count; first += count) {
		const struct nli_finding *const *findings = results->findings.items + first;

		count = count_alike(results, first);
		print_heading(findings[0]);
		for (size_t i = 0; i < NLI_MIN(count, quota); i++)
			if (!print_finding(results, findings[i], shows_all))
				return cli_fail("out of memory");
		if (count > quota)
			printf("  and %zu more, which --all lists\n", count - quota);
	}
	print_summary(results);
	return STATUS_OK;
}

static json_t *describe_finding(const struct nli_finding *finding)
{
	const struct netloc_fabric *fabric = finding->hosts.fabric;
	const struct nli_finding_def *def = &nli_finding_defs[finding->kind];
	char *hosts = nli_hostset_text(&finding->hosts);
	const struct nli_member members[] = {
		{ "kind", json_string(def->name) },
		{ "severity", json_string(nli_severity_names[finding->severity]) },
		{ "message", json_string(finding->message) },
		{ "advice",
		  nli_json_text(finding->severity == NLI_SEVERITY_INFO ? "" : def->advice) },
		{ "id", json_sprintf("%s %s", def->name, finding->subject) },
		{ "fabric", json_string(nli_fabric_name(fabric)) },
		{ "at",
		  finding->port == NLI_NONE ? json_null() : nli_json_end(fabric, finding->port) },
		{ "route_count", finding->routes == NLI_ROUTES_UNKNOWN
					 ? json_null()
					 : json_integer((json_int_t)finding->routes) },
		{ "host_count", json_integer(nli_hostset_count(&finding->hosts)) },
		{ "hostlist", hosts ? json_string(hosts) : NULL },
	};

	free(hosts);
	return NLI_JSON_OBJECT(members);
}

static json_t *list_skipped(const struct check_results *results)
{
	json_t *skipped = json_array();

	for (enum nli_finding_kind kind = 0; kind < NLI_FINDING_KINDS; kind++)
		if (check_results_skips(results, kind))
			nli_json_push(&skipped, json_string(nli_finding_defs[kind].name));
	return skipped;
}

static json_t *list_findings(const struct check_results *results)
{
	json_t *findings = json_array();

	for (size_t i = 0; i < results->findings.count; i++)
		nli_json_push(&findings, describe_finding(results->findings.items[i]));
	return findings;
}

enum status check_results_print_json(const struct check_results *results)
{
	struct nli_check totals = check_results_totals(results);
	const struct nli_member members[] = {
		{ "pairs", json_integer((json_int_t)totals.pairs) },
		{ "unreachable",
		  totals.has_routes ? json_integer((json_int_t)totals.unreachable) : json_null() },
		{ "unknown", json_integer((json_int_t)totals.unknown) },
		{ "credit_loop", totals.credit_loop
					 ? json_boolean(totals.credit_loop == NLI_CREDIT_LOOP_FOUND)
					 : json_null() },
		{ "skipped", list_skipped(results) },
		{ "accepted_count", json_integer((json_int_t)results->accepted_count) },
		{ "findings", list_findings(results) },
	};

	return cli_print_json(NLI_JSON_OBJECT(members));
}
