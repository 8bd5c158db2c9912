/* SPDX-License-Identifier: BSD-3-Clause */
/* Sites have sudo rules for these very command lines, so they stay as the old script had them. */
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "netloc/open/files.h"
#include "netloc/util/log.h"
#include "utils/legacy/probe.h"

struct invocation {
	const char *argv[16];
	struct nli_word port, lid;
};

/* ibroute for a LID, and ibnetdiscover for 0. */
static void compose(struct invocation *invocation, const struct cli *cli,
		    const struct nli_local_port *port, unsigned lid)
{
	static const char *const listings[] = { "-s", "-l", "-g", "-H", "-S", "-R", "-p" };
	const char **next = invocation->argv;

	*invocation =
		(struct invocation){ .port = nli_decimal(port->number), .lid = nli_decimal(lid) };
	if (cli->open_options.scan.sudo)
		*next++ = "sudo";
	if (lid)
		*next++ = cli->ibroute ? cli->ibroute : "/usr/sbin/ibroute";
	else
		*next++ = cli->ibnetdiscover ? cli->ibnetdiscover : "/usr/sbin/ibnetdiscover";
	for (size_t i = 0; !lid && i < NLI_COUNT(listings); i++)
		*next++ = listings[i];
	*next++ = "-C";
	*next++ = port->device;
	*next++ = "-P";
	*next++ = invocation->port.text;
	*next = lid ? invocation->lid.text : NULL;
}

static struct nli_path spell(const struct invocation *invocation)
{
	struct nli_path line = nli_path("%s", invocation->argv[0]);

	for (const char *const *word = invocation->argv + 1; *word; word++)
		line = nli_path("%s %s", line.text, *word);
	return line;
}

void probe_rehearse_stock(const struct cli *cli, const struct nli_local_port *port)
{
	struct invocation invocation;

	compose(&invocation, cli, port, 0);
	printf("  would run %s\n", spell(&invocation).text);
	compose(&invocation, cli, port, 1);
	strcpy(invocation.lid.text, "LID");
	printf("  would run %s, for each switch\n", spell(&invocation).text);
}

/* Returns 0 or a positive errno, like posix_spawn. */
static int spawn_and_wait(const struct invocation *invocation, const char *output, int *status)
{
	posix_spawn_file_actions_t actions;
	pid_t pid;
	int rc;

	posix_spawn_file_actions_init(&actions);
	rc = posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output,
					      O_WRONLY | O_CREAT | O_TRUNC, 0666);
	if (!rc)
		rc = posix_spawnp(&pid, invocation->argv[0], &actions, NULL,
				  (char *const *)invocation->argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	return rc || waitpid(pid, status, 0) >= 0 ? rc : errno;
}

static enum status run(struct prober *prober, const struct nli_local_port *port, unsigned lid,
		       const char *output)
{
	struct invocation invocation;
	int status = 0;

	compose(&invocation, prober->cli, port, lid);
	if (prober->cli->verbose)
		printf("  %s\n", spell(&invocation).text);
	probe_pause(prober);
	errno = spawn_and_wait(&invocation, output, &status);
	if (errno)
		return cli_fail("cannot run %s: %m", invocation.argv[0]);
	if (!status)
		return STATUS_OK;
	nli_log(&prober->cli->ctx, NLI_LOG_WARNING, "%s %s %d", spell(&invocation).text,
		WIFEXITED(status) ? "failed with status" : "was killed by signal",
		WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
	return STATUS_FINDINGS;
}

/* What is staged so far, in place of the last reading. */
static enum status read_back(const struct cli *cli, const struct staging *staging,
			     struct netloc_fabric **fabricp)
{
	struct netloc_fabric *fabric = NULL;
	struct nli_parts parts = { 0 };
	struct netloc_error err;
	int rc = nli_path_read(&cli->ctx, staging_ports(staging).text, &parts, &err);

	/* ib-raw's files for a subnet are one part. */
	if (!rc)
		rc = nli_builder_finish(parts.all.items[0].builder, &fabric, &err);
	nli_parts_release(&parts);
	if (rc < 0)
		return cli_fail("the stock programs gave no fabric: %s", err.text);
	nli_fabric_close(*fabricp);
	*fabricp = fabric;
	return STATUS_OK;
}

/* A switch without a LID is out of ibroute's reach, which its missing table will tell. */
static enum status fetch_tables(struct prober *prober, const struct nli_local_port *port,
				const struct staging *staging, const struct netloc_fabric *fabric)
{
	enum status worst = staging_begin_tables(staging);

	for (uint32_t i = 0; i < nli_count(fabric, NLI_SECTION_NODES) && worst != STATUS_FAILED;
	     i++) {
		unsigned lid = nli_port(fabric, nli_node(fabric, i)->first_port)->lid;
		enum status status;

		if (!nli_is_switch(fabric, i) || !lid)
			continue;
		status = run(prober, port, lid, staging_table(staging, lid).text);
		if (status && !prober->cli->ignore_errors)
			unlink(staging_table(staging, lid).text);
		worst = NLI_MAX(worst, status);
	}
	return worst;
}

/* The programs can exit 0 and yet print a damaged table, so their files are read again. */
enum status probe_by_stock(struct prober *prober, const struct nli_local_port *port,
			   const struct staging *staging, struct netloc_fabric **fabricp)
{
	const struct cli *cli = prober->cli;
	enum status ports = run(prober, port, 0, staging_ports(staging).text), tables;

	if (ports == STATUS_FAILED || (ports && !cli->ignore_errors) ||
	    read_back(cli, staging, fabricp))
		return STATUS_FAILED;
	tables = fetch_tables(prober, port, staging, *fabricp);
	if (tables == STATUS_FAILED || read_back(cli, staging, fabricp))
		return STATUS_FAILED;
	cli_log_gaps(cli, *fabricp, true);
	return ports || tables || !nli_fabric_complete(*fabricp) ? STATUS_FINDINGS : STATUS_OK;
}
