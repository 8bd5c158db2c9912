/* SPDX-License-Identifier: BSD-3-Clause */
/* Some hosts as old netloc's mapping tools see them: one tree, down to the hardware threads. */
#pragma once

#include "netloc/formats/netloc/graph.h"
#include "netloc/jobs/target.h"
#include "netloc/jobs/traffic.h"
#include "netloc/open/open.h"
#include "utils/legacy/resources.h"

/* All zero is empty. It borrows from what it is built of. */
struct nli_machine {
	struct netloc_fabric *fabric;
	struct nli_host_tree host_tree;
	struct nli_target target;
	uint32_t *first_terminals; /* per seat, and one more */
	uint32_t *hosts; /* per seat: the fabric's host */
	const struct nli_resources *resources;
	uint32_t *terminals; /* per slot */
};

/* The hosts of a partition. An empty name means the only one; a failure lists the choices. */
int nli_partition_hosts(const struct netloc_snapshot *snapshot, enum nli_netloc_format dialect,
			const char *name, struct nli_hostlist *hosts, struct netloc_error *err);

/* The resources may be empty, and their hosts must be listed. Release it after a failure too. */
int nli_machine_build(struct nli_machine *machine, const struct netloc_ctx *ctx,
		      const struct nli_open_result *source, const struct nli_hostlist *hosts,
		      const struct nli_resources *resources, struct netloc_error *err);
void nli_machine_release(struct nli_machine *machine);

/* The slots' terminals in the tree's order. The caller frees them; NULL without memory. */
uint32_t *nli_machine_sort_slots(const struct nli_machine *machine);
/* Give each rank the terminal of a slot, in an array that the caller frees. */
int nli_machine_map(const struct nli_machine *machine, const struct nli_traffic *traffic,
		    uint32_t **terminalsp, struct netloc_error *err);
