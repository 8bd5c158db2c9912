/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/legacy/discover.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "netloc/open/files.h"
#include "netloc/util/context.h"

struct invocation {
	const char *argv[16];
	struct nli_word port;
	struct nli_path line; /* for messages */
};

/*
 * ibroute for a LID, and ibnetdiscover for NULL. Sites have sudo rules for these very command
 * lines, so they stay as the old script had them.
 */
static void compose(struct invocation *invocation, const struct discovery *discovery,
		    const char *lid)
{
	static const char *const listings[] = { "-s", "-l", "-g", "-H", "-S", "-R", "-p" };
	const struct cli *cli = discovery->cli;
	const char **next = invocation->argv;

	*invocation = (struct invocation){ .port = nli_decimal(discovery->port->number) };
	if (cli->open_options.scan.sudo)
		*next++ = "sudo";
	if (lid)
		*next++ = cli->ibroute ? cli->ibroute : "/usr/sbin/ibroute";
	else
		*next++ = cli->ibnetdiscover ? cli->ibnetdiscover : "/usr/sbin/ibnetdiscover";
	for (size_t i = 0; !lid && i < NLI_COUNT(listings); i++)
		*next++ = listings[i];
	*next++ = "-C";
	*next++ = discovery->port->device;
	*next++ = "-P";
	*next++ = invocation->port.text;
	*next = lid;
	invocation->line = nli_path("%s", invocation->argv[0]);
	for (next = invocation->argv + 1; *next; next++)
		invocation->line = nli_path("%s %s", invocation->line.text, *next);
}

void discover_print_commands(const struct discovery *discovery)
{
	struct invocation invocation;

	compose(&invocation, discovery, NULL);
	printf("  would run %s\n", invocation.line.text);
	compose(&invocation, discovery, "LID");
	printf("  would run %s, for each switch\n", invocation.line.text);
}

static void sleep_between(struct discovery *discovery)
{
	fflush(stdout);
	if (discovery->has_run)
		sleep(discovery->sleep_s);
	discovery->has_run = true;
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

/* ibroute for a LID, and ibnetdiscover for 0. */
static enum status run_program(struct discovery *discovery, unsigned lid)
{
	struct nli_word number = nli_decimal(lid);
	struct invocation invocation;
	int status = 0;

	compose(&invocation, discovery, lid ? number.text : NULL);
	if (discovery->cli->verbose)
		printf("  %s\n", invocation.line.text);
	sleep_between(discovery);
	errno = spawn_and_wait(&invocation, raw_files_path(&discovery->files, lid).text, &status);
	if (errno)
		return cli_fail("cannot run %s: %m", invocation.argv[0]);
	if (!status)
		return STATUS_OK;
	nli_log(&discovery->cli->ctx, NLI_LOG_WARNING, "%s %s %d", invocation.line.text,
		WIFEXITED(status) ? "failed with status" : "was killed by signal",
		WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
	return STATUS_FINDINGS;
}

/* The fabric of the files so far, in place of the last. */
static enum status read_back(struct discovery *discovery)
{
	struct netloc_fabric *fabric = NULL;
	struct nli_parts parts = { 0 };
	struct netloc_error err;
	int rc = nli_path_read(&discovery->cli->ctx, raw_files_path(&discovery->files, 0).text,
			       &parts, &err);

	/* ib-raw's files for a subnet are one part. */
	if (!rc)
		rc = nli_builder_finish(parts.all.items[0].builder, &fabric, &err);
	nli_parts_release(&parts);
	if (rc)
		return cli_fail("the stock programs gave no fabric: %s", err.text);
	nli_fabric_close(discovery->fabric);
	discovery->fabric = fabric;
	return STATUS_OK;
}

/* The programs can exit 0 and yet print a damaged table, so their files are read again. */
static enum status run_stock(struct discovery *discovery)
{
	bool ignores_errors = discovery->cli->ignore_errors;
	enum status worst = run_program(discovery, 0);
	const struct netloc_fabric *fabric;

	if (worst == STATUS_FAILED || (worst && !ignores_errors) || read_back(discovery) ||
	    raw_files_begin_tables(&discovery->files))
		return STATUS_FAILED;
	fabric = discovery->fabric;
	for (uint32_t i = 0; i < nli_node_count(fabric) && worst != STATUS_FAILED; i++) {
		unsigned lid = nli_port(fabric, nli_node(fabric, i)->first_port)->lid;
		enum status status;

		/* A switch without a LID is out of ibroute's reach, which leaves a gap. */
		if (!nli_is_switch(fabric, i) || !lid)
			continue;
		status = run_program(discovery, lid);
		if (status && !ignores_errors)
			unlink(raw_files_path(&discovery->files, lid).text);
		worst = NLI_MAX(worst, status);
	}
	return worst == STATUS_FAILED || read_back(discovery) ? STATUS_FAILED : worst;
}

static enum status run_scanner(struct discovery *discovery)
{
	const struct nli_local_port *port = discovery->port;
	const struct cli *cli = discovery->cli;
	struct nli_builder *builder;
	struct netloc_error err;
	int rc;

	sleep_between(discovery);
	nli_log(&cli->ctx, NLI_LOG_INFO, "scanning with up to %u MADs in flight",
		nli_ctx_number(&cli->ctx, NLI_OPTION_WINDOW));
	rc = nli_scanner_scan(&cli->ctx, &cli->open_options.scan, port, &builder, &err);
	if (rc >= 0)
		rc = nli_builder_finish(builder, &discovery->fabric, &err);
	nli_builder_free(builder);
	if (rc < 0)
		return cli_fail("cannot scan from %s:%u: %s", port->device, port->number, err.text);
	return STATUS_OK;
}

enum status discover(struct discovery *discovery)
{
	enum status status = discovery->uses_stock ? run_stock(discovery) : run_scanner(discovery);

	if (status == STATUS_FAILED)
		return status;
	cli_log_gaps(discovery->cli, discovery->fabric, true);
	if (!discovery->uses_stock && raw_files_write(&discovery->files, discovery->fabric))
		return STATUS_FAILED;
	return nli_fabric_complete(discovery->fabric) ? status : STATUS_FINDINGS;
}
