/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc route */
#include "netloc/model/main-fabric.h"
#include "netloc/query/distance.h"
#include "netloc/query/endpoint.h"
#include "netloc/util/log.h"
#include "utils/netloc/route-report.h"

struct journey {
	struct nli_endpoint from, to;
	bool is_shortest;
	bool as_json;
	json_t *routes;
	enum status status;
};

static void report(struct journey *journey, uint32_t from, uint32_t to)
{
	struct trip trip = { journey->from.fabric, from, to, .is_shortest = journey->is_shortest };

	if (!trip.is_shortest) {
		nli_route_walk(trip.fabric, from, to,
			       journey->to.lid ? journey->to.lid : nli_port(trip.fabric, to)->lid,
			       &trip.route);
	} else if (nli_route_shortest(trip.fabric, from, to, &trip.route) < 0) {
		journey->status = cli_fail("out of memory");
		return;
	}
	if (trip.route.status != NETLOC_ROUTE_OK && !journey->status)
		journey->status = STATUS_FINDINGS;
	if (journey->as_json)
		nli_json_push(&journey->routes, trip_describe(&trip));
	else
		trip_print(&trip);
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

static uint64_t rank(const struct journey *journey)
{
	return nli_host_rank(journey->from.fabric, journey->from.host);
}

/* Of the fabrics that hold both ends, take the first end's main one. */
static int plan(const struct netloc_snapshot *snapshot, char *const names[2], struct journey *best,
		struct netloc_error *err)
{
	bool found[2] = { false, false };

	for (size_t i = 0; i < snapshot->fabrics.count; i++) {
		struct journey here = { 0 };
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
		if (!best->from.fabric || rank(&here) > rank(best))
			*best = here;
	}
	if (!found[0] || !found[1])
		return nli_endpoint_fail_unknown(snapshot, names[found[0]], err);
	if (!best->from.fabric)
		return nli_fail(err, -ENETUNREACH, "%s and %s share no fabric", names[0], names[1]);
	return 0;
}

/* Report one direction, and turn the journey round. Returns its routes, if they are for JSON. */
static json_t *travel(const struct cli *cli, struct journey *journey, int start)
{
	struct nli_endpoint from = journey->from;

	journey->as_json = cli->json;
	journey->routes = cli->json ? json_array() : NULL;
	if (!cli->json)
		printf("%s to %s%s%s%s:\n", cli->operands[start], cli->operands[!start],
		       cli->source.snapshot.fabrics.count > 1 ? " on " : "",
		       cli->source.snapshot.fabrics.count > 1 ? nli_fabric_name(from.fabric) : "",
		       journey->is_shortest ? ", by a shortest path and not by the tables" : "");
	report_rails(journey);
	journey->from = journey->to;
	journey->to = from;
	return journey->routes;
}

static enum status route_between(const struct cli *cli)
{
	struct journey journey = { 0 };
	struct netloc_error err;
	json_t *out, *back;

	if (plan(&cli->source.snapshot, cli->operands, &journey, &err) < 0 || !journey.from.fabric)
		return cli_fail("%s", err.text);
	for (int end = 0; end < 2; end++)
		if (nli_endpoint_port(end ? &journey.to : &journey.from, 0) == NLI_NONE)
			return cli_fail("%s has no cabled port", cli->operands[end]);
	journey.is_shortest = cli->shortest;
	if (!cli->shortest && !nli_summary(journey.from.fabric)->tables &&
	    nli_summary(journey.from.fabric)->nodes_of_kind[NLI_KIND_SWITCH]) {
		nli_log(&cli->ctx, NLI_LOG_WARNING,
			"the source has no forwarding tables; --shortest gives a shortest path instead");
		if (!cli->json)
			return STATUS_FINDINGS;
	}
	out = travel(cli, &journey, 0);
	back = travel(cli, &journey, 1);
	if (cli->json && cli_print_json(json_pack("{so so}", "routes", out, "return_routes", back)))
		return STATUS_FAILED;
	return journey.status;
}

static enum status run(struct cli *cli)
{
	if (cli->operand_count != (cli->through ? 0 : 2) || (cli->through && cli->shortest))
		return cli_fail(
			"usage: netloc route [--shortest] FROM TO, or netloc route --through SWITCH[:PORT]");
	if (cli_open(cli))
		return STATUS_FAILED;
	return cli->through ? route_through(cli) : route_between(cli);
}

static void more_help(void)
{
	puts("FROM and TO are each a host, HOST:DEVICE, HOST:DEVICE:PORT, a switch, a GUID or lid:N.\n"
	     "Each switch is shown as [port in]name[port out]. Routes follow the forwarding tables;\n"
	     "with adaptive routing, packets may take other paths.");
}

const struct command command_route = {
	.name = "route",
	.operands = "FROM TO",
	.summary = "Show the path that packets take, both ways and on each rail",
	.flag_groups = FLAGS_INPUT | FLAGS_ROUTE | FLAGS_JSON,
	.max_operands = 2,
	.run = run,
	.more_help = more_help,
	.examples = "  netloc route gpu01 gpu07\n"
		    "  netloc route gpu01:mlx5_0 lid:9 --json\n"
		    "  netloc route --through spine1\n",
};
