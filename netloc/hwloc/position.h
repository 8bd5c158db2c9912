/* SPDX-License-Identifier: BSD-3-Clause */
/* Which host of a snapshot is the machine that a topology describes? */
#pragma once

#include <hwloc.h>

#include "netloc/hwloc/card.h"
#include "netloc/model/snapshot.h"
#include "netloc/util/context.h"

/* Where the machine is on one fabric. */
struct nli_position {
	const struct netloc_fabric *fabric;
	uint32_t host; /* NLI_NONE if it is not on this one */
	uint32_t ports[NLI_OWN_PORTS_MAX]; /* cabled, in rail order */
	unsigned port_count;
};

/* One topology, and the fabrics that it is to be found in or attached to. */
struct nli_attach_context {
	const struct netloc_ctx *ctx;
	const struct netloc_snapshot *snapshot;
	hwloc_topology_t topology; /* to locate only, NULL stands for this machine */
	const char *host; /* take it for this host; empty to go by the evidence */
	bool is_imported; /* the topology is from XML or a synthetic description */
	bool scanned_here;
	struct nli_position *positions; /* one per fabric */
};

/* Set the positions, which the caller frees. Returns 0 or -ENOMEM. */
int nli_positions_find(struct nli_attach_context *attach);
/* The one that the fabric option names, or else its main one; NULL if the machine has none. */
const struct nli_position *nli_position_main(const struct nli_attach_context *attach);
/* The ports whose cables an OS device has. */
struct nli_device_ports nli_position_ports(const struct nli_attach_context *attach,
					   const struct nli_position *position, hwloc_obj_t device);
