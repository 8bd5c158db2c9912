/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Slurm's topology files. Each host is listed once: under each of its leaves, it would make Slurm
 * refuse large jobs. Every name here is of harmless characters, which the builder sees to.
 */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "netloc/formats/common/scheduler.h"
#include "netloc/util/context.h"

#define BLOCK_SIZES_MAX 16
#define RENAME "; --name-map gives another"

struct writer {
	const struct nli_export *export;
	const struct nli_host_tree *tree;
	const struct nli_group *groups;
	FILE *stream;
	bool failed;
	uint32_t block_sizes[BLOCK_SIZES_MAX]; /* that the user gave */
	unsigned block_size_count;
};

/* Why Slurm would misread a host's name; or NULL. */
static const char *find_fault(const char *name)
{
	if (!strcasecmp(name, "ALL"))
		return "Slurm takes that name for all its nodes";
	return nli_hostlist_can_hold(name) ? NULL
					   : "Slurm changes a name that ends in so large a number";
}

static bool can_be_listed(const char *name)
{
	return !find_fault(name);
}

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

static void put_heading(struct writer *writer, const char *use)
{
	const struct nli_export *export = writer->export;

	writer->failed |= nli_scheduler_heading(export, writer->tree, use, writer->stream) < 0;
	NLI_EACH(host, &export->host_tree->hosts)
		if (find_fault(host->name))
			nli_scheduler_warn(export, writer->stream,
					   "%s is left out, since %s" RENAME, host->name,
					   find_fault(host->name));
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
	if (writer->block_size_count && base < writer->block_sizes[0])
		nli_log(writer->export->ctx, NLI_LOG_WARNING,
			"the block %s has %s, and Slurm before 25.05 takes none below the base size",
			writer->groups[smallest].name, nli_counted(base, "host").text);
	for (unsigned i = 0; i < writer->block_size_count; i++)
		fprintf(writer->stream, "%s%u", i ? separator : "", writer->block_sizes[i]);
	if (writer->block_size_count)
		return;
	if (2ULL * count * base < writer->tree->hosts.count)
		nli_log(writer->export->ctx, NLI_LOG_WARNING,
			"the base size is %u because of the block %s, far below the others; --hosts leaves out service nodes, and --block-sizes sets it",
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

static int parse_block_sizes(struct writer *writer, const char *text, struct netloc_error *err)
{
	struct nli_path items = nli_path("%s", text);
	uint64_t size, last = 0;

	for (char *rest = items.text; rest; last = size) {
		if (writer->block_size_count == BLOCK_SIZES_MAX ||
		    !nli_uint_parse(nli_trim(strsep(&rest, ",")), NLI_HOSTLIST_MAX, &size) ||
		    size <= last ||
		    (last && (size % last || __builtin_popcountll(size / last) != 1)))
			return nli_fail(
				err, -EINVAL,
				"--block-sizes takes sizes like 16,64, each a power of two times the one before; not '%s'",
				text);
		writer->block_sizes[writer->block_size_count++] = (uint32_t)size;
	}
	return 0;
}

/* A switch can be given another name, but a host's must be the one in slurm.conf. */
static int write_file(const struct nli_export *export, FILE *stream, void (*put)(struct writer *),
		      struct netloc_error *err)
{
	struct nli_host_tree tree;
	struct writer writer = { export, &tree, export->host_tree->groups.all.items,
				 .stream = stream };
	int rc = export->block_sizes ? parse_block_sizes(&writer, export->block_sizes, err) : 0;

	if (rc < 0)
		return rc;
	if (nli_host_tree_select(&tree, export->host_tree, can_be_listed) < 0)
		writer.failed = true;
	else if (tree.hosts.count)
		put(&writer);
	else
		rc = nli_fail(err, -EINVAL, "cannot list %s, nor any other host: %s" RENAME,
			      export->host_tree->hosts.items[0].name,
			      find_fault(export->host_tree->hosts.items[0].name));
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
