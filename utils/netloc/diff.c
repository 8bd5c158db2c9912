/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc diff */
#include "netloc/diff/diff.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "netloc/core/index.h"
#include "netloc/core/log.h"
#include "netloc/exports/json.h"
#include "utils/netloc/cli.h"

#define CHANGES_SHOWN 10

struct comparison {
	const struct cli *cli;
	struct nli_opened old;
	bool is_with_previous; /* which has only the fabrics that were ever replaced */
	struct nli_changes changes;
};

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

static int compare(struct comparison *comparison, struct netloc_error *err)
{
	const struct netloc_ctx *ctx = &comparison->cli->ctx;
	const struct netloc_snapshot *old = &comparison->old.snapshot,
				     *new = &comparison->cli->opened.snapshot;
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

static const char *fabric_of(const struct nli_change *change)
{
	return nli_fabric_name(change->new.fabric ? change->new.fabric : change->old.fabric);
}

static json_t *describe_spot(const struct nli_spot *spot)
{
	return spot->port == NLI_NONE ? json_null() : nli_json_end(spot->fabric, spot->port);
}

static enum status print_json(const struct nli_changes *changes)
{
	json_t *rows = json_array();
	int failed = 0;

	for (size_t i = 0; i < changes->all.count; i++) {
		const struct nli_change *change = &changes->all.items[i];
		json_t *switches = change->kind == NLI_REROUTED ? json_array() : json_null();
		const struct nli_member members[] = {
			{ "kind", json_string(nli_change_names[change->kind]) },
			{ "message", json_string(change->message) },
			{ "fabric", json_string(fabric_of(change)) },
			{ "old", describe_spot(&change->old) },
			{ "new", describe_spot(&change->new) },
			{ "count", json_integer((json_int_t)change->count) },
			{ "switches", switches },
		};

		for (size_t j = 0; j < change->switches.count; j++)
			failed |= json_array_append_new(switches,
							json_string(change->switches.items[j]));
		failed |= json_array_append_new(rows, NLI_JSON_OBJECT(members));
	}
	return cli_print_json(
		nli_json_join(failed ? NULL : json_object(), json_pack("{so}", "changes", rows)));
}

static void print_text(const struct cli *cli, const struct nli_changes *changes)
{
	const struct nli_change *all = changes->all.items;

	for (size_t first = 0, end; first < changes->all.count; first = end) {
		for (end = first + 1; end < changes->all.count &&
				      all[end].kind == all[first].kind &&
				      fabric_of(&all[end]) == fabric_of(&all[first]);)
			end++;
		if (cli->opened.snapshot.fabrics.count > 1 &&
		    (!first || fabric_of(&all[first - 1]) != fabric_of(&all[first])))
			printf("%s:\n", fabric_of(&all[first]));
		for (size_t i = first; i < end && (cli->all || i < first + CHANGES_SHOWN); i++)
			printf("%-14s %s\n", nli_change_names[all[i].kind], all[i].message);
		if (!cli->all && end > first + CHANGES_SHOWN)
			printf("%-14s and %zu more, which --all lists\n",
			       nli_change_names[all[first].kind], end - first - CHANGES_SHOWN);
	}
}

static enum status find_previous(const struct cli *cli, struct nli_path *previous)
{
	const char *configured = nli_ctx_text(&cli->ctx, NLI_OPTION_SOURCE);
	struct nli_path system = nli_ctx_path(&cli->ctx, NLI_PLACE_SNAPSHOT);
	const char *snapshot = cli->opening.sources.count ? cli->opening.sources.items[0]
			       : *configured		  ? configured
							  : system.text;

	*previous = nli_path("%s/" NLI_PREVIOUS_DIRECTORY, snapshot);
	if (cli->opening.sources.count > 1 || access(previous->text, F_OK) < 0)
		return cli_fail("%s has no " NLI_PREVIOUS_DIRECTORY
				"/, which a second gather leaves; name OLD and NEW",
				snapshot);
	return STATUS_OK;
}

static enum status open_both(struct cli *cli, struct comparison *comparison)
{
	struct nli_path previous;
	const char *old = cli->operand_count ? cli->operands[0] : previous.text;
	struct netloc_error err;

	if (cli->operand_count == 2 && cli->opening.sources.count)
		return cli_fail("-i stands for NEW, so give one of them");
	if (comparison->is_with_previous
		    ? find_previous(cli, &previous)
		    : cli->operand_count == 2 && cli_add_source(cli, cli->operands[1]))
		return STATUS_FAILED;
	if (cli_open(cli))
		return STATUS_FAILED;
	return cli_check(nli_sources_open(&cli->ctx,
					  &(struct nli_opening){ .sources = { &old, 1, 1 } },
					  &comparison->old, &err),
			 &err);
}

static enum status run(struct cli *cli)
{
	struct comparison comparison = { .cli = cli, .is_with_previous = !cli->operand_count };
	enum status status = open_both(cli, &comparison);
	struct netloc_error err;

	if (!status)
		status = cli_check(compare(&comparison, &err), &err);
	if (!status && cli->json)
		status = print_json(&comparison.changes);
	else if (!status)
		print_text(cli, &comparison.changes);
	if (!status && (comparison.changes.all.count || comparison.old.found_gaps))
		status = STATUS_FINDINGS;
	nli_changes_release(&comparison.changes);
	nli_opened_release(&comparison.old);
	return status;
}

static void more_help(void)
{
	puts("\nOLD and NEW are sources of any kind. NEW defaults to -i, and OLD to that snapshot's previous/:\n"
	     "  netloc diff                        what the last gather changed\n"
	     "  netloc diff /var/lib/netloc live   what has changed since\n"
	     "It prints nothing for equal fabrics, and its status is 1 if they differ.");
}

const struct command command_diff = {
	.name = "diff",
	.operands = "[OLD [NEW]]",
	.summary = "Tell what changed between two records of a fabric",
	.flag_groups = FLAGS_INPUT | FLAGS_ALL | FLAGS_JSON,
	.max_operands = 2,
	.run = run,
	.more_help = more_help,
};
