/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/common/counter-names.h"

#include <string.h>

#include "netloc/util/text.h"

/* What ibdiagnet writes for a counter that a node lacks. */
#define UNSUPPORTED (UINT64_MAX - 1)

static const struct {
	const char *name; /* without case and underscores */
	const char *pm_name; /* if ibdiagnet2.pm has one of its own */
	unsigned bits; /* in PortCounters */
} names[NLI_COUNTERS] = {
	[NLI_XMIT_DATA] = { "portxmitdata", "", 32 },
	[NLI_RCV_DATA] = { "portrcvdata", "", 32 },
	[NLI_XMIT_PACKETS] = { "portxmitpkts", "", 32 },
	[NLI_RCV_PACKETS] = { "portrcvpkts", "", 32 },
	[NLI_XMIT_WAIT] = { "portxmitwait", "", 32 },
	[NLI_SYMBOL_ERRORS] = { "symbolerrorcounter", "", 16 },
	[NLI_LINK_RECOVERIES] = { "linkerrorrecoverycounter", "", 8 },
	[NLI_LINK_DOWNS] = { "linkdownedcounter", "linkdowncounter", 8 },
	[NLI_RCV_ERRORS] = { "portrcverrors", "", 16 },
	[NLI_RCV_REMOTE_PHYSICAL_ERRORS] = { "portrcvremotephysicalerrors", "", 16 },
	[NLI_RCV_SWITCH_RELAY_ERRORS] = { "portrcvswitchrelayerrors", "", 16 },
	[NLI_XMIT_DISCARDS] = { "portxmitdiscards", "portxmitdiscard", 16 },
	[NLI_XMIT_CONSTRAINT_ERRORS] = { "portxmitconstrainterrors", "", 8 },
	[NLI_RCV_CONSTRAINT_ERRORS] = { "portrcvconstrainterrors", "", 8 },
	[NLI_LINK_INTEGRITY_ERRORS] = { "locallinkintegrityerrors", "", 4 },
	[NLI_BUFFER_OVERRUNS] = { "excessivebufferoverrunerrors", "excessivebuffererrors", 4 },
	[NLI_VL15_DROPPED] = { "vl15dropped", "", 16 },
};

static bool drop_suffix(char *text, const char *suffix)
{
	if (!nli_ends_with(text, suffix))
		return false;
	text[strlen(text) - strlen(suffix)] = '\0';
	return true;
}

struct nli_counter_name nli_counter_by_name(const char *name)
{
	struct nli_counter_name found = { NLI_COUNTERS, false };
	char plain[64] = "";

	for (size_t length = 0; *name && length < sizeof(plain) - 1; name++)
		if (*name != '_')
			plain[length++] = (char)nli_to_lower(*name);
	found.is_extended = drop_suffix(plain, "extended") || drop_suffix(plain, "ext");
	for (uint8_t i = 0; *plain && i < NLI_COUNTERS; i++)
		if (!strcmp(plain, names[i].name) || !strcmp(plain, names[i].pm_name))
			found.counter = i;
	return found;
}

void nli_named_counters_add(struct nli_named_counters *named, struct nli_counter_name name,
			    uint64_t value)
{
	struct nli_counters *counters = &named->counters;
	uint32_t bit = UINT32_C(1) << name.counter;
	bool is_full = value == UINT64_MAX;

	if (name.counter == NLI_COUNTERS || value == UNSUPPORTED || (named->extended & bit))
		return;
	/* A node that lacks the 64-bit counter may show it as 0. */
	if (!value && (counters->known & bit))
		return;
	if (name.is_extended && value)
		named->extended |= bit;
	else if (!name.is_extended)
		is_full |= value == UINT32_MAX ||
			   value == (UINT64_C(1) << names[name.counter].bits) - 1;
	counters->values[name.counter] = value;
	counters->known |= bit;
	counters->saturated = (counters->saturated & ~bit) | (is_full ? bit : 0);
}
