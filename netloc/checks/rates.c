/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * slow-link. A cable's siblings join the same two models of hardware at the same tiers, so an old
 * adapter on a new switch is compared with its like. Those on the same switch count first.
 */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/checks/finding.h"
#include "netloc/model/attributes.h"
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

/* Slower cables that are reported together. */
enum group {
	MANY, /* and the source does not tell what their ports support */
	AT_LIMIT,
	BELOW_LIMIT,
	GROUPS,
};

struct search {
	struct nli_check *check;
	struct cable *cables;
	size_t count;
	uint32_t *rates; /* scratch, per cable */
	uint32_t *best_of_model; /* per device id */
	struct nli_finding *groups[GROUPS][RATES]; /* of the present class */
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
static void add_to_group(struct search *search, const struct cable *cable, enum group group)
{
	struct nli_finding **finding = &search->groups[group][cable->rate % RATES];

	if (!*finding) {
		*finding = nli_finding_add(search->check, NLI_SLOW_LINK, cable->port,
					   rate_name(cable->rate).text);
		if (group == BELOW_LIMIT) {
			(*finding)->advice =
				"Look at the kind of cable, and at what the ports have enabled. If it is meant, give it with --expect";
		} else {
			(*finding)->severity = NLI_SEVERITY_INFO;
			(*finding)->cause = NLI_CAUSE_INTENDED;
		}
	}
	nli_finding_add_cable(*finding, cable->port);
	/* So many are a design or a setting, which draining would not mend. */
	(*finding)->own_hosts.count = 0;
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

/* The best that both its ports support; 0 if the source does not tell. */
static uint32_t supported_rate(const struct netloc_fabric *fabric, uint32_t port)
{
	uint64_t lanes = WIDTHS - 1, speed = NLI_SPEED_XDR;
	unsigned planes = NLI_MAX(nli_port(fabric, port)->planes, 1);

	for (int end = 0; end < 2; end++, port = nli_port(fabric, port)->peer) {
		lanes = NLI_MIN(lanes, planes * nli_attribute_value(
							fabric, NLI_ATTRIBUTE(MAX_WIDTH), port));
		speed = NLI_MIN(speed, nli_attribute_value(fabric, NLI_ATTRIBUTE(MAX_SPEED), port));
	}
	return lanes && speed ? pack_rate((unsigned)lanes, (unsigned)speed) : 0;
}

static bool is_of_class(const struct netloc_fabric *fabric, uint32_t port, const char *class)
{
	uint32_t near = nli_port(fabric, port)->node, far = nli_peer_node(fabric, port);
	uint64_t tier;

	if (!*class)
		return true;
	if (!strcmp(class, "hosts"))
		return nli_node(fabric, near)->kind == NLI_KIND_ADAPTER;
	if (!strcmp(class, "switches"))
		return nli_is_switch(fabric, near);
	if (nli_starts_with(class, "tier") &&
	    nli_uint_parse(class + strlen("tier"), NLI_NO_TIER - 1, &tier))
		return nli_node(fabric, near)->tier == tier;
	return !fnmatch(class, nli_node_name(fabric, near), FNM_CASEFOLD) ||
	       !fnmatch(class, nli_node_label(fabric, near).text, FNM_CASEFOLD) ||
	       !fnmatch(class, nli_node_name(fabric, far), FNM_CASEFOLD);
}

bool nli_expectation_applies(const struct nli_expectation *expectation,
			     const struct netloc_fabric *fabric)
{
	NLI_EACH_FABRIC_PORT(fabric, port)
		if (nli_is_first_end(fabric, port) && is_of_class(fabric, port, expectation->class))
			return true;
	return false;
}

/* The last that is for its class; or failing that, the last that is for all. */
static const struct nli_expectation *find_expectation(const struct nli_check *check, uint32_t port)
{
	static const struct nli_expectation none;
	const struct nli_expectation *found = &none;

	for (size_t i = 0; i < check->expectation_count; i++)
		if (*check->expectations[i].class ? is_of_class(check->fabric, port,
								check->expectations[i].class)
						  : !*found->class)
			found = &check->expectations[i];
	return found;
}

/* It is slower than its siblings. */
static void check_slower(struct search *search, const struct cable *cable, uint32_t usual,
			 bool is_common)
{
	uint32_t supported = supported_rate(search->check->fabric, cable->port);

	if (supported && capacity(cable->rate) >= capacity(supported) && lanes_of(cable->rate) > 1)
		add_to_group(search, cable, AT_LIMIT);
	else if (!is_common)
		report(search, cable, usual, "others run at");
	else
		add_to_group(search, cable, supported ? BELOW_LIMIT : MANY);
}

static void check_cable(struct search *search, const struct cable *cable,
			const struct siblings *class, const struct siblings *at_switch)
{
	const struct nli_check *check = search->check;
	const struct nli_expectation *expected = find_expectation(check, cable->port);
	const struct nli_port_cabling *past = &check->port_cabling[cable->port];
	unsigned lanes = lanes_of(cable->rate), speed = speed_of(cable->rate);
	uint32_t usual = NLI_MAX(class->usual, at_switch->usual);
	uint32_t best = pack_rate(NLI_MIN(past->best_lanes, WIDTHS - 1), past->best_speed);

	if (class->count == 1)
		usual = reachable_rate(search, cable);
	if (lanes < expected->lanes || (speed && speed < expected->speed))
		report(search, cable, pack_rate(expected->lanes, expected->speed), "you expect");
	else if (*expected->class)
		return;
	else if (speed && capacity(cable->rate) < capacity(best))
		report(search, cable, best, best == usual ? "others run at" : "it has run at");
	else if (capacity(cable->rate) < capacity(usual))
		check_slower(search, cable, usual,
			     looks_intended(check->fabric, cable, class, at_switch));
}

static void describe_group(struct nli_finding *finding, enum group group, uint32_t rate)
{
	static const char *const reasons[] = {
		[MANY] = "so many look intended",
		[AT_LIMIT] = "their ports support no more",
		[BELOW_LIMIT] = "their ports support more",
	};

	nli_finding_append(finding, "%s like that of %s run%s at %s beside faster ones; %s",
			   nli_counted(finding->ends.count, "cable").text,
			   nli_port_label(finding->check->fabric, nli_finding_port(finding)).text,
			   finding->ends.count == 1 ? "s" : "", rate_name(rate).text,
			   reasons[group]);
}

static void check_class(struct search *search, const struct siblings *class)
{
	const struct cable *end = class->first + class->count;

	memset(search->groups, 0, sizeof(search->groups));
	for (const struct cable *cable = class->first; cable < end;) {
		const struct siblings at_switch = find_siblings(search, cable, end, true);

		for (; cable < at_switch.first + at_switch.count; cable++)
			check_cable(search, cable, class, &at_switch);
	}
	for (enum group group = 0; group < GROUPS; group++)
		for (uint32_t rate = 0; rate < RATES; rate++)
			if (search->groups[group][rate])
				describe_group(search->groups[group][rate], group, rate);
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
