/* SPDX-License-Identifier: BSD-3-Clause */
/* A cabling plan: rows that each name the two ends of a cable. */
#pragma once

#include "netloc/cabling/expected.h"
#include "netloc/model/snapshot.h"

#define NLI_PLAN_ROWS_MAX 1000000

struct nli_plan_end {
	const char *device, *port; /* as the plan writes them */
	uint64_t guid; /* these two only from a source */
	uint8_t kind;
};

struct nli_plan_row {
	struct nli_plan_end ends[2];
	const char *file;
	unsigned line; /* 0 for a source */
};

/* All zero is empty. */
struct nli_plan {
	NLI_ARRAY(struct nli_plan_row) rows;
	NLI_ARRAY(char *) texts;
	bool has_header; /* the last file that was read */
};

/* Add the rows of a table. Returns 1, 0 for a file that has no plan's header, or a failure. */
int nli_plan_read(struct nli_plan *plan, const char *path, struct netloc_error *err);
/* Add a fabric's cables. `file` must outlive the plan, like `path` above. */
int nli_plan_add_fabric(struct nli_plan *plan, const struct netloc_fabric *fabric, const char *file,
			struct netloc_error *err);
void nli_plan_release(struct nli_plan *plan);

/*
 * Add each row to the cabling of its fabric; there is one for each of the snapshot's. Rows that
 * cannot be used become their `plan_faults`. It fails if a whole file matches nothing.
 */
int nli_plan_apply(const struct nli_plan *plan, struct nli_cabling *cablings, size_t count,
		   struct netloc_error *err);
