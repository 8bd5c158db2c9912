/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc check */
#include <stdio.h>
#include <unistd.h>

#include "utils/netloc/check-report.h"

static enum status report(const struct cli *cli, const struct check_results *results)
{
	bool is_faulty = results->findings.count > results->of_severity[NLI_SEVERITY_INFO];
	/* cron mails whatever is printed. */
	bool has_news = is_faulty || cli->all || isatty(STDOUT_FILENO);
	enum status status = STATUS_OK;

	for (enum nli_finding_kind kind = 0; kind < NLI_FINDING_KINDS; kind++)
		has_news |=
			nli_finding_defs[kind].needs_tables && check_results_skips(results, kind);
	for (size_t i = 0; i < results->findings.count && cli->ids; i++)
		printf("%s %s\n", nli_finding_defs[results->findings.items[i]->kind].name,
		       results->findings.items[i]->subject);
	if (cli->json)
		status = check_results_print_json(results);
	else if (has_news && !cli->ids)
		status = check_results_print_text(results, cli->all);
	return !status && is_faulty ? STATUS_FINDINGS : status;
}

static enum status run(struct cli *cli)
{
	struct check_results results = { 0 };
	enum status status = STATUS_FAILED;

	if (cli->ids && cli->json)
		return cli_fail("--ids and --json exclude each other; JSON has each finding's id");
	cli->reports_gaps = true;
	if (!check_results_prepare(&results, cli) && !cli_open(cli) &&
	    !check_results_run(&results, &cli->source.snapshot))
		status = report(cli, &results);
	check_results_release(&results);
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
