/* SPDX-License-Identifier: BSD-3-Clause */
/* What the gaps of a new scan mean, given the stored record of its fabric. */
#pragma once

#include "netloc/model/fabric.h"
#include "netloc/util/context.h"

/* Could a gap in `new` hide a switch, a chip of one or a table that `old` has? */
bool nli_gaps_hide(const struct netloc_fabric *new, const struct netloc_fabric *old);
/* Warn of the first few, and once of a switch that does not answer. `old` may be NULL. */
void nli_gaps_log(const struct netloc_ctx *ctx, const struct netloc_fabric *fabric,
		  const struct netloc_fabric *old);
