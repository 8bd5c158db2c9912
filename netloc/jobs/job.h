/* SPDX-License-Identifier: BSD-3-Clause */
/* A job: hosts on one fabric, their slots, and its ranks in the order given. */
#pragma once

#include "netloc/jobs/hostfile.h"
#include "netloc/jobs/job-ports.h"
#include "netloc/model/route.h"
#include "netloc/query/host-tree.h"

struct nli_job_request {
	const struct netloc_snapshot *snapshot;
	const struct nli_host_xml_set *topologies;
	const struct nli_slot_list *hosts;
	uint32_t ranks; /* 0 for one on each slot, or on each host */
	uint32_t slots; /* of each host for which the list gives none; 0 if unknown */
	uint32_t chosen; /* how many of the hosts the job is to use; 0 for all */
	enum nli_routing_choice routing;
	bool is_pinned;
	bool fills_gpus; /* a host without slots has a rank on each GPU */
};

/* It numbers its hosts as its tree does, and borrows from what it is built of. Zero is empty. */
struct nli_job {
	struct netloc_fabric *fabric;
	struct nli_host_tree tree;
	struct nli_core_finder finder;
	uint32_t host_count;
	uint32_t *fabric_hosts; /* per host: its index in the fabric */
	uint32_t *by_fabric_host; /* the reverse; NLI_NONE for one that the job lacks */
	uint32_t *slots; /* per host */
	uint32_t ranks;
	uint32_t *host_of; /* per rank */
	struct nli_job_ports ports;
	bool is_adaptive;
	bool has_other_routing; /* whose share is shown too */
	bool is_routing_unknown; /* so that either may be the true one */
};

/*
 * Begin a job, without slots or ranks. Of the fabrics that have at least half of these hosts, it
 * takes the one where hosts have most bandwidth. It fails if that lacks any, or no cables join
 * them: a job does not move to the storage fabric because one host is down.
 */
int nli_job_choose_fabric(struct nli_job *job, const struct netloc_snapshot *snapshot,
			  const struct nli_hostlist *list, struct netloc_error *err);
/* Move to `dropped` the hosts that are not on that fabric's largest island. */
int nli_job_drop_unreachable(const struct netloc_snapshot *snapshot, struct nli_slot_list *hosts,
			     struct nli_hostlist *dropped, struct netloc_error *err);

/* A whole job. */
int nli_job_build(struct nli_job *job, const struct nli_job_request *request,
		  struct netloc_error *err);
/* Also after a failure of either. */
void nli_job_release(struct nli_job *job);

/* Has it neither tables nor adaptive routing to follow, but only the shortest paths? */
static inline bool nli_job_lacks_routes(const struct nli_job *job)
{
	return !job->is_adaptive && !nli_summary(job->fabric)->tables;
}

/* The job's host that a name means, or NLI_NONE. */
uint32_t nli_job_find_host(const struct nli_job *job, const char *name);
/* Give each host its number of ranks, and unless `local_of` is NULL, each rank its local rank. */
void nli_job_count_ranks(const struct nli_job *job, const uint32_t *host_of, uint32_t *counts,
			 uint32_t *local_of);
