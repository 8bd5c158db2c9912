/* SPDX-License-Identifier: BSD-3-Clause */
/* Linear forwarding tables, read by directed route so that they do not depend on themselves. */
#include <stdlib.h>
#include <string.h>

#include "netloc/ib/scan.h"

#define BLOCK_SIZE 64
#define BLOCKS_MAX ((NLI_LID_MAX + 1) / BLOCK_SIZE)
/* A switch is given up after this many rounds in which it sent no block. */
#define FRUITLESS_MAX 3

struct table {
	struct nli_seen_node *node;
	uint8_t *ports;
	unsigned size;
	unsigned first_block; /* the first that was read, if any was */
	unsigned read_count;
	unsigned fruitless;
	bool is_resting; /* it has lost a block in this round, and so will lose more */
	bool has_changed;
	bool is_read[BLOCKS_MAX];
};

struct reading {
	struct nli_scan *scan;
	NLI_ARRAY(struct table) tables;
	uint16_t blocks[BLOCKS_MAX]; /* those that hold an assigned LID */
	size_t block_count;
	size_t position;
	unsigned lost;
};

static void find_blocks(struct reading *reading)
{
	const struct nli_scan_results *results = &reading->scan->results;
	bool needed[BLOCKS_MAX] = { false };

	for (size_t i = 0; i < results->nodes.count; i++)
		for (unsigned number = 0; number <= results->nodes.items[i]->port_count; number++) {
			struct nli_lids lids =
				nli_port_lids(&results->nodes.items[i]->ports[number]);

			for (unsigned lid = lids.first; lid < lids.end; lid++)
				needed[lid / BLOCK_SIZE] = true;
		}
	reading->block_count = 0;
	for (unsigned block = 0; block < BLOCKS_MAX; block++)
		if (needed[block])
			reading->blocks[reading->block_count++] = (uint16_t)block;
}

/* Between rounds, the walk may have learnt of more switches and LIDs. */
static bool prepare_round(struct reading *reading)
{
	const struct nli_scan_results *results = &reading->scan->results;

	find_blocks(reading);
	for (size_t i = 0; i < results->nodes.count && reading->block_count; i++) {
		struct nli_seen_node *node = results->nodes.items[i];
		/* LinearFDBTop is the last LID in use, not their count. */
		unsigned top =
			NLI_MIN(nli_field(node->switch_info, IB_SW_LINEAR_FDB_TOP_F), NLI_LID_MAX);
		struct table *table;

		if (node->kind != NLI_KIND_SWITCH || !node->has_switch_info || node->has_table)
			continue;
		table = NLI_APPEND(&reading->tables);
		if (!table || !(table->ports = malloc(top + BLOCK_SIZE)))
			return false;
		table->node = node;
		table->size = top + 1;
		node->has_table = true;
	}
	for (size_t i = 0; i < reading->tables.count; i++) {
		struct table *table = &reading->tables.items[i];

		table->is_resting = table->fruitless++ >= FRUITLESS_MAX ||
				    !nli_is_reachable(results, table->node);
	}
	reading->position = reading->lost = 0;
	return true;
}

static struct nli_query ask_for(struct table *table, unsigned block)
{
	return (struct nli_query){ nli_route_via(table->node->via), IB_ATTR_LINEARFORWTBL, block,
				   table };
}

/*
 * Across all switches before the next block, so that successive MADs go to different ones. Each
 * switch starts at another block, so that the first blocks together are a sample of all LIDs.
 */
static bool next_block(void *arg, struct nli_query *query)
{
	struct reading *reading = arg;
	size_t count = reading->tables.count, total = count * reading->block_count;

	while (reading->position < total) {
		size_t index = reading->position % count, turn = reading->position++ / count;
		unsigned block = reading->blocks[(index + turn) % reading->block_count];
		struct table *table = &reading->tables.items[index];

		if (block * BLOCK_SIZE >= table->size || table->is_read[block] || table->is_resting)
			continue;
		nli_scan_progress(reading->scan, "reading %zu tables, %zu%%", count,
				  100 * reading->position / total);
		*query = ask_for(table, block);
		return true;
	}
	return false;
}

static void hear_block(void *arg, const struct nli_query *query, enum nli_outcome outcome,
		       const uint8_t *ports)
{
	struct table *table = query->subject;

	if (outcome != NLI_ANSWERED) {
		((struct reading *)arg)->lost++;
		table->is_resting = true;
		return;
	}
	memcpy(table->ports + query->modifier * BLOCK_SIZE, ports, BLOCK_SIZE);
	table->is_read[query->modifier] = true;
	table->fruitless = 0;
	if (!table->read_count++)
		table->first_block = query->modifier;
}

static unsigned block_length(const struct table *table, unsigned block)
{
	return NLI_MIN(BLOCK_SIZE, table->size - block * BLOCK_SIZE);
}

/* Reading is not atomic: ask each switch again for its first block, to catch a rerouting. */
static bool next_sample(void *arg, struct nli_query *query)
{
	struct reading *reading = arg;

	while (reading->position < reading->tables.count) {
		struct table *table = &reading->tables.items[reading->position++];

		if (!table->read_count || !nli_is_reachable(&reading->scan->results, table->node))
			continue;
		*query = ask_for(table, table->first_block);
		return true;
	}
	return false;
}

static void hear_sample(void *arg, const struct nli_query *query, enum nli_outcome outcome,
			const uint8_t *ports)
{
	struct table *table = query->subject;

	(void)arg;
	table->has_changed =
		outcome == NLI_ANSWERED && memcmp(table->ports + query->modifier * BLOCK_SIZE,
						  ports, block_length(table, query->modifier)) != 0;
}

static void report_table(const struct reading *reading, const struct table *table)
{
	struct nli_builder *builder = reading->scan->builder;
	uint64_t guid = table->node->guid;
	bool is_whole = true;

	for (size_t i = 0; i < reading->block_count; i++)
		is_whole &= table->is_read[reading->blocks[i]] ||
			    reading->blocks[i] * BLOCK_SIZE >= table->size;
	if (is_whole || table->read_count)
		nli_builder_add_table(builder, guid, table->size);
	for (unsigned first = 0, end; first < BLOCKS_MAX; first = end + 1) {
		for (end = first; end < BLOCKS_MAX && table->is_read[end];)
			end++;
		if (end > first)
			nli_builder_add_entries(builder, guid, first * BLOCK_SIZE,
						table->ports + first * BLOCK_SIZE,
						NLI_MIN(end * BLOCK_SIZE, table->size) -
							first * BLOCK_SIZE);
	}
	if (!is_whole)
		nli_builder_add_gap(builder, guid, NLI_NONE,
				    "%s did not send its whole forwarding table",
				    nli_seen_label(table->node, NLI_NONE).text);
	if (table->has_changed)
		nli_builder_add_gap(
			builder, guid, NLI_NONE,
			"the subnet manager rerouted during the scan: the table of %s changed",
			nli_seen_label(table->node, NLI_NONE).text);
}

static int read_all(struct reading *reading, struct netloc_error *err)
{
	struct nli_scan *scan = reading->scan;
	int rc;

	do {
		if (!prepare_round(reading))
			return nli_fail_memory(err);
		rc = nli_window_run(&scan->window,
				    &(struct nli_asker){ next_block, hear_block, reading }, err);
		if (!rc && reading->lost)
			rc = nli_scan_reroute(scan, err);
		if (!rc && reading->lost)
			rc = nli_scan_walk(scan, err);
	} while (!rc && reading->lost);
	reading->position = 0;
	return rc < 0 ? rc
		      : nli_window_run(&scan->window,
				       &(struct nli_asker){ next_sample, hear_sample, reading },
				       err);
}

int nli_scan_tables(struct nli_scan *scan, struct netloc_error *err)
{
	struct reading reading = { .scan = scan };
	int rc = read_all(&reading, err);

	for (size_t i = 0; i < reading.tables.count; i++) {
		if (!rc)
			report_table(&reading, &reading.tables.items[i]);
		free(reading.tables.items[i].ports);
	}
	free(reading.tables.items);
	return rc;
}
