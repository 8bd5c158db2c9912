/* SPDX-License-Identifier: BSD-3-Clause */
/* Attaching fabrics to a topology, while hwloc loads it or afterwards. */
#pragma once

#include "netloc/hwloc/position.h"

#define NLI_ATTACHED_ALREADY "the topology has this fabric already, and keeps it as it was"

/* Attach what a scope adds. Returns how many older parts stay in place of new ones, or -ENOMEM. */
int nli_attach(struct nli_attach_context *attach, enum nli_scope scope);

/* Its step for one fabric's Misc objects. Returns 0, 1 for such an older part, or -ENOMEM. */
int nli_attach_fabric(const struct nli_attach_context *attach, const struct nli_position *position,
		      bool is_whole);
/* The same for scope "summary", and all fabrics. */
int nli_attach_summary(const struct nli_attach_context *attach);
/* What to tell someone whose machine is on none of the fabrics. */
struct nli_label nli_choosing_hint(const struct netloc_snapshot *snapshot);
