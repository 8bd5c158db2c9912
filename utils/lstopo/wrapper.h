/* SPDX-License-Identifier: BSD-3-Clause */
/* What the parts of lstopo-netloc share. */
#pragma once

#include "netloc/util/context.h"

struct wrapper {
	struct netloc_ctx ctx;
	struct nli_path lstopo;
	char **argv; /* for lstopo, with room for ARGUMENTS_ADDED more */
	const char *source; /* from the flag, or NULL */
	const char *host; /* likewise */
	bool is_asked;
	bool is_picture;
};

#define ARGUMENTS_ADDED 16

/* Is this one of lstopo's options that say where the topology comes from? Each takes a value. */
bool is_input_option(const char *argument);
/* Will lstopo draw another topology than this machine's? */
bool has_input(const struct wrapper *wrapper);
/* Will it draw a picture or open a window, as opposed to writing text or XML? */
bool draws_picture(const struct wrapper *wrapper);
/* Put arguments, up to a NULL, before the user's, which so have the last word. */
void add_arguments(struct wrapper *wrapper, const char *const *added);
/* The start of what lstopo prints for one flag; empty if it fails. */
struct nli_path ask_lstopo(const struct wrapper *wrapper, const char *flag);
/* Run a program with `output` as its standard output. It reports its own failures. */
int run_program(const char *const argv[], int output, int worst_status, struct netloc_error *err);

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
