/* SPDX-License-Identifier: BSD-3-Clause */
/* What the parts of lstopo-netloc share. */
#pragma once

#include "netloc/util/context.h"

struct wrapper {
	struct netloc_ctx ctx;
	struct nli_path lstopo;
	char **argv; /* for lstopo, with room for ARGUMENTS_ADDED more */
	const char *source; /* from the flag, or NULL */
	bool is_asked;
};

#define ARGUMENTS_ADDED 4

/* Have lstopo load our plugin. Returns -ENOTSUP if it cannot. */
int plugin_add(struct wrapper *wrapper, struct netloc_error *err);
/* In its place: have lstopo write its topology, annotate that, and make it lstopo's input. */
int xml_fallback_prepare(struct wrapper *wrapper, struct netloc_error *err);

/* Take `count` arguments out of a vector. */
static inline void drop_arguments(char **first, int count)
{
	while ((first[0] = first[count]))
		first++;
}
