/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Old netloc's resources file, as words: the number of hosts, their names, the number of slots of
 * each, and then a PU and a rank for each slot. find-hosts.c writes it.
 */
#pragma once

#include "netloc/util/hostlist.h"

struct nli_slot {
	uint32_t host; /* in the list */
	uint32_t pu; /* its OS index */
	uint32_t rank;
};

/* All zero is empty. */
struct nli_resources {
	struct nli_hostlist hosts;
	NLI_ARRAY(struct nli_slot) slots; /* by host */
};

/* Release them after a failure too. */
int nli_resources_read(struct nli_resources *resources, const char *path, struct netloc_error *err);
void nli_resources_release(struct nli_resources *resources);
