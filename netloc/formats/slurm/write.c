/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Slurm's topology files. Each host is listed once: under each of its leaves, it would make Slurm
 * refuse large jobs. Every name here is of harmless characters, which the builder sees to.
 */
#include <stdlib.h>

#include "netloc/formats/common/format.h"
#include "netloc/util/context.h"

#define UNNAMED_SHOWN 4
#define TOO_LONG "Slurm changes a name that ends in so large a number; --name-map gives another"

struct writer {
	const struct nli_export *export;
	const struct nli_host_tree *tree;
	const struct nli_group *groups;
	FILE *stream;
	bool failed;
};

/* Print a host list that is from malloc, and free it. */
static void put_list(struct writer *writer, const char *before, char *list, const char *after)
{
	writer->failed |= !list;
	if (list)
		fprintf(writer->stream, "%s%s%s", before, list, after);
	free(list);
}

/* Print a group's hosts, or the groups right below it. */
static void put_content(struct writer *writer, const char *before, uint32_t group,
			const char *after)
{
	const struct nli_host_tree *tree = writer->tree;
	struct nli_host_range hosts = tree->ranges[group];
	const char **names = NLI_NEW(const char *, hosts.count);
	size_t count = 0;

	for (uint32_t child = NLI_NONE;
	     names && (child = nli_host_tree_next_child(tree, group, child)) != NLI_NONE;)
		names[count++] = writer->groups[child].name;
	for (; names && !writer->groups[group].level && count < hosts.count; count++)
		names[count] = tree->hosts.items[hosts.first + count].name;
	put_list(writer, before, names ? nli_hostlist_compress(names, count) : NULL, after);
	free(names);
}

static void list_unnamed(struct writer *writer, const struct netloc_fabric *fabric)
{
	struct netloc_error shown = { "" };
	uint32_t count = 0;

	NLI_EACH_FABRIC_PORT(fabric, port) {
		const struct nli_node *node = nli_node(fabric, nli_port(fabric, port)->node);
		struct nli_path place;

		if (node->kind != NLI_KIND_ADAPTER || node->naming != NLI_NAMING_GUID ||
		    nli_port(fabric, port)->peer == NLI_NONE)
			continue;
		place = nli_path("%s at %s", nli_guid_hex(node->guid).text,
				 nli_port_label(fabric, nli_port(fabric, port)->peer).text);
		fprintf(writer->stream, "# Left out for lack of a name: adapter %s\n", place.text);
		if (count++ < UNNAMED_SHOWN)
			nli_error_list(&shown, place.text);
	}
	if (count)
		nli_log(writer->export->ctx, NLI_LOG_WARNING,
			"%s left out for lack of a name: %s%s; --hwloc-dir or --name-map gives names",
			nli_counted(count, "adapter").text, shown.text,
			count > UNNAMED_SHOWN ? " and more, which the output lists" : "");
}

/* Both as a comment and in the log. */
static void put_warning(struct writer *writer, const char *before, const char *what,
			const char *after)
{
	fprintf(writer->stream, "# %s%s%s\n", before, what, after);
	nli_log(writer->export->ctx, NLI_LOG_WARNING, "%s%s%s", before, what, after);
}

/* Without a time or a version, so that the same fabric gives the same file. */
static void put_heading(struct writer *writer, const char *use)
{
	unsigned islands = 0;

	fprintf(writer->stream, "# From 'netloc export', for %s.\n", use);
	for (uint32_t top = NLI_NONE;
	     (top = nli_host_tree_next_child(writer->tree, NLI_NONE, top)) != NLI_NONE; islands++)
		if (writer->groups[top].is_approximate)
			put_warning(
				writer, "", nli_fabric_name(writer->groups[top].fabric),
				" is no tree, so this is an approximation: its groups above the leaves are invented");
	if (islands > 1)
		put_warning(writer, "no cables join the ", nli_decimal(islands).text,
			    " parts, so a job must stay within one; --hosts and --fabric choose");
	NLI_EACH(fabric, &writer->export->snapshot->fabrics)
		list_unnamed(writer, *fabric);
	NLI_EACH(host, &writer->export->host_tree->hosts)
		if (!nli_hostlist_can_hold(host->name))
			put_warning(writer, "", host->name, " is left out, since " TOO_LONG);
}

/* The next group with hosts of its own, after `*group`. */
static bool next_block(const struct writer *writer, uint32_t *group)
{
	while (++*group < writer->tree->groups.all.count)
		if (writer->tree->ranges[*group].count && !writer->groups[*group].level)
			return true;
	return false;
}

/* How many blocks each group of a level has, if they all have the same power of two; or 0. */
static uint32_t blocks_per_group(const struct writer *writer, unsigned level)
{
	uint32_t common = 0, count = 0, current = NLI_NONE;

	for (uint32_t block = NLI_NONE; next_block(writer, &block); count++) {
		uint32_t group = block;

		while (group != NLI_NONE && writer->groups[group].level < level)
			group = writer->groups[group].parent;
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

static void put_block_sizes(struct writer *writer, const char *separator)
{
	const struct nli_host_range *hosts = writer->tree->ranges;
	uint32_t smallest = NLI_NONE, count = 0, base;

	/* Before Slurm 25.05 no block may be smaller than the base size. */
	for (uint32_t block = NLI_NONE; next_block(writer, &block); count++)
		if (!count || hosts[block].count < hosts[smallest].count)
			smallest = block;
	base = hosts[smallest].count;
	if (2ULL * count * base < writer->tree->hosts.count)
		nli_log(writer->export->ctx, NLI_LOG_WARNING,
			"the base size is %u because of the block %s, far below the others; --hosts leaves out service nodes",
			base, writer->groups[smallest].name);
	fprintf(writer->stream, "%u", base);
	/* Slurm joins neighbours by twos, which only some trees match. */
	for (uint32_t level = 1, last = 1; (count = blocks_per_group(writer, level)); level++) {
		if (count > last)
			fprintf(writer->stream, "%s%u", separator, base * count);
		last = count;
	}
}

/* A group's switches, in a comment. */
static void put_members(struct writer *writer, uint32_t group)
{
	if (writer->groups[group].switches.count > 1)
		put_list(writer, " # ", nli_group_members(&writer->groups[group]), "");
	fputc('\n', writer->stream);
}

/* topology.conf's line for a switch or a block. */
static void put_line(struct writer *writer, const char *key, uint32_t group)
{
	fprintf(writer->stream, "%s=%s", key, writer->groups[group].name);
	put_content(writer, writer->groups[group].level ? " Switches=" : " Nodes=", group, "");
	put_members(writer, group);
}

static void put_tree(struct writer *writer)
{
	put_heading(writer, "TopologyPlugin=topology/tree");
	for (uint32_t group = 0; group < writer->tree->groups.all.count; group++)
		if (writer->tree->ranges[group].count)
			put_line(writer, "SwitchName", group);
}

static void put_blocks(struct writer *writer)
{
	put_heading(writer, "TopologyPlugin=topology/block");
	for (uint32_t block = NLI_NONE; next_block(writer, &block);)
		put_line(writer, "BlockName", block);
	fputs("BlockSizes=", writer->stream);
	put_block_sizes(writer, ",");
	fputc('\n', writer->stream);
}

static void put_yaml(struct writer *writer)
{
	static const char nodes[] = "        nodes: \"", children[] = "        children: \"";
	FILE *stream = writer->stream;

	put_heading(writer, "topology.yaml");
	fputs("- topology: tree\n  cluster_default: true\n  tree:\n    switches:\n", stream);
	for (uint32_t group = 0; group < writer->tree->groups.all.count; group++) {
		if (!writer->tree->ranges[group].count)
			continue;
		fprintf(stream, "      - switch: \"%s\"", writer->groups[group].name);
		put_members(writer, group);
		put_content(writer, writer->groups[group].level ? children : nodes, group, "\"\n");
	}
	fputs("- topology: blocks\n  cluster_default: false\n  block:\n    block_sizes: [", stream);
	put_block_sizes(writer, ", ");
	fputs("]\n    blocks:\n", stream);
	for (uint32_t block = NLI_NONE; next_block(writer, &block);) {
		fprintf(stream, "      - block: \"%s\"\n", writer->groups[block].name);
		put_content(writer, nodes, block, "\"\n");
	}
}

/* A switch can be given another name, but a host's must be the one in slurm.conf. */
static int write_file(const struct nli_export *export, FILE *stream, void (*put)(struct writer *),
		      struct netloc_error *err)
{
	struct nli_host_tree tree;
	struct writer writer = { export, &tree, export->host_tree->groups.all.items, stream,
				 false };
	int rc = 0;

	if (nli_host_tree_select(&tree, export->host_tree, nli_hostlist_can_hold) < 0)
		writer.failed = true;
	else if (tree.hosts.count)
		put(&writer);
	else
		rc = nli_fail(err, -EINVAL, "cannot list %s, nor any other host: " TOO_LONG,
			      export->host_tree->hosts.items[0].name);
	free(tree.hosts.items);
	free(tree.ranges);
	return writer.failed ? nli_fail_memory(err) : rc;
}

int nli_slurm_write_tree(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	return write_file(export, stream, put_tree, err);
}

int nli_slurm_write_blocks(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	return write_file(export, stream, put_blocks, err);
}

int nli_slurm_write_yaml(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	return write_file(export, stream, put_yaml, err);
}
