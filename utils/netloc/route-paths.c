/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/netloc/route-paths.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/formats/json/records.h"
#include "netloc/model/adaptive.h"
#include "netloc/util/hostlist.h"

#define NAMES_WIDTH 40

/* Per node: how many switches come before it on its longest path. NULL without memory. */
static uint32_t *find_steps(const struct nli_adaptive_paths *paths)
{
	const struct netloc_fabric *fabric = paths->routing.fabric;
	uint32_t *steps = nli_indices_new(nli_node_count(fabric));

	for (uint32_t i = 0; steps && i < paths->count; i++)
		steps[paths->order[i]] = 0;
	for (uint32_t i = paths->count; steps && i--;) {
		uint32_t node = paths->order[i];

		NLI_EACH_NUMBER(&paths->steps[node].ports, number) {
			uint32_t next = nli_switch_behind(fabric, node, number);

			if (next != NLI_NONE)
				steps[next] = NLI_MAX(steps[next], steps[node] + 1);
		}
	}
	return steps;
}

/* The switches of one step, and the cables by which they send on. `names` is scratch. */
static int print_step(const struct nli_adaptive_paths *paths, const uint32_t *steps, uint32_t step,
		      const char **names, bool is_last)
{
	const struct netloc_fabric *fabric = paths->routing.fabric;
	unsigned count = 0, cables = 0;
	char *list;

	NLI_EACH_NODE(fabric, position) {
		uint32_t node = nli_node_by_name(fabric, position);

		if (steps[node] != step)
			continue;
		names[count++] = nli_node_name(fabric, node);
		cables += paths->steps[node].port_count;
	}
	list = nli_hostlist_compress(names, count);
	if (!list)
		return -ENOMEM;
	if (count > 2 && strlen(list) > NAMES_WIDTH)
		printf("%s and %u more", names[0], count - 1);
	else
		fputs(list, stdout);
	free(list);
	if (!is_last)
		printf(" -%s-> ", nli_counted(cables, "cable").text);
	return 0;
}

static void print_dead_ports(const struct nli_adaptive_paths *paths)
{
	unsigned count = 0;

	for (uint32_t i = paths->count; i--;)
		NLI_EACH_NUMBER(&paths->steps[paths->order[i]].dead, number)
			if (!count++)
				printf("    %s:%u is in a group, but has no active link",
				       nli_node_name(paths->routing.fabric, paths->order[i]),
				       number);
	if (count > 1)
		printf("; likewise %s", nli_counted(count - 1, "more port").text);
	if (count)
		putchar('\n');
}

int route_paths_print(const struct nli_route *route, const struct nli_adaptive_paths *paths)
{
	const struct netloc_fabric *fabric = route->fabric;
	const struct nli_path_step *first = &paths->steps[route->hops[0].node];
	uint32_t *steps = find_steps(paths), mbps = first->slowest_mbps;
	const char **names = NLI_NEW(const char *, paths->count);
	int rc = steps && names ? 0 : -ENOMEM;
	bool starts_at_switch = !nli_port(fabric, route->from)->number;

	if (starts_at_switch && first->length > 1)
		printf(" -%s-> ", nli_counted(first->port_count, "cable").text);
	else if (!starts_at_switch)
		fputs(" -> ", stdout);
	for (unsigned step = starts_at_switch; !rc && step < first->length; step++)
		rc = print_step(paths, steps, step, names, step + 1 == first->length);
	if (nli_port(fabric, route->to)->number)
		printf(" -> %s", nli_port_label(fabric, route->to).text);
	if (!starts_at_switch && nli_cable_mbps(fabric, route->from))
		mbps = NLI_MIN(mbps ? mbps : UINT32_MAX, nli_cable_mbps(fabric, route->from));
	printf(" (%.15g path%s", first->paths, first->paths > 1 ? "s" : "");
	if (mbps)
		printf(", %s%.4g Gb/s", first->paths > 1 ? "the slowest " : "", mbps / 1000.0);
	puts(")");
	if (nli_adaptive_turns_up(&paths->routing, route->hops[0].node))
		puts("    there is no up-down path; updn and ftree may well give no route");
	print_dead_ports(paths);
	free(steps);
	free(names);
	return rc;
}

static json_t *describe_next_hops(const struct nli_adaptive_paths *paths, uint32_t node)
{
	const struct netloc_fabric *fabric = paths->routing.fabric;
	json_t *ports = json_array();

	NLI_EACH_NUMBER(&paths->steps[node].ports, number)
		nli_json_push(&ports, json_integer(number));
	return json_pack("{so ss so}", "guid", nli_json_guid(nli_node(fabric, node)->guid), "name",
			 nli_node_name(fabric, node), "out_ports", ports);
}

json_t *route_paths_describe(const struct nli_route *route, const struct nli_adaptive_paths *paths)
{
	double count = paths ? paths->steps[route->hops[0].node].paths : 1;
	json_t *hops = paths ? json_array() : json_null(), *number = json_null();

	for (uint32_t i = paths ? paths->count : 0; i--;)
		nli_json_push(&hops, describe_next_hops(paths, paths->order[i]));
	if (route->status == NETLOC_ROUTE_OK)
		number = count < 1e15 ? json_integer((json_int_t)count) : json_real(count);
	return json_pack("{so so}", "path_count", number, "next_hops", hops);
}
