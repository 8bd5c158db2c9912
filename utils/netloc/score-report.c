/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/netloc/score-report.h"

#include <math.h>

#include "netloc/formats/json/records.h"

#define ROWS 7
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
	} cells[ROWS] = {
		{ "hosts", score->hosts, 0 },
		{ "flows between hosts", score->totals.all.flows, 0 },
		{ "switches crossed, mean", mean_hops(score), 2 },
		{ "switches crossed, most", score->totals.most_switches, 0 },
		{ "flows that leave a leaf", score->totals.leaving_leaf.flows, 0 },
		{ "flows on the most loaded cable", score->busiest_load.flows, 0 },
		{ "slow cables crossed", score->slow_count, 0 },
	};

	if (is_first)
		fprintf(stream, "  %-31s", cells[row].name);
	fprintf(stream, " %10.*f", cells[row].decimals, cells[row].value);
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

/* Only a full share is 100%. */
static void print_share(double share, FILE *stream)
{
	fprintf(stream, " %9.0f%%", share < 1 ? fmin(100 * share, 99) : 100);
}

static void print_shares(const struct workload *workload, const struct nli_scores *scores,
			 size_t count, bool is_other, FILE *stream)
{
	const struct nli_traffic *traffic = &workload->traffic;
	const char *name = "share of full bandwidth";

	if (is_other && workload->job.is_adaptive)
		name = "share by the static tables";
	else if (is_other)
		name = "share with adaptive routing";
	fprintf(stream, "  %-31s", name);
	for (size_t i = 0; i < count; i++)
		print_share(is_other ? scores[i].other.share : scores[i].own.share, stream);
	fputc('\n', stream);
	for (unsigned phase = 0; phase < traffic->phase_count; phase++) {
		if (!traffic->phases[phase].count && is_other)
			continue;
		fprintf(stream, "    %-29s", traffic->phases[phase].name);
		for (size_t i = 0; i < count; i++) {
			const struct nli_score *score =
				is_other ? &scores[i].other : &scores[i].own;

			if (traffic->phases[phase].count)
				print_share(score->phases[phase].share, stream);
			else
				fprintf(stream, " %10s", "in hosts");
		}
		fputc('\n', stream);
	}
}

static void print_routing(const struct nli_job *job, FILE *stream)
{
	if (job->is_adaptive)
		fprintf(stream, "Adaptive routing: flows are spread evenly over %s\n",
			nli_adaptive_basis(job->fabric));
	else if (nli_is_adaptive(job->fabric))
		fputs("Static routes only: this fabric has adaptive routing on\n", stream);
	else if (job->is_routing_unknown)
		fputs("Routing: the source does not tell whether it is adaptive; --routing chooses one\n",
		      stream);
}

/* Without a host's topology, which GPU has which port is an assumption. */
static void print_pinning(const struct nli_job *job, FILE *stream)
{
	uint32_t count = 0;

	for (uint32_t host = 0; job->ports.is_pinned && host < job->host_count; host++)
		count += !job->ports.hosts[host].has_gpus;
	if (count)
		fprintf(stream,
			"Assumed: no hwloc XML shows the GPUs of %s, so there the ranks take the rails in turn\n",
			nli_counted(count, "host").text);
}

void score_report_print(const struct workload *workload, const struct nli_scores *scores,
			size_t count, FILE *stream)
{
	const struct nli_job *job = &workload->job;
	const struct nli_score *first = &scores[0].own, *last = &scores[count - 1].own;

	fprintf(stream, "%s of %s%s on %s\n", workload->title.text,
		nli_counted(job->ranks, "rank").text,
		job->ports.is_pinned ? ", pinned to rails," : "", nli_fabric_name(job->fabric));
	if (count > 1)
		fprintf(stream, "  %-31s %10s %10s\n", "", "before", "after");
	for (size_t row = 0; row < ROWS; row++) {
		for (size_t i = 0; i < count; i++)
			print_cell(&scores[i].own, row, !i, stream);
		fputc('\n', stream);
	}
	print_shares(workload, scores, count, false, stream);
	if (job->has_other_routing)
		print_shares(workload, scores, count, true, stream);
	if (last->time > 0 && first->share > 0 && nli_exceeds(first->time, last->time))
		fprintf(stream,
			"%s most loaded cable drains in %.0f%% of the time that it took before.\n",
			job->is_routing_unknown ? "By the tables, the" : "The",
			100 * last->time / first->time);
	print_details(job->fabric, last, stream);
	print_pinning(job, stream);
	print_routing(job, stream);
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

static json_t *describe_shares(const struct nli_job *job, double own, double other)
{
	json_t *shares[] = { nli_job_lacks_routes(job) ? json_null() : json_real(own),
			     job->has_other_routing ? json_real(other) : json_null() };
	const struct nli_member members[] = {
		{ "tables", shares[job->is_adaptive] },
		{ "adaptive", shares[!job->is_adaptive] },
	};

	return NLI_JSON_OBJECT(members);
}

static json_t *describe_phases(const struct workload *workload, const struct nli_scores *scores)
{
	json_t *phases = json_array();

	for (unsigned i = 0; i < workload->traffic.phase_count; i++) {
		const struct nli_phase_score *own = &scores->own.phases[i];
		const struct nli_member members[] = {
			{ "name", json_string(workload->traffic.phases[i].name) },
			{ "flows", whole(own->flows) },
			{ "share", json_real(own->share) },
			{ "shares", describe_shares(&workload->job, own->share,
						    scores->other.phases[i].share) },
		};

		nli_json_push(&phases, NLI_JSON_OBJECT(members));
	}
	return phases;
}

json_t *score_report_describe(const struct workload *workload, const struct nli_scores *scores)
{
	const struct nli_score *score = &scores->own;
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
		{ "shares", describe_shares(&workload->job, score->share, scores->other.share) },
		{ "phases", describe_phases(workload, scores) },
	};

	return NLI_JSON_OBJECT(members);
}
