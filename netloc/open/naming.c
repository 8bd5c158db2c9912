/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/open/naming.h"

#include <stdlib.h>
#include <unistd.h>

#include "netloc/util/log.h"

const char *nli_naming_option(const struct netloc_ctx *ctx, const struct nli_open_options *options,
			      enum nli_option option)
{
	/* A stored snapshot has its names: queries must see what the plugin sees, and stay fast. */
	if (!options->sources.count && ctx->settings[NLI_OPTION_SOURCE].origin <= NLI_FROM_FILE &&
	    ctx->settings[option].origin == NLI_FROM_FILE)
		return "";
	return nli_ctx_text(ctx, option);
}

static int compile(struct nli_naming_rules *naming, const char *pattern, struct netloc_error *err)
{
	int code = regcomp(&naming->pattern, pattern, REG_EXTENDED);
	char reason[128];

	naming->has_pattern = !code;
	if (!code)
		return 0;
	regerror(code, &naming->pattern, reason, sizeof(reason));
	return nli_fail(err, -EINVAL, "the host pattern '%s' is no extended regular expression: %s",
			pattern, reason);
}

int nli_naming_rules_open(struct nli_naming_rules *naming, const struct netloc_ctx *ctx,
			  const struct nli_open_options *options, bool is_live,
			  struct netloc_error *err)
{
	const char *map = nli_naming_option(ctx, options, NLI_OPTION_NAME_MAP);
	const char *pattern = nli_naming_option(ctx, options, NLI_OPTION_HOST_PATTERN);
	const char *directory = nli_naming_option(ctx, options, NLI_OPTION_HWLOC_DIR);
	struct netloc_error cause;
	int rc = *pattern ? compile(naming, pattern, err) : 0;

	if (!rc && *directory && access(directory, R_OK) < 0)
		rc = nli_fail_errno(err, "read", directory);
	if (!rc && *map)
		return nli_name_map_read(map, &naming->map, err);
	/* Nobody asked for this one, so a slip in it must not stop a gather. */
	if (!rc && is_live && !access(NLI_SYSTEM_NAME_MAP, F_OK) &&
	    nli_name_map_read(NLI_SYSTEM_NAME_MAP, &naming->map, &cause) < 0)
		nli_log(ctx, NLI_LOG_WARNING, "%s; the rest of it is not used", cause.text);
	return rc;
}

void nli_naming_rules_release(struct nli_naming_rules *naming)
{
	free(naming->map.names.items);
	if (naming->has_pattern)
		regfree(&naming->pattern);
}
