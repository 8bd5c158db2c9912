/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc route */
#include "netloc/model/route.h"
#include "netloc/formats/json/records.h"
#include "netloc/model/attributes.h"
#include "netloc/model/main-fabric.h"
#include "netloc/query/endpoint.h"
#include "netloc/util/context.h"
#include "utils/netloc/cli.h"
#include "utils/netloc/output.h"
#include "utils/netloc/route-paths.h"

/* 0 if no rate is known. */
static uint32_t slowest_mbps(const struct nli_route *route)
{
	int slowest = nli_route_slowest(route);

	return slowest < 0 ? 0 : nli_cable_mbps(route->fabric, route->cables[slowest]);
}

/* Among cables of one rate, none stands out. */
static bool is_bottleneck(const struct nli_route *route, unsigned nth)
{
	uint32_t mbps = nli_cable_mbps(route->fabric, route->cables[nth]);
	bool has_faster = false;

	for (unsigned i = 0; i < route->cable_count; i++)
		has_faster |= nli_cable_mbps(route->fabric, route->cables[i]) > mbps;
	return has_faster && mbps == slowest_mbps(route);
}

/* A switch's port that failed to send, or else 0; of another node, the one that was reached. */
static unsigned last_number(const struct nli_route *route)
{
	const struct nli_port *last = nli_port(route->fabric, route->last_port);

	if (!nli_is_switch(route->fabric, last->node))
		return last->number;
	if (route->status != NETLOC_ROUTE_LINK_DOWN)
		return 0;
	return route->hops[route->hop_count - 1].out_port;
}

/* A table may name a port that its switch does not have. */
static struct nli_label last_place(const struct nli_route *route)
{
	uint32_t node = nli_port(route->fabric, route->last_port)->node;
	struct nli_label label = nli_node_label(route->fabric, node);

	if (!nli_is_switch(route->fabric, node))
		return nli_port_label(route->fabric, route->last_port);
	if (last_number(route))
		snprintf(label.text, sizeof(label.text), "%s:%u",
			 nli_node_name(route->fabric, node), last_number(route));
	return label;
}

static const char *reason(const struct nli_route *route)
{
	if (route->kind == NLI_ROUTING_SHORTEST && route->status != NETLOC_ROUTE_OK)
		return "no cables lead there";
	return nli_route_reasons[route->status];
}

static void print_cable(const struct nli_route *route, unsigned nth)
{
	const struct netloc_fabric *fabric = route->fabric;
	const struct nli_port *near = nli_port(fabric, route->cables[nth]),
			      *far = nli_port(fabric, near->peer);
	struct nli_word rate = nli_cable_rate_name(fabric, route->cables[nth]);

	if (nli_is_switch(fabric, near->node))
		printf("[%u]", near->number);
	if (is_bottleneck(route, nth))
		printf(" %s=%s, slowest=>%s ", colour_code(COLOUR_YELLOW), rate.text,
		       colour_code(COLOUR_NONE));
	else
		printf(*rate.text ? " -%s-> " : " -%s> ", rate.text);
	if (nli_is_switch(fabric, far->node))
		printf("[%u]%s", far->number, nli_node_name(fabric, far->node));
	else
		fputs(nli_port_label(fabric, near->peer).text, stdout);
}

static void print_start(const struct nli_route *route)
{
	unsigned rail = nli_port(route->fabric, route->from)->rail;

	fputs("  ", stdout);
	if (rail != NLI_NO_RAIL)
		printf("rail %u: ", rail);
	fputs(nli_port_label(route->fabric, route->from).text, stdout);
}

static void print_route(const struct nli_route *route)
{
	print_start(route);
	for (unsigned i = 0; i < route->cable_count; i++)
		print_cable(route, i);
	if (route->status == NETLOC_ROUTE_OK && slowest_mbps(route))
		printf(" (%.4g Gb/s)", slowest_mbps(route) / 1000.0);
	if (route->status == NETLOC_ROUTE_NO_TABLE)
		printf("\n    is not known beyond %s, where %s", last_place(route).text,
		       reason(route));
	else if (route->status != NETLOC_ROUTE_OK)
		printf("\n    %sdoes not reach %s%s: it ends at %s, where %s",
		       colour_code(COLOUR_RED), nli_port_label(route->fabric, route->to).text,
		       colour_code(COLOUR_NONE), last_place(route).text, reason(route));
	putchar('\n');
}

static json_t *describe_hop(const struct nli_route *route, unsigned nth)
{
	const struct netloc_fabric *fabric = route->fabric;
	const struct nli_hop *hop = &route->hops[nth];
	/* A packet that starts at a switch comes in by its port 0. */
	unsigned cables = nth + (nli_port(fabric, route->from)->number > 0);
	uint32_t in = cables ? nli_port(fabric, route->cables[cables - 1])->peer : route->from;
	const struct nli_member members[] = {
		{ "guid", nli_json_guid(nli_node(fabric, hop->node)->guid) },
		{ "name", json_string(nli_node_name(fabric, hop->node)) },
		{ "in_port", json_integer(nli_port(fabric, in)->number) },
		{ "out_port",
		  hop->out_port <= NLI_PORT_MAX ? json_integer(hop->out_port) : json_null() },
	};

	return NLI_JSON_OBJECT(members);
}

static json_t *describe_cable(const struct nli_route *route, unsigned nth)
{
	uint32_t port = route->cables[nth];
	const struct nli_member members[] = {
		{ "from", nli_json_end(route->fabric, port) },
		{ "to", nli_json_end(route->fabric, nli_port(route->fabric, port)->peer) },
		{ "rate", nli_json_text(nli_cable_rate_name(route->fabric, port).text) },
		{ "gbps", nli_json_gbps(nli_cable_mbps(route->fabric, port)) },
		{ "slowest", json_boolean(is_bottleneck(route, nth)) },
	};

	return NLI_JSON_OBJECT(members);
}

static json_t *describe_route(const struct nli_route *route)
{
	const struct netloc_fabric *fabric = route->fabric;
	const char *status = nli_route_status_names[route->status];
	json_t *hops = json_array(), *cables = json_array(), *end = json_null();

	if (route->status != NETLOC_ROUTE_OK)
		end = nli_json_node_end(fabric, nli_port(fabric, route->last_port)->node,
					last_number(route));
	else if (route->kind == NLI_ROUTING_SHORTEST)
		status = "shortest-path";
	for (unsigned i = 0; i < route->hop_count; i++)
		nli_json_push(&hops, describe_hop(route, i));
	for (unsigned i = 0; i < route->cable_count; i++)
		nli_json_push(&cables, describe_cable(route, i));

	const struct nli_member members[] = {
		{ "status", json_string(status) },
		{ "fabric", json_string(nli_fabric_name(fabric)) },
		{ "rail", nli_json_number(nli_port(fabric, route->from)->rail, NLI_NO_RAIL) },
		{ "from", nli_json_end(fabric, route->from) },
		{ "to", nli_json_end(fabric, route->to) },
		{ "gbps",
		  nli_json_gbps(route->status == NETLOC_ROUTE_OK ? slowest_mbps(route) : 0) },
		{ "ends_at", end },
		{ "reason", nli_json_text(reason(route)) },
		{ "hops", hops },
		{ "cables", cables },
	};

	return NLI_JSON_OBJECT(members);
}

struct request {
	struct nli_endpoint from, to;
	const struct cli *cli;
	json_t *routes;
	enum status status;
	bool is_adaptive;
	uint32_t private_lfts; /* a switch that was crossed and has several, or NLI_NONE */
};

static const char *routing_name(const struct nli_route *route)
{
	if (route->kind == NLI_ROUTING_SHORTEST)
		return "shortest";
	return nli_routing_name(route->fabric, route->kind == NLI_ROUTING_ADAPTIVE);
}

/* `paths` is NULL where the route is all that there is to show. Returns 0 or -ENOMEM. */
static int show(struct request *request, const struct nli_route *route,
		const struct nli_adaptive_paths *paths)
{
	if (route->status != NETLOC_ROUTE_OK && !request->status)
		request->status = STATUS_FINDINGS;
	for (unsigned i = 0; i < route->hop_count && route->kind != NLI_ROUTING_SHORTEST; i++)
		if (nli_attribute_value(route->fabric, NLI_ATTRIBUTE(PRIVATE_LFTS),
					route->hops[i].node) > 1)
			request->private_lfts = NLI_MIN(request->private_lfts, route->hops[i].node);
	if (request->cli->json) {
		json_t *object =
			nli_json_join(describe_route(route), route_paths_describe(route, paths));

		nli_json_set(&object, "routing", json_string(routing_name(route)));
		nli_json_push(&request->routes, object);
		return 0;
	}
	if (!paths) {
		print_route(route);
		return 0;
	}
	print_start(route);
	return route_paths_print(route, paths);
}

static int show_adaptive(struct request *request, uint32_t from, uint32_t to, unsigned lid)
{
	struct nli_adaptive_paths paths;
	struct nli_route route;
	int rc = nli_adaptive_paths_init(&paths, request->from.fabric);

	if (!rc) {
		nli_adaptive_paths_aim(&paths, to, lid);
		nli_adaptive_paths_route(&paths, from, &route);
		rc = show(request, &route,
			  route.status == NETLOC_ROUTE_OK && route.hop_count ? &paths : NULL);
	}
	nli_adaptive_paths_release(&paths);
	return rc;
}

/* Some packets take the static route under adaptive routing too, so a broken one is shown. */
static void report(struct request *request, uint32_t from, uint32_t to)
{
	const struct netloc_fabric *fabric = request->from.fabric;
	enum nli_routing_kind kind =
		request->cli->shortest ? NLI_ROUTING_SHORTEST : NLI_ROUTING_TABLES;
	unsigned lid = request->to.lid ? request->to.lid : nli_port(fabric, to)->lid;
	struct nli_route route;
	int rc = nli_route_find(fabric, kind, from, to, lid, &route);

	if (!rc && request->is_adaptive &&
	    (route.status == NETLOC_ROUTE_OK || route.status == NETLOC_ROUTE_NO_TABLE ||
	     !nli_summary(fabric)->tables))
		rc = show_adaptive(request, from, to, lid);
	else if (!rc)
		rc = show(request, &route, NULL);
	if (rc < 0)
		request->status = cli_fail("out of memory");
}

/* One route per rail that both have. A switch is on every rail. */
static void report_rails(struct request *request)
{
	const struct netloc_fabric *fabric = request->from.fabric;
	unsigned reported = 0;
	uint32_t from, to;

	for (unsigned i = 0; (from = nli_endpoint_port(&request->from, i)) != NLI_NONE; i++)
		for (unsigned j = 0; (to = nli_endpoint_port(&request->to, j)) != NLI_NONE; j++) {
			unsigned rail = nli_port(fabric, from)->rail,
				 other = nli_port(fabric, to)->rail;

			if (rail != other && rail != NLI_NO_RAIL && other != NLI_NO_RAIL)
				continue;
			report(request, from, to);
			reported++;
		}
	if (!reported)
		report(request, nli_endpoint_port(&request->from, 0),
		       nli_endpoint_port(&request->to, 0));
}

/* A LID or a switch name may mean different things on two fabrics; a host is the same on both. */
static bool is_same_host(const struct nli_endpoint *a, const struct nli_endpoint *b)
{
	return a->host != NLI_NONE && b->host != NLI_NONE &&
	       !nli_natural_compare(nli_host_name(a->fabric, a->host),
				    nli_host_name(b->fabric, b->host));
}

static uint64_t rank(const struct request *request)
{
	return nli_host_rank(request->from.fabric, request->from.host);
}

/* Of the fabrics that hold both ends, take the first end's main one. */
static int choose_fabric(const struct netloc_snapshot *snapshot, char *const names[2],
			 struct request *best, struct netloc_error *err)
{
	bool found[2] = { false, false };

	NLI_EACH(fabric, &snapshot->fabrics) {
		struct request here = { 0 };
		int from = nli_endpoint_find(*fabric, names[0], &here.from, err);
		int to = from;

		if (from != -EINVAL)
			to = nli_endpoint_find(*fabric, names[1], &here.to, err);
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
		if (!best->from.fabric || rank(&here) > rank(best))
			*best = here;
	}
	if (!found[0] || !found[1])
		return nli_endpoint_fail_unknown(snapshot, names[found[0]], err);
	if (!best->from.fabric)
		return nli_fail(err, -ENETUNREACH, "%s and %s share no fabric", names[0], names[1]);
	return 0;
}

static struct nli_label name_way(const struct request *request)
{
	if (request->cli->shortest)
		return nli_label(", by a shortest path and not by the tables");
	if (request->is_adaptive)
		return nli_label(", by adaptive routing over %s",
				 nli_adaptive_basis(request->from.fabric));
	return nli_label(
		"%s", nli_is_adaptive(request->from.fabric) ? ", by the static tables alone" : "");
}

/* Report one direction, and swap the two ends. Returns its routes, if they are for JSON. */
static json_t *report_direction(const struct cli *cli, struct request *request, int start)
{
	struct nli_endpoint from = request->from;

	request->cli = cli;
	request->routes = cli->json ? json_array() : NULL;
	if (!cli->json)
		printf("%s to %s%s%s%s:\n", cli->operands[start], cli->operands[!start],
		       cli->source.snapshot.fabrics.count > 1 ? " on " : "",
		       cli->source.snapshot.fabrics.count > 1 ? nli_fabric_name(from.fabric) : "",
		       name_way(request).text);
	report_rails(request);
	request->from = request->to;
	request->to = from;
	return request->routes;
}

static enum status route_between(const struct cli *cli, enum nli_routing_choice choice)
{
	struct request request = { 0 };
	struct netloc_error err;
	json_t *out, *back;

	if (choose_fabric(&cli->source.snapshot, cli->operands, &request, &err) < 0 ||
	    !request.from.fabric)
		return cli_fail("%s", err.text);
	for (int end = 0; end < 2; end++)
		if (nli_endpoint_port(end ? &request.to : &request.from, 0) == NLI_NONE)
			return cli_fail("%s has no cabled port", cli->operands[end]);
	request.is_adaptive = !cli->shortest && nli_routes_adaptively(request.from.fabric, choice);
	request.private_lfts = NLI_NONE;
	if (!cli->shortest && !request.is_adaptive && !nli_summary(request.from.fabric)->tables &&
	    nli_summary(request.from.fabric)->nodes_of_kind[NLI_KIND_SWITCH]) {
		nli_log(&cli->ctx, NLI_LOG_WARNING,
			"the source has no forwarding tables; --shortest gives a shortest path instead");
		if (!cli->json)
			return STATUS_FINDINGS;
	}
	out = report_direction(cli, &request, 0);
	back = report_direction(cli, &request, 1);
	if (request.private_lfts != NLI_NONE)
		nli_log(&cli->ctx, NLI_LOG_WARNING,
			"%s has %s; this follows table 0, and other ports and SLs may use another",
			nli_node_name(request.from.fabric, request.private_lfts),
			nli_counted(nli_attribute_value(request.from.fabric,
							NLI_ATTRIBUTE(PRIVATE_LFTS),
							request.private_lfts),
				    "private table")
				.text);
	if (cli->json && cli_print_json(json_pack("{so so}", "routes", out, "return_routes", back)))
		return STATUS_FAILED;
	return request.status;
}

static enum status run(struct cli *cli)
{
	enum nli_routing_choice choice;
	struct netloc_error err;

	if (nli_routing_choice_parse(cli->routing, &choice, &err) < 0)
		return cli_fail("%s", err.text);
	if (cli->shortest && cli->routing)
		return cli_fail("give --shortest or --routing, not both");
	if (cli->operand_count != (cli->through ? 0 : 2) || (cli->through && cli->shortest))
		return cli_fail(
			"usage: netloc route [--shortest] FROM TO, or netloc route --through SWITCH[:PORT]");
	if (cli->without.count && choice == NLI_BY_TABLES)
		return cli_fail(
			"--without has no tables, since the subnet manager would compute new ones");
	if (cli_open(cli))
		return STATUS_FAILED;
	/* Without tables, all shortest paths tell most of what would be left. */
	if (cli->without.count && !cli->shortest) {
		cli->routing = "adaptive";
		choice = NLI_ADAPTIVELY;
	}
	return cli->through ? route_through(cli) : route_between(cli, choice);
}

const struct command command_route = {
	.name = "route",
	.operands = "FROM TO",
	.summary = "Show the path that packets take, both ways and on each rail",
	.flag_groups = FLAGS_INPUT | FLAGS_ROUTE | FLAGS_ROUTING | FLAGS_WITHOUT | FLAGS_JSON,
	.max_operands = 2,
	.run = run,
	.details =
		"FROM and TO are each a host, HOST:DEVICE, HOST:DEVICE:PORT, a switch, a GUID or lid:N.\n"
		"Each switch is shown as [port in]name[port out]. Routes follow the forwarding tables.\n"
		"Where adaptive routing is known to be on, all its paths are shown, tier by tier.",
	.examples = "  netloc route gpu01 gpu07\n"
		    "  netloc route gpu01:mlx5_0 lid:9 --json\n"
		    "  netloc route --through spine1\n",
};
