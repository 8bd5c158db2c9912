/* SPDX-License-Identifier: BSD-3-Clause */
/* PortInfo, decoded. */
#include "netloc/ib/scan-state.h"

#define CAPABILITY_EXTENDED_SPEEDS 0x4000
#define CAPABILITY_MASK2 0x8000
#define CAPABILITY2_EXTENDED_SPEEDS2 0x0800

/* Each of these fields has one bit set; the tables are by its position. */
static const uint8_t speeds[] = { NLI_SPEED_SDR, NLI_SPEED_DDR, NLI_SPEED_QDR };
static const uint8_t extended_speeds[] = { NLI_SPEED_FDR, NLI_SPEED_EDR, NLI_SPEED_HDR,
					   NLI_SPEED_NDR };

static uint8_t by_bit(unsigned field, const uint8_t *table, size_t count)
{
	for (size_t bit = 0; bit < count; bit++)
		if (field == 1U << bit)
			return table[bit];
	return 0;
}

/* A faster link still reports QDR in the older fields, so read the newest first. */
static uint8_t decode_speed(const uint8_t *info, const uint8_t *capable, bool is_fdr10)
{
	unsigned mask = nli_field(capable, IB_PORT_CAPMASK_F);
	unsigned mask2 = mask & CAPABILITY_MASK2 ? nli_field(capable, IB_PORT_CAPMASK2_F) : 0;
	unsigned extended = nli_field(info, IB_PORT_LINK_SPEED_EXT_ACTIVE_F);
	/* LinkSpeedExtActive2, for which libibmad had no name before v49. */
	unsigned extended2 = info[56] >> 5 & 3;
	uint8_t speed =
		by_bit(nli_field(info, IB_PORT_LINK_SPEED_ACTIVE_F), speeds, NLI_COUNT(speeds));

	if (mask & CAPABILITY_EXTENDED_SPEEDS && mask2 & CAPABILITY2_EXTENDED_SPEEDS2 && extended2)
		return extended2 == 1 ? NLI_SPEED_XDR : NLI_SPEED_UNKNOWN;
	if (mask & CAPABILITY_EXTENDED_SPEEDS && extended)
		return by_bit(extended, extended_speeds, NLI_COUNT(extended_speeds));
	return speed == NLI_SPEED_QDR && is_fdr10 ? NLI_SPEED_FDR10 : speed;
}

struct nli_port_fact nli_portinfo_decode(const uint8_t *info, const uint8_t *capable, bool is_fdr10)
{
	struct nli_port_fact fact = {
		.state = (uint8_t)nli_field(info, IB_PORT_STATE_F),
		.physical = (uint8_t)nli_field(info, IB_PORT_PHYS_STATE_F),
	};
	unsigned width;

	if (info == capable) {
		fact.lid = (uint16_t)nli_field(info, IB_PORT_LID_F);
		nli_field_set(&fact, NLI_ATTRIBUTE(LMC), nli_field(info, IB_PORT_LMC_F));
	}
	/* Without a link, the rest is whatever it last was. */
	if (fact.physical != NLI_PHYSICAL_LINK_UP)
		return fact;
	width = nli_field(info, IB_PORT_LINK_WIDTH_ACTIVE_F);
	fact.lanes = width & (width - 1) ? 0 : nli_widest(width);
	fact.speed = capable ? decode_speed(info, capable, is_fdr10) : NLI_SPEED_UNKNOWN;
	return fact;
}

static uint8_t fastest(unsigned mask, const uint8_t *table, size_t count)
{
	while (count && !(mask >> (count - 1) & 1))
		count--;
	return count ? table[count - 1] : 0;
}

/* The extended fields are 0 on a port that lacks them. FDR10 shows only when it is active. */
static uint8_t supported_speed(const uint8_t *info, uint8_t active)
{
	uint8_t speed = fastest(nli_field(info, IB_PORT_LINK_SPEED_EXT_SUPPORTED_F),
				extended_speeds, NLI_COUNT(extended_speeds));

	if (!speed)
		speed = fastest(nli_field(info, IB_PORT_LINK_SPEED_SUPPORTED_F), speeds,
				NLI_COUNT(speeds));
	/* LinkSpeedExtSupported2, for which libibmad had no name before v49. */
	if (speed == NLI_SPEED_NDR && info[56] >> 3 & 1)
		return NLI_SPEED_XDR;
	return speed ? NLI_MAX(speed, active) : 0;
}

void nli_portinfo_set_attributes(struct nli_builder *builder, struct nli_port_fact *fact,
				 const uint8_t *info)
{
	unsigned mtu = nli_field(info, IB_PORT_NEIGHBOR_MTU_F);

	if (fact->physical != NLI_PHYSICAL_LINK_UP)
		return;
	if (mtu >= 1 && mtu <= 5)
		nli_builder_set(builder, fact, NLI_ATTRIBUTE(MTU), 128U << mtu);
	if (!fact->lanes)
		return;
	nli_builder_set(builder, fact, NLI_ATTRIBUTE(MAX_WIDTH),
			nli_widest(nli_field(info, IB_PORT_LINK_WIDTH_SUPPORTED_F)));
	nli_builder_set(builder, fact, NLI_ATTRIBUTE(MAX_SPEED),
			supported_speed(info, fact->speed));
}

struct nli_port_fact nli_port_decode(const struct nli_seen_port *port)
{
	const struct nli_seen_port *capable =
		port->node->kind == NLI_KIND_SWITCH ? port->node->ports : port;

	if (!port->has_info)
		return (struct nli_port_fact){ 0 };
	return nli_portinfo_decode(port->info, capable->has_info ? capable->info : NULL,
				   port->is_fdr10);
}
