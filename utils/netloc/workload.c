/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/netloc/workload.h"

#include <stdlib.h>

#include "netloc/util/context.h"

/* Everything that is known before the hosts are. */
static enum status read_traffic(struct workload *workload, const struct cli *cli, int pattern,
				struct nli_grid *grid, uint32_t *ranks)
{
	struct netloc_error err;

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
	if (cli->matrix && nli_traffic_read(&workload->traffic, cli->matrix, &err) < 0)
		return cli_fail("%s", err.text);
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
	for (size_t i = 0; cli->slots && i < workload->hosts.slots.count; i++)
		workload->hosts.slots.items[i] = 0;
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

enum status workload_open(struct workload *workload, struct cli *cli, const char *usual_pattern)
{
	struct nli_job_request request = { &cli->source.snapshot, &cli->source.hosts,
					   &workload->hosts,	  .ranks = cli->ranks,
					   .slots = cli->slots,	  .chosen = cli->chosen };
	const char *implied = cli->grid ? "halo" : usual_pattern;
	int pattern = nli_choice_find(nli_pattern_names, cli->pattern ? cli->pattern : implied);
	struct nli_grid grid = { 0 };
	struct netloc_error err;

	if (read_traffic(workload, cli, pattern, &grid, &request.ranks) ||
	    read_hosts(workload, cli) || cli_open(cli) ||
	    (cli->chosen && drop_unreachable(workload, cli)) ||
	    cli_check(nli_job_build(&workload->job, &request, &err), &err))
		return STATUS_FAILED;
	workload->title = (struct nli_label){ "matrix" };
	return cli->matrix ? STATUS_OK : generate_traffic(workload, pattern, &grid);
}

void workload_release(struct workload *workload)
{
	nli_job_release(&workload->job);
	nli_slot_list_release(&workload->hosts);
	free(workload->traffic.flows.items);
}
