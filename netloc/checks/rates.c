/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * slow-link. A cable's siblings join the same two models of hardware at the same tiers, so an old
 * adapter on a new switch is compared with its like. Those on the same switch count first.
 */
#include <stdlib.h>
#include <string.h>

#include "netloc/checks/finding.h"
#include "netloc/model/planes.h"

/* So many slower cables side by side are taken for a choice, and not for as many faults. */
#define INTENDED_MIN 4
#define WIDTHS 32
#define RATES (16 * WIDTHS)

struct cable {
	uint64_t class;
	uint32_t switch_node; /* the switch at which it has its nearest siblings */
	uint32_t port; /* its end nearer the hosts */
	uint32_t rate; /* from pack_rate() */
};

struct search {
	struct nli_check *check;
	struct cable *cables;
	size_t count;
	uint32_t *rates; /* scratch, per cable */
	uint32_t *best_of_model; /* per device id */
	struct nli_finding *intended[RATES]; /* the class's, for each rate that looks intended */
};

/* Higher is faster. The low bits tell rates apart. */
static uint32_t pack_rate(unsigned lanes, unsigned speed)
{
	return nli_rate_mbps(lanes, speed) * RATES + speed * WIDTHS + lanes;
}

static unsigned lanes_of(uint32_t rate)
{
	return rate % WIDTHS;
}

static unsigned speed_of(uint32_t rate)
{
	return rate % RATES / WIDTHS;
}

static struct nli_word rate_name(uint32_t rate)
{
	return nli_rate_name(lanes_of(rate), speed_of(rate));
}

/* The data rate or, where the source gives no speed, the lanes. */
static uint32_t capacity(uint32_t rate)
{
	return rate / RATES ? rate / RATES : lanes_of(rate);
}

static uint64_t role(const struct nli_node *node)
{
	return (uint64_t)node->device_id << 12 | (uint64_t)node->kind << 8 | node->tier;
}

static void collect(struct search *search, uint32_t port)
{
	const struct netloc_fabric *fabric = search->check->fabric;
	const struct nli_port *rated = nli_cable_rate(fabric, port);
	uint32_t near = nli_port(fabric, port)->node, far = nli_peer_node(fabric, port);
	const struct nli_node *ends[] = { nli_node(fabric, near), nli_node(fabric, far) };
	/* A plane that is down has a finding of its own. */
	uint32_t rate = pack_rate(NLI_MIN(nli_full_lanes(rated), WIDTHS - 1), rated->speed);

	/* A switch's management port is as fast as it is. */
	if (!rated->lanes || ends[0]->kind == NLI_KIND_AGGREGATION ||
	    (ends[1]->planes_up &&
	     nli_port(fabric, nli_port(fabric, port)->peer)->number >= NLI_FIRST_FNM_PORT))
		return;
	search->cables[search->count++] = (struct cable){
		.class = NLI_MIN(role(ends[0]), role(ends[1])) << 32 |
			 NLI_MAX(role(ends[0]), role(ends[1])) << 1 | !rated->speed,
		.switch_node = nli_is_switch(fabric, near) ? near : far,
		.port = port,
		.rate = rate,
	};
	for (int i = 0; i < 2; i++)
		search->best_of_model[ends[i]->device_id] =
			NLI_MAX(search->best_of_model[ends[i]->device_id], rate);
}

static int compare_cables(const void *a, const void *b)
{
	const struct cable *x = a, *y = b;

	if (x->class != y->class)
		return NLI_ORDER(x->class, y->class);
	if (x->switch_node != y->switch_node)
		return NLI_ORDER(x->switch_node, y->switch_node);
	return NLI_ORDER(x->port, y->port);
}

/* Nobody builds with 1x beside wider cables, so those do not count, however many they are. */
static uint32_t usual_rate(const struct search *search, const struct cable *cables, size_t count)
{
	size_t counted = 0;

	for (size_t i = 0; i < count; i++)
		if (lanes_of(cables[i].rate) > 1)
			search->rates[counted++] = cables[i].rate;
	for (size_t i = 0, wider = counted; i < count && !wider; i++)
		search->rates[counted++] = cables[i].rate;
	return nli_commonest(search->rates, counted);
}

static void report(struct search *search, const struct cable *cable, uint32_t expected,
		   const char *reference)
{
	struct nli_check *check = search->check;
	struct nli_label near = nli_port_label(check->fabric, cable->port);
	struct nli_finding *finding =
		nli_finding_add(check, NLI_SLOW_LINK, cable->port,
				nli_path("%s %s", near.text, rate_name(cable->rate).text).text);

	nli_finding_append(
		finding, "%s to %s runs at %s, where %s %s", near.text,
		nli_port_label(check->fabric, nli_port(check->fabric, cable->port)->peer).text,
		rate_name(cable->rate).text, reference, rate_name(expected).text);
	nli_finding_add_cable(finding, cable->port);
	if (expected / RATES)
		finding->shortfall = 1 - (double)capacity(cable->rate) / capacity(expected);
}

/* Such cables of one class and rate make one finding. */
static void note_intended(struct search *search, const struct cable *cable)
{
	struct nli_finding **finding = &search->intended[cable->rate % RATES];

	if (!*finding) {
		*finding = nli_finding_add(search->check, NLI_SLOW_LINK, cable->port,
					   rate_name(cable->rate).text);
		(*finding)->severity = NLI_SEVERITY_INFO;
		(*finding)->cause = NLI_CAUSE_INTENDED;
	}
	nli_finding_add_cable(*finding, cable->port);
}

/* A fault is unlikely to hit every cable of a host alike. */
static bool host_agrees(const struct netloc_fabric *fabric, uint32_t port)
{
	uint32_t host = nli_node(fabric, nli_port(fabric, port)->node)->host, same = 0;

	for (unsigned i = 0; i < nli_host(fabric, host)->port_count; i++) {
		uint32_t other = nli_host_port(fabric, host, i);

		if (nli_port(fabric, other)->peer != NLI_NONE &&
		    nli_cable_mbps(fabric, other) != nli_cable_mbps(fabric, port))
			return false;
		same += nli_port(fabric, other)->peer != NLI_NONE;
	}
	return same > 1;
}

/* A stretch of cables, with how many of them have each rate. */
struct siblings {
	const struct cable *first;
	size_t count;
	uint32_t usual;
	uint32_t at_rate[RATES];
};

static struct siblings find_siblings(const struct search *search, const struct cable *first,
				     const struct cable *end, bool of_switch)
{
	struct siblings siblings = { .first = first };

	for (const struct cable *cable = first;
	     cable < end && cable->class == first->class &&
	     (!of_switch || cable->switch_node == first->switch_node);
	     cable++) {
		siblings.at_rate[cable->rate % RATES]++;
		siblings.count++;
	}
	siblings.usual = usual_rate(search, first, siblings.count);
	return siblings;
}

static bool looks_intended(const struct netloc_fabric *fabric, const struct cable *cable,
			   const struct siblings *class, const struct siblings *at_switch)
{
	uint32_t beside = at_switch->at_rate[cable->rate % RATES];

	if (lanes_of(cable->rate) == 1)
		return false;
	if (cable->switch_node == nli_port(fabric, cable->port)->node)
		return beside >= INTENDED_MIN && beside == at_switch->count;
	return (beside >= INTENDED_MIN && 4 * beside >= at_switch->count) ||
	       (class->at_rate[cable->rate % RATES] >= 4 * INTENDED_MIN &&
		host_agrees(fabric, cable->port));
}

/* For a cable without siblings: what both of its models reach elsewhere. */
static uint32_t reachable_rate(const struct search *search, const struct cable *cable)
{
	const struct netloc_fabric *fabric = search->check->fabric;
	unsigned near = nli_node(fabric, nli_port(fabric, cable->port)->node)->device_id;
	unsigned far = nli_node(fabric, nli_peer_node(fabric, cable->port))->device_id;

	if (!near || !far || !(cable->rate / RATES))
		return cable->rate;
	return NLI_MIN(search->best_of_model[near], search->best_of_model[far]);
}

static void check_cable(struct search *search, const struct cable *cable,
			const struct siblings *class, const struct siblings *at_switch)
{
	const struct nli_check *check = search->check;
	unsigned lanes = lanes_of(cable->rate), speed = speed_of(cable->rate);
	uint32_t usual = NLI_MAX(class->usual, at_switch->usual);

	if (class->count == 1)
		usual = reachable_rate(search, cable);
	if (lanes < check->expected_lanes || (speed && speed < check->expected_speed))
		report(search, cable, pack_rate(check->expected_lanes, check->expected_speed),
		       "you expect");
	else if (capacity(cable->rate) >= capacity(usual))
		return;
	else if (looks_intended(check->fabric, cable, class, at_switch))
		note_intended(search, cable);
	else
		report(search, cable, usual, "others run at");
}

static void check_class(struct search *search, const struct siblings *class)
{
	const struct cable *end = class->first + class->count;

	memset(search->intended, 0, sizeof(search->intended));
	for (const struct cable *cable = class->first; cable < end;) {
		const struct siblings at_switch = find_siblings(search, cable, end, true);

		for (; cable < at_switch.first + at_switch.count; cable++)
			check_cable(search, cable, class, &at_switch);
	}
	for (size_t rate = 0; rate < NLI_COUNT(search->intended); rate++) {
		struct nli_finding *finding = search->intended[rate];

		if (finding)
			nli_finding_append(
				finding,
				"%zu cables like that of %s run at %s beside faster ones; so many look intended",
				finding->ends.count,
				nli_port_label(search->check->fabric, nli_finding_port(finding))
					.text,
				rate_name((uint32_t)rate).text);
	}
}

void nli_check_rates(struct nli_check *check)
{
	uint32_t cables = nli_summary(check->fabric)->cables;
	struct search search = {
		.check = check,
		.cables = NLI_CHECK_NEW(check, struct cable, cables),
		.rates = NLI_CHECK_NEW(check, uint32_t, cables),
		.best_of_model = NLI_CHECK_NEW(check, uint32_t, UINT16_MAX),
	};

	if (check->failed)
		return;
	NLI_EACH_FABRIC_PORT(check->fabric, port)
		if (nli_is_first_end(check->fabric, port))
			collect(&search, port);
	nli_sort(search.cables, search.count, sizeof(struct cable), compare_cables);
	for (size_t first = 0; first < search.count;) {
		const struct siblings class = find_siblings(&search, search.cables + first,
							    search.cables + search.count, false);

		check_class(&search, &class);
		first += class.count;
	}
}
