/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/netloc/comparison.h"

#include "netloc/util/log.h"

/* NULL if none is like it. */
static const struct netloc_fabric *closest(const struct netloc_snapshot *among,
					   const struct netloc_fabric *fabric)
{
	const struct netloc_fabric *best = NULL;
	uint32_t most = 0;

	for (size_t i = 0; i < among->fabrics.count; i++) {
		uint32_t likeness = nli_diff_likeness(among->fabrics.items[i], fabric);

		if (likeness > most) {
			most = likeness;
			best = among->fabrics.items[i];
		}
	}
	return best;
}

/* Two fabrics are one if each is the other's closest. */
static const struct netloc_fabric *find_partner(const struct netloc_snapshot *own,
						const struct netloc_snapshot *other,
						const struct netloc_fabric *fabric)
{
	const struct netloc_fabric *partner = closest(other, fabric);

	return partner && (own->fabrics.count == 1 || closest(own, partner) == fabric) ? partner
										       : NULL;
}

static int compare(struct comparison *comparison, const struct cli *cli, struct netloc_error *err)
{
	const struct netloc_ctx *ctx = &cli->ctx;
	const struct netloc_snapshot *old = &comparison->old.snapshot, *new = &cli->source.snapshot;
	bool wants_gone = !comparison->is_with_previous && !*nli_ctx_text(ctx, NLI_OPTION_FABRIC);
	int rc = 0;

	for (size_t i = 0; i < new->fabrics.count && !rc; i++) {
		const struct netloc_fabric *partner = find_partner(new, old, new->fabrics.items[i]);

		if (partner && !nli_fabric_complete(partner))
			nli_log(ctx, NLI_LOG_WARNING, "the old record of %s is incomplete",
				nli_fabric_name(partner));
		if (partner || !comparison->is_with_previous)
			rc = nli_diff(&comparison->changes, partner, new->fabrics.items[i], err);
		else
			nli_log(ctx, NLI_LOG_WARNING, "%s has no earlier record",
				nli_fabric_name(new->fabrics.items[i]));
	}
	for (size_t i = 0; i < old->fabrics.count && wants_gone && !rc; i++)
		if (!find_partner(old, new, old->fabrics.items[i]))
			rc = nli_diff(&comparison->changes, old->fabrics.items[i], NULL, err);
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
