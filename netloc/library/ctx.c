/* SPDX-License-Identifier: BSD-3-Clause */
#include <stdlib.h>

#include "netloc/model/guest.h"

int netloc_ctx_new(struct netloc_ctx **ctxp, struct netloc_error *err)
{
	struct netloc_ctx *ctx = malloc(sizeof(*ctx));
	int rc;

	if (!ctx)
		return nli_fail_memory(err);
	rc = nli_guest_configure(ctx, nli_options, NLI_INSTALLED_LIBRARY, err);
	if (rc < 0)
		netloc_ctx_free(ctx);
	else
		*ctxp = ctx;
	return rc;
}

void netloc_ctx_free(struct netloc_ctx *ctx)
{
	if (ctx)
		nli_ctx_release(ctx);
	free(ctx);
}

int netloc_ctx_set(struct netloc_ctx *ctx, const char *name, const char *value,
		   struct netloc_error *err)
{
	enum nli_option option = nli_option_find(name);

	if (option == NLI_OPTIONS)
		return nli_fail(err, -ENOENT, "no option is called '%s'; see 'netloc config'",
				name);
	if (!value)
		return nli_fail(err, -EINVAL, "%s needs a value", name);
	return nli_ctx_set(ctx, option, value, NLI_FROM_CALLER, err);
}

const char *netloc_ctx_get(const struct netloc_ctx *ctx, const char *name)
{
	enum nli_option option = nli_option_find(name);

	return option == NLI_OPTIONS ? NULL : nli_ctx_text(ctx, option);
}

static void call_user_log(const struct netloc_ctx *ctx, enum nli_level level, const char *message)
{
	ctx->user_log(nli_options[NLI_OPTION_LOG_LEVEL].choices[level], message, ctx->user_log_arg);
}

void netloc_ctx_set_log(struct netloc_ctx *ctx, netloc_log_fn *log, void *arg)
{
	ctx->log = log ? call_user_log : NULL;
	ctx->user_log = log;
	ctx->user_log_arg = arg;
}

unsigned netloc_api_version(void)
{
	return NETLOC_API_VERSION;
}
