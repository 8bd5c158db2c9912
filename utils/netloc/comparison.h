/* SPDX-License-Identifier: BSD-3-Clause */
/* What changed from an old source to the open ones, fabric by fabric. */
#pragma once

#include "netloc/diff/diff.h"
#include "utils/netloc/cli.h"

/* All zero is empty. */
struct comparison {
	bool is_with_previous; /* which has only the fabrics that were ever replaced */
	struct nli_open_result old;
	struct nli_changes changes;
};

/* Release it after a failure too, which is printed. */
enum status comparison_make(struct comparison *comparison, const struct cli *cli, const char *old);
void comparison_release(struct comparison *comparison);
