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
		"  cables   ibnetdiscover (also with -p), an ibsim net file, opensm's or ibdiagnet's .lst\n"
		"  tables   ibroute, dump_fts, opensm-lfts.dump, opensm's or ibdiagnet's .fdbs\n"
		"  both     netloc XML, hwloc XML from lstopo-netloc, a directory of any of these,\n"
		"           and the directory that netloc_ib_gather_raw made\n"
		"Files that share a switch are parts of one fabric.",
	.examples = "  netloc import fabric.txt tables.txt -o snapshot\n",
};
