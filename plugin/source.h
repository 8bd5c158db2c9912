/* SPDX-License-Identifier: BSD-3-Clause */
/* The plugin's source. Nothing outlives one load of one topology: there is no global state. */
#pragma once

#include "netloc/model/snapshot.h"
#include "netloc/util/context.h"

struct source {
	struct netloc_ctx ctx;
	struct netloc_snapshot snapshot;
	bool scanned_here;
};

/* Returns false if there is nothing to attach. */
bool source_open(struct source *source);
/* The one line that a user who named the source gets without asking for a log. */
void source_log(const struct source *source, enum nli_level level, const char *message);
