/* SPDX-License-Identifier: BSD-3-Clause */
/* Lists of names in Slurm's notation: gpu[01-03,10],login1. */
#pragma once

#include "netloc/util/error.h"

#define NLI_HOSTLIST_MAX 1000000

/* It owns its names. All zero is empty. */
struct nli_hostlist {
	NLI_ARRAY(char *) names;
};

/* Add the names of an expression. White space separates like a comma. */
int nli_hostlist_add(struct nli_hostlist *list, const char *expression, struct netloc_error *err);
void nli_hostlist_release(struct nli_hostlist *list);

/* Slurm reads the number that ends a name into 64 bits, and changes the name if that overflows. */
bool nli_hostlist_can_hold(const char *name);

/*
 * An expression for these names in this order, as Slurm 22.05 reads it: nothing follows a bracket.
 * The caller frees it; NULL without memory.
 */
char *nli_hostlist_compress(const char *const *names, size_t count);
/* How much of an expression fits a line: all, or what is before a comma if there is one. */
size_t nli_hostlist_fit(const char *expression, size_t width);
