/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/open/files.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "netloc/formats/common/format.h"
#include "netloc/model/index.h"
#include "netloc/open/dumps.h"

#define RAW_DIRECTORY "ib-raw"
#define FOLDER_DEPTH_MAX 4

static bool has_type(const char *path, mode_t type)
{
	struct stat status;

	return !stat(path, &status) && (status.st_mode & S_IFMT) == type;
}

bool nli_is_raw_directory(const char *path)
{
	return has_type(nli_path("%s/" RAW_DIRECTORY, path).text, S_IFDIR);
}

static int read_file(const char *path, void *arg, struct netloc_error *err)
{
	struct nli_dump_reader *reader = arg;
	struct nli_part part = { 0 };
	struct netloc_error cause;
	int rc = -ENOENT;

	if (nli_ends_with(path, ".xml"))
		rc = nli_index_open(path, NLI_CHECK_ALL, &part.fabric, &cause);
	if (!rc)
		return nli_parts_add(reader->parts, part, err);
	if (rc == -ESTALE || rc == -EBADMSG)
		nli_log(reader->ctx, NLI_LOG_INFO, "%s; run 'netloc index'", cause.text);
	return nli_dumps_read(reader, path, err);
}

/* A directory of dumps holds logs and reports too. */
static int read_if_known(const char *path, void *arg, struct netloc_error *err)
{
	struct nli_dump_reader *reader = arg;
	int rc = has_type(path, S_IFREG) ? read_file(path, reader, &reader->skipped) : 0;

	return nli_dumps_skip_unknown(reader, rc, err);
}

struct folder {
	struct nli_dump_reader *reader;
	unsigned depth;
};

/* Not netloc's own files: those in a snapshot's folders are old, or were set aside. */
/* NOLINTNEXTLINE(misc-no-recursion): FOLDER_DEPTH_MAX bounds it. */
static int read_below(const char *path, void *arg, struct netloc_error *err)
{
	const struct folder *parent = arg;
	struct folder folder = { parent->reader, parent->depth + 1 };
	struct stat status;
	int rc;

	if (lstat(path, &status) < 0 || !S_ISDIR(status.st_mode)) {
		if (!parent->depth || nli_ends_with(path, NLI_XML_SUFFIX) ||
		    nli_ends_with(path, NLI_TEXT_SUFFIX))
			return 0;
		return read_if_known(path, parent->reader, err);
	}
	if (folder.depth > FOLDER_DEPTH_MAX || !strcmp(basename(path), NLI_HWLOC_DIRECTORY) ||
	    !strcmp(basename(path), "__MACOSX"))
		return 0;
	rc = nli_directory_each(path, "", read_below, &folder, err);
	return NLI_MIN(rc, 0);
}

/* A directory that has cables of its own keeps other days' in its folders. */
static int read_folders(struct nli_dump_reader *reader, const char *path, size_t first_part,
			struct netloc_error *err)
{
	for (size_t i = first_part; i < reader->parts->all.count; i++) {
		const struct nli_builder *builder = reader->parts->all.items[i].builder;

		if (!builder || nli_builder_cabled_ports(builder))
			return 0;
	}
	reader->is_in_folders = true;
	return nli_directory_each(path, "", read_below, &(struct folder){ reader, 0 }, err);
}

/* All files of a subnet are of one fabric, whatever they hold. */
static int read_raw_subnet(const char *path, void *arg, struct netloc_error *err)
{
	const char *file = basename(path);
	struct nli_dump_reader *outer = arg;
	struct nli_parts parts = { 0 };
	struct nli_dump_reader reader = { .ctx = outer->ctx, .parts = &parts };
	struct nli_path prefix, routes;
	struct nli_builder *builder;
	uint64_t subnet;
	int rc;

	if (!nli_starts_with(file, NLI_RAW_TOPOLOGY_PREFIX))
		return 0;
	prefix = nli_path("%s", file + strlen(NLI_RAW_TOPOLOGY_PREFIX));
	prefix.text[strlen(prefix.text) - strlen(".txt")] = '\0';
	routes = nli_path("%.*s" NLI_RAW_ROUTES_PREFIX "%s", (int)(file - path), path, prefix.text);
	builder = nli_builder_new();
	if (!builder)
		return nli_fail_memory(err);
	if (nli_guid_parse(prefix.text, &subnet))
		nli_builder_set(builder, NULL, NLI_ATTRIBUTE(SUBNET), subnet);
	rc = nli_dumps_read(&reader, path, err);
	if (!rc && has_type(routes.text, S_IFDIR)) {
		nli_builder_set_file(builder, routes.text);
		nli_builder_expect_tables(builder);
		rc = nli_directory_each(routes.text, ".txt", read_if_known, &reader, err);
	}
	for (size_t i = 0; i < parts.all.count && rc >= 0; i++) {
		rc = nli_part_unbuild(&parts.all.items[i], err);
		if (rc < 0)
			break;
		nli_builder_take_facts(builder, parts.all.items[i].builder);
		parts.all.items[i].builder = NULL;
	}
	nli_parts_release(&parts);
	if (rc >= 0)
		return nli_parts_add(outer->parts, (struct nli_part){ .builder = builder }, err);
	nli_builder_free(builder);
	return rc;
}

int nli_snapshot_read(const struct netloc_ctx *ctx, const char *directory, struct nli_parts *parts,
		      struct netloc_error *err)
{
	struct nli_dump_reader reader = { .ctx = ctx, .parts = parts };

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
	struct nli_dump_reader reader = { .ctx = ctx, .parts = parts };
	size_t before = parts->all.count;
	int rc = 0;

	if (nli_starts_with(basename(path), NLI_RAW_TOPOLOGY_PREFIX) && nli_ends_with(path, ".txt"))
		return read_raw_subnet(path, &reader, err);
	if (!strcmp(path, NLI_STDIN_PATH) || !has_type(path, S_IFDIR))
		return read_file(path, &reader, err);
	for (size_t i = 0; i < NLI_COUNT(layouts) && rc >= 0 && parts->all.count == before; i++) {
		struct nli_path directory = nli_path("%s%s", path, layouts[i].part);

		if (has_type(directory.text, S_IFDIR))
			rc = nli_directory_each(directory.text, layouts[i].suffix, layouts[i].read,
						&reader, err);
		if (rc >= 0 && layouts[i].read == read_if_known)
			rc = read_folders(&reader, path, before, err);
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
