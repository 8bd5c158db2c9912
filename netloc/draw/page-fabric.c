/* SPDX-License-Identifier: BSD-3-Clause */
/* A fabric's records for the page. They are many, so each is an array and not an object. */
#include <stdlib.h>

#include "netloc/draw/picture.h"
#include "netloc/formats/json/records.h"

/* A table has a character for each LID, in a range that seldom needs escaping. */
#define NO_ROUTE '-'
#define NOT_READ '.'
#define PORT_ZERO '='

static json_t *describe_table(const struct netloc_fabric *fabric, const struct nli_node *node)
{
	char *text = malloc(2 * (size_t)node->table_size + 1), *end = text;
	json_t *table;

	if (!text)
		return NULL;
	for (unsigned lid = 0; lid < node->table_size; lid++) {
		unsigned entry = nli_table_entry(fabric, node, lid);
		unsigned code = entry == NLI_ENTRY_NO_ROUTE   ? NO_ROUTE
				: entry == NLI_ENTRY_NOT_READ ? NOT_READ
							      : PORT_ZERO + entry;

		if (code >= 0x80)
			*end++ = (char)(0xc0 | code >> 6);
		*end++ = (char)(code >= 0x80 ? 0x80 | (code & 0x3f) : code);
	}
	table = json_stringn(text, (size_t)(end - text));
	free(text);
	return table;
}

static json_t *describe_nodes(const struct nli_scene *scene, bool has_tables)
{
	const struct netloc_fabric *fabric = scene->fabric;
	json_t *rows = json_array();

	for (uint32_t i = 0; rows && i < nli_count(fabric, NLI_SECTION_NODES); i++) {
		const struct nli_node *node = nli_node(fabric, i);

		nli_json_push(
			&rows,
			json_pack("[ssssiiio]", nli_enum_name(nli_kind_names, node->kind),
				  nli_node_label(fabric, i).text, nli_guid_hex(node->guid).text,
				  nli_string(fabric, node->description), (int)node->first_port,
				  node->last_port, nli_page_index(scene->of_nodes[i]),
				  has_tables ? describe_table(fabric, node) : json_string("")));
	}
	return rows;
}

/* Its position among the rates, which gain it if it is new. */
static int find_rate(json_t **rates, const struct netloc_fabric *fabric, uint32_t port)
{
	json_t *rate = json_pack("[sf]", nli_cable_rate_name(fabric, port).text,
				 nli_cable_mbps(fabric, port) / 1000.0);
	size_t i = 0;

	while (i < json_array_size(*rates) && !json_equal(json_array_get(*rates, i), rate))
		i++;
	if (i == json_array_size(*rates))
		nli_json_push(rates, json_incref(rate));
	json_decref(rate);
	return (int)i;
}

static json_t *describe_ports(const struct netloc_fabric *fabric,
			      const struct nli_fabric_picture *sheet, json_t **rates)
{
	json_t *rows = json_array();

	for (uint32_t i = 0; rows && i < nli_count(fabric, NLI_SECTION_PORTS); i++) {
		const struct nli_port *port = nli_port(fabric, i);
		bool has_address = !port->number || !nli_is_switch(fabric, port->node);

		/* The shorter format leaves the last arguments unread. */
		nli_json_push(
			&rows,
			json_pack(has_address ? "[iiiIIiiis]" : "[iiiII]",
				  nli_page_index(port->peer), port->state,
				  find_rate(rates, fabric, i),
				  (json_int_t)(sheet->port_routes ? sheet->port_routes[i] : 0),
				  (json_int_t)(sheet->loads ? sheet->loads[i].flows + 0.5 : 0),
				  port->lid, NLI_MAX(nli_port_lmc(port), 0),
				  port->rail == NLI_NO_RAIL ? -1 : port->rail,
				  port->guid ? nli_guid_hex(port->guid).text : ""));
	}
	return rows;
}

static json_t *describe_hosts(const struct netloc_fabric *fabric)
{
	json_t *rows = json_array();

	for (uint32_t host = 0; rows && host < nli_count(fabric, NLI_SECTION_HOSTS); host++) {
		json_t *ports = json_array();

		for (unsigned i = 0; i < nli_host(fabric, host)->port_count; i++)
			nli_json_push(&ports, json_integer(nli_host_port(fabric, host, i)));
		nli_json_push(&rows, json_pack("[sso]", nli_host_name(fabric, host),
					       nli_host_coords(fabric, host).text, ports));
	}
	return rows;
}

/* A port's row ends with the last of its counters that is not zero. */
static json_t *describe_counters(const struct netloc_fabric *fabric)
{
	const struct nli_counters *all = nli_items(fabric, NLI_SECTION_COUNTERS);
	json_t *rows = json_array();

	for (uint32_t i = 0; rows && i < nli_count(fabric, NLI_SECTION_COUNTERS); i++) {
		json_t *row = json_pack("[i]", (int)all[i].port);
		size_t end = NLI_COUNTERS;

		while (end && !all[i].values[end - 1])
			end--;
		for (size_t j = 0; j < end; j++)
			nli_json_push(&row, json_integer((json_int_t)NLI_MIN(all[i].values[j],
									     (uint64_t)INT64_MAX)));
		nli_json_push(&rows, row);
	}
	return rows;
}

json_t *nli_page_fabric(const struct netloc_fabric *fabric, const struct nli_fabric_picture *sheet,
			bool has_tables)
{
	int64_t time = nli_summary(fabric)->time;
	json_t *rates = json_array(), *ports = describe_ports(fabric, sheet, &rates);
	const struct nli_member members[] = {
		{ "name", json_string(nli_fabric_name(fabric)) },
		{ "time", json_string(time ? nli_time_utc(time).text : "") },
		{ "tables", json_string(!nli_summary(fabric)->tables ? "unknown"
					: has_tables		     ? "included"
								     : "left out") },
		{ "hasRoutes", json_boolean(sheet->port_routes) },
		{ "hasLoads", json_boolean(sheet->loads) },
		{ "nodes", describe_nodes(&sheet->scene, has_tables) },
		{ "ports", ports },
		{ "rates", rates },
		{ "hosts", describe_hosts(fabric) },
		{ "counters", describe_counters(fabric) },
	};

	return NLI_JSON_OBJECT(members);
}
