/* SPDX-License-Identifier: BSD-3-Clause */
/* Traffic from a file: a square matrix whose row i has what rank i sends, or "from to bytes". */
#pragma once

#include "netloc/jobs/traffic.h"

enum nli_matrix_form {
	NLI_MATRIX_SQUARE,
	NLI_MATRIX_LIST, /* it has as many ranks as the highest that it names needs */
	NLI_MATRIX_LIST_FROM_1, /* the same, whose lowest rank is 1 */
	NLI_MATRIX_EITHER, /* three lines of three, which were taken as square */
};

/* Returns the form, or a failure. */
int nli_matrix_read(struct nli_traffic *traffic, const char *path, struct netloc_error *err);
