/* SPDX-License-Identifier: BSD-3-Clause */
/* A job: hosts on one fabric, their slots, and its ranks in the order given. */
#pragma once

#include "netloc/jobs/cores.h"
#include "netloc/jobs/hostfile.h"
#include "netloc/query/host-tree.h"

struct nli_job_request {
	const struct netloc_snapshot *snapshot;
	const struct nli_host_xml_set *topologies;
	const struct nli_hostfile *hostfile;
	uint32_t ranks; /* 0 for one on each slot, or on each host */
	uint32_t slots; /* of each host for which the roster gives none; 0 if unknown */
	uint32_t chosen; /* how many of the hosts the job is to use; 0 for all */
};

/* Its hosts are known by their seats. All zero is empty. */
struct nli_job {
	struct netloc_fabric *fabric;
	struct nli_host_tree host_tree;
	struct nli_core_finder finder;
	uint32_t seat_count;
	uint32_t *hosts; /* per seat: the fabric's host */
	uint32_t *slots; /* per seat */
	uint32_t ranks;
	uint32_t *seats; /* per rank */
};

/* It borrows from the request's parts. Release it after a failure too. */
int nli_job_build(struct nli_job *job, const struct nli_job_request *request,
		  struct netloc_error *err);
void nli_job_release(struct nli_job *job);
