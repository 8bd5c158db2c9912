/* SPDX-License-Identifier: BSD-3-Clause */
/* The traffic of a training job, whose ranks are in Megatron's order and talk through NCCL. */
#pragma once

#include "netloc/jobs/job.h"
#include "netloc/jobs/traffic.h"

/* Tensor, context, expert, data and pipeline parallelism. */
enum nli_parallelism { NLI_TP, NLI_CP, NLI_EP, NLI_DP, NLI_PP, NLI_PARALLELISMS };
extern const char *const nli_parallelism_names[];

struct nli_parallel {
	uint32_t sizes[NLI_PARALLELISMS]; /* that of dp is 0 until the number of ranks settles it */
};

/* "tp=8,pp=4,dp=16" */
int nli_parallel_parse(struct nli_parallel *parallel, const char *text, struct netloc_error *err);
/* 0 without dp. */
uint32_t nli_parallel_ranks(const struct nli_parallel *parallel);
/* A phase for each kind, with the flows between the hosts that the job's ranks are given. */
int nli_parallel_traffic(struct nli_traffic *traffic, struct nli_parallel *parallel,
			 const struct nli_job *job, struct netloc_error *err);
