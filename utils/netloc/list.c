/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc list */
#include <string.h>

#include "utils/netloc/table.h"

#define NODE_COLUMNS "guid,system_guid,vendor_id,device_id,ports,named_by,description,fabric"

struct listing {
	const char *name;
	const char *known;
	const char *usual;
	/* Add the rows of one node; NULL for the hosts, which span fabrics. */
	int (*add_rows)(json_t *rows, const struct netloc_fabric *fabric, uint32_t node);
};

static int add_adapter(json_t *rows, const struct netloc_fabric *fabric, uint32_t node)
{
	if (nli_node(fabric, node)->kind != NLI_KIND_ADAPTER)
		return 0;
	return json_array_append_new(rows, nli_json_adapter(fabric, node));
}

static int add_switch(json_t *rows, const struct netloc_fabric *fabric, uint32_t node)
{
	return nli_is_switch(fabric, node)
		       ? json_array_append_new(rows, nli_json_switch(fabric, node))
		       : 0;
}

static int add_links(json_t *rows, const struct netloc_fabric *fabric, uint32_t node)
{
	int rc = 0;

	for (unsigned number = 1; number <= nli_node(fabric, node)->last_port && !rc; number++) {
		uint32_t port = nli_node_port(nli_node(fabric, node), number);

		if (nli_is_first_end(fabric, port))
			rc = json_array_append_new(rows, nli_json_link(fabric, port));
	}
	return rc;
}

static int add_ports(json_t *rows, const struct netloc_fabric *fabric, uint32_t node)
{
	int rc = 0;

	for (unsigned number = 0; number <= nli_node(fabric, node)->last_port && !rc; number++) {
		uint32_t port = nli_node_port(nli_node(fabric, node), number);

		if (nli_port(fabric, port)->known)
			rc = json_array_append_new(rows, nli_json_port(fabric, port));
	}
	return rc;
}

static const struct listing listings[] = {
	{ "hosts", "name,adapters,named,gbps,coords,switches,fabrics",
	  "name,adapters,gbps,coords,switches", NULL },
	{ "adapters", "name,host,device,lid,rail,rate,peer.name,peer.port,peer.guid," NODE_COLUMNS,
	  "host,device,guid,lid,rail,rate,peer.name,peer.port", add_adapter },
	{ "switches", "name,lid,tier,cabled,adapters,chassis,table," NODE_COLUMNS,
	  "name,guid,lid,tier,ports,cabled,adapters,description", add_switch },
	{ "links", "a.name,a.port,a.guid,b.name,b.port,b.guid,width,speed,gbps,fabric",
	  "a.name,a.port,b.name,b.port,width,speed,gbps", add_links },
	{ "ports",
	  "name,guid,kind,port,port_guid,lid,lmc,state,physical,mtu,width,speed,gbps,rail,"
	  "peer.name,peer.port,peer.guid,fabric",
	  "name,port,lid,state,width,speed,mtu,peer.name,peer.port", add_ports },
};

static json_t *collect_rows(const struct listing *listing, const struct netloc_snapshot *snapshot)
{
	json_t *rows = listing->add_rows ? json_array() : nli_json_hosts(snapshot);

	for (size_t i = 0; listing->add_rows && i < snapshot->fabrics.count; i++) {
		const struct netloc_fabric *fabric = snapshot->fabrics.items[i];

		for (uint32_t j = 0; j < nli_count(fabric, NLI_SECTION_NODES); j++)
			if (listing->add_rows(rows, fabric,
					      nli_index_at(fabric, NLI_SECTION_NODES_BY_NAME, j)) <
			    0) {
				json_decref(rows);
				return NULL;
			}
	}
	return rows;
}

static enum status print_listing(struct cli *cli, const struct listing *listing)
{
	const char *fabric_column = listing->add_rows ? ",fabric" : ",fabrics";
	char usual[256];

	if (cli_open(cli))
		return STATUS_FAILED;
	snprintf(usual, sizeof(usual), "%s%s", listing->usual,
		 cli->source.snapshot.fabrics.count > 1 ? fabric_column : "");
	return table_print(cli, collect_rows(listing, &cli->source.snapshot), listing->known,
			   usual);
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

static void more_help(void)
{
	puts("Columns:");
	for (size_t i = 0; i < NLI_COUNT(listings); i++)
		printf("  %-9s %s\n", listings[i].name, listings[i].known);
}

const struct command command_list = {
	.name = "list",
	.operands = "hosts|adapters|switches|links|ports",
	.summary = "Print a table of hosts, adapters, switches, links or ports",
	.flag_groups = FLAGS_INPUT | FLAGS_JSON | FLAGS_COLUMNS,
	.min_operands = 1,
	.max_operands = 1,
	.run = run,
	.more_help = more_help,
	.examples = "  netloc list hosts\n"
		    "  netloc list links --columns a.name,b.name,gbps\n",
};
