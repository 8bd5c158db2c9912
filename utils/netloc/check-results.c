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

enum status check_results_prepare(struct check_results *results, const struct cli *cli)
{
	struct netloc_error err;

	if (cli->expected && parse_expected(cli->expected, &results->request))
		return STATUS_FAILED;
	return cli_check(read_accepted(cli, &results->accepted, &err), &err);
}

enum status check_results_run(struct check_results *results, const struct netloc_snapshot *snapshot)
{
	/* All at once, since a check must not move. */
	struct nli_check *checks = NLI_EXTEND(&results->checks, snapshot->fabrics.count);
	struct netloc_error err;

	if (!checks)
		return cli_fail("out of memory");
	for (size_t i = 0; i < snapshot->fabrics.count; i++) {
		checks[i] = results->request;
		checks[i].fabric = snapshot->fabrics.items[i];
		if (run_check(results, &checks[i], &err) < 0)
			return cli_fail("%s", err.text);
	}
	NLI_SORT(&results->findings, nli_finding_compare);
	return STATUS_OK;
}

void check_results_release(struct check_results *results)
{
	NLI_EACH(check, &results->checks)
		nli_check_release(check);
	free(results->checks.items);
	free(results->findings.items);
	nli_accepted_release(&results->accepted);
}
