/* SPDX-License-Identifier: BSD-3-Clause */
/* Disjoint sets over an array in which each member starts as its own index. */
#pragma once

#include "netloc/util/array.h"

/* A set is known by its lowest member. */
static inline uint32_t nli_set_find(uint32_t *sets, uint32_t member)
{
	while (sets[member] != member) {
		sets[member] = sets[sets[member]];
		member = sets[member];
	}
	return member;
}

static inline void nli_set_join(uint32_t *sets, uint32_t a, uint32_t b)
{
	a = nli_set_find(sets, a);
	b = nli_set_find(sets, b);
	sets[NLI_MAX(a, b)] = NLI_MIN(a, b);
}
