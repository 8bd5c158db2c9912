/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc: find the subcommand, or the old command that we are called as, and run it. */
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "netloc/util/context.h"
#include "utils/netloc/cli.h"

static const struct command *const commands[] = {
	&command_gather, &command_import,   &command_collect, &command_index,	 &command_info,
	&command_list,	 &command_where,    &command_route,   &command_check,	 &command_forget,
	&command_diff,	 &command_history,  &command_health,  &command_counters, &command_metrics,
	&command_score,	 &command_place,    &command_env,     &command_exec,	 &command_draw,
	&command_export, &command_annotate, &command_config,  &command_feed,
};

/* One of old netloc's commands; NULL for any other name. */
static const struct command *find_legacy(const char *name)
{
	static const struct command *const legacy[] = {
		&legacy_gather_raw,  &legacy_extract_dats, &legacy_draw_to_json, &legacy_get_arch,
		&legacy_export_arch, &legacy_rank_file,	   &legacy_rank_order,
	};

	for (size_t i = 0; i < NLI_COUNT(legacy); i++)
		if (!strcmp(name, legacy[i]->name))
			return legacy[i];
	return NULL;
}

static void print_overview(FILE *stream)
{
	fputs("Usage: netloc COMMAND [OPTION]...\n"
	      "Gather an InfiniBand fabric, store it, and answer questions about it.\n\n"
	      "Commands:\n",
	      stream);
	for (size_t i = 0; i < NLI_COUNT(commands); i++)
		if (commands[i]->summary)
			fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
	fputs("\n'netloc COMMAND --help' tells more. 'lstopo-netloc' shows the fabric in lstopo.\n"
	      "Exit status: 0 all is well, 1 findings or gaps in the input, 2 could not run.\n\n"
	      "Examples:\n"
	      "  sudo netloc gather\n"
	      "  netloc route gpu01 gpu07\n"
	      "  netloc list hosts -i fabric.txt   # from ibnetdiscover's output\n",
	      stream);
}

/* The man pages and the completion are made from this text. */
static enum status print_help(const struct command *command)
{
	printf("Usage: %s [OPTION]...%s%s\n%s.\n\n", cli_command_title(command).text,
	       *command->operands ? " " : "", command->operands,
	       command->summary ? command->summary : "For the plugin's use alone; it may change");
	if (command->details)
		printf("%s\n\n", command->details);
	if (command->print_details) {
		command->print_details();
		putchar('\n');
	}
	puts("Options:");
	flags_print_help(command);
	if (command->examples)
		printf("\nExamples:\n%s", command->examples);
	return STATUS_OK;
}

static const struct command *find_command(const char *name)
{
	const char *names[NLI_COUNT(commands)], *nearest;
	size_t count = 0;

	for (size_t i = 0; i < NLI_COUNT(commands); i++) {
		if (!strcmp(name, commands[i]->name))
			return commands[i];
		if (commands[i]->summary)
			names[count++] = commands[i]->name;
	}
	nearest = cli_nearest(name, names, count);
	if (nearest)
		cli_fail("'%s' is not a command; did you mean '%s'?", name, nearest);
	else
		cli_fail("'%s' is not a command; see 'netloc --help'", name);
	return NULL;
}

static void warn_of_unknown_variables(const struct netloc_ctx *ctx)
{
	const char *variables[NLI_OPTIONS];

	for (int i = 0; i < NLI_OPTIONS; i++)
		variables[i] = nli_options[i].variable;
	for (char **entry = environ; *entry; entry++) {
		struct nli_path name = nli_path("%.*s", (int)strcspn(*entry, "="), *entry);
		const char *nearest;

		if (!nli_starts_with(name.text, "NETLOC_"))
			continue;
		nearest = cli_nearest(name.text, variables, NLI_OPTIONS);
		if (!nearest)
			nli_log(ctx, NLI_LOG_WARNING, "%s is not an option; see 'netloc config'",
				name.text);
		else if (strcmp(nearest, name.text) != 0)
			nli_log(ctx, NLI_LOG_WARNING, "%s is not an option; did you mean %s?",
				name.text, nearest);
	}
}

/* As a shell would take it. The caller frees it; NULL without memory. */
static char *join_arguments(int argc, char **argv)
{
	static const char plain[] = "+,/:=@";
	char *text = NULL;
	size_t size;
	FILE *stream = open_memstream(&text, &size);

	for (int i = 0; stream && i < argc; i++) {
		const char *c = argv[i], *quote;

		while (*c && (nli_is_name_char(*c) || strchr(plain, *c)))
			c++;
		quote = *c || !*argv[i] ? "'" : "";
		fprintf(stream, "%s%s", i ? " " : "", quote);
		for (c = argv[i]; *c; c++)
			fputs(*c == '\'' ? "'\\''" : (const char[]){ *c, '\0' }, stream);
		fputs(quote, stream);
	}
	return nli_memstream_close(stream, &text);
}

static enum status run(struct cli *cli, int argc, char **argv)
{
	const struct command *command = cli->command;
	struct netloc_error err;
	int rc = nli_ctx_configure(&cli->ctx, &err);
	enum status status = flags_parse(cli, argc, argv);

	if (status || cli->help)
		return status ? STATUS_MISUSED : print_help(command);
	/* The plugin has told its user of a bad setting, and goes on. */
	if (rc < 0 && command != &command_feed && !command->becomes_operands)
		return cli_fail("%s", err.text);
	if (cli->operand_count < command->min_operands ||
	    cli->operand_count > command->max_operands) {
		cli_fail("usage: %s [OPTION]... %s", cli_command_title(command).text,
			 command->operands);
		return STATUS_MISUSED;
	}
	if (!command->becomes_operands) {
		warn_of_unknown_variables(&cli->ctx);
		/* A file size limit is then an error that we report, like a full disk. */
		signal(SIGXFSZ, SIG_IGN);
	}
	status = command->run(cli);
	return !status && cli->source.found_gaps && !cli->reports_gaps ? STATUS_FINDINGS : status;
}

static enum status run_command(const struct command *command, int argc, char **argv)
{
	struct nli_path prefix = nli_prefix_find("/proc/self/exe", NLI_INSTALLED_COMMAND);
	char *line = join_arguments(argc, argv);
	struct cli cli = { .command = command,
			   .open_options.command = line,
			   .nagios_status = NAGIOS_UNKNOWN };
	enum status status;

	nli_ctx_init(&cli.ctx, &prefix);
	cli.ctx.log = nli_log_write;
	/* It counts even if parsing fails before it. */
	for (int i = 0; i < argc && command == &command_health; i++)
		cli.nagios |= !strcmp(argv[i], "--nagios");
	if (!line)
		status = cli_fail("out of memory");
	else if (command->old_exit_codes)
		status = run(&cli, argc, argv);
	else
		status = run(&cli, argc - 1, argv + 1);
	nli_open_result_release(&cli.source);
	nli_snapshot_clear(&cli.whole);
	nli_ctx_release(&cli.ctx);
	flags_release(&cli);
	free(line);
	/* Nagios takes 2 for a fault, and not for a failure of ours. */
	if (cli.nagios && !cli.help)
		exit((int)cli.nagios_status);
	return status;
}

static enum status dispatch(int argc, char **argv)
{
	bool wants_help = argc > 1 && (!strcmp(argv[1], "help") || !strcmp(argv[1], "--help") ||
				       !strcmp(argv[1], "-h"));
	const struct command *command;

	if (argc < 2 || (wants_help && argc == 2)) {
		print_overview(wants_help ? stdout : stderr);
		return wants_help ? STATUS_OK : STATUS_FAILED;
	}
	if (!strcmp(argv[1], "--version")) {
		puts("netloc (" PACKAGE_NAME ") " PACKAGE_VERSION);
		return STATUS_OK;
	}
	command = find_command(argv[wants_help ? 2 : 1]);
	if (!command)
		return STATUS_FAILED;
	return wants_help ? print_help(command) : run_command(command, argc, argv);
}

int main(int argc, char **argv)
{
	const struct command *legacy = argc ? find_legacy(basename(argv[0])) : NULL;
	enum status status;

	setlocale(LC_CTYPE, "");
	status = legacy ? run_command(legacy, argc, argv) : dispatch(argc, argv);
	if (fflush(stdout) || ferror(stdout))
		status = cli_fail("cannot write to standard output: %m");
	return legacy ? legacy->old_exit_codes[status] : (int)NLI_MIN(status, STATUS_FAILED);
}
