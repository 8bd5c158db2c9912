/* SPDX-License-Identifier: BSD-3-Clause */
/* Port counters, from each node's PMA (performance agent). They are only read, never reset. */
#include <stdlib.h>
#include <time.h>

#include "netloc/ib/scan.h"

/* In ClassPortInfo's two capability masks. */
#define HAS_EXTENDED_TRAFFIC (1 << 9 | 1 << 10)
#define HAS_XMIT_WAIT (1 << 12)
#define HAS_EXTENDED_ERRORS (1 << 1)

static const struct {
	enum MAD_FIELDS basic, extended; /* in PortCounters, and in PortCountersExtended */
	unsigned basic_bits;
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

/* The counters of a port that has a link. */
struct sample {
	const struct nli_seen_port *port;
	struct nli_seen_port *pma; /* the port at whose LID they are read: on a switch, port 0 */
	bool has_lost; /* a response: half a reading would pass for a whole one in a sum */
	struct nli_counters now, before;
	uint64_t now_ms, before_ms;
};

struct reading {
	struct nli_scan *scan;
	NLI_ARRAY(struct sample) samples;
	size_t position;
	uint16_t attribute; /* being read from all */
};

static uint32_t counters_in(uint16_t attribute, const struct nli_seen_port *pma)
{
	return attribute == IB_GSI_PORT_COUNTERS ? pma->counters : pma->ext_counters;
}

static bool next_mad(void *arg, struct nli_mad *mad)
{
	struct reading *reading = arg;
	uint16_t attribute = reading->attribute;
	bool is_class_info = attribute == CLASS_PORT_INFO;

	while (reading->position < reading->samples.count) {
		struct sample *sample = &reading->samples.items[reading->position++];
		struct nli_seen_port *pma = sample->pma;
		bool is_done = is_class_info ? pma->is_pma_queried : !counters_in(attribute, pma);

		if (is_done || !pma->pma_lid)
			continue;
		pma->is_pma_queried = true;
		*mad = (struct nli_mad){
			.to = { .lid = pma->pma_lid, .qp = 1, .qkey = IB_DEFAULT_QP1_QKEY },
			.attribute = attribute,
			.modifier = is_class_info ? 0 : sample->port->number,
			.subject = sample
		};
		nli_scan_progress(reading->scan, "reading the counters of %zu ports",
				  reading->samples.count);
		return true;
	}
	return false;
}

static void handle_class_info(struct nli_seen_port *pma, const uint8_t *info)
{
	unsigned mask = info ? nli_field(info, IB_CPI_CAPMASK_F) : 0;
	uint32_t all = (1U << NLI_COUNTERS) - 1, traffic = (1U << NLI_XMIT_WAIT) - 1;

	if (mask & HAS_EXTENDED_TRAFFIC)
		pma->ext_counters =
			nli_field(info, IB_CPI_CAPMASK2_F) & HAS_EXTENDED_ERRORS ? all : traffic;
	if (!(mask & HAS_XMIT_WAIT))
		all &= ~(1U << NLI_XMIT_WAIT);
	pma->counters = all & ~pma->ext_counters;
}

static void handle_counters(struct sample *sample, uint16_t attribute, const uint8_t *data)
{
	uint32_t taken = counters_in(attribute, sample->pma);
	struct nli_counters *now = &sample->now;

	for (enum nli_counter i = 0; i < NLI_COUNTERS; i++) {
		uint64_t highest = UINT64_MAX;

		if (!nli_has_counter(taken, i))
			continue;
		if (attribute == IB_GSI_PORT_COUNTERS) {
			now->values[i] = nli_field(data, fields[i].basic);
			highest >>= 64 - fields[i].basic_bits;
		} else {
			now->values[i] = nli_field64(data, fields[i].extended);
		}
		now->saturated |= (uint32_t)(now->values[i] == highest) << i;
	}
	now->known |= taken;
	/* The traffic counters' time, since their rates are the ones that must be exact. */
	if (nli_has_counter(taken, NLI_XMIT_DATA) || !sample->now_ms)
		sample->now_ms = nli_monotonic_ms();
}

static void handle_response(void *arg, const struct nli_mad *mad, const uint8_t *data)
{
	struct sample *sample = mad->subject;

	(void)arg;
	if (mad->attribute == CLASS_PORT_INFO && mad->status != NLI_MAD_TIMEOUT)
		handle_class_info(sample->pma, mad->status == NLI_MAD_OK ? data : NULL);
	else if (mad->status == NLI_MAD_OK)
		handle_counters(sample, mad->attribute, data);
	else
		sample->has_lost = true;
}

static int get_from_all(struct reading *reading, uint16_t attribute)
{
	reading->attribute = attribute;
	reading->position = 0;
	return nli_window_run(&reading->scan->window, next_mad, handle_response, reading);
}

static int read_counters(struct reading *reading)
{
	int rc = get_from_all(reading, IB_GSI_PORT_COUNTERS);

	if (!rc)
		rc = get_from_all(reading, IB_GSI_PORT_COUNTERS_EXT);
	NLI_EACH(sample, &reading->samples)
		if (sample->has_lost)
			sample->now.known = 0;
	return rc;
}

/* A counter that has fallen was reset by someone, and its rate is unknown. */
static void subtract(struct sample *sample)
{
	sample->now.known &= sample->before.known;
	sample->now.interval_ms =
		(uint32_t)NLI_MAX(sample->now.known ? sample->now_ms - sample->before_ms : 0, 1);
	for (enum nli_counter i = 0; i < NLI_COUNTERS; i++) {
		if (sample->now.values[i] < sample->before.values[i])
			sample->now.known &= ~(1U << i);
		sample->now.values[i] -= sample->before.values[i];
	}
}

static int read_again(struct reading *reading, uint64_t due_ms)
{
	struct timespec due = { (time_t)(due_ms / 1000), (long)(due_ms % 1000) * 1000000 };
	int rc;

	reading->scan->progress("waiting for the second reading");
	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
	NLI_EACH(sample, &reading->samples)
		*sample = (struct sample){ sample->port, sample->pma, .before = sample->now,
					   .before_ms = sample->now_ms };
	rc = read_counters(reading);
	NLI_EACH(sample, &reading->samples)
		subtract(sample);
	return rc;
}

/* By port number, so that successive MADs go to different nodes. */
static int add_samples(struct reading *reading)
{
	for (unsigned number = 1, highest = 1; number <= highest; number++)
		NLI_EACH(item, &reading->scan->nodes) {
			struct nli_seen_node *node = *item;
			struct sample *sample;

			highest = NLI_MAX(highest, node->port_count);
			if (number > node->port_count ||
			    (!node->ports[number].peer && !nli_port_is_up(&node->ports[number])))
				continue;
			/* Nothing tells whether the PMA would answer for one plane or for all. */
			if (nli_shares_lid(&node->ports[number]))
				continue;
			sample = NLI_APPEND(&reading->samples);
			if (!sample)
				return nli_fail_memory(reading->scan->err);
			sample->port = &node->ports[number];
			sample->pma = &node->ports[node->kind == NLI_KIND_SWITCH ? 0 : number];
			sample->pma->pma_lid = (uint16_t)nli_port_lids(sample->pma).first;
		}
	return 0;
}

int nli_scan_counters(struct nli_scan *scan)
{
	struct reading reading = { .scan = scan };
	uint64_t started_ms;
	int rc = add_samples(&reading);

	if (!rc)
		rc = nli_window_reopen_for_pma(&scan->window);
	if (!rc)
		rc = get_from_all(&reading, CLASS_PORT_INFO);
	started_ms = nli_monotonic_ms();
	if (!rc)
		rc = read_counters(&reading);
	if (!rc && scan->request->interval_ms)
		rc = read_again(&reading, started_ms + scan->request->interval_ms);
	NLI_EACH(sample, &reading.samples)
		nli_builder_add_counters(scan->builder, sample->port->node->guid,
					 sample->port->number, &sample->now);
	free(reading.samples.items);
	return rc;
}
