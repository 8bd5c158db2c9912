/* SPDX-License-Identifier: BSD-3-Clause */
/* The subtypes of our Misc objects, and how text goes into infos. docs/plugin.md lists the infos.
 */
#pragma once

#include <stddef.h>

#define NLI_SUBTYPE_FABRIC "IBFabric"
#define NLI_SUBTYPE_TIER "IBTier"
#define NLI_SUBTYPE_LINK "IBLink"

/* By enum nli_kind. */
extern const char *const nli_node_subtypes[];

/* hwloc's XML silently drops what is not ASCII, so such bytes become \xNN, and \ becomes \x5c. */
void nli_ascii_escape(const char *text, char *escaped, size_t size);
/* The reverse; it returns `text`. */
char *nli_ascii_unescape(const char *escaped, char *text, size_t size);
