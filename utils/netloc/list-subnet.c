/* SPDX-License-Identifier: BSD-3-Clause */
/* The lists that only some sources can fill: netloc list managers, and netloc list partitions. */
#include <stdlib.h>

#include "netloc/diff/pkeys.h"
#include "netloc/query/hostset.h"
#include "netloc/util/context.h"
#include "utils/netloc/cli.h"

struct subject {
	const char *noun, *remedy;
	bool (*is_told)(const struct netloc_fabric *fabric);
	void (*add_rows)(const struct cli *cli, json_t **rows, const struct netloc_fabric *fabric);
};

/* An empty table would say that there are none. */
static enum status list(const struct cli *cli, const struct subject *subject, json_t **rowsp)
{
	const struct netloc_snapshot *snapshot = &cli->source.snapshot;
	bool is_told = false;

	NLI_EACH_FABRIC(snapshot, fabric)
		is_told |= subject->is_told(fabric);
	if (!is_told)
		return cli_fail("the source does not tell of %s; %s", subject->noun,
				subject->remedy);
	*rowsp = json_array();
	NLI_EACH_FABRIC(snapshot, fabric) {
		if (subject->is_told(fabric))
			subject->add_rows(cli, rowsp, fabric);
		else
			nli_log(&cli->ctx, NLI_LOG_WARNING, "the %s of %s are unknown; %s",
				subject->noun, nli_fabric_name(fabric), subject->remedy);
	}
	return STATUS_OK;
}

static bool tells_managers(const struct netloc_fabric *fabric)
{
	uint64_t count;

	return nli_attribute_get(fabric, NLI_ATTRIBUTE(MANAGERS), 0, &count);
}

static json_t *describe_manager(const struct netloc_fabric *fabric, uint32_t port)
{
	const struct nli_port *record = nli_port(fabric, port);
	uint64_t priority;
	bool has_priority = nli_attribute_get(fabric, NLI_ATTRIBUTE(SM_PRIORITY), port, &priority);
	const struct nli_member members[] = {
		{ "port_guid", nli_json_guid(record->guid) },
		{ "lid", nli_json_number(record->lid, 0) },
		{ "sm_state", json_string(NLI_REPORT_TEXT(fabric, NLI_ATTRIBUTE(SM_STATE), port)) },
		{ "sm_priority", has_priority ? json_integer((json_int_t)priority) : json_null() },
		{ "fabric", json_string(nli_fabric_name(fabric)) },
	};

	return nli_json_join(nli_json_end(fabric, port), NLI_JSON_OBJECT(members));
}

/* The ports of the nth node by name, with a switch's port 0. */
static uint32_t port_by_name(const struct netloc_fabric *fabric, uint32_t nth, unsigned position)
{
	const struct nli_node *node = nli_node(fabric, nli_node_by_name(fabric, nth));

	return nli_node_port(node, nli_node_lowest_port(node) + position);
}

static void add_managers(const struct cli *cli, json_t **rows, const struct netloc_fabric *fabric)
{
	static const enum nli_sm_state order[] = { NLI_SM_MASTER, NLI_SM_STANDBY,
						   NLI_SM_DISCOVERING, NLI_SM_NOT_ACTIVE,
						   NLI_SM_NO_ANSWER };
	uint32_t port;

	if (!nli_attribute_value(fabric, NLI_ATTRIBUTE(MANAGERS), 0))
		nli_log(&cli->ctx, NLI_LOG_WARNING, "no subnet manager runs on %s",
			nli_fabric_name(fabric));
	for (size_t i = 0; i < NLI_COUNT(order); i++)
		NLI_EACH_NODE(fabric, nth)
			for (unsigned j = 0; (port = port_by_name(fabric, nth, j)) != NLI_NONE; j++)
				if (nli_attribute_value(fabric, NLI_ATTRIBUTE(SM_STATE), port) ==
				    order[i])
					nli_json_push(rows, describe_manager(fabric, port));
}

enum status list_managers(const struct cli *cli, json_t **rowsp)
{
	static const struct subject managers = {
		"subnet managers", "a complete scan does, and so do ibdiagnet2's .sm and .db_csv",
		tells_managers, add_managers
	};

	return list(cli, &managers, rowsp);
}

struct member {
	uint16_t partition;
	bool is_full;
	uint32_t position; /* in the order of names */
	uint32_t port;
};

struct members {
	NLI_ARRAY(struct member) all;
};

static bool tells_pkeys(const struct netloc_fabric *fabric)
{
	NLI_EACH_FABRIC_PORT(fabric, port)
		if (nli_attribute_value(fabric, NLI_ATTRIBUTE(PKEYS), port))
			return true;
	return false;
}

static int add_memberships(struct members *members, const struct netloc_fabric *fabric,
			   uint32_t port)
{
	const char *keys = NLI_REPORT_TEXT(fabric, NLI_ATTRIBUTE(PKEYS), port);
	uint16_t previous = 0;

	for (uint16_t key; (key = nli_pkeys_next(&keys)); previous = key & NLI_PKEY_PARTITION) {
		struct member member = { key & NLI_PKEY_PARTITION, key > NLI_PKEY_PARTITION,
					 (uint32_t)members->all.count, port };

		/* A port with both keys is a full member, and that key comes first. */
		if (member.partition != previous && NLI_PUSH(&members->all, member) < 0)
			return -ENOMEM;
	}
	return 0;
}

static int compare_members(const void *a, const void *b)
{
	const struct member *x = a, *y = b;

	return NLI_ORDER_2(x->partition, y->partition, x->position, y->position);
}

static json_t *list_hosts(const struct netloc_fabric *fabric, const struct member *members,
			  size_t count, bool is_full)
{
	struct nli_hostset hosts;
	char *text = NULL;
	json_t *value;

	if (nli_hostset_init(&hosts, fabric) == 0) {
		for (size_t i = 0; i < count; i++)
			if (members[i].is_full == is_full)
				nli_hostset_add_port(&hosts, members[i].port);
		text = nli_hostset_text(&hosts);
	}
	value = text ? nli_json_text(text) : NULL;
	free(text);
	free(hosts.bits);
	return value;
}

static json_t *describe_partition(const struct netloc_fabric *fabric, const struct member *members,
				  size_t count)
{
	json_int_t full = 0, switches = 0;
	json_t *ports = json_array();

	for (size_t i = 0; i < count; i++) {
		json_t *port = nli_json_end(fabric, members[i].port);

		nli_json_set(&port, "membership",
			     json_string(members[i].is_full ? "full" : "limited"));
		nli_json_push(&ports, port);
		full += members[i].is_full;
		switches += nli_is_switch(fabric, nli_port(fabric, members[i].port)->node);
	}

	const struct nli_member row[] = {
		{ "pkey", json_string(nli_label("0x%04x", members->partition).text) },
		{ "full", json_integer(full) },
		{ "limited", json_integer((json_int_t)count - full) },
		{ "switches", json_integer(switches) },
		{ "full_hostlist", list_hosts(fabric, members, count, true) },
		{ "limited_hostlist", list_hosts(fabric, members, count, false) },
		{ "members", ports },
		{ "fabric", json_string(nli_fabric_name(fabric)) },
	};

	return NLI_JSON_OBJECT(row);
}

static void add_partitions(const struct cli *cli, json_t **rows, const struct netloc_fabric *fabric)
{
	struct members members = { 0 };
	const struct member *all;
	uint32_t port;
	int rc = 0;

	if (!cli->open_options.scan.inventory || !cli->source.is_live)
		log_missing_pkeys(cli, fabric);
	/* A switch is a member by its port 0. Its other ports only filter by their tables. */
	NLI_EACH_NODE(fabric, nth)
		for (unsigned i = 0; !rc && (port = port_by_name(fabric, nth, i)) != NLI_NONE; i++)
			if (!nli_is_switch(fabric, nli_port(fabric, port)->node) || !i)
				rc = add_memberships(&members, fabric, port);
	if (rc < 0)
		nli_json_push(rows, NULL);
	NLI_SORT(&members.all, compare_members);
	all = members.all.items;
	for (size_t first = 0, end; first < members.all.count; first = end) {
		for (end = first + 1;
		     end < members.all.count && all[end].partition == all[first].partition;)
			end++;
		nli_json_push(rows, describe_partition(fabric, all + first, end - first));
	}
	free(members.all.items);
}

enum status list_partitions(const struct cli *cli, json_t **rowsp)
{
	static const struct subject partitions = {
		"P_Keys",
		"'netloc gather --inventory' reads them, and ibdiagnet2's .db_csv has them",
		tells_pkeys, add_partitions
	};

	return list(cli, &partitions, rowsp);
}
