/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/history/query.h"

#include <string.h>

#include "netloc/diff/diff.h"
#include "netloc/history/log.h"

/* A cable that went down once is only a change. */
#define FLAPPING_MIN 2

static int compare_names(const void *a, const void *b)
{
	return nli_short_name_compare(*(const char *const *)a, *(const char *const *)b);
}

/* Does the list name one of the hosts? One that cannot be read may. */
static bool names_any(const struct nli_history_query *query, const char *text)
{
	const struct nli_hostlist *asked = query->hosts;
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

static bool touches(struct nli_history_query *query, const json_t *event)
{
	const char *text = json_string_value(json_object_get(event, "hosts"));

	if (!query->hosts->names.count || !text)
		return true;
	if (!json_object_get(query->lists, text))
		nli_json_set(&query->lists, text, json_boolean(names_any(query, text)));
	return !json_is_false(json_object_get(query->lists, text));
}

static json_t *copy_of(const json_t *object, const char *key)
{
	return nli_json_bytes(nli_json_string_at(object, key));
}

static json_t *copy_or_null(const json_t *object, const char *key)
{
	return json_is_string(json_object_get(object, key)) ? copy_of(object, key) : json_null();
}

static void add_event(struct nli_history_query *query, const json_t *record, const json_t *event)
{
	const struct nli_member members[] = {
		{ "time", copy_of(record, "time") },
		{ "previous_time", copy_or_null(record, "after") },
		{ "fabric", copy_of(record, "fabric") },
		{ "event", copy_of(event, "event") },
		{ "kind", copy_of(event, "kind") },
		{ "severity", copy_or_null(event, "severity") },
		{ "message", copy_of(event, "message") },
		{ "hostlist", copy_or_null(event, "hosts") },
	};

	nli_json_push(&query->events, NLI_JSON_OBJECT(members));
}

static json_t *copy_end(const json_t *end)
{
	return json_pack("{so so sI}", "guid", copy_or_null(end, "guid"), "name",
			 copy_of(end, "name"), "port",
			 json_integer_value(json_object_get(end, "port")));
}

static void add_down(struct nli_history_query *query, const json_t *record, const json_t *down)
{
	struct nli_path key = nli_path("%s %s", nli_json_string_at(record, "fabric"),
				       nli_json_string_at(down, "cable"));
	json_int_t before = json_integer_value(
		json_object_get(json_object_get(query->cables, key.text), "down_count"));
	json_int_t count = json_integer_value(json_object_get(down, "count"));
	const struct nli_member members[] = {
		{ "a", copy_end(json_object_get(down, "a")) },
		{ "b", copy_end(json_object_get(down, "b")) },
		{ "message", copy_of(down, "cable") },
		{ "fabric", copy_of(record, "fabric") },
		{ "down_count", json_integer(before + NLI_MAX(NLI_MIN(count, INT32_MAX), 0)) },
		{ "last_down", copy_of(record, "time") },
	};

	nli_json_set(&query->cables, key.text, NLI_JSON_OBJECT(members));
}

/* Routes are between hosts, so one host alone has none that could change. */
static bool is_of_interest(const struct nli_history_query *query, const json_t *event)
{
	return query->hosts->names.count != 1 ||
	       strcmp(nli_json_string_at(event, "kind"), nli_change_names[NLI_REROUTED]) != 0;
}

/* Give a record the name that its fabric has today. */
static void follow_renames(const struct nli_history_query *query, json_t *record, int64_t time)
{
	const char *name;
	json_t *own;
	int64_t until;

	json_object_foreach(query->state, name, own)
		if (nli_time_parse(nli_json_string_at(json_object_get(own, NLI_OLD_NAMES),
						      nli_json_string_at(record, "fabric")),
				   &until) &&
		    time <= until) {
			json_string_set(json_object_get(record, "fabric"), name);
			return;
		}
}

static void cover(const struct nli_history_query *query, struct nli_history_coverage *coverage,
		  int64_t after, int64_t time)
{
	coverage->first = coverage->first ? NLI_MIN(coverage->first, after) : after;
	coverage->last = NLI_MAX(coverage->last, time);
	coverage->gathers += time >= query->since && after <= query->until;
}

/* What a gather found has happened at some time since the one before. */
static int read_record(json_t *record, void *arg, struct netloc_error *err)
{
	struct nli_history_query *query = arg;
	int64_t time, after;
	json_t *item;
	size_t i;

	if (!nli_time_parse(nli_json_string_at(record, "time"), &time))
		return 0;
	follow_renames(query, record, time);
	if (*query->fabric && strcmp(query->fabric, nli_json_string_at(record, "fabric")) != 0)
		return 0;
	if (!nli_time_parse(nli_json_string_at(record, "after"), &after) || after > time)
		after = time;
	if (json_is_true(json_object_get(record, "stored"))) {
		cover(query, &query->all, after, time);
		for (i = 0; i < query->snapshot->fabrics.count; i++)
			if (!strcmp(nli_fabric_name(query->snapshot->fabrics.items[i]),
				    nli_json_string_at(record, "fabric")))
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
	return json_integer_value(json_object_get(cable, "down_count"));
}

static int compare_cables(const void *a, const void *b)
{
	const json_t *x = *(json_t *const *)a, *y = *(json_t *const *)b;
	int order = NLI_ORDER(downs_of(y), downs_of(x));

	return order ? order
		     : nli_natural_compare(nli_json_string_at(x, "message"),
					   nli_json_string_at(y, "message"));
}

static json_t *rank_cables(const struct nli_history_query *query)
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

int nli_history_query_run(struct nli_history_query *query, const char *directory,
			  struct netloc_error *err)
{
	int rc;

	NLI_SORT(&query->hosts->names, compare_names);
	query->is_known = NLI_NEW(bool, query->hosts->names.count);
	query->of_fabrics = NLI_NEW(struct nli_history_coverage, query->snapshot->fabrics.count);
	query->events = json_array();
	query->cables = json_object();
	query->lists = json_object();
	query->state = nli_history_state_read(directory);
	if (!query->is_known || !query->of_fabrics || !query->state)
		return nli_fail_memory(err);
	rc = nli_history_each(directory, read_record, query, err);
	if (rc < 0)
		return rc;
	query->damaged = (unsigned)rc;
	query->flapping = rank_cables(query);
	return query->flapping && query->events ? 0 : nli_fail_memory(err);
}

void nli_history_query_release(struct nli_history_query *query)
{
	free(query->is_known);
	free(query->of_fabrics);
	json_decref(query->events);
	json_decref(query->flapping);
	json_decref(query->cables);
	json_decref(query->lists);
	json_decref(query->state);
}
