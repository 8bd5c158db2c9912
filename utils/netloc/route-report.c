/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/netloc/route-report.h"

#include "utils/netloc/colour.h"

/* Among cables of one rate, none stands out. */
static bool is_bottleneck(const struct trip *trip, unsigned nth)
{
	const struct nli_route *route = &trip->route;
	uint32_t mbps = nli_cable_mbps(trip->fabric, route->cables[nth]);
	bool has_faster = false;

	if (!mbps || mbps > nli_cable_mbps(trip->fabric,
					   route->cables[nli_route_slowest(trip->fabric, route)]))
		return false;
	for (unsigned i = 0; i < route->cable_count; i++)
		has_faster |= nli_cable_mbps(trip->fabric, route->cables[i]) > mbps;
	return has_faster;
}

static uint32_t slowest_mbps(const struct trip *trip)
{
	int slowest = nli_route_slowest(trip->fabric, &trip->route);

	return slowest < 0 || trip->route.status != NETLOC_ROUTE_OK
		       ? 0
		       : nli_cable_mbps(trip->fabric, trip->route.cables[slowest]);
}

static uint32_t last_node(const struct trip *trip)
{
	return nli_port(trip->fabric, trip->route.last_port)->node;
}

/* A switch's port that failed to send, or else 0; of another node, the one that was reached. */
static unsigned last_number(const struct trip *trip)
{
	const struct nli_route *route = &trip->route;

	if (!nli_is_switch(trip->fabric, last_node(trip)))
		return nli_port(trip->fabric, route->last_port)->number;
	return route->status == NETLOC_ROUTE_LINK_DOWN ? route->hops[route->hop_count - 1].out_port
						       : 0;
}

/* A table may name a port that its switch does not have. */
static struct nli_label last_place(const struct trip *trip)
{
	struct nli_label label = nli_node_label(trip->fabric, last_node(trip));

	if (!nli_is_switch(trip->fabric, last_node(trip)))
		return nli_port_label(trip->fabric, trip->route.last_port);
	if (last_number(trip))
		snprintf(label.text, sizeof(label.text), "%s:%u",
			 nli_node_name(trip->fabric, last_node(trip)), last_number(trip));
	return label;
}

static const char *reason(const struct trip *trip)
{
	if (trip->is_shortest && trip->route.status != NETLOC_ROUTE_OK)
		return "no cables lead there";
	return nli_route_reasons[trip->route.status];
}

static void print_cable(const struct trip *trip, unsigned nth)
{
	const struct netloc_fabric *fabric = trip->fabric;
	const struct nli_port *near = nli_port(fabric, trip->route.cables[nth]),
			      *far = nli_port(fabric, near->peer);
	struct nli_word rate = nli_cable_rate_name(fabric, trip->route.cables[nth]);

	if (nli_is_switch(fabric, near->node))
		printf("[%u]", near->number);
	if (is_bottleneck(trip, nth))
		printf(" %s=%s, slowest=>%s ", colour_code(COLOUR_YELLOW), rate.text,
		       colour_code(COLOUR_NONE));
	else
		printf(*rate.text ? " -%s-> " : " -%s> ", rate.text);
	if (nli_is_switch(fabric, far->node))
		printf("[%u]%s", far->number, nli_node_name(fabric, far->node));
	else
		fputs(nli_port_label(fabric, near->peer).text, stdout);
}

void trip_print(const struct trip *trip)
{
	unsigned rail = nli_port(trip->fabric, trip->from)->rail;

	fputs("  ", stdout);
	if (rail != NLI_NO_RAIL)
		printf("rail %u: ", rail);
	fputs(nli_port_label(trip->fabric, trip->from).text, stdout);
	for (unsigned i = 0; i < trip->route.cable_count; i++)
		print_cable(trip, i);
	if (slowest_mbps(trip))
		printf(" (%.4g Gb/s)", slowest_mbps(trip) / 1000.0);
	if (trip->route.status != NETLOC_ROUTE_OK)
		printf("\n    %sdoes not reach %s%s: it ends at %s, where %s",
		       colour_code(COLOUR_RED), nli_port_label(trip->fabric, trip->to).text,
		       colour_code(COLOUR_NONE), last_place(trip).text, reason(trip));
	putchar('\n');
}

/* 0 where the packet starts. */
static unsigned in_port(const struct trip *trip, unsigned hop)
{
	unsigned cables_before = hop + (nli_port(trip->fabric, trip->from)->number > 0);

	if (!cables_before)
		return 0;
	return nli_port(trip->fabric,
			nli_port(trip->fabric, trip->route.cables[cables_before - 1])->peer)
		->number;
}

static json_t *describe_hop(const struct trip *trip, unsigned nth)
{
	const struct netloc_fabric *fabric = trip->fabric;
	const struct nli_hop *hop = &trip->route.hops[nth];
	const struct nli_member members[] = {
		{ "guid", nli_json_guid(nli_node(fabric, hop->node)->guid) },
		{ "name", json_string(nli_node_name(fabric, hop->node)) },
		{ "in_port", json_integer(in_port(trip, nth)) },
		{ "out_port",
		  hop->out_port <= NLI_PORT_MAX ? json_integer(hop->out_port) : json_null() },
	};

	return NLI_JSON_OBJECT(members);
}

static json_t *describe_cable(const struct trip *trip, unsigned nth)
{
	uint32_t port = trip->route.cables[nth];
	const struct nli_member members[] = {
		{ "from", nli_json_end(trip->fabric, port) },
		{ "to", nli_json_end(trip->fabric, nli_port(trip->fabric, port)->peer) },
		{ "rate", nli_json_text(nli_cable_rate_name(trip->fabric, port).text) },
		{ "gbps", nli_json_gbps(nli_cable_mbps(trip->fabric, port)) },
		{ "slowest", json_boolean(is_bottleneck(trip, nth)) },
	};

	return NLI_JSON_OBJECT(members);
}

json_t *trip_describe(const struct trip *trip)
{
	const struct nli_route *route = &trip->route;
	bool arrives = route->status == NETLOC_ROUTE_OK;
	json_t *hops = json_array(), *cables = json_array();

	for (unsigned i = 0; i < route->hop_count; i++)
		nli_json_push(&hops, describe_hop(trip, i));
	for (unsigned i = 0; i < route->cable_count; i++)
		nli_json_push(&cables, describe_cable(trip, i));

	const struct nli_member members[] = {
		{ "status", json_string(trip->is_shortest && arrives
						? "shortest-path"
						: nli_route_status_names[route->status]) },
		{ "fabric", json_string(nli_fabric_name(trip->fabric)) },
		{ "rail", nli_json_number(nli_port(trip->fabric, trip->from)->rail, NLI_NO_RAIL) },
		{ "from", nli_json_end(trip->fabric, trip->from) },
		{ "to", nli_json_end(trip->fabric, trip->to) },
		{ "gbps", nli_json_gbps(slowest_mbps(trip)) },
		{ "ends_at",
		  arrives ? json_null()
			  : nli_json_node_end(trip->fabric, last_node(trip), last_number(trip)) },
		{ "reason", nli_json_text(reason(trip)) },
		{ "hops", hops },
		{ "cables", cables },
	};

	return NLI_JSON_OBJECT(members);
}
