/* SPDX-License-Identifier: BSD-3-Clause */
/* Some hosts as old netloc's mapping tools see them: one tree, down to the hardware threads. */
#pragma once

#include "netloc/jobs/mapping.h"
#include "netloc/open/open.h"
#include "utils/legacy/resources.h"

/* All zero is empty. It borrows from what it is built of. */
struct machine {
	struct nli_resources resources; /* which the caller may read before it is built */
	struct nli_job job;
	struct nli_target target; /* a terminal for each thread of each host */
	uint32_t *slot_at; /* per terminal: its slot in the resources, or NLI_NONE */
	uint32_t *terminals; /* of the slots: in the tree's order, and by rank once it is mapped */
};

/* The resources' hosts must be among these. Release it after a failure too. */
int machine_build(struct machine *machine, const struct netloc_ctx *ctx,
		  const struct nli_open_result *source, const struct nli_hostlist *hosts,
		  struct netloc_error *err);
/* Give each rank the terminal of a slot. */
int machine_map(struct machine *machine, const struct nli_traffic *traffic,
		struct netloc_error *err);
void machine_release(struct machine *machine);
