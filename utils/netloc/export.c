/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc export */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "netloc/formats/export.h"
#include "netloc/sources/file.h"
#include "utils/netloc/cli.h"

static int write_stream(const struct nli_exporter *format, const struct netloc_snapshot *snapshot,
			FILE *stream, struct netloc_error *err)
{
	return format->write_fabric ? format->write_fabric(snapshot->fabrics.items[0], stream, err)
				    : format->write_snapshot(snapshot, stream, err);
}

/* A device, a pipe or a link such as /dev/stdout is written to, not replaced. */
static int write_through(const struct nli_exporter *format, const struct netloc_snapshot *snapshot,
			 const char *path, struct netloc_error *err)
{
	FILE *stream = fopen(path, "we");
	int rc = stream ? write_stream(format, snapshot, stream, err)
			: nli_fail_errno(err, "write", path);

	if (!rc && (fflush(stream) || ferror(stream)))
		rc = nli_fail_errno(err, "write", path);
	if (stream)
		fclose(stream);
	return rc;
}

static int write_output(const struct nli_exporter *format, const struct netloc_snapshot *snapshot,
			const char *path, struct netloc_error *err)
{
	struct nli_file file;
	struct stat status;
	int rc;

	if (!path || !strcmp(path, "-"))
		return write_stream(format, snapshot, stdout, err);
	if (!lstat(path, &status) && !S_ISREG(status.st_mode))
		return write_through(format, snapshot, path, err);
	rc = nli_file_begin(&file, path, false, err);
	if (!rc)
		rc = write_stream(format, snapshot, file.stream, err);
	if (!rc)
		rc = nli_file_commit(&file, err);
	nli_file_release(&file);
	return rc;
}

static enum status run(struct cli *cli)
{
	const struct netloc_snapshot *snapshot = &cli->opened.snapshot;
	const struct nli_exporter *format = nli_exporters;
	struct netloc_error err;

	while (format->name && strcmp(format->name, cli->operands[0]) != 0)
		format++;
	if (!format->name)
		return cli_fail("there is no format '%s'; see 'netloc export --help'",
				cli->operands[0]);
	if (cli_open(cli))
		return STATUS_FAILED;
	if (format->write_fabric && snapshot->fabrics.count > 1)
		return cli_fail("%s holds one fabric; choose with --fabric from %s", format->name,
				nli_snapshot_names(snapshot).text);
	return cli_check(write_output(format, snapshot, cli->output, &err), &err);
}

static void more_help(void)
{
	puts("\nFormats:");
	for (const struct nli_exporter *format = nli_exporters; format->name; format++)
		printf("  %-15s %s\n", format->name, format->help);
}

const struct command command_export = {
	.name = "export",
	.operands = "FORMAT",
	.summary = "Write a fabric in another format",
	.flag_groups = FLAGS_INPUT | FLAGS_OUTPUT,
	.min_operands = 1,
	.max_operands = 1,
	.run = run,
	.more_help = more_help,
};
