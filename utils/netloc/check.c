/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc check */
#include <stdio.h>
#include <unistd.h>

#include "utils/netloc/check-report.h"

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

static enum status run(struct cli *cli)
{
	struct verdict verdict = { 0 };
	enum status status = STATUS_FAILED;

	if (cli->ids && cli->json)
		return cli_fail("--ids and --json exclude each other; JSON has each finding's id");
	cli->reports_gaps = true;
	if (!verdict_prepare(&verdict, cli) && !cli_open(cli) &&
	    !verdict_reach(&verdict, &cli->opened.snapshot))
		status = report(cli, &verdict);
	verdict_release(&verdict);
	return status;
}

static void more_help(void)
{
	puts("It works offline, and lists each finding once, worst first. Only warnings and errors make\n"
	     "the status 1. Without any, it prints only to a terminal, so it suits cron.\n");
	fputs("Kinds:", stdout);
	for (int kind = 0; kind < NLI_FINDING_KINDS; kind++)
		printf("%s%s", kind % 6 ? " " : "\n  ", nli_finding_defs[kind].name);
	putchar('\n');
}

const struct command command_check = {
	.name = "check",
	.operands = "",
	.summary = "Find what is wrong with a fabric and its routing",
	.flag_groups = FLAGS_INPUT | FLAGS_CHECK | FLAGS_IDS | FLAGS_ALL | FLAGS_JSON,
	.run = run,
	.more_help = more_help,
	.examples = "  netloc check --expect 4xHDR\n"
		    "  netloc check --ids > accepted    # accept today's findings,\n"
		    "  netloc check --accept accepted   # and hear only of new ones\n",
};
