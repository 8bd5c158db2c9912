/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/netloc/check-results.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "netloc/query/endpoint.h"

/* A daily gather, and an hour's grace. */
#define SYSTEM_MAX_AGE_S (25 * 3600)

/* "4xHDR" or either half of it, perhaps after "CLASS=". */
static enum status parse_expected(const char *item, struct nli_expectation *expectation)
{
	const char *equals = strrchr(item, '='), *text = equals ? equals + 1 : item;
	size_t digits = strspn(text, "0123456789"), width = digits ? strnlen(text, digits + 1) : 0;
	int speed = nli_choice_find(nli_speed_names, text + width);

	if (!*text || equals == item || speed < 0 ||
	    (width &&
	     !nli_width_parse(nli_path("%.*s", (int)width, text).text, &expectation->lanes)))
		return cli_fail(
			"--expect takes a rate like 4xHDR, 4x or HDR, or one like hosts=4xEDR, not '%s'",
			item);
	expectation->speed = (uint8_t)speed;
	snprintf(expectation->class, sizeof(expectation->class), "%.*s",
		 equals ? (int)(equals - item) : 0, item);
	return STATUS_OK;
}

static enum status read_expected(struct check_results *results, const struct cli *cli)
{
	for (size_t i = 0; i < cli->expected.count; i++) {
		struct nli_path items = nli_path("%s", cli->expected.items[i]);

		for (char *rest = items.text; rest;) {
			struct nli_expectation *expectation = NLI_APPEND(&results->expectations);

			if (!expectation)
				return cli_fail("out of memory");
			if (parse_expected(strsep(&rest, ","), expectation))
				return STATUS_FAILED;
		}
	}
	return STATUS_OK;
}

/* A class that is misspelt would check nothing. */
static enum status check_classes(const struct check_results *results,
				 const struct netloc_snapshot *snapshot)
{
	NLI_EACH(expectation, &results->expectations) {
		bool applies = !*expectation->class;

		NLI_EACH_FABRIC(snapshot, fabric)
			applies = applies || nli_expectation_applies(expectation, fabric);
		if (!applies)
			return cli_fail(
				"no cable is of the class '%s'; --expect takes hosts, switches, tierN or a pattern for names",
				expectation->class);
	}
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

static int run_check(struct check_results *results, struct nli_check *check,
		     struct netloc_error *err)
{
	int rc = nli_check_run(check, err);

	if (rc < 0)
		return rc;
	NLI_EACH(finding, &check->findings) {
		if (nli_is_accepted(&results->accepted, (*finding)->kind, (*finding)->subject)) {
			results->accepted_count++;
			continue;
		}
		if (!NLI_APPEND(&results->findings))
			return nli_fail_memory(err);
		results->findings.items[results->findings.count - 1] = *finding;
		results->of_severity[(*finding)->severity]++;
	}
	return 0;
}

enum status check_results_prepare(struct check_results *results, struct cli *cli)
{
	struct netloc_error err;

	cli->open_options.scan.counters = true;
	results->max_age_s = -1;
	if (cli->max_age && !nli_duration_parse(cli->max_age, &results->max_age_s))
		return cli_fail("--max-age takes a time like 90m, 25h or 7d, not '%s'",
				cli->max_age);
	if (read_expected(results, cli))
		return STATUS_FAILED;
	return cli_check(read_accepted(cli, &results->accepted, &err), &err);
}

enum status check_results_run(struct check_results *results, const struct cli *cli)
{
	const struct netloc_snapshot *snapshot = &cli->source.snapshot;
	/* All at once, since a check must not move. */
	struct nli_check *checks = NLI_EXTEND(&results->checks, snapshot->fabrics.count);
	struct netloc_error err;

	if (!checks)
		return cli_fail("out of memory");
	if (results->max_age_s < 0)
		results->max_age_s = cli->source.is_system ? SYSTEM_MAX_AGE_S : 0;
	for (size_t i = 0; i < snapshot->fabrics.count; i++)
		checks[i] = (struct nli_check){
			.fabric = snapshot->fabrics.items[i],
			.snapshot = snapshot,
			.expectations = results->expectations.items,
			.expectation_count = results->expectations.count,
			.now = time(NULL),
			.max_age_s = results->max_age_s,
		};
	if (check_classes(results, snapshot) || check_sources_open(&results->sources, cli, checks))
		return STATUS_FAILED;
	for (size_t i = 0; i < snapshot->fabrics.count; i++)
		if (run_check(results, &checks[i], &err) < 0)
			return cli_fail("%s", err.text);
	NLI_SORT(&results->findings, nli_finding_compare);
	return STATUS_OK;
}

/* As a fabric spells it, or failing that the cabling that one should have; or NULL. */
static const char *find_host(const struct check_results *results, const char *name)
{
	const char *known = nli_snapshot_match_host(results->checks.items->snapshot, name);

	NLI_EACH(cabling, &results->sources.cablings)
		for (size_t i = 0; i < cabling->nodes.count && !known; i++)
			if (cabling->nodes.items[i].kind == NLI_KIND_ADAPTER &&
			    nli_is_same_host(name, cabling->nodes.items[i].name))
				known = cabling->nodes.items[i].name;
	return known;
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool check_results_has_host(const struct check_results *results, const char *name)
{
	const struct nli_texts *names = &results->hosts;

	return !names->count ||
	       bsearch(&name, names->items, names->count, sizeof(name), compare_names);
}

static bool touches(const struct nli_finding *finding, const struct check_results *results)
{
	const struct netloc_fabric *fabric = finding->check->fabric;

	NLI_EACH(name, &finding->own_hosts)
		if (check_results_has_host(results, *name))
			return true;
	NLI_EACH_HOST(fabric, host)
		if (nli_hostset_has(&finding->hosts, host) &&
		    check_results_has_host(results, nli_host_name(fabric, host)))
			return true;
	return nli_finding_touches_all(finding);
}

enum status check_results_keep_hosts(struct check_results *results,
				     const struct nli_hostlist *hosts)
{
	struct netloc_error err;
	size_t kept = 0;

	NLI_EACH(name, &hosts->names) {
		const char *known = find_host(results, *name);

		if (!known &&
		    nli_host_resolve(results->checks.items->snapshot, *name, &known, &err) < 0)
			return cli_fail("%s", err.text);
		if (NLI_PUSH(&results->hosts, known) < 0)
			return cli_fail("out of memory");
	}
	NLI_SORT(&results->hosts, compare_names);
	NLI_EACH(finding, &results->findings)
		if (touches(*finding, results))
			results->findings.items[kept++] = *finding;
		else
			results->of_severity[(*finding)->severity]--;
	results->findings.count = kept;
	return STATUS_OK;
}

void check_results_release(struct check_results *results)
{
	NLI_EACH(check, &results->checks)
		nli_check_release(check);
	check_sources_release(&results->sources);
	free(results->checks.items);
	free(results->findings.items);
	free(results->expectations.items);
	free(results->hosts.items);
	nli_accepted_release(&results->accepted);
}
