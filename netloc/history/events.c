/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * An event lists the hosts that it touches, as they were then: an adapter's own, or those below a
 * switch or its uplink. Where that is unknown or too long to tell, it may touch any.
 */
#include "netloc/history/events.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/checks/check.h"
#include "netloc/diff/diff.h"
#include "netloc/formats/json/records.h"
#include "netloc/model/guest-data.h"
#include "netloc/model/lookup.h"
#include "netloc/model/planes.h"
#include "netloc/model/same-fabric.h"
#include "netloc/util/hostlist.h"

/* These bound a record to about 5 MB. */
#define EVENTS_MAX 1000
#define HOSTLIST_BYTES_MAX 2048
#define MESSAGE_BYTES_MAX 500

/* All zero touches nothing yet. */
struct touched {
	struct nli_texts names;
	bool is_any, failed;
};

static void touch_set(struct touched *touched, const struct nli_hostset *set)
{
	NLI_EACH_HOST(set->fabric, host)
		if (nli_hostset_has(set, host))
			touched->failed |= NLI_PUSH(&touched->names,
						    nli_last_host_name(set->fabric, host)) < 0;
}

/* A switch's port 0 stands for the switch, and any other for its cable. */
static void touch_port(struct touched *touched, const struct netloc_fabric *fabric, uint32_t port)
{
	const struct nli_port *record = nli_port(fabric, port);
	struct nli_hostset set;
	uint32_t node;

	if (record->peer != NLI_NONE && !nli_is_first_end(fabric, port))
		record = nli_port(fabric, record->peer);
	node = record->node;
	if (nli_node(fabric, node)->host != NLI_NONE)
		touched->failed |=
			NLI_PUSH(&touched->names,
				 nli_last_host_name(fabric, nli_node(fabric, node)->host)) < 0;
	if (!nli_is_switch(fabric, node))
		return;
	touched->is_any |= nli_node(fabric, node)->tier == NLI_NO_TIER;
	if (nli_hostset_init(&set, fabric) < 0 || nli_hostset_add_below(&set, node) < 0)
		touched->failed = true;
	else
		touch_set(touched, &set);
	free(set.bits);
}

/* A host list, or null for any. It releases the names. */
static json_t *describe_touched(struct touched *touched)
{
	json_t *value = NULL;
	char *list;

	nli_names_sort_unique(&touched->names);
	list = nli_hostlist_compress(touched->names.items, touched->names.count);
	if (list && !touched->failed)
		value = touched->is_any || strlen(list) > HOSTLIST_BYTES_MAX ? json_null()
									     : json_string(list);
	free(list);
	free(touched->names.items);
	return value;
}

static json_t *new_event(const char *what, const char *kind, const char *message, json_t *hosts)
{
	bool is_long = strlen(message) > MESSAGE_BYTES_MAX;
	const struct nli_member members[] = {
		{ "event", json_string(what) },
		{ "kind", json_string(kind) },
		{ "message", nli_json_bytes(nli_path("%.*s%s", MESSAGE_BYTES_MAX, message,
						     is_long ? "..." : "")
						    .text) },
		{ "hosts", hosts },
	};

	return NLI_JSON_OBJECT(members);
}

static json_t *describe_change(const struct nli_change *change)
{
	struct touched touched = { .is_any = change->kind == NLI_MANAGER_CHANGED };

	if (change->old.port != NLI_NONE)
		touch_port(&touched, change->old.fabric, change->old.port);
	if (change->new.port != NLI_NONE)
		touch_port(&touched, change->new.fabric, change->new.port);
	NLI_EACH(port, &change->ports)
		touch_port(&touched, change->new.fabric, *port);
	if (change->destinations.bits)
		touch_set(&touched, &change->destinations);
	else if (change->old.port == NLI_NONE && change->new.port == NLI_NONE)
		touched.is_any |= !change->ports.count;
	return new_event("changed", nli_change_names[change->kind], change->message,
			 describe_touched(&touched));
}

json_t *nli_history_changes(const struct netloc_fabric *old, const struct netloc_fabric *new)
{
	struct nli_changes changes = { 0 };
	json_t *events = nli_diff(&changes, old, new, NULL) < 0 ? NULL : json_array();

	NLI_EACH(change, &changes.all)
		nli_json_push(&events, describe_change(change));
	nli_changes_release(&changes);
	return events;
}

/* The two records of a fabric. */
struct records {
	const struct netloc_fabric *old, *new;
	uint64_t *rises; /* of LinkDownedCounter, per port of the old one */
};

/* Each plane has a counter of its own, and the highest of them need not be the one that rises. */
static void find_rises(const struct records *records)
{
	const struct netloc_fabric old = nli_by_chip(records->old), new = nli_by_chip(records->new);

	NLI_EACH_RECORD(&old, NLI_SECTION_COUNTERS, struct nli_counters, was) {
		const struct nli_counters *is =
			nli_find_counters(&new, nli_find_same_port(&old, &new, was->port));
		uint32_t port = nli_merged_port(records->old, was->port);

		if (port != NLI_NONE && is &&
		    nli_has_counter(was->known & is->known, NLI_LINK_DOWNS) &&
		    is->values[NLI_LINK_DOWNS] > was->values[NLI_LINK_DOWNS])
			records->rises[port] =
				NLI_MAX(records->rises[port],
					is->values[NLI_LINK_DOWNS] - was->values[NLI_LINK_DOWNS]);
	}
}

static bool is_up_now(const struct records *records, uint32_t port)
{
	uint32_t same = nli_find_same_port(records->old, records->new, port);

	return nli_port(records->new, same)->peer != NLI_NONE;
}

/* How often a cable of the old record is known to have gone down since. */
static uint64_t count_downs(const struct records *records, uint32_t port)
{
	uint32_t peer = nli_port(records->old, port)->peer;
	uint64_t rise = NLI_MAX(records->rises[port], records->rises[peer]);

	return NLI_MAX(rise, !is_up_now(records, port) || !is_up_now(records, peer));
}

/* When a host or a switch restarts, all its cables go down. Returns how often that can have been.
 */
static uint64_t count_restarts(const struct records *records, uint32_t node)
{
	const struct netloc_fabric *old = records->old;
	uint32_t host = nli_node(old, node)->host, cables = 0;
	unsigned count =
		host == NLI_NONE ? nli_node(old, node)->last_port : nli_host(old, host)->port_count;
	uint64_t fewest = UINT64_MAX;

	for (unsigned i = 0; i < count && fewest; i++) {
		uint32_t port = host == NLI_NONE ? nli_node_port(nli_node(old, node), i + 1)
						 : nli_host_port(old, host, i);
		uint32_t peer = nli_peer_node(old, port);

		if (peer == NLI_NONE || nli_node(old, peer)->kind == NLI_KIND_AGGREGATION)
			continue;
		cables++;
		fewest = NLI_MIN(fewest, count_downs(records, port));
	}
	return cables > 1 ? fewest : 0;
}

static json_t *hosts_of_cable(const struct netloc_fabric *fabric, uint32_t port)
{
	struct touched touched = { 0 };

	touch_port(&touched, fabric, port);
	return describe_touched(&touched);
}

static void add_down(const struct records *records, uint32_t port, json_t **downs, json_t **events)
{
	const struct netloc_fabric *old = records->old;
	uint32_t peer = nli_port(old, port)->peer;
	uint64_t count = count_downs(records, port), restarts;
	struct nli_path cable;

	if (!count)
		return;
	cable = nli_path("%s to %s", nli_port_label(old, port).text,
			 nli_port_label(old, peer).text);
	if (is_up_now(records, port) && is_up_now(records, peer))
		nli_json_push(events,
			      new_event("changed", NLI_LINK_FLAPPED,
					nli_path("%s went down %s, and is up again", cable.text,
						 nli_counted(count, "time").text)
						.text,
					hosts_of_cable(old, port)));
	restarts = NLI_MAX(count_restarts(records, nli_port(old, port)->node),
			   count_restarts(records, nli_port(old, peer)->node));
	if (count > restarts)
		nli_json_push(downs,
			      json_pack("{ss so so sI so}", "cable", cable.text, "a",
					nli_json_end(old, port), "b", nli_json_end(old, peer),
					"count", (json_int_t)NLI_MIN(count - restarts, INT32_MAX),
					"hosts", hosts_of_cable(old, port)));
}

json_t *nli_history_downs(const struct netloc_fabric *old, const struct netloc_fabric *new,
			  json_t **events)
{
	struct records records = { old, new, NLI_NEW(uint64_t, nli_port_count(old)) };
	json_t *downs;

	if (!records.rises)
		return NULL;
	downs = json_array();
	find_rises(&records);
	NLI_EACH_FABRIC_PORT(old, port)
		if (nli_is_expectable(old, port))
			add_down(&records, port, &downs, events);
	free(records.rises);
	return downs;
}

/* A note that names no host touches none. */
static json_t *describe_finding(const struct nli_finding *finding)
{
	struct touched touched = { 0 };
	json_t *event;

	touched.failed = nli_finding_hosts(finding, &touched.names) < 0;
	touched.is_any = finding->severity != NLI_SEVERITY_INFO && nli_finding_touches_all(finding);
	event = new_event("came", nli_check_defs[finding->kind].name, finding->message,
			  describe_touched(&touched));
	nli_json_set(&event, "severity", json_string(nli_severity_names[finding->severity]));
	return event;
}

/* A finding has not gone just because this scan lacks the tables or the counters. */
static bool is_unchecked(const struct nli_check *check, const json_t *event)
{
	const char *name = json_string_value(json_object_get(event, "kind"));

	for (enum nli_finding_kind kind = 0; name && kind < NLI_FINDING_KINDS; kind++)
		if (!strcmp(name, nli_check_defs[kind].name))
			return !nli_check_has_judged(check, kind);
	return false;
}

/* A finding is known by its severity and its id, so it comes again when its severity changes. */
static bool came_again(const char *key, const json_t *before, json_t *now)
{
	const char *id = strchrnul(key, ' ');

	for (const char *const *severity = nli_severity_names; *severity; severity++) {
		struct nli_path other = nli_path("%s%s", *severity, id);

		if (json_object_get(now, other.text) && !json_object_get(before, other.text))
			return true;
	}
	return false;
}

/* What went is told first, so that the last word on a fault that has only changed is "came". */
json_t *nli_history_findings(const struct nli_check *check, json_t *before, json_t **events)
{
	json_t *now = json_object(), *event;
	const char *id;

	NLI_EACH(item, &check->findings) {
		const struct nli_finding *finding = *item;
		json_t *key = json_sprintf("%s %s %s", nli_severity_names[finding->severity],
					   nli_check_defs[finding->kind].name, finding->subject);

		id = key ? json_string_value(key) : "";
		event = json_incref(json_object_get(before, id));
		if (!event && key)
			event = describe_finding(finding);
		nli_json_set(&now, id, event);
		json_decref(key);
	}
	json_object_foreach(before, id, event) {
		if (!now || json_object_get(now, id) || !json_is_object(event) ||
		    came_again(id, before, now))
			continue;
		if (is_unchecked(check, event)) {
			nli_json_set(&now, id, json_incref(event));
			continue;
		}
		event = json_copy(event);
		nli_json_set(&event, "event", json_string("went"));
		nli_json_push(events, event);
	}
	json_object_foreach(now, id, event)
		if (!json_object_get(before, id))
			nli_json_push(events, json_incref(event));
	return now;
}

void nli_history_limit(json_t **array, bool are_events)
{
	size_t count = json_array_size(*array);

	if (count <= EVENTS_MAX)
		return;
	while (json_array_size(*array) > EVENTS_MAX)
		json_array_remove(*array, json_array_size(*array) - 1);
	if (are_events)
		nli_json_push(
			array,
			new_event(
				"changed", "more",
				nli_label("%zu more events were not kept", count - EVENTS_MAX).text,
				json_null()));
}
