/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * What the public handles are. A host, a node or a port is the address of its record in the image.
 * NULL, or another fabric's, becomes NLI_NONE, for which the accessors give a blank record.
 */
#pragma once

#include "netloc/hwloc/position.h"
#include "netloc/model/fabric.h"
#include "netloc/open/open.h"

/* A struct netloc_snapshot that the library has opened is the first member of this. */
struct nli_handle {
	struct nli_open_result source;
	struct netloc_ctx ctx;
};

static inline const struct nli_handle *nli_handle(const struct netloc_snapshot *snapshot)
{
	return (const struct nli_handle *)snapshot;
}

/* netloc_snapshot_locate() for a name, a topology, or with neither for this machine. */
int nli_handle_locate(const struct nli_handle *handle, const char *name, hwloc_topology_t topology,
		      const struct netloc_fabric **fabricp, const struct netloc_host **hostp,
		      struct netloc_error *err);

/* In place of NULL, a fabric that has nothing. */
static inline const struct netloc_fabric *nli_or_blank(const struct netloc_fabric *fabric)
{
	static const struct nli_image nothing;
	static const struct netloc_fabric blank = { .image = &nothing };

	return fabric ? fabric : &blank;
}

static inline uint32_t nli_index_of(const struct netloc_fabric *fabric, enum nli_section section,
				    size_t size, const void *handle)
{
	uintptr_t offset = (uintptr_t)handle - (uintptr_t)nli_items(nli_or_blank(fabric), section);

	if (offset / size >= nli_count(nli_or_blank(fabric), section))
		return NLI_NONE;
	return (uint32_t)(offset / size);
}

static inline const void *nli_handle_at(const struct netloc_fabric *fabric,
					enum nli_section section, size_t size, uint32_t index)
{
	if (index >= nli_count(nli_or_blank(fabric), section))
		return NULL;
	return (const char *)nli_items(fabric, section) + index * size;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `noun` is part of a type's name. */
#define NLI_HANDLE_FUNCTIONS(noun, section)                                                  \
	static inline uint32_t nli_##noun##_index(const struct netloc_fabric *fabric,        \
						  const struct netloc_##noun *handle)        \
	{                                                                                    \
		return nli_index_of(fabric, section, sizeof(struct nli_##noun), handle);     \
	}                                                                                    \
	static inline const struct netloc_##noun *nli_##noun##_handle(                       \
		const struct netloc_fabric *fabric, uint32_t index)                          \
	{                                                                                    \
		return nli_handle_at(fabric, section, sizeof(struct nli_##noun), index);     \
	}                                                                                    \
	static inline const struct nli_##noun *nli_##noun##_record(                          \
		const struct netloc_fabric *fabric, const struct netloc_##noun *handle)      \
	{                                                                                    \
		return nli_##noun(nli_or_blank(fabric), nli_##noun##_index(fabric, handle)); \
	}
/* NOLINTEND(bugprone-macro-parentheses) */

NLI_HANDLE_FUNCTIONS(host, NLI_SECTION_HOSTS)
NLI_HANDLE_FUNCTIONS(node, NLI_SECTION_NODES)
NLI_HANDLE_FUNCTIONS(port, NLI_SECTION_PORTS)

/* A string of the image; NULL for an empty one. */
static inline const char *nli_string_or_null(const struct netloc_fabric *fabric, uint32_t offset)
{
	const char *text = nli_string(nli_or_blank(fabric), offset);

	return *text ? text : NULL;
}
