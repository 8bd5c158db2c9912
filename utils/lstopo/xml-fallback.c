/* SPDX-License-Identifier: BSD-3-Clause */
/* The way to the fabric for an lstopo that cannot load our plugin: through annotated XML. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "netloc/util/text.h"
#include "utils/lstopo/wrapper.h"

/* hwloc 2.9 cannot read what the lstopo of hwloc 3 writes, unless that is asked for version 2. */
static const char *choose_format(const struct wrapper *wrapper)
{
	struct nli_path said = ask_lstopo(wrapper, "--version");
	const char *version = strrchr(said.text, ' ');

	return version && strtol(version, NULL, 10) >= 3 ? "v2xml" : "xml";
}

/* With every object, since the user's filters apply when lstopo reads it back. */
static int save_topology(struct wrapper *wrapper, int output, struct netloc_error *err)
{
	const char *argv[16] = { wrapper->lstopo.text, "--disallowed", "--whole-io", "--of",
				 choose_format(wrapper) };
	size_t count = 5;

	for (char **argument = wrapper->argv + 1; argument[0] && argument[1];) {
		if (!is_input_option(*argument) || count + 2 >= NLI_COUNT(argv)) {
			argument++;
			continue;
		}
		argv[count++] = argument[0];
		argv[count++] = argument[1];
		drop_arguments(argument, 2);
	}
	return run_program(argv, output, EXIT_SUCCESS, err);
}

int xml_fallback_prepare(struct wrapper *wrapper, struct netloc_error *err)
{
	static char annotated_path[32];
	struct nli_path command = nli_ctx_path(&wrapper->ctx, NLI_INSTALLED_COMMAND);
	int plain = memfd_create("plain", 0), annotated = memfd_create("annotated", 0), rc;
	bool is_this_system = !has_input(wrapper);

	if (plain < 0 || annotated < 0)
		return nli_fail_errno(err, "create", "a file in memory");
	rc = save_topology(wrapper, plain, err);
	if (is_this_system)
		setenv("HWLOC_THISSYSTEM", "1", false);
	/* Status 1 is for gaps in the source. */
	if (!rc)
		rc = run_program((const char *[]){ command.text, "annotate",
						   nli_path("/dev/fd/%d", plain).text, NULL },
				 annotated, 1, err);
	close(plain);
	snprintf(annotated_path, sizeof(annotated_path), "/dev/fd/%d", annotated);
	add_arguments(wrapper, (const char *[]){ "-i", annotated_path, "--if", "xml", NULL });
	return rc;
}
