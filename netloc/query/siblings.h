/* SPDX-License-Identifier: BSD-3-Clause */
/* Siblings are switches, hosts or cables that should be alike, and so show what is usual. */
#pragma once

#include "netloc/util/array.h"

static inline int nli_siblings_compare(const void *a, const void *b, void *keys)
{
	uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
	int order = NLI_ORDER(((const uint64_t *)keys)[x], ((const uint64_t *)keys)[y]);

	return order ? order : NLI_ORDER(x, y);
}

/* Put together the indices that have the same keys[index]. */
static inline void nli_siblings_sort(uint32_t *indices, size_t count, uint64_t *keys)
{
	nli_sort_with(indices, count, sizeof(*indices), nli_siblings_compare, keys);
}

/* How many of such indices, from the first on, are siblings. */
static inline uint32_t nli_siblings_count(const uint32_t *indices, size_t count,
					  const uint64_t *keys)
{
	uint32_t siblings = 1;

	while (siblings < count && keys[indices[siblings]] == keys[indices[0]])
		siblings++;
	return siblings;
}

/* As nli_commonest(), with how many of the values are that one. */
static inline uint32_t nli_commonest_counted(uint32_t *values, size_t count, uint32_t *agreeing)
{
	uint32_t commonest = nli_commonest(values, count);

	*agreeing = 0;
	for (size_t i = 0; i < count; i++)
		*agreeing += values[i] == commonest;
	return commonest;
}
