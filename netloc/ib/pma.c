/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/ib/pma.h"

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

static uint32_t counters_in(uint16_t attribute, const struct nli_pma *pma)
{
	return attribute == IB_GSI_PORT_COUNTERS ? pma->counters : pma->ext_counters;
}

static bool next_mad(void *arg, struct nli_mad *mad)
{
	struct nli_pma_reading *reading = arg;
	uint16_t attribute = reading->attribute;
	bool is_class_info = attribute == CLASS_PORT_INFO;

	while (reading->position < reading->samples.count) {
		struct nli_pma_sample *sample = &reading->samples.items[reading->position++];
		struct nli_pma *pma = sample->pma;
		bool is_done = is_class_info ? pma->is_queried : !counters_in(attribute, pma);

		if (is_done || !pma->lid)
			continue;
		if (reading->is_brief && nli_pma_is_given_up(pma)) {
			sample->has_lost = true;
			continue;
		}
		pma->is_queried = true;
		*mad = (struct nli_mad){
			.to = { .lid = pma->lid, .qp = 1, .qkey = IB_DEFAULT_QP1_QKEY },
			.attribute = attribute,
			.modifier = is_class_info ? 0 : sample->number,
			.subject = sample,
			.is_brief = reading->is_brief,
		};
		if (reading->progress)
			reading->progress(reading);
		return true;
	}
	return false;
}

static void handle_class_info(struct nli_pma *pma, const uint8_t *info)
{
	unsigned mask = info ? nli_field(info, IB_CPI_CAPMASK_F) : 0;
	uint32_t all = (1U << NLI_COUNTERS) - 1, traffic = (1U << NLI_XMIT_WAIT) - 1;

	pma->has_answered = true;
	if (mask & HAS_EXTENDED_TRAFFIC)
		pma->ext_counters =
			nli_field(info, IB_CPI_CAPMASK2_F) & HAS_EXTENDED_ERRORS ? all : traffic;
	if (!(mask & HAS_XMIT_WAIT))
		all &= ~(1U << NLI_XMIT_WAIT);
	pma->counters = all & ~pma->ext_counters;
}

static void handle_counters(struct nli_pma_sample *sample, uint16_t attribute, const uint8_t *data)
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
	struct nli_pma_sample *sample = mad->subject;

	(void)arg;
	if (mad->status == NLI_MAD_TIMEOUT && !nli_pma_is_given_up(sample->pma))
		sample->pma->losses++;
	if (mad->attribute == CLASS_PORT_INFO && mad->status != NLI_MAD_TIMEOUT)
		handle_class_info(sample->pma, mad->status == NLI_MAD_OK ? data : NULL);
	else if (mad->status == NLI_MAD_OK)
		handle_counters(sample, mad->attribute, data);
	else
		sample->has_lost = true;
}

static int get_from_all(struct nli_pma_reading *reading, uint16_t attribute)
{
	reading->attribute = attribute;
	reading->position = 0;
	return nli_window_run(reading->window, next_mad, handle_response, reading);
}

int nli_pma_ask_all(struct nli_pma_reading *reading)
{
	return get_from_all(reading, CLASS_PORT_INFO);
}

int nli_pma_read_all(struct nli_pma_reading *reading)
{
	int rc = get_from_all(reading, IB_GSI_PORT_COUNTERS);

	if (!rc)
		rc = get_from_all(reading, IB_GSI_PORT_COUNTERS_EXT);
	NLI_EACH(sample, &reading->samples)
		if (sample->has_lost)
			sample->now.known = 0;
	return rc;
}
