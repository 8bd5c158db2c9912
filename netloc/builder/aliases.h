/* SPDX-License-Identifier: BSD-3-Clause */
/* Which GUIDs a builder's facts name, for finding those of the same fabric. */
#pragma once

#include "netloc/builder/builder.h"

typedef void nli_guid_fn(uint64_t guid, void *arg);

/* Each of these visits a GUID perhaps several times. */
void nli_builder_each_node_guid(const struct nli_builder *builder, nli_guid_fn *visit, void *arg);
void nli_builder_each_port_guid(const struct nli_builder *builder, nli_guid_fn *visit, void *arg);
/* The nodes and ports that have counters, or attributes without a field. */
void nli_builder_each_owner_guid(const struct nli_builder *builder, nli_guid_fn *visit, void *arg);
