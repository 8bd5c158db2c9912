/* SPDX-License-Identifier: BSD-3-Clause */
/* What a snapshot's history tells of a time and of some hosts. */
#pragma once

#include "netloc/model/snapshot.h"
#include "netloc/util/hostlist.h"
#include "netloc/util/json.h"

/* What the log's stored gathers cover. */
struct nli_history_coverage {
	int64_t first, last; /* 0 without any */
	size_t gathers; /* those that cover part of the time asked for */
};

/* The caller fills the first part, and leaves the rest zero. */
struct nli_history_query {
	const struct netloc_snapshot *snapshot;
	const char *fabric; /* empty for all */
	struct nli_hostlist *hosts; /* empty for all; it gets sorted */
	int64_t since, until;

	json_t *events, *flapping; /* as `history --json` prints them */
	struct nli_history_coverage all, *of_fabrics;
	bool *is_known; /* per host: the log has it in that time */
	unsigned damaged; /* lines */

	json_t *cables; /* by fabric and cable */
	json_t *lists; /* by its text, whether a host list has any of the hosts */
	json_t *state; /* which tells the fabrics' old names */
};

/* Release it after a failure too. */
int nli_history_query_run(struct nli_history_query *query, const char *directory,
			  struct netloc_error *err);
void nli_history_query_release(struct nli_history_query *query);
