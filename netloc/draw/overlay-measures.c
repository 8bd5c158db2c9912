/* SPDX-License-Identifier: BSD-3-Clause */
/* The overlays that colour each cable by a number: its rate, a job's load, a counter. */
#include <math.h>

#include "netloc/draw/overlay.h"

#define GRADES (NLI_COLOURS - NLI_COLOUR_HEAT)
#define MANY_ERRORS 1000

struct rate {
	uint8_t lanes, speed;
	uint32_t cables;
};

static int compare_rates(const void *a, const void *b)
{
	const struct rate *x = a, *y = b;
	int order = NLI_ORDER(nli_rate_mbps(y->lanes, y->speed), nli_rate_mbps(x->lanes, x->speed));

	return order ? order : NLI_ORDER(y->lanes << 8 | y->speed, x->lanes << 8 | x->speed);
}

/* Its position, which is `count` for a new one. */
static size_t find_rate(const struct rate *rates, size_t count, const struct nli_port *port)
{
	size_t i = 0;

	while (i < count && (rates[i].lanes != port->lanes || rates[i].speed != port->speed))
		i++;
	return i;
}

/* The commonest rate has the plainest colour, and the slowest matters most. */
void nli_overlay_rates(struct nli_overlay *overlay)
{
	const struct netloc_fabric *fabric = overlay->scene->fabric;
	uint32_t ports = nli_port_count(fabric);
	struct rate rates[NLI_KEYS_MAX] = { 0 };
	size_t count = 0, commonest = 0;

	overlay->name = "rate";
	overlay->title = "Link rate";
	for (uint32_t port = 0; port < ports; port++) {
		const struct nli_port *rated = nli_cable_rate(fabric, port);
		size_t i = find_rate(rates, count, rated);

		if (!nli_cable_is_drawn(overlay->scene, port) || i + 1 == NLI_KEYS_MAX)
			continue;
		rates[i] = (struct rate){ rated->lanes, rated->speed, rates[i].cables + 1 };
		count += i == count;
	}
	nli_sort(rates, count, sizeof(*rates), compare_rates);
	for (size_t i = 0; i < count; i++)
		commonest = rates[i].cables > rates[commonest].cables ? i : commonest;
	for (size_t i = 0; i < count; i++) {
		struct nli_word name = nli_rate_name(rates[i].lanes, rates[i].speed);
		enum nli_colour_name other = 1 + (i - (i > commonest)) % (NLI_COLOUR_HEAT - 1);

		nli_overlay_add_key(overlay, i == commonest ? NLI_COLOUR_BLUE : other, "%s: %s",
				    *name.text ? name.text : "unknown",
				    nli_counted(rates[i].cables, "cable").text);
	}
	for (uint32_t port = 0; port < ports; port++)
		if (nli_cable_is_drawn(overlay->scene, port)) {
			size_t key = find_rate(rates, count, nli_cable_rate(fabric, port)) + 1;

			nli_overlay_mark_cable(overlay, port, (unsigned)NLI_MIN(key, count));
		}
}

static void add_grades(struct nli_overlay *overlay)
{
	overlay->is_graded = true;
	for (unsigned i = 0; i < GRADES; i++)
		nli_overlay_add_key(overlay, NLI_COLOUR_HEAT + i, "%u to %u%% of the busiest",
				    100 * i / GRADES, 100 * (i + 1) / GRADES);
}

static void grade(struct nli_overlay *overlay, uint32_t port, double part)
{
	if (part > 0)
		nli_overlay_mark_cable(overlay, port,
				       (unsigned)fmin(fmax(ceil(GRADES * part - 1e-6), 1), GRADES));
}

static double drain_time(const struct netloc_fabric *fabric, const struct nli_load *loads,
			 uint32_t port)
{
	return loads[port].volume / NLI_MAX(nli_cable_mbps(fabric, port), 1);
}

void nli_overlay_load(struct nli_overlay *overlay, const struct nli_job *job, const char *pattern,
		      const char *phase, const struct nli_score *score,
		      const struct nli_load *loads)
{
	const struct netloc_fabric *fabric = job->fabric;
	struct netloc_error *summary = &overlay->summary;
	unsigned of_job;

	overlay->name = "load";
	overlay->title = "Job's load";
	add_grades(overlay);
	of_job = nli_overlay_add_key(overlay, NLI_COLOUR_GREEN, "host of the job");
	for (uint32_t rank = 0; rank < job->ranks; rank++)
		nli_overlay_mark_box(
			overlay,
			nli_port_box(
				overlay->scene,
				nli_host_port(fabric, job->fabric_hosts[job->host_of[rank]], 0)),
			of_job);
	nli_error_set(summary, "%s of %s on %s: %.0f%% of full bandwidth%s%s, by a static model.",
		      pattern, nli_counted(job->ranks, "rank").text,
		      nli_counted(score->hosts, "host").text, 100 * score->share,
		      *phase ? " in its worst phase, " : "", phase);
	if (job->is_adaptive)
		nli_error_set(summary, "%s Adaptive routing spreads flows over %s.", summary->text,
			      nli_adaptive_basis(fabric));
	if (score->totals.broken.flows > 0)
		nli_error_set(summary, "%s %.0f flows do not arrive.", summary->text,
			      score->totals.broken.flows);
	if (score->totals.estimated.flows > 0)
		nli_error_set(summary,
			      "%s For lack of tables, flows are spread over shortest paths.",
			      summary->text);
	if (score->busiest == NLI_NONE)
		return;
	nli_error_set(summary, "%s The busiest cable, %s to %s, carries %s.", summary->text,
		      nli_port_label(fabric, score->busiest).text,
		      nli_port_label(fabric, nli_port(fabric, score->busiest)->peer).text,
		      nli_counted((uint64_t)llround(score->busiest_load.flows), "flow").text);
	NLI_EACH_FABRIC_PORT(fabric, port)
		grade(overlay, port,
		      drain_time(fabric, loads, port) / drain_time(fabric, loads, score->busiest));
}

void nli_overlay_errors(struct nli_overlay *overlay)
{
	const struct netloc_fabric *fabric = overlay->scene->fabric;
	const struct nli_counters *all = nli_items(fabric, NLI_SECTION_COUNTERS);
	uint32_t faulty = 0;

	overlay->name = "errors";
	overlay->title = "Counters: errors";
	nli_overlay_add_key(overlay, NLI_COLOUR_SKY, "under 10 errors");
	nli_overlay_add_key(overlay, NLI_COLOUR_ORANGE, "10 or more");
	nli_overlay_add_key(overlay, NLI_COLOUR_RED, "1,000 or more, or at the counter's limit");
	for (uint32_t i = 0; i < nli_count(fabric, NLI_SECTION_COUNTERS); i++) {
		uint64_t most = 0;
		unsigned key;

		for (enum nli_counter counter = 0; counter < NLI_COUNTERS; counter++) {
			bool is_saturated = nli_has_counter(all[i].saturated, counter);

			if (nli_is_error(counter))
				most = NLI_MAX(most,
					       is_saturated ? MANY_ERRORS : all[i].values[counter]);
		}
		key = (most > 0) + (most > NLI_ERRORS_TOLERATED) + (most >= MANY_ERRORS);
		faulty += most > 0;
		nli_overlay_mark_cable(overlay, all[i].port, key);
		nli_overlay_mark_box(overlay, nli_port_box(overlay->scene, all[i].port), key);
	}
	nli_error_set(&overlay->summary, "Errors on %u of %s, by each port's worst counter.",
		      faulty, nli_counted(nli_count(fabric, NLI_SECTION_COUNTERS), "port").text);
}

void nli_overlay_counter(struct nli_overlay *overlay, enum nli_counter counter)
{
	const struct netloc_fabric *fabric = overlay->scene->fabric;
	const struct nli_counters *all = nli_items(fabric, NLI_SECTION_COUNTERS), *busiest = all;
	const struct nli_counters *end = all + nli_count(fabric, NLI_SECTION_COUNTERS);
	bool is_data = counter == NLI_XMIT_DATA;

	overlay->name = is_data ? "traffic" : "waits";
	overlay->title = is_data ? "Counters: traffic" : "Counters: waits";
	add_grades(overlay);
	for (const struct nli_counters *port = all; port < end; port++)
		busiest = port->values[counter] > busiest->values[counter] ? port : busiest;
	nli_error_set(&overlay->summary, "No port has %s.", is_data ? "sent data" : "had to wait");
	if (all == end || !busiest->values[counter])
		return;
	nli_error_set(
		&overlay->summary, "The busiest port, %s, has %s %.4g %s since its last reset.",
		nli_port_label(fabric, busiest->port).text, is_data ? "sent" : "waited",
		(double)busiest->values[counter] * (is_data ? 4 : 1), is_data ? "bytes" : "ticks");
	for (const struct nli_counters *port = all; port < end; port++)
		grade(overlay, port->port,
		      (double)port->values[counter] / (double)busiest->values[counter]);
}
