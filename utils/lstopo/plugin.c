/* SPDX-License-Identifier: BSD-3-Clause */
/* Getting our plugin into the real lstopo. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "netloc/util/child.h"
#include "utils/lstopo/wrapper.h"

#define PROBE_DEADLINE_S 30

/* The rest of the line after `sign` in lstopo's chatter about plugins; -ENOTSUP without one. */
static int probe(struct wrapper *wrapper, const char *setting, const char *sign,
		 struct nli_path *rest, struct netloc_error *err)
{
	const char *argv[] = { "env",
			       "HWLOC_PLUGINS_VERBOSE=1",
			       "NETLOC_SCOPE=off",
			       setting,
			       wrapper->lstopo.text,
			       "-i",
			       "pu:1",
			       "--of",
			       "console",
			       NULL };
	struct nli_child child = { .ctx = &wrapper->ctx,
				   .title = "lstopo",
				   .deadline_s = PROBE_DEADLINE_S };
	char said[32768];
	const char *found;
	int rc = nli_child_start(&child, (char *const *)argv, NULL, 0, err);

	if (rc < 0)
		return rc;
	while (!nli_child_read(&child, said, sizeof(said), NULL))
		continue;
	found = strstr(nli_child_stderr(&child, said, sizeof(said)), sign);
	nli_child_finish(&child, true);
	if (!found)
		return -ENOTSUP;
	found += strlen(sign);
	*rest = nli_path("%.*s", (int)strcspn(found, "\n"), found);
	return 0;
}

/* For "-i DIR" lstopo lists the components to use, without ours; so do its work for it. */
static void take_fsroot(char **argv)
{
	for (char **argument = argv + 1; argument[0] && argument[1]; argument++) {
		if ((strcmp(*argument, "-i") != 0 && strcmp(*argument, "--input") != 0) ||
		    access(nli_path("%s/proc", argument[1]).text, F_OK) < 0)
			continue;
		setenv("HWLOC_FSROOT", argument[1], true);
		setenv("HWLOC_COMPONENTS", "linux,netloc,stop", false);
		drop_arguments(argument, 2);
		return;
	}
}

/*
 * HWLOC_PLUGINS_PATH replaces hwloc's own directory, which nothing tells but this lstopo's chatter.
 * An hwloc that cannot load plugins has none, and one of another major version refuses ours.
 */
int plugin_add(struct wrapper *wrapper, struct netloc_error *err)
{
	struct nli_path plugin = nli_ctx_path(&wrapper->ctx, NLI_INSTALLED_PLUGIN), directories,
			rest;
	int rc = -ENOTSUP;

	if (!access(plugin.text, R_OK))
		rc = probe(wrapper, "LC_ALL=C", "Starting plugin dlforeach in ", &directories, err);
	*strrchr(plugin.text, '/') = '\0';
	if (!rc)
		rc = probe(wrapper, nli_path("HWLOC_PLUGINS_PATH=%s", plugin.text).text,
			   "`hwloc_netloc' ready", &rest, err);
	if (rc < 0)
		return rc;
	setenv("HWLOC_PLUGINS_PATH", nli_path("%s:%s", plugin.text, directories.text).text, true);
	/* Or hwloc would leave the plugin out for "-i host.xml". */
	setenv("HWLOC_ANNOTATE_GLOBAL_COMPONENTS", "1", true);
	take_fsroot(wrapper->argv);
	return 0;
}
