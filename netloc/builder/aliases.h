/* SPDX-License-Identifier: BSD-3-Clause */
/* The GUIDs that a builder's facts name, for joining them to those of the same fabric. */
#pragma once

#include "netloc/builder/builder.h"

typedef void nli_guid_fn(uint64_t guid, void *arg);

/* Each of these visits a GUID perhaps several times. */
void nli_builder_each_node_guid(const struct nli_builder *builder, nli_guid_fn *visit, void *arg);
void nli_builder_each_port_guid(const struct nli_builder *builder, nli_guid_fn *visit, void *arg);
/* The nodes and ports that have counters, or attributes without a field. */
void nli_builder_each_owner_guid(const struct nli_builder *builder, nli_guid_fn *visit, void *arg);

/* Counters and attributes were given by port GUIDs: make those the topology's node GUIDs. */
void nli_builder_resolve_ports(struct nli_builder *builder, const struct nli_builder *topology);
