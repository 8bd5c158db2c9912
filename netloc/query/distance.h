/* SPDX-License-Identifier: BSD-3-Clause */
/* Distances between hosts, in switches crossed along the cables, whatever the tables say. */
#pragma once

#include "netloc/model/route.h"

/* Fill count * count distances, row by row; -1 where no cables lead. Returns 0 or -ENOMEM. */
int nli_host_distances(const struct netloc_fabric *fabric, const uint32_t *hosts, size_t count,
		       int *matrix);
