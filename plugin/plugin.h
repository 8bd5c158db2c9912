/* SPDX-License-Identifier: BSD-3-Clause */
/* One annotation of one topology. Nothing outlives it: the plugin has no global state. */
#pragma once

#include <hwloc.h>

#include "netloc/core/context.h"
#include "netloc/core/snapshot.h"

/* More ports than any machine has on one fabric. */
#define OWN_PORTS_MAX 64

/* Where this machine is on one fabric. */
struct position {
	const struct netloc_fabric *fabric;
	uint32_t host; /* NLI_NONE if it is not on this one */
	uint32_t ports[OWN_PORTS_MAX]; /* cabled, in rail order */
	unsigned port_count;
};

struct visit {
	hwloc_topology_t topology;
	struct netloc_ctx ctx;
	struct netloc_snapshot snapshot;
	struct position *positions; /* one per fabric */
	bool is_imported; /* the topology is from XML or a synthetic description */
	bool scanned_here;
	bool keeps_misc;
};

/* Open the source. Returns false if there is nothing to attach. */
bool source_open(struct visit *visit);

/* The one line that a user who named the source gets without asking for a log. */
void source_complain(const struct visit *visit, enum nli_level level, const char *message);

/* Fill the positions. */
void self_locate(struct visit *visit);
/* The adapter that an OS device is, or NLI_NONE. */
uint32_t self_find_device(const struct visit *visit, const struct position *position,
			  hwloc_obj_t device);

/* Scope "local": the root's infos, and the links of the OS devices. */
void local_attach(const struct visit *visit);
/* Scopes "near" and "fabric". */
void tree_attach(const struct visit *visit, const struct position *position);
