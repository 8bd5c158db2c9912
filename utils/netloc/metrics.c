/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc metrics */
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "netloc/model/lookup.h"
#include "netloc/util/context.h"
#include "utils/netloc/check-results.h"
#include "utils/netloc/output.h"
#include "utils/netloc/port-readings.h"

static const struct {
	const char *name, *help;
} counter_metrics[NLI_COUNTERS] = {
	[NLI_XMIT_DATA] = { "transmit_bytes", "PortXmitData, in bytes" },
	[NLI_RCV_DATA] = { "receive_bytes", "PortRcvData, in bytes" },
	[NLI_XMIT_PACKETS] = { "transmit_packets", "PortXmitPkts" },
	[NLI_RCV_PACKETS] = { "receive_packets", "PortRcvPkts" },
	[NLI_XMIT_WAIT] = { "transmit_wait", "PortXmitWait, in the port's own ticks" },
	[NLI_SYMBOL_ERRORS] = { NULL, "SymbolErrorCounter" },
	[NLI_LINK_RECOVERIES] = { NULL, "LinkErrorRecoveryCounter" },
	[NLI_LINK_DOWNS] = { NULL, "LinkDownedCounter" },
	[NLI_RCV_ERRORS] = { "receive_errors", "PortRcvErrors" },
	[NLI_RCV_REMOTE_PHYSICAL_ERRORS] = { "receive_remote_physical_errors",
					     "PortRcvRemotePhysicalErrors" },
	[NLI_RCV_SWITCH_RELAY_ERRORS] = { "receive_switch_relay_errors",
					  "PortRcvSwitchRelayErrors" },
	[NLI_XMIT_DISCARDS] = { "transmit_discards", "PortXmitDiscards" },
	[NLI_XMIT_CONSTRAINT_ERRORS] = { "transmit_constraint_errors", "PortXmitConstraintErrors" },
	[NLI_RCV_CONSTRAINT_ERRORS] = { "receive_constraint_errors", "PortRcvConstraintErrors" },
	[NLI_LINK_INTEGRITY_ERRORS] = { NULL, "LocalLinkIntegrityErrors" },
	[NLI_BUFFER_OVERRUNS] = { NULL, "ExcessiveBufferOverrunErrors" },
	[NLI_VL15_DROPPED] = { NULL, "VL15Dropped" },
};

/* A port without a link is no failure of the poll. */
static const char *const failure_names[NLI_POLL_STATUSES] = {
	[NLI_POLL_NO_LID] = "no-lid",
	[NLI_POLL_NO_ANSWER] = "no-answer",
	[NLI_POLL_OTHER_GUID] = "lid-changed",
	[NLI_POLL_BEHIND_SILENCE] = "switch-silent",
};

struct metrics {
	struct check_results results;
	NLI_ARRAY(struct port_readings) fabrics;
	bool polls;
	time_t now;
	uint64_t poll_ms;
};

static const char *metric_of(enum nli_counter counter)
{
	return counter_metrics[counter].name ? counter_metrics[counter].name
					     : nli_counter_names[counter];
}

/* The builder has made every text valid UTF-8 without control characters. */
static void put_label(FILE *stream, const char *name, const char *value)
{
	if (!*value)
		return;
	fprintf(stream, ",%s=\"", name);
	for (; *value; value++) {
		if (*value == '"' || *value == '\\')
			fputc('\\', stream);
		fputc(*value, stream);
	}
	fputc('"', stream);
}

static void put_help(FILE *stream, const char *name, const char *type, const char *help)
{
	fprintf(stream, "# HELP netloc_%s %s.\n# TYPE netloc_%s %s\n", name, help, name, type);
}

/* One port, while one metric of all ports is written. */
struct sample {
	FILE *stream;
	const char *metric;
	enum nli_counter counter;
	const struct port_readings *readings;
	const struct nli_cabling *cabling;
	uint32_t port;
	const struct nli_poll_result *result;
};

/* Further labels may follow. */
static void begin_sample(const struct sample *sample)
{
	const struct netloc_fabric *chips = &sample->readings->chips;
	const struct nli_port *port = nli_port(chips, sample->port);

	fprintf(sample->stream, "netloc_%s{guid=\"%s\",port=\"%u\"", sample->metric,
		nli_guid_hex(nli_node(chips, port->node)->guid).text, port->number);
}

static void put_value(const struct sample *sample, long double value)
{
	begin_sample(sample);
	fprintf(sample->stream, "} %.0Lf\n", value);
}

static void put_flag(const struct sample *sample, const char *label, const char *value)
{
	begin_sample(sample);
	put_label(sample->stream, label, value);
	fputs("} 1\n", sample->stream);
}

/* A chip has the name of its switch. */
static struct nli_expected_node node_at(const struct port_readings *readings, uint32_t port)
{
	const struct nli_node *chip =
		nli_node(&readings->chips, nli_port(&readings->chips, port)->node);
	struct nli_expected_node node =
		nli_expected_node_of(readings->fabric, nli_find_node(readings->fabric, chip->guid));

	node.guid = chip->guid;
	return node;
}

static void put_node(FILE *stream, const char *prefix, const struct nli_expected_node *node)
{
	put_label(stream, nli_label("%sname", prefix).text, nli_expected_label(node).text);
	put_label(stream, nli_label("%skind", prefix).text,
		  nli_enum_name(nli_kind_names, node->kind));
	if (node->kind == NLI_KIND_ADAPTER && !nli_is_unnamed_host(node->name))
		put_label(stream, nli_label("%shost", prefix).text, node->name);
}

static void put_info(const struct sample *sample)
{
	const struct port_readings *readings = sample->readings;
	const struct netloc_fabric *chips = &readings->chips;
	const struct nli_expected_cable *missing = readings->missing[sample->port];
	const struct nli_port *port = nli_port(chips, sample->port);
	struct nli_expected_node own = node_at(readings, sample->port), peer;
	unsigned number = nli_port(chips, port->peer)->number;

	if (missing) {
		struct nli_expected_end end =
			missing->ends[nli_end_port(sample->cabling, missing->ends[0]) ==
				      sample->port];

		peer = *nli_end_node(sample->cabling, end);
		number = end.number;
	} else {
		peer = node_at(readings, port->peer);
	}
	begin_sample(sample);
	put_label(sample->stream, "fabric", nli_fabric_name(readings->fabric));
	put_node(sample->stream, "", &own);
	put_label(sample->stream, "description",
		  nli_string(chips, nli_node(chips, port->node)->description));
	put_label(sample->stream, "peer_guid", nli_guid_hex(peer.guid).text);
	put_label(sample->stream, "peer_port", nli_decimal(number).text);
	put_node(sample->stream, "peer_", &peer);
	fputs("} 1\n", sample->stream);
}

static void put_state(const struct sample *sample)
{
	if (sample->result->state)
		put_value(sample, sample->result->state);
}

static void put_rate(const struct sample *sample)
{
	uint32_t mbps = nli_rate_mbps(sample->result->lanes, sample->result->speed);

	if (mbps || sample->result->state == NLI_STATE_DOWN)
		put_value(sample, mbps * 1e6L / 8);
}

static void put_counter(const struct sample *sample)
{
	const struct nli_counters *counters = &sample->result->counters;
	long double unit = sample->counter <= NLI_RCV_DATA ? NLI_BYTES_PER_WORD : 1;

	if (nli_has_counter(counters->known, sample->counter))
		put_value(sample, counters->values[sample->counter] * unit);
}

static void put_saturated(const struct sample *sample)
{
	const struct nli_counters *counters = &sample->result->counters;

	for (enum nli_counter i = 0; i < NLI_COUNTERS; i++)
		if (nli_has_counter(counters->known & counters->saturated, i))
			put_flag(sample, "counter", metric_of(i));
}

static const char *failure_of(const struct nli_poll_result *result)
{
	return result->status < NLI_POLL_STATUSES ? failure_names[result->status] : NULL;
}

static void put_failure(const struct sample *sample)
{
	if (failure_of(sample->result))
		put_flag(sample, "reason", failure_of(sample->result));
}

/* The samples of one metric must stand together. */
static void put_ports(const struct metrics *metrics, struct sample sample, const char *type,
		      const char *help, void (*put)(const struct sample *sample))
{
	put_help(sample.stream, sample.metric, type, help);
	for (size_t fabric = 0; fabric < metrics->fabrics.count; fabric++) {
		sample.readings = &metrics->fabrics.items[fabric];
		sample.cabling = metrics->results.checks.items[fabric].cabling;
		for (uint32_t i = 0; i < sample.readings->count; i++) {
			sample.port = sample.readings->ports[i];
			sample.result = &sample.readings->results[i];
			put(&sample);
		}
	}
}

static void put_all_ports(const struct metrics *metrics, FILE *stream)
{
	static const struct {
		const char *name, *help;
		void (*put)(const struct sample *sample);
	} gauges[] = {
		{ "port_info", "The names of a port and its peer, to join by guid and port",
		  put_info },
		{ "port_state", "1 Down, 2 Init, 3 Armed, 4 Active", put_state },
		{ "port_rate_bytes_per_second", "The data rate of the link, each way", put_rate },
		{ "port_saturated", "This counter has stopped at its highest value",
		  put_saturated },
		{ "port_poll_failed", "The poll could not read this port's counters", put_failure },
	};

	for (size_t i = 0; i < NLI_COUNT(gauges); i++)
		put_ports(metrics, (struct sample){ .stream = stream, .metric = gauges[i].name },
			  "gauge", gauges[i].help, gauges[i].put);
	for (enum nli_counter i = 0; i < NLI_COUNTERS; i++) {
		struct nli_label name = nli_label("port_%s_total", metric_of(i));

		put_ports(metrics, (struct sample){ stream, name.text, .counter = i }, "counter",
			  counter_metrics[i].help, put_counter);
	}
}

/* A fabric's name needs no escape. Further labels may follow. */
static void begin_fabric(FILE *stream, const char *metric, const struct netloc_fabric *fabric)
{
	fprintf(stream, "netloc_%s{fabric=\"%s\"", metric, nli_fabric_name(fabric));
}

/* A kind that was not checked has no series, since 0 would say that all is well. */
static void put_findings_of(const struct check_results *results, const struct nli_check *check,
			    FILE *stream)
{
	size_t counts[NLI_FINDING_KINDS][NLI_SEVERITY_ERROR + 1] = { 0 };

	NLI_EACH(finding, &results->findings)
		counts[(*finding)->kind][(*finding)->severity] += (*finding)->check == check;
	for (enum nli_finding_kind kind = 0; kind < NLI_FINDING_KINDS; kind++)
		for (int severity = 0; severity <= NLI_SEVERITY_ERROR; severity++) {
			if (!nli_check_has_judged(check, kind) && !counts[kind][severity])
				continue;
			begin_fabric(stream, "findings", check->fabric);
			fprintf(stream, ",kind=\"%s\",severity=\"%s\"} %zu\n",
				nli_check_defs[kind].name, nli_severity_names[severity],
				counts[kind][severity]);
		}
}

static void put_times(const struct metrics *metrics, const char *metric, const char *help,
		      bool is_age, FILE *stream)
{
	put_help(stream, metric, "gauge", help);
	NLI_EACH(readings, &metrics->fabrics) {
		int64_t time = nli_summary(readings->fabric)->time;

		if (!time)
			continue;
		begin_fabric(stream, metric, readings->fabric);
		fprintf(stream, "} %" PRId64 "\n", is_age ? metrics->now - time : time);
	}
}

static uint32_t count_failures(const struct port_readings *readings, const char *reason)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < readings->count; i++)
		count += failure_of(&readings->results[i]) &&
			 (!reason || failure_of(&readings->results[i]) == reason);
	return count;
}

static void put_poll(const struct metrics *metrics, FILE *stream)
{
	put_help(stream, "poll_success", "gauge", "Whether the fabric could be polled at all");
	NLI_EACH(readings, &metrics->fabrics) {
		begin_fabric(stream, "poll_success", readings->fabric);
		fprintf(stream, "} %d\n", readings->is_polled);
	}
	put_help(stream, "poll_failures", "gauge", "Ports whose counters could not be read");
	NLI_EACH(readings, &metrics->fabrics)
		for (int status = 0; readings->is_polled && status < NLI_POLL_STATUSES; status++) {
			if (!failure_names[status])
				continue;
			begin_fabric(stream, "poll_failures", readings->fabric);
			fprintf(stream, ",reason=\"%s\"} %u\n", failure_names[status],
				count_failures(readings, failure_names[status]));
		}
	put_help(stream, "poll_duration_seconds", "gauge", "How long the poll took");
	fprintf(stream, "netloc_poll_duration_seconds %" PRIu64 ".%03u\n", metrics->poll_ms / 1000,
		(unsigned)(metrics->poll_ms % 1000));
	put_help(stream, "poll_timestamp_seconds", "gauge", "When the poll ended");
	fprintf(stream, "netloc_poll_timestamp_seconds %" PRId64 "\n", (int64_t)metrics->now);
}

static int write_metrics(const void *arg, FILE *stream, struct netloc_error *err)
{
	const struct metrics *metrics = arg;

	(void)err;
	put_times(metrics, "snapshot_timestamp_seconds", "When the fabric was gathered", false,
		  stream);
	put_times(metrics, "snapshot_age_seconds", "How long ago that was when this was written",
		  true, stream);
	put_help(stream, "findings", "gauge", "What 'netloc check' finds in the snapshot");
	NLI_EACH(check, &metrics->results.checks)
		put_findings_of(&metrics->results, check, stream);
	if (metrics->polls)
		put_poll(metrics, stream);
	put_all_ports(metrics, stream);
	return 0;
}

static enum status read_ports(struct metrics *metrics, const struct cli *cli)
{
	const struct netloc_snapshot *snapshot = &cli->source.snapshot;
	struct port_readings *all = NLI_EXTEND(&metrics->fabrics, snapshot->fabrics.count);
	uint64_t started_ms = nli_monotonic_ms();

	for (size_t i = 0; i < snapshot->fabrics.count; i++)
		if (!all || port_readings_init(&all[i], snapshot, snapshot->fabrics.items[i],
					       metrics->results.checks.items[i].cabling) < 0)
			return cli_fail("out of memory");
	metrics->polls = !cli->open_options.sources.count && !cli->source.is_live;
	if (metrics->polls)
		port_readings_poll(all, snapshot->fabrics.count, cli);
	metrics->poll_ms = nli_monotonic_ms() - started_ms;
	metrics->now = time(NULL);
	return STATUS_OK;
}

/* Findings are for Prometheus to judge. The status tells only how the poll went. */
static enum status judge_poll(const struct metrics *metrics, const struct cli *cli)
{
	uint32_t failures = 0, polled = 0;

	if (!metrics->polls)
		return STATUS_OK;
	NLI_EACH(readings, &metrics->fabrics) {
		failures += count_failures(readings, NULL);
		polled += readings->is_polled;
	}
	if (failures)
		nli_log(&cli->ctx, NLI_LOG_WARNING,
			"the counters of %s could not be read; netloc_port_poll_failed has the reasons",
			nli_counted(failures, "port").text);
	if (!polled)
		return STATUS_FAILED;
	return failures || polled < metrics->fabrics.count ? STATUS_FINDINGS : STATUS_OK;
}

static enum status run(struct cli *cli)
{
	struct metrics metrics = { .results.sources.prefers_latest = true };
	enum status status = STATUS_FAILED;

	cli->reports_gaps = true;
	if (!check_results_prepare(&metrics.results, cli) && !cli_open(cli) &&
	    !check_results_run(&metrics.results, cli) && !read_ports(&metrics, cli) &&
	    !output_write(cli, write_metrics, &metrics))
		status = judge_poll(&metrics, cli);
	NLI_EACH(readings, &metrics.fabrics)
		port_readings_release(readings);
	free(metrics.fabrics.items);
	check_results_release(&metrics.results);
	return status;
}

const struct command command_metrics = {
	.name = "metrics",
	.operands = "",
	.summary = "Print each port's counters and link, and the findings, for Prometheus",
	.flag_groups = FLAGS_INPUT | FLAGS_OUTPUT | FLAGS_SCAN | FLAGS_CHECK,
	.run = run,
	.details =
		"Without -i it polls the ports that the system's snapshot knows, which needs the privileges of\n"
		"a scan. With -i it prints what is stored. -o replaces the file in one step. The status is 1 if\n"
		"some ports could not be read, whatever the findings are.",
	.examples = "  sudo netloc metrics -o netloc.prom\n"
		    "  netloc metrics -i /var/lib/netloc\n",
};
