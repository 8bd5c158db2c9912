/* SPDX-License-Identifier: BSD-3-Clause */
/* The baseline: every cable that a snapshot's scans have seen, and that nothing has replaced. */
#pragma once

#include <stdio.h>

#include "netloc/cabling/expected.h"
#include "netloc/util/paths.h"

struct nli_path nli_baseline_path(const char *snapshot_directory, const char *fabric_name);

/* These two fill a cabling that is empty. Reading gives -ENOENT where there is no file. */
int nli_baseline_read(struct nli_cabling *cabling, const char *path, struct netloc_error *err);
/* From an earlier record of the fabric. */
void nli_baseline_begin(struct nli_cabling *cabling, const struct netloc_fabric *old);

/*
 * Bring it up to date with its fabric: follow what was renamed or replaced, drop the cables that
 * were moved, and add the new ones.
 */
void nli_baseline_update(struct nli_cabling *cabling);
/* The caller checks the stream for errors. Returns 0 or -ENOMEM. */
int nli_baseline_write(const struct nli_cabling *cabling, FILE *stream);

/* Add a node of the baseline, as the fabric's node of that GUID if it has one. */
uint32_t nli_baseline_add_node(struct nli_cabling *cabling, struct nli_expected_node node);

struct nli_forgotten {
	size_t cables, present;
	bool is_of_switch; /* the name is a switch's */
};

/*
 * No longer expect the cables of "leaf1", "leaf1:21", "gpu07", "gpu07:mlx5_0" or a GUID; or for
 * NULL, any that is missing, or any better rate than today's.
 */
struct nli_forgotten nli_baseline_forget(struct nli_cabling *cabling, const char *name);
