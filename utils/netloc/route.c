/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc route */
#include "netloc/core/route.h"
#include "netloc/analysis/endpoint.h"
#include "netloc/formats/json.h"
#include "utils/netloc/cli.h"

struct journey {
	struct nli_endpoint from, to;
	json_t *routes; /* NULL when printing text */
	bool all_ok;
};

static const char *const endings[] = {
	[NLI_ROUTE_NO_LID] = "the destination has no LID",
	[NLI_ROUTE_NO_TABLE] = "the source does not have this switch's table",
	[NLI_ROUTE_UNREACHABLE] = "this switch has no route",
	[NLI_ROUTE_LINK_DOWN] = "that port has no active link",
	[NLI_ROUTE_LOOP] = "the packet is back at a switch that it has crossed",
	[NLI_ROUTE_WRONG_DESTINATION] = "the packet ends at the wrong port",
};

/* The port by which the packet enters a hop. */
static unsigned in_port(const struct netloc_fabric *fabric, uint32_t from,
			const struct nli_route *route, unsigned hop)
{
	uint32_t out = hop ? nli_node_port(nli_node(fabric, route->hops[hop - 1].node),
					   route->hops[hop - 1].out_port)
			   : from;

	return nli_port(fabric, nli_port(fabric, out)->peer)->number;
}

static void print_route(const struct netloc_fabric *fabric, uint32_t from, uint32_t to,
			const struct nli_route *route)
{
	const struct nli_port *source = nli_port(fabric, from);
	uint32_t last = nli_port(fabric, route->last_port)->node;
	const char *arrow = "";

	if (source->rail != NLI_NO_RAIL)
		printf("rail %u: ", source->rail);
	if (!nli_is_switch(fabric, source->node)) {
		fputs(nli_node_label(fabric, source->node).text, stdout);
		arrow = " -> ";
	}
	for (unsigned i = 0; i < route->hop_count; i++, arrow = " -> ") {
		fputs(arrow, stdout);
		if (*arrow)
			printf("[%u]", in_port(fabric, from, route, i));
		fputs(nli_node_name(fabric, route->hops[i].node), stdout);
		if (route->hops[i].out_port && route->hops[i].out_port <= NLI_PORT_MAX)
			printf("[%u]", route->hops[i].out_port);
	}
	if (route->status == NLI_ROUTE_LOOP ||
	    (!nli_is_switch(fabric, last) && route->last_port != from))
		printf(" -> %s", nli_node_label(fabric, last).text);
	if (route->status != NLI_ROUTE_OK)
		printf("; does not reach %s: %s",
		       nli_node_label(fabric, nli_port(fabric, to)->node).text,
		       endings[route->status]);
	putchar('\n');
}

static json_t *describe_route(const struct netloc_fabric *fabric, uint32_t from, uint32_t to,
			      const struct nli_route *route)
{
	unsigned rail = nli_port(fabric, from)->rail;
	json_t *hops = json_array();

	for (unsigned i = 0; i < route->hop_count; i++) {
		const struct nli_hop *hop = &route->hops[i];
		const struct nli_member members[] = {
			{ "guid", nli_json_guid(nli_node(fabric, hop->node)->guid) },
			{ "name", json_string(nli_node_name(fabric, hop->node)) },
			{ "in_port", json_integer(in_port(fabric, from, route, i)) },
			{ "out_port", hop->out_port <= NLI_PORT_MAX ? json_integer(hop->out_port)
								    : json_null() },
		};

		json_array_append_new(hops, NLI_JSON_OBJECT(members));
	}
	const struct nli_member members[] = {
		{ "status", json_string(nli_route_status_names[route->status]) },
		{ "fabric", json_string(nli_fabric_name(fabric)) },
		{ "rail", rail == NLI_NO_RAIL ? json_null() : json_integer(rail) },
		{ "from", nli_json_end(fabric, from) },
		{ "to", nli_json_end(fabric, to) },
		{ "hops", hops },
	};

	return NLI_JSON_OBJECT(members);
}

static void report(struct journey *journey, uint32_t from, uint32_t to)
{
	const struct netloc_fabric *fabric = journey->from.fabric;
	struct nli_route route;

	nli_route_walk(fabric, from, to,
		       journey->to.lid ? journey->to.lid : nli_port(fabric, to)->lid, &route);
	journey->all_ok &= route.status == NLI_ROUTE_OK;
	if (journey->routes)
		json_array_append_new(journey->routes, describe_route(fabric, from, to, &route));
	else
		print_route(fabric, from, to, &route);
}

/* One route per rail that both have. A switch is on every rail. */
static void report_rails(struct journey *journey)
{
	const struct netloc_fabric *fabric = journey->from.fabric;
	unsigned reported = 0;
	uint32_t from, to;

	for (unsigned i = 0; (from = nli_endpoint_port(&journey->from, i)) != NLI_NONE; i++)
		for (unsigned j = 0; (to = nli_endpoint_port(&journey->to, j)) != NLI_NONE; j++) {
			unsigned rail = nli_port(fabric, from)->rail,
				 other = nli_port(fabric, to)->rail;

			if (rail != other && rail != NLI_NO_RAIL && other != NLI_NO_RAIL)
				continue;
			report(journey, from, to);
			reported++;
		}
	if (!reported)
		report(journey, nli_endpoint_port(&journey->from, 0),
		       nli_endpoint_port(&journey->to, 0));
}

/* A LID or a switch name may mean different things on two fabrics; a host is the same on both. */
static bool is_same_host(const struct nli_endpoint *a, const struct nli_endpoint *b)
{
	return a->host != NLI_NONE && b->host != NLI_NONE &&
	       !nli_natural_compare(nli_host_name(a->fabric, a->host),
				    nli_host_name(b->fabric, b->host));
}

static uint64_t bandwidth(const struct journey *journey)
{
	return nli_host_mbps(journey->from.fabric, journey->from.host);
}

/* Of the fabrics that hold both ends, take the one where the first has most bandwidth. */
static int plan(const struct netloc_snapshot *snapshot, char *const names[2], struct journey *best,
		struct netloc_error *err)
{
	bool found[2] = { false, false };

	for (size_t i = 0; i < snapshot->fabrics.count; i++) {
		struct journey here = { .all_ok = true };
		int from = nli_endpoint_find(snapshot->fabrics.items[i], names[0], &here.from, err);
		int to = from == -EINVAL ? from
					 : nli_endpoint_find(snapshot->fabrics.items[i], names[1],
							     &here.to, err);

		if (to == -EINVAL)
			return to;
		found[0] |= !from;
		found[1] |= !to;
		if (from || to)
			continue;
		if (best->from.fabric &&
		    (!is_same_host(&here.from, &best->from) || !is_same_host(&here.to, &best->to)))
			return nli_fail(err, -EINVAL,
					"that is ambiguous: both %s and %s have %s and %s; "
					"choose with --fabric",
					nli_fabric_name(best->from.fabric),
					nli_fabric_name(here.from.fabric), names[0], names[1]);
		if (!best->from.fabric || bandwidth(&here) > bandwidth(best))
			*best = here;
	}
	if (!found[0] || !found[1])
		return nli_endpoint_fail_unknown(snapshot, names[found[0]], err);
	if (!best->from.fabric)
		return nli_fail(err, -ENETUNREACH, "%s and %s share no fabric", names[0], names[1]);
	return 0;
}

static enum status run(struct cli *cli)
{
	struct journey journey = { 0 };
	struct netloc_error err;

	if (cli_open(cli))
		return STATUS_FAILED;
	if (plan(&cli->opened.snapshot, cli->operands, &journey, &err) < 0 || !journey.from.fabric)
		return cli_fail("%s", err.text);
	for (int end = 0; end < 2; end++)
		if (nli_endpoint_port(end ? &journey.to : &journey.from, 0) == NLI_NONE)
			return cli_fail("%s has no cabled port", cli->operands[end]);
	if (cli->json && !(journey.routes = json_array()))
		return cli_fail("out of memory");
	if (!cli->json && cli->opened.snapshot.fabrics.count > 1)
		printf("on %s:\n", nli_fabric_name(journey.from.fabric));
	report_rails(&journey);
	if (cli->json &&
	    nli_json_print(json_pack("{so}", "routes", journey.routes), stdout, &err) < 0)
		return cli_fail("%s", err.text);
	return journey.all_ok ? STATUS_OK : STATUS_FINDINGS;
}

static void more_help(void)
{
	puts("\nFROM and TO are each a host, HOST:DEVICE, HOST:DEVICE:PORT, a switch, a GUID or lid:N.\n"
	     "Each switch is shown as [port in]name[port out].");
}

const struct command command_route = {
	.name = "route",
	.operands = "FROM TO",
	.summary = "Show the path that packets take, on each rail",
	.flag_groups = FLAGS_INPUT | FLAGS_JSON,
	.min_operands = 2,
	.max_operands = 2,
	.run = run,
	.more_help = more_help,
};
