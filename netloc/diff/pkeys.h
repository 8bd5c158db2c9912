/* SPDX-License-Identifier: BSD-3-Clause */
/* Reading the attribute `pkeys`, whose text is as in "0x8001,0xffff". */
#pragma once

#include <stdlib.h>

#include "netloc/model/attributes.h"

/* The next key, or 0 after the last. */
static inline uint16_t nli_pkeys_next(const char **text)
{
	char *end;
	uint16_t key = (uint16_t)strtoul(*text, &end, 16);

	*text = end + (*end == ',');
	return key;
}
