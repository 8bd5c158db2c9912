/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc_ib_gather_raw, which writes the files of ib-raw/ for each local subnet. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "netloc/hwloc/host-xml-set.h"
#include "netloc/model/lookup.h"
#include "netloc/open/live.h"
#include "netloc/util/context.h"
#include "netloc/util/file.h"
#include "utils/legacy/discover.h"
#include "utils/netloc/cli.h"

#define SLEEP_MAX_S 3600
#define SUBNET_LENGTH (sizeof("fe80:0000:0000:0000") - 1)

struct gathering {
	struct cli *cli;
	struct discovery discovery;
	struct nli_local_ports ports; /* each with the prefix that names its files */
	struct nli_path raw, hwloc_dir;
};

/* "[SUBNET:]DEVICE:N". Returns where the device begins, or NULL. */
static const char *parse_port(const char *text, struct nli_local_port *port)
{
	const char *colon = strrchr(text, ':');
	uint64_t number;

	if (strlen(text) > SUBNET_LENGTH && text[SUBNET_LENGTH] == ':' &&
	    nli_guid_parse(nli_path("%.*s", (int)SUBNET_LENGTH, text).text, &port->subnet))
		text += SUBNET_LENGTH + 1;
	if (!colon || colon <= text || colon - text >= NLI_DEVICE_NAME_SIZE ||
	    !nli_uint_parse(colon + 1, NLI_PORT_MAX, &number))
		return NULL;
	memcpy(port->device, text, (size_t)(colon - text));
	port->number = (uint32_t)number;
	return nli_is_name(port->device) ? text : NULL;
}

/* One port by its name, or all with NULL. STATUS_FINDINGS means that some had to be left out. */
static enum status list_ports(const struct discovery *discovery, const char *name,
			      struct nli_local_ports *ports)
{
	const struct nli_scan_options options = { .ports = { &name, name != NULL, 1 },
						  .for_others = discovery->uses_stock };
	struct netloc_error err;
	int missed = nli_live_choose(&discovery->cli->ctx, &options, ports, &err);

	return missed > 0 ? STATUS_FINDINGS : cli_check(missed, &err);
}

/* Complete a parsed port from the system's. */
static enum status look_up_port(const struct discovery *discovery, const char *name,
				bool has_subnet, struct nli_local_port *port)
{
	struct nli_local_ports found = { 0 };
	enum status status = list_ports(discovery, name, &found);
	uint64_t subnet = port->subnet;

	if (!status)
		*port = found.all.items[0];
	if (has_subnet)
		port->subnet = subnet;
	free(found.all.items);
	return status;
}

/* Those of --force-subnet, or else all that are active. */
static enum status choose_ports(const struct discovery *discovery, struct nli_local_ports *ports)
{
	const struct nli_texts *forced = &discovery->cli->subnets;

	if (!forced->count)
		return list_ports(discovery, NULL, ports);
	NLI_EACH(text, forced) {
		struct nli_local_port *port = NLI_APPEND(&ports->all);
		const char *name;

		if (!port)
			return cli_fail("out of memory");
		name = parse_port(*text, port);
		if (!name) {
			cli_fail(
				"--force-subnet takes [SUBNET:]DEVICE:N, as in fe80:0000:0000:0000:mlx5_0:1, not '%s'",
				*text);
			return STATUS_MISUSED;
		}
		/* The stock programs may see ports that we cannot. */
		if ((!discovery->uses_stock || name == *text) &&
		    look_up_port(discovery, name, name != *text, port))
			ports->all.count--;
	}
	if (!ports->all.count)
		return STATUS_FAILED;
	return ports->all.count < forced->count ? STATUS_FINDINGS : STATUS_OK;
}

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
static enum status save(const struct discovery *discovery, enum status status)
{
	struct nli_path target = raw_files_target(&discovery->files);
	const struct cli *cli = discovery->cli;

	if (status && !cli->ignore_errors && !access(target.text, F_OK)) {
		nli_log(&cli->ctx, NLI_LOG_WARNING,
			"keeping %s and its tables; --ignore-errors replaces them all the same",
			target.text);
		return status;
	}
	if (raw_files_commit(&discovery->files))
		return STATUS_FAILED;
	printf("  saved %s: ", target.text);
	cli_print_counts(discovery->fabric);
	return cli->ignore_errors ? STATUS_OK : status;
}

/* The files are named by the prefix alone, which most sites leave the same on all their fabrics. */
static void warn_of_same_prefix(const struct gathering *gathering,
				const struct nli_local_port *port,
				const struct netloc_fabric *fabric)
{
	NLI_EACH(other, &gathering->ports.all)
		if (other > port && other->subnet == port->subnet &&
		    (!other->guid || nli_find_port(fabric, other->guid) == NLI_NONE))
			nli_log(&gathering->cli->ctx, NLI_LOG_WARNING,
				"%s:%u is left out, since it has the same prefix; if it is on another fabric, give that its own with --force-subnet",
				other->device, other->number);
}

static enum status gather_subnet(struct gathering *gathering, const struct nli_local_port *port)
{
	struct discovery *discovery = &gathering->discovery;
	struct raw_files *files = &discovery->files;
	struct cli *cli = gathering->cli;
	struct netloc_error err;
	enum status status;

	*files = (struct raw_files){ gathering->raw.text, nli_guid_colons(port->subnet), -1 };
	discovery->port = port;
	discovery->fabric = NULL;
	printf("Subnet %s, from %s:%u\n", files->subnet.text, port->device, port->number);
	fflush(stdout);
	if (cli->open_options.scan.dry_run) {
		if (discovery->uses_stock)
			discover_print_commands(discovery);
		printf("  would save %s and its tables\n", raw_files_target(files).text);
		return STATUS_OK;
	}
	if (!may_overwrite(cli, raw_files_target(files).text))
		return STATUS_OK;
	status = raw_files_begin(files) ? STATUS_FAILED : discover(discovery);
	if (!status)
		warn_of_same_prefix(gathering, port, discovery->fabric);
	if (status != STATUS_FAILED)
		status = save(discovery, status);
	raw_files_release(files);
	if (discovery->fabric &&
	    nli_snapshot_add(&cli->source.snapshot, discovery->fabric, &err) < 0)
		return cli_fail("%s", err.text);
	return status;
}

static enum status gather_all(struct gathering *gathering)
{
	struct cli *cli = gathering->cli;
	enum status worst = STATUS_OK;
	struct netloc_error err;
	bool has_host_xml = false;
	size_t subnets = 0;

	if (!cli->open_options.scan.dry_run) {
		if (nli_directory_make(gathering->raw.text, &err) < 0)
			return cli_fail("%s", err.text);
		/* The fabric is worth having without this host's topology. */
		has_host_xml =
			!nli_host_xml_collect(&cli->ctx, gathering->hwloc_dir.text, false, &err);
		if (!has_host_xml)
			nli_log(&cli->ctx, NLI_LOG_WARNING, "%s", err.text);
	}
	NLI_EACH(port, &gathering->ports.all) {
		const struct nli_local_port *first = gathering->ports.all.items;
		enum status status;

		while (first->subnet != port->subnet)
			first++;
		status = first == port ? gather_subnet(gathering, port) : STATUS_OK;
		subnets += first == port;
		worst = NLI_MAX(worst, status);
	}
	if (worst || cli->subnets.count || cli->source.snapshot.fabrics.count < subnets ||
	    !has_host_xml)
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

	if (!*cli->operands[0])
		return cli_fail("the directory's name is empty");
	if (cli->sleep && !nli_uint_parse(cli->sleep, SLEEP_MAX_S, &seconds)) {
		cli_fail("--sleep takes 0 to %d seconds, not '%s'", SLEEP_MAX_S, cli->sleep);
		return STATUS_MISUSED;
	}
	gathering->discovery.sleep_s = (unsigned)seconds;
	gathering->discovery.uses_stock =
		cli->open_options.scan.sudo || cli->ibnetdiscover || cli->ibroute;
	gathering->raw = nli_path("%s/ib-raw", cli->operands[0]);
	gathering->hwloc_dir = nli_path("%s/" NLI_HWLOC_DIRECTORY, cli->operands[0]);
	if (cli->hwloc_directory)
		gathering->hwloc_dir = nli_path("%s", cli->hwloc_directory);
	if ((seconds &&
	     nli_ctx_set(&cli->ctx, NLI_OPTION_WINDOW, "1", NLI_FROM_CALLER, &err) < 0) ||
	    (cli->verbose && nli_ctx_number(&cli->ctx, NLI_OPTION_LOG_LEVEL) < NLI_LOG_INFO &&
	     nli_ctx_set(&cli->ctx, NLI_OPTION_LOG_LEVEL, "info", NLI_FROM_CALLER, &err) < 0))
		return cli_fail("%s", err.text);
	return STATUS_OK;
}

static enum status run(struct cli *cli)
{
	struct gathering gathering = { .cli = cli, .discovery.cli = cli };
	enum status chosen = apply_flags(&gathering), status = STATUS_OK;

	/* If it was ignored, the stock programs' exit status would be lost. */
	signal(SIGCHLD, SIG_DFL);
	if (!chosen)
		chosen = choose_ports(&gathering.discovery, &gathering.ports);
	if (chosen < STATUS_FAILED)
		status = gather_all(&gathering);
	free(gathering.ports.all.items);
	return NLI_MAX(chosen, status);
}

const struct command legacy_gather_raw = {
	.name = "netloc_ib_gather_raw",
	.operands = "DIRECTORY",
	.summary = "Gather each local subnet's cables and tables, as the stock programs print them",
	.flag_groups = FLAGS_GATHER_RAW,
	.min_operands = 1,
	.max_operands = 1,
	.run = run,
	.details = "It writes DIRECTORY/ib-raw, and this host's hwloc XML in DIRECTORY/hwloc.",
	.examples = "  netloc_ib_gather_raw mycluster\n"
		    "  netloc_ib_gather_raw --sudo --force --force-subnet mlx5_0:1 mycluster\n",
	.old_exit_codes =
		(const uint8_t[STATUSES]){
			[STATUS_FINDINGS] = 1, [STATUS_FAILED] = 2, [STATUS_MISUSED] = 1 },
};
