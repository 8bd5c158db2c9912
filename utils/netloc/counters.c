/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc counters */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/model/lookup.h"
#include "netloc/util/context.h"
#include "utils/netloc/table.h"

#define USUAL "xmit_bytes,rcv_bytes,xmit_wait,symbol_errors,link_downs,rcv_errors,xmit_discards"
/* The rows after the tiers': switches in none, and what is no switch. */
#define UNTIERED_ROW NLI_NO_TIER
#define END_NODES_ROW (NLI_NO_TIER + 1)

enum grouping { BY_PORT, BY_HOST, BY_SWITCH, BY_TIER };
static const char *const groupings[] = { "port", "host", "switch", "tier", NULL };

struct report {
	const struct cli *cli;
	enum grouping grouping;
	json_t *rows;
	size_t unanswered;
};

/* Counters, summed over ports. All zero is empty. */
struct sums {
	uint32_t ports;
	uint32_t unanswered; /* they are in no sum, so each sum is then a lower bound */
	uint32_t known; /* a bit for each counter that any port has, like the next */
	uint32_t saturated;
	bool is_rate;
	uint64_t totals[NLI_COUNTERS];
	double per_s[NLI_COUNTERS];
};

static void add_counters(struct sums *sums, const struct nli_counters *counters)
{
	sums->ports++;
	sums->unanswered += !counters->known;
	sums->known |= counters->known;
	sums->saturated |= counters->saturated;
	sums->is_rate |= counters->interval_ms > 0;
	for (enum nli_counter i = 0; i < NLI_COUNTERS; i++) {
		if (__builtin_add_overflow(sums->totals[i], counters->values[i],
					   &sums->totals[i])) {
			sums->totals[i] = UINT64_MAX;
			sums->saturated |= 1U << i;
		}
		if (counters->interval_ms)
			sums->per_s[i] +=
				(double)counters->values[i] * 1000 / counters->interval_ms;
	}
}

static json_t *describe_value(const struct report *report, const struct sums *sums,
			      enum nli_counter counter, unsigned scale)
{
	double value =
		scale * (sums->is_rate ? sums->per_s[counter] : (double)sums->totals[counter]);
	bool is_exact = !sums->is_rate && sums->totals[counter] <= (uint64_t)INT64_MAX / scale;

	if (!nli_has_counter(sums->known, counter))
		return report->cli->json || sums->known ? json_null() : json_string("no-answer");
	if (!report->cli->json && nli_has_counter(sums->saturated, counter))
		return json_string("saturated");
	if (is_exact)
		return json_integer((json_int_t)sums->totals[counter] * scale);
	return json_real(value);
}

static void add_row(struct report *report, const struct netloc_fabric *fabric, json_t *row,
		    const struct sums *sums)
{
	json_t *saturated = json_array();

	for (enum nli_counter i = 0; i < NLI_COUNTERS; i++)
		if (nli_has_counter(sums->saturated, i))
			nli_json_push(&saturated, json_string(nli_counter_names[i]));

	const struct nli_member members[] = {
		{ "fabric", json_string(nli_fabric_name(fabric)) },
		{ "ports", json_integer(sums->ports) },
		{ "unanswered", json_integer(sums->unanswered) },
		{ "saturated", saturated },
		{ "xmit_bytes", describe_value(report, sums, NLI_XMIT_DATA, NLI_BYTES_PER_WORD) },
		{ "rcv_bytes", describe_value(report, sums, NLI_RCV_DATA, NLI_BYTES_PER_WORD) },
	};

	row = nli_json_join(row, NLI_JSON_OBJECT(members));
	for (enum nli_counter i = 0; i < NLI_COUNTERS; i++)
		nli_json_set(&row, nli_counter_names[i], describe_value(report, sums, i, 1));
	nli_json_push(&report->rows, row);
}

static void add_port_row(struct report *report, const struct netloc_fabric *fabric, uint32_t port,
			 const struct nli_counters *counters)
{
	uint32_t peer = nli_port(fabric, port)->peer;
	json_t *row = nli_json_end(fabric, port);
	struct sums sums = { 0 };

	nli_json_set(&row, "peer", peer == NLI_NONE ? json_null() : nli_json_end(fabric, peer));
	add_counters(&sums, counters);
	add_row(report, fabric, row, &sums);
}

/* The row that a node counts in, given its position in name order; or NLI_NONE. */
static uint32_t find_group(enum grouping grouping, const struct nli_node *node, uint32_t position)
{
	if (grouping == BY_HOST)
		return node->host;
	if (node->kind != NLI_KIND_SWITCH)
		return grouping == BY_TIER ? END_NODES_ROW : NLI_NONE;
	return grouping == BY_TIER ? node->tier : position;
}

static json_t *name_group(enum grouping grouping, const struct netloc_fabric *fabric,
			  uint32_t group)
{
	if (grouping == BY_HOST)
		return json_string(nli_host_name(fabric, group));
	if (grouping == BY_SWITCH)
		return json_string(nli_node_name(fabric, nli_node_by_name(fabric, group)));
	if (group < UNTIERED_ROW)
		return json_sprintf("tier%" PRIu32, group);
	return json_string(group == UNTIERED_ROW ? "switches" : "adapters");
}

static int add_fabric(struct report *report, const struct netloc_fabric *fabric)
{
	uint32_t nodes = nli_node_count(fabric), groups = NLI_MAX(nodes, END_NODES_ROW + 1);
	struct sums *of_groups = NLI_NEW(struct sums, groups);

	if (!of_groups)
		return -ENOMEM;
	for (uint32_t i = 0; i < nodes; i++) {
		const struct nli_node *node = nli_node(fabric, nli_node_by_name(fabric, i));
		uint32_t group = find_group(report->grouping, node, i);

		for (unsigned number = 1; number <= node->last_port; number++) {
			const struct nli_counters *counters =
				nli_find_counters(fabric, nli_node_port(node, number));

			if (!counters)
				continue;
			report->unanswered += !counters->known;
			if (report->grouping == BY_PORT)
				add_port_row(report, fabric, counters->port, counters);
			else if (group != NLI_NONE)
				add_counters(&of_groups[group], counters);
		}
	}
	for (uint32_t group = 0; group < groups; group++)
		if (of_groups[group].ports)
			add_row(report, fabric,
				json_pack("{so}", "name",
					  name_group(report->grouping, fabric, group)),
				&of_groups[group]);
	free(of_groups);
	return 0;
}

static enum status print_report(const struct report *report)
{
	bool by_port = report->grouping == BY_PORT;
	struct nli_path known =
		nli_path("name,%sfabric,ports,unanswered,saturated,xmit_bytes,rcv_bytes",
			 by_port ? "port,guid,peer.name,peer.port,peer.guid," : "");

	for (enum nli_counter i = 0; i < NLI_COUNTERS; i++)
		known = nli_path("%s,%s", known.text, nli_counter_names[i]);
	return table_print(report->cli, report->rows, known.text,
			   nli_path("name,%s," USUAL "%s",
				    by_port ? "port,peer.name" : "ports,unanswered",
				    report->cli->source.snapshot.fabrics.count > 1 ? ",fabric" : "")
				   .text);
}

static enum status prepare(struct cli *cli)
{
	struct nli_texts *sources = &cli->open_options.sources;
	char *end = NULL;
	double seconds = cli->interval ? strtod(cli->interval, &end) : 0;

	if (cli->interval && (*end || !(seconds >= 0.1 && seconds <= NLI_INTERVAL_MAX_S)))
		return cli_fail("--interval takes 0.1 to %d seconds, not '%s'", NLI_INTERVAL_MAX_S,
				cli->interval);
	if (!sources->count && cli_add_source(cli, NLI_SOURCE_LIVE))
		return STATUS_FAILED;
	for (size_t i = 0; i < sources->count && cli->interval; i++)
		if (strcmp(sources->items[i], NLI_SOURCE_LIVE) != 0)
			return cli_fail("--interval needs the live fabric; leave out -i");
	cli->open_options.scan.interval_ms = (uint32_t)(seconds * 1000);
	cli->open_options.scan.counters = cli->open_options.scan.no_tables = true;
	return cli_open(cli);
}

static enum status run(struct cli *cli)
{
	int grouping = cli->grouping ? nli_choice_find(groupings, cli->grouping) : BY_PORT;
	const struct netloc_snapshot *snapshot = &cli->source.snapshot;
	struct report report = { .cli = cli, .grouping = (enum grouping)grouping };
	size_t count = 0;

	if (grouping < 0)
		return cli_fail("--by takes port, host, switch or tier, not '%s'", cli->grouping);
	if (prepare(cli))
		return STATUS_FAILED;
	NLI_EACH(fabric, &snapshot->fabrics)
		count += nli_count(*fabric, NLI_SECTION_COUNTERS);
	if (!count)
		return cli_fail(
			"the source has no counters; leave out -i to read them now, or store "
			"them with 'netloc gather --counters'");
	report.rows = json_array();
	NLI_EACH(fabric, &snapshot->fabrics)
		if (add_fabric(&report, *fabric) < 0) {
			json_decref(report.rows);
			return cli_fail("out of memory");
		}
	if (print_report(&report))
		return STATUS_FAILED;
	if (report.unanswered)
		nli_log(&cli->ctx, NLI_LOG_WARNING, "%s did not answer",
			nli_counted(report.unanswered, "port").text);
	return report.unanswered ? STATUS_FINDINGS : STATUS_OK;
}

const struct command command_counters = {
	.name = "counters",
	.operands = "",
	.summary = "Read the ports' traffic and error counters",
	.flag_groups = FLAGS_INPUT | FLAGS_SCAN | FLAGS_COUNTERS | FLAGS_JSON | FLAGS_COLUMNS,
	.run = run,
	.details = "Without -i it reads the live fabric. Counters are never reset.\n"
		   "'--columns all' shows every counter.",
	.examples = "  sudo netloc counters --by tier --interval 1\n"
		    "  sudo netloc gather --counters\n"
		    "  netloc counters -i /var/lib/netloc --by switch\n",
};
