/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc gather */
#include <stdio.h>
#include <stdlib.h>

#include "netloc/open/live.h"
#include "utils/netloc/cli.h"

static enum status print_dry_run(const struct cli *cli)
{
	struct nli_path system = nli_ctx_path(&cli->ctx, NLI_INSTALLED_SNAPSHOT);
	struct nli_local_ports ports = { 0 };
	struct netloc_error err;
	int rc = nli_live_choose(&cli->ctx, &cli->open_options.scan, &ports, &err);

	for (size_t i = 0; i < ports.all.count && rc >= 0; i++)
		printf("would scan from %s:%u%s\n", ports.all.items[i].device,
		       ports.all.items[i].number, i ? ", unless an earlier scan reaches it" : "");
	if (rc >= 0)
		printf("would keep up to %u MADs in flight, and save in %s\n",
		       nli_ctx_number(&cli->ctx, NLI_OPTION_WINDOW),
		       cli->output ? cli->output : system.text);
	free(ports.all.items);
	return cli_check(rc, &err);
}

static enum status run(struct cli *cli)
{
	if (cli_add_source(cli, NLI_SOURCE_LIVE))
		return STATUS_FAILED;
	return cli->open_options.scan.dry_run ? print_dry_run(cli) : save_sources(cli);
}

const struct command command_gather = {
	.name = "gather",
	.operands = "",
	.summary = "Scan every local fabric into a snapshot",
	.flag_groups = FLAGS_STORE | FLAGS_SCAN | FLAGS_GATHER | FLAGS_JSON,
	.run = run,
	.details =
		"It reads the cables, the forwarding tables and the subnet managers, and only ever sends Get.\n"
		"That needs access to a umad device, which usually means root. A switch or an adapter that does\n"
		"not answer is stored as a gap, with status 1.\n"
		"The fabric that a scan replaces moves to previous/, for 'netloc diff'.",
	.examples = "  sudo netloc gather                  # into the system's snapshot\n"
		    "  sudo netloc gather --inventory      # with firmware and partitions\n"
		    "  netloc gather --sudo -o ~/fabric    # only the scanner runs as root\n",
};
