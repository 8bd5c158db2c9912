/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * When are two records of the same fabric? If they share a switch; or, for new switches under the
 * same hosts, if they share most of their adapters' ports. A few moved hosts are not enough.
 */
#pragma once

#include "netloc/model/snapshot.h"

/* The port of `in` that is this one of `from`, or NLI_NONE. */
uint32_t nli_find_same_node(const struct netloc_fabric *from, const struct netloc_fabric *in,
			    uint32_t node);
uint32_t nli_find_same_port(const struct netloc_fabric *from, const struct netloc_fabric *in,
			    uint32_t port);
/* How many node GUIDs of a kind, or of any with NLI_KIND_UNKNOWN, both fabrics hold. */
uint32_t nli_shared_nodes(const struct netloc_fabric *a, const struct netloc_fabric *b,
			  enum nli_kind kind);
/*
 * For each fabric of `new`, the position of its earlier record in `old`, or NLI_NONE; and then
 * the reverse. The most alike are paired first. The caller frees them; NULL without memory.
 */
uint32_t *nli_earlier_records_new(const struct netloc_snapshot *new,
				  const struct netloc_snapshot *old);

/* Did nothing answer behind its port? A duplicate GUID, say, hides a node as well. */
bool nli_gap_is_silence(const struct netloc_fabric *fabric, const struct nli_gap *gap);
/*
 * The switch of nli_by_chip(old) that a gap of nli_by_chip(new) is about: one that did not answer
 * behind a port, or did not give its table. NLI_NONE for any other gap.
 */
uint32_t nli_silent_switch(const struct netloc_fabric *new, const struct netloc_fabric *old,
			   const struct nli_gap *gap);
