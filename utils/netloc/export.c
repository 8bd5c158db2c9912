/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc export */
#include "netloc/formats/write.h"

#include <string.h>

#include "utils/netloc/output.h"

struct job {
	const struct nli_exporter *format;
	struct nli_export export;
};

static int write_format(const void *arg, FILE *stream, struct netloc_error *err)
{
	const struct job *job = arg;

	if (job->format->write_hosts)
		return job->format->write_hosts(&job->export, stream, err);
	if (job->format->write_tailored)
		return job->format->write_tailored(&job->export, stream, err);
	if (job->format->write_fabric)
		return job->format->write_fabric(job->export.fabric, stream, err);
	return job->format->write_snapshot(job->export.snapshot, stream, err);
}

static enum status export_hosts(const struct cli *cli, struct job *job)
{
	struct nli_hostfile hostfile = { 0 };
	struct nli_host_tree host_tree = { 0 };
	struct netloc_error err;
	enum status status = cli_read_hosts(cli, &hostfile);

	if (!status)
		status = cli_check(
			nli_host_tree_build(&host_tree, job->export.snapshot, &hostfile.list, &err),
			&err);
	job->export.host_tree = &host_tree;
	job->export.chosen = &hostfile.list;
	if (!status)
		status = output_write(cli, write_format, job);
	job->export.host_tree = NULL;
	job->export.chosen = NULL;
	nli_host_tree_release(&host_tree);
	nli_hostfile_release(&hostfile);
	return status;
}

static enum status export_fabric(const struct cli *cli, struct job job)
{
	const struct netloc_snapshot *snapshot = job.export.snapshot;
	struct nli_path directory = nli_host_xml_directory(job.export.topologies);

	if (snapshot->fabrics.count > 1)
		return cli_fail("%s holds one fabric; choose with --fabric from %s",
				job.format->name, nli_snapshot_names(snapshot).text);
	job.export.fabric = snapshot->fabrics.items[0];
	job.export.hwloc_dir = &(struct nli_hwloc_dir){ directory.text, directory.text };
	return output_write(cli, write_format, &job);
}

static enum status refuse_format(const char *name)
{
	struct netloc_error names = { "" };

	for (const struct nli_exporter *format = nli_exporters; format->name; format++)
		nli_error_list(&names, format->name);
	return cli_fail("there is no format '%s'; choose from %s", name, names.text);
}

static enum status run(struct cli *cli)
{
	struct job job = { nli_exporters,
			   { .ctx = &cli->ctx,
			     .snapshot = &cli->source.snapshot,
			     .topologies = &cli->source.hosts,
			     .wants_cores = cli->cores,
			     .wants_all = cli->all,
			     .wants_no_paths = cli->no_paths } };

	while (job.format->name && strcmp(job.format->name, cli->operands[0]) != 0)
		job.format++;
	if (!job.format->name)
		return refuse_format(cli->operands[0]);
	if (!job.format->write_hosts &&
	    (cli->hosts.count || cli->hostfile || cli->open_options.devices.count))
		return cli_fail("%s holds whole fabrics, and takes no choice of hosts or devices",
				job.format->name);
	if (cli->cores && job.format->write_hosts != nli_scotch_write)
		return cli_fail("only scotch takes --cores");
	if (cli->all && strcmp(job.format->name, "dot") != 0)
		return cli_fail("only dot takes --all; the others leave nothing out");
	if (cli->no_paths && job.format->write_tailored != nli_nodes_text_write)
		return cli_fail("only netloc-txt takes --no-paths");
	if (cli_open(cli))
		return STATUS_FAILED;
	if (job.format->write_hosts)
		return export_hosts(cli, &job);
	return job.format->write_snapshot ? output_write(cli, write_format, &job)
					  : export_fabric(cli, job);
}

static void more_help(void)
{
	puts("Formats; those with a * take a choice of hosts:");
	for (const struct nli_exporter *format = nli_exporters; format->name; format++)
		printf("  %-14s %c %s\n", format->name, format->write_hosts ? '*' : ' ',
		       format->help);
}

const struct command command_export = {
	.name = "export",
	.operands = "FORMAT",
	.summary = "Write a fabric in another format",
	.flag_groups = FLAGS_INPUT | FLAGS_OUTPUT | FLAGS_HOSTS | FLAGS_EXPORT,
	.min_operands = 1,
	.max_operands = 1,
	.run = run,
	.more_help = more_help,
	.examples = "  netloc export slurm --hosts 'gpu[01-16]' -o topology.conf\n"
		    "  netloc export dot | dot -Tpdf -o fabric.pdf\n",
};
