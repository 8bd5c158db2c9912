/* SPDX-License-Identifier: BSD-3-Clause */
/* netlocscotch_get_arch, netloc_mpi_rank_file and netloc_rank_order */
#include <stdlib.h>
#include <string.h>

#include "netloc/formats/netloc/graph.h"
#include "netloc/jobs/matrix.h"
#include "netloc/jobs/scotch.h"
#include "netloc/query/endpoint.h"
#include "netloc/util/context.h"
#include "utils/legacy/machine.h"
#include "utils/netloc/cli.h"
#include "utils/netloc/output.h"

struct mapping {
	struct nli_hostlist partition;
	struct nli_traffic traffic;
	struct machine machine;
	size_t written_slots; /* for a sub-architecture; 0 for the whole */
};

/* The partitions: each once, between commas, as far as they fit. */
struct partitions {
	struct nli_path list;
	unsigned count;
};

/* Add the hosts of the partition `name`, or all if that is empty. */
static int add_members(const struct netloc_snapshot *snapshot, bool is_xml, const char *name,
		       struct nli_hostlist *hosts, struct partitions *all, struct netloc_error *err)
{
	enum nli_netloc_format format = is_xml ? NLI_NETLOC_XML : NLI_NETLOC_TEXT;
	int rc = 0;

	*all = (struct partitions){ .list.text = "," };
	NLI_EACH_FABRIC(snapshot, fabric) {
		for (uint32_t host = 0; host < nli_host_count(fabric) && !rc; host++) {
			uint32_t node = nli_port(fabric, nli_host_port(fabric, host, 0))->node;
			struct nli_label own = nli_partition_name(fabric, node, format);

			if (!nli_host(fabric, host)->named)
				continue;
			if (!strstr(all->list.text, nli_path(", %s,", own.text).text)) {
				all->list = nli_path("%s %s,", all->list.text, own.text);
				all->count++;
			}
			if (!*name || !strcmp(name, own.text))
				rc = nli_hostlist_add(hosts, nli_host_name(fabric, host), err);
		}
	}
	all->list.text[strlen(all->list.text) - 1] = '\0';
	return rc;
}

/* An empty name means the only partition; a failure lists the choices. */
static int find_members(const struct cli *cli, const char *name, struct nli_hostlist *hosts,
			struct netloc_error *err)
{
	const struct nli_texts *sources = &cli->open_options.sources;
	bool is_xml = sources->count && nli_ends_with(sources->items[0], NLI_XML_SUFFIX);
	struct partitions all, others;
	int rc = add_members(&cli->source.snapshot, is_xml, name, hosts, &all, err);

	if (!rc && !all.count)
		return nli_fail(err, -ENOENT, "no host has a name, so there is no partition");
	if (!*name && all.count > 1)
		return nli_fail(err, -EINVAL, "set NETLOC_PARTITION to one of%s",
				all.list.text + 1);
	/* One setting serves both files of an extraction. */
	if (!rc && !hosts->names.count)
		rc = add_members(&cli->source.snapshot, !is_xml, name, hosts, &others, err);
	if (!rc && !hosts->names.count)
		return nli_fail(err, -ENOENT,
				"there is no partition '%s'; NETLOC_PARTITION takes one of%s", name,
				all.list.text + 1);
	return rc;
}

static enum status open_source(struct cli *cli)
{
	const char *path = nli_ctx_text(&cli->ctx, NLI_OPTION_TOPOFILE);

	if (cli->open_options.sources.count)
		return cli_open(cli);
	if (*path)
		return cli_add_source(cli, path) ? STATUS_FAILED : cli_open(cli);
	if (cli_open(cli))
		return cli_fail("NETLOC_TOPOFILE is not set, so that was the usual source");
	return STATUS_OK;
}

/* Find the partition's hosts, which all that have slots must be among. */
static int read_partition(struct mapping *mapping, const struct cli *cli, const char *partition,
			  struct netloc_error *err)
{
	struct nli_hostlist *members = &mapping->partition;
	int rc = find_members(cli, partition, members, err);

	for (size_t i = 0; i < mapping->machine.resources.hosts.names.count && !rc; i++) {
		const char *name = mapping->machine.resources.hosts.names.items[i], *known;
		size_t j = 0;

		rc = nli_host_resolve(&cli->source.snapshot, name, &known, err);
		while (!rc && j < members->names.count &&
		       strcmp(known, members->names.items[j]) != 0)
			j++;
		if (j == members->names.count)
			rc = nli_fail(err, -ENOENT, "%s has slots, but is not in partition %s",
				      name, partition);
	}
	return rc;
}

/* The machine is the whole partition's, or else only the hosts that have slots. */
static enum status build(struct mapping *mapping, struct cli *cli, bool is_whole, bool has_slots)
{
	const char *resources = nli_ctx_text(&cli->ctx, NLI_OPTION_CURRENTSLOTS);
	const char *partition = nli_ctx_text(&cli->ctx, NLI_OPTION_PARTITION);
	struct machine *machine = &mapping->machine;
	struct nli_hostlist *hosts = is_whole ? &mapping->partition : &machine->resources.hosts;
	struct netloc_error err;

	if (has_slots && !*resources)
		return cli_fail(
			"set NETLOC_CURRENTSLOTS to a resources file, which netloc_mpi_find_hosts writes");
	if (has_slots && nli_resources_read(&machine->resources, resources, &err) < 0)
		return cli_fail("%s", err.text);
	if (open_source(cli))
		return STATUS_FAILED;
	/* Old netloc goes by a file's name, and sites copy one host's file for its likes. */
	if (nli_host_xml_add_directory(&cli->source.hosts,
				       nli_host_xml_directory(&cli->source.hosts).text, &err) < 0 ||
	    ((is_whole || *partition) && read_partition(mapping, cli, partition, &err) < 0) ||
	    machine_build(machine, &cli->ctx, &cli->source, hosts, &err) < 0)
		return cli_fail("%s", err.text);
	return STATUS_OK;
}

static enum status finish(struct mapping *mapping, bool failed)
{
	free(mapping->traffic.flows.items);
	machine_release(&mapping->machine);
	nli_hostlist_release(&mapping->partition);
	return failed ? STATUS_FAILED : STATUS_OK;
}

static const struct nli_terminal *terminal_at(const struct mapping *mapping, size_t i)
{
	return &mapping->machine.target.terminals.items[mapping->machine.terminals[i]];
}

static const char *host_at(const struct mapping *mapping, size_t i)
{
	return mapping->machine.job.tree.hosts.items[terminal_at(mapping, i)->host].name;
}

static int write_architecture(const void *arg, FILE *stream, struct netloc_error *err)
{
	const struct mapping *mapping = arg;

	(void)err;
	nli_target_write(&mapping->machine.target, mapping->machine.terminals,
			 mapping->written_slots, stream);
	return 0;
}

static enum status get_arch(struct cli *cli)
{
	struct mapping mapping = { 0 };
	bool has_slots = cli->operand_count > 1;
	bool failed = build(&mapping, cli, true, has_slots) ||
		      output_write_to(cli->operands[0], write_architecture, &mapping);

	mapping.written_slots = mapping.machine.resources.slots.count;
	if (!failed && has_slots)
		failed = output_write_to(cli->operands[1], write_architecture, &mapping);
	if (!failed && nli_host_tree_is_on_mesh(&mapping.machine.job.tree))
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
	bool failed = cli_check(nli_matrix_read(&mapping.traffic, cli->operands[0], &err), &err) ||
		      build(&mapping, cli, false, true) ||
		      cli_check(machine_map(&mapping.machine, &mapping.traffic, &err), &err) ||
		      output_write_to(cli->operands[1], write_ranks, &mapping);

	if (!failed && !NLI_HAS_SCOTCH)
		nli_log(&cli->ctx, NLI_LOG_WARNING,
			"netloc was built without Scotch, so it only swaps ranks");
	return finish(&mapping, failed);
}

static enum status rank_order(struct cli *cli)
{
	struct mapping mapping = { 0 };
	bool failed = build(&mapping, cli, false, true);

	for (size_t i = 0; !failed && i < mapping.machine.resources.slots.count; i++)
		printf("%s %u\n", host_at(&mapping, i), terminal_at(&mapping, i)->core.os_index);
	return finish(&mapping, failed);
}

static const char details[] =
	"NETLOC_TOPOFILE names the source, NETLOC_PARTITION the hosts, and NETLOC_CURRENTSLOTS the\n"
	"job's resources file, which netloc_mpi_find_hosts writes.";

static const char examples[] =
	"  export NETLOC_TOPOFILE=mycluster/netloc/IB-fe80:0000:0000:0000-nodes.txt\n"
	"  export NETLOC_PARTITION=gpu NETLOC_CURRENTSLOTS=resources.txt\n"
	"  netlocscotch_get_arch arch.scotch subarch.scotch\n"
	"  netloc_mpi_rank_file app.mat ranks.txt\n"
	"  netloc_rank_order\n";

static const uint8_t exit_codes[STATUSES] = { [STATUS_FAILED] = 255, [STATUS_MISUSED] = 1 };

#define MAPPING_COMMAND                                                       \
	.flag_groups = FLAGS_INPUT, .details = details, .examples = examples, \
	.old_exit_codes = exit_codes
#define ARCHITECTURE_COMMAND                                                                     \
	MAPPING_COMMAND,                                                                         \
		.operands = "ARCH [SUBARCH]",                                                    \
		.summary = "Write a partition's Scotch architecture, and that of a job's slots", \
		.min_operands = 1, .max_operands = 2, .run = get_arch

const struct command legacy_get_arch = { .name = "netlocscotch_get_arch", ARCHITECTURE_COMMAND };
const struct command legacy_export_arch = { .name = "netloc_scotch_export_arch",
					    ARCHITECTURE_COMMAND };

const struct command legacy_rank_file = {
	.name = "netloc_mpi_rank_file",
	.operands = "MATRIX RANKFILE",
	.summary = "Map ranks to a job's slots, as a rankfile for Open MPI",
	.min_operands = 2,
	.max_operands = 2,
	.run = rank_file,
	MAPPING_COMMAND,
};

const struct command legacy_rank_order = {
	.name = "netloc_rank_order",
	.operands = "",
	.summary =
		"Print a line of host and PU for each of a job's slots, in the order of the tree",
	.run = rank_order,
	MAPPING_COMMAND,
};
