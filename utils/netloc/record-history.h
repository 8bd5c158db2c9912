/* SPDX-License-Identifier: BSD-3-Clause */
/* What `gather` and `import` add to a snapshot's history. */
#pragma once

#include "netloc/store/store.h"

/* For nli_store_options, with the struct cli. A failure is logged, and spoils nothing stored. */
nli_stored_fn record_history;
