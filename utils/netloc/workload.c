/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/netloc/workload.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/formats/json/records.h"
#include "netloc/jobs/matrix.h"
#include "netloc/util/context.h"

static enum status read_matrix(struct nli_traffic *traffic, const struct cli *cli)
{
	struct netloc_error err;
	int form = nli_matrix_read(traffic, cli->matrix, &err);

	if (form == NLI_MATRIX_EITHER)
		nli_log(&cli->ctx, NLI_LOG_WARNING,
			"%s is taken as a square matrix; if it is a list, begin it with the line 'from to bytes'",
			cli->matrix);
	if (form == NLI_MATRIX_LIST_FROM_1)
		nli_log(&cli->ctx, NLI_LOG_WARNING,
			"%s has no rank 0, which is taken to be silent; a list counts from 0",
			cli->matrix);
	/* A list does not name the ranks that are silent. */
	if (form == NLI_MATRIX_LIST || form == NLI_MATRIX_LIST_FROM_1)
		traffic->ranks = NLI_MAX(traffic->ranks, cli->ranks);
	return cli_check(form, &err);
}

static enum status read_parallel(struct nli_parallel *parallel, const struct cli *cli,
				 uint32_t *ranks)
{
	struct netloc_error err;

	if (cli->matrix || cli->pattern || cli->grid)
		return cli_fail(
			"--parallel is traffic of its own; leave out --pattern, --grid and --matrix");
	if (nli_parallel_parse(parallel, cli->parallel, &err) < 0)
		return cli_fail("%s", err.text);
	if (nli_parallel_ranks(parallel))
		*ranks = nli_parallel_ranks(parallel);
	if (cli->ranks && *ranks != cli->ranks)
		return cli_fail("--parallel gives %u ranks, not %u", *ranks, cli->ranks);
	return STATUS_OK;
}

static enum status read_rails(const struct cli *cli, struct nli_job_request *request)
{
	request->fills_gpus = cli->parallel;
	request->is_pinned = cli->rails ? !strcmp(cli->rails, "pinned") : request->fills_gpus;
	if (cli->rails && !request->is_pinned && strcmp(cli->rails, "striped") != 0)
		return cli_fail("--rails takes striped or pinned, not '%s'", cli->rails);
	return STATUS_OK;
}

/* Everything that is known before the hosts are. */
static enum status read_traffic(struct workload *workload, const struct cli *cli, int pattern,
				struct nli_grid *grid, uint32_t *ranks)
{
	if (cli->parallel)
		return read_parallel(&workload->parallel, cli, ranks);
	if (cli->matrix && (cli->pattern || cli->grid))
		return cli_fail("give --pattern or --matrix, not both");
	if (!cli->matrix && pattern < 0)
		return cli_fail("--pattern takes ring, all-to-all, bisection or halo, not '%s'",
				cli->pattern);
	if (cli->grid && pattern != NLI_HALO)
		return cli_fail("--grid is for --pattern halo");
	if (cli->grid)
		*ranks = nli_grid_parse(cli->grid, grid);
	if (cli->grid && !*ranks)
		return cli_fail(
			"--grid takes up to %d sizes like 16x16x4, of at most %d ranks, not '%s'",
			NLI_GRID_DIMENSIONS_MAX, NLI_RANKS_MAX, cli->grid);
	if (cli->matrix && read_matrix(&workload->traffic, cli))
		return STATUS_FAILED;
	if (cli->matrix)
		*ranks = workload->traffic.ranks;
	if (cli->ranks && *ranks != cli->ranks)
		return cli_fail("the %s has %u ranks, not %u", cli->matrix ? "matrix" : "grid",
				*ranks, cli->ranks);
	return STATUS_OK;
}

static enum status read_hosts(struct workload *workload, const struct cli *cli)
{
	struct netloc_error err;

	if (cli->hosts.count || cli->hostfile)
		return cli_read_hosts(cli, &workload->hosts);
	if (nli_slot_list_add_slurm_job(&workload->hosts, &err) < 0)
		return cli_fail("%s", err.text);
	/* A training job's only task on a host is torchrun, which starts the ranks. */
	NLI_EACH(slots, &workload->hosts.slots)
		if (cli->slots || (cli->parallel && *slots == 1))
			*slots = 0;
	if (!workload->hosts.slots.count)
		return cli_fail("outside a Slurm job, %s needs --hosts or --hostfile",
				cli->command->name);
	return STATUS_OK;
}

/* A list to choose from may well have hosts that are of no use. */
static enum status drop_unreachable(struct workload *workload, const struct cli *cli)
{
	struct nli_hostlist dropped = { 0 };
	struct netloc_error err;
	int rc = nli_job_drop_unreachable(&cli->source.snapshot, &workload->hosts, &dropped, &err);
	char *names = nli_hostlist_compress((const char *const *)dropped.names.items,
					    dropped.names.count);

	if (!rc && !names)
		rc = nli_fail_memory(&err);
	if (!rc && *names)
		nli_log(&cli->ctx, NLI_LOG_WARNING,
			"passing over what is not on the others' fabric: %s", names);
	free(names);
	nli_hostlist_release(&dropped);
	return cli_check(rc, &err);
}

static enum status generate_traffic(struct workload *workload, enum nli_pattern pattern,
				    struct nli_grid *grid)
{
	struct netloc_error sizes = { "" };

	if (pattern == NLI_HALO && !grid->dimensions)
		*grid = nli_grid_cubic(workload->job.ranks);
	for (unsigned i = 0; i < grid->dimensions; i++)
		nli_error_set(&sizes, "%s%s%u", sizes.text, i ? "x" : " ", grid->sizes[i]);
	snprintf(workload->title.text, sizeof(workload->title.text), "%s%.100s",
		 nli_pattern_names[pattern], sizes.text);
	if (nli_traffic_generate(&workload->traffic, pattern, workload->job.ranks, grid) < 0)
		return cli_fail("out of memory");
	return STATUS_OK;
}

/* Slurm's tasks may be one for each core. */
static void warn_of_shared_gpus(const struct cli *cli, const struct nli_job *job)
{
	for (uint32_t host = 0; host < job->host_count; host++) {
		const struct nli_host_ports *own = &job->ports.hosts[host];

		if (!own->has_gpus || NLI_MIN(job->slots[host], job->ranks) <= own->pin_count)
			continue;
		nli_log(&cli->ctx, NLI_LOG_WARNING,
			"%s has %u slots for %s, so ranks share GPUs; --slots gives fewer",
			job->tree.hosts.items[host].name, job->slots[host],
			nli_counted(own->pin_count, "GPU").text);
		return;
	}
}

static enum status generate_parallel(struct workload *workload, const struct cli *cli)
{
	struct netloc_error err, sizes = { "" };

	if (nli_parallel_traffic(&workload->traffic, &workload->parallel, &workload->job, &err) < 0)
		return cli_fail("%s", err.text);
	for (unsigned kind = 0; kind < NLI_PARALLELISMS; kind++)
		if (workload->parallel.sizes[kind] > 1 || kind == NLI_DP)
			nli_error_set(&sizes, "%s%s%s=%u", sizes.text, *sizes.text ? "," : "",
				      nli_parallelism_names[kind], workload->parallel.sizes[kind]);
	warn_of_shared_gpus(cli, &workload->job);
	workload->title = nli_label("parallel %.100s", sizes.text);
	return STATUS_OK;
}

enum status workload_open(struct workload *workload, struct cli *cli, const char *usual_pattern)
{
	struct nli_job_request request = { &cli->source.snapshot, &cli->source.hosts,
					   &workload->hosts,	  .ranks = cli->ranks,
					   .slots = cli->slots,	  .chosen = cli->chosen };
	const char *implied = cli->grid ? "halo" : usual_pattern;
	int pattern = nli_choice_find(nli_pattern_names, cli->pattern ? cli->pattern : implied);
	struct nli_grid grid = { 0 };
	struct netloc_error err;

	if (cli_check(nli_routing_choice_parse(cli->routing, &request.routing, &err), &err) ||
	    read_rails(cli, &request) ||
	    read_traffic(workload, cli, pattern, &grid, &request.ranks) ||
	    read_hosts(workload, cli) || cli_open(cli) ||
	    (cli->chosen && drop_unreachable(workload, cli)) ||
	    cli_check(nli_job_build(&workload->job, &request, &err), &err))
		return STATUS_FAILED;
	if (cli->parallel)
		return generate_parallel(workload, cli);
	workload->title = (struct nli_label){ "matrix" };
	return cli->matrix ? STATUS_OK : generate_traffic(workload, pattern, &grid);
}

void workload_release(struct workload *workload)
{
	nli_job_release(&workload->job);
	nli_slot_list_release(&workload->hosts);
	free(workload->traffic.flows.items);
}

static json_t *describe_sizes(const struct nli_parallel *parallel)
{
	json_t *sizes = json_object();

	for (unsigned kind = 0; kind < NLI_PARALLELISMS; kind++)
		nli_json_set(&sizes, nli_parallelism_names[kind],
			     json_integer(parallel->sizes[kind]));
	return sizes;
}

json_t *workload_describe(const struct workload *workload)
{
	/* A halo's title ends with its grid. */
	const char *title = workload->title.text, *grid = strchrnul(title, ' ');
	bool is_parallel = nli_parallel_ranks(&workload->parallel);
	const struct nli_member members[] = {
		{ "fabric", json_string(nli_fabric_name(workload->job.fabric)) },
		{ "pattern", json_stringn(title, (size_t)(grid - title)) },
		{ "grid", nli_json_text(*grid && !is_parallel ? grid + 1 : "") },
		{ "parallel", is_parallel ? describe_sizes(&workload->parallel) : json_null() },
		{ "rails", json_string(workload->job.ports.is_pinned ? "pinned" : "striped") },
		{ "rank_count", json_integer(workload->job.ranks) },
		{ "routing", json_string(nli_job_lacks_routes(&workload->job)
						 ? "shortest"
						 : nli_routing_name(workload->job.fabric,
								    workload->job.is_adaptive)) },
	};

	return NLI_JSON_OBJECT(members);
}
