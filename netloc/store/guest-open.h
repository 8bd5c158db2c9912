/* SPDX-License-Identifier: BSD-3-Clause */
/* Opening sources in every rank of a job: a snapshot is only mapped, in constant time. */
#pragma once

#include "netloc/open/open.h"

/* The result has its guest data, and may be unverified. Release it after a failure too. */
int nli_guest_open(const struct netloc_ctx *ctx, const struct nli_texts *sources,
		   struct nli_open_result *result, struct netloc_error *err);
