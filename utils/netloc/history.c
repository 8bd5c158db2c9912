/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc history */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "netloc/history/query.h"
#include "netloc/model/guest-data.h"
#include "utils/netloc/cli.h"

#define FLAPPING_SHOWN 10
/* A bare number below this, which is 2001, may be an age or a date like 20260301. */
#define EPOCH_MIN 1000000000
/* The timer gathers each hour, so the time since the last gather is no gap until this. */
#define LATE_S 7200

/* Local time, as Slurm and journalctl print it, unless it ends in Z. */
static bool parse_date(const char *text, int64_t *seconds)
{
	static const char *const formats[] = { "%FT%T", "%F %T", "%FT%R", "%F %R", "%F" };

	for (size_t i = 0; i < NLI_COUNT(formats); i++) {
		struct tm parts = { .tm_isdst = -1 };
		const char *end = strptime(text, formats[i], &parts);
		int day = parts.tm_mday;

		if (!end || (*end && strcmp(end, "Z") != 0))
			continue;
		*seconds = *end ? timegm(&parts) : mktime(&parts);
		return parts.tm_mday == day;
	}
	return false;
}

static enum status parse_time(const char *flag, const char *text, int64_t *seconds)
{
	static const char *const days[] = { "today", "yesterday", NULL };
	time_t now = time(NULL);
	uint64_t epoch;
	struct tm parts;

	if (!text || parse_date(text, seconds))
		return STATUS_OK;
	if (nli_choice_find(days, text) >= 0 && localtime_r(&now, &parts)) {
		parts.tm_mday -= nli_choice_find(days, text);
		parts.tm_hour = parts.tm_min = parts.tm_sec = 0;
		parts.tm_isdst = -1;
		*seconds = mktime(&parts);
	} else if (nli_uint_parse(text + (*text == '@'), INT64_MAX, &epoch) && epoch >= EPOCH_MIN) {
		*seconds = (int64_t)epoch;
	} else if (!strcmp(text, "now")) {
		*seconds = now;
	} else if (text[strspn(text, "0123456789")] && nli_duration_parse(text, seconds)) {
		*seconds = now - *seconds;
	} else {
		return cli_fail(
			"--%s takes a time like 2026-03-01T22:00, yesterday, or 12h for that long ago; not '%s'",
			flag, text);
	}
	return STATUS_OK;
}

static void print_text(const struct cli *cli, const struct nli_history_query *query)
{
	const json_t *flapping = query->flapping;
	bool names_fabric = !*query->fabric && cli->source.snapshot.fabrics.count > 1;
	size_t count = json_array_size(flapping), i;
	const json_t *item;

	json_array_foreach(query->events, i, item)
		printf("%s  %-7s  %-14s  %s%s%s\n", nli_json_string_at(item, "time"),
		       nli_json_string_at(item, "event"), nli_json_string_at(item, "kind"),
		       names_fabric ? nli_json_string_at(item, "fabric") : "",
		       names_fabric ? ": " : "", nli_json_string_at(item, "message"));
	if (count)
		puts("Cables that flap:");
	json_array_foreach(flapping, i, item)
		if (cli->all || i < FLAPPING_SHOWN)
			printf("  %4lld times  %s%s%s\n",
			       json_integer_value(json_object_get(item, "down_count")),
			       names_fabric ? nli_json_string_at(item, "fabric") : "",
			       names_fabric ? ": " : "", nli_json_string_at(item, "message"));
	if (!cli->all && count > FLAPPING_SHOWN)
		printf("  and %zu more, which --all lists\n", count - FLAPPING_SHOWN);
	if (query->all.gathers)
		printf("%s in %s. The last gather was at %s.\n",
		       nli_counted(json_array_size(query->events), "event").text,
		       nli_counted(query->all.gathers, "gather").text,
		       nli_time_utc(query->all.last).text);
}

static bool is_asked_about(const struct nli_history_query *query, struct netloc_fabric *fabric)
{
	const struct netloc_snapshot alone = { { &fabric, 1, 1 } };

	if (*query->fabric)
		return !strcmp(query->fabric, nli_fabric_name(fabric));
	NLI_EACH(name, &query->hosts->names)
		if (nli_snapshot_match_host(&alone, *name) || nli_find_lost_host(&alone, *name))
			return true;
	return !query->hosts->names.count;
}

/* Silence must not pass for "nothing changed" where no gather has looked. */
static bool warn_of_gap(const struct cli *cli, const struct nli_history_query *query,
			const char *name, const struct nli_history_coverage *coverage)
{
	bool is_early = cli->since && query->since < coverage->first;
	bool is_late =
		cli->until ? query->until > coverage->last : time(NULL) - coverage->last > LATE_S;

	if (!coverage->last)
		nli_log(&cli->ctx, NLI_LOG_WARNING, "the history has no gather of %s", name);
	else if (!coverage->gathers || is_early || (is_late && (cli->since || cli->until)))
		nli_log(&cli->ctx, NLI_LOG_WARNING, "the history of %s covers only %s to %s", name,
			nli_time_utc(coverage->first).text, nli_time_utc(coverage->last).text);
	return !coverage->gathers;
}

static bool warn_of_gaps(const struct cli *cli, const struct nli_history_query *query)
{
	bool has_gap = query->damaged, has_fabric = false;

	if (query->damaged)
		nli_log(&cli->ctx, NLI_LOG_WARNING, "%s of the history cannot be read",
			nli_counted(query->damaged, "line").text);
	for (size_t i = 0; i < query->snapshot->fabrics.count; i++) {
		struct netloc_fabric *fabric = query->snapshot->fabrics.items[i];

		if (!is_asked_about(query, fabric))
			continue;
		has_fabric = true;
		has_gap |= warn_of_gap(cli, query, nli_fabric_name(fabric), &query->of_fabrics[i]);
	}
	return (!has_fabric && warn_of_gap(cli, query, "that fabric", &query->all)) || has_gap;
}

static enum status report(const struct cli *cli, const struct nli_history_query *query)
{
	if (!cli->json) {
		print_text(cli, query);
		return STATUS_OK;
	}

	const struct nli_member members[] = {
		{ "first",
		  nli_json_text(query->all.first ? nli_time_utc(query->all.first).text : "") },
		{ "last",
		  nli_json_text(query->all.last ? nli_time_utc(query->all.last).text : "") },
		{ "gathers", json_integer((json_int_t)query->all.gathers) },
		{ "events", json_incref(query->events) },
		{ "flapping", json_incref(query->flapping) },
	};

	return cli_print_json(NLI_JSON_OBJECT(members));
}

/* A name that is misspelt would get no events, as if all had been well. */
static enum status check_hosts(const struct cli *cli, const struct nli_history_query *query)
{
	const struct netloc_snapshot *snapshot = &cli->source.snapshot;

	for (size_t i = 0; i < query->hosts->names.count; i++) {
		const char *name = query->hosts->names.items[i];

		if (!query->is_known[i] && !nli_snapshot_match_host(snapshot, name) &&
		    !nli_find_lost_host(snapshot, name))
			return cli_fail(
				"no host is called '%s', in the snapshot or in these events", name);
	}
	return STATUS_OK;
}

static enum status answer(struct nli_history_query *query, struct cli *cli)
{
	struct netloc_error err;

	if (cli_check(cli_open_on_node(cli, &err), &err))
		return STATUS_FAILED;
	if (!*cli->source.directory.text)
		return cli_fail("only a snapshot's directory has a history");
	if (cli_check(nli_history_query_run(query, cli->source.directory.text, &err), &err) ||
	    check_hosts(cli, query) || report(cli, query))
		return STATUS_FAILED;
	fflush(stdout);
	return warn_of_gaps(cli, query) ? STATUS_FINDINGS : STATUS_OK;
}

static enum status run(struct cli *cli)
{
	struct nli_slot_list hosts = { 0 };
	struct nli_history_query query = { &cli->source.snapshot,
					   nli_ctx_text(&cli->ctx, NLI_OPTION_FABRIC), &hosts.list,
					   INT64_MIN, .until = INT64_MAX };
	enum status status = STATUS_FAILED;

	cli->reports_gaps = true;
	if (!parse_time("since", cli->since, &query.since) &&
	    !parse_time("until", cli->until, &query.until) && !cli_read_hosts(cli, &hosts))
		status = query.since > query.until ? cli_fail("--since is later than --until")
						   : answer(&query, cli);
	nli_history_query_release(&query);
	nli_slot_list_release(&hosts);
	return status;
}

const struct command command_history = {
	.name = "history",
	.operands = "",
	.summary = "Tell what changed when, which findings came and went, and which cables flap",
	.flag_groups = FLAGS_INPUT | FLAGS_HISTORY | FLAGS_ALL | FLAGS_JSON,
	.run = run,
	.details =
		"Each gather adds to the snapshot's history. An event has the time of the gather that found it,\n"
		"and is shown if it may have happened in the time that you ask about. A time is local, unless it\n"
		"ends in Z; 12h or 7d is that long ago.",
	.examples = "  netloc history --since 7d\n"
		    "  netloc history --since yesterday --hosts 'gpu[01-04]'\n",
};
