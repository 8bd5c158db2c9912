/* SPDX-License-Identifier: BSD-3-Clause */
/* What a fabric's own symmetry expects. */
#pragma once

#include "netloc/cabling/expected.h"

/* Add the rails that hosts lack and their likes have. The fabric is the cabling's, but whole. */
void nli_cabling_add_alike(struct nli_cabling *cabling, const struct netloc_fabric *fabric);
