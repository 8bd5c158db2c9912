/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc check */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "utils/netloc/check-report.h"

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

static int add_fabric(struct verdict *verdict, const struct nli_check *request,
		      struct netloc_error *err)
{
	struct nli_check *check = NLI_APPEND(&verdict->checks);
	int rc;

	if (!check)
		return nli_fail_memory(err);
	*check = *request;
	rc = nli_check_run(check, err);
	for (size_t i = 0; i < check->findings.count && !rc; i++) {
		const struct nli_finding *finding = &check->findings.items[i], **slot;

		if (nli_is_accepted(&verdict->accepted, finding->kind, finding->subject)) {
			verdict->accepted_count++;
			continue;
		}
		slot = NLI_APPEND(&verdict->findings);
		if (!slot)
			return nli_fail_memory(err);
		*slot = finding;
		verdict->of_severity[finding->severity]++;
	}
	return rc;
}

static enum status report(const struct cli *cli, const struct verdict *verdict)
{
	bool is_faulty = verdict->findings.count > verdict->of_severity[NLI_SEVERITY_INFO];
	/* cron mails whatever is printed. */
	bool has_news = is_faulty || cli->all || isatty(STDOUT_FILENO);
	enum status status = STATUS_OK;

	for (enum nli_finding_kind kind = 0; kind < NLI_FINDING_KINDS; kind++)
		has_news |= nli_finding_defs[kind].needs_tables && verdict_skips(verdict, kind);
	for (size_t i = 0; i < verdict->findings.count && cli->ids; i++)
		printf("%s %s\n", nli_finding_defs[verdict->findings.items[i]->kind].name,
		       verdict->findings.items[i]->subject);
	if (cli->json)
		status = verdict_print_json(verdict);
	else if (has_news && !cli->ids)
		status = verdict_print_text(verdict, cli->all);
	return !status && is_faulty ? STATUS_FINDINGS : status;
}

static enum status judge(struct cli *cli, struct verdict *verdict)
{
	struct nli_check request = { 0 };
	struct netloc_error err;

	if (cli->ids && cli->json)
		return cli_fail("--ids and --json exclude each other; JSON has each finding's id");
	if ((cli->expected && parse_expected(cli->expected, &request)) ||
	    cli_check(read_accepted(cli, &verdict->accepted, &err), &err))
		return STATUS_FAILED;
	cli->reports_gaps = true;
	if (cli_open(cli))
		return STATUS_FAILED;
	for (size_t i = 0; i < cli->opened.snapshot.fabrics.count; i++) {
		request.fabric = cli->opened.snapshot.fabrics.items[i];
		if (add_fabric(verdict, &request, &err) < 0)
			return cli_fail("%s", err.text);
	}
	nli_sort(verdict->findings.items, verdict->findings.count,
		 sizeof(const struct nli_finding *), compare_findings, NULL);
	return report(cli, verdict);
}

static enum status run(struct cli *cli)
{
	struct verdict verdict = { 0 };
	enum status status = judge(cli, &verdict);

	for (size_t i = 0; i < verdict.checks.count; i++)
		nli_check_release(&verdict.checks.items[i]);
	free(verdict.checks.items);
	free(verdict.findings.items);
	nli_accepted_release(&verdict.accepted);
	return status;
}

static void more_help(void)
{
	fputs("\nKinds:", stdout);
	for (int kind = 0; kind < NLI_FINDING_KINDS; kind++)
		printf("%s%s", kind % 6 ? " " : "\n  ", nli_finding_defs[kind].name);
	puts("\n\nOnly warnings and errors make the status 1. Without any, it prints only to a terminal.\n"
	     "To accept today's findings, and hear only of new ones:\n"
	     "  netloc check --ids > accepted\n"
	     "  netloc check --accept accepted");
}

const struct command command_check = {
	.name = "check",
	.operands = "",
	.summary = "Find what is wrong with a fabric and its routing",
	.flag_groups = FLAGS_INPUT | FLAGS_CHECK | FLAGS_ALL | FLAGS_JSON,
	.run = run,
	.more_help = more_help,
};
