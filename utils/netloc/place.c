/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc place */
#include "netloc/jobs/place.h"

#include <string.h>

#include "netloc/jobs/scotch.h"
#include "netloc/util/context.h"
#include "netloc/util/json.h"
#include "utils/netloc/output.h"
#include "utils/netloc/workload.h"

struct result {
	struct workload workload;
	struct nli_placement placement;
};

static const char *host_name(const struct result *result, uint32_t rank)
{
	return result->workload.job.tree.hosts.items[result->placement.host_of[rank]].name;
}

static int write_hostfile(const void *arg, FILE *stream, struct netloc_error *err)
{
	const struct result *result = arg;
	const uint32_t *host_of = result->placement.host_of;
	uint32_t ranks = result->workload.job.ranks;

	(void)err;
	for (uint32_t first = 0, end = 0; first < ranks; first = end) {
		while (end < ranks && host_of[end] == host_of[first])
			end++;
		fprintf(stream, "%s slots=%u\n", host_name(result, first), end - first);
	}
	return 0;
}

static int write_rankfile(const void *arg, FILE *stream, struct netloc_error *err)
{
	const struct result *result = arg;

	if (result->placement.overfull_host)
		return nli_fail(err, -EINVAL,
				"%s has more ranks than cores, so a rankfile cannot bind them",
				result->placement.overfull_host);
	for (uint32_t rank = 0; rank < result->workload.job.ranks; rank++)
		fprintf(stream, "rank %u=%s slot=%u\n", rank, host_name(result, rank),
			result->placement.cores[rank].number);
	return 0;
}

static int write_list(const void *arg, FILE *stream, struct netloc_error *err)
{
	const struct result *result = arg;

	(void)err;
	for (uint32_t rank = 0; rank < result->workload.job.ranks; rank++)
		fprintf(stream, "%s\n", host_name(result, rank));
	return 0;
}

/* A host with one port needs no topology to show which is nearest. */
static uint32_t nearest_port(const struct result *result, uint32_t rank)
{
	const struct nli_job *job = &result->workload.job;
	uint32_t host = job->fabric_hosts[result->placement.host_of[rank]];

	if (result->placement.cores[rank].port != NLI_NONE ||
	    nli_port(job->fabric, nli_host_port(job->fabric, host, 1))->peer != NLI_NONE)
		return result->placement.cores[rank].port;
	return nli_host_port(job->fabric, host, 0);
}

static json_t *describe_rank(const struct result *result, uint32_t rank)
{
	const struct netloc_fabric *fabric = result->workload.job.fabric;
	const struct nli_port *port = nli_port(fabric, nearest_port(result, rank));
	const char *device = result->placement.cores[rank].device;

	if (!*device)
		device = nli_string(fabric, nli_node(fabric, port->node)->device);
	const struct nli_member members[] = {
		{ "rank", json_integer(rank) },
		{ "host", json_string(host_name(result, rank)) },
		{ "core", json_integer(result->placement.cores[rank].number) },
		{ "device", nli_json_text(device) },
		{ "port", nli_json_number(port->number, 0) },
		{ "rail", nli_json_number(port->rail, NLI_NO_RAIL) },
	};

	return NLI_JSON_OBJECT(members);
}

static int write_json(const void *arg, FILE *stream, struct netloc_error *err)
{
	const struct result *result = arg;
	const struct workload *workload = &result->workload;
	json_t *report = workload_describe(workload), *ranks = json_array();

	for (uint32_t rank = 0; rank < workload->job.ranks; rank++)
		nli_json_push(&ranks, describe_rank(result, rank));
	nli_json_set(&report, "before",
		     workload_describe_score(workload, &result->placement.before));
	nli_json_set(&report, "after", workload_describe_score(workload, &result->placement.after));
	nli_json_set(&report, "ranks", ranks);
	return nli_json_print(report, stream, err);
}

static const struct format {
	const char *name;
	enum nli_place_mode mode;
	output_fn *write;
	const char *help;
} formats[] = {
	{ "hostfile", NLI_ORDER_HOSTS, write_hostfile, "an order of hosts, for mpirun --hostfile" },
	{ "rankfile", NLI_MAP_TO_CORES, write_rankfile,
	  "a host and a core for each rank, for mpirun --rankfile" },
	{ "slurm", NLI_MAP_TO_HOSTS, write_list,
	  "a host for each rank, for SLURM_HOSTFILE and srun -m arbitrary" },
	{ "json", NLI_MAP_TO_CORES, write_json,
	  "both scores, and each rank's host, core and nearest adapter" },
};

static enum status place(const struct cli *cli, const struct format *format, struct result *result)
{
	struct nli_placement *placement = &result->placement;
	struct netloc_error err;

	if (!NLI_HAS_SCOTCH)
		nli_log(&cli->ctx, NLI_LOG_WARNING,
			"netloc was built without Scotch, so it only sorts the hosts and swaps ranks");
	if (nli_place(placement, &result->workload.job, &result->workload.traffic, format->mode,
		      &err) < 0)
		return cli_fail("%s", err.text);
	if (output_write(cli, format->write, result))
		return STATUS_FAILED;
	if (placement->hosts_without_cores)
		nli_log(&cli->ctx, NLI_LOG_WARNING,
			"the ranks count their cores from 0 on %s without hwloc XML",
			nli_counted(placement->hosts_without_cores, "host").text);
	if (placement->overfull_host)
		nli_log(&cli->ctx, NLI_LOG_WARNING,
			"%s has more ranks than cores, so its cores are only counted from 0",
			placement->overfull_host);
	fflush(stdout);
	if (format->write != write_json || !output_is_standard(cli))
		workload_print(&result->workload,
			       (struct nli_score[]){ placement->before, placement->after }, 2,
			       output_is_standard(cli) ? stderr : stdout);
	return placement->after.totals.broken.flows > 0 ? STATUS_FINDINGS : STATUS_OK;
}

static enum status run(struct cli *cli)
{
	const char *usual = cli->json ? "json" : formats[0].name;
	const char *name = cli->format ? cli->format : usual;
	const struct format *format = formats;
	struct result result = { 0 };
	enum status status;

	while (strcmp(format->name, name) != 0)
		if (++format == formats + NLI_COUNT(formats))
			return cli_fail(
				"--format takes hostfile, rankfile, slurm or json, not '%s'", name);
	if (cli->json && format->write != write_json)
		return cli_fail("--json is a format of its own; leave out --format");
	status = workload_open(&result.workload, cli, cli->chosen ? "all-to-all" : "ring");
	if (!status)
		status = place(cli, format, &result);
	nli_placement_release(&result.placement);
	workload_release(&result.workload);
	return status;
}

static void print_details(void)
{
	puts("The hosts default to the current Slurm job's, and the pattern to ring; with --choose, to\n"
	     "all-to-all. The result never scores worse than the given order.\n\nFormats:");
	for (size_t i = 0; i < NLI_COUNT(formats); i++)
		printf("  %-9s %s\n", formats[i].name, formats[i].help);
}

const struct command command_place = {
	.name = "place",
	.operands = "",
	.summary = "Find a better order of hosts, or map ranks to hosts and cores",
	.flag_groups = FLAGS_INPUT | FLAGS_HOSTS | FLAGS_JOB | FLAGS_ROUTING | FLAGS_PLACE |
		       FLAGS_OUTPUT | FLAGS_JSON,
	.run = run,
	.print_details = print_details,
	.examples = "  netloc place --pattern halo --slots 4 --format rankfile -o ranks\n"
		    "  netloc place --hosts 'gpu[01-16]' --choose 4\n",
};
