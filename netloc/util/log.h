/* SPDX-License-Identifier: BSD-3-Clause */
/* The log is silent until the context has a callback. */
#pragma once

#include "netloc/util/context.h"

void nli_log(const struct netloc_ctx *ctx, enum nli_level level, const char *format, ...)
	NLI_PRINTF(3, 4);

/* The usual callback: it writes to the log_file option's file, or to standard error. */
void nli_log_write(const struct netloc_ctx *ctx, enum nli_level level, const char *message);
