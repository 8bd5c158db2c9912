/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc place */
#include "netloc/jobs/place.h"

#include <string.h>
#include <sys/utsname.h>

#include "netloc/jobs/scotch.h"
#include "netloc/util/context.h"
#include "netloc/util/json.h"
#include "utils/netloc/output.h"
#include "utils/netloc/score-report.h"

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

static struct nli_local_rank place_of(const struct result *result, uint32_t rank)
{
	return (struct nli_local_rank){ result->placement.host_of[rank],
					result->placement.local_of[rank] };
}

/* A GPU's rank has threads, and gets all of its part of the cores. None if they are unknown. */
static struct nli_core_range cores_of(const struct result *result, uint32_t rank)
{
	const struct nli_job_ports *ports = &result->workload.job.ports;
	struct nli_local_rank place = place_of(result, rank);

	if (ports->is_pinned)
		return nli_pinned_cores(ports, place, result->placement.counts[place.host]);
	return (struct nli_core_range){ result->placement.cores[rank].number, 1, false };
}

static int write_rankfile(const void *arg, FILE *stream, struct netloc_error *err)
{
	const struct result *result = arg;

	if (result->placement.overfull_host)
		return nli_fail(err, -EINVAL,
				"%s has more ranks than cores, so a rankfile cannot bind them",
				result->placement.overfull_host);
	for (uint32_t rank = 0; rank < result->workload.job.ranks; rank++) {
		struct nli_core_range cores = cores_of(result, rank);

		fprintf(stream, "rank %u=%s slot=", rank, host_name(result, rank));
		if (!cores.count)
			fputs("*\n", stream);
		else if (cores.count == 1)
			fprintf(stream, "%u\n", cores.first);
		else
			fprintf(stream, "%u-%u\n", cores.first, cores.first + cores.count - 1);
	}
	return 0;
}

/* A host's line number, from 0, is its --node-rank. */
static int write_nodes(const void *arg, FILE *stream, struct netloc_error *err)
{
	const struct result *result = arg;
	const struct nli_placement *placement = &result->placement;
	uint32_t ranks = result->workload.job.ranks,
		 each = placement->counts[placement->host_of[0]];

	for (uint32_t rank = 0; rank < ranks; rank += each)
		if (placement->counts[placement->host_of[rank]] != each)
			return nli_fail(
				err, -EINVAL,
				"torchrun starts equally many ranks on each host, but %s has %u and %s has %u",
				host_name(result, 0), each, host_name(result, rank),
				placement->counts[placement->host_of[rank]]);
	for (uint32_t rank = 0; rank < ranks; rank += each)
		fprintf(stream, "%s\n", host_name(result, rank));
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

/* Where no core tells which port is nearest, a host's ranks take its rails in turn. */
static uint32_t port_of(const struct result *result, uint32_t rank)
{
	const struct nli_job_ports *ports = &result->workload.job.ports;
	const struct nli_core *core = &result->placement.cores[rank];
	struct nli_local_rank place = place_of(result, rank);
	const struct nli_host_ports *host = &ports->hosts[place.host];

	if (ports->is_pinned)
		return host->ports[nli_pin(ports, place)->rail];
	return core->port != NLI_NONE ? core->port : host->ports[nli_nth_rail(host, core->number)];
}

static json_t *describe_rank(const struct result *result, uint32_t rank)
{
	const struct nli_job *job = &result->workload.job;
	const struct nli_port *port = nli_port(job->fabric, port_of(result, rank));
	const char *device = result->placement.cores[rank].device;
	struct nli_core_range cores = cores_of(result, rank);

	if (job->ports.is_pinned)
		device = nli_pin(&job->ports, place_of(result, rank))->device;
	if (!*device)
		device = nli_string(job->fabric, nli_node(job->fabric, port->node)->device);
	const struct nli_member members[] = {
		{ "rank", json_integer(rank) },
		{ "host", json_string(host_name(result, rank)) },
		{ "local_rank", json_integer(result->placement.local_of[rank]) },
		{ "core", cores.count ? json_integer(cores.first) : json_null() },
		{ "core_count", nli_json_number(cores.count, 0) },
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
	nli_json_set(&report, "before", score_report_describe(workload, &result->placement.before));
	nli_json_set(&report, "after", score_report_describe(workload, &result->placement.after));
	nli_json_set(&report, "ran_out_of_time", json_boolean(result->placement.ran_out_of_time));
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
	{ "torchrun", NLI_ORDER_HOSTS, write_nodes,
	  "a host for each --node-rank, for torchrun's static rendezvous" },
	{ "json", NLI_MAP_TO_CORES, write_json,
	  "both scores, and each rank's host, cores and adapter" },
};

static void warn_of_cores(const struct cli *cli, const struct result *result)
{
	const struct nli_placement *placement = &result->placement;

	if (placement->hosts_without_cores)
		nli_log(&cli->ctx, NLI_LOG_WARNING,
			"the ranks count their cores from 0 on %s without hwloc XML",
			nli_counted(placement->hosts_without_cores, "host").text);
	if (placement->overfull_host)
		nli_log(&cli->ctx, NLI_LOG_WARNING,
			"%s has more ranks than cores, so its cores are only counted from 0",
			placement->overfull_host);
	for (uint32_t rank = 0; rank < result->workload.job.ranks; rank++)
		if (cores_of(result, rank).is_shared) {
			nli_log(&cli->ctx, NLI_LOG_WARNING,
				"%s has more ranks than cores, so they share them",
				host_name(result, rank));
			return;
		}
}

/* Open MPI gives the first ranks to the host that it runs on, wherever a hostfile has that. */
static void warn_of_own_host(const struct cli *cli, const struct result *result)
{
	const struct nli_placement *placement = &result->placement;
	struct utsname machine;
	uint32_t host = uname(&machine)
				? NLI_NONE
				: nli_job_find_host(&result->workload.job, machine.nodename);

	if (host != NLI_NONE && placement->counts[host] && host != placement->host_of[0])
		nli_log(&cli->ctx, NLI_LOG_WARNING,
			"Open MPI's mpirun would move this host to the front; start it on %s, or use --format rankfile",
			host_name(result, 0));
}

static void print_report(const struct result *result, FILE *stream)
{
	const struct nli_placement *placement = &result->placement;
	unsigned own = placement->equal_shuffles, other = placement->other_equal_shuffles;
	const char *start = "The";

	score_report_print(&result->workload,
			   (struct nli_scores[]){ placement->before, placement->after }, 2, stream);
	if (!own)
		start = "With adaptive routing the";
	else if (!other && result->workload.job.is_routing_unknown)
		start = "By the tables the";
	if (own || other)
		fprintf(stream,
			"%s order does not matter here, as far as %s can tell: all score as the given one and ours do.\n",
			start, nli_counted(NLI_MAX(own, other), "shuffled one").text);
	if (placement->ran_out_of_time)
		fputs("The search ran out of time, so swapping two hosts may still raise the share.\n",
		      stream);
}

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
	if (format->mode == NLI_MAP_TO_CORES)
		warn_of_cores(cli, result);
	if (format->write == write_hostfile)
		warn_of_own_host(cli, result);
	fflush(stdout);
	if (format->write != write_json || !output_is_standard(cli))
		print_report(result, output_is_standard(cli) ? stderr : stdout);
	return placement->after.own.totals.broken.flows > 0 ? STATUS_FINDINGS : STATUS_OK;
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
				"--format takes hostfile, rankfile, slurm, torchrun or json, not '%s'",
				name);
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
		    "  netloc place --parallel tp=2,pp=4,dp=4 --format torchrun -o nodes\n"
		    "  netloc place --hosts 'gpu[01-16]' --choose 4\n",
};
