/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc list */
#include <string.h>

#include "netloc/model/attributes.h"
#include "utils/netloc/table.h"

struct listing {
	const char *name;
	const char *columns; /* "*" stands for the attributes of a node or a port */
	const char *usual;
	/* Add the rows of one node; NULL if `list_rows` makes them all. */
	void (*add_rows)(struct table *table, const struct netloc_fabric *fabric, uint32_t node);
	enum nli_owner owner; /* of those attributes */
	enum status (*list_rows)(const struct cli *cli, json_t **rowsp);
};

static enum status list_hosts(const struct cli *cli, json_t **rowsp)
{
	*rowsp = nli_json_hosts(&cli->source.snapshot);
	return STATUS_OK;
}

static void add_adapter(struct table *table, const struct netloc_fabric *fabric, uint32_t node)
{
	if (nli_node(fabric, node)->kind == NLI_KIND_ADAPTER)
		table_add(table, nli_json_adapter(fabric, node));
}

static void add_switch(struct table *table, const struct netloc_fabric *fabric, uint32_t node)
{
	if (nli_is_switch(fabric, node))
		table_add(table, nli_json_switch(fabric, node));
}

static void add_links(struct table *table, const struct netloc_fabric *fabric, uint32_t node)
{
	NLI_EACH_PORT(fabric, node, port)
		if (nli_is_first_end(fabric, port))
			table_add(table, nli_json_link(fabric, port));
}

static void add_ports(struct table *table, const struct netloc_fabric *fabric, uint32_t node)
{
	for (unsigned number = 0; number <= nli_node(fabric, node)->last_port; number++) {
		uint32_t port = nli_node_port(nli_node(fabric, node), number);

		if (nli_port(fabric, port)->known)
			table_add(table, nli_json_port(fabric, port));
	}
}

#define NODE_COLUMNS "guid,*ports,named_by,description,fabric"

static const struct listing listings[] = {
	{ "hosts", "name,adapters,named,gbps,coords,switches,fabrics",
	  "name,adapters,gbps,coords,switches", .list_rows = list_hosts },
	{ "adapters", "name,host,device,lid,rail,rate,peer.name,peer.port,peer.guid," NODE_COLUMNS,
	  "host,device,guid,lid,rail,rate,peer.name,peer.port,?chip_model,?firmware,?psid",
	  .add_rows = add_adapter, NLI_OF_NODE },
	{ "switches", "name,lid,tier,cabled,adapters,chassis,table,chips," NODE_COLUMNS,
	  "name,guid,lid,tier,ports,cabled,adapters,?chip_model,?firmware,?psid,description",
	  .add_rows = add_switch, NLI_OF_NODE },
	{ "links", "a.name,a.port,a.guid,b.name,b.port,b.guid,width,speed,gbps,planes,fabric",
	  "a.name,a.port,b.name,b.port,width,speed,gbps", .add_rows = add_links },
	{ "ports", "name,guid,kind,port,*gbps,rail,peer.name,peer.port,peer.guid,fabric",
	  "name,port,lid,state,width,speed,mtu,peer.name,peer.port", .add_rows = add_ports,
	  NLI_OF_PORT },
	{ "managers", "name,port,guid,port_guid,lid,sm_state,sm_priority,fabric",
	  "name,port,port_guid,lid,sm_state,sm_priority", .list_rows = list_managers },
	{ "partitions", "pkey,full,limited,switches,full_hostlist,limited_hostlist,members,fabric",
	  "pkey,full,limited,switches,full_hostlist,limited_hostlist",
	  .list_rows = list_partitions },
};

static struct nli_path known_columns(const struct listing *listing)
{
	const char *star = strchrnul(listing->columns, '*');
	struct nli_path known = nli_path("%.*s", (int)(star - listing->columns), listing->columns);

	if (!*star)
		return known;
	NLI_EACH_ATTRIBUTE(listing->owner, def)
		known = nli_path("%s%s,", known.text, def->name);
	return nli_path("%s%s", known.text, star + 1);
}

static struct nli_path usual_columns(const struct cli *cli, const struct listing *listing)
{
	if (cli->source.snapshot.fabrics.count < 2)
		return nli_path("%s", listing->usual);
	return nli_path("%s,%s", listing->usual,
			listing->list_rows == list_hosts ? "fabrics" : "fabric");
}

static enum status print_listing(struct cli *cli, const struct listing *listing)
{
	struct table *table;
	json_t *rows = NULL;

	cli->open_options.scan.pkeys = listing->list_rows == list_partitions;
	if (cli_open(cli) || (listing->list_rows && listing->list_rows(cli, &rows)))
		return STATUS_FAILED;
	if (listing->list_rows)
		return table_print(cli, rows, known_columns(listing).text,
				   usual_columns(cli, listing).text);
	table = table_begin(cli, known_columns(listing).text, usual_columns(cli, listing).text);
	if (!table)
		return STATUS_FAILED;
	NLI_EACH_FABRIC(&cli->source.snapshot, fabric)
		for (uint32_t nth = 0; nth < nli_node_count(fabric); nth++)
			listing->add_rows(table, fabric, nli_node_by_name(fabric, nth));
	return table_end(table);
}

static enum status run(struct cli *cli)
{
	struct netloc_error names = { "" };

	for (size_t i = 0; i < NLI_COUNT(listings); i++) {
		if (!strcmp(cli->operands[0], listings[i].name))
			return print_listing(cli, &listings[i]);
		nli_error_list(&names, listings[i].name);
	}
	return cli_fail("there is no list '%s'; choose from %s", cli->operands[0], names.text);
}

static void print_details(void)
{
	puts("Columns:");
	for (size_t i = 0; i < NLI_COUNT(listings); i++)
		printf("  %-10s %s\n", listings[i].name, known_columns(&listings[i]).text);
}

const struct command command_list = {
	.name = "list",
	.operands = "hosts|adapters|switches|links|ports|managers|partitions",
	.summary =
		"Print a table of hosts, adapters, switches, links, ports, subnet managers or partitions",
	.flag_groups = FLAGS_INPUT | FLAGS_INVENTORY | FLAGS_JSON | FLAGS_COLUMNS,
	.min_operands = 1,
	.max_operands = 1,
	.run = run,
	.print_details = print_details,
	.examples = "  netloc list hosts\n"
		    "  netloc list links --columns a.name,b.name,gbps\n"
		    "  netloc list adapters --csv --columns name,chip_model,firmware,psid\n"
		    "  netloc list managers\n",
};
