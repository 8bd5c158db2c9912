/* SPDX-License-Identifier: BSD-3-Clause */
/* The way to the fabric for an lstopo that cannot load our plugin: through annotated XML. */
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "netloc/util/text.h"
#include "utils/lstopo/wrapper.h"

/* lstopo's options that say where the topology comes from. Each takes a value. */
static const char *const input_options[] = { "-i", "--input", "--if", "--input-format", NULL };

/* Run a program with `output` as its standard output. It reports its own failures. */
static int run(const char *const argv[], int output, int worst_status, struct netloc_error *err)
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

/* hwloc 2.9 cannot read what the lstopo of hwloc 3 writes, unless that is asked for version 2. */
static const char *choose_format(const struct wrapper *wrapper)
{
	int output = memfd_create("version", 0);
	char said[256] = "";
	bool has_said = output >= 0 &&
			!run((const char *[]){ wrapper->lstopo.text, "--version", NULL }, output,
			     EXIT_SUCCESS, NULL) &&
			pread(output, said, sizeof(said) - 1, 0) > 0;
	const char *version = has_said ? strrchr(said, ' ') : NULL;

	close(output);
	return version && strtol(version, NULL, 10) >= 3 ? "v2xml" : "xml";
}

/* With every object, since the user's filters apply when lstopo reads it back. */
static int save_topology(struct wrapper *wrapper, int output, bool *has_input,
			 struct netloc_error *err)
{
	const char *argv[16] = { wrapper->lstopo.text, "--disallowed", "--whole-io", "--of",
				 choose_format(wrapper) };
	size_t count = 5;

	for (char **argument = wrapper->argv + 1; argument[0] && argument[1];) {
		if (nli_choice_find(input_options, *argument) < 0 || count + 2 >= NLI_COUNT(argv)) {
			argument++;
			continue;
		}
		argv[count++] = argument[0];
		argv[count++] = argument[1];
		drop_arguments(argument, 2);
		*has_input = true;
	}
	return run(argv, output, EXIT_SUCCESS, err);
}

int xml_fallback_prepare(struct wrapper *wrapper, struct netloc_error *err)
{
	static char annotated_path[32];
	struct nli_path command = nli_ctx_path(&wrapper->ctx, NLI_INSTALLED_COMMAND);
	int plain = memfd_create("plain", 0), annotated = memfd_create("annotated", 0), rc;
	bool has_input =
		getenv("HWLOC_XMLFILE") || getenv("HWLOC_SYNTHETIC") || getenv("HWLOC_FSROOT");
	char *const added[] = { "-i", annotated_path, "--if", "xml" };
	size_t count = 0;

	if (plain < 0 || annotated < 0)
		return nli_fail_errno(err, "create", "a file in memory");
	rc = save_topology(wrapper, plain, &has_input, err);
	if (!has_input)
		setenv("HWLOC_THISSYSTEM", "1", false);
	/* Status 1 is for gaps in the source. */
	if (!rc)
		rc = run((const char *[]){ command.text, "annotate",
					   nli_path("/dev/fd/%d", plain).text, NULL },
			 annotated, 1, err);
	close(plain);
	snprintf(annotated_path, sizeof(annotated_path), "/dev/fd/%d", annotated);
	while (wrapper->argv[count])
		count++;
	memmove(wrapper->argv + 1 + NLI_COUNT(added), wrapper->argv + 1, count * sizeof(char *));
	memcpy(wrapper->argv + 1, added, sizeof(added));
	return rc;
}
