/* SPDX-License-Identifier: BSD-3-Clause */
/* Parts that have counters or subnet managers, and no topology of their own. */
#pragma once

#include "netloc/open/parts.h"

/* After nli_parts_join(), give each to the fabric that has most of its ports. */
int nli_additions_join(struct nli_parts *parts, struct netloc_error *err);
