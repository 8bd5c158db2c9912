/* SPDX-License-Identifier: BSD-3-Clause */
/* What is usual on a fabric, as the measure for a cable that falls short. */
#pragma once

#include "netloc/model/fabric.h"

/*
 * Per port: the rate of most cables that join the same two models of hardware, or 1 if the source
 * gives no rates. The caller frees it; NULL without memory.
 */
uint32_t *nli_usual_cable_mbps_new(const struct netloc_fabric *fabric);
