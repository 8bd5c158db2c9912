/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * lstopo-netloc: run the real lstopo with our plugin and the whole fabric. Under the name "lstopo"
 * it does so only for --netloc, which the real one would take for the name of its output file.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "netloc/core/frame.h"

#define EXIT_COULD_NOT_RUN 2
#define PROBE_DEADLINE_S 30
#define FLAG "--netloc"

struct wrapper {
	struct netloc_ctx ctx;
	struct nli_path lstopo;
	const char *source; /* from the flag, or NULL */
	bool is_asked;
};

static bool is_wrapper(const char *path)
{
	struct stat self, other;
	struct nli_path real;

	/* Another installation's wrapper would find us in turn. */
	if (realpath(path, real.text) && !strcmp(basename(real.text), "lstopo-netloc"))
		return true;
	return !stat("/proc/self/exe", &self) && !stat(path, &other) &&
	       self.st_dev == other.st_dev && self.st_ino == other.st_ino;
}

static bool search_path(const char *name, struct nli_path *found)
{
	const char *path = getenv("PATH");

	for (const char *entry = path ? path : "/usr/bin:/bin";; entry++) {
		int length = (int)strcspn(entry, ":");

		*found = nli_path("%.*s/%s", length ? length : 1, length ? entry : ".", name);
		if (!access(found->text, X_OK) && !is_wrapper(found->text))
			return true;
		entry += length;
		if (!*entry)
			return false;
	}
}

/* Take our flag out of the arguments. */
static void take_flag(struct wrapper *wrapper, char **argv)
{
	char **kept = argv + 1;

	for (char **argument = argv + 1; *argument; argument++) {
		if (nli_starts_with(*argument, FLAG "="))
			wrapper->source = *argument + strlen(FLAG "=");
		else if (strcmp(*argument, FLAG) != 0) {
			*kept++ = *argument;
			continue;
		}
		wrapper->is_asked = true;
	}
	*kept = NULL;
}

static bool only_asks_about_lstopo(char **argv)
{
	return argv[1] && !argv[2] &&
	       (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") ||
		!strcmp(argv[1], "--version"));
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
		while ((argument[0] = argument[2]))
			argument++;
		return;
	}
}

/*
 * HWLOC_PLUGINS_PATH replaces hwloc's own directory, which nothing tells but this lstopo's chatter.
 * An hwloc that cannot load plugins has none.
 */
static int find_plugins(struct wrapper *wrapper, struct nli_path *directories,
			struct netloc_error *err)
{
	static const char sign[] = "Starting plugin dlforeach in ";
	char *argv[] = { "env",
			 "HWLOC_PLUGINS_VERBOSE=1",
			 "NETLOC_SCOPE=off",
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
	int rc = nli_child_start(&child, argv, NULL, 0, err);

	if (rc < 0)
		return rc;
	while (!nli_child_read(&child, said, sizeof(said), NULL))
		continue;
	found = strstr(nli_child_said(&child, said, sizeof(said)), sign);
	nli_child_finish(&child, true);
	if (!found)
		return nli_fail(err, -ENOTSUP,
				"%s was built without plugins; use an hwloc that was "
				"configured with --enable-plugins, as distributions' are",
				wrapper->lstopo.text);
	found += strlen(sign);
	*directories = nli_path("%.*s", (int)strcspn(found, "\n"), found);
	return 0;
}

static int add_plugin(struct wrapper *wrapper, struct netloc_error *err)
{
	struct nli_path plugin = nli_ctx_path(&wrapper->ctx, NLI_PLACE_PLUGIN), directories;
	int rc = access(plugin.text, R_OK) < 0 ? nli_fail_errno(err, "find the plugin", plugin.text)
					       : find_plugins(wrapper, &directories, err);

	if (rc < 0)
		return rc;
	*strrchr(plugin.text, '/') = '\0';
	setenv("HWLOC_PLUGINS_PATH", nli_path("%s:%s", plugin.text, directories.text).text, true);
	/* Or hwloc would leave the plugin out for "-i host.xml". */
	setenv("HWLOC_ANNOTATE_GLOBAL_COMPONENTS", "1", true);
	return 0;
}

/* A pipe can be read once, and we read the source twice: keep it in a file that lstopo inherits. */
static int keep_pipe(struct nli_path *source, struct netloc_error *err)
{
	bool is_stdin = !strcmp(source->text, "-");
	struct stat status;
	char chunk[65536];
	ssize_t got = -1;
	int from, to, rc;

	if (!is_stdin && (stat(source->text, &status) < 0 || !S_ISFIFO(status.st_mode)))
		return 0;
	from = is_stdin ? dup(STDIN_FILENO) : open(source->text, O_RDONLY);
	to = memfd_create("source", 0);
	while (from >= 0 && to >= 0 && (got = read(from, chunk, sizeof(chunk))) > 0 &&
	       write(to, chunk, (size_t)got) == got)
		continue;
	rc = got ? nli_fail_errno(err, "read", source->text) : 0;
	close(from);
	*source = nli_path("/dev/fd/%d", to);
	return rc;
}

static int count_file(const char *path, void *arg, struct netloc_error *err)
{
	(void)path, (void)arg, (void)err;
	return 0;
}

static struct nli_path choose_source(const struct wrapper *wrapper)
{
	struct nli_path system = nli_ctx_path(&wrapper->ctx, NLI_PLACE_SNAPSHOT);
	const char *configured = nli_ctx_text(&wrapper->ctx, NLI_OPTION_SOURCE);

	if (wrapper->source && *wrapper->source)
		return nli_path("%s", wrapper->source);
	if (*configured)
		return nli_path("%s", configured);
	if (nli_directory_each(system.text, NLI_XML_SUFFIX, count_file, NULL, NULL) > 0)
		return system;
	return nli_path(NLI_SOURCE_LIVE);
}

static int print_warning(enum nli_frame_type type, const void *payload, size_t size, void *arg,
			 struct netloc_error *err)
{
	(void)size, (void)arg, (void)err;
	if (type == NLI_FRAME_WARNING)
		fprintf(stderr, "lstopo-netloc: warning: %s\n", (const char *)payload);
	return 0;
}

/* The plugin cannot fail lstopo, so find out here whether the source is usable. */
static int set_source(struct wrapper *wrapper, struct netloc_error *err)
{
	struct nli_path command = nli_ctx_path(&wrapper->ctx, NLI_PLACE_COMMAND);
	struct nli_path source = choose_source(wrapper);
	struct nli_child child = { .ctx = &wrapper->ctx,
				   .title = "the netloc command",
				   .deadline_s =
					   nli_ctx_number(&wrapper->ctx, NLI_OPTION_DEADLINE) + 1 };
	bool is_fallback = !wrapper->source && !*nli_ctx_text(&wrapper->ctx, NLI_OPTION_SOURCE) &&
			   !strcmp(source.text, NLI_SOURCE_LIVE);
	int rc = keep_pipe(&source, err);

	if (!rc)
		rc = nli_frames_collect(
			&child,
			(char *[]){ command.text, "feed", "--dry-run", "-i", source.text, NULL },
			NULL, 0, &(struct nli_listener){ .hear = print_warning }, err);
	if (rc < 0 && is_fallback)
		return nli_fail(err, rc, "no snapshot in %s, and no live scan: %s",
				nli_ctx_path(&wrapper->ctx, NLI_PLACE_SNAPSHOT).text, err->text);
	setenv(nli_options[NLI_OPTION_SOURCE].variable, source.text, true);
	return rc;
}

static int prepare(struct wrapper *wrapper, char **argv, struct netloc_error *err)
{
	struct nli_path prefix = nli_prefix_find("/proc/self/exe", NLI_PLACE_WRAPPER);
	int rc;

	nli_ctx_init(&wrapper->ctx, &prefix);
	rc = nli_ctx_configure(&wrapper->ctx, err);
	if (!rc)
		rc = add_plugin(wrapper, err);
	if (!rc)
		rc = set_source(wrapper, err);
	if (wrapper->ctx.settings[NLI_OPTION_SCOPE].origin != NLI_FROM_ENVIRONMENT)
		setenv(nli_options[NLI_OPTION_SCOPE].variable, "fabric", true);
	take_fsroot(argv);
	nli_ctx_release(&wrapper->ctx);
	return rc;
}

int main(int argc, char **argv)
{
	struct wrapper wrapper = { .is_asked = argc && strcmp(basename(argv[0]), "lstopo") != 0 };
	struct netloc_error err = { "lstopo is not on PATH; install hwloc's tools" };

	if (argc && (search_path("lstopo", &wrapper.lstopo) ||
		     search_path("lstopo-no-graphics", &wrapper.lstopo))) {
		take_flag(&wrapper, argv);
		if (wrapper.is_asked && only_asks_about_lstopo(argv)) {
			printf("lstopo-netloc (" PACKAGE_STRING
			       "): lstopo with the InfiniBand fabric\n"
			       "  " FLAG
			       "=SOURCE  A snapshot, a file or 'live'; by default the system's\n"
			       "                   snapshot, or a live scan if there is none\n\n");
			fflush(stdout);
			wrapper.is_asked = false;
		}
		argv[0] = basename(wrapper.lstopo.text);
		if (!wrapper.is_asked || !prepare(&wrapper, argv, &err)) {
			execv(wrapper.lstopo.text, argv);
			nli_error_set_errno(&err, "run", wrapper.lstopo.text);
		}
	}
	fprintf(stderr, "lstopo-netloc: %s\n", err.text);
	return EXIT_COULD_NOT_RUN;
}
