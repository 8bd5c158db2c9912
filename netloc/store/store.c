/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/store/store.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "netloc/cabling/baseline.h"
#include "netloc/hwloc/host-xml.h"
#include "netloc/model/index.h"
#include "netloc/model/lookup.h"
#include "netloc/model/planes.h"
#include "netloc/model/same-fabric.h"
#include "netloc/store/fabric-files.h"
#include "netloc/store/gaps.h"
#include "netloc/store/guest-data.h"
#include "netloc/store/lock.h"
#include "netloc/store/past.h"
#include "netloc/util/context.h"

/* One of the fabrics to store. */
struct update {
	const struct netloc_fabric *old; /* the stored record that it replaces, or NULL */
	const char *old_path;
	struct nli_store_result result;
	struct nli_fabric_files files;
	struct nli_file baseline; /* not begun where the stored one stays */
};

/* The files of a fabric that the directory holds already. */
struct stored_files {
	char *path;
	struct nli_stamp stamp;
	struct nli_file index; /* begun if it stays, but needs another index */
};

struct store {
	const struct netloc_ctx *ctx;
	const struct nli_store_options *options;
	struct netloc_snapshot *snapshot;
	struct update *updates; /* one per fabric of the snapshot */
	struct netloc_snapshot stored;
	NLI_ARRAY(struct stored_files) files; /* per stored fabric */
	bool distrusts_indexes; /* so every XML file is read, and must be sound */
};

static int open_stored(const struct store *store, const char *path, struct netloc_fabric **fabricp,
		       struct nli_stamp *stamp, struct netloc_error *err)
{
	if (store->distrusts_indexes || nli_index_open(path, NLI_CHECK_ALL, fabricp, NULL) < 0)
		return nli_fabric_files_parse(path, fabricp, stamp, err);
	*stamp = *(const struct nli_stamp *)(*fabricp)->storage;
	return 0;
}

/* A file that cannot be read holds no fabric: a new one of its name sends it to previous/. */
static int read_stored(const char *path, void *arg, struct netloc_error *err)
{
	struct store *store = arg;
	struct stored_files files = { 0 };
	struct netloc_fabric *fabric;
	struct netloc_error cause;
	int rc = open_stored(store, path, &fabric, &files.stamp, &cause);

	if (rc == -ENOMEM || (rc < 0 && store->distrusts_indexes))
		return nli_fail(err, rc, "%s", cause.text);
	if (rc < 0) {
		nli_log(store->ctx, NLI_LOG_WARNING, "%s", cause.text);
		return 0;
	}
	rc = nli_snapshot_add(&store->stored, fabric, err);
	if (rc < 0)
		return rc;
	files.path = strdup(path);
	if (files.path && !NLI_PUSH(&store->files, files))
		return 0;
	free(files.path);
	return nli_fail_memory(err);
}

static int find_old_records(struct store *store, struct netloc_error *err)
{
	int rc = nli_directory_each(store->options->directory, NLI_XML_SUFFIX, read_stored, store,
				    err);
	uint32_t *earlier;

	if (rc < 0)
		return rc;
	earlier = nli_earlier_records_new(store->snapshot, &store->stored);
	if (!earlier)
		return nli_fail_memory(err);
	for (size_t i = 0; i < store->snapshot->fabrics.count; i++) {
		if (earlier[i] >= store->files.count)
			continue;
		store->updates[i].old = store->stored.fabrics.items[earlier[i]];
		store->updates[i].old_path = store->files.items[earlier[i]].path;
	}
	free(earlier);
	return 0;
}

static struct nli_path path_for(const struct store *store, const char *name)
{
	return nli_path("%s/%s" NLI_XML_SUFFIX, store->options->directory, name);
}

static bool is_taken(const struct store *store, size_t index, const char *name)
{
	for (size_t i = 0; i < store->files.count; i++) {
		const struct netloc_fabric *stored = store->stored.fabrics.items[i];

		if (stored != store->updates[index].old &&
		    (!strcmp(nli_fabric_name(stored), name) ||
		     !strcmp(store->files.items[i].path, path_for(store, name).text)))
			return true;
	}
	for (size_t i = 0; i < index; i++)
		if (!strcmp(nli_fabric_name(store->snapshot->fabrics.items[i]), name))
			return true;
	return false;
}

static int choose_name(const struct store *store, size_t index, struct nli_label *name,
		       struct netloc_error *err)
{
	const struct netloc_fabric *fabric = store->snapshot->fabrics.items[index];
	const struct netloc_fabric *old = store->updates[index].old;
	bool inherits = old && !store->options->renames;

	*name = nli_label("%s", nli_fabric_name(inherits ? old : fabric));
	if (inherits || !is_taken(store, index, name->text))
		return 0;
	if (!store->options->renames)
		*name = nli_fabric_distinct_name(fabric);
	if (is_taken(store, index, name->text))
		return nli_fail(err, -EEXIST,
				"%s holds another fabric called %s; give this one another --name",
				store->options->directory, name->text);
	return 0;
}

/* A scan that met no switch may be of any stored fabric, and is no new one. */
static bool reached_no_switch(const struct store *store, const struct netloc_fabric *fabric)
{
	return store->stored.fabrics.count && !nli_fabric_complete(fabric) &&
	       !nli_summary(fabric)->nodes_of_kind[NLI_KIND_SWITCH];
}

static void warn_of_lost_names(const struct store *store, const struct netloc_fabric *fabric,
			       const struct netloc_fabric *stored)
{
	unsigned lost = 0;

	NLI_EACH_NODE(fabric, i)
		lost += nli_node(fabric, i)->naming == NLI_NAMING_GUID &&
			nli_node(stored, nli_find_node(stored, nli_node(fabric, i)->guid))
					->naming >= NLI_NAMING_MAP;
	if (lost)
		nli_log(store->ctx, NLI_LOG_WARNING,
			"%u nodes of %s lose their names without the --hwloc-dir or --name-map that it was stored with; netloc.conf can hold both",
			lost, nli_fabric_name(stored));
}

static int choose_place(const struct store *store, size_t index, struct netloc_error *err)
{
	const struct netloc_fabric *fabric = store->snapshot->fabrics.items[index];
	const struct netloc_fabric *old = store->updates[index].old;
	struct nli_store_result *result = &store->updates[index].result;
	struct nli_path partial = nli_path("%s/" NLI_PARTIAL_DIRECTORY, store->options->directory);

	if (old) {
		result->path = nli_path("%s", store->updates[index].old_path);
		result->set_aside = nli_gaps_hide(fabric, old);
	} else {
		result->path = path_for(store, nli_fabric_name(fabric));
		result->set_aside = reached_no_switch(store, fabric);
	}
	result->set_aside &= !store->options->ignores_gaps;
	result->replaced = !result->set_aside && !access(result->path.text, F_OK);
	if (old && !result->set_aside)
		warn_of_lost_names(store, fabric, old);
	if (!result->set_aside)
		return 0;
	result->path = nli_path("%s/%s", partial.text, basename(result->path.text));
	return nli_directory_make(partial.text, err);
}

/* Note with each adapter what the snapshot's hwloc/ holds for its host. */
static int mark_host_xml(const struct store *store, struct netloc_fabric **fabricp, bool by_chip,
			 struct netloc_error *err)
{
	struct nli_path directory = nli_path("%s/" NLI_HWLOC_DIRECTORY, store->options->directory);
	struct netloc_fabric marked = by_chip ? nli_by_chip(*fabricp) : **fabricp;
	struct nli_image *image = NULL;

	for (uint32_t i = 0; i < nli_node_count(&marked); i++) {
		const struct nli_node *node = nli_node(&marked, i);
		enum nli_hwloc_file file = NLI_HWLOC_NONE;
		int rc;

		if (node->kind == NLI_KIND_ADAPTER && node->naming != NLI_NAMING_GUID)
			file = nli_host_xml_file_kind(directory.text, nli_node_name(&marked, i));
		if (file == node->hwloc_file)
			continue;
		rc = nli_fabric_edit(fabricp, &image, err);
		if (rc < 0)
			return rc;
		marked = by_chip ? nli_by_chip(*fabricp) : **fabricp;
		((struct nli_node *)nli_node(&marked, i))->hwloc_file = (uint8_t)file;
	}
	if (image)
		nli_image_seal(image);
	return 0;
}

/* A damaged baseline is left as it is, for `check` to refuse: a new one would hide what is missing.
 */
static int prepare_baseline(const struct store *store, size_t index, struct netloc_error *err)
{
	const char *directory = store->options->directory;
	struct update *update = &store->updates[index];
	struct nli_cabling cabling;
	int rc = nli_cabling_init(&cabling, store->snapshot->fabrics.items[index]);

	cabling.now = time(NULL);
	rc = rc < 0 ? nli_fail_memory(err)
		    : nli_baseline_load(&cabling, directory, update->old, err);
	if (!rc) {
		rc = nli_baseline_prepare(&update->baseline, &cabling, directory, err);
	} else if (rc == -EBADMSG) {
		nli_log(store->ctx, NLI_LOG_WARNING, "%s",
			err ? err->text : "the baseline is damaged");
		rc = 0;
	}
	nli_cabling_release(&cabling);
	return rc;
}

/* The baseline goes first. It keeps what the record before it had, so either pair is sound. */
static int commit(const struct store *store, size_t index, struct netloc_error *err)
{
	const char *directory = store->options->directory;
	const char *name = nli_fabric_name(store->snapshot->fabrics.items[index]);
	struct update *update = &store->updates[index];
	struct nli_path partial = nli_path("%s/" NLI_PARTIAL_DIRECTORY "/%s", directory,
					   basename(update->result.path.text));
	bool has_baseline = update->baseline.path;
	int rc = has_baseline ? nli_file_commit(&update->baseline, err) : 0;

	if (!rc)
		rc = nli_fabric_files_commit(&update->files, err);
	if (rc < 0 || update->result.set_aside)
		return rc;
	unlink(partial.text);
	unlink(nli_index_path(partial.text).text);
	if (has_baseline && update->old && strcmp(name, nli_fabric_name(update->old)) != 0)
		unlink(nli_baseline_path(directory, nli_fabric_name(update->old)).text);
	return 0;
}

static int prepare(struct store *store, size_t index, struct netloc_error *err)
{
	struct netloc_fabric **fabricp = &store->snapshot->fabrics.items[index];
	struct update *update = &store->updates[index];
	struct nli_label name;
	int rc = choose_name(store, index, &name, err);

	if (!rc)
		rc = nli_fabric_rename(fabricp, name.text, err);
	if (!rc)
		rc = mark_host_xml(store, fabricp, false, err);
	if (!rc && nli_has_planes(*fabricp))
		rc = mark_host_xml(store, fabricp, true, err);
	if (!rc)
		rc = choose_place(store, index, err);
	if (!rc && store->options->logs_gaps)
		nli_gaps_log(store->ctx, *fabricp, update->old);
	if (!rc && !update->result.set_aside)
		rc = prepare_baseline(store, index, err);
	return rc;
}

static int compare_paths(const void *a, const void *b)
{
	return nli_natural_compare(((const struct nli_guest_update *)a)->path,
				   ((const struct nli_guest_update *)b)->path);
}

static bool stays(const struct store *store, size_t index)
{
	for (size_t i = 0; i < store->snapshot->fabrics.count; i++)
		if (!strcmp(store->updates[i].result.path.text, store->files.items[index].path))
			return false;
	return true;
}

/* Groups are named and numbered across a snapshot, so a fabric that stays may need a new index. */
static int prepare_guest_data(struct store *store, struct netloc_error *err)
{
	struct nli_guest_update *all = NLI_NEW(struct nli_guest_update,
					       store->snapshot->fabrics.count + store->files.count);
	size_t count = 0;
	int rc;

	if (!all)
		return nli_fail_memory(err);
	for (size_t i = 0; i < store->snapshot->fabrics.count; i++)
		if (!store->updates[i].result.set_aside)
			all[count++] =
				(struct nli_guest_update){ &store->snapshot->fabrics.items[i],
							   store->updates[i].old,
							   store->updates[i].result.path.text };
	for (size_t i = 0; i < store->files.count; i++)
		if (stays(store, i))
			all[count++] = (struct nli_guest_update){ &store->stored.fabrics.items[i],
								  store->stored.fabrics.items[i],
								  store->files.items[i].path };
	nli_sort(all, count, sizeof(*all), compare_paths);
	rc = nli_guest_data_update(all, count, store->options->directory, err);
	free(all);
	/* One that was parsed, or has changed, is no longer mapped. */
	for (size_t i = 0; i < store->files.count && !rc; i++) {
		struct stored_files *files = &store->files.items[i];

		if (stays(store, i) && !store->stored.fabrics.items[i]->mapped_size)
			rc = nli_index_prepare(&files->index, files->path, &files->stamp,
					       store->stored.fabrics.items[i], err);
	}
	return rc;
}

static int sync_directories(const char *directory, struct netloc_error *err)
{
	int rc = 0;

	for (const char *const *part = nli_snapshot_parts; *part && !rc; part++) {
		struct nli_path path = nli_path("%s/%s", directory, *part);

		if (!access(path.text, F_OK))
			rc = nli_directory_sync(path.text, err);
	}
	return rc;
}

/* Every file is written before the first is replaced, so that a full disk replaces none. */
static int update_all(struct store *store, const struct nli_host_xml_set *hosts,
		      struct netloc_error *err)
{
	size_t count = store->snapshot->fabrics.count;
	int rc = find_old_records(store, err);
	struct nli_label name;

	/* A name that is refused must be so before anything is written. */
	if (!rc && store->options->renames)
		rc = choose_name(store, 0, &name, err);
	if (!rc && hosts)
		rc = nli_host_xml_store(hosts, store->options->directory, err);
	for (size_t i = 0; i < count && !rc; i++)
		rc = prepare(store, i, err);
	if (!rc)
		rc = prepare_guest_data(store, err);
	for (size_t i = 0; i < count && !rc; i++)
		rc = nli_fabric_files_prepare(&store->updates[i].files,
					      store->updates[i].result.path.text,
					      store->snapshot->fabrics.items[i], err);
	for (size_t i = 0; i < count && !rc; i++)
		if (store->updates[i].result.replaced)
			rc = nli_fabric_files_link_previous(store->updates[i].result.path.text,
							    err);
	for (size_t i = 0; i < count && !rc; i++)
		rc = commit(store, i, err);
	NLI_EACH(files, &store->files)
		if (!rc && files->index.path)
			rc = nli_file_commit(&files->index, err);
	if (!rc)
		rc = sync_directories(store->options->directory, err);
	for (size_t i = 0; i < count; i++) {
		nli_fabric_files_release(&store->updates[i].files);
		nli_file_release(&store->updates[i].baseline);
		if (store->options->results)
			store->options->results[i] = store->updates[i].result;
	}
	return rc;
}

static int tell_stored(const struct store *store, struct netloc_error *err)
{
	size_t count = store->snapshot->fabrics.count;
	const struct netloc_fabric **old = NLI_NEW(const struct netloc_fabric *, count);

	if (!old)
		return nli_fail_memory(err);
	for (size_t i = 0; i < count; i++)
		old[i] = store->updates[i].old;
	store->options->then(&(struct nli_stored){ store->options, store->snapshot, old },
			     store->options->arg);
	free(old);
	return 0;
}

/* Returns how many fabrics the directory held. */
static int update_directory(struct store *store, const struct nli_host_xml_set *hosts,
			    struct netloc_error *err)
{
	int rc;

	store->updates = NLI_NEW(struct update, store->snapshot->fabrics.count);
	rc = store->updates ? update_all(store, hosts, err) : nli_fail_memory(err);
	if (!rc && store->options->then)
		rc = tell_stored(store, err);
	NLI_EACH(files, &store->files) {
		nli_file_release(&files->index);
		free(files->path);
	}
	free(store->files.items);
	for (const char *const *part = nli_snapshot_parts; *part; part++)
		nli_large_indexes_prune(nli_path("%s/%s", store->options->directory, *part).text);
	nli_snapshot_clear(&store->stored);
	free(store->updates);
	return rc < 0 ? rc : (int)store->files.count;
}

int nli_store(const struct netloc_ctx *ctx, struct nli_open_result *source,
	      const struct nli_store_options *options, struct netloc_error *err)
{
	struct store store = { .ctx = ctx, .options = options, .snapshot = &source->snapshot };
	int rc = nli_directory_make(options->directory, err);
	int lock = rc < 0 ? rc : nli_lock_take(options->directory, err);

	if (lock < 0)
		return lock;
	rc = update_directory(&store, &source->hosts, err);
	nli_lock_release(options->directory, lock);
	return NLI_MIN(rc, 0);
}

int nli_store_index(const struct netloc_ctx *ctx, const char *directory, bool rebuilds,
		    struct netloc_error *err)
{
	struct netloc_snapshot nothing = { 0 };
	struct store store = { ctx, &(struct nli_store_options){ .directory = directory }, &nothing,
			       .distrusts_indexes = rebuilds };

	return update_directory(&store, NULL, err);
}
