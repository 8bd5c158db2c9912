/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/netloc/cli.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "netloc/cabling/without.h"
#include "netloc/model/planes.h"
#include "netloc/store/guest-open.h"
#include "netloc/util/context.h"
#include "netloc/util/input.h"

#define GAPS_SHOWN 10

struct nli_label cli_command_title(const struct command *command)
{
	return nli_label("%s%s", command->old_exit_codes ? "" : "netloc ", command->name);
}

enum status cli_fail(const char *format, ...)
{
	struct netloc_error message;
	va_list args;

	va_start(args, format);
	nli_error_vset(&message, format, args);
	va_end(args);
	fprintf(stderr, "netloc: %s\n", message.text);
	return STATUS_FAILED;
}

/* The cursor returns to the start, so whatever comes next writes over the line. */
static void show_progress(const char *text)
{
	fprintf(stderr, "\033[K%s\r", text);
}

/* A default that suits queries must not make a gather or an import drop fabrics. */
static bool chooses_fabric(const struct cli *cli)
{
	if (cli->keeps_all_fabrics)
		return false;
	return !cli->open_options.for_storing ||
	       cli->ctx.settings[NLI_OPTION_FABRIC].origin == NLI_FROM_CALLER;
}

static enum status keep_chosen_fabric(struct cli *cli)
{
	struct netloc_snapshot *snapshot = &cli->source.snapshot;
	const char *name = nli_ctx_text(&cli->ctx, NLI_OPTION_FABRIC);
	const struct netloc_fabric *chosen = nli_snapshot_find(snapshot, name);

	if (!*name)
		return STATUS_OK;
	if (!chosen)
		return cli_fail("no fabric is called '%s'; the source has %s", name,
				nli_snapshot_names(snapshot).text);
	for (size_t i = 0; i < snapshot->fabrics.count; i++)
		if (snapshot->fabrics.items[i] == chosen)
			snapshot->fabrics.items[0] = snapshot->fabrics.items[i];
		else
			nli_fabric_close(snapshot->fabrics.items[i]);
	snapshot->fabrics.count = 1;
	return STATUS_OK;
}

void cli_log_gaps(const struct cli *cli, const struct netloc_fabric *fabric, bool are_new)
{
	const struct nli_gap *gaps = nli_items(fabric, NLI_SECTION_GAPS);
	uint32_t count = nli_count(fabric, NLI_SECTION_GAPS);

	for (uint32_t i = 0; are_new && i < NLI_MIN(count, GAPS_SHOWN); i++)
		nli_log(&cli->ctx, NLI_LOG_WARNING, "%s", nli_string(fabric, gaps[i].message));
	if (count)
		nli_log(&cli->ctx, NLI_LOG_WARNING, "%s is incomplete: 'netloc info' lists its %s",
			nli_fabric_name(fabric), nli_counted(count, "gap").text);
}

enum status cli_print_json(json_t *value)
{
	struct netloc_error err;

	return cli_check(nli_json_print(value, stdout, &err), &err);
}

enum status cli_read_hosts(const struct cli *cli, struct nli_slot_list *hostfile)
{
	struct netloc_error err;

	if (cli->hostfile && cli->hosts.count)
		return cli_fail("give --hosts or --hostfile, not both");
	if (cli->hostfile)
		return cli_check(nli_hostfile_read(hostfile, cli->hostfile, &err), &err);
	for (size_t i = 0; i < cli->hosts.count; i++)
		if (nli_slot_list_add(hostfile, cli->hosts.items[i], 0, &err) < 0)
			return cli_fail("%s", err.text);
	if (cli->hosts.count && !hostfile->slots.count)
		return cli_fail("--hosts names no host");
	return STATUS_OK;
}

enum status cli_add_source(struct cli *cli, const char *source)
{
	if (NLI_PUSH(&cli->open_options.sources, source) < 0)
		return cli_fail("out of memory");
	return STATUS_OK;
}

enum status cli_open(struct cli *cli)
{
	struct netloc_error err;
	int rc;

	cli->open_options.scan.progress = isatty(STDERR_FILENO) ? show_progress : NULL;
	rc = nli_sources_open(&cli->ctx, &cli->open_options, &cli->source, &err);
	if (rc < 0)
		return cli_fail("%s", err.text);
	if (chooses_fabric(cli) && keep_chosen_fabric(cli))
		return STATUS_FAILED;
	if (cli->without.count) {
		rc = nli_snapshot_without(&cli->source.snapshot, &cli->without,
					  &cli->open_options.devices, &cli->whole, &err);
		if (rc < 0)
			return cli_fail("%s", err.text);
		/* The report of `check` says so itself. */
		if (!cli->reports_gaps || cli->json || cli->ids || cli->drain)
			nli_log(&cli->ctx, NLI_LOG_WARNING,
				"--without goes by the cables alone, since the subnet manager would compute new tables");
	}
	for (size_t i = 0; i < cli->source.snapshot.fabrics.count && !cli->reports_gaps; i++)
		cli_log_gaps(cli, cli->source.snapshot.fabrics.items[i], cli->source.found_gaps);
	if (cli->open_options.scan.inventory)
		log_missing_inventory(cli);
	return STATUS_OK;
}

static bool is_scan_or_stdin(const char *source)
{
	return !strcmp(source, NLI_SOURCE_LIVE) || !strcmp(source, NLI_STDIN_PATH);
}

int cli_open_on_node(struct cli *cli, struct netloc_error *err)
{
	const struct nli_texts *sources = &cli->open_options.sources;
	bool is_refused =
		!sources->count && is_scan_or_stdin(nli_ctx_text(&cli->ctx, NLI_OPTION_SOURCE));

	NLI_EACH(source, sources)
		is_refused |= is_scan_or_stdin(*source);
	if (is_refused)
		return nli_fail(err, -EPERM,
				"%s neither scans nor reads standard input; name a snapshot",
				cli->command->name);
	return nli_guest_open(&cli->ctx, sources, &cli->source, err);
}

void cli_print_counts(const struct netloc_fabric *fabric)
{
	const struct netloc_fabric chips = nli_by_chip(fabric);
	const struct nli_summary *summary = nli_summary(&chips);
	const uint32_t *nodes = summary->nodes_of_kind;

	printf("%s, %s in %s", nli_counted(nodes[NLI_KIND_SWITCH], "switch").text,
	       nli_counted(nodes[NLI_KIND_ADAPTER], "adapter").text,
	       nli_counted(nli_host_count(fabric), "host").text);
	if (nodes[NLI_KIND_AGGREGATION])
		printf(", %s", nli_counted(nodes[NLI_KIND_AGGREGATION], "aggregation node").text);
	if (nodes[NLI_KIND_ROUTER])
		printf(", %s", nli_counted(nodes[NLI_KIND_ROUTER], "router").text);
	printf(", %s, %s\n", nli_counted(nli_summary(fabric)->cables, "cable").text,
	       nli_counted(summary->tables, "table").text);
}

/* Levenshtein's, one row at a time, without regard to case. */
static size_t edit_distance(const char *a, const char *b)
{
	size_t row[NLI_NAME_MAX + 1], length = strnlen(b, NLI_NAME_MAX);

	for (size_t j = 0; j <= length; j++)
		row[j] = j;
	for (; *a; a++) {
		size_t diagonal = row[0]++;

		for (size_t j = 1; j <= length; j++) {
			size_t changed = diagonal + (toupper((unsigned char)*a) !=
						     toupper((unsigned char)b[j - 1]));

			diagonal = row[j];
			row[j] = NLI_MIN(changed, NLI_MIN(row[j], row[j - 1]) + 1);
		}
	}
	return row[length];
}

const char *cli_nearest(const char *word, const char *const *words, size_t count)
{
	size_t least = strlen(word) / 3 + 2;
	const char *nearest = NULL;

	for (size_t i = 0; i < count; i++)
		if (edit_distance(word, words[i]) < least) {
			least = edit_distance(word, words[i]);
			nearest = words[i];
		}
	return nearest;
}
