/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Functions return 0 or a negative errno. The one that knows the cause words it;
 * callers pass it up, and only a program prints it.
 */
#pragma once

#include <errno.h>
#include <stdarg.h>

#include "netloc/netloc.h"
#include "netloc/util/array.h"

/* err may be NULL, and its present text may be one of the arguments. */
void nli_error_set(struct netloc_error *err, const char *format, ...) NLI_PRINTF(2, 3);
void nli_error_vset(struct netloc_error *err, const char *format, va_list args) NLI_PRINTF(2, 0);

/* Add an item to a list for a message, after a comma unless it is the first. */
void nli_error_list(struct netloc_error *list, const char *item);

/* Word the failure as "cannot ACTION OBJECT: reason" from errno. */
void nli_error_set_errno(struct netloc_error *err, const char *action, const char *object);

/* Each of these words a failure and yields its code. */
#define nli_fail(err, code, ...) (nli_error_set(err, __VA_ARGS__), (code))
#define nli_fail_memory(err) nli_fail(err, -ENOMEM, "out of memory")

static inline int nli_fail_errno(struct netloc_error *err, const char *action, const char *object)
{
	int code = -errno;

	nli_error_set_errno(err, action, object);
	return code < 0 ? code : -EIO;
}
