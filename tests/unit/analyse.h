/* SPDX-License-Identifier: BSD-3-Clause */
/* Every analysis on one fabric, however odd, held to what must be true of any. */
#pragma once

#include <stdio.h>

#include "netloc/model/fabric.h"

/* `copy` is an equal fabric, and `sink` takes the exports. It prints what does not hold. */
bool analyse(struct netloc_fabric *fabric, const struct netloc_fabric *copy, FILE *sink);
