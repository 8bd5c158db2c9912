/* SPDX-License-Identifier: BSD-3-Clause */
/* Where a job runs: its one fabric, and the hosts that can take part there. */
#pragma once

#include "netloc/jobs/hostfile.h"
#include "netloc/query/host-tree.h"

/*
 * Of the fabrics that have at least half of these hosts, find the one where hosts have most
 * bandwidth, and seat them there. It fails if that lacks any, or no cables join them: a job does
 * not move to the storage fabric because one host is down. Release the seating after a failure too.
 */
int nli_job_fabric_choose(const struct netloc_snapshot *snapshot, const struct nli_hostlist *list,
			  struct netloc_fabric **fabricp, struct nli_host_tree *host_tree,
			  struct netloc_error *err);
/* Move to `outsiders` the hosts that are not on that fabric's largest island. */
int nli_job_fabric_drop_unreachable(const struct netloc_snapshot *snapshot,
				    struct nli_hostfile *hostfile, struct nli_hostlist *outsiders,
				    struct netloc_error *err);
