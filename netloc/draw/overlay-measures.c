/* SPDX-License-Identifier: BSD-3-Clause */
/* The overlays that colour each cable by a number: its rate, a job's load, a counter. */
#include <math.h>
#include <stdlib.h>

#include "netloc/draw/overlay.h"
#include "netloc/model/lookup.h"

#define GRADES (NLI_COLOURS - NLI_COLOUR_HEAT)
#define MANY_ERRORS 1000

#define WORST_LISTED 50

/* The ports with the highest values, from the highest; of equals, the first. */
struct ranking {
	struct {
		uint32_t port;
		double value;
	} items[WORST_LISTED];
	size_t count, all;
};

static void rank(struct ranking *ranking, uint32_t port, double value)
{
	size_t at = ranking->count;

	if (value <= 0)
		return;
	ranking->all++;
	ranking->count += ranking->count < WORST_LISTED;
	for (; at && ranking->items[at - 1].value < value; at--)
		if (at < WORST_LISTED)
			ranking->items[at] = ranking->items[at - 1];
	if (at < WORST_LISTED) {
		ranking->items[at].port = port;
		ranking->items[at].value = value;
	}
}

/* What a port has, as the heading of its line. */
typedef struct nli_label heading_fn(const struct netloc_fabric *fabric, uint32_t port, double value,
				    const void *arg);

/* The cables are marked already. */
static void list_worst(struct nli_overlay *overlay, const struct ranking *ranking,
		       heading_fn *heading, const void *arg)
{
	const struct netloc_fabric *fabric = overlay->scene->fabric;

	overlay->is_ranked = true;
	NLI_EACH(item, ranking) {
		uint32_t peer = nli_port(fabric, item->port)->peer;
		struct nli_annotation *annotation = nli_overlay_annotate(
			overlay, NLI_MAX(overlay->of_ports[item->port], 1),
			heading(fabric, item->port, item->value, arg).text,
			nli_path("%s%s%s", nli_port_label(fabric, item->port).text,
				 peer == NLI_NONE ? "" : " to ",
				 peer == NLI_NONE ? "" : nli_port_label(fabric, peer).text)
				.text);

		if (annotation && !nli_annotation_add_cable(overlay, annotation, item->port) &&
		    nli_port_box(overlay->scene, item->port) != NLI_NONE)
			overlay->failed |= NLI_PUSH(&annotation->boxes,
						    nli_port_box(overlay->scene, item->port)) < 0;
	}
	if (ranking->all > ranking->count)
		nli_error_set(&overlay->summary, "%s The list has the worst %zu.",
			      overlay->summary.text, ranking->count);
}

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

static struct nli_label head_rate(const struct netloc_fabric *fabric, uint32_t port, double value,
				  const void *arg)
{
	(void)value;
	(void)arg;
	return nli_label("%s, %.4g Gb/s", nli_cable_rate_name(fabric, port).text,
			 nli_cable_mbps(fabric, port) / 1000.0);
}

static void list_slowest(struct nli_overlay *overlay, const struct rate *commonest)
{
	const struct netloc_fabric *fabric = overlay->scene->fabric;
	double usual = nli_rate_mbps(commonest->lanes, commonest->speed);
	struct ranking ranking = { 0 };

	NLI_EACH_FABRIC_PORT(fabric, port)
		if (nli_cable_is_drawn(overlay->scene, port) && nli_cable_mbps(fabric, port))
			rank(&ranking, port, usual - nli_cable_mbps(fabric, port));
	if (usual > 0)
		nli_error_set(&overlay->summary, "The commonest rate is %s. Slower than that: %s.",
			      nli_rate_name(commonest->lanes, commonest->speed).text,
			      nli_counted_in_groups(ranking.all, "cable").text);
	list_worst(overlay, &ranking, head_rate, NULL);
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
				    nli_counted_in_groups(rates[i].cables, "cable").text);
	}
	for (uint32_t port = 0; port < ports; port++)
		if (nli_cable_is_drawn(overlay->scene, port)) {
			size_t key = find_rate(rates, count, nli_cable_rate(fabric, port)) + 1;

			nli_overlay_mark_cable(overlay, port, (unsigned)NLI_MIN(key, count));
		}
	list_slowest(overlay, &rates[commonest]);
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

static struct nli_label head_load(const struct netloc_fabric *fabric, uint32_t port, double part,
				  const void *loads)
{
	double flows = ((const struct nli_load *)loads)[port].flows;

	(void)fabric;
	return nli_label("%.0f%% of the busiest, %.100s", 100 * part,
			 nli_counted_in_groups((uint64_t)llround(flows), "flow").text);
}

void nli_overlay_load(struct nli_overlay *overlay, const struct nli_job *job, const char *pattern,
		      const char *phase, const struct nli_score *score,
		      const struct nli_load *loads)
{
	const struct netloc_fabric *fabric = job->fabric;
	struct netloc_error *summary = &overlay->summary;
	struct ranking ranking = { 0 };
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
		      pattern, nli_counted_in_groups(job->ranks, "rank").text,
		      nli_counted_in_groups(score->hosts, "host").text, 100 * score->share,
		      *phase ? " in its worst phase, " : "", phase);
	if (job->ports.is_pinned)
		nli_error_set(summary, "%s Each rank is pinned to its own rail.", summary->text);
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
	nli_error_set(
		summary, "%s The busiest cable, %s to %s, carries %s.", summary->text,
		nli_port_label(fabric, score->busiest).text,
		nli_port_label(fabric, nli_port(fabric, score->busiest)->peer).text,
		nli_counted_in_groups((uint64_t)llround(score->busiest_load.flows), "flow").text);
	NLI_EACH_FABRIC_PORT(fabric, port) {
		double part =
			drain_time(fabric, loads, port) / drain_time(fabric, loads, score->busiest);

		grade(overlay, port, part);
		rank(&ranking, port, part);
	}
	list_worst(overlay, &ranking, head_load, loads);
}

/* A counter that has stopped may stand for any number. */
static double count_errors(const struct nli_counters *counters, enum nli_counter counter)
{
	double value = nli_is_error(counter) ? (double)counters->values[counter] : 0;

	if (nli_is_error(counter) && nli_has_counter(counters->saturated, counter))
		return fmax(value, UINT16_MAX);
	return value;
}

static enum nli_counter worst_counter(const struct nli_counters *counters)
{
	enum nli_counter worst = NLI_SYMBOL_ERRORS;

	for (enum nli_counter counter = 0; counter < NLI_COUNTERS; counter++)
		if (count_errors(counters, counter) > count_errors(counters, worst))
			worst = counter;
	return worst;
}

static struct nli_label head_errors(const struct netloc_fabric *fabric, uint32_t port, double value,
				    const void *arg)
{
	const struct nli_counters *counters = nli_find_counters(fabric, port);
	enum nli_counter worst = worst_counter(counters);

	(void)value;
	(void)arg;
	return nli_label("%.40s %s%s", nli_in_groups(counters->values[worst]).text,
			 nli_counter_names[worst],
			 nli_has_counter(counters->saturated, worst) ? ", saturated" : "");
}

void nli_overlay_errors(struct nli_overlay *overlay)
{
	const struct netloc_fabric *fabric = overlay->scene->fabric;
	const struct nli_counters *all = nli_items(fabric, NLI_SECTION_COUNTERS);
	struct ranking ranking = { 0 };

	overlay->name = "errors";
	overlay->title = "Counters: errors";
	nli_overlay_add_key(overlay, NLI_COLOUR_SKY, "under 10 errors");
	nli_overlay_add_key(overlay, NLI_COLOUR_ORANGE, "10 or more");
	nli_overlay_add_key(overlay, NLI_COLOUR_RED, "1,000 or more, or at the counter's limit");
	for (uint32_t i = 0; i < nli_count(fabric, NLI_SECTION_COUNTERS); i++) {
		double most = count_errors(&all[i], worst_counter(&all[i]));
		unsigned key = (most > 0) + (most > NLI_ERRORS_TOLERATED) + (most >= MANY_ERRORS);

		rank(&ranking, all[i].port, most);
		nli_overlay_mark_cable(overlay, all[i].port, key);
		nli_overlay_mark_box(overlay, nli_port_box(overlay->scene, all[i].port), key);
	}
	nli_error_set(&overlay->summary, "Errors on %s of %s, by each port's worst counter.",
		      nli_in_groups(ranking.all).text,
		      nli_counted_in_groups(nli_count(fabric, NLI_SECTION_COUNTERS), "port").text);
	list_worst(overlay, &ranking, head_errors, NULL);
}

static struct nli_label head_counter(const struct netloc_fabric *fabric, uint32_t port,
				     double value, const void *counter)
{
	static const char *const units[] = { "bytes", "kB", "MB", "GB", "TB", "PB", "EB" };
	size_t unit = 0;

	if (*(const enum nli_counter *)counter == NLI_XMIT_WAIT)
		return nli_counted_in_groups(nli_find_counters(fabric, port)->values[NLI_XMIT_WAIT],
					     "tick");
	for (value *= NLI_BYTES_PER_WORD; value >= 999.5; unit++)
		value /= 1000;
	return nli_label("%.3g %s", value, units[unit]);
}

void nli_overlay_counter(struct nli_overlay *overlay, enum nli_counter counter)
{
	const struct netloc_fabric *fabric = overlay->scene->fabric;
	const struct nli_counters *all = nli_items(fabric, NLI_SECTION_COUNTERS), *busiest = all;
	const struct nli_counters *end = all + nli_count(fabric, NLI_SECTION_COUNTERS);
	bool is_data = counter == NLI_XMIT_DATA;
	struct ranking ranking = { 0 };

	overlay->name = is_data ? "traffic" : "waits";
	overlay->title = is_data ? "Counters: traffic" : "Counters: waits";
	add_grades(overlay);
	for (const struct nli_counters *port = all; port < end; port++)
		busiest = port->values[counter] > busiest->values[counter] ? port : busiest;
	nli_error_set(&overlay->summary, "No port has %s.", is_data ? "sent data" : "had to wait");
	if (all == end || !busiest->values[counter])
		return;
	nli_error_set(&overlay->summary, "What each port has %s since its last reset.",
		      is_data ? "sent" : "waited to send");
	for (const struct nli_counters *port = all; port < end; port++) {
		grade(overlay, port->port,
		      (double)port->values[counter] / (double)busiest->values[counter]);
		rank(&ranking, port->port, (double)port->values[counter]);
	}
	list_worst(overlay, &ranking, head_counter, &counter);
}
