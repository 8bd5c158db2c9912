/* SPDX-License-Identifier: BSD-3-Clause */
/* Linear forwarding tables, read by directed route so that they do not depend on themselves. */
#include <stdlib.h>

#include "netloc/ib/scan.h"

#define BLOCK_SIZE 64
#define BLOCKS_MAX ((NLI_LID_MAX + 1) / BLOCK_SIZE)

struct table {
	const struct nli_seen_node *node;
	unsigned size;
	unsigned lost;
};

struct reading {
	struct nli_scan *scan;
	struct table *tables;
	size_t table_count;
	uint16_t blocks[BLOCKS_MAX]; /* those that hold an assigned LID */
	size_t block_count;
	size_t position; /* among table_count * block_count queries */
};

static void mark_blocks(const struct nli_seen_port *port, bool *needed)
{
	unsigned lid = nli_field(port->info, IB_PORT_LID_F);
	unsigned last = lid + (1U << nli_field(port->info, IB_PORT_LMC_F)) - 1;

	for (; lid && lid <= last && lid <= NLI_LID_MAX; lid++)
		needed[lid / BLOCK_SIZE] = true;
}

static void find_blocks(struct reading *reading)
{
	const struct nli_census *census = &reading->scan->census;
	bool needed[BLOCKS_MAX] = { false };

	for (size_t i = 0; i < census->nodes.count; i++)
		for (unsigned number = 0; number <= census->nodes.items[i]->port_count; number++)
			if (nli_port_has_address(&census->nodes.items[i]->ports[number]))
				mark_blocks(&census->nodes.items[i]->ports[number], needed);
	for (unsigned block = 0; block < BLOCKS_MAX; block++)
		if (needed[block])
			reading->blocks[reading->block_count++] = (uint16_t)block;
}

static void add_table(struct reading *reading, const struct nli_seen_node *node)
{
	/* LinearFDBTop is the last LID in use, not their count. */
	unsigned size =
		NLI_MIN(nli_field(node->switch_info, IB_SW_LINEAR_FDB_TOP_F), NLI_LID_MAX) + 1;

	if (!node->has_switch_info) {
		nli_builder_gap(reading->scan->builder, node->guid, NLI_NONE,
				"%s did not tell the size of its table",
				nli_seen_label(node, NLI_NONE).text);
		return;
	}
	nli_builder_table(reading->scan->builder, node->guid, size);
	reading->tables[reading->table_count++] = (struct table){ .node = node, .size = size };
}

/* Block by block across all switches, so that successive MADs go to different ones. */
static bool next_block(void *arg, struct nli_query *query)
{
	struct reading *reading = arg;
	size_t total = reading->table_count * reading->block_count;

	while (reading->position < total) {
		struct table *table = &reading->tables[reading->position % reading->table_count];
		unsigned block = reading->blocks[reading->position++ / reading->table_count];

		if (block * BLOCK_SIZE >= table->size)
			continue;
		nli_scan_progress(reading->scan, "reading %zu tables, %zu%%", reading->table_count,
				  100 * reading->position / total);
		*query = (struct nli_query){ nli_route_via(table->node->via), IB_ATTR_LINEARFORWTBL,
					     block, table };
		return true;
	}
	return false;
}

static void hear_block(void *arg, const struct nli_query *query, enum nli_outcome outcome,
		       const uint8_t *ports)
{
	const struct reading *reading = arg;
	struct table *table = query->subject;
	unsigned first = query->modifier * BLOCK_SIZE;

	if (outcome == NLI_ANSWERED)
		nli_builder_entries(reading->scan->builder, table->node->guid, first, ports,
				    NLI_MIN(BLOCK_SIZE, table->size - first));
	else
		table->lost++;
}

int nli_scan_tables(struct nli_scan *scan, struct netloc_error *err)
{
	struct reading reading = { .scan = scan,
				   .tables = NLI_NEW(struct table, scan->census.nodes.count) };
	int rc;

	if (!reading.tables)
		return nli_fail_memory(err);
	find_blocks(&reading);
	for (size_t i = 0; i < scan->census.nodes.count && reading.block_count; i++)
		if (scan->census.nodes.items[i]->kind == NLI_KIND_SWITCH)
			add_table(&reading, scan->census.nodes.items[i]);
	rc = nli_window_run(&scan->window, &(struct nli_asker){ next_block, hear_block, &reading },
			    err);
	for (size_t i = 0; i < reading.table_count; i++)
		if (reading.tables[i].lost)
			nli_builder_gap(scan->builder, reading.tables[i].node->guid, NLI_NONE,
					"%s did not send its whole table",
					nli_seen_label(reading.tables[i].node, NLI_NONE).text);
	free(reading.tables);
	return rc;
}
