/* SPDX-License-Identifier: BSD-3-Clause */
/* The model of adaptive routing, for a source without groups. */
#pragma once

#include "netloc/model/route.h"

/* Is the model all that is known of how this switch forwards? */
bool nli_adaptive_is_modelled(const struct netloc_fabric *fabric, uint32_t node);
/* Has a switch no path to the destination but one that goes down and then up? */
bool nli_adaptive_turns_up(const struct nli_routing *routing, uint32_t node);

/* The rest is only for route.c. */

/* Returns 0 or -ENOMEM. */
int nli_adaptive_init(struct nli_routing *routing);
/* Fill the routing's distances, which are empty, along up-down paths to its last switch. */
void nli_adaptive_search(struct nli_routing *routing);
/* May a packet go on to this neighbour? Of those to which it may, it takes the nearest. */
bool nli_adaptive_allows(const struct nli_routing *routing, uint32_t node, uint32_t next);
