/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/store/guest-open.h"

#include <string.h>

#include "netloc/model/guest.h"
#include "netloc/open/files.h"
#include "netloc/store/guest-data.h"
#include "netloc/util/file.h"

/* An index has the names that it was made with. */
static bool renames(const struct netloc_ctx *ctx, const struct nli_open_options *options)
{
	return *nli_naming_option(ctx, options, NLI_OPTION_HWLOC_DIR) ||
	       *nli_naming_option(ctx, options, NLI_OPTION_NAME_MAP) ||
	       *nli_naming_option(ctx, options, NLI_OPTION_HOST_PATTERN);
}

int nli_guest_open(const struct netloc_ctx *ctx, const struct nli_texts *sources,
		   struct nli_open_result *result, struct netloc_error *err)
{
	const char *named = sources->count ? sources->items[0] : NULL;
	struct nli_open_options options = { .sources = *sources };
	struct nli_path usual = nli_ctx_source(ctx);
	enum nli_origin origin = named ? NLI_FROM_CALLER : ctx->settings[NLI_OPTION_SOURCE].origin;
	const char *source = named ? named : usual.text;
	bool is_live;
	int rc;

	if (origin != NLI_FROM_CALLER && !strcmp(source, "-"))
		return nli_fail(err, -EINVAL, "standard input belongs to the program; name a file");
	is_live = !strcmp(source, NLI_SOURCE_LIVE);
	if (is_live && origin == NLI_FROM_FILE)
		return nli_fail(err, -EPERM, "netloc.conf cannot ask a program for a live scan");
	if (is_live && origin != NLI_FROM_CALLER && nli_guest_check_scan(err) < 0)
		return -EPERM;
	if (!is_live && sources->count < 2) {
		rc = nli_guest_map(ctx, source, origin <= NLI_FROM_FILE, &result->snapshot, err);
		if (rc == -EPERM)
			return rc;
		if (!rc && !renames(ctx, &options)) {
			if (nli_is_directory(source))
				result->directory = nli_path("%s", source);
			return nli_host_xml_add_source(&result->hosts, source, err);
		}
		nli_snapshot_clear(&result->snapshot);
	}
	rc = nli_sources_open(ctx, &options, result, err);
	return rc < 0 ? rc : nli_guest_data_complete(ctx, result, *result->directory.text, err);
}
