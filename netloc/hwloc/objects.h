/* SPDX-License-Identifier: BSD-3-Clause */
/* Making hwloc objects and infos. Without memory these do nothing, and accept a NULL object. */
#pragma once

#include <stddef.h>

#include "netloc/hwloc/position.h"

/* Do the program's filters allow our objects? */
bool nli_keeps_misc(hwloc_topology_t topology);

hwloc_obj_t nli_object_add(const struct nli_attach_context *attach, hwloc_obj_t parent,
			   const char *subtype, const char *name);
/* A Misc child with this subtype and, unless NULL, this name. */
hwloc_obj_t nli_object_find(hwloc_obj_t parent, const char *subtype, const char *name);

/* An empty value adds no info. */
void nli_info_add(hwloc_obj_t object, const char *name, const char *value);
/* Free text. hwloc's XML silently drops what is not ASCII, so such bytes and \ become \xNN. */
void nli_info_add_text(hwloc_obj_t object, const char *name, const char *text);
/* Port<number><suffix> */
void nli_info_add_port(hwloc_obj_t object, unsigned number, const char *suffix, const char *value);
/* The LFT info, unless the options forbid tables. */
void nli_info_add_table(const struct nli_attach_context *attach, hwloc_obj_t object,
			const struct netloc_fabric *fabric, uint32_t node);

/* One colour per rail, so that a picture ties an adapter to its switch. */
void nli_object_colour(hwloc_obj_t object, unsigned rail);

/* The IBLink for port `number` of a device. Its name is `prefix` and where the fabric's port leads.
 */
hwloc_obj_t nli_link_add(const struct nli_attach_context *attach, hwloc_obj_t parent,
			 unsigned number, const struct netloc_fabric *fabric, uint32_t index,
			 const char *prefix, unsigned colour);
hwloc_obj_t nli_link_find(hwloc_obj_t device, unsigned number);

/* The subtypes of our Misc objects. docs/plugin.md lists their infos. */
#define NLI_SUBTYPE_FABRIC "IBFabric"
#define NLI_SUBTYPE_TIER "IBTier"
#define NLI_SUBTYPE_LINK "IBLink"
#define NLI_SUBTYPE_SUMMARY "IBSummary"
#define NLI_SUBTYPE_FAULT "IBFault"
#define NLI_SUBTYPE_TEXT "IBText"
#define NLI_HOPS_NAME "NetlocHops"

/* By enum nli_kind. */
extern const char *const nli_node_subtypes[];

/* Undo what nli_info_add_text() did; it returns `text`. */
char *nli_ascii_unescape(const char *escaped, char *text, size_t size);
