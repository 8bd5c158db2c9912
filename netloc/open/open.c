/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/open/open.h"

#include <string.h>
#include <unistd.h>

#include "netloc/open/files.h"
#include "netloc/open/live.h"
#include "netloc/open/naming.h"
#include "netloc/open/provenance.h"
#include "netloc/open/revise.h"

struct reading {
	const struct netloc_ctx *ctx;
	const struct nli_open_options *open_options;
	struct nli_open_result *source;
	struct nli_texts sources; /* borrowed; none for the system's snapshot */
	struct nli_namers namers;
	struct nli_parts parts;
};

/* A failure is reported when nli_host_xml_add_local() tries again. */
static void load_own_topology(void *arg)
{
	struct nli_host_xml_set *hosts = arg;

	if (!hosts->local)
		nli_topology_local(&hosts->local, HWLOC_TYPE_FILTER_KEEP_NONE, NULL);
}

static int read_live(struct reading *reading, struct netloc_error *err)
{
	struct netloc_snapshot scanned = { 0 };
	struct nli_scan_options options = reading->open_options->scan;
	int rc;

	options.meanwhile = load_own_topology;
	options.arg = &reading->source->hosts;
	rc = nli_live_scan(reading->ctx, &options, &scanned, err);
	reading->source->found_gaps |= rc > 0;
	for (size_t i = 0; i < scanned.fabrics.count && rc >= 0; i++) {
		const struct netloc_fabric *fabric = scanned.fabrics.items[i];
		struct nli_builder *builder = nli_revision_begin(fabric);

		reading->source->found_gaps |= !nli_fabric_complete(fabric);
		if (builder)
			nli_provenance_tell(builder, nli_summary(fabric)->time,
					    reading->open_options->command);
		rc = builder ? nli_parts_add(&reading->parts,
					     (struct nli_part){ .builder = builder }, err)
			     : nli_fail_memory(err);
	}
	nli_snapshot_clear(&scanned);
	return NLI_MIN(rc, 0);
}

static int read_system(struct reading *reading, struct netloc_error *err)
{
	struct nli_path system = nli_ctx_path(reading->ctx, NLI_INSTALLED_SNAPSHOT);
	int rc = nli_snapshot_read(reading->ctx, system.text, &reading->parts, err);

	if (!rc || (rc == -ENOENT && access(system.text, F_OK) < 0))
		return nli_fail(
			err, -ENOENT,
			"no snapshot in %s; run 'netloc gather' as root, or name a source with -i",
			system.text);
	return NLI_MIN(rc, 0);
}

static int read_sources(struct reading *reading, struct netloc_error *err)
{
	int rc = reading->sources.count ? 0 : read_system(reading, err);

	for (size_t i = 0; i < reading->sources.count && !rc; i++)
		if (strcmp(reading->sources.items[i], NLI_SOURCE_LIVE) != 0)
			rc = nli_path_read(reading->ctx, reading->sources.items[i], &reading->parts,
					   err);
	if (!rc && reading->source->is_live)
		rc = read_live(reading, err);
	if (!rc)
		rc = nli_parts_build(&reading->parts, &reading->source->snapshot,
				     &reading->source->found_gaps, err);
	return rc;
}

/* The old gatherer's hwloc/ names hosts. A snapshot's has done so, and only needs copying. */
static int find_hosts(const struct reading *reading, struct netloc_error *err)
{
	const char *directory =
		nli_naming_option(reading->ctx, reading->open_options, NLI_OPTION_HWLOC_DIR);
	const struct netloc_snapshot *snapshot = &reading->source->snapshot;
	struct nli_host_xml_set *hosts = &reading->source->hosts;
	int rc = *directory ? nli_host_xml_add_files(hosts, reading->ctx, directory, true, snapshot,
						     err)
			    : 0;

	if (!rc && !reading->sources.count)
		rc = nli_host_xml_add_source(
			hosts, nli_ctx_path(reading->ctx, NLI_INSTALLED_SNAPSHOT).text, err);
	for (size_t i = 0; i < reading->sources.count && !rc; i++) {
		const char *source = reading->sources.items[i];
		struct nli_path own = nli_path("%s/" NLI_HWLOC_DIRECTORY, source);

		if (!nli_is_raw_directory(source))
			rc = nli_host_xml_add_source(hosts, source, err);
		else if (!access(own.text, F_OK))
			rc = nli_host_xml_add_files(hosts, reading->ctx, own.text, true, snapshot,
						    err);
	}
	if (!rc && reading->open_options->for_storing)
		rc = nli_host_xml_read_directories(hosts, reading->ctx, snapshot, err);
	if (!rc && reading->source->is_live && !reading->source->found_gaps)
		nli_hosts_tell_unreached(hosts, reading->ctx, snapshot);
	if (!rc && reading->source->is_live)
		rc = nli_host_xml_add_local(hosts, snapshot, err);
	return rc;
}

static void tell_meta(const struct nli_open_options *open_options, struct nli_builder *builder)
{
	for (size_t i = 0; i < open_options->meta.count; i++) {
		const char *pair = open_options->meta.items[i];
		size_t length = strcspn(pair, "=");

		nli_builder_add_note(builder, nli_path("%.*s", (int)length, pair).text,
				     pair + length + 1, true);
	}
}

/* Apply what the caller knows beyond the sources, and keep the fabrics' names apart. */
static int revise(const struct reading *reading, size_t index, struct netloc_error *err)
{
	const struct nli_open_options *open_options = reading->open_options;
	struct nli_open_result *source = reading->source;
	struct netloc_fabric **fabricp = &source->snapshot.fabrics.items[index];
	bool has_namesake =
		nli_snapshot_find(&source->snapshot, nli_fabric_name(*fabricp)) != *fabricp;
	bool is_imported = open_options->for_storing && !nli_provenance(*fabricp, "version");
	struct nli_builder *builder;

	if (!has_namesake && !is_imported && !open_options->name && !open_options->meta.count &&
	    !open_options->devices.count && !source->hosts.ports.count &&
	    !reading->namers.map.names.count && !reading->namers.has_pattern)
		return 0;
	builder = nli_revision_begin(*fabricp);
	if (!builder)
		return nli_fail_memory(err);
	if (has_namesake)
		nli_builder_set_name(builder, nli_distinct_name(*fabricp).text);
	if (open_options->name)
		nli_builder_set_name(builder, open_options->name);
	if (is_imported)
		nli_provenance_tell_import(builder, open_options->command);
	tell_meta(open_options, builder);
	nli_builder_set_devices(builder, &open_options->devices);
	if (reading->namers.has_pattern)
		nli_builder_set_host_pattern(builder, &reading->namers.pattern);
	nli_name_map_apply(&reading->namers.map, builder);
	nli_hosts_tell(&source->hosts, *fabricp, builder);
	return nli_revision_end(builder, fabricp, err);
}

static int check_opening(const struct nli_open_options *open_options, struct netloc_error *err)
{
	if (open_options->name && !nli_is_fabric_name(open_options->name))
		return nli_fail(
			err, -EINVAL,
			"'%s' cannot name a fabric: use up to %d letters, digits and \"._-:\"",
			open_options->name, NLI_NAME_MAX);
	for (size_t i = 0; i < open_options->meta.count; i++) {
		const char *pair = open_options->meta.items[i];
		size_t length = strcspn(pair, "=");

		if (!pair[length] || !nli_is_name(nli_path("%.*s", (int)length, pair).text))
			return nli_fail(err, -EINVAL,
					"--meta takes KEY=VALUE, with a key of letters, digits and "
					"\"._-\", not '%.100s'",
					pair);
		if (strlen(pair + length + 1) > NLI_NOTE_MAX)
			return nli_fail(err, -EINVAL,
					"the value of --meta %.*s is longer than %d bytes",
					(int)length, pair, NLI_NOTE_MAX);
	}
	return 0;
}

int nli_sources_open(const struct netloc_ctx *ctx, const struct nli_open_options *open_options,
		     struct nli_open_result *source, struct netloc_error *err)
{
	struct reading reading = { .ctx = ctx,
				   .open_options = open_options,
				   .source = source,
				   .sources = open_options->sources };
	const char *configured = nli_ctx_text(ctx, NLI_OPTION_SOURCE);
	int rc = check_opening(open_options, err);

	if (!reading.sources.count && *configured)
		reading.sources = (struct nli_texts){ &configured, 1, 1 };
	for (size_t i = 0; i < reading.sources.count; i++)
		source->is_live |= !strcmp(reading.sources.items[i], NLI_SOURCE_LIVE);
	if (!rc)
		rc = nli_namers_open(&reading.namers, ctx, open_options, source->is_live, err);
	if (!rc)
		rc = read_sources(&reading, err);
	nli_parts_release(&reading.parts);
	if (!rc && open_options->name && source->snapshot.fabrics.count > 1)
		rc = nli_fail(
			err, -EINVAL, "--name names one fabric, but there are %zu; choose one%s",
			source->snapshot.fabrics.count, source->is_live ? " with --port" : "");
	if (!rc && !open_options->scan.dry_run)
		rc = find_hosts(&reading, err);
	for (size_t i = 0; i < source->snapshot.fabrics.count && !rc; i++)
		rc = revise(&reading, i, err);
	if (!rc && open_options->devices.count && !nli_snapshot_host_count(&source->snapshot))
		rc = nli_fail(err, -ENOENT, "no device matches '%s'; see 'netloc list adapters'",
			      open_options->devices.items[0]);
	nli_namers_release(&reading.namers);
	return rc;
}

void nli_open_result_release(struct nli_open_result *source)
{
	nli_snapshot_clear(&source->snapshot);
	nli_host_xml_release(&source->hosts);
}
