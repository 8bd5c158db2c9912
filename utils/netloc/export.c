/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc export */
#include "netloc/formats/write.h"

#include <string.h>

#include "netloc/store/expected-tree.h"
#include "utils/netloc/output.h"

struct request {
	const struct nli_exporter *format;
	struct nli_export export;
};

static int write_format(const void *arg, FILE *stream, struct netloc_error *err)
{
	const struct request *request = arg;

	return request->format->write(&request->export, stream, err);
}

static enum status export_hosts(const struct cli *cli, struct request request)
{
	struct nli_expected_tree expected = { 0 };
	struct nli_slot_list hostfile = { 0 };
	struct netloc_error err;
	enum status status = cli_read_hosts(cli, &hostfile);
	int rc = 0;

	if (!status && request.format->holds == NLI_HOLDS_EXPECTED_HOSTS)
		rc = nli_expected_tree_build(&expected, &cli->source, &cli->open_options.devices,
					     &hostfile.list, &err);
	else if (!status)
		rc = nli_host_tree_build(&expected.tree, request.export.snapshot, &hostfile.list,
					 &err);
	request.export.host_tree = &expected.tree;
	request.export.unknown = expected.unknown;
	request.export.chosen = &hostfile.list;
	if (status || cli_check(rc, &err) || output_write(cli, write_format, &request))
		status = STATUS_FAILED;
	else if (expected.unknown.count)
		status = STATUS_FINDINGS;
	nli_expected_tree_release(&expected);
	nli_slot_list_release(&hostfile);
	return status;
}

static enum status export_fabric(const struct cli *cli, struct request request)
{
	const struct netloc_snapshot *snapshot = request.export.snapshot;
	struct nli_path directory = nli_host_xml_directory(request.export.topologies);

	if (snapshot->fabrics.count > 1)
		return cli_fail("%s holds one fabric; choose with --fabric from %s",
				request.format->name, nli_snapshot_names(snapshot).text);
	request.export.fabric = snapshot->fabrics.items[0];
	request.export.hwloc_dir = &(struct nli_hwloc_dir){ directory.text, directory.text };
	return output_write(cli, write_format, &request);
}

static enum status refuse_format(const char *name)
{
	struct netloc_error names = { "" };

	for (const struct nli_exporter *format = NULL; (format = nli_exporter_next(format));)
		nli_error_list(&names, format->name);
	return cli_fail("there is no format '%s'; choose from %s", name, names.text);
}

static enum status run(struct cli *cli)
{
	struct request request = { nli_exporter_next(NULL),
				   { .ctx = &cli->ctx,
				     .snapshot = &cli->source.snapshot,
				     .topologies = &cli->source.hosts,
				     .block_sizes = cli->block_sizes,
				     .labels = cli->labels,
				     .wants_cores = cli->cores,
				     .wants_all = cli->all,
				     .wants_no_paths = cli->no_paths } };

	while (request.format && strcmp(request.format->name, cli->operands[0]) != 0)
		request.format = nli_exporter_next(request.format);
	if (!request.format)
		return refuse_format(cli->operands[0]);
	if (!nli_exporter_takes_hosts(request.format) &&
	    (cli->hosts.count || cli->hostfile || cli->open_options.devices.count))
		return cli_fail("%s holds whole fabrics, and takes no choice of hosts or devices",
				request.format->name);
	if (cli->cores && request.format->write != nli_scotch_write)
		return cli_fail("only scotch takes --cores");
	if (cli->all && request.format->write != nli_dot_write)
		return cli_fail("only dot takes --all; the others leave nothing out");
	if (cli->no_paths && request.format->write != nli_nodes_text_write)
		return cli_fail("only netloc-txt takes --no-paths");
	if (cli->block_sizes && request.format->write != nli_slurm_write_blocks &&
	    request.format->write != nli_slurm_write_yaml)
		return cli_fail("only slurm-block and slurm-yaml take --block-sizes");
	if (cli->labels && request.format->write != nli_kubernetes_write &&
	    request.format->write != nli_kueue_write)
		return cli_fail("only kubernetes and kueue take --labels");
	if (cli_open(cli))
		return STATUS_FAILED;
	if (nli_exporter_takes_hosts(request.format))
		return export_hosts(cli, request);
	if (request.format->holds == NLI_HOLDS_FABRIC)
		return export_fabric(cli, request);
	return output_write(cli, write_format, &request);
}

static void print_details(void)
{
	puts("Formats; those with a * take a choice of hosts:");
	for (const struct nli_exporter *format = NULL; (format = nli_exporter_next(format));)
		printf("  %-14s %c %s\n", format->name,
		       nli_exporter_takes_hosts(format) ? '*' : ' ', format->help);
}

const struct command command_export = {
	.name = "export",
	.operands = "FORMAT",
	.summary = "Write a fabric in another format",
	.flag_groups = FLAGS_INPUT | FLAGS_OUTPUT | FLAGS_HOSTS | FLAGS_EXPORT,
	.min_operands = 1,
	.max_operands = 1,
	.run = run,
	.print_details = print_details,
	.examples = "  netloc export slurm --hosts 'gpu[01-16]' -o topology.conf\n"
		    "  netloc export dot | dot -Tpdf -o fabric.pdf\n",
};
