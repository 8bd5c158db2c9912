/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/model/counters.h"

const char *const nli_counter_names[NLI_COUNTERS] = {
	[NLI_XMIT_DATA] = "xmit_data",
	[NLI_RCV_DATA] = "rcv_data",
	[NLI_XMIT_PACKETS] = "xmit_packets",
	[NLI_RCV_PACKETS] = "rcv_packets",
	[NLI_XMIT_WAIT] = "xmit_wait",
	[NLI_SYMBOL_ERRORS] = "symbol_errors",
	[NLI_LINK_RECOVERIES] = "link_recoveries",
	[NLI_LINK_DOWNS] = "link_downs",
	[NLI_RCV_ERRORS] = "rcv_errors",
	[NLI_RCV_REMOTE_PHYSICAL_ERRORS] = "rcv_remote_physical_errors",
	[NLI_RCV_SWITCH_RELAY_ERRORS] = "rcv_switch_relay_errors",
	[NLI_XMIT_DISCARDS] = "xmit_discards",
	[NLI_XMIT_CONSTRAINT_ERRORS] = "xmit_constraint_errors",
	[NLI_RCV_CONSTRAINT_ERRORS] = "rcv_constraint_errors",
	[NLI_LINK_INTEGRITY_ERRORS] = "link_integrity_errors",
	[NLI_BUFFER_OVERRUNS] = "buffer_overruns",
	[NLI_VL15_DROPPED] = "vl15_dropped",
};
