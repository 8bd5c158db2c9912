/* SPDX-License-Identifier: BSD-3-Clause */
/* This process as a rank of a job: its number on the host, its GPU and its port. */
#pragma once

#include "netloc/hwloc/near-port.h"

struct nli_rank {
	unsigned local; /* its number among the host's ranks */
	bool is_alone; /* it has no launcher, or is the host's only rank */
};

/* From the launcher's variables. */
struct nli_rank nli_rank_of_process(void);

struct nli_rank_port {
	struct nli_near_port near;
	hwloc_obj_t gpu; /* NULL if it has none, or if it cannot be told */
	unsigned visible_gpus;
};

/* The port of the rank's GPU, and failing that one near the CPUs that the process is bound to. */
struct nli_rank_port nli_rank_port(const struct nli_hca_ports *hcas, unsigned local_rank);
