/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc_ib_gather_raw */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "netloc/hwloc/host-xml-collect.h"
#include "netloc/model/lookup.h"
#include "netloc/open/live.h"
#include "netloc/util/file.h"
#include "netloc/util/log.h"
#include "utils/legacy/commands.h"
#include "utils/legacy/local-ports.h"
#include "utils/legacy/probe.h"

#define SLEEP_MAX_S 3600

struct gathering {
	struct cli *cli;
	struct prober prober;
	struct nli_local_ports ports;
	struct nli_path raw, hwloc_dir;
	bool uses_stock, has_shelf;
};

static bool may_overwrite(const struct cli *cli, const char *path)
{
	char *answer = NULL;
	size_t size;
	bool agrees;

	if (cli->force || access(path, F_OK) < 0)
		return true;
	if (!isatty(STDIN_FILENO)) {
		nli_log(&cli->ctx, NLI_LOG_WARNING,
			"keeping %s, since there is no terminal to ask on; --force overwrites it",
			path);
		return false;
	}
	printf("%s exists; discover again? (y/n) ", path);
	fflush(stdout);
	agrees = getline(&answer, &size, stdin) > 0 && (*answer == 'y' || *answer == 'Y');
	free(answer);
	return agrees;
}

/* What may lack something is better than nothing, but not than the old files. */
static enum status keep(const struct cli *cli, const struct staging *staging, enum status status,
			const struct netloc_fabric *fabric)
{
	struct nli_path target = staging_target(staging);

	if (status && !cli->ignore_errors && !access(target.text, F_OK)) {
		nli_log(&cli->ctx, NLI_LOG_WARNING,
			"keeping %s and its tables; --ignore-errors replaces them all the same",
			target.text);
		return status;
	}
	if (staging_commit(staging))
		return STATUS_FAILED;
	printf("  saved %s: ", target.text);
	cli_print_counts(fabric);
	return cli->ignore_errors ? STATUS_OK : status;
}

/* The files are named by the prefix alone, which most sites leave the same on all their fabrics. */
static void warn_of_namesakes(const struct gathering *gathering, const struct nli_local_port *port,
			      const struct netloc_fabric *fabric)
{
	const struct nli_local_port *end = gathering->ports.all.items + gathering->ports.all.count;

	for (const struct nli_local_port *other = port + 1; other < end; other++)
		if (other->subnet == port->subnet &&
		    (!other->guid || nli_find_port(fabric, other->guid) == NLI_NONE))
			nli_log(&gathering->cli->ctx, NLI_LOG_WARNING,
				"%s:%u is left out, since it has the same prefix; if it is on another fabric, give that its own with --force-subnet",
				other->device, other->number);
}

static enum status gather_subnet(struct gathering *gathering, const struct nli_local_port *port)
{
	struct cli *cli = gathering->cli;
	struct staging staging = { gathering->raw.text, nli_guid_colons(port->subnet), -1 };
	probe_fn *probe = gathering->uses_stock ? probe_by_stock : probe_by_scanner;
	struct netloc_fabric *fabric = NULL;
	struct netloc_error err;
	enum status status;

	printf("Subnet %s, from %s:%u\n", staging.subnet.text, port->device, port->number);
	fflush(stdout);
	if (cli->open_options.scan.dry_run) {
		if (gathering->uses_stock)
			probe_rehearse_stock(cli, port);
		printf("  would save %s and its tables\n", staging_target(&staging).text);
		return STATUS_OK;
	}
	if (!may_overwrite(cli, staging_target(&staging).text))
		return STATUS_OK;
	status = staging_begin(&staging);
	if (!status)
		status = probe(&gathering->prober, port, &staging, &fabric);
	if (!status && fabric)
		warn_of_namesakes(gathering, port, fabric);
	if (status != STATUS_FAILED && fabric)
		status = keep(cli, &staging, status, fabric);
	staging_release(&staging);
	if (fabric && nli_snapshot_add(&cli->source.snapshot, fabric, &err) < 0)
		return cli_fail("%s", err.text);
	return status;
}

static enum status gather_all(struct gathering *gathering)
{
	const struct nli_local_port *ports = gathering->ports.all.items;
	struct cli *cli = gathering->cli;
	enum status worst = STATUS_OK;
	struct netloc_error err;
	size_t subnets = 0;

	for (size_t i = 0; i < gathering->ports.all.count; i++) {
		size_t first = 0;
		enum status status;

		while (ports[first].subnet != ports[i].subnet)
			first++;
		status = first == i ? gather_subnet(gathering, &ports[i]) : STATUS_OK;
		subnets += first == i;
		worst = NLI_MAX(worst, status);
	}
	if (worst || cli->subnets.count || cli->source.snapshot.fabrics.count < subnets ||
	    !gathering->has_shelf)
		return worst;
	if (nli_host_xml_add_files(&cli->source.hosts, &cli->ctx, gathering->hwloc_dir.text,
				   &(struct nli_builders){ 0 }, &err) < 0 ||
	    nli_live_log_unreached(&cli->source.hosts, &cli->ctx, &cli->source.snapshot, &err) < 0)
		return cli_fail("%s", err.text);
	return STATUS_OK;
}

static enum status apply_flags(struct gathering *gathering)
{
	struct cli *cli = gathering->cli;
	struct netloc_error err;
	uint64_t seconds = 0;

	if (cli->sleep && !nli_uint_parse(cli->sleep, SLEEP_MAX_S, &seconds)) {
		cli_fail("--sleep takes 0 to %d seconds, not '%s'", SLEEP_MAX_S, cli->sleep);
		return STATUS_MISUSED;
	}
	gathering->prober = (struct prober){ cli, (unsigned)seconds, false };
	if ((seconds &&
	     nli_ctx_set(&cli->ctx, NLI_OPTION_WINDOW, "1", NLI_FROM_CALLER, &err) < 0) ||
	    (cli->verbose && nli_ctx_number(&cli->ctx, NLI_OPTION_LOG_LEVEL) < NLI_LOG_INFO &&
	     nli_ctx_set(&cli->ctx, NLI_OPTION_LOG_LEVEL, "info", NLI_FROM_CALLER, &err) < 0))
		return cli_fail("%s", err.text);
	return STATUS_OK;
}

/* The fabric is worth having without this host's topology. */
static enum status make_directories(struct gathering *gathering)
{
	struct netloc_error err;

	if (nli_directory_make(gathering->raw.text, &err) < 0)
		return cli_fail("%s", err.text);
	gathering->has_shelf =
		!nli_host_xml_collect(&gathering->cli->ctx, gathering->hwloc_dir.text, false, &err);
	if (!gathering->has_shelf)
		nli_log(&gathering->cli->ctx, NLI_LOG_WARNING, "%s", err.text);
	return STATUS_OK;
}

static enum status run(struct cli *cli)
{
	struct gathering gathering = {
		.cli = cli,
		.raw = nli_path("%s/ib-raw", cli->operands[0]),
		.hwloc_dir = cli->hwloc_directory
				     ? nli_path("%s", cli->hwloc_directory)
				     : nli_path("%s/" NLI_HWLOC_DIRECTORY, cli->operands[0]),
		.uses_stock = cli->open_options.scan.sudo || cli->ibnetdiscover || cli->ibroute,
	};
	enum status chosen = *cli->operands[0] ? apply_flags(&gathering)
					       : cli_fail("the directory's name is empty");
	enum status status = STATUS_OK;

	/* If it was ignored, the stock programs' exit status would be lost. */
	signal(SIGCHLD, SIG_DFL);
	if (!chosen)
		chosen = local_ports_choose(cli, gathering.uses_stock, &gathering.ports);
	if (chosen < STATUS_FAILED && !cli->open_options.scan.dry_run)
		status = make_directories(&gathering);
	if (chosen < STATUS_FAILED && !status)
		status = gather_all(&gathering);
	free(gathering.ports.all.items);
	return NLI_MAX(chosen, status);
}

static void more_help(void)
{
	puts("It writes DIRECTORY/ib-raw, and this host's hwloc XML in DIRECTORY/hwloc.");
}

const struct command legacy_gather_raw = {
	.name = "netloc_ib_gather_raw",
	.operands = "DIRECTORY",
	.summary = "Gather each local subnet's cables and tables, as the stock programs print them",
	.flag_groups = FLAGS_GATHER_RAW,
	.min_operands = 1,
	.max_operands = 1,
	.run = run,
	.more_help = more_help,
	.examples = "  netloc_ib_gather_raw mycluster\n"
		    "  netloc_ib_gather_raw --sudo --force --force-subnet mlx5_0:1 mycluster\n",
	.old_exit_codes =
		(const uint8_t[STATUSES]){
			[STATUS_FINDINGS] = 1, [STATUS_FAILED] = 2, [STATUS_MISUSED] = 1 },
};
