/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/common/lft-hex.h"

#include <string.h>

int nli_lft_hex_read(struct nli_builder *builder, uint64_t guid, unsigned first_lid, char *hex)
{
	uint8_t *run = (uint8_t *)hex;
	unsigned lid = first_lid, count = 0;

	for (;; hex += 2, lid++) {
		int high, low;

		while (*hex && strchr(" \t\r\n", *hex))
			hex++;
		high = nli_hex_digit(hex[0]);
		low = high < 0 ? -1 : nli_hex_digit(hex[1]);
		if (*hex && lid > NLI_LID_MAX)
			return -1;
		if (low >= 0) {
			run[count++] = (uint8_t)(high << 4 | low);
			continue;
		}
		if (count)
			nli_builder_add_entries(builder, guid, lid - count, run, count);
		count = 0;
		if (!nli_starts_with(hex, "??"))
			break;
	}
	nli_builder_add_table(builder, guid, lid);
	return *hex ? -1 : (int)(lid - first_lid);
}
