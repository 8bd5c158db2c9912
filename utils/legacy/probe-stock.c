/* SPDX-License-Identifier: BSD-3-Clause */
/* Sites have sudo rules for these very command lines, so they stay as the old script had them. */
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "netloc/core/log.h"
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
	if (cli->opening.scan.sudo)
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

static enum status read_ports(const struct cli *cli, const char *path,
			      struct netloc_fabric **fabricp)
{
	const struct nli_opening opening = { .sources = { &path, 1, 1 } };
	struct nli_opened opened = { 0 };
	struct netloc_error err;
	int rc = nli_sources_open(&cli->ctx, &opening, &opened, &err);

	if (!rc)
		*fabricp = opened.snapshot.fabrics.items[--opened.snapshot.fabrics.count];
	nli_opened_release(&opened);
	return rc < 0 ? cli_fail("ibnetdiscover gave no fabric: %s", err.text) : STATUS_OK;
}

enum status probe_by_stock(struct prober *prober, const struct nli_local_port *port,
			   const struct staging *staging, struct netloc_fabric **fabricp)
{
	const struct cli *cli = prober->cli;
	struct nli_path ports = staging_ports(staging);
	enum status worst = run(prober, port, 0, ports.text);

	if (worst == STATUS_FAILED || (worst && !cli->ignore_errors) ||
	    read_ports(cli, ports.text, fabricp))
		return STATUS_FAILED;
	cli_tell_gaps(cli, *fabricp, true);
	worst = nli_fabric_complete(*fabricp) ? worst : STATUS_FINDINGS;
	for (uint32_t i = 0; i < nli_count(*fabricp, NLI_SECTION_NODES) && worst != STATUS_FAILED;
	     i++) {
		unsigned lid = nli_port(*fabricp, nli_node(*fabricp, i)->first_port)->lid;
		struct nli_path table = staging_table(staging, lid);
		enum status status;

		if (!nli_is_switch(*fabricp, i))
			continue;
		if (!lid)
			nli_log(&cli->ctx, NLI_LOG_WARNING,
				"%s has no LID, so ibroute cannot reach it",
				nli_node_name(*fabricp, i));
		status = lid ? run(prober, port, lid, table.text) : STATUS_FINDINGS;
		if (status && !cli->ignore_errors)
			unlink(table.text);
		worst = NLI_MAX(worst, status);
	}
	return worst;
}
