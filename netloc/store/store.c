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
#include "netloc/store/lock.h"
#include "netloc/store/past.h"
#include "netloc/util/context.h"

#define GAPS_SHOWN 10

static bool is_lost_switch(const struct netloc_fabric *fresh, const struct netloc_fabric *stored,
			   uint32_t node)
{
	return nli_is_switch(stored, node) &&
	       nli_find_node(fresh, nli_node(stored, node)->guid) == NLI_NONE;
}

static bool has_gap(const struct netloc_fabric *fabric, const struct nli_gap *gap)
{
	NLI_EACH_GAP(fabric, other)
		if (other->guid == gap->guid && other->port == gap->port)
			return true;
	return false;
}

static uint32_t find_peer(const struct netloc_fabric *fabric, const struct nli_gap *gap)
{
	return nli_peer_node(
		fabric,
		nli_node_port(nli_node(fabric, nli_find_node(fabric, gap->guid)), gap->port));
}

/* What was failing already, when the fabric was stored, must not block every update since. */
static bool gap_hides(const struct netloc_fabric *fresh, const struct netloc_fabric *stored,
		      const struct nli_gap *gap, bool lacks_switches)
{
	if (!gap->guid)
		return lacks_switches || nli_summary(fresh)->tables < nli_summary(stored)->tables;
	if (gap->port == NLI_NONE)
		return nli_is_switch(stored, nli_find_node(stored, gap->guid)) &&
		       !has_gap(stored, gap);
	if (find_peer(stored, gap) != NLI_NONE)
		return is_lost_switch(fresh, stored, find_peer(stored, gap));
	/* A missing switch may have been recabled to a port that was free. */
	return lacks_switches && gap->port && find_peer(fresh, gap) == NLI_NONE &&
	       !has_gap(stored, gap);
}

/* Could a gap in `new` hide a switch, a chip of one or a table that `old` has? */
static bool gaps_hide(const struct netloc_fabric *new, const struct netloc_fabric *old)
{
	const struct netloc_fabric chips[] = { nli_by_chip(new), nli_by_chip(old) };
	const struct netloc_fabric *fresh = &chips[0], *stored = &chips[1];
	bool lacks_switches = nli_shared_nodes(stored, fresh, NLI_KIND_SWITCH) <
			      nli_summary(stored)->nodes_of_kind[NLI_KIND_SWITCH];

	NLI_EACH_GAP(fresh, gap)
		if (gap_hides(fresh, stored, gap, lacks_switches))
			return true;
	return false;
}

/* One of the fabrics to store. */
struct update {
	const struct netloc_fabric *old; /* the stored record that it replaces, or NULL */
	const char *old_path;
	struct nli_store_result result;
	struct nli_fabric_files files;
	struct nli_file baseline; /* not begun where the stored one stays */
};

struct store {
	const struct netloc_ctx *ctx;
	const struct nli_store_options *options;
	struct netloc_snapshot *snapshot;
	struct update *updates; /* one per fabric of the snapshot */
	struct netloc_snapshot stored; /* what the directory holds already */
	NLI_ARRAY(char *) stored_paths; /* per stored fabric */
};

/* A file that cannot be read holds no fabric: a new one of its name sends it to previous/. */
static int read_stored(const char *path, void *arg, struct netloc_error *err)
{
	struct store *store = arg;
	struct netloc_fabric *fabric;
	struct netloc_error cause;
	int rc = nli_fabric_files_read(path, &fabric, &cause);
	char **slot;

	if (rc == -ENOMEM)
		return nli_fail_memory(err);
	if (rc < 0) {
		nli_log(store->ctx, NLI_LOG_WARNING, "%s", cause.text);
		return 0;
	}
	rc = nli_snapshot_add(&store->stored, fabric, err);
	if (rc < 0)
		return rc;
	slot = NLI_APPEND(&store->stored_paths);
	if (slot)
		*slot = strdup(path);
	return slot && *slot ? 0 : nli_fail_memory(err);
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
		if (earlier[i] >= store->stored_paths.count)
			continue;
		store->updates[i].old = store->stored.fabrics.items[earlier[i]];
		store->updates[i].old_path = store->stored_paths.items[earlier[i]];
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
	for (size_t i = 0; i < store->stored_paths.count; i++) {
		const struct netloc_fabric *stored = store->stored.fabrics.items[i];

		if (stored != store->updates[index].old &&
		    (!strcmp(nli_fabric_name(stored), name) ||
		     !strcmp(store->stored_paths.items[i], path_for(store, name).text)))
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
		result->set_aside = gaps_hide(fabric, old);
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

static bool was_named(const struct netloc_fabric *fabric, const struct netloc_fabric *old,
		      const struct nli_gap *gap, uint32_t node)
{
	const struct netloc_fabric chips = nli_by_chip(fabric);

	NLI_EACH_GAP(&chips, earlier)
		if (earlier == gap || nli_silent_switch(fabric, old, earlier) == node)
			return earlier != gap;
	return false;
}

static void log_gaps(const struct store *store, const struct netloc_fabric *fabric,
		     const struct netloc_fabric *old)
{
	const struct netloc_fabric chips = nli_by_chip(fabric),
				   known = nli_by_chip(old ? old : fabric);
	unsigned shown = 0;

	NLI_EACH_GAP(&chips, gap) {
		bool is_behind = old && gap->port && gap->port != NLI_NONE;
		uint32_t node = is_behind ? nli_silent_switch(fabric, old, gap) : NLI_NONE;

		if (shown == GAPS_SHOWN || (node != NLI_NONE && was_named(fabric, old, gap, node)))
			continue;
		shown++;
		if (node == NLI_NONE)
			nli_log(store->ctx, NLI_LOG_WARNING, "%s",
				nli_string(&chips, gap->message));
		else
			nli_log(store->ctx, NLI_LOG_WARNING, "%s has links, but does not answer",
				nli_node_name(&known, node));
	}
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
		log_gaps(store, *fabricp, update->old);
	if (!rc && !update->result.set_aside)
		rc = prepare_baseline(store, index, err);
	if (!rc)
		rc = nli_fabric_files_prepare(&update->files, update->result.path.text, *fabricp,
					      err);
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
	if (!rc)
		rc = nli_host_xml_store(hosts, store->options->directory, err);
	for (size_t i = 0; i < count && !rc; i++)
		rc = prepare(store, i, err);
	for (size_t i = 0; i < count && !rc; i++)
		if (store->updates[i].result.replaced)
			rc = nli_fabric_files_link_previous(store->updates[i].result.path.text,
							    err);
	for (size_t i = 0; i < count && !rc; i++)
		rc = commit(store, i, err);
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

int nli_store(const struct netloc_ctx *ctx, struct nli_open_result *source,
	      const struct nli_store_options *options, struct netloc_error *err)
{
	struct store store = { .ctx = ctx, .options = options, .snapshot = &source->snapshot };
	int rc = nli_directory_make(options->directory, err);
	int lock = rc < 0 ? rc : nli_lock_take(options->directory, err);

	if (lock < 0)
		return lock;
	store.updates = NLI_NEW(struct update, source->snapshot.fabrics.count);
	rc = store.updates ? update_all(&store, &source->hosts, err) : nli_fail_memory(err);
	nli_lock_release(options->directory, lock);
	NLI_EACH(path, &store.stored_paths)
		free(*path);
	free(store.stored_paths.items);
	nli_snapshot_clear(&store.stored);
	free(store.updates);
	return rc;
}

int nli_store_reindex(const char *directory, struct netloc_error *err)
{
	int lock = nli_lock_take(directory, err), rc;

	if (lock < 0)
		return lock;
	rc = nli_directory_each(directory, NLI_XML_SUFFIX, nli_fabric_files_reindex, NULL, err);
	if (rc > 0 && nli_directory_sync(directory, err) < 0)
		rc = -EIO;
	nli_lock_release(directory, lock);
	return rc;
}
