/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc import */
#include <stdio.h>

#include "utils/netloc/cli.h"

static enum status run(struct cli *cli)
{
	for (int i = 0; i < cli->operand_count; i++)
		if (cli_add_source(cli, cli->operands[i]))
			return STATUS_FAILED;
	if (!cli->open_options.sources.count)
		return cli_fail("usage: netloc import [OPTION]... FILE...");
	return save_sources(cli);
}

const struct command command_import = {
	.name = "import",
	.operands = "FILE...",
	.summary = "Make a snapshot from dumps",
	.flag_groups = FLAGS_INPUT | FLAGS_STORE | FLAGS_JSON,
	.max_operands = INT_MAX,
	.run = run,
	.details =
		"FILE is recognised by its content; '-' is standard input:\n"
		"  cables   ibnetdiscover (also with -p), iblinkinfo, an ibsim net file, opensm's .lst,\n"
		"           ibdiagnet's .db_csv, .lst or .net_dump\n"
		"  tables   ibroute, dump_fts, opensm-lfts.dump, ibdiagnet's .far\n"
		"  counters ibqueryerrors, ibdiagnet's .pm\n"
		"  all      netloc XML, hwloc XML from lstopo-netloc, the directory that ibdiagnet or\n"
		"           netloc_ib_gather_raw made, and a directory or an archive of any of these\n"
		"Files that share a switch are parts of one fabric.",
	.examples = "  netloc import fabric.txt tables.txt -o snapshot\n",
};
