/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc history */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "netloc/diff/diff.h"
#include "netloc/history/log.h"
#include "netloc/model/guest-data.h"
#include "utils/netloc/cli.h"

#define FLAPPING_SHOWN 10
/* A cable that went down once is only a change. */
#define FLAPPING_MIN 2
/* No one asks for so many seconds ago, which is 31 years. */
#define EPOCH_MIN 1000000000
/* The timer gathers each hour, so the time since the last gather is no gap until this. */
#define LATE_S 7200

/* What the log's stored gathers cover. */
struct coverage {
	int64_t first, last; /* 0 without any */
	size_t gathers; /* those that cover part of the time asked for */
};

struct query {
	const char *fabric; /* empty for all */
	int64_t since, until;
	struct nli_slot_list hosts; /* sorted by their short names */
	bool *is_known; /* per host: the snapshot or the log has it */
	json_t *events, *cables; /* the second by fabric and cable */
	json_t *lists; /* by its text, whether a host list has any of the hosts */
	json_t *state; /* which tells the fabrics' old names */
	const struct netloc_snapshot *snapshot;
	struct coverage all, *of_fabrics;
};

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
	} else if (nli_duration_parse(text, seconds)) {
		*seconds = now - *seconds;
	} else {
		return cli_fail(
			"--%s takes a time like 2026-03-01T22:00, yesterday, or 12h for that long ago; not '%s'",
			flag, text);
	}
	return STATUS_OK;
}

static int compare_names(const void *a, const void *b)
{
	return nli_short_name_compare(*(const char *const *)a, *(const char *const *)b);
}

/* Does the list name one of the hosts? One that cannot be read may. */
static bool names_any(const struct query *query, const char *text)
{
	const struct nli_hostlist *asked = &query->hosts.list;
	struct nli_hostlist listed = { 0 };
	bool found = *text && nli_hostlist_add(&listed, text, NULL) < 0;

	NLI_EACH(name, &listed.names) {
		char **match = bsearch(name, asked->names.items, asked->names.count, sizeof(*name),
				       compare_names);

		if (match)
			found = query->is_known[match - asked->names.items] = true;
	}
	nli_hostlist_release(&listed);
	return found;
}

static bool touches(struct query *query, const json_t *event)
{
	const char *text = json_string_value(json_object_get(event, "hosts"));

	if (!query->hosts.list.names.count || !text)
		return true;
	if (!json_object_get(query->lists, text))
		nli_json_set(&query->lists, text, json_boolean(names_any(query, text)));
	return !json_is_false(json_object_get(query->lists, text));
}

static const char *text_of(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text ? text : "";
}

static json_t *copy_of(const json_t *object, const char *key)
{
	return nli_json_bytes(text_of(object, key));
}

static json_t *copy_or_null(const json_t *object, const char *key)
{
	return json_is_string(json_object_get(object, key)) ? copy_of(object, key) : json_null();
}

static void add_event(struct query *query, const json_t *record, const json_t *event)
{
	const struct nli_member members[] = {
		{ "time", copy_of(record, "time") },
		{ "after", copy_or_null(record, "after") },
		{ "fabric", copy_of(record, "fabric") },
		{ "event", copy_of(event, "event") },
		{ "kind", copy_of(event, "kind") },
		{ "severity", copy_or_null(event, "severity") },
		{ "message", copy_of(event, "message") },
		{ "hostlist", copy_or_null(event, "hosts") },
	};

	nli_json_push(&query->events, NLI_JSON_OBJECT(members));
}

static void add_down(struct query *query, const json_t *record, const json_t *down)
{
	struct nli_path key = nli_path("%s %s", text_of(record, "fabric"), text_of(down, "cable"));
	json_int_t before = json_integer_value(
		json_object_get(json_object_get(query->cables, key.text), "downs"));
	json_int_t count = json_integer_value(json_object_get(down, "count"));
	const struct nli_member members[] = {
		{ "cable", copy_of(down, "cable") },
		{ "fabric", copy_of(record, "fabric") },
		{ "downs", json_integer(before + NLI_MAX(NLI_MIN(count, INT32_MAX), 0)) },
		{ "last", copy_of(record, "time") },
	};

	nli_json_set(&query->cables, key.text, NLI_JSON_OBJECT(members));
}

/* Routes are between hosts, so one host alone has none that could change. */
static bool is_of_interest(const struct query *query, const json_t *event)
{
	return query->hosts.list.names.count != 1 ||
	       strcmp(text_of(event, "kind"), nli_change_names[NLI_REROUTED]) != 0;
}

/* Give a record the name that its fabric has today. */
static void follow_renames(const struct query *query, json_t *record, int64_t time)
{
	const char *name;
	json_t *own;
	int64_t until;

	json_object_foreach(query->state, name, own)
		if (nli_time_parse(
			    text_of(json_object_get(own, NLI_OLD_NAMES), text_of(record, "fabric")),
			    &until) &&
		    time <= until) {
			json_string_set(json_object_get(record, "fabric"), name);
			return;
		}
}

static void cover(const struct query *query, struct coverage *coverage, int64_t after, int64_t time)
{
	coverage->first = coverage->first ? NLI_MIN(coverage->first, after) : after;
	coverage->last = NLI_MAX(coverage->last, time);
	coverage->gathers += time >= query->since && after <= query->until;
}

/* What a gather found has happened at some time since the one before. */
static int read_record(json_t *record, void *arg, struct netloc_error *err)
{
	struct query *query = arg;
	int64_t time, after;
	json_t *item;
	size_t i;

	if (!nli_time_parse(text_of(record, "time"), &time))
		return 0;
	follow_renames(query, record, time);
	if (*query->fabric && strcmp(query->fabric, text_of(record, "fabric")) != 0)
		return 0;
	if (!nli_time_parse(text_of(record, "after"), &after) || after > time)
		after = time;
	if (json_is_true(json_object_get(record, "stored"))) {
		cover(query, &query->all, after, time);
		for (i = 0; i < query->snapshot->fabrics.count; i++)
			if (!strcmp(nli_fabric_name(query->snapshot->fabrics.items[i]),
				    text_of(record, "fabric")))
				cover(query, &query->of_fabrics[i], after, time);
	}
	if (time < query->since || after > query->until)
		return 0;
	json_array_foreach(json_object_get(record, "events"), i, item)
		if (is_of_interest(query, item) && touches(query, item))
			add_event(query, record, item);
	json_array_foreach(json_object_get(record, "downs"), i, item)
		if (touches(query, item))
			add_down(query, record, item);
	return query->lists ? 0 : nli_fail_memory(err);
}

static json_int_t downs_of(const json_t *cable)
{
	return json_integer_value(json_object_get(cable, "downs"));
}

static int compare_cables(const void *a, const void *b)
{
	const json_t *x = *(json_t *const *)a, *y = *(json_t *const *)b;
	int order = NLI_ORDER(downs_of(y), downs_of(x));

	return order ? order : nli_natural_compare(text_of(x, "cable"), text_of(y, "cable"));
}

static json_t *rank_cables(const struct query *query)
{
	json_t **all = NLI_NEW(json_t *, json_object_size(query->cables)), *cable;
	json_t *ranked = all && query->cables ? json_array() : NULL;
	const char *key;
	size_t count = 0;

	json_object_foreach(query->cables, key, cable)
		if (all && downs_of(cable) >= FLAPPING_MIN)
			all[count++] = cable;
	nli_sort(all, count, sizeof(json_t *), compare_cables);
	for (size_t i = 0; i < count; i++)
		nli_json_push(&ranked, json_incref(all[i]));
	free(all);
	return ranked;
}

static void print_text(const struct cli *cli, const struct query *query, const json_t *flapping)
{
	bool names_fabric = !*query->fabric && cli->source.snapshot.fabrics.count > 1;
	size_t count = json_array_size(flapping), i;
	const json_t *item;

	json_array_foreach(query->events, i, item)
		printf("%s  %-7s  %-14s  %s%s%s\n", text_of(item, "time"), text_of(item, "event"),
		       text_of(item, "kind"), names_fabric ? text_of(item, "fabric") : "",
		       names_fabric ? ": " : "", text_of(item, "message"));
	if (count)
		puts("Cables that flap:");
	json_array_foreach(flapping, i, item)
		if (cli->all || i < FLAPPING_SHOWN)
			printf("  %4lld times  %s%s%s\n", downs_of(item),
			       names_fabric ? text_of(item, "fabric") : "",
			       names_fabric ? ": " : "", text_of(item, "cable"));
	if (!cli->all && count > FLAPPING_SHOWN)
		printf("  and %zu more, which --all lists\n", count - FLAPPING_SHOWN);
	if (query->all.gathers)
		printf("%s in %s. The last gather was at %s.\n",
		       nli_counted(json_array_size(query->events), "event").text,
		       nli_counted(query->all.gathers, "gather").text,
		       nli_time_utc(query->all.last).text);
}

static bool is_asked_about(const struct query *query, struct netloc_fabric *fabric)
{
	const struct netloc_snapshot alone = { { &fabric, 1, 1 } };

	if (*query->fabric)
		return !strcmp(query->fabric, nli_fabric_name(fabric));
	NLI_EACH(name, &query->hosts.list.names)
		if (nli_snapshot_match_host(&alone, *name) || nli_find_lost_host(&alone, *name))
			return true;
	return !query->hosts.list.names.count;
}

/* Silence must not pass for "nothing changed" where no gather has looked. */
static bool warn_of_gap(const struct cli *cli, const struct query *query, const char *name,
			const struct coverage *coverage)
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

static bool warn_of_gaps(const struct cli *cli, const struct query *query, int damaged)
{
	bool has_gap = damaged, has_fabric = false;

	if (damaged)
		nli_log(&cli->ctx, NLI_LOG_WARNING, "%s of the history cannot be read",
			nli_counted((uint64_t)damaged, "line").text);
	for (size_t i = 0; i < query->snapshot->fabrics.count; i++) {
		struct netloc_fabric *fabric = query->snapshot->fabrics.items[i];

		if (!is_asked_about(query, fabric))
			continue;
		has_fabric = true;
		has_gap |= warn_of_gap(cli, query, nli_fabric_name(fabric), &query->of_fabrics[i]);
	}
	return (!has_fabric && warn_of_gap(cli, query, "that fabric", &query->all)) || has_gap;
}

static enum status report(const struct cli *cli, const struct query *query)
{
	json_t *flapping = rank_cables(query);

	if (!cli->json && flapping && query->events) {
		print_text(cli, query, flapping);
		json_decref(flapping);
		return STATUS_OK;
	}

	const struct nli_member members[] = {
		{ "first",
		  nli_json_text(query->all.first ? nli_time_utc(query->all.first).text : "") },
		{ "last",
		  nli_json_text(query->all.last ? nli_time_utc(query->all.last).text : "") },
		{ "gathers", json_integer((json_int_t)query->all.gathers) },
		{ "events", json_incref(query->events) },
		{ "flapping", flapping },
	};

	return cli_print_json(NLI_JSON_OBJECT(members));
}

/* A name that is misspelt would get no events, as if all had been well. */
static enum status check_hosts(const struct cli *cli, const struct query *query)
{
	const struct netloc_snapshot *snapshot = &cli->source.snapshot;

	for (size_t i = 0; i < query->hosts.list.names.count; i++) {
		const char *name = query->hosts.list.names.items[i];

		if (!query->is_known[i] && !nli_snapshot_match_host(snapshot, name) &&
		    !nli_find_lost_host(snapshot, name))
			return cli_fail(
				"no host is called '%s', in the snapshot or in these events", name);
	}
	return STATUS_OK;
}

static enum status answer(struct query *query, struct cli *cli)
{
	struct netloc_error err;
	int rc;

	NLI_SORT(&query->hosts.list.names, compare_names);
	query->is_known = NLI_NEW(bool, query->hosts.list.names.count);
	query->events = json_array();
	query->cables = json_object();
	query->lists = json_object();
	if (cli_check(cli_open_on_node(cli, &err), &err))
		return STATUS_FAILED;
	if (!*cli->source.directory.text)
		return cli_fail("only a snapshot's directory has a history");
	query->snapshot = &cli->source.snapshot;
	query->of_fabrics = NLI_NEW(struct coverage, query->snapshot->fabrics.count);
	query->state = nli_history_state_read(cli->source.directory.text);
	if (!query->is_known || !query->of_fabrics || !query->state)
		return cli_fail("out of memory");
	rc = nli_history_each(cli->source.directory.text, read_record, query, &err);
	if (cli_check(rc, &err) || check_hosts(cli, query) || report(cli, query))
		return STATUS_FAILED;
	fflush(stdout);
	return warn_of_gaps(cli, query, rc) ? STATUS_FINDINGS : STATUS_OK;
}

static enum status run(struct cli *cli)
{
	struct query query = { nli_ctx_text(&cli->ctx, NLI_OPTION_FABRIC), INT64_MIN,
			       .until = INT64_MAX };
	enum status status = STATUS_FAILED;

	cli->reports_gaps = true;
	if (!parse_time("since", cli->since, &query.since) &&
	    !parse_time("until", cli->until, &query.until) && !cli_read_hosts(cli, &query.hosts))
		status = query.since > query.until ? cli_fail("--since is later than --until")
						   : answer(&query, cli);
	nli_slot_list_release(&query.hosts);
	free(query.is_known);
	free(query.of_fabrics);
	json_decref(query.state);
	json_decref(query.events);
	json_decref(query.cables);
	json_decref(query.lists);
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
