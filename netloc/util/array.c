/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/util/array.h"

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
	      int (*compare)(const void *, const void *))
{
	if (count > 1)
		qsort(items, count, item_size, compare);
}

void nli_sort_with(void *items, size_t count, size_t item_size,
		   int (*compare)(const void *, const void *, void *), void *arg)
{
	if (count > 1)
		qsort_r(items, count, item_size, compare, arg);
}

static int compare_indices(const void *a, const void *b)
{
	return NLI_ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

void nli_sort_indices(uint32_t *indices, size_t count)
{
	nli_sort(indices, count, sizeof(*indices), compare_indices);
}

uint32_t *nli_indices_new(size_t count)
{
	uint32_t *indices = reallocarray(NULL, count + 1, sizeof(*indices));

	return indices ? memset(indices, 0xff, (count + 1) * sizeof(*indices)) : NULL;
}

uint32_t nli_commonest(uint32_t *numbers, size_t count)
{
	uint32_t commonest = 0;

	nli_sort_indices(numbers, count);
	for (size_t i = 0, run = 0, longest = 0; i < count; i++) {
		run = i && numbers[i] == numbers[i - 1] ? run + 1 : 1;
		if (run >= longest) {
			longest = run;
			commonest = numbers[i];
		}
	}
	return commonest;
}

uint64_t nli_monotonic_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}
