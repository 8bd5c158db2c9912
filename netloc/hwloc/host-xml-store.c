/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A snapshot's hwloc/ directory, in hwloc-compress-dir's layout: HOST.xml, or HOST.diff.xml that
 * names one. Every file stays loadable at every moment, so before a reference changes, the diffs
 * that name it move to another.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "netloc/hwloc/compat.h"
#include "netloc/hwloc/host-xml-set.h"
#include "netloc/hwloc/host-xml.h"
#include "netloc/util/context.h"
#include "netloc/util/file.h"
#include "netloc/util/xml.h"

/* Each costs memory, and a comparison with every later host. */
#define REFERENCES_MAX 64

/* A full file that later hosts may be stored against. */
struct reference {
	struct nli_label file;
	hwloc_topology_t topology;
};

struct references {
	struct reference items[REFERENCES_MAX];
	size_t count;
};

struct dependency {
	char host[NLI_NAME_MAX + 1];
	struct nli_label reference; /* empty once the diff is gone */
};

struct hwloc_dir {
	struct nli_path directory;
	NLI_ARRAY(struct dependency) dependencies;
};

/* What is to be written for one host. */
struct entry {
	const char *host;
	hwloc_topology_t topology;
	const struct reference *reference; /* NULL for a full file */
	char *bytes;
	size_t size;
};

static struct nli_label file_name(const char *host, bool is_diff)
{
	return nli_label("%s%s", host, is_diff ? NLI_DIFF_SUFFIX : ".xml");
}

static struct nli_path path_of(const struct hwloc_dir *hwloc_dir, const char *host, bool is_diff)
{
	return nli_path("%s/%s", hwloc_dir->directory.text, file_name(host, is_diff).text);
}

static int set_dependency(struct hwloc_dir *hwloc_dir, const char *host, const char *reference,
			  struct netloc_error *err)
{
	struct dependency *dependency = NULL;

	for (size_t i = 0; i < hwloc_dir->dependencies.count && !dependency; i++)
		if (!strcmp(hwloc_dir->dependencies.items[i].host, host))
			dependency = &hwloc_dir->dependencies.items[i];
	if (!dependency)
		dependency = NLI_APPEND(&hwloc_dir->dependencies);
	if (!dependency)
		return nli_fail_memory(err);
	snprintf(dependency->host, sizeof(dependency->host), "%s", host);
	dependency->reference = nli_label("%s", reference);
	return 0;
}

static int note_diff(const char *path, void *hwloc_dir, struct netloc_error *err)
{
	const char *file = basename(path);
	struct nli_path host =
		nli_path("%.*s", (int)(strlen(file) - strlen(NLI_DIFF_SUFFIX)), file);
	hwloc_topology_diff_t diff = NULL;
	char *reference = NULL;
	int rc = 0;

	if (!hwloc_topology_diff_load_xml(path, &diff, &reference) && reference)
		rc = set_dependency(hwloc_dir, host.text, basename(reference), err);
	hwloc_topology_diff_destroy(diff);
	free(reference);
	return rc;
}

static int compose(struct entry *entry, const struct references *references,
		   struct netloc_error *err)
{
	int length = 0;

	for (size_t i = 0; i < references->count && !entry->reference; i++) {
		const struct reference *reference = &references->items[i];
		hwloc_topology_diff_t diff = NULL;

		if (!hwloc_topology_diff_build(reference->topology, entry->topology, 0, &diff) &&
		    !hwloc_topology_diff_export_xmlbuffer(diff, reference->file.text, &entry->bytes,
							  &length))
			entry->reference = reference;
		hwloc_topology_diff_destroy(diff);
	}
	if (!entry->reference && hwloc_topology_export_xmlbuffer(entry->topology, &entry->bytes,
								 &length, NLI_HWLOC_XML_FLAGS) < 0)
		return nli_fail_errno(err, "export the topology of", entry->host);
	entry->size = strnlen(entry->bytes, (size_t)length);
	return 0;
}

static bool is_stored(const struct hwloc_dir *hwloc_dir, const struct entry *entry)
{
	FILE *file = fopen(path_of(hwloc_dir, entry->host, entry->reference).text, "re");
	size_t same = 0;
	bool equal;

	if (!file)
		return false;
	while (same < entry->size && getc(file) == (unsigned char)entry->bytes[same])
		same++;
	equal = same == entry->size && getc(file) == EOF;
	fclose(file);
	return equal;
}

static int write_entry(struct hwloc_dir *hwloc_dir, const struct entry *entry,
		       struct references *references, struct netloc_error *err)
{
	struct reference *added = &references->items[references->count];
	int rc = 0;

	if (!is_stored(hwloc_dir, entry))
		rc = nli_file_replace(path_of(hwloc_dir, entry->host, entry->reference).text,
				      entry->bytes, entry->size, err);
	if (rc < 0)
		return rc;
	unlink(path_of(hwloc_dir, entry->host, !entry->reference).text);
	if (!entry->reference && references->count < REFERENCES_MAX &&
	    !hwloc_topology_dup(&added->topology, entry->topology)) {
		added->file = file_name(entry->host, false);
		references->count++;
	}
	return set_dependency(hwloc_dir, entry->host,
			      entry->reference ? entry->reference->file.text : "", err);
}

static void release_references(struct references *references)
{
	while (references->count)
		hwloc_topology_destroy(references->items[--references->count].topology);
}

/* The first diff that names this host's file becomes a full file, and the rest name that. */
static int move_dependants(struct hwloc_dir *hwloc_dir, const char *host, struct netloc_error *err)
{
	struct nli_topology_cache cache = { 0 };
	struct references references = { 0 };
	int rc = 0;

	for (size_t i = 0; i < hwloc_dir->dependencies.count && !rc; i++) {
		const struct dependency dependency = hwloc_dir->dependencies.items[i];
		struct entry entry = { .host = dependency.host };
		struct netloc_error cause;

		if (strcmp(dependency.reference.text, file_name(host, false).text) != 0 ||
		    nli_topology_read(path_of(hwloc_dir, entry.host, true).text, &cache,
				      &entry.topology, &cause) < 0)
			continue;
		rc = compose(&entry, &references, err);
		if (!rc)
			rc = write_entry(hwloc_dir, &entry, &references, err);
		hwloc_free_xmlbuffer(entry.topology, entry.bytes);
		hwloc_topology_destroy(entry.topology);
	}
	release_references(&references);
	nli_topology_cache_release(&cache);
	return rc;
}

static int store_host(struct hwloc_dir *hwloc_dir, struct entry *entry,
		      struct references *references, struct netloc_error *err)
{
	int rc = compose(entry, references, err);

	if (!rc && (entry->reference || !is_stored(hwloc_dir, entry)))
		rc = move_dependants(hwloc_dir, entry->host, err);
	if (!rc)
		rc = write_entry(hwloc_dir, entry, references, err);
	hwloc_free_xmlbuffer(entry->topology, entry->bytes);
	return rc;
}

static bool is_in_directory(const struct hwloc_dir *hwloc_dir, const char *path)
{
	struct nli_path source, target;

	return path && realpath(path, source.text) &&
	       realpath(nli_path("%s/%s", hwloc_dir->directory.text, basename(path)).text,
			target.text) &&
	       !strcmp(source.text, target.text);
}

static int store_all(struct hwloc_dir *hwloc_dir, const struct nli_host_xml_set *hosts,
		     struct netloc_error *err)
{
	struct nli_topology_cache cache = { 0 };
	struct references references = { 0 };
	int rc = 0;

	for (size_t i = 0; i < hosts->hosts.count && !rc; i++) {
		const struct nli_host_xml *host = &hosts->hosts.items[i];
		struct entry entry = { .host = host->name, .topology = hosts->local };

		if (is_in_directory(hwloc_dir, host->path))
			continue;
		if (host->path)
			rc = nli_topology_read(host->path, &cache, &entry.topology, err);
		if (rc < 0)
			break;
		rc = store_host(hwloc_dir, &entry, &references, err);
		if (host->path)
			hwloc_topology_destroy(entry.topology);
	}
	release_references(&references);
	nli_topology_cache_release(&cache);
	return rc;
}

int nli_host_xml_store(const struct nli_host_xml_set *hosts, const char *snapshot,
		       struct netloc_error *err)
{
	struct hwloc_dir hwloc_dir = { .directory = nli_path("%s/" NLI_HWLOC_DIRECTORY, snapshot) };
	struct nli_xml_errors saved_errors;
	int rc;

	if (!hosts->hosts.count)
		return 0;
	saved_errors = nli_xml_errors_silence();
	rc = nli_directory_make(hwloc_dir.directory.text, err);
	if (!rc)
		rc = nli_directory_each(hwloc_dir.directory.text, NLI_DIFF_SUFFIX, note_diff,
					&hwloc_dir, err);
	if (rc >= 0)
		rc = store_all(&hwloc_dir, hosts, err);
	nli_xml_errors_restore(saved_errors);
	free(hwloc_dir.dependencies.items);
	return rc;
}

/* Several ranks on one host each replace the file whole, so they need no lock. */
static int save(hwloc_topology_t topology, const char *path, struct netloc_error *err)
{
	struct entry entry = { .host = "this host", .topology = topology };
	int rc = compose(&entry, &(struct references){ 0 }, err);

	if (!rc)
		rc = nli_file_replace(path, entry.bytes, entry.size, err);
	hwloc_free_xmlbuffer(topology, entry.bytes);
	return rc;
}

static bool has_file(const char *directory, const char *name)
{
	return nli_host_xml_file_kind(directory, name) ||
	       nli_host_xml_file_kind(directory,
				      nli_path("%.*s", (int)strcspn(name, "."), name).text);
}

int nli_host_xml_collect(const struct netloc_ctx *ctx, const char *directory, bool replaces,
			 struct netloc_error *err)
{
	hwloc_topology_t topology = NULL;
	struct utsname machine = { 0 };
	const char *name;
	int rc = nli_directory_make(directory, err);

	if (!rc)
		rc = nli_topology_local(&topology, HWLOC_TYPE_FILTER_KEEP_NONE, err);
	if (rc < 0)
		return rc;
	name = nli_topology_host(topology);
	if (!name) {
		nli_log(ctx, NLI_LOG_WARNING,
			"this host has no name of its own, so its file cannot name its adapters");
		uname(&machine);
		name = nli_is_name(machine.nodename) ? machine.nodename : "localhost";
	}
	if (replaces || !has_file(directory, name))
		rc = save(topology, nli_path("%s/%s.xml", directory, name).text, err);
	hwloc_topology_destroy(topology);
	return rc < 0 ? rc : nli_directory_sync(directory, err);
}
