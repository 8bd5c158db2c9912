/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/netloc/check-results.h"

#include <stdlib.h>
#include <string.h>

/* "4xHDR", or either half of it. */
static enum status parse_expected(const char *text, struct nli_check *check)
{
	size_t digits = strspn(text, "0123456789"), width = digits ? strnlen(text, digits + 1) : 0;
	int speed = nli_choice_find(nli_speed_names, text + width);

	if (speed < 0 || (width && !nli_width_parse(nli_path("%.*s", (int)width, text).text,
						    &check->expected_lanes)))
		return cli_fail("--expect takes a rate like 4xHDR, 4x or HDR, not '%s'", text);
	check->expected_speed = (uint8_t)speed;
	return STATUS_OK;
}

static int read_accepted(const struct cli *cli, struct nli_accepted *accepted,
			 struct netloc_error *err)
{
	int rc = 0;

	for (size_t i = 0; i < cli->ignored.count && !rc; i++) {
		struct nli_path kinds = nli_path("%s", cli->ignored.items[i]);

		for (char *rest = kinds.text; rest && !rc;)
			rc = nli_accepted_add(accepted, strsep(&rest, ","), err);
	}
	for (size_t i = 0; i < cli->accepted.count && !rc; i++)
		rc = nli_accepted_read(accepted, cli->accepted.items[i], err);
	return rc;
}

static int compare_findings(const void *a, const void *b, void *unused)
{
	(void)unused;
	return nli_finding_compare(*(const struct nli_finding *const *)a,
				   *(const struct nli_finding *const *)b);
}

static int add_fabric(struct check_results *results, const struct netloc_fabric *fabric,
		      struct netloc_error *err)
{
	struct nli_check *check = NLI_APPEND(&results->checks);
	int rc;

	if (!check)
		return nli_fail_memory(err);
	*check = results->request;
	check->fabric = fabric;
	rc = nli_check_run(check, err);
	for (size_t i = 0; i < check->findings.count && !rc; i++) {
		const struct nli_finding *finding = &check->findings.items[i], **slot;

		if (nli_is_accepted(&results->accepted, finding->kind, finding->subject)) {
			results->accepted_count++;
			continue;
		}
		slot = NLI_APPEND(&results->findings);
		if (!slot)
			return nli_fail_memory(err);
		*slot = finding;
		results->of_severity[finding->severity]++;
	}
	return rc;
}

enum status check_results_prepare(struct check_results *results, const struct cli *cli)
{
	struct netloc_error err;

	if (cli->expected && parse_expected(cli->expected, &results->request))
		return STATUS_FAILED;
	return cli_check(read_accepted(cli, &results->accepted, &err), &err);
}

enum status check_results_run(struct check_results *results, const struct netloc_snapshot *snapshot)
{
	struct netloc_error err;

	for (size_t i = 0; i < snapshot->fabrics.count; i++)
		if (add_fabric(results, snapshot->fabrics.items[i], &err) < 0)
			return cli_fail("%s", err.text);
	nli_sort(results->findings.items, results->findings.count,
		 sizeof(const struct nli_finding *), compare_findings, NULL);
	return STATUS_OK;
}

void check_results_release(struct check_results *results)
{
	for (size_t i = 0; i < results->checks.count; i++)
		nli_check_release(&results->checks.items[i]);
	free(results->checks.items);
	free(results->findings.items);
	nli_accepted_release(&results->accepted);
}

bool check_results_skips(const struct check_results *results, enum nli_finding_kind kind)
{
	for (size_t i = 0; i < results->checks.count; i++) {
		const struct nli_check *check = &results->checks.items[i];

		if (kind == NLI_PORT_ERRORS
			    ? !nli_count(check->fabric, NLI_SECTION_COUNTERS)
			    : nli_finding_defs[kind].needs_tables && !check->has_routes)
			return !nli_is_accepted(&results->accepted, kind, "");
	}
	return false;
}

struct nli_check check_results_totals(const struct check_results *results)
{
	struct nli_check totals = { .credit_loop = NLI_CREDIT_LOOP_NONE };

	for (size_t i = 0; i < results->checks.count; i++) {
		const struct nli_check *check = &results->checks.items[i];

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
