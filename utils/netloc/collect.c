/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc collect */
#include <string.h>
#include <sys/utsname.h>

#include "netloc/core/log.h"
#include "netloc/sources/file.h"
#include "utils/netloc/cli.h"

/* Several ranks on one host each replace the file whole, so they need no lock. */
static int save(hwloc_topology_t topology, const char *path, struct netloc_error *err)
{
	char *xml;
	int size, rc;

	if (hwloc_topology_export_xmlbuffer(topology, &xml, &size, 0) < 0)
		return nli_fail_errno(err, "export", "this host's topology");
	rc = nli_file_replace(path, xml, strnlen(xml, (size_t)size), err);
	hwloc_free_xmlbuffer(topology, xml);
	return rc;
}

static enum status run(struct cli *cli)
{
	hwloc_topology_t topology = NULL;
	struct utsname machine = { 0 };
	struct netloc_error err;
	const char *name;
	int rc;

	if (!cli->output)
		return cli_fail("collect needs -o DIR, a directory that all hosts share");
	if (nli_directory_make(cli->output, &err) < 0 ||
	    nli_topology_local(&topology, HWLOC_TYPE_FILTER_KEEP_NONE, &err) < 0)
		return cli_fail("%s", err.text);
	name = nli_topology_host(topology);
	if (!name && !uname(&machine))
		nli_log(&cli->ctx, NLI_LOG_WARNING,
			"this host has no name of its own, so its file cannot name its adapters");
	rc = save(topology,
		  nli_path("%s/%s.xml", cli->output,
			   name				   ? name
			   : nli_is_name(machine.nodename) ? machine.nodename
							   : "localhost")
			  .text,
		  &err);
	hwloc_topology_destroy(topology);
	return cli_check(rc, &err);
}

static void more_help(void)
{
	puts("\nRun it on every host, then give the directory to gather or import:\n"
	     "  srun --nodes=64 --ntasks-per-node=1 netloc collect -o /shared/hosts\n"
	     "  netloc gather --hwloc-dir /shared/hosts");
}

const struct command command_collect = {
	.name = "collect",
	.operands = "-o DIR",
	.summary = "Save this host's hwloc XML in a shared directory, for --hwloc-dir",
	.flag_groups = FLAGS_DIRECTORY,
	.run = run,
	.more_help = more_help,
};
