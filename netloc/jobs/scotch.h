/* SPDX-License-Identifier: BSD-3-Clause */
/* All our calls of Scotch, which is optional. Without it they fail with -ENOTSUP. */
#pragma once

#include <stdio.h>

#include "netloc/jobs/target.h"
#include "netloc/jobs/traffic.h"

extern const bool nli_has_scotch;

/* A terminal for each vertex; two may get the same. Each seed, from 1, has its own result. */
int nli_scotch_map(const struct nli_comm_graph *graph, const struct nli_target *target,
		   unsigned seed, uint32_t *map, struct netloc_error *err);
/* Write the architecture of some hosts, from the graph of a fabric's cables. */
int nli_scotch_write_mesh(const struct netloc_fabric *fabric, const uint32_t *hosts, uint32_t count,
			  FILE *stream, struct netloc_error *err);
