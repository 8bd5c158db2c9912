/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Slurm's topology files. Each host is listed once: under each of its leaves, it would make Slurm
 * refuse large jobs. Every name here is of harmless characters, which the builder sees to.
 */
#include <stdlib.h>

#include "netloc/formats/common/format.h"
#include "netloc/util/log.h"

#define UNNAMED_SHOWN 4

struct writing {
	const struct nli_export *export;
	const struct nli_host_tree *host_tree;
	const struct nli_group *groups;
	FILE *stream;
	bool failed;
};

/* Print a host list that is from malloc, and free it. */
static void put_list(struct writing *writing, const char *before, char *list, const char *after)
{
	writing->failed |= !list;
	if (list)
		fprintf(writing->stream, "%s%s%s", before, list, after);
	free(list);
}

/* A group's hosts, or the groups right below it. */
static char *list_content(const struct nli_host_tree *host_tree, uint32_t group)
{
	struct nli_host_range block = host_tree->blocks[group];
	const char **names = NLI_NEW(const char *, block.count);
	size_t count = 0;
	char *list;

	if (!names)
		return NULL;
	for (uint32_t child = NLI_NONE;
	     (child = nli_host_tree_next_child(host_tree, group, child)) != NLI_NONE;)
		names[count++] = host_tree->groups.all.items[child].name;
	for (; !host_tree->groups.all.items[group].level && count < block.count; count++)
		names[count] = host_tree->seats.items[block.first + count].name;
	list = nli_hostlist_compress(names, count);
	free(names);
	return list;
}

static void tell_unnamed(struct writing *writing, const struct netloc_fabric *fabric)
{
	struct netloc_error shown = { "" };
	uint32_t count = 0;

	for (uint32_t port = 0; port < nli_count(fabric, NLI_SECTION_PORTS); port++) {
		const struct nli_node *node = nli_node(fabric, nli_port(fabric, port)->node);
		struct nli_path place;

		if (node->kind != NLI_KIND_ADAPTER || node->naming != NLI_NAMING_GUID ||
		    nli_port(fabric, port)->peer == NLI_NONE)
			continue;
		place = nli_path("%s at %s", nli_guid_hex(node->guid).text,
				 nli_port_label(fabric, nli_port(fabric, port)->peer).text);
		fprintf(writing->stream, "# Left out for lack of a name: adapter %s\n", place.text);
		if (count++ < UNNAMED_SHOWN)
			nli_error_list(&shown, place.text);
	}
	if (count)
		nli_log(writing->export->ctx, NLI_LOG_WARNING,
			"%s left out for lack of a name: %s%s; --hwloc-dir or --name-map gives names",
			nli_counted(count, "adapter").text, shown.text,
			count > UNNAMED_SHOWN ? " and more, which the output lists" : "");
}

static void remark(struct writing *writing, const char *text)
{
	fprintf(writing->stream, "# %s\n", text);
	nli_log(writing->export->ctx, NLI_LOG_WARNING, "%s", text);
}

/* Without a time or a version, so that the same fabric gives the same file. */
static struct writing begin(const struct nli_export *export, FILE *stream, const char *use)
{
	struct writing writing = { export, export->host_tree, export->host_tree->groups.all.items,
				   stream, false };
	unsigned islands = 0;

	fprintf(stream, "# From 'netloc export', for %s.\n", use);
	for (uint32_t top = NLI_NONE;
	     (top = nli_host_tree_next_child(export->host_tree, NLI_NONE, top)) != NLI_NONE;
	     islands++)
		if (writing.groups[top].is_approximate)
			remark(&writing,
			       nli_path(
				       "%s is no tree, so this is an approximation: its groups above the leaves are invented",
				       nli_fabric_name(writing.groups[top].fabric))
				       .text);
	if (islands > 1)
		remark(&writing,
		       nli_path(
			       "no cables join the %u parts, so a job must stay within one; --hosts and --fabric choose",
			       islands)
			       .text);
	for (size_t i = 0; i < export->snapshot->fabrics.count; i++)
		tell_unnamed(&writing, export->snapshot->fabrics.items[i]);
	return writing;
}

static void put_members(struct writing *writing, uint32_t group)
{
	if (writing->groups[group].switches.count > 1)
		put_list(writing, " # ", nli_group_members(&writing->groups[group]), "");
	fputc('\n', writing->stream);
}

/* The next group with hosts of its own, after `*group`. */
static bool next_block(const struct writing *writing, uint32_t *group)
{
	while (++*group < writing->host_tree->groups.all.count)
		if (writing->host_tree->blocks[*group].count && !writing->groups[*group].level)
			return true;
	return false;
}

/* How many blocks each group of a level has, if they all have the same power of two; or 0. */
static uint32_t blocks_per_group(const struct writing *writing, unsigned level)
{
	uint32_t common = 0, count = 0, current = NLI_NONE;

	for (uint32_t block = NLI_NONE; next_block(writing, &block); count++) {
		uint32_t group = block;

		while (group != NLI_NONE && writing->groups[group].level < level)
			group = writing->groups[group].parent;
		if (group == NLI_NONE || (group != current && common && count != common))
			return 0;
		if (group != current) {
			common = count;
			count = 0;
			current = group;
		}
	}
	return (!common || count == common) && !(count & (count - 1)) ? count : 0;
}

/* Before Slurm 25.05 no block may be smaller than the base size. */
static uint32_t find_base_size(struct writing *writing)
{
	const struct nli_host_range *blocks = writing->host_tree->blocks;
	uint32_t smallest = NLI_NONE, count = 0;

	for (uint32_t block = NLI_NONE; next_block(writing, &block); count++)
		if (!count || blocks[block].count < blocks[smallest].count)
			smallest = block;
	if (2ULL * count * blocks[smallest].count < writing->host_tree->seats.count)
		nli_log(writing->export->ctx, NLI_LOG_WARNING,
			"the base size is %u because of the block %s, far below the others; --hosts leaves out service nodes",
			blocks[smallest].count, writing->groups[smallest].name);
	return blocks[smallest].count;
}

/* Slurm joins neighbours by twos, which only some trees match. */
static void put_block_sizes(struct writing *writing, const char *joint)
{
	uint32_t base = find_base_size(writing), last = 1;

	fprintf(writing->stream, "%u", base);
	for (uint32_t level = 1, blocks; (blocks = blocks_per_group(writing, level)); level++) {
		if (blocks > last)
			fprintf(writing->stream, "%s%u", joint, base * blocks);
		last = blocks;
	}
}

int nli_slurm_write_tree(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	struct writing writing = begin(export, stream, "TopologyPlugin=topology/tree");

	for (uint32_t group = 0; group < export->host_tree->groups.all.count; group++) {
		if (!export->host_tree->blocks[group].count)
			continue;
		fprintf(stream, "SwitchName=%s", writing.groups[group].name);
		put_list(&writing, writing.groups[group].level ? " Switches=" : " Nodes=",
			 list_content(export->host_tree, group), "");
		put_members(&writing, group);
	}
	return writing.failed ? nli_fail_memory(err) : 0;
}

int nli_slurm_write_blocks(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	struct writing writing = begin(export, stream, "TopologyPlugin=topology/block");

	for (uint32_t block = NLI_NONE; next_block(&writing, &block);) {
		fprintf(stream, "BlockName=%s", writing.groups[block].name);
		put_list(&writing, " Nodes=", list_content(export->host_tree, block), "");
		put_members(&writing, block);
	}
	fputs("BlockSizes=", stream);
	put_block_sizes(&writing, ",");
	fputc('\n', stream);
	return writing.failed ? nli_fail_memory(err) : 0;
}

int nli_slurm_write_yaml(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	struct writing writing = begin(export, stream, "topology.yaml");

	fputs("- topology: tree\n  cluster_default: true\n  tree:\n    switches:\n", stream);
	for (uint32_t group = 0; group < export->host_tree->groups.all.count; group++) {
		if (!export->host_tree->blocks[group].count)
			continue;
		fprintf(stream, "      - switch: \"%s\"", writing.groups[group].name);
		put_members(&writing, group);
		put_list(&writing,
			 writing.groups[group].level ? "        children: \"" : "        nodes: \"",
			 list_content(export->host_tree, group), "\"\n");
	}
	fputs("- topology: blocks\n  cluster_default: false\n  block:\n    block_sizes: [", stream);
	put_block_sizes(&writing, ", ");
	fputs("]\n    blocks:\n", stream);
	for (uint32_t block = NLI_NONE; next_block(&writing, &block);) {
		fprintf(stream, "      - block: \"%s\"\n", writing.groups[block].name);
		put_list(&writing, "        nodes: \"", list_content(export->host_tree, block),
			 "\"\n");
	}
	return writing.failed ? nli_fail_memory(err) : 0;
}
