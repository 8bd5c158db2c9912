/* SPDX-License-Identifier: BSD-3-Clause */
/* Port counters, from each node's performance agent. They are only read, never reset. */
#include <stdlib.h>
#include <time.h>

#include "netloc/ib/portinfo.h"
#include "netloc/ib/scan.h"

/* In ClassPortInfo's two capability masks. */
#define HAS_WIDE_TRAFFIC (1 << 9 | 1 << 10)
#define HAS_XMIT_WAIT (1 << 12)
#define HAS_WIDE_ERRORS (1 << 1)

static const struct {
	enum MAD_FIELDS narrow, wide; /* in PortCounters, and in PortCountersExtended */
	unsigned narrow_bits;
} fields[NLI_COUNTERS] = {
	[NLI_XMIT_DATA] = { IB_PC_XMT_BYTES_F, IB_PC_EXT_XMT_BYTES_F, 32 },
	[NLI_RCV_DATA] = { IB_PC_RCV_BYTES_F, IB_PC_EXT_RCV_BYTES_F, 32 },
	[NLI_XMIT_PACKETS] = { IB_PC_XMT_PKTS_F, IB_PC_EXT_XMT_PKTS_F, 32 },
	[NLI_RCV_PACKETS] = { IB_PC_RCV_PKTS_F, IB_PC_EXT_RCV_PKTS_F, 32 },
	[NLI_XMIT_WAIT] = { IB_PC_XMT_WAIT_F, IB_PC_EXT_XMT_WAIT_F, 32 },
	[NLI_SYMBOL_ERRORS] = { IB_PC_ERR_SYM_F, IB_PC_EXT_ERR_SYM_F, 16 },
	[NLI_LINK_RECOVERIES] = { IB_PC_LINK_RECOVERS_F, IB_PC_EXT_LINK_RECOVERS_F, 8 },
	[NLI_LINK_DOWNS] = { IB_PC_LINK_DOWNED_F, IB_PC_EXT_LINK_DOWNED_F, 8 },
	[NLI_RCV_ERRORS] = { IB_PC_ERR_RCV_F, IB_PC_EXT_ERR_RCV_F, 16 },
	[NLI_RCV_REMOTE_PHYSICAL_ERRORS] = { IB_PC_ERR_PHYSRCV_F, IB_PC_EXT_ERR_PHYSRCV_F, 16 },
	[NLI_RCV_SWITCH_RELAY_ERRORS] = { IB_PC_ERR_SWITCH_REL_F, IB_PC_EXT_ERR_SWITCH_REL_F, 16 },
	[NLI_XMIT_DISCARDS] = { IB_PC_XMT_DISCARDS_F, IB_PC_EXT_XMT_DISCARDS_F, 16 },
	[NLI_XMIT_CONSTRAINT_ERRORS] = { IB_PC_ERR_XMTCONSTR_F, IB_PC_EXT_ERR_XMTCONSTR_F, 8 },
	[NLI_RCV_CONSTRAINT_ERRORS] = { IB_PC_ERR_RCVCONSTR_F, IB_PC_EXT_ERR_RCVCONSTR_F, 8 },
	[NLI_LINK_INTEGRITY_ERRORS] = { IB_PC_ERR_LOCALINTEG_F, IB_PC_EXT_ERR_LOCALINTEG_F, 4 },
	[NLI_BUFFER_OVERRUNS] = { IB_PC_ERR_EXCESS_OVR_F, IB_PC_EXT_ERR_EXCESS_OVR_F, 4 },
	[NLI_VL15_DROPPED] = { IB_PC_VL15_DROPPED_F, IB_PC_EXT_VL15_DROPPED_F, 16 },
};

/* What answers at one LID: a whole switch, or one port of an adapter. */
struct agent {
	uint16_t lid;
	uint32_t narrow, wide; /* the counters to take from each attribute; none if it is silent */
};

struct meter {
	const struct nli_seen_port *port;
	struct agent *agent;
	bool is_first; /* of its agent */
	bool has_lost; /* an answer: half a reading would pass for a whole one in a sum */
	struct nli_counters now, before;
	uint64_t now_ms, before_ms;
};

struct survey {
	struct nli_scan *scan;
	struct agent *agents;
	struct meter *meters; /* by port number, so that successive MADs go to different nodes */
	size_t count, position;
	uint16_t attribute; /* being asked of all */
};

static bool next_query(void *arg, struct nli_query *query)
{
	struct survey *survey = arg;
	bool asks_agent = survey->attribute == CLASS_PORT_INFO;

	while (survey->position < survey->count) {
		struct meter *meter = &survey->meters[survey->position++];
		const struct agent *agent = meter->agent;
		uint32_t counters =
			survey->attribute == IB_GSI_PORT_COUNTERS ? agent->narrow : agent->wide;

		if (asks_agent ? !meter->is_first || !agent->lid : !counters)
			continue;
		*query = (struct nli_query){
			{ .lid = agent->lid, .qp = 1, .qkey = IB_DEFAULT_QP1_QKEY },
			survey->attribute,
			asks_agent ? 0 : meter->port->number,
			meter
		};
		nli_scan_progress(survey->scan, "reading the counters of %zu ports", survey->count);
		return true;
	}
	return false;
}

static void hear_capabilities(struct agent *agent, const uint8_t *info)
{
	unsigned mask = info ? nli_field(info, IB_CPI_CAPMASK_F) : 0;
	uint32_t all = (1U << NLI_COUNTERS) - 1;

	if (mask & HAS_WIDE_TRAFFIC)
		agent->wide = nli_field(info, IB_CPI_CAPMASK2_F) & HAS_WIDE_ERRORS
				      ? all
				      : (1U << NLI_XMIT_WAIT) - 1;
	if (!(mask & HAS_XMIT_WAIT))
		all &= ~(1U << NLI_XMIT_WAIT);
	agent->narrow = all & ~agent->wide;
}

static void hear_counters(struct meter *meter, bool is_wide, const uint8_t *data)
{
	uint32_t taken = is_wide ? meter->agent->wide : meter->agent->narrow;

	for (enum nli_counter i = 0; i < NLI_COUNTERS; i++) {
		uint64_t highest =
			is_wide ? UINT64_MAX : (UINT64_C(1) << fields[i].narrow_bits) - 1;

		if (!nli_has_counter(taken, i))
			continue;
		meter->now.values[i] = is_wide ? nli_field64(data, fields[i].wide)
					       : nli_field(data, fields[i].narrow);
		meter->now.saturated |= (uint32_t)(meter->now.values[i] == highest) << i;
	}
	meter->now.known |= taken;
	/* The traffic counters' time, since their rates are the ones that must be exact. */
	if (nli_has_counter(taken, NLI_XMIT_DATA) || !meter->now_ms)
		meter->now_ms = nli_monotonic_ms();
}

static void hear_answer(void *arg, const struct nli_query *query, enum nli_outcome outcome,
			const uint8_t *data)
{
	struct meter *meter = query->subject;

	(void)arg;
	if (query->attribute == CLASS_PORT_INFO && outcome != NLI_LOST)
		hear_capabilities(meter->agent, outcome == NLI_ANSWERED ? data : NULL);
	else if (outcome == NLI_ANSWERED)
		hear_counters(meter, query->attribute == IB_GSI_PORT_COUNTERS_EXT, data);
	else
		meter->has_lost = true;
}

static int ask_all(struct survey *survey, uint16_t attribute, struct netloc_error *err)
{
	survey->attribute = attribute;
	survey->position = 0;
	return nli_window_run(&survey->scan->window,
			      &(struct nli_asker){ next_query, hear_answer, survey }, err);
}

static int read_meters(struct survey *survey, struct netloc_error *err)
{
	int rc = ask_all(survey, IB_GSI_PORT_COUNTERS, err);

	if (!rc)
		rc = ask_all(survey, IB_GSI_PORT_COUNTERS_EXT, err);
	for (size_t i = 0; i < survey->count; i++)
		if (survey->meters[i].has_lost)
			survey->meters[i].now.known = 0;
	return rc;
}

/* A counter that has fallen was reset by someone, and its rate is unknown. */
static void subtract(struct meter *meter)
{
	meter->now.known &= meter->before.known;
	meter->now.interval_ms =
		(uint32_t)NLI_MAX(meter->now.known ? meter->now_ms - meter->before_ms : 0, 1);
	for (enum nli_counter i = 0; i < NLI_COUNTERS; i++) {
		if (meter->now.values[i] < meter->before.values[i])
			meter->now.known &= ~(1U << i);
		meter->now.values[i] -= meter->before.values[i];
	}
}

static int read_again(struct survey *survey, uint64_t due_ms, struct netloc_error *err)
{
	struct timespec due = { (time_t)(due_ms / 1000), (long)(due_ms % 1000) * 1000000 };
	int rc;

	survey->scan->progress("waiting for the second reading");
	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
	for (struct meter *meter = survey->meters; meter < survey->meters + survey->count; meter++)
		*meter = (struct meter){ .port = meter->port,
					 .agent = meter->agent,
					 .before = meter->now,
					 .before_ms = meter->now_ms };
	rc = read_meters(survey, err);
	for (size_t i = 0; i < survey->count; i++)
		subtract(&survey->meters[i]);
	return rc;
}

static int compare_meters(const void *a, const void *b, void *unused)
{
	(void)unused;
	return NLI_ORDER(((const struct meter *)a)->port->number,
			 ((const struct meter *)b)->port->number);
}

/* Every port that has a link. Without arrays to fill, it only counts them. */
static void place_meters(struct survey *survey)
{
	const struct nli_scan_results *results = &survey->scan->results;

	survey->count = 0;
	for (size_t i = 0; i < results->nodes.count; i++) {
		const struct nli_seen_node *node = results->nodes.items[i];
		size_t first = survey->count;

		for (unsigned number = 1; number <= node->port_count; number++) {
			bool is_switch = node->kind == NLI_KIND_SWITCH;
			size_t agent = is_switch ? first : survey->count;

			if (!node->ports[number].peer && !nli_port_is_up(&node->ports[number]))
				continue;
			if (survey->meters) {
				survey->agents[agent].lid =
					(uint16_t)nli_port_lids(
						&node->ports[is_switch ? 0 : number])
						.first;
				survey->meters[survey->count] =
					(struct meter){ .port = &node->ports[number],
							.agent = &survey->agents[agent],
							.is_first = agent == survey->count };
			}
			survey->count++;
		}
	}
}

static int run(struct survey *survey, struct netloc_error *err)
{
	uint32_t interval_ms = survey->scan->request->interval_ms;
	uint64_t started_ms;
	int rc;

	place_meters(survey);
	nli_sort(survey->meters, survey->count, sizeof(struct meter), compare_meters, NULL);
	rc = nli_window_turn_to_performance(&survey->scan->window, err);
	if (!rc)
		rc = ask_all(survey, CLASS_PORT_INFO, err);
	started_ms = nli_monotonic_ms();
	if (!rc)
		rc = read_meters(survey, err);
	if (!rc && interval_ms)
		rc = read_again(survey, started_ms + interval_ms, err);
	for (const struct meter *meter = survey->meters; meter < survey->meters + survey->count;
	     meter++)
		nli_builder_add_counters(survey->scan->builder, meter->port->node->guid,
					 meter->port->number, &meter->now);
	return rc;
}

int nli_scan_counters(struct nli_scan *scan, struct netloc_error *err)
{
	struct survey survey = { .scan = scan };
	int rc;

	place_meters(&survey);
	survey.agents = NLI_NEW(struct agent, survey.count);
	survey.meters = NLI_NEW(struct meter, survey.count);
	rc = survey.agents && survey.meters ? run(&survey, err) : nli_fail_memory(err);
	free(survey.agents);
	free(survey.meters);
	return rc;
}
