/* SPDX-License-Identifier: BSD-3-Clause */
/* The findings are those that `netloc check` now gives, so the snapshot is opened as it does. */
#include "utils/netloc/record-history.h"

#include <string.h>
#include <time.h>

#include "netloc/history/events.h"
#include "netloc/history/log.h"
#include "netloc/store/past.h"
#include "utils/netloc/check-results.h"

struct recording {
	const struct netloc_ctx *ctx;
	const struct nli_stored *stored;
	const char *directory;
	json_t *state; /* by fabric: the time of its last record, its findings, and its old names */
	int64_t now;
};

/* Its position among those that were to be stored, or NLI_NONE. */
static uint32_t find_gathered(const struct recording *recording, const char *name)
{
	for (uint32_t i = 0; i < recording->stored->snapshot->fabrics.count; i++)
		if (!strcmp(name, nli_fabric_name(recording->stored->snapshot->fabrics.items[i])))
			return i;
	return NLI_NONE;
}

static json_t *time_of(int64_t seconds)
{
	return nli_json_text(seconds ? nli_time_utc(seconds).text : "");
}

/* Of a fabric's last record; 0 without one. */
static int64_t last_time(const struct recording *recording, const char *name)
{
	const char *text = nli_json_string_at(json_object_get(recording->state, name), "time");
	int64_t time;

	return nli_time_parse(text, &time) ? time : 0;
}

/* A dump may not tell its time; it was seen no later than it was stored. */
static int64_t time_seen(const struct recording *recording, const struct netloc_fabric *new)
{
	return new &&nli_summary(new)->time ? nli_summary(new)->time : recording->now;
}

/* The changes are those since the old record, even where that is older than the log's last. */
static json_t *begin_record(const struct recording *recording, const char *name,
			    const struct netloc_fabric *old, const struct netloc_fabric *new)
{
	int64_t after = old ? nli_summary(old)->time : 0;
	const struct nli_member members[] = {
		{ "time", time_of(time_seen(recording, new)) },
		{ "after", time_of(after ? after : last_time(recording, name)) },
		{ "fabric", json_string(name) },
		{ "stored", json_boolean(new) },
	};

	return NLI_JSON_OBJECT(members);
}

/* Its state moves to the new name, and tells until when the log's records have the old one. */
static void follow_rename(struct recording *recording, const char *old, const char *name)
{
	json_t *own = json_incref(json_object_get(recording->state, old)), *names;

	if (!json_is_object(own) || !strcmp(old, name)) {
		json_decref(own);
		return;
	}
	names = json_incref(json_object_get(own, NLI_OLD_NAMES));
	if (!names)
		names = json_object();
	nli_json_set(&names, old, time_of(last_time(recording, old)));
	nli_json_set(&own, NLI_OLD_NAMES, names);
	json_object_del(recording->state, old);
	nli_json_set(&recording->state, name, own);
}

static void set_unless_empty(json_t **record, const char *key, json_t *array, bool are_events)
{
	nli_history_limit(&array, are_events);
	if (!array || json_array_size(array))
		nli_json_set(record, key, array);
	else
		json_decref(array);
}

/* `new` is NULL unless it was stored. A fabric that was not gathered may have other findings too.
 */
static int add_record(struct recording *recording, const struct nli_check *check,
		      const struct netloc_fabric *old, const struct netloc_fabric *new,
		      struct netloc_error *err)
{
	const char *name = nli_fabric_name(check->fabric);
	json_t *before = json_object_get(recording->state, name);
	json_t *record = begin_record(recording, name, old, new);
	json_t *events = old ? nli_history_changes(old, new) : json_array();
	json_t *downs = old ? nli_history_downs(old, new, &events) : json_array();
	json_t *findings =
		nli_history_findings(check, json_object_get(before, "findings"), &events);
	bool has_news =
		find_gathered(recording, name) != NLI_NONE || json_array_size(events) || !events;
	int rc = findings ? 0 : nli_fail_memory(err);

	set_unless_empty(&record, "events", events, true);
	set_unless_empty(&record, "downs", downs, false);
	if (!rc && has_news)
		rc = nli_history_append(recording->directory, record, err);
	nli_json_set(&recording->state, name,
		     json_pack("{sO* sO* so}", "time",
			       json_object_get(new ? record : before, "time"), NLI_OLD_NAMES,
			       json_object_get(before, NLI_OLD_NAMES), "findings", findings));
	json_decref(record);
	return rc;
}

static int record_fabric(struct recording *recording, const struct nli_check *check,
			 struct netloc_error *err)
{
	const struct nli_stored *stored = recording->stored;
	const char *name = nli_fabric_name(check->fabric);
	uint32_t position = find_gathered(recording, name);
	const struct netloc_fabric *old, *new;

	if (position == NLI_NONE || stored->options->results[position].set_aside)
		return add_record(recording, check, NULL, NULL, err);
	old = stored->old[position];
	new = stored->snapshot->fabrics.items[position];
	if (old)
		follow_rename(recording, nli_fabric_name(old), name);
	if (time_seen(recording, new) >= last_time(recording, name) ||
	    last_time(recording, name) > recording->now)
		return add_record(recording, check, old, new, err);
	/* Going back in time would tell of repairs that no one has made. */
	nli_log(recording->ctx, NLI_LOG_WARNING,
		"the history leaves out this record of %s, which is older than its last, of %s",
		name, nli_time_utc(last_time(recording, name)).text);
	return 0;
}

/* The state comes last: after a crash before it, findings come twice, but none is missed. */
static int record_all(struct recording *recording, const struct check_results *results,
		      struct netloc_error *err)
{
	int rc = 0;

	recording->state = nli_history_state_read(recording->directory);
	NLI_EACH(check, &results->checks)
		if (!rc)
			rc = record_fabric(recording, check, err);
	if (!rc)
		rc = nli_history_state_write(recording->directory, recording->state, err);
	json_decref(recording->state);
	return rc;
}

void record_history(const struct nli_stored *stored, void *arg)
{
	const struct cli *cli = arg;
	struct recording recording = { &cli->ctx, stored, stored->options->directory,
				       .now = time(NULL) };
	struct check_results results = { .sources.prefers_latest = true };
	struct cli checking = { .ctx = cli->ctx };
	struct netloc_error err = { "the snapshot cannot be checked" };
	int rc;

	/* A rebuild with other names would not be what is stored. */
	rc = nli_records_read(&cli->ctx, recording.directory, &checking.source.snapshot, &err);
	checking.source.directory = nli_path("%s", recording.directory);
	if (!rc && check_results_run(&results, &checking))
		rc = -EIO;
	if (!rc)
		rc = record_all(&recording, &results, &err);
	if (rc < 0)
		nli_log(&cli->ctx, NLI_LOG_WARNING, "the history lacks this gather: %s", err.text);
	check_results_release(&results);
	nli_snapshot_clear(&checking.source.snapshot);
}
