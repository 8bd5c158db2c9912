/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * netloc exec. A child finds the variables, so that the job starts even if that crashes or hangs,
 * and inherits nothing of it.
 */
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "netloc/util/context.h"
#include "utils/netloc/rank-variables.h"

#define DEADLINE_S 10
/* As a shell has them. */
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127

static _Noreturn void answer(struct cli *cli, int fd)
{
	struct netloc_error err;
	json_t *report;
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	signal(SIGALRM, SIG_DFL);
	alarm(DEADLINE_S);
	/* Every rank would repeat a warning. */
	if (nli_ctx_number(&cli->ctx, NLI_OPTION_LOG_LEVEL) < NLI_LOG_INFO)
		cli->ctx.log = NULL;
	if (rank_variables_find(cli, &report, &err) < 0)
		nli_log(&cli->ctx, NLI_LOG_INFO, "setting no variable: %s", err.text);
	else
		json_dumpfd(json_object_get(report, "variables"), fd, 0);
	_exit(0);
}

/* NULL if there are none, for whatever reason. */
static json_t *ask_child(struct cli *cli)
{
	json_t *variables = NULL;
	int ends[2];
	pid_t child;

	if (pipe2(ends, O_CLOEXEC) < 0)
		return NULL;
	child = fork();
	if (!child)
		answer(cli, ends[1]);
	close(ends[1]);
	if (child > 0) {
		variables = json_loadfd(ends[0], JSON_DISABLE_EOF_CHECK, NULL);
		waitpid(child, NULL, 0);
	}
	close(ends[0]);
	return variables;
}

static enum status run(struct cli *cli)
{
	json_t *variables = ask_child(cli), *value;
	const char *name;
	int status;

	json_object_foreach(variables, name, value)
		setenv(name, json_string_value(value), 0);
	json_decref(variables);
	execvp(cli->operands[0], cli->operands);
	status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
	cli_fail("cannot run %s: %m", cli->operands[0]);
	_exit(status);
}

const struct command command_exec = {
	.name = "exec",
	.operands = "-- COMMAND [ARGUMENT]...",
	.summary = "Run a rank of a job with the adapter beside its GPU",
	.flag_groups = FLAGS_INPUT | FLAGS_DEVICES,
	.min_operands = 1,
	.max_operands = INT_MAX,
	.becomes_operands = true,
	.run = run,
	.details =
		"Put it between the launcher and the program. It sets UCX_NET_DEVICES, NCCL_IB_HCA and\n"
		"FI_VERBS_DEVICE_NAME, unless they are set. Without a snapshot or a working adapter it runs\n"
		"the command unchanged, and 'netloc env' tells why. The exit status is the command's.",
	.examples = "  srun --ntasks-per-node 8 netloc exec -- printenv UCX_NET_DEVICES\n",
};
