/* SPDX-License-Identifier: BSD-3-Clause */
/* The context: option values, where our files are, and the log. */
#pragma once

#include "netloc/util/options.h"
#include "netloc/util/paths.h"

/* In rising precedence. */
enum nli_origin { NLI_FROM_DEFAULT, NLI_FROM_FILE, NLI_FROM_ENVIRONMENT, NLI_FROM_CALLER };

struct nli_setting {
	char *text; /* NULL for the default */
	unsigned number;
	enum nli_origin origin;
};

struct netloc_ctx {
	struct nli_setting settings[NLI_OPTIONS];
	struct nli_path prefix;
	bool root_files_only; /* ignore system files that anyone but root can write */
	void (*log)(const struct netloc_ctx *ctx, enum nli_level level, const char *message);
	netloc_log_fn *user_log; /* a library user's, for `log` to call */
	void *user_log_arg;
};

/* Defaults only, and a silent log. `prefix` is from nli_prefix_find(). */
void nli_ctx_init(struct netloc_ctx *ctx, const struct nli_path *prefix);
/* Release the copy after a failure too. */
int nli_ctx_copy(struct netloc_ctx *copy, const struct netloc_ctx *ctx, struct netloc_error *err);
void nli_ctx_release(struct netloc_ctx *ctx);

/* Apply netloc.conf, then the environment. A bad setting is reported; the others still apply. */
int nli_ctx_configure(struct netloc_ctx *ctx, struct netloc_error *err);

int nli_ctx_set(struct netloc_ctx *ctx, enum nli_option option, const char *text,
		enum nli_origin origin, struct netloc_error *err);
/* Empty for an option that has no value. */
const char *nli_ctx_text(const struct netloc_ctx *ctx, enum nli_option option);

static inline unsigned nli_ctx_number(const struct netloc_ctx *ctx, enum nli_option option)
{
	return ctx->settings[option].number;
}

static inline struct nli_path nli_ctx_path(const struct netloc_ctx *ctx, enum nli_installed file)
{
	return nli_installed_path(&ctx->prefix, file);
}

/* What is read when no source is named. */
static inline struct nli_path nli_ctx_source(const struct netloc_ctx *ctx)
{
	const char *configured = nli_ctx_text(ctx, NLI_OPTION_SOURCE);

	return *configured ? nli_path("%s", configured) : nli_ctx_path(ctx, NLI_INSTALLED_SNAPSHOT);
}

/* May this context believe a system file or directory? */
bool nli_ctx_trusts(const struct netloc_ctx *ctx, const char *path);

/* The log is silent until the context has a callback. */
void nli_log(const struct netloc_ctx *ctx, enum nli_level level, const char *format, ...)
	NLI_PRINTF(3, 4);

/* The usual callback: it writes to the log_file option's file, or to standard error. */
void nli_log_write(const struct netloc_ctx *ctx, enum nli_level level, const char *message);
