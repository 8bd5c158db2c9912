/* SPDX-License-Identifier: BSD-3-Clause */
/* A snapshot's history: a line of JSON for each gather of each fabric. docs/xml.md has the format.
 */
#pragma once

#include "netloc/util/context.h"
#include "netloc/util/json.h"

/* Each of the log's two files has at most this. */
#define NLI_LOG_BYTES_MAX (16 << 20)

/* The caller holds the snapshot's lock. A record that is NULL is a lack of memory. */
int nli_history_append(const char *snapshot, const json_t *record, struct netloc_error *err);

/* The record is lent. Return 0 to go on. */
typedef int nli_record_fn(json_t *record, void *arg, struct netloc_error *err);
/* From the oldest. Returns how many lines are damaged; -ENOENT if there is no log. */
int nli_history_each(const char *snapshot, nli_record_fn *visit, void *arg,
		     struct netloc_error *err);

/* In a fabric's state: by each name that it had, the time of its last record under that. */
#define NLI_OLD_NAMES "old_names"

/* What the last gather left for the next to compare with: an object, empty at first; or NULL. */
json_t *nli_history_state_read(const char *snapshot);
int nli_history_state_write(const char *snapshot, const json_t *state, struct netloc_error *err);
