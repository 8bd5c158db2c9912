/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/model/link.h"

#include <string.h>
#include <strings.h>

const char *const nli_speed_names[] = {
	"", "SDR", "DDR", "QDR", "FDR10", "FDR", "EDR", "HDR", "NDR", "XDR", NULL,
};
const char *const nli_state_names[] = { "", "Down", "Init", "Armed", "Active", NULL };
const char *const nli_physical_names[] = {
	"", "Sleep", "Polling", "Disabled", "Training", "LinkUp", "Recovery", "PhyTest", NULL,
};

static const uint8_t valid_lanes[] = { 1, 2, 4, 8, 12 };

static const uint32_t lane_kbps[] = {
	[NLI_SPEED_SDR] = 2000000,
	[NLI_SPEED_DDR] = 4000000,
	[NLI_SPEED_QDR] = 8000000,
	[NLI_SPEED_FDR10] = 10000000,
	/* 14.0625 Gbaud with 64b/66b coding: the one speed that is not round. */
	[NLI_SPEED_FDR] = 13636364,
	[NLI_SPEED_EDR] = 25000000,
	[NLI_SPEED_HDR] = 50000000,
	[NLI_SPEED_NDR] = 100000000,
	[NLI_SPEED_XDR] = 200000000,
};

const char *nli_enum_name(const char *const *names, unsigned value)
{
	for (unsigned i = 0; names[i]; i++)
		if (i == value)
			return names[i];
	return "";
}

bool nli_lanes_valid(unsigned lanes)
{
	for (size_t i = 0; i < NLI_COUNT(valid_lanes); i++)
		if (valid_lanes[i] == lanes)
			return true;
	return false;
}

uint8_t nli_widest(unsigned mask)
{
	static const uint8_t of_bits[] = { 1, 4, 8, 12, 2 };
	uint8_t lanes = 0;

	for (size_t bit = 0; bit < NLI_COUNT(of_bits); bit++)
		if (mask >> bit & 1)
			lanes = NLI_MAX(lanes, of_bits[bit]);
	return lanes;
}

struct nli_word nli_width_name(unsigned lanes)
{
	return nli_rate_name(lanes, NLI_SPEED_UNKNOWN);
}

bool nli_width_parse(const char *text, uint8_t *lanes)
{
	for (size_t i = 0; i < NLI_COUNT(valid_lanes); i++)
		if (!strcasecmp(text, nli_width_name(valid_lanes[i]).text)) {
			*lanes = valid_lanes[i];
			return true;
		}
	return false;
}

struct nli_word nli_rate_name(unsigned lanes, unsigned speed)
{
	const char *speed_name = nli_enum_name(nli_speed_names, speed);
	struct nli_word word = lanes ? nli_decimal(lanes) : (struct nli_word){ "" };

	stpcpy(stpcpy(strchr(word.text, '\0'), lanes ? "x" : ""), speed_name);
	return word;
}

uint32_t nli_rate_mbps(unsigned lanes, unsigned speed)
{
	if (speed >= NLI_COUNT(lane_kbps))
		return 0;
	return (uint32_t)(((uint64_t)lanes * lane_kbps[speed] + 500) / 1000);
}
