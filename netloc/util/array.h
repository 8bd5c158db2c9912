/* SPDX-License-Identifier: BSD-3-Clause */
/* Arrays, sorting, and the small macros that every folder uses. */
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define NLI_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define NLI_MIN(a, b) ((a) < (b) ? (a) : (b))
#define NLI_MAX(a, b) ((a) > (b) ? (a) : (b))
#define NLI_PRINTF(format_index, first_index) \
	__attribute__((format(printf, format_index, first_index)))

/* For qsort: the sign of a - b, without the overflow. */
#define NLI_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* The same by one key, and between equals by another. */
#define NLI_ORDER_2(a1, b1, a2, b2) ((a1) != (b1) ? NLI_ORDER(a1, b1) : NLI_ORDER(a2, b2))

/* The index of nothing. */
#define NLI_NONE UINT32_MAX

/* A growable array; all zero is empty. Release it with free(array.items). */
#define NLI_ARRAY(type)          \
	struct {                 \
		type *items;     \
		size_t count;    \
		size_t capacity; \
	}

/* Such an array of borrowed texts. */
struct nli_texts {
	const char **items;
	size_t count;
	size_t capacity;
};

/* Add n zeroed items and return the first, or NULL without memory. Earlier items may move. */
#define NLI_EXTEND(array, n)                                                            \
	((__typeof__((array)->items))nli_array_extend(&(array)->items, &(array)->count, \
						      &(array)->capacity,               \
						      sizeof(__typeof__(*(array)->items)), (n)))
#define NLI_APPEND(array) NLI_EXTEND(array, 1)
/* Add an item with this value, which must not depend on the array. Yields 0 or -ENOMEM. */
#define NLI_PUSH(array, ...) \
	(NLI_APPEND(array) ? ((array)->items[(array)->count - 1] = (__VA_ARGS__), 0) : -ENOMEM)

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared here. */
/* A pointer to each item in turn. The array must not grow meanwhile. */
#define NLI_EACH(item, array)                                    \
	for (__typeof__(*(array)->items) *item = (array)->items; \
	     item && item < (array)->items + (array)->count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

void *nli_array_extend(void *itemsp, size_t *count, size_t *capacity, size_t item_size, size_t n);

/* n zeroed items; NULL means no memory even when n is 0. */
#define NLI_NEW(type, n) ((type *)calloc((size_t)(n) + 1, sizeof(type)))

/* qsort() and qsort_r(), which also accept the NULL of an empty array. */
#define NLI_SORT(array, compare) \
	nli_sort((array)->items, (array)->count, sizeof(__typeof__(*(array)->items)), compare)
void nli_sort(void *items, size_t count, size_t item_size,
	      int (*compare)(const void *, const void *));
void nli_sort_with(void *items, size_t count, size_t item_size,
		   int (*compare)(const void *, const void *, void *), void *arg);

void nli_sort_indices(uint32_t *indices, size_t count);
/* `count` indices, all NLI_NONE, that the caller frees; NULL without memory. */
uint32_t *nli_indices_new(size_t count);
/* The commonest of some numbers, the highest of equals; 0 of none. It sorts them. */
uint32_t nli_commonest(uint32_t *numbers, size_t count);

uint64_t nli_monotonic_ms(void);

/* Disjoint sets, in an array where each member starts as its own index. The lowest names a set. */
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
