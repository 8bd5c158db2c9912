/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/core/util.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

void *nli_array_extend(void *itemsp, size_t *count, size_t *capacity, size_t item_size, size_t n)
{
	char *items;

	memcpy(&items, itemsp, sizeof(items));
	if (!items || n > *capacity - *count) {
		size_t wanted = NLI_MAX(*count + n, *capacity * 2 + 16);

		items = reallocarray(items, wanted, item_size);
		if (!items)
			return NULL;
		memcpy(itemsp, &items, sizeof(items));
		*capacity = wanted;
	}
	items += *count * item_size;
	*count += n;
	return memset(items, 0, n * item_size);
}

void nli_sort(void *items, size_t count, size_t item_size,
	      int (*compare)(const void *, const void *, void *), void *arg)
{
	if (count > 1)
		qsort_r(items, count, item_size, compare, arg);
}

uint64_t nli_monotonic_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}
