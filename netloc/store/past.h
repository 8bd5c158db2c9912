/* SPDX-License-Identifier: BSD-3-Clause */
/* What a snapshot directory keeps beside its fabrics: their baselines, and other records of them.
 */
#pragma once

#include "netloc/cabling/expected.h"
#include "netloc/model/snapshot.h"
#include "netloc/util/context.h"
#include "netloc/util/file.h"

/* Add a directory's fabrics, if it exists. One that cannot be read is logged and left out. */
int nli_records_read(const struct netloc_ctx *ctx, const char *directory,
		     struct netloc_snapshot *records, struct netloc_error *err);

/*
 * Fill an empty cabling with the baseline that a snapshot has for `stored`, brought up to date with
 * the cabling's own fabric. Without a file, the baseline is what `stored` holds; that may be NULL.
 */
int nli_baseline_load(struct nli_cabling *cabling, const char *directory,
		      const struct netloc_fabric *stored, struct netloc_error *err);
/* Write it under a hidden name, for nli_file_commit(). */
int nli_baseline_prepare(struct nli_file *file, const struct nli_cabling *cabling,
			 const char *directory, struct netloc_error *err);
