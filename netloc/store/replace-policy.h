/* SPDX-License-Identifier: BSD-3-Clause */
/* When does a new record of a fabric take the place of a stored one? */
#pragma once

#include "netloc/model/fabric.h"

/* Could a gap in `fresh` hide a switch or a table that `stored` has? */
bool nli_gaps_hide(const struct netloc_fabric *fresh, const struct netloc_fabric *stored);
