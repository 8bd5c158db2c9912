/* SPDX-License-Identifier: BSD-3-Clause */
/* What the plugin and the library share, as code that runs in every rank of someone else's job. */
#pragma once

#include "netloc/model/snapshot.h"
#include "netloc/util/context.h"

/* Set up a context for the shared object that holds `symbol`, and is installed as `place`. */
int nli_guest_configure(struct netloc_ctx *ctx, const void *symbol, enum nli_installed file,
			struct netloc_error *err);
/* Has a launcher started this process as one of several? */
bool nli_guest_is_one_of_many(void);
/* Refuse a scan that the environment asks of each of them. */
int nli_guest_check_scan(struct netloc_error *err);
/*
 * Map the indexes of a snapshot, or that of one XML file, in constant time. A source that
 * `is_system` gives -EPERM unless the context trusts it.
 */
int nli_guest_map(const struct netloc_ctx *ctx, const char *source, bool is_system,
		  struct netloc_snapshot *snapshot, struct netloc_error *err);
