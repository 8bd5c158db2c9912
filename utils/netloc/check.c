/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc check */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "netloc/formats/json/records.h"
#include "netloc/model/attributes.h"
#include "netloc/util/context.h"
#include "utils/netloc/check-results.h"
#include "utils/netloc/output.h"

/* A screen has room for about this many, with their headings. */
#define FINDINGS_SHOWN 6
#define HOSTS_WIDTH 64

/* Was this kind of check not made on some fabric, though the admin wants it? */
static bool is_skipped(const struct check_results *results, enum nli_finding_kind kind)
{
	NLI_EACH(check, &results->checks)
		if (nli_check_skips(check, kind))
			return !nli_is_accepted(&results->accepted, kind, "");
	return false;
}

static bool lacks_tables(const struct check_results *results, enum nli_finding_kind kind)
{
	return nli_check_defs[kind].needs == NLI_NEEDS_TABLES && is_skipped(results, kind);
}

/* The pairs and the credit loop of all fabrics together. */
static struct nli_check sum_checks(const struct check_results *results)
{
	struct nli_check totals = { .credit_loop = NLI_CREDIT_LOOP_NONE };

	NLI_EACH(check, &results->checks) {
		totals.pairs += check->pairs;
		totals.unreachable += check->unreachable;
		totals.unknown += check->unknown;
		totals.has_routes |= check->has_routes;
		if (totals.credit_loop != NLI_CREDIT_LOOP_FOUND &&
		    check->credit_loop != NLI_CREDIT_LOOP_NONE)
			totals.credit_loop = check->credit_loop;
	}
	return totals;
}

static int print_finding(const struct check_results *results, const struct nli_finding *finding,
			 bool shows_all)
{
	uint32_t count;
	char *hosts = nli_finding_hostlist(finding, &count);
	bool has_routes = finding->routes != NLI_ROUTES_UNKNOWN;

	if (!hosts)
		return -ENOMEM;
	printf("  %s%s%s\n",
	       results->checks.count > 1 ? nli_fabric_name(finding->check->fabric) : "",
	       results->checks.count > 1 ? ": " : "", finding->message);
	if (!shows_all && strlen(hosts) > HOSTS_WIDTH)
		memcpy(hosts + HOSTS_WIDTH - strlen("..."), "...", sizeof("..."));
	if (has_routes || *hosts)
		printf("    affects %s%s%s%s%s\n",
		       has_routes ? nli_counted(finding->routes, "route").text : "",
		       has_routes ? " and " : "", nli_counted(count, "host").text,
		       *hosts ? ": " : "", hosts);
	free(hosts);
	return 0;
}

/* How many findings from `first` on share its kind, severity and advice. */
static size_t count_alike(const struct check_results *results, size_t first)
{
	const struct nli_finding *const *findings = results->findings.items;
	size_t end = first;

	while (end < results->findings.count && findings[end]->kind == findings[first]->kind &&
	       findings[end]->severity == findings[first]->severity &&
	       findings[end]->advice == findings[first]->advice)
		end++;
	return end - first;
}

/* The most to show of each kind: at least one. */
static size_t choose_limit(const struct check_results *results)
{
	for (size_t limit = FINDINGS_SHOWN;; limit--) {
		size_t shown = 0;

		for (size_t first = 0; first < results->findings.count;
		     first += count_alike(results, first))
			shown += NLI_MIN(count_alike(results, first), limit);
		if (shown <= FINDINGS_SHOWN || limit == 1)
			return limit;
	}
}

/* As ibnetdiscover's output has none when its own port is down. */
static bool lacks_cables(const struct nli_check *check)
{
	return !nli_summary(check->fabric)->cables;
}

/* What the checks that were made leave out. */
static void print_limits(const struct check_results *results, const struct nli_check *check)
{
	const struct netloc_fabric *fabric = check->fabric;
	const char *name = results->checks.count > 1 ? nli_fabric_name(fabric) : "";
	uint32_t switches = 0;

	if (lacks_cables(check))
		printf("%s%sThe source has no cable, so nothing was checked.\n", name,
		       *name ? ": " : "");
	if (!check->has_routes)
		return;
	if (nli_is_adaptive(fabric) && !nli_has_ar_groups(fabric))
		printf("%s%sAdaptive routing is on, but the source lacks its groups: only the static routes were checked.\n",
		       name, *name ? ": " : "");
	NLI_EACH_NODE(fabric, node)
		switches += nli_attribute_value(fabric, NLI_ATTRIBUTE(PRIVATE_LFTS), node) > 1;
	if (switches)
		printf("%s%sOf the private tables of %s, only table 0 was checked.\n", name,
		       *name ? ": " : "", nli_counted(switches, "switch").text);
}

/* Under --without, what is not said to be cut off is not, and tables are missing on purpose. */
static bool print_without(const struct check_results *results, bool is_live)
{
	bool is_without = false, cuts_off = false, is_outdated = false;

	NLI_EACH(check, &results->checks) {
		is_without |= check->whole != NULL;
		NLI_EACH(finding, &check->findings) {
			enum nli_finding_kind kind = (*finding)->kind;

			cuts_off |= kind == NLI_MISSING_HOST &&
				    (*finding)->severity == NLI_SEVERITY_ERROR;
			is_outdated |= kind == NLI_SCAN_FAILED || kind == NLI_STALE_SNAPSHOT;
		}
	}
	if (is_without && is_outdated && !is_live)
		puts("The snapshot is out of date, so do not pull anything on this report: ask again with -i live.");
	else if (is_without)
		printf("%sThis is judged by the cables, and not by the tables, which would be computed anew.\n",
		       cuts_off ? "" : "No host would be cut off. ");
	return is_without;
}

static void print_summary(const struct check_results *results, bool is_live)
{
	struct nli_check totals = sum_checks(results);
	const char *separator = "Skipped for lack of forwarding tables: ";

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
	if (totals.credit_loop == NLI_CREDIT_LOOP_NONE)
		printf("; no credit loop, assuming one lane");
	puts(".");
	if (print_without(results, is_live))
		return;
	for (enum nli_finding_kind kind = 0; kind < NLI_FINDING_KINDS; kind++)
		if (lacks_tables(results, kind)) {
			printf("%s%s", separator, nli_check_defs[kind].name);
			separator = ", ";
		}
	if (*separator == ',')
		puts(".");
	if (is_skipped(results, NLI_PORT_ERRORS))
		puts("The source has no error counters, so they were not checked; 'gather --counters' reads them.");
	NLI_EACH(check, &results->checks)
		print_limits(results, check);
}

static void print_heading(const struct nli_finding *finding)
{
	static const enum colour colours[] = {
		[NLI_SEVERITY_ERROR] = COLOUR_RED,
		[NLI_SEVERITY_WARNING] = COLOUR_YELLOW,
		[NLI_SEVERITY_INFO] = COLOUR_CYAN,
	};
	const char *advice = nli_finding_advice(finding);

	printf("%s%s: %s%s%s%s\n", colour_code(colours[finding->severity]),
	       nli_severity_names[finding->severity], nli_check_defs[finding->kind].name,
	       colour_code(COLOUR_NONE), *advice ? ". " : "", advice);
}

static enum status print_text(const struct cli *cli, const struct check_results *results)
{
	bool shows_all = cli->all;
	size_t limit = shows_all ? SIZE_MAX : choose_limit(results);

	for (size_t first = 0, count; first < results->findings.count; first += count) {
		const struct nli_finding *const *findings = results->findings.items + first;

		count = count_alike(results, first);
		print_heading(findings[0]);
		for (size_t i = 0; i < NLI_MIN(count, limit); i++)
			if (print_finding(results, findings[i], shows_all) < 0)
				return cli_fail("out of memory");
		if (count > limit)
			printf("  and %zu more, which --all lists\n", count - limit);
	}
	print_summary(results, cli->source.is_live);
	return STATUS_OK;
}

static json_t *describe_expected(const struct nli_cabling *cabling, struct nli_expected_end end)
{
	const struct nli_expected_node *node = nli_end_node(cabling, end);

	if (end.node == NLI_NONE)
		return json_null();
	return json_pack("{so ss so}", "guid", nli_json_guid(node->guid), "name",
			 nli_expected_label(node).text, "port", nli_json_number(end.number, 0));
}

/* Each port to touch, with what it is cabled to, and what it should be. */
static json_t *describe_ends(const struct nli_finding *finding)
{
	const struct nli_check *check = finding->check;
	json_t *list = json_array();

	NLI_EACH(ends, &finding->ends) {
		const struct nli_expected_end *both = ends->expected ? ends->expected->ends : NULL;
		const struct nli_member members[] = {
			{ "at", nli_json_end(check->fabric, ends->port) },
			{ "peer", ends->peer == NLI_NONE
					  ? json_null()
					  : nli_json_end(check->fabric, ends->peer) },
			{ "expected",
			  both ? describe_expected(
					 check->cabling,
					 both[nli_end_port(check->cabling, both[0]) == ends->port])
			       : json_null() },
		};

		nli_json_push(&list, NLI_JSON_OBJECT(members));
	}
	return list;
}

static json_t *describe_finding(const struct nli_finding *finding)
{
	const struct netloc_fabric *fabric = finding->check->fabric;
	const struct nli_check_def *def = &nli_check_defs[finding->kind];
	uint32_t port = nli_finding_port(finding);
	bool has_routes = finding->routes != NLI_ROUTES_UNKNOWN;
	uint32_t count;
	char *hosts = nli_finding_hostlist(finding, &count);
	const struct nli_member members[] = {
		{ "kind", json_string(def->name) },
		{ "severity", json_string(nli_severity_names[finding->severity]) },
		{ "message", json_string(finding->message) },
		{ "advice", nli_json_text(nli_finding_advice(finding)) },
		{ "id", json_sprintf("%s %s", def->name, finding->subject) },
		{ "fabric", json_string(nli_fabric_name(fabric)) },
		{ "at", port == NLI_NONE ? json_null() : nli_json_end(fabric, port) },
		{ "ends", describe_ends(finding) },
		{ "last_seen",
		  nli_json_text(finding->last_seen ? nli_time_utc(finding->last_seen).text : "") },
		{ "route_count",
		  has_routes ? json_integer((json_int_t)finding->routes) : json_null() },
		{ "host_count", json_integer(count) },
		{ "hostlist", hosts ? json_string(hosts) : NULL },
	};

	free(hosts);
	return NLI_JSON_OBJECT(members);
}

static enum status print_json(const struct check_results *results)
{
	struct nli_check totals = sum_checks(results);
	bool has_loop = totals.credit_loop == NLI_CREDIT_LOOP_FOUND;
	json_t *skipped = json_array(), *findings = json_array();

	for (enum nli_finding_kind kind = 0; kind < NLI_FINDING_KINDS; kind++)
		if (is_skipped(results, kind))
			nli_json_push(&skipped, json_string(nli_check_defs[kind].name));
	NLI_EACH(finding, &results->findings)
		nli_json_push(&findings, describe_finding(*finding));

	const struct nli_member members[] = {
		{ "pairs", json_integer((json_int_t)totals.pairs) },
		{ "unreachable",
		  totals.has_routes ? json_integer((json_int_t)totals.unreachable) : json_null() },
		{ "unknown", json_integer((json_int_t)totals.unknown) },
		{ "credit_loop", totals.credit_loop ? json_boolean(has_loop) : json_null() },
		{ "skipped", skipped },
		{ "accepted_count", json_integer((json_int_t)results->accepted_count) },
		{ "findings", findings },
	};

	return cli_print_json(NLI_JSON_OBJECT(members));
}

/* A plan's names can be any text, and a shell is to read this. */
static struct nli_label as_reason(const char *subject)
{
	struct nli_label reason = nli_label("%.120s", subject);

	for (char *c = reason.text; *c; c++)
		if (!nli_is_name_char(*c) && !strchr(" :/,", *c))
			*c = '_';
	return reason;
}

/* Only a host whose own cable is at fault is better off drained. An adapter without a name is no
 * node. */
static int print_drain(const struct check_results *results, const struct nli_finding *finding)
{
	struct nli_texts hosts = { 0 };
	char *list = NULL;
	int rc = 0;

	for (size_t i = 0; i < finding->own_hosts.count - finding->doubtful_hosts && !rc; i++) {
		const char *name = finding->own_hosts.items[i];

		if (check_results_has_host(results, name) && !nli_is_unnamed_host(name))
			rc = NLI_PUSH(&hosts, name);
	}
	nli_names_sort_unique(&hosts);
	if (!rc && hosts.count) {
		list = nli_hostlist_compress(hosts.items, hosts.count);
		rc = list ? 0 : -ENOMEM;
	}
	if (list)
		printf("scontrol update 'NodeName=%s' State=DRAIN 'Reason=netloc: %s %s'\n", list,
		       nli_check_defs[finding->kind].name, as_reason(finding->subject).text);
	free(list);
	free(hosts.items);
	return rc;
}

/* Where the record is old or in doubt, so is the list. */
static enum status print_drains(const struct cli *cli, const struct check_results *results)
{
	NLI_EACH(item, &results->findings) {
		const struct nli_finding *finding = *item;

		if (finding->kind == NLI_SCAN_FAILED || finding->kind == NLI_STALE_SNAPSHOT)
			nli_log(&cli->ctx, NLI_LOG_WARNING, "%s", finding->message);
		else if (finding->severity != NLI_SEVERITY_INFO &&
			 finding->kind != NLI_UNPLANNED_CABLE && print_drain(results, finding) < 0)
			return cli_fail("out of memory");
	}
	return STATUS_OK;
}

static enum status report(const struct cli *cli, const struct check_results *results)
{
	bool is_faulty = results->findings.count > results->of_severity[NLI_SEVERITY_INFO];
	/* cron mails whatever is printed. */
	bool has_news = is_faulty || cli->all || cli->without.count || isatty(STDOUT_FILENO);
	enum status status = STATUS_OK;

	for (enum nli_finding_kind kind = 0; kind < NLI_FINDING_KINDS; kind++)
		has_news |= lacks_tables(results, kind);
	NLI_EACH(check, &results->checks)
		has_news |= lacks_cables(check);
	NLI_EACH(finding, &results->findings)
		has_news |= cli->hosts.count && (*finding)->kind == NLI_MISSING_HOST;
	for (size_t i = 0; i < results->findings.count && cli->ids; i++)
		printf("%s %s\n", nli_check_defs[results->findings.items[i]->kind].name,
		       results->findings.items[i]->subject);
	if (cli->json)
		status = print_json(results);
	else if (cli->drain)
		status = print_drains(cli, results);
	else if (has_news && !cli->ids)
		status = print_text(cli, results);
	return !status && is_faulty ? STATUS_FINDINGS : status;
}

static enum status run(struct cli *cli)
{
	struct check_results results = { 0 };
	struct nli_slot_list hosts = { 0 };
	enum status status = STATUS_FAILED;

	if (cli->ids && cli->json)
		return cli_fail("--ids and --json exclude each other; JSON has each finding's id");
	if (cli->drain && (cli->ids || cli->json))
		return cli_fail("--drain prints commands, and goes with neither --ids nor --json");
	cli->reports_gaps = true;
	results.sources.prefers_latest = !cli->without.count;
	if (!cli_read_hosts(cli, &hosts) && !check_results_prepare(&results, cli) &&
	    !cli_open(cli) && !check_results_run(&results, cli) &&
	    !check_results_keep_hosts(&results, &hosts.list))
		status = report(cli, &results);
	nli_slot_list_release(&hosts);
	check_results_release(&results);
	return status;
}

static void print_details(void)
{
	puts("It works offline, and lists each finding once, worst first. Only warnings and errors make\n"
	     "the status 1. Without any, it prints only to a terminal, so it suits cron.\n");
	fputs("Kinds:", stdout);
	for (int kind = 0; kind < NLI_FINDING_KINDS; kind++)
		printf("%s%s", kind % 5 ? " " : "\n  ", nli_check_defs[kind].name);
	putchar('\n');
}

const struct command command_check = {
	.name = "check",
	.operands = "",
	.summary = "Find what is wrong with a fabric and its routing",
	.flag_groups =
		FLAGS_INPUT | FLAGS_CHECK | FLAGS_FINDINGS | FLAGS_WITHOUT | FLAGS_ALL | FLAGS_JSON,
	.run = run,
	.print_details = print_details,
	.examples = "  netloc check --expect 4xHDR\n"
		    "  netloc check --without spine2    # may I pull it?\n"
		    "  netloc check --hosts 'gpu[01-08]' --drain\n"
		    "  netloc check --ids > accepted    # accept today's findings,\n"
		    "  netloc check --accept accepted   # and hear only of new ones\n",
};
