/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/netloc/workload.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/formats/json/records.h"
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

	if (cli_check(nli_routing_choice_parse(cli->routing, &request.routing, &err), &err) ||
	    read_traffic(workload, cli, pattern, &grid, &request.ranks) ||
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

#define ROWS 8
#define SLOW_CABLES_SHOWN 4

static double mean_hops(const struct nli_score *score)
{
	double volume = score->totals.all.volume - score->totals.broken.volume;

	return volume > 0 ? score->totals.switch_volume / volume : 0;
}

static struct nli_path name_cable(const struct netloc_fabric *fabric, uint32_t port)
{
	struct nli_word rate = nli_cable_rate_name(fabric, port);

	return nli_path("%s to %s%s%s", nli_port_label(fabric, port).text,
			nli_port_label(fabric, nli_port(fabric, port)->peer).text,
			*rate.text ? " at " : "", rate.text);
}

/* The first score also prints the row's name. */
static void print_cell(const struct nli_score *score, size_t row, bool is_first, FILE *stream)
{
	const struct {
		const char *name;
		double value;
		int decimals;
		const char *unit;
	} cells[ROWS] = {
		{ "hosts", score->hosts, 0, "" },
		{ "flows between hosts", score->totals.all.flows, 0, "" },
		{ "switches crossed, mean", mean_hops(score), 2, "" },
		{ "switches crossed, most", score->totals.most_switches, 0, "" },
		{ "flows that leave a leaf", score->totals.leaving_leaf.flows, 0, "" },
		{ "flows on the most loaded cable", score->busiest_load.flows, 0, "" },
		{ "slow cables crossed", score->slow_count, 0, "" },
		{ "share of full bandwidth", 100 * score->share, 0, "%" },
	};

	if (is_first)
		fprintf(stream, "  %-31s", cells[row].name);
	fprintf(stream, " %*.*f%s", 10 - (int)strlen(cells[row].unit), cells[row].decimals,
		cells[row].value, cells[row].unit);
}

static void print_details(const struct netloc_fabric *fabric, const struct nli_score *score,
			  FILE *stream)
{
	if (score->busiest != NLI_NONE)
		fprintf(stream, "Most loaded: %s\n", name_cable(fabric, score->busiest).text);
	for (uint32_t i = 0; i < NLI_MIN(score->slow_count, SLOW_CABLES_SHOWN); i++)
		fprintf(stream, "Slow: %s\n", name_cable(fabric, score->slow[i]).text);
	if (score->totals.broken.flows > 0)
		fprintf(stream, "Broken: %.0f flows do not arrive; see 'netloc check'\n",
			score->totals.broken.flows);
	if (score->totals.estimated.flows > 0)
		fprintf(stream,
			"Estimated: the source lacks the tables for %.0f flows, which are spread evenly over the shortest paths\n",
			score->totals.estimated.flows);
}

void workload_print(const struct workload *workload, const struct nli_score *scores, size_t count,
		    FILE *stream)
{
	fprintf(stream, "%s of %s on %s\n", workload->title.text,
		nli_counted(workload->job.ranks, "rank").text,
		nli_fabric_name(workload->job.fabric));
	if (count > 1)
		fprintf(stream, "  %-31s %10s %10s\n", "", "before", "after");
	for (size_t row = 0; row < ROWS; row++) {
		for (size_t i = 0; i < count; i++)
			print_cell(&scores[i], row, !i, stream);
		fputc('\n', stream);
	}
	if (count > 1 && scores[1].time > 0 && scores[0].share > 0)
		fprintf(stream,
			"The most loaded cable drains in %.0f%% of the time that it took before.\n",
			100 * scores[1].time / scores[0].time);
	print_details(workload->job.fabric, &scores[count - 1], stream);
	if (workload->job.is_adaptive)
		fprintf(stream, "Adaptive routing: flows are spread evenly over %s\n",
			nli_adaptive_basis(workload->job.fabric));
	else if (nli_is_adaptive(workload->job.fabric))
		fputs("Static routes only: this fabric has adaptive routing on\n", stream);
}

json_t *workload_describe(const struct workload *workload)
{
	/* A halo's title ends with its grid. */
	const char *title = workload->title.text, *grid = strchrnul(title, ' ');
	const struct nli_member members[] = {
		{ "fabric", json_string(nli_fabric_name(workload->job.fabric)) },
		{ "pattern", json_stringn(title, (size_t)(grid - title)) },
		{ "grid", nli_json_text(*grid ? grid + 1 : "") },
		{ "rank_count", json_integer(workload->job.ranks) },
		{ "routing",
		  json_string(nli_routing_name(workload->job.fabric, workload->job.is_adaptive)) },
	};

	return NLI_JSON_OBJECT(members);
}

static json_t *whole(double count)
{
	return json_integer((json_int_t)count);
}

static json_t *describe_busiest(const struct netloc_fabric *fabric, const struct nli_score *score)
{
	const struct nli_member members[] = {
		{ "from", nli_json_end(fabric, score->busiest) },
		{ "to", nli_json_end(fabric, nli_port(fabric, score->busiest)->peer) },
		{ "gbps", nli_json_gbps(nli_cable_mbps(fabric, score->busiest)) },
		{ "flows", json_real(score->busiest_load.flows) },
		{ "volume", json_real(score->busiest_load.volume) },
	};

	return NLI_JSON_OBJECT(members);
}

json_t *workload_describe_score(const struct workload *workload, const struct nli_score *score)
{
	const struct netloc_fabric *fabric = workload->job.fabric;
	json_t *slow = json_array();

	for (uint32_t i = 0; i < NLI_MIN(score->slow_count, NLI_SLOW_CABLES_KEPT); i++)
		nli_json_push(&slow, nli_json_link(fabric, score->slow[i]));

	const struct nli_member members[] = {
		{ "host_count", json_integer(score->hosts) },
		{ "flows", whole(score->totals.all.flows) },
		{ "local_pairs", whole(score->local_pairs) },
		{ "mean_hops", json_real(mean_hops(score)) },
		{ "max_hops", json_integer(score->totals.most_switches) },
		{ "flows_leaving_leaf", whole(score->totals.leaving_leaf.flows) },
		{ "broken_flows", whole(score->totals.broken.flows) },
		{ "estimated_flows", whole(score->totals.estimated.flows) },
		{ "busiest_cable",
		  score->busiest == NLI_NONE ? json_null() : describe_busiest(fabric, score) },
		{ "slow_cable_count", json_integer(score->slow_count) },
		{ "slow_cables", slow },
		{ "share", json_real(score->share) },
	};

	return NLI_JSON_OBJECT(members);
}
