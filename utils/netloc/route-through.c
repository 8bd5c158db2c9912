/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/netloc/cli.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/formats/json/records.h"
#include "netloc/model/route.h"
#include "netloc/query/endpoint.h"
#include "netloc/query/routes-through.h"

static int find_place(const struct netloc_snapshot *snapshot, const char *name,
		      struct nli_endpoint *found, struct netloc_error *err)
{
	*found = (struct nli_endpoint){ 0 };
	NLI_EACH(fabric, &snapshot->fabrics) {
		struct nli_endpoint here;
		int rc = nli_place_find(*fabric, name, &here, err);

		if (rc == -ENOENT)
			continue;
		if (rc < 0)
			return rc;
		if (!nli_is_switch(here.fabric, here.node))
			return nli_fail(err, -EINVAL, "--through takes a switch, which %s is not",
					name);
		if (found->fabric)
			return nli_fail(
				err, -EINVAL, "both %s and %s have %s; choose with --fabric",
				nli_fabric_name(found->fabric), nli_fabric_name(here.fabric), name);
		*found = here;
		if (!nli_port(here.fabric, here.port)->number)
			found->port = NLI_NONE;
	}
	return found->fabric ? 0 : nli_endpoint_fail_unknown(snapshot, name, err);
}

static json_t *list_hosts(const struct nli_hostset *set, const struct nli_hostset *more)
{
	json_t *names = json_array();

	NLI_EACH_HOST(set->fabric, host)
		if (nli_hostset_has(set, host) || nli_hostset_has(more, host))
			nli_json_push(&names, json_string(nli_host_name(set->fabric, host)));
	return names;
}

static enum status print_json(const struct nli_endpoint *place,
			      const struct nli_routes_through *through)
{
	const struct nli_member members[] = {
		{ "fabric", json_string(nli_fabric_name(place->fabric)) },
		{ "at", nli_json_node_end(place->fabric, place->node,
					  nli_port(place->fabric, place->port)->number) },
		{ "routing", json_string(nli_routing_name(place->fabric, through->is_adaptive)) },
		{ "route_count", json_integer((json_int_t)through->routes) },
		{ "unknown_route_count", json_integer((json_int_t)through->unknown) },
		{ "hosts", list_hosts(&through->senders, &through->receivers) },
		{ "senders", list_hosts(&through->senders, &through->senders) },
		{ "receivers", list_hosts(&through->receivers, &through->receivers) },
	};

	return cli_print_json(NLI_JSON_OBJECT(members));
}

static int print_hosts(const char *word, const struct nli_hostset *set)
{
	char *text = nli_hostset_text(set);

	if (!text)
		return -ENOMEM;
	if (*text)
		printf("  %-4s %s: %s\n", word, nli_counted(nli_hostset_count(set), "host").text,
		       text);
	free(text);
	return 0;
}

static enum status print_text(const struct nli_endpoint *place,
			      const struct nli_routes_through *through)
{
	const struct netloc_fabric *fabric = place->fabric;
	uint32_t peer = nli_port(fabric, place->port)->peer;

	if (peer != NLI_NONE)
		printf("The cable between %s and %s", nli_port_label(fabric, place->port).text,
		       nli_port_label(fabric, peer).text);
	else if (place->port != NLI_NONE)
		fputs(nli_port_label(fabric, place->port).text, stdout);
	else
		fputs(nli_node_name(fabric, place->node), stdout);
	if (through->is_adaptive)
		printf(" may be on %s, by adaptive routing over %s\n",
		       nli_counted(through->routes, "route").text, nli_adaptive_basis(fabric));
	else
		printf(" is on %s\n", nli_counted(through->routes, "route").text);
	if (print_hosts("from", &through->senders) < 0 ||
	    print_hosts("to", &through->receivers) < 0)
		return cli_fail("out of memory");
	if (through->unknown)
		printf("  and perhaps on %" PRIu64 " more, whose tables the source lacks\n",
		       through->unknown);
	return STATUS_OK;
}

enum status route_through(struct cli *cli)
{
	struct nli_routes_through through;
	struct nli_endpoint place;
	enum nli_routing_choice choice;
	struct netloc_error err;
	enum status status;

	if (nli_routing_choice_parse(cli->routing, &choice, &err) < 0 ||
	    find_place(&cli->source.snapshot, cli->through, &place, &err) < 0 || !place.fabric)
		return cli_fail("%s", err.text);
	through = (struct nli_routes_through){ .is_adaptive = nli_routes_adaptively(place.fabric,
										    choice) };
	if (!nli_summary(place.fabric)->tables && !through.is_adaptive)
		return cli_fail(
			"the source has no forwarding tables, so it has no routes to count");
	if (nli_routes_through_find(&through, place.fabric, place.node, place.port) < 0)
		status = cli_fail("out of memory");
	else
		status = cli->json ? print_json(&place, &through) : print_text(&place, &through);
	nli_routes_through_release(&through);
	return status;
}
