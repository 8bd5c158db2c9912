/* SPDX-License-Identifier: BSD-3-Clause */
/* The tiers of a tree that has directors at its top. Private to this folder. */
#pragma once

#include "netloc/builder/draft.h"

/*
 * Set `tier`, which is by node, for the members of one island. Returns false if the island has no
 * directors, or if they are not its top.
 */
bool nli_director_tiers(const struct nli_draft *draft, const struct nli_switch_graph *graph,
			const uint32_t *members, uint32_t member_count, uint32_t *tier);
