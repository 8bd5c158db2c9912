/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/netloc/comparison.h"

#include <stdlib.h>

#include "netloc/model/same-fabric.h"
#include "netloc/util/context.h"

static int compare(struct comparison *comparison, const struct cli *cli, struct netloc_error *err)
{
	const struct netloc_ctx *ctx = &cli->ctx;
	const struct netloc_snapshot *old = &comparison->old.snapshot, *new = &cli->source.snapshot;
	bool wants_gone = !comparison->is_with_previous && !*nli_ctx_text(ctx, NLI_OPTION_FABRIC);
	uint32_t *earlier = nli_earlier_records_new(new, old);
	int rc = 0;

	if (!earlier)
		return nli_fail_memory(err);
	for (size_t i = 0; i < new->fabrics.count && !rc; i++) {
		const struct netloc_fabric *record =
			earlier[i] == NLI_NONE ? NULL : old->fabrics.items[earlier[i]];

		if (record && !nli_fabric_complete(record))
			nli_log(ctx, NLI_LOG_WARNING, "the old record of %s is incomplete",
				nli_fabric_name(record));
		if (record || !comparison->is_with_previous)
			rc = nli_diff(&comparison->changes, record, new->fabrics.items[i], err);
		else
			nli_log(ctx, NLI_LOG_WARNING, "%s has no earlier record",
				nli_fabric_name(new->fabrics.items[i]));
	}
	for (size_t i = 0; i < old->fabrics.count && wants_gone && !rc; i++)
		if (earlier[new->fabrics.count + i] == NLI_NONE)
			rc = nli_diff(&comparison->changes, old->fabrics.items[i], NULL, err);
	free(earlier);
	return rc;
}

enum status comparison_make(struct comparison *comparison, const struct cli *cli, const char *old)
{
	struct netloc_error err;
	int rc =
		nli_sources_open(&cli->ctx, &(struct nli_open_options){ .sources = { &old, 1, 1 } },
				 &comparison->old, &err);

	return cli_check(rc < 0 ? rc : compare(comparison, cli, &err), &err);
}

void comparison_release(struct comparison *comparison)
{
	nli_changes_release(&comparison->changes);
	nli_open_result_release(&comparison->old);
}
