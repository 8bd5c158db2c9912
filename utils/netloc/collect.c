/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc collect */

#include "netloc/hwloc/host-xml-set.h"
#include "utils/netloc/cli.h"

static enum status run(struct cli *cli)
{
	struct netloc_error err;

	if (!cli->output)
		return cli_fail("collect needs -o DIR, a directory that all hosts share");
	return cli_check(nli_host_xml_collect(&cli->ctx, cli->output, true, &err), &err);
}

const struct command command_collect = {
	.name = "collect",
	.operands = "-o DIR",
	.summary = "Save this host's hwloc XML in a shared directory, for --hwloc-dir",
	.flag_groups = FLAGS_DIRECTORY,
	.run = run,
	.details =
		"Run it on every host, then give the directory to gather or import. The files name the hosts'\n"
		"adapters, and tell where their GPUs and NUMA nodes are.",
	.examples = "  srun --nodes=16 --ntasks-per-node=1 netloc collect -o /shared/hosts\n"
		    "  sudo netloc gather --hwloc-dir /shared/hosts\n",
};
