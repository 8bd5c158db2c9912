/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/store/store.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "netloc/model/lookup.h"
#include "netloc/open/revise.h"
#include "netloc/store/fabric-files.h"
#include "netloc/store/lock.h"
#include "netloc/store/replace-policy.h"
#include "netloc/util/log.h"

/* A fabric that the directory holds already. */
struct resident {
	char *path;
	struct netloc_fabric *fabric;
	bool has_successor;
};

struct arrival {
	const struct resident *predecessor; /* may be NULL */
	struct nli_store_result result;
	struct nli_fabric_files pair;
};

struct store {
	const struct netloc_ctx *ctx;
	const struct nli_store_options *options;
	struct netloc_snapshot *snapshot;
	struct arrival *arrivals; /* one per fabric of the snapshot */
	NLI_ARRAY(struct resident) residents;
};

/* A file that cannot be read is no resident: a new fabric of its name sends it to previous/. */
static int meet_resident(const char *path, void *arg, struct netloc_error *err)
{
	struct store *store = arg;
	struct netloc_fabric *fabric;
	struct resident *resident;
	struct netloc_error cause;

	if (nli_fabric_files_read(path, &fabric, &cause) < 0) {
		nli_log(store->ctx, NLI_LOG_WARNING, "%s", cause.text);
		return 0;
	}
	resident = NLI_APPEND(&store->residents);
	if (!resident) {
		nli_fabric_close(fabric);
		return nli_fail_memory(err);
	}
	*resident = (struct resident){ .path = strdup(path), .fabric = fabric };
	return resident->path ? 0 : nli_fail_memory(err);
}

/* Pair the two that are most alike. Returns false when no two are. */
static bool match_closest(struct store *store)
{
	struct arrival *successor = NULL;
	struct resident *closest = NULL;
	uint32_t most = 0;

	for (size_t i = 0; i < store->snapshot->fabrics.count; i++)
		for (size_t j = 0; j < store->residents.count; j++) {
			struct resident *resident = &store->residents.items[j];
			uint32_t likeness;

			if (store->arrivals[i].predecessor || resident->has_successor)
				continue;
			likeness =
				nli_likeness(store->snapshot->fabrics.items[i], resident->fabric);
			if (likeness > most) {
				most = likeness;
				successor = &store->arrivals[i];
				closest = resident;
			}
		}
	if (!closest)
		return false;
	successor->predecessor = closest;
	closest->has_successor = true;
	return true;
}

static struct nli_path path_for(const struct store *store, const char *name)
{
	return nli_path("%s/%s" NLI_XML_SUFFIX, store->options->directory, name);
}

static bool is_taken(const struct store *store, size_t index, const char *name)
{
	for (size_t i = 0; i < store->residents.count; i++) {
		const struct resident *resident = &store->residents.items[i];

		if (resident != store->arrivals[index].predecessor &&
		    (!strcmp(nli_fabric_name(resident->fabric), name) ||
		     !strcmp(resident->path, path_for(store, name).text)))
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
	const struct resident *predecessor = store->arrivals[index].predecessor;
	bool inherits = predecessor && !store->options->renames;

	snprintf(name->text, sizeof(name->text), "%s",
		 nli_fabric_name(inherits ? predecessor->fabric : fabric));
	if (inherits || !is_taken(store, index, name->text))
		return 0;
	if (!store->options->renames)
		*name = nli_distinct_name(fabric);
	if (is_taken(store, index, name->text))
		return nli_fail(err, -EEXIST,
				"%s holds another fabric called %s; give this one another --name",
				store->options->directory, name->text);
	return 0;
}

/* A scan that met no switch may be of any stored fabric, and is no new one. */
static bool is_stray(const struct store *store, const struct netloc_fabric *fabric)
{
	return store->residents.count && !nli_fabric_complete(fabric) &&
	       !nli_summary(fabric)->nodes_of_kind[NLI_KIND_SWITCH];
}

static void warn_of_lost_names(const struct store *store, const struct netloc_fabric *fabric,
			       const struct netloc_fabric *stored)
{
	unsigned lost = 0;

	for (uint32_t i = 0; i < nli_count(fabric, NLI_SECTION_NODES); i++)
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
	const struct resident *predecessor = store->arrivals[index].predecessor;
	struct nli_store_result *result = &store->arrivals[index].result;
	struct nli_path partial = nli_path("%s/" NLI_PARTIAL_DIRECTORY, store->options->directory);

	result->path = predecessor ? nli_path("%s", predecessor->path)
				   : path_for(store, nli_fabric_name(fabric));
	result->set_aside = !store->options->ignores_gaps &&
			    (predecessor ? nli_gaps_hide(fabric, predecessor->fabric)
					 : is_stray(store, fabric));
	result->replaced = !result->set_aside && !access(result->path.text, F_OK);
	if (predecessor && !result->set_aside)
		warn_of_lost_names(store, fabric, predecessor->fabric);
	if (!result->set_aside)
		return 0;
	result->path = nli_path("%s/%s", partial.text, basename(result->path.text));
	return nli_directory_make(partial.text, err);
}

static int prepare(struct store *store, size_t index, struct netloc_error *err)
{
	struct netloc_fabric **fabricp = &store->snapshot->fabrics.items[index];
	struct arrival *arrival = &store->arrivals[index];
	struct nli_label name;
	int rc = choose_name(store, index, &name, err);

	if (!rc)
		rc = nli_revise_for_store(fabricp, name.text, store->options->directory, err);
	if (!rc)
		rc = choose_place(store, index, err);
	if (!rc)
		rc = nli_fabric_files_prepare(&arrival->pair, arrival->result.path.text, *fabricp,
					      err);
	return rc;
}

/* Every file is written before the first is replaced, so that a full disk replaces none. */
static int update(struct store *store, const struct nli_host_xml_set *hosts,
		  struct netloc_error *err)
{
	size_t count = store->snapshot->fabrics.count;
	int rc = nli_directory_each(store->options->directory, NLI_XML_SUFFIX, meet_resident, store,
				    err);
	struct nli_label name;

	rc = NLI_MIN(rc, 0);
	while (!rc && match_closest(store))
		continue;
	/* A name that is refused must be so before anything is written. */
	if (!rc && store->options->renames)
		rc = choose_name(store, 0, &name, err);
	if (!rc)
		rc = nli_host_xml_store(hosts, store->options->directory, err);
	for (size_t i = 0; i < count && !rc; i++)
		rc = prepare(store, i, err);
	for (size_t i = 0; i < count && !rc; i++)
		if (store->arrivals[i].result.replaced)
			rc = nli_fabric_files_retire(store->arrivals[i].result.path.text, err);
	for (size_t i = 0; i < count && !rc; i++)
		rc = nli_fabric_files_commit(&store->arrivals[i].pair, err);
	for (size_t i = 0; i < count; i++) {
		nli_fabric_files_release(&store->arrivals[i].pair);
		if (store->options->results)
			store->options->results[i] = store->arrivals[i].result;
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
	store.arrivals = NLI_NEW(struct arrival, source->snapshot.fabrics.count);
	rc = store.arrivals ? update(&store, &source->hosts, err) : nli_fail_memory(err);
	nli_lock_release(options->directory, lock);
	for (size_t i = 0; i < store.residents.count; i++) {
		nli_fabric_close(store.residents.items[i].fabric);
		free(store.residents.items[i].path);
	}
	free(store.residents.items);
	free(store.arrivals);
	return rc;
}

static int reindex_file(const char *path, void *unused, struct netloc_error *err)
{
	(void)unused;
	return nli_fabric_files_reindex(path, err);
}

int nli_store_reindex(const char *directory, struct netloc_error *err)
{
	int lock = nli_lock_take(directory, err), rc;

	if (lock < 0)
		return lock;
	rc = nli_directory_each(directory, NLI_XML_SUFFIX, reindex_file, NULL, err);
	nli_lock_release(directory, lock);
	return rc;
}
