/* SPDX-License-Identifier: BSD-3-Clause */
/* All our calls of Scotch, which is optional. Call them only inside `if (NLI_HAS_SCOTCH)`. */
#pragma once

#include "netloc/jobs/target.h"
#include "netloc/jobs/traffic.h"

#ifdef HAVE_SCOTCH
#define NLI_HAS_SCOTCH 1
#else
#define NLI_HAS_SCOTCH 0
#endif

/* A terminal for each vertex; two may get the same. Each seed has a result of its own. */
int nli_scotch_map(const struct nli_comm_graph *comm, const struct nli_target *target,
		   unsigned seed, uint32_t *map, struct netloc_error *err);
/* Write the architecture of some hosts, from the graph of a fabric's cables. */
int nli_scotch_write_mesh(const struct netloc_fabric *fabric, const uint32_t *hosts, uint32_t count,
			  FILE *stream, struct netloc_error *err);
