/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/netloc/output.h"

#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "netloc/util/file.h"
#include "netloc/util/paths.h"

/* A device, a pipe or a link such as /dev/stdout is written to, not replaced. */
static int write_through(const char *path, output_fn *write, const void *arg,
			 struct netloc_error *err)
{
	FILE *stream = fopen(path, "we");
	int rc = stream ? write(arg, stream, err) : nli_fail_errno(err, "write", path);

	if (!rc && (fflush(stream) || ferror(stream)))
		rc = nli_fail_errno(err, "write", path);
	if (stream)
		fclose(stream);
	return rc;
}

static int replace(const char *path, output_fn *write, const void *arg, struct netloc_error *err)
{
	struct nli_file file;
	int rc = nli_file_begin(&file, path, false, err);

	if (!rc)
		rc = write(arg, file.stream, err);
	if (!rc)
		rc = nli_file_commit(&file, err);
	if (!rc)
		rc = nli_directory_sync(nli_path("%.*s.", (int)(basename(path) - path), path).text,
					err);
	nli_file_release(&file);
	return rc;
}

bool output_is_standard(const struct cli *cli)
{
	return !cli->output || !strcmp(cli->output, "-");
}

enum status output_write(const struct cli *cli, output_fn *write, const void *arg)
{
	return output_write_to(cli->output ? cli->output : "-", write, arg);
}

enum status output_write_to(const char *path, output_fn *write, const void *arg)
{
	struct netloc_error err;
	struct stat status;
	char target[PATH_MAX];

	if (!strcmp(path, "-"))
		return cli_check(write(arg, stdout, &err), &err);
	/* A link stays, and its file is replaced; but /dev/stdout may be a link to a log. */
	if (!nli_starts_with(path, "/dev/") && !nli_starts_with(path, "/proc/") &&
	    realpath(path, target))
		path = target;
	if (!lstat(path, &status) && !S_ISREG(status.st_mode))
		return cli_check(write_through(path, write, arg, &err), &err);
	return cli_check(replace(path, write, arg, &err), &err);
}

static bool wants_colour(void)
{
	const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");

	return (!refusal || !*refusal) && terminal && strcmp(terminal, "dumb") != 0 &&
	       isatty(STDOUT_FILENO);
}

const char *colour_code(enum colour colour)
{
	static const char *const codes[] = {
		[COLOUR_NONE] = "\033[m",    [COLOUR_RED] = "\033[1;31m",
		[COLOUR_GREEN] = "\033[32m", [COLOUR_YELLOW] = "\033[33m",
		[COLOUR_CYAN] = "\033[36m",
	};

	return wants_colour() ? codes[colour] : "";
}
