/* SPDX-License-Identifier: BSD-3-Clause */
/* Saving fabrics in a snapshot directory. */
#pragma once

#include "netloc/open/open.h"

struct nli_store_result {
	struct nli_path path;
	bool replaced; /* the file that was there is now in previous/ */
	bool set_aside; /* too incomplete to replace it: this one is in partial/ */
};

/* What was just stored, while the snapshot is still locked. */
struct nli_stored {
	const struct nli_store_options *options;
	const struct netloc_snapshot *snapshot;
	const struct netloc_fabric *const *old; /* per fabric: its earlier record, or NULL */
};

typedef void nli_stored_fn(const struct nli_stored *stored, void *arg);

struct nli_store_options {
	const char *directory;
	bool renames; /* the fabrics' names are the admin's, and outrank the stored ones */
	bool ignores_gaps; /* replace a stored fabric, whatever the gaps may hide */
	bool logs_gaps; /* each, but for those of a switch that does not answer, which is named once
			 */
	struct nli_store_result *results; /* one per fabric; may be NULL */
	nli_stored_fn *then; /* may be NULL */
	void *arg;
};

/*
 * Each fabric replaces the stored one that it most resembles; the others are kept. On return the
 * fabrics in `result` are as they were stored, names included.
 */
int nli_store(const struct netloc_ctx *ctx, struct nli_open_result *source,
	      const struct nli_store_options *options, struct netloc_error *err);

/*
 * Bring the indexes of a directory, whose lock the caller holds, up to date with its baselines; or
 * rebuild them all from the XML. Returns how many fabrics there are.
 */
int nli_store_index(const struct netloc_ctx *ctx, const char *directory, bool rebuilds,
		    struct netloc_error *err);
