/* SPDX-License-Identifier: BSD-3-Clause */
/* netlocscotch_get_arch, netloc_mpi_rank_file and netloc_rank_order */
#include <stdlib.h>
#include <string.h>

#include "netloc/jobs/scotch.h"
#include "netloc/query/endpoint.h"
#include "netloc/util/log.h"
#include "utils/legacy/commands.h"
#include "utils/legacy/machine.h"
#include "utils/netloc/output.h"

struct mapping {
	struct nli_resources resources;
	struct nli_hostlist partition;
	struct nli_traffic traffic;
	struct nli_machine machine;
	uint32_t *terminals; /* that are to be written */
	size_t count;
};

static enum status read_resources(struct mapping *mapping, const struct cli *cli)
{
	const char *path = nli_ctx_text(&cli->ctx, NLI_OPTION_CURRENTSLOTS);
	struct netloc_error err;

	if (!*path)
		return cli_fail(
			"set NETLOC_CURRENTSLOTS to a resources file, which netloc_mpi_find_hosts writes");
	return cli_check(nli_resources_read(&mapping->resources, path, &err), &err);
}

static enum status open_source(struct cli *cli)
{
	const char *path = nli_ctx_text(&cli->ctx, NLI_OPTION_TOPOFILE);

	if (cli->open_options.sources.count)
		return cli_open(cli);
	if (*path)
		return cli_add_source(cli, path) ? STATUS_FAILED : cli_open(cli);
	return cli_open(cli) ? cli_fail("NETLOC_TOPOFILE is not set, so that was the usual source")
			     : STATUS_OK;
}

static enum status check_members(const struct mapping *mapping, const struct cli *cli)
{
	for (size_t i = 0; i < mapping->resources.hosts.names.count; i++) {
		const char *name = mapping->resources.hosts.names.items[i], *known;
		struct netloc_error err;
		size_t j = 0;

		if (nli_host_resolve(&cli->source.snapshot, name, &known, &err) < 0)
			return cli_fail("%s", err.text);
		while (j < mapping->partition.names.count &&
		       strcmp(known, mapping->partition.names.items[j]) != 0)
			j++;
		if (j == mapping->partition.names.count)
			return cli_fail("%s has slots, but is not in partition %s", name,
					nli_ctx_text(&cli->ctx, NLI_OPTION_PARTITION));
	}
	return STATUS_OK;
}

/* The machine is the partition's, or else only the hosts that have slots. */
static enum status build(struct mapping *mapping, struct cli *cli, bool is_whole)
{
	const char *partition = nli_ctx_text(&cli->ctx, NLI_OPTION_PARTITION);
	const struct nli_texts *sources = &cli->open_options.sources;
	struct netloc_error err;
	bool is_xml;

	if (open_source(cli))
		return STATUS_FAILED;
	/* Old netloc goes by a file's name, and sites copy one host's file for its likes. */
	if (nli_host_xml_add_directory(&cli->source.hosts,
				       nli_host_xml_directory(&cli->source.hosts).text, &err) < 0)
		return cli_fail("%s", err.text);
	is_xml = sources->count && nli_ends_with(sources->items[0], NLI_XML_SUFFIX);
	if ((is_whole || *partition) &&
	    (cli_check(nli_partition_hosts(&cli->source.snapshot,
					   is_xml ? NLI_NETLOC_XML : NLI_NETLOC_TEXT, partition,
					   &mapping->partition, &err),
		       &err) ||
	     check_members(mapping, cli)))
		return STATUS_FAILED;
	return cli_check(
		nli_machine_build(&mapping->machine, &cli->ctx, &cli->source,
				  is_whole ? &mapping->partition : &mapping->resources.hosts,
				  &mapping->resources, &err),
		&err);
}

static enum status sort_slots(struct mapping *mapping)
{
	mapping->terminals = nli_machine_sort_slots(&mapping->machine);
	mapping->count = mapping->resources.slots.count;
	return mapping->terminals ? STATUS_OK : cli_fail("out of memory");
}

static enum status finish(struct mapping *mapping, bool failed)
{
	free(mapping->terminals);
	free(mapping->traffic.flows.items);
	nli_machine_release(&mapping->machine);
	nli_hostlist_release(&mapping->partition);
	nli_resources_release(&mapping->resources);
	return failed ? STATUS_FAILED : STATUS_OK;
}

static const struct nli_terminal *terminal_at(const struct mapping *mapping, size_t i)
{
	return &mapping->machine.target.terminals.items[mapping->terminals[i]];
}

static const char *host_at(const struct mapping *mapping, size_t i)
{
	return mapping->machine.host_tree.seats.items[terminal_at(mapping, i)->seat].name;
}

/* With slots, it is the sub-architecture. */
static int write_architecture(const void *arg, FILE *stream, struct netloc_error *err)
{
	const struct mapping *mapping = arg;

	(void)err;
	if (mapping->count)
		fprintf(stream, "sub\n%zu", mapping->count);
	for (size_t i = 0; i < mapping->count; i++)
		fprintf(stream, " %u%s", terminal_at(mapping, i)->number,
			i + 1 < mapping->count ? "" : "\n");
	nli_target_write(&mapping->machine.target, stream);
	return 0;
}

static enum status get_arch(struct cli *cli)
{
	struct mapping mapping = { 0 };
	bool has_slots = cli->operand_count > 1;
	bool failed =
		(has_slots && read_resources(&mapping, cli)) || build(&mapping, cli, true) ||
		output_write_to(cli->operands[0], write_architecture, &mapping) ||
		(has_slots && (sort_slots(&mapping) ||
			       output_write_to(cli->operands[1], write_architecture, &mapping)));

	if (!failed && nli_host_tree_is_on_mesh(&mapping.machine.host_tree))
		nli_log(&cli->ctx, NLI_LOG_WARNING,
			"the fabric is no tree, so this is an approximation; see 'netloc export scotch'");
	return finish(&mapping, failed);
}

static int write_ranks(const void *arg, FILE *stream, struct netloc_error *err)
{
	const struct mapping *mapping = arg;

	(void)err;
	for (uint32_t rank = 0; rank < mapping->traffic.ranks; rank++)
		fprintf(stream, "rank %u=%s slot=%u\n", rank, host_at(mapping, rank),
			terminal_at(mapping, rank)->core.number);
	return 0;
}

static enum status rank_file(struct cli *cli)
{
	struct mapping mapping = { 0 };
	struct netloc_error err;
	bool failed = cli_check(nli_traffic_read(&mapping.traffic, cli->operands[0], &err), &err) ||
		      read_resources(&mapping, cli) || build(&mapping, cli, false) ||
		      cli_check(nli_machine_map(&mapping.machine, &mapping.traffic,
						&mapping.terminals, &err),
				&err) ||
		      output_write_to(cli->operands[1], write_ranks, &mapping);

	if (!failed && !nli_has_scotch)
		nli_log(&cli->ctx, NLI_LOG_WARNING,
			"netloc was built without Scotch, so it only swaps ranks");
	return finish(&mapping, failed);
}

static enum status rank_order(struct cli *cli)
{
	struct mapping mapping = { 0 };
	bool failed = read_resources(&mapping, cli) || build(&mapping, cli, false) ||
		      sort_slots(&mapping);

	for (size_t i = 0; !failed && i < mapping.count; i++)
		printf("%s %u\n", host_at(&mapping, i), terminal_at(&mapping, i)->core.os_index);
	return finish(&mapping, failed);
}

static void more_help(void)
{
	puts("NETLOC_TOPOFILE names the source, NETLOC_PARTITION the hosts, and NETLOC_CURRENTSLOTS the\n"
	     "job's resources file, which netloc_mpi_find_hosts writes.");
}

static const char examples[] =
	"  export NETLOC_TOPOFILE=mycluster/netloc/IB-fe80:0000:0000:0000-nodes.txt\n"
	"  export NETLOC_PARTITION=gpu NETLOC_CURRENTSLOTS=resources.txt\n"
	"  netlocscotch_get_arch arch.scotch subarch.scotch\n"
	"  netloc_mpi_rank_file app.mat ranks.txt\n"
	"  netloc_rank_order\n";

static const uint8_t exit_codes[STATUSES] = { [STATUS_FAILED] = 255, [STATUS_MISUSED] = 1 };

#define MAPPING_FRONT                                                             \
	.flag_groups = FLAGS_INPUT, .more_help = more_help, .examples = examples, \
	.old_exit_codes = exit_codes
#define ARCHITECTURE_FRONT                                                                       \
	MAPPING_FRONT,                                                                           \
		.operands = "ARCH [SUBARCH]",                                                    \
		.summary = "Write a partition's Scotch architecture, and that of a job's slots", \
		.min_operands = 1, .max_operands = 2, .run = get_arch

const struct command legacy_get_arch = { .name = "netlocscotch_get_arch", ARCHITECTURE_FRONT };
const struct command legacy_export_arch = { .name = "netloc_scotch_export_arch",
					    ARCHITECTURE_FRONT };

const struct command legacy_rank_file = {
	.name = "netloc_mpi_rank_file",
	.operands = "MATRIX RANKFILE",
	.summary = "Map ranks to a job's slots, as a rankfile for Open MPI",
	.min_operands = 2,
	.max_operands = 2,
	.run = rank_file,
	MAPPING_FRONT,
};

const struct command legacy_rank_order = {
	.name = "netloc_rank_order",
	.operands = "",
	.summary =
		"Print a line of host and PU for each of a job's slots, in the order of the tree",
	.run = rank_order,
	MAPPING_FRONT,
};
