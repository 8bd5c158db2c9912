/* SPDX-License-Identifier: BSD-3-Clause */
/* A job's hosts as the user gives them: in order, perhaps repeated, perhaps with their slots. */
#pragma once

#include "netloc/util/hostlist.h"

#define NLI_RANKS_MAX 1000000

/* All zero is empty. */
struct nli_slot_list {
	struct nli_hostlist list;
	NLI_ARRAY(uint32_t) slots; /* per name; 0 where none were given */
};

int nli_slot_list_add(struct nli_slot_list *hosts, const char *expression, uint32_t slots,
		      struct netloc_error *err);
/* A hostfile of Open MPI, MPICH or Slurm, or a rankfile. */
int nli_hostfile_read(struct nli_slot_list *hosts, const char *path, struct netloc_error *err);
/* The hosts of the Slurm job that we run in. Outside one, it adds none. */
int nli_slot_list_add_slurm_job(struct nli_slot_list *hosts, struct netloc_error *err);
void nli_slot_list_release(struct nli_slot_list *hosts);
