/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/open/dumps.h"

#include <fnmatch.h>
#include <string.h>

#include "netloc/formats/read.h"
#include "netloc/util/unpack.h"

#define RAW_TOPOLOGY "*/" NLI_RAW_TOPOLOGY_PREFIX "*.txt"
#define RAW_ROUTES "*/" NLI_RAW_ROUTES_PREFIX "*/*.txt"

/*
 * An archive is what its directory would be, so only the members of the best rank count: a
 * snapshot's own files and not those in previous/, the old gatherer's dumps and not what was made
 * of them. It can be read only once, so a better member makes earlier ones void.
 */
static const struct {
	const char *pattern;
	unsigned rank;
	bool by_depth;
} ranks[] = {
	{ "*/netloc/*" NLI_XML_SUFFIX, 2, true },
	{ "*" NLI_XML_SUFFIX, 0, true },
	{ RAW_TOPOLOGY, 1, false },
	{ RAW_ROUTES, 1, false },
	{ "*" NLI_TEXT_SUFFIX, 3, true },
	{ "*", 4, false },
};

struct packed_file {
	struct nli_dump_reader *reader;
	size_t name_length;
	size_t first_part, first_topology;
	unsigned best_rank;
	int failure; /* of a member of that rank */
	struct netloc_error cause;
	bool has_host_xml;
};

/* Lower is better. */
static unsigned rank_of(const char *path)
{
	unsigned depth = 0;
	size_t i = 0;

	while (i + 1 < NLI_COUNT(ranks) && fnmatch(ranks[i].pattern, path, 0))
		i++;
	for (const char *c = path; *c && ranks[i].by_depth; c++)
		depth += *c == '/';
	return ranks[i].rank * PATH_MAX + depth;
}

/* The old gatherer says in its files' names what they do not. */
static void add_raw_facts(struct nli_builder *builder, const char *name)
{
	const char *file = basename(name);
	uint64_t subnet;

	if (!fnmatch(RAW_ROUTES, name, 0))
		nli_builder_expect_tables(builder);
	if (fnmatch(RAW_TOPOLOGY, name, 0) || !nli_starts_with(file, NLI_RAW_TOPOLOGY_PREFIX))
		return;
	file += strlen(NLI_RAW_TOPOLOGY_PREFIX);
	if (nli_guid_parse(nli_path("%.*s", (int)strcspn(file, "."), file).text, &subnet))
		nli_builder_set(builder, NULL, NLI_ATTRIBUTE(SUBNET), subnet);
}

static void add_switch(uint64_t guid, void *arg)
{
	struct nli_topology_seen *topology = arg;

	topology->lowest_switch = NLI_MIN(topology->lowest_switch, guid);
	topology->highest_switch = NLI_MAX(topology->highest_switch, guid);
}

/* Folders may be of different days, and merging those would hide a cable that was lost between. */
static void compare_folders(struct nli_dump_reader *reader, struct nli_builder *builder,
			    const char *name)
{
	struct nli_topology_seen own = {
		.lowest_switch = UINT64_MAX,
		.cabled_ports = nli_builder_cabled_ports(builder),
		.folder = nli_label("%.*s", (int)(basename(name) - name), name),
	};

	nli_builder_each_switch(builder, add_switch, &own);
	if (!own.cabled_ports || !own.highest_switch)
		return;
	for (size_t i = 0; i < reader->topology_count; i++) {
		const struct nli_topology_seen *other = &reader->topologies[i];

		if (own.lowest_switch != other->lowest_switch &&
		    own.highest_switch != other->highest_switch)
			continue;
		nli_builder_set_line(builder, 0);
		if (own.cabled_ports != other->cabled_ports &&
		    strcmp(own.folder.text, other->folder.text) != 0)
			nli_builder_add_gap(
				builder, 0, NLI_NONE,
				"the same fabric has other cables in %s; name one folder",
				other->folder.text);
		return;
	}
	if (reader->topology_count < NLI_TOPOLOGIES_MAX)
		reader->topologies[reader->topology_count++] = own;
}

static int read_input(struct nli_dump_reader *reader, struct nli_input *input, bool is_member,
		      struct netloc_error *err)
{
	struct nli_readings readings = { 0 };
	int rc = nli_read_any(input, &readings, err);

	if (!rc && input->loss_line)
		nli_log(reader->ctx, NLI_LOG_WARNING,
			"%s:%u: the tool that made this lost packets, so nodes may be missing",
			input->name, input->loss_line);
	for (size_t i = 0; i < readings.all.count && !rc; i++) {
		struct nli_reading *reading = &readings.all.items[i];

		if (is_member)
			add_raw_facts(reading->builder, input->name);
		if ((is_member || reader->is_in_folders) && !reading->is_inferred)
			compare_folders(reader, reading->builder, input->name);
		rc = nli_parts_add(reader->parts,
				   (struct nli_part){ .builder = reading->builder,
						      .is_inferred = reading->is_inferred,
						      .adds = reading->adds },
				   err);
		reading->builder = NULL;
	}
	nli_readings_release(&readings);
	return rc;
}

int nli_dumps_skip_unknown(const struct nli_dump_reader *reader, int rc, struct netloc_error *err)
{
	if (rc == -ENODATA)
		nli_log(reader->ctx, NLI_LOG_INFO, "skipped: %s", reader->skipped.text);
	return rc < 0 && rc != -ENODATA ? nli_fail(err, rc, "%s", reader->skipped.text) : 0;
}

static int read_unpacked(struct nli_input *input, bool is_member, void *arg,
			 struct netloc_error *err)
{
	struct packed_file *file = arg;
	struct nli_dump_reader *reader = file->reader;
	const char *path = input->name + file->name_length;
	unsigned rank = rank_of(path);
	int rc;

	if (!is_member)
		return read_input(reader, input, false, err);
	file->has_host_xml |= !fnmatch("*/hwloc/*.xml", path, 0);
	if (rank < file->best_rank) {
		nli_parts_truncate(reader->parts, file->first_part);
		reader->topology_count = file->first_topology;
		file->best_rank = rank;
		file->failure = 0;
	}
	if (rank > file->best_rank || file->failure)
		return 0;
	rc = read_input(reader, input, true, &reader->skipped);
	file->failure = nli_dumps_skip_unknown(reader, rc, &file->cause);
	return 0;
}

int nli_dumps_read(struct nli_dump_reader *reader, const char *path, struct netloc_error *err)
{
	struct packed_file file = { .reader = reader,
				    .first_part = reader->parts->all.count,
				    .first_topology = reader->topology_count,
				    .best_rank = UINT_MAX };
	struct nli_input input;
	int rc = nli_input_open(&input, path, err);

	file.name_length = strlen(input.name);
	if (!rc)
		rc = nli_unpack_each(&input, read_unpacked, &file, err);
	nli_input_close(&input);
	if (rc < 0)
		return rc;
	if (file.failure)
		return nli_fail(err, file.failure, "%s", file.cause.text);
	if (reader->parts->all.count == file.first_part && file.best_rank == UINT_MAX)
		return nli_fail(err, -ENODATA, "%s is empty", input.name);
	if (reader->parts->all.count == file.first_part)
		return nli_fail(err, -ENODATA, "%s holds no dump that we read; for one, %s",
				input.name, reader->skipped.text);
	if (file.has_host_xml)
		nli_log(reader->ctx, NLI_LOG_WARNING,
			"%s: the hosts' own XML in hwloc/ is read only from a directory; unpack it to use that",
			input.name);
	return 0;
}
