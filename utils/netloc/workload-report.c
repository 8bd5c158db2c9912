/* SPDX-License-Identifier: BSD-3-Clause */
/* A score, as a table and as JSON. */
#include <string.h>

#include "netloc/formats/json/records.h"
#include "utils/netloc/workload.h"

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
