/* SPDX-License-Identifier: BSD-3-Clause */
/* What a port and its link can be. In each enumeration, 0 is "unknown". */
#pragma once

#include "netloc/util/text.h"

enum nli_speed {
	NLI_SPEED_UNKNOWN,
	NLI_SPEED_SDR,
	NLI_SPEED_DDR,
	NLI_SPEED_QDR,
	NLI_SPEED_FDR10,
	NLI_SPEED_FDR,
	NLI_SPEED_EDR,
	NLI_SPEED_HDR,
	NLI_SPEED_NDR,
	NLI_SPEED_XDR,
};

/* The values of PortInfo:PortState. */
enum nli_state {
	NLI_STATE_UNKNOWN,
	NLI_STATE_DOWN,
	NLI_STATE_INIT,
	NLI_STATE_ARMED,
	NLI_STATE_ACTIVE,
};

/* The values of PortInfo:PortPhysicalState. */
enum nli_physical {
	NLI_PHYSICAL_UNKNOWN,
	NLI_PHYSICAL_SLEEP,
	NLI_PHYSICAL_POLLING,
	NLI_PHYSICAL_DISABLED,
	NLI_PHYSICAL_TRAINING,
	NLI_PHYSICAL_LINK_UP,
	NLI_PHYSICAL_RECOVERY,
	NLI_PHYSICAL_TEST,
};

/* NULL-terminated, for nli_choice_find(); the name of "unknown" is empty. */
extern const char *const nli_speed_names[];
extern const char *const nli_state_names[];
extern const char *const nli_physical_names[];

/* The name of a value in such a list; empty for a value past its end. */
const char *nli_enum_name(const char *const *names, unsigned value);

bool nli_lanes_valid(unsigned lanes);
/* The widest in one of PortInfo's masks of link widths; 0 if it is empty. */
uint8_t nli_widest(unsigned mask);
/* "4x", or empty. */
struct nli_word nli_width_name(unsigned lanes);
bool nli_width_parse(const char *text, uint8_t *lanes);
/* "4xHDR", or as much of it as is known. */
struct nli_word nli_rate_name(unsigned lanes, unsigned speed);
/* Data bits, after line coding; 0 if unknown. */
uint32_t nli_rate_mbps(unsigned lanes, unsigned speed);
