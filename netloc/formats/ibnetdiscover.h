/* SPDX-License-Identifier: BSD-3-Clause */
/* ibnetdiscover's topology file, which is also ibsim's net file. dump.h has its reader. */
#pragma once

#include <stdio.h>

#include "netloc/core/fabric.h"

/* A comment by which an export of a fabric with gaps is not taken for whole later. */
#define NLI_INCOMPLETE_MARK "This fabric is incomplete"

/* The caller checks the stream for errors. */
int nli_ibnetdiscover_write(const struct netloc_fabric *fabric, FILE *stream,
			    struct netloc_error *err);
