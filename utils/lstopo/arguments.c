/* SPDX-License-Identifier: BSD-3-Clause */
/* What the real lstopo will make of its arguments. */
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "netloc/util/text.h"
#include "utils/lstopo/wrapper.h"

static const char *const input_options[] = { "-i", "--input", "--if", "--input-format", NULL };
static const char *const format_options[] = { "--of", "--output-format", NULL };
static const char *const picture_formats[] = { "png",	   "pdf",	"ps",	      "svg",
					       "cairosvg", "nativesvg", "svg(cairo)", "svg(native)",
					       "fig",	   "tikz",	"tex",	      "ascii",
					       "txt",	   "window",	NULL };
static const char *const text_formats[] = { "console",	 "xml",	  "v2xml", "v3xml",
					    "synthetic", "shmem", NULL };
/* With any of these, lstopo prints text where it would open a window. */
static const char *const console_options[] = { "-",	     "/dev/stdout", "-v",
					       "--verbose",  "-s",	    "--silent",
					       "-c",	     "--cpuset",    "--cpuset-only",
					       "--taskset",  "--only",	    "--distances",
					       "--memattrs", "--cpukinds",  NULL };

int run_program(const char *const argv[], int output, int worst_status, struct netloc_error *err)
{
	posix_spawn_file_actions_t actions;
	int status = 0;
	pid_t pid;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	errno = posix_spawnp(&pid, argv[0], &actions, NULL, (char *const *)argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	if (errno || waitpid(pid, &status, 0) < 0)
		return nli_fail_errno(err, "run", argv[0]);
	if (!WIFEXITED(status) || WEXITSTATUS(status) > worst_status)
		return nli_fail(
			err, -EIO,
			"this lstopo cannot load the plugin, and annotating its XML failed");
	return 0;
}

struct nli_path ask_lstopo(const struct wrapper *wrapper, const char *flag)
{
	int output = memfd_create("answer", 0);
	struct nli_path said = { "" };

	if (output < 0 ||
	    run_program((const char *[]){ wrapper->lstopo.text, flag, NULL }, output, EXIT_SUCCESS,
			NULL) < 0 ||
	    pread(output, said.text, sizeof(said.text) - 1, 0) < 0)
		*said.text = '\0';
	close(output);
	return said;
}

bool is_input_option(const char *argument)
{
	return nli_choice_find(input_options, argument) >= 0;
}

bool has_input(const struct wrapper *wrapper)
{
	for (char **argument = wrapper->argv + 1; *argument; argument++)
		if (is_input_option(*argument))
			return true;
	return getenv("HWLOC_XMLFILE") || getenv("HWLOC_SYNTHETIC") || getenv("HWLOC_FSROOT");
}

/* As lstopo decides it: a shell that has redirected the output gets text. */
static bool opens_window(const struct wrapper *wrapper)
{
	for (char **argument = wrapper->argv + 1; *argument; argument++)
		if (nli_choice_find(console_options, *argument) >= 0)
			return false;
	return getenv("DISPLAY") && (isatty(STDOUT_FILENO) || tcgetpgrp(STDIN_FILENO) < 0) &&
	       strstr(ask_lstopo(wrapper, "--help").text, "output is graphical");
}

/* The format is what --of says, or else the extension of the file to write. */
bool draws_picture(const struct wrapper *wrapper)
{
	const char *format = NULL, *extension = NULL;

	for (char **argument = wrapper->argv + 1; *argument; argument++) {
		const char *dot = strrchr(*argument, '.');

		if (argument[1] && nli_choice_find(format_options, *argument) >= 0)
			format = *++argument;
		else if (argument[1] &&
			 (is_input_option(*argument) || !strcmp(*argument, "--append-legend")))
			argument++;
		else if (dot && (nli_choice_find(picture_formats, dot + 1) >= 0 ||
				 nli_choice_find(text_formats, dot + 1) >= 0))
			extension = dot + 1;
	}
	if (!format || !strcmp(format, "default"))
		format = extension;
	return format ? nli_choice_find(picture_formats, format) >= 0 : opens_window(wrapper);
}

void add_arguments(struct wrapper *wrapper, const char *const *added)
{
	size_t count = 0, present = 0;

	while (added[count])
		count++;
	while (wrapper->argv[present])
		present++;
	memmove(wrapper->argv + 1 + count, wrapper->argv + 1, present * sizeof(char *));
	memcpy(wrapper->argv + 1, added, count * sizeof(char *));
}
