/* SPDX-License-Identifier: BSD-3-Clause */
#include <stdlib.h>

#include "netloc/library/handles.h"
#include "netloc/model/guest.h"
#include "netloc/query/endpoint.h"
#include "netloc/store/guest-open.h"
#include "netloc/store/store.h"

_Static_assert(offsetof(struct nli_handle, source.snapshot) == 0, "a snapshot is its handle");

int netloc_snapshot_open(const struct netloc_ctx *ctx, const char *source,
			 struct netloc_snapshot **snapshotp, struct netloc_error *err)
{
	struct nli_handle *handle = calloc(1, sizeof(*handle));
	const struct nli_texts sources = { &source, source != NULL, 1 };
	struct netloc_error cause;
	int rc;

	if (!handle)
		return nli_fail_memory(err);
	if (ctx)
		rc = nli_ctx_copy(&handle->ctx, ctx, &cause);
	else
		rc = nli_guest_configure(&handle->ctx, nli_options, NLI_INSTALLED_LIBRARY, &cause);
	if (!rc)
		rc = nli_guest_open(&handle->ctx, &sources, &handle->source, &cause);
	if (rc < 0) {
		netloc_snapshot_close(&handle->source.snapshot);
		return nli_fail(err, rc, "%s", cause.text);
	}
	*snapshotp = &handle->source.snapshot;
	return 0;
}

void netloc_snapshot_close(struct netloc_snapshot *snapshot)
{
	struct nli_handle *handle = (struct nli_handle *)snapshot;

	if (!handle)
		return;
	nli_open_result_release(&handle->source);
	nli_ctx_release(&handle->ctx);
	free(handle);
}

/* A fabric from a dump also gains its provenance, which takes a build. */
static int copy_fabric(const struct netloc_fabric *fabric, struct netloc_fabric **copyp,
		       struct netloc_error *err)
{
	struct nli_builder *builder;
	int rc;

	if (nli_provenance(fabric, "version"))
		return nli_fabric_copy(fabric, copyp, err);
	builder = nli_builder_new();
	if (!builder)
		return nli_fail_memory(err);
	nli_builder_add_fabric(builder, fabric);
	nli_provenance_add_import(builder, NULL);
	rc = nli_builder_finish(builder, copyp, err);
	nli_builder_free(builder);
	return rc;
}

/* Storing may rename a fabric, and other threads may be reading ours. */
static int copy_for_store(const struct netloc_snapshot *snapshot, struct netloc_snapshot *copy,
			  struct netloc_error *err)
{
	int rc = 0;

	for (size_t i = 0; i < snapshot->fabrics.count && !rc; i++) {
		struct netloc_fabric *fabric = NULL;

		rc = copy_fabric(snapshot->fabrics.items[i], &fabric, err);
		if (!rc)
			rc = nli_snapshot_add(copy, fabric, err);
	}
	return rc;
}

int netloc_snapshot_save(const struct netloc_snapshot *snapshot, const char *directory,
			 struct netloc_error *err)
{
	const struct nli_handle *handle = nli_handle(snapshot);
	struct nli_store_options options = { .directory = directory,
					     .results = NLI_NEW(struct nli_store_result,
								snapshot->fabrics.count) };
	struct nli_open_result copy = { 0 };
	struct netloc_error cause;
	int rc;

	if (!options.results)
		return nli_fail_memory(err);
	rc = copy_for_store(snapshot, &copy.snapshot, &cause);
	if (!rc)
		rc = nli_host_xml_copy(&copy.hosts, &handle->source.hosts, &cause);
	if (!rc)
		rc = nli_host_xml_read_directories(&copy.hosts, &handle->ctx, &cause);
	if (!rc)
		rc = nli_store(&handle->ctx, &copy, &options, &cause);
	for (size_t i = 0; i < snapshot->fabrics.count && !rc; i++)
		if (options.results[i].set_aside)
			rc = nli_fail(
				&cause, -EAGAIN,
				"set aside as %s: its gaps could hide part of the stored fabric",
				options.results[i].path.text);
	nli_open_result_release(&copy);
	free(options.results);
	return rc < 0 ? nli_fail(err, rc, "%s", cause.text) : 0;
}

int nli_handle_locate(const struct nli_handle *handle, const char *name, hwloc_topology_t topology,
		      const struct netloc_fabric **fabricp, const struct netloc_host **hostp,
		      struct netloc_error *err)
{
	struct nli_attach_context attach = {
		.ctx = &handle->ctx,
		.snapshot = &handle->source.snapshot,
		.topology = topology,
		.host = name ? name : "",
		.is_imported = topology && !hwloc_topology_is_thissystem(topology),
		.scanned_here = handle->source.is_live,
	};
	const struct nli_position *position;
	int rc = 0;

	if (!name && !attach.is_imported)
		attach.host = nli_ctx_text(&handle->ctx, NLI_OPTION_HOST);
	if (*attach.host)
		rc = nli_host_resolve(attach.snapshot, attach.host, &attach.host, err);
	if (rc < 0 || nli_positions_find(&attach) < 0)
		return rc < 0 ? rc : nli_fail_memory(err);
	position = nli_position_main(&attach);
	if (position) {
		*fabricp = position->fabric;
		*hostp = nli_host_handle(position->fabric, position->host);
	} else {
		const char *chosen = nli_ctx_text(&handle->ctx, NLI_OPTION_FABRIC);

		rc = nli_fail(err, -ENOENT, "%s is not on %s",
			      *attach.host ? attach.host : "this machine",
			      *chosen ? chosen : nli_snapshot_names(attach.snapshot).text);
	}
	free(attach.positions);
	return rc;
}

int netloc_snapshot_locate(const struct netloc_snapshot *snapshot, const char *name,
			   const struct netloc_fabric **fabricp, const struct netloc_host **hostp,
			   struct netloc_error *err)
{
	return nli_handle_locate(nli_handle(snapshot), name, NULL, fabricp, hostp, err);
}

const struct netloc_fabric *netloc_snapshot_next_fabric(const struct netloc_snapshot *snapshot,
							const struct netloc_fabric *previous)
{
	for (size_t i = 0; snapshot && i < snapshot->fabrics.count; i++)
		if (!previous || (i && snapshot->fabrics.items[i - 1] == previous))
			return snapshot->fabrics.items[i];
	return NULL;
}

const struct netloc_fabric *netloc_snapshot_find_fabric(const struct netloc_snapshot *snapshot,
							const char *name)
{
	return snapshot && name ? nli_snapshot_find(snapshot, name) : NULL;
}
