/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * lstopo-netloc: run the real lstopo with our plugin and the fabric. Under one of lstopo's own
 * names it does so only for --netloc, which the real one would take for the name of its output
 * file.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "netloc/model/snapshot.h"
#include "netloc/util/child.h"
#include "utils/lstopo/wrapper.h"

#define EXIT_COULD_NOT_RUN 2

#define FLAG "--netloc"
#define HOST_FLAG "--host"

static const char *const lstopo_names[] = { "lstopo", "lstopo-no-graphics", "hwloc-ls", NULL };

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

/* The one of our own name, or else any. */
static bool find_lstopo(const char *own_name, struct nli_path *found)
{
	bool is_found =
		nli_choice_find(lstopo_names, own_name) >= 0 && search_path(own_name, found);

	for (const char *const *name = lstopo_names; *name && !is_found; name++)
		is_found = search_path(*name, found);
	return is_found;
}

/* lstopo has no such flag, and would take it for the name of its output file. */
static int take_host(struct wrapper *wrapper, struct netloc_error *err)
{
	for (char **argument = wrapper->argv + 1; *argument;) {
		if (nli_starts_with(*argument, HOST_FLAG "=")) {
			wrapper->host = *argument + strlen(HOST_FLAG "=");
			drop_arguments(argument, 1);
		} else if (!strcmp(*argument, HOST_FLAG)) {
			wrapper->host = argument[1] ? argument[1] : "";
			drop_arguments(argument, argument[1] ? 2 : 1);
		} else {
			argument++;
		}
	}
	if (wrapper->host && (!*wrapper->host || *wrapper->host == '-'))
		return nli_fail(err, -EINVAL, HOST_FLAG " needs the name of a host");
	if (wrapper->host)
		setenv(nli_options[NLI_OPTION_HOST].variable, wrapper->host, true);
	return 0;
}

/* Copy the arguments, without our flag. Returns 0 or -ENOMEM. */
static int take_flag(struct wrapper *wrapper, int argc, char **argv)
{
	char **kept = wrapper->argv = NLI_NEW(char *, argc + ARGUMENTS_ADDED);

	if (!kept)
		return -ENOMEM;
	*kept++ = basename(wrapper->lstopo.text);
	for (char **argument = argv + 1; *argument; argument++) {
		if (nli_starts_with(*argument, FLAG "="))
			wrapper->source = *argument + strlen(FLAG "=");
		else if (strcmp(*argument, FLAG) != 0) {
			*kept++ = *argument;
			continue;
		}
		wrapper->is_asked = true;
	}
	return 0;
}

static bool only_asks_about_lstopo(char **argv)
{
	return argv[1] && !argv[2] &&
	       (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") ||
		!strcmp(argv[1], "--version"));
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
	struct nli_path system = nli_ctx_path(&wrapper->ctx, NLI_INSTALLED_SNAPSHOT);
	const char *configured = nli_ctx_text(&wrapper->ctx, NLI_OPTION_SOURCE);

	if (wrapper->source && *wrapper->source)
		return nli_path("%s", wrapper->source);
	if (*configured)
		return nli_path("%s", configured);
	if (nli_directory_each(system.text, NLI_XML_SUFFIX, count_file, NULL, NULL) > 0)
		return system;
	return nli_path(NLI_SOURCE_LIVE);
}

/* An -i of the user's counts before the host's stored topology. */
static int use_topology(struct wrapper *wrapper, const char *xml, bool is_placeholder,
			struct netloc_error *err)
{
	static char path[32];
	int fd;

	for (char **argument = wrapper->argv + 1; *argument; argument++)
		if (is_input_option(*argument))
			return 0;
	fd = memfd_create("host", 0);
	if (fd < 0 || dprintf(fd, "%s", xml) < 0)
		return nli_fail_errno(err, "create", "a file in memory");
	snprintf(path, sizeof(path), "/dev/fd/%d", fd);
	add_arguments(wrapper, (const char *[]){ "-i", path, "--if", "xml", NULL });
	/* hwloc needs a CPU and a NUMA node, but nothing is known of this host's. */
	if (is_placeholder && wrapper->is_picture)
		add_arguments(wrapper, (const char *[]){ "--no-text=pu,numanode", NULL });
	return 0;
}

static int receive(const struct nli_frame *frame, char **payloadp, void *arg,
		   struct netloc_error *err)
{
	struct wrapper *wrapper = arg;
	bool shows_this_machine =
		!has_input(wrapper) && !*nli_ctx_text(&wrapper->ctx, NLI_OPTION_HOST);

	if (frame->type == NLI_FRAME_TOPOLOGY || frame->type == NLI_FRAME_PLACEHOLDER)
		return use_topology(wrapper, *payloadp, frame->type == NLI_FRAME_PLACEHOLDER, err);
	if (frame->type == NLI_FRAME_WARNING)
		fprintf(stderr, "lstopo-netloc: warning: %s\n", *payloadp);
	if (frame->type == NLI_FRAME_ELSEWHERE && shows_this_machine)
		fprintf(stderr, "lstopo-netloc: %s\n", *payloadp);
	return 0;
}

/* The plugin cannot fail lstopo, so find out here whether the source is usable. */
static int set_source(struct wrapper *wrapper, struct netloc_error *err)
{
	struct nli_path command = nli_ctx_path(&wrapper->ctx, NLI_INSTALLED_COMMAND);
	struct nli_path source = choose_source(wrapper);
	struct nli_child child = { .ctx = &wrapper->ctx,
				   .title = "the netloc command",
				   .deadline_s =
					   nli_ctx_number(&wrapper->ctx, NLI_OPTION_DEADLINE) + 1 };
	bool is_fallback = !wrapper->source && !*nli_ctx_text(&wrapper->ctx, NLI_OPTION_SOURCE) &&
			   !strcmp(source.text, NLI_SOURCE_LIVE);
	int rc = keep_pipe(&source, err);

	if (!rc)
		rc = nli_frames_collect(&child,
					(char *[]){ command.text, "feed", "--dry-run", "-i",
						    source.text, (char *)wrapper->host, NULL },
					NULL, 0, receive, wrapper, err);
	if (rc < 0 && is_fallback)
		return nli_fail(err, rc, "no snapshot in %s, and no live scan: %s",
				nli_ctx_path(&wrapper->ctx, NLI_INSTALLED_SNAPSHOT).text,
				err->text);
	setenv(nli_options[NLI_OPTION_SOURCE].variable, source.text, true);
	return rc;
}

static int prepare(struct wrapper *wrapper, struct netloc_error *err)
{
	struct nli_path prefix = nli_prefix_find("/proc/self/exe", NLI_INSTALLED_WRAPPER);
	const char *scope = nli_options[NLI_OPTION_SCOPE].variable, *value;
	int rc = take_host(wrapper, err);

	nli_ctx_init(&wrapper->ctx, &prefix);
	wrapper->is_picture = draws_picture(wrapper);
	if (!rc)
		rc = nli_ctx_configure(&wrapper->ctx, err);
	if (!rc)
		rc = set_source(wrapper, err);
	if (wrapper->ctx.settings[NLI_OPTION_SCOPE].origin != NLI_FROM_ENVIRONMENT)
		setenv(scope, wrapper->is_picture ? "summary" : "fabric", true);
	if (rc)
		return rc;
	/* Its boxes are lines of text, which lstopo would arrange in a grid. */
	value = getenv(scope);
	if (wrapper->is_picture && value && !strcasecmp(value, "summary"))
		add_arguments(wrapper, (const char *[]){ "--vert=misc", NULL });
	rc = plugin_add(wrapper, err);
	if (rc == -ENOTSUP)
		rc = xml_fallback_prepare(wrapper, err);
	nli_ctx_release(&wrapper->ctx);
	return rc;
}

/* It returns only after a failure. */
static void run_lstopo(struct wrapper *wrapper, struct netloc_error *err)
{
	if (wrapper->is_asked && only_asks_about_lstopo(wrapper->argv)) {
		printf("lstopo-netloc (" PACKAGE_STRING "): lstopo with the InfiniBand fabric\n"
		       "  " FLAG "=SOURCE  A snapshot, a file or 'live'; by default the system's\n"
		       "                   snapshot, or a live scan if there is none\n"
		       "  " HOST_FLAG
		       " NAME      Show this host of the fabric, in place of this machine\n"
		       "For example: lstopo-netloc " FLAG "=fabric.txt picture.png\n\n");
		fflush(stdout);
		wrapper->is_asked = false;
	}
	if (!wrapper->is_asked || !prepare(wrapper, err)) {
		execv(wrapper->lstopo.text, wrapper->argv);
		nli_error_set_errno(err, "run", wrapper->lstopo.text);
	}
}

int main(int argc, char **argv)
{
	struct wrapper wrapper = { .is_asked = argc && nli_choice_find(lstopo_names,
								       basename(argv[0])) < 0 };
	struct netloc_error err = { "out of memory" };

	if (!argc || !find_lstopo(basename(argv[0]), &wrapper.lstopo))
		nli_error_set(&err, "lstopo is not on PATH; install hwloc's tools");
	else if (!take_flag(&wrapper, argc, argv))
		run_lstopo(&wrapper, &err);
	fprintf(stderr, "lstopo-netloc: %s\n", err.text);
	free(wrapper.argv);
	return EXIT_COULD_NOT_RUN;
}
