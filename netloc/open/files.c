/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/open/files.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "netloc/formats/common/format.h"
#include "netloc/formats/read.h"
#include "netloc/model/index.h"
#include "netloc/util/context.h"

#define RAW_DIRECTORY "ib-raw"
#define RAW_TOPOLOGY_PREFIX "ib-subnet-"

struct reader {
	const struct netloc_ctx *ctx;
	struct nli_parts *parts;
	struct nli_builder *subnet; /* of the old gatherer, while its files are read */
	struct netloc_error skipped; /* why the last file of a directory was passed over */
};

static bool has_type(const char *path, mode_t type)
{
	struct stat status;

	return !stat(path, &status) && (status.st_mode & S_IFMT) == type;
}

bool nli_is_raw_directory(const char *path)
{
	return has_type(nli_path("%s/" RAW_DIRECTORY, path).text, S_IFDIR);
}

/* The facts go to the old gatherer's subnet if one is open, and are parts of their own if not. */
static int parse(struct reader *reader, const char *path, struct netloc_error *err)
{
	struct nli_builders builders = { 0 };
	struct nli_input input;
	int rc = nli_input_open(&input, path, err);

	if (!rc)
		rc = nli_read_any(&input, &builders, err);
	if (!rc && input.loss_line)
		nli_log(reader->ctx, NLI_LOG_WARNING,
			"%s:%u: the tool that made this lost packets, so nodes may be missing",
			input.name, input.loss_line);
	nli_input_close(&input);
	for (size_t i = 0; i < builders.all.count && !rc; i++) {
		if (reader->subnet)
			nli_builder_take_facts(reader->subnet, builders.all.items[i]);
		else
			rc = nli_parts_add(reader->parts,
					   (struct nli_part){ .builder = builders.all.items[i] },
					   err);
		builders.all.items[i] = NULL;
	}
	nli_builders_release(&builders);
	return rc;
}

static int read_file(const char *path, void *arg, struct netloc_error *err)
{
	struct reader *reader = arg;
	struct nli_part part = { 0 };
	struct netloc_error cause;
	int rc = -ENOENT;

	if (nli_ends_with(path, ".xml"))
		rc = nli_index_open(path, NLI_CHECK_ALL, &part.fabric, &cause);
	if (!rc)
		return nli_parts_add(reader->parts, part, err);
	if (rc == -ESTALE || rc == -EBADMSG)
		nli_log(reader->ctx, NLI_LOG_INFO, "%s; run 'netloc index'", cause.text);
	return parse(reader, path, err);
}

/* A directory of dumps holds logs and reports too. */
static int read_if_known(const char *path, void *arg, struct netloc_error *err)
{
	struct reader *reader = arg;
	int rc = has_type(path, S_IFREG) ? read_file(path, reader, &reader->skipped) : 0;

	if (rc == -ENODATA)
		nli_log(reader->ctx, NLI_LOG_INFO, "skipped: %s", reader->skipped.text);
	return rc < 0 && rc != -ENODATA ? nli_fail(err, rc, "%s", reader->skipped.text) : 0;
}

/* ib-subnet-PREFIX.txt has the cables, and ibroutes-PREFIX/ a file for each switch. */
static int read_raw_subnet(const char *path, void *arg, struct netloc_error *err)
{
	const char *file = basename(path);
	struct reader *reader = arg;
	struct nli_path prefix, routes;
	uint64_t subnet;
	int rc;

	if (!nli_starts_with(file, RAW_TOPOLOGY_PREFIX))
		return 0;
	prefix = nli_path("%s", file + strlen(RAW_TOPOLOGY_PREFIX));
	prefix.text[strlen(prefix.text) - strlen(".txt")] = '\0';
	routes = nli_path("%.*sibroutes-%s", (int)(file - path), path, prefix.text);
	reader->subnet = nli_builder_new();
	if (!reader->subnet)
		return nli_fail_memory(err);
	if (nli_guid_parse(prefix.text, &subnet))
		nli_builder_set(reader->subnet, NULL, NLI_ATTRIBUTE(SUBNET), subnet);
	rc = parse(reader, path, err);
	if (!rc && has_type(routes.text, S_IFDIR)) {
		nli_builder_set_file(reader->subnet, routes.text);
		nli_builder_expect_tables(reader->subnet);
		rc = nli_directory_each(routes.text, ".txt", read_if_known, reader, err);
	}
	if (rc < 0)
		nli_builder_free(reader->subnet);
	else
		rc = nli_parts_add(reader->parts, (struct nli_part){ .builder = reader->subnet },
				   err);
	reader->subnet = NULL;
	return rc;
}

int nli_snapshot_read(const struct netloc_ctx *ctx, const char *directory, struct nli_parts *parts,
		      struct netloc_error *err)
{
	struct reader reader = { .ctx = ctx, .parts = parts };

	return nli_directory_each(directory, NLI_XML_SUFFIX, read_file, &reader, err);
}

/* The first of these that finds anything is what the directory is. */
static const struct layout {
	const char *part;
	const char *suffix;
	nli_file_fn *read;
} layouts[] = {
	{ "", NLI_XML_SUFFIX, read_file },  { "/" RAW_DIRECTORY, ".txt", read_raw_subnet },
	{ "", ".txt", read_raw_subnet },    { "/netloc", NLI_XML_SUFFIX, read_file },
	{ "", NLI_TEXT_SUFFIX, read_file }, { "/netloc", NLI_TEXT_SUFFIX, read_file },
	{ "", "", read_if_known },
};

int nli_path_read(const struct netloc_ctx *ctx, const char *path, struct nli_parts *parts,
		  struct netloc_error *err)
{
	struct reader reader = { .ctx = ctx, .parts = parts };
	size_t before = parts->all.count;
	int rc = 0;

	if (nli_starts_with(basename(path), RAW_TOPOLOGY_PREFIX) && nli_ends_with(path, ".txt"))
		return read_raw_subnet(path, &reader, err);
	if (!strcmp(path, NLI_STDIN_PATH) || !has_type(path, S_IFDIR))
		return read_file(path, &reader, err);
	for (size_t i = 0; i < NLI_COUNT(layouts) && rc >= 0 && parts->all.count == before; i++) {
		struct nli_path directory = nli_path("%s%s", path, layouts[i].part);

		if (has_type(directory.text, S_IFDIR))
			rc = nli_directory_each(directory.text, layouts[i].suffix, layouts[i].read,
						&reader, err);
	}
	if (rc < 0 || parts->all.count > before)
		return NLI_MIN(rc, 0);
	if (*reader.skipped.text)
		return nli_fail(err, -ENODATA,
				"no snapshot in %s, and no dump that we read; for one, %s", path,
				reader.skipped.text);
	return nli_fail(err, -ENOENT, "no snapshot in %s; make one with 'netloc gather -o %s'",
			path, path);
}

static int add_named_by(const char *path, void *hosts, struct netloc_error *err)
{
	return nli_host_xml_add_directory(hosts, nli_nodes_file_hwloc_dir(path).text, err);
}

int nli_host_xml_add_source(struct nli_host_xml_set *hosts, const char *source,
			    struct netloc_error *err)
{
	struct nli_path own = nli_path("%s/" NLI_HWLOC_DIRECTORY, source);

	if (nli_ends_with(source, NLI_XML_SUFFIX) || nli_ends_with(source, NLI_TEXT_SUFFIX))
		return add_named_by(source, hosts, err);
	if (!access(own.text, F_OK))
		return nli_host_xml_add_directory(hosts, own.text, err);
	/* The source may well be no directory. */
	if (nli_directory_each(source, NLI_TEXT_SUFFIX, add_named_by, hosts, err) == -ENOMEM)
		return -ENOMEM;
	return 0;
}
