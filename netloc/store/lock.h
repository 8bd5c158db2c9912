/* SPDX-License-Identifier: BSD-3-Clause */
/* One writer at a time in a snapshot directory. Readers need no lock. */
#pragma once

#include "netloc/util/error.h"

/* The directories that a writer changes, from the snapshot's own. */
extern const char *const nli_snapshot_parts[];

/* Wait for the lock, and clear away what a killed writer left. Returns a descriptor. */
int nli_lock_take(const char *directory, struct netloc_error *err);
void nli_lock_release(const char *directory, int fd);
