/* SPDX-License-Identifier: BSD-3-Clause */
/* What a node's description says of its name. */
#pragma once

#include <regex.h>

#include "netloc/util/text.h"

/* An empty name is none. */
struct nli_parsed_name {
	char name[NLI_NAME_MAX + 1];
	char device[NLI_NAME_MAX + 1];
};

/*
 * An adapter's host and device: the first two words, or with a pattern its first two groups.
 * Factory descriptions, gateways and placeholders such as "localhost" name no host.
 */
struct nli_parsed_name nli_description_host(const char *description, const regex_t *pattern);

/* The short name of a switch or a router. */
struct nli_parsed_name nli_description_switch(const char *description);

/* Are these a line board and a spine board of one director, as ".../L01/U1" and ".../S01/U1"? */
bool nli_are_line_and_spine(const char *a, const char *b);

/* Is this what a machine is called before anyone names it? */
bool nli_is_placeholder(const char *host);
