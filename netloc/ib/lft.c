/* SPDX-License-Identifier: BSD-3-Clause */
/* LFTs (linear forwarding tables), read by DR SMPs so that they do not depend on themselves. */
#include <stdlib.h>
#include <string.h>

#include "netloc/ib/scan.h"

#define BLOCK_SIZE 64
#define BLOCKS_MAX ((NLI_LID_MAX + 1) / BLOCK_SIZE)
/* A switch is given up after this many rounds in which it sent no block. */
#define EMPTY_ROUNDS_MAX 3

struct table {
	struct nli_seen_node *node;
	uint8_t *ports;
	unsigned size;
	unsigned first_block; /* the first that was read, if any was */
	unsigned read_count;
	unsigned empty_rounds;
	bool is_skipped; /* it has lost a block in this round, and so will lose more */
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
	bool needed[BLOCKS_MAX] = { false };

	NLI_EACH(node, &reading->scan->nodes)
		for (unsigned number = 0; number <= (*node)->port_count; number++) {
			struct nli_lids lids = nli_port_lids(&(*node)->ports[number]);

			for (unsigned lid = lids.first; lid < lids.end; lid++)
				needed[lid / BLOCK_SIZE] = true;
		}
	reading->block_count = 0;
	for (unsigned block = 0; block < BLOCKS_MAX; block++)
		if (needed[block])
			reading->blocks[reading->block_count++] = (uint16_t)block;
}

/* Between rounds, the walk may have learnt of more switches and LIDs. */
static int prepare_round(struct reading *reading)
{
	const struct nli_scan *scan = reading->scan;

	find_blocks(reading);
	for (size_t i = 0; i < scan->nodes.count && reading->block_count; i++) {
		struct nli_seen_node *node = scan->nodes.items[i];
		/* LinearFDBTop is the last LID in use, not their count. */
		unsigned top =
			NLI_MIN(nli_field(node->switch_info, IB_SW_LINEAR_FDB_TOP_F), NLI_LID_MAX);
		struct table *table;

		if (node->kind != NLI_KIND_SWITCH || !node->has_switch_info || node->has_table)
			continue;
		table = NLI_APPEND(&reading->tables);
		if (table)
			*table = (struct table){ node, .ports = malloc(top + 1), .size = top + 1 };
		if (!table || !table->ports)
			return nli_fail_memory(scan->err);
		node->has_table = true;
	}
	NLI_EACH(table, &reading->tables)
		table->is_skipped = table->empty_rounds++ >= EMPTY_ROUNDS_MAX ||
				    !nli_is_reachable(scan, table->node);
	reading->position = reading->lost = 0;
	return 0;
}

/*
 * Across all switches before the next block, so that successive MADs go to different ones. Each
 * switch starts at another block, so that the first blocks together are a sample of all LIDs.
 */
static bool next_block(void *arg, struct nli_mad *mad)
{
	struct reading *reading = arg;
	size_t count = reading->tables.count, total = count * reading->block_count;

	while (reading->position < total) {
		size_t index = reading->position % count, turn = reading->position++ / count;
		unsigned block = reading->blocks[(index + turn) % reading->block_count];
		struct table *table = &reading->tables.items[index];

		if (block * BLOCK_SIZE >= table->size || table->is_read[block] || table->is_skipped)
			continue;
		nli_scan_progress(reading->scan, "reading %zu tables, %zu%%", count,
				  100 * reading->position / total);
		*mad = nli_smp(table->node->via, IB_ATTR_LINEARFORWTBL, block, table);
		return true;
	}
	return false;
}

static void handle_block(void *arg, const struct nli_mad *mad, const uint8_t *ports)
{
	struct table *table = mad->subject;
	unsigned block = mad->modifier, first = block * BLOCK_SIZE;
	size_t count = NLI_MIN(BLOCK_SIZE, table->size - first);

	if (mad->status != NLI_MAD_OK) {
		((struct reading *)arg)->lost++;
		table->is_skipped = true;
	} else if (table->is_read[block]) {
		table->has_changed = memcmp(table->ports + first, ports, count) != 0;
	} else {
		memcpy(table->ports + first, ports, count);
		table->is_read[block] = true;
		table->empty_rounds = 0;
		if (!table->read_count++)
			table->first_block = block;
	}
}

/* Reading is not atomic: get each switch's first block again, to catch a rerouting. */
static bool next_sample(void *arg, struct nli_mad *mad)
{
	struct reading *reading = arg;

	while (reading->position < reading->tables.count) {
		struct table *table = &reading->tables.items[reading->position++];

		if (!table->read_count || !nli_is_reachable(reading->scan, table->node))
			continue;
		*mad = nli_smp(table->node->via, IB_ATTR_LINEARFORWTBL, table->first_block, table);
		return true;
	}
	return false;
}

static void add_table(const struct reading *reading, const struct table *table)
{
	struct nli_builder *builder = reading->scan->builder;
	uint64_t guid = table->node->guid;
	bool is_whole = true;

	for (size_t i = 0; i < reading->block_count; i++)
		is_whole &= table->is_read[reading->blocks[i]] ||
			    reading->blocks[i] * BLOCK_SIZE >= table->size;
	if (is_whole || table->read_count)
		nli_builder_add_table(builder, guid, table->size);
	for (unsigned first = 0, end; first < table->size; first = end + BLOCK_SIZE) {
		for (end = first; end < table->size && table->is_read[end / BLOCK_SIZE];)
			end += BLOCK_SIZE;
		if (end > first)
			nli_builder_add_entries(builder, guid, first, table->ports + first,
						NLI_MIN(end, table->size) - first);
	}
	if (!is_whole)
		nli_builder_add_gap(
			builder, guid, NLI_NONE, "%s did not send its whole forwarding table%s",
			nli_seen_label(table->node, NLI_NONE).text, nli_gap_ending(reading->scan));
	if (table->has_changed)
		nli_builder_add_gap(
			builder, guid, NLI_NONE,
			"the subnet manager rerouted during the scan: the table of %s changed",
			nli_seen_label(table->node, NLI_NONE).text);
}

int nli_scan_tables(struct nli_scan *scan)
{
	struct reading reading = { .scan = scan };
	int rc;

	do {
		rc = prepare_round(&reading);
		if (!rc)
			rc = nli_window_run(&scan->window, next_block, handle_block, &reading);
		if (!rc && reading.lost)
			rc = nli_scan_repair_dr_paths(scan);
		if (!rc && reading.lost)
			rc = nli_scan_walk(scan);
	} while (!rc && reading.lost);
	reading.position = 0;
	if (!rc)
		rc = nli_window_run(&scan->window, next_sample, handle_block, &reading);
	nli_scan_tell_deadline(scan);
	NLI_EACH(table, &reading.tables) {
		if (!rc)
			add_table(&reading, table);
		free(table->ports);
	}
	free(reading.tables.items);
	return rc;
}
