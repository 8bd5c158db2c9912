/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * slow-link. A cable's siblings join the same two models of hardware at the same tiers, so an old
 * adapter on a new switch is compared with its like. Those on the same switch count first.
 */
#include <stdlib.h>
#include <string.h>

#include "netloc/checks/steps.h"

/* So many slower cables side by side are taken for a choice, and not for as many faults. */
#define INTENDED_MIN 4

struct cable {
	uint64_t class;
	uint32_t hub; /* the switch at which it has its nearest siblings */
	uint32_t port; /* its end nearer the hosts */
	uint32_t rate; /* from pack_rate() */
};

struct survey {
	struct nli_check *check;
	NLI_ARRAY(struct cable) cables;
	uint32_t *rates; /* scratch, per cable */
	uint32_t *best_of_model; /* per device id */
	uint32_t intended[1 << 8]; /* the class's finding for each rate that is taken as intended */
};

/* Higher is faster. The low byte tells rates apart. */
static uint32_t pack_rate(unsigned lanes, unsigned speed)
{
	return nli_rate_mbps(lanes, speed) << 8 | speed << 4 | lanes;
}

static struct nli_word rate_name(uint32_t rate)
{
	return nli_rate_name(rate & 15, rate >> 4 & 15);
}

/* The data rate or, where the source gives no speed, the lanes. */
static uint32_t capacity(uint32_t rate)
{
	return rate >> 8 ? rate >> 8 : rate & 15;
}

static uint64_t role(const struct nli_node *node)
{
	return (uint64_t)node->device_id << 12 | (uint64_t)node->kind << 8 | node->tier;
}

static void collect(struct survey *survey, uint32_t port)
{
	const struct netloc_fabric *fabric = survey->check->fabric;
	const struct nli_port *rated = nli_cable_rate(fabric, port);
	uint32_t near = nli_port(fabric, port)->node, far = nli_peer_node(fabric, port);
	const struct nli_node *ends[] = { nli_node(fabric, near), nli_node(fabric, far) };
	uint32_t rate = pack_rate(rated->lanes, rated->speed);
	struct cable *cable;

	if (!rated->lanes || ends[0]->kind == NLI_KIND_AGGREGATION ||
	    !(cable = nli_check_memory(survey->check, NLI_APPEND(&survey->cables))))
		return;
	*cable = (struct cable){
		.class = NLI_MIN(role(ends[0]), role(ends[1])) << 32 |
			 NLI_MAX(role(ends[0]), role(ends[1])) << 1 | !rated->speed,
		.hub = nli_is_switch(fabric, near) ? near : far,
		.port = port,
		.rate = rate,
	};
	for (int i = 0; i < 2; i++)
		survey->best_of_model[ends[i]->device_id] =
			NLI_MAX(survey->best_of_model[ends[i]->device_id], rate);
}

static int compare_cables(const void *a, const void *b, void *unused)
{
	const struct cable *x = a, *y = b;

	(void)unused;
	if (x->class != y->class)
		return NLI_ORDER(x->class, y->class);
	return x->hub != y->hub ? NLI_ORDER(x->hub, y->hub) : NLI_ORDER(x->port, y->port);
}

/* Nobody builds with 1x beside wider cables, so those have no vote, however many they are. */
static uint32_t usual_rate(const struct survey *survey, const struct cable *cables, size_t count)
{
	size_t votes = 0;

	for (size_t i = 0; i < count; i++)
		if ((cables[i].rate & 15) > 1)
			survey->rates[votes++] = cables[i].rate;
	for (size_t i = 0, wider = votes; i < count && !wider; i++)
		survey->rates[votes++] = cables[i].rate;
	return nli_commonest(survey->rates, votes);
}

static void report(struct survey *survey, const struct cable *cable, uint32_t expected,
		   const char *reference)
{
	struct nli_check *check = survey->check;
	struct nli_label near = nli_port_label(check->fabric, cable->port);
	struct nli_finding *finding =
		nli_finding_add(check, NLI_SLOW_LINK, NLI_SEVERITY_WARNING, cable->port,
				nli_path("%s %s", near.text, rate_name(cable->rate).text).text);

	nli_finding_append(
		check, finding, "%s to %s runs at %s, where %s %s", near.text,
		nli_port_label(check->fabric, nli_port(check->fabric, cable->port)->peer).text,
		rate_name(cable->rate).text, reference, rate_name(expected).text);
	nli_finding_add_cable(check, finding, cable->port);
	if (finding && expected >> 8)
		finding->shortfall = 1 - (double)capacity(cable->rate) / capacity(expected);
}

/* Such cables of one class and rate make one finding, whose shortfall counts them for now. */
static void note_intended(struct survey *survey, const struct cable *cable)
{
	struct nli_check *check = survey->check;
	uint32_t *index = &survey->intended[cable->rate & 255];

	if (*index == NLI_NONE) {
		if (!nli_finding_add(check, NLI_SLOW_LINK, NLI_SEVERITY_INFO, cable->port,
				     rate_name(cable->rate).text))
			return;
		*index = (uint32_t)check->findings.count - 1;
	}
	check->findings.items[*index].shortfall++;
	nli_finding_add_cable(check, &check->findings.items[*index], cable->port);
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
	uint32_t at_rate[1 << 8];
};

static struct siblings gather(const struct survey *survey, const struct cable *first,
			      const struct cable *end, bool of_hub)
{
	struct siblings siblings = { .first = first };

	for (const struct cable *cable = first;
	     cable < end && cable->class == first->class && (!of_hub || cable->hub == first->hub);
	     cable++) {
		siblings.at_rate[cable->rate & 255]++;
		siblings.count++;
	}
	siblings.usual = usual_rate(survey, first, siblings.count);
	return siblings;
}

static bool looks_intended(const struct netloc_fabric *fabric, const struct cable *cable,
			   const struct siblings *class, const struct siblings *hub)
{
	uint32_t beside = hub->at_rate[cable->rate & 255];

	if ((cable->rate & 15) == 1)
		return false;
	if (cable->hub == nli_port(fabric, cable->port)->node)
		return beside >= INTENDED_MIN && beside == hub->count;
	return (beside >= INTENDED_MIN && 4 * beside >= hub->count) ||
	       (class->at_rate[cable->rate & 255] >= 4 * INTENDED_MIN &&
		host_agrees(fabric, cable->port));
}

/* For a cable without siblings: what both of its models reach elsewhere. */
static uint32_t reachable_rate(const struct survey *survey, const struct cable *cable)
{
	const struct netloc_fabric *fabric = survey->check->fabric;
	unsigned near = nli_node(fabric, nli_port(fabric, cable->port)->node)->device_id;
	unsigned far = nli_node(fabric, nli_peer_node(fabric, cable->port))->device_id;

	return near && far && cable->rate >> 8
		       ? NLI_MIN(survey->best_of_model[near], survey->best_of_model[far])
		       : cable->rate;
}

static void judge(struct survey *survey, const struct cable *cable, const struct siblings *class,
		  const struct siblings *hub)
{
	const struct nli_check *check = survey->check;
	unsigned lanes = cable->rate & 15, speed = cable->rate >> 4 & 15;
	uint32_t usual = class->count > 1 ? NLI_MAX(class->usual, hub->usual)
					  : reachable_rate(survey, cable);

	if (lanes < check->expected_lanes || (speed && speed < check->expected_speed))
		report(survey, cable, pack_rate(check->expected_lanes, check->expected_speed),
		       "you expect");
	else if (capacity(cable->rate) >= capacity(usual))
		return;
	else if (looks_intended(check->fabric, cable, class, hub))
		note_intended(survey, cable);
	else
		report(survey, cable, usual, "others run at");
}

static void judge_class(struct survey *survey, const struct siblings *class)
{
	const struct cable *end = class->first + class->count;

	memset(survey->intended, 0xff, sizeof(survey->intended));
	for (const struct cable *cable = class->first; cable < end;) {
		const struct siblings hub = gather(survey, cable, end, true);

		for (; cable < hub.first + hub.count; cable++)
			judge(survey, cable, class, &hub);
	}
	for (size_t rate = 0; rate < NLI_COUNT(survey->intended); rate++) {
		struct nli_finding *finding =
			survey->intended[rate] == NLI_NONE
				? NULL
				: &survey->check->findings.items[survey->intended[rate]];

		if (!finding)
			continue;
		nli_finding_append(
			survey->check, finding,
			"%.0f cables like that of %s run at %s beside faster ones; so many look intended",
			finding->shortfall,
			nli_port_label(survey->check->fabric, finding->port).text,
			finding->subject);
		finding->shortfall = 0;
	}
}

void nli_check_rates(struct nli_check *check)
{
	struct survey survey = {
		.check = check,
		.rates = nli_check_memory(check,
					  nli_indices_new(nli_summary(check->fabric)->cables)),
		.best_of_model = nli_check_memory(check, NLI_NEW(uint32_t, UINT16_MAX)),
	};

	for (uint32_t port = 0;
	     port < nli_count(check->fabric, NLI_SECTION_PORTS) && survey.best_of_model; port++)
		if (nli_is_first_end(check->fabric, port))
			collect(&survey, port);
	nli_sort(survey.cables.items, survey.cables.count, sizeof(struct cable), compare_cables,
		 NULL);
	for (size_t first = 0;
	     first < survey.cables.count && survey.rates && survey.best_of_model;) {
		const struct siblings class =
			gather(&survey, survey.cables.items + first,
			       survey.cables.items + survey.cables.count, false);

		judge_class(&survey, &class);
		first += class.count;
	}
	free(survey.cables.items);
	free(survey.rates);
	free(survey.best_of_model);
}
