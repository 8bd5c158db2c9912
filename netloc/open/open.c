/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/open/open.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "netloc/open/files.h"
#include "netloc/open/live.h"
#include "netloc/open/naming.h"
#include "netloc/open/provenance.h"

struct reading {
	const struct netloc_ctx *ctx;
	const struct nli_open_options *options;
	struct nli_open_result *result;
	struct nli_texts sources; /* borrowed; none for the system's snapshot */
	struct nli_naming_rules naming;
	struct nli_parts parts;
	struct nli_builders builders; /* borrowed from the parts, once hosts are to name adapters */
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
	struct nli_scan_options options = reading->options->scan;
	struct nli_parts scans = { 0 };
	int rc;

	options.while_waiting = load_own_topology;
	options.arg = &reading->result->hosts;
	rc = nli_live_scan(reading->ctx, &options, &scans, err);
	reading->result->found_gaps |= rc > 0;
	for (size_t i = 0; i < scans.all.count && rc >= 0; i++) {
		struct nli_builder *builder = scans.all.items[i].builder;

		nli_provenance_add(builder, nli_builder_time(builder), reading->options->command);
		rc = nli_parts_add(&reading->parts, scans.all.items[i], err);
		scans.all.items[i].builder = NULL;
	}
	nli_parts_release(&scans);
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
	if (!rc && reading->result->is_live)
		rc = read_live(reading, err);
	return rc < 0 ? rc : nli_parts_join(&reading->parts, err);
}

/* Hosts' topologies can name the adapters of any fabric, so none stays as it was built. */
static int prepare_for_hosts(struct reading *reading, struct netloc_error *err)
{
	for (size_t i = reading->builders.all.count; i < reading->parts.all.count; i++) {
		struct nli_builder **slot = NLI_APPEND(&reading->builders.all);
		int rc = slot ? nli_part_unbuild(&reading->parts.all.items[i], err)
			      : nli_fail_memory(err);

		if (rc < 0)
			return rc;
		*slot = reading->parts.all.items[i].builder;
	}
	return 0;
}

static int read_hosts(struct reading *reading, const char *path, struct netloc_error *err)
{
	int rc = prepare_for_hosts(reading, err);

	if (rc < 0)
		return rc;
	return nli_host_xml_add_files(&reading->result->hosts, reading->ctx, path,
				      &reading->builders, err);
}

/* The old gatherer's hwloc/ names hosts. A snapshot's has done so, and only needs copying. */
static int find_hosts(struct reading *reading, struct netloc_error *err)
{
	const char *directory =
		nli_naming_option(reading->ctx, reading->options, NLI_OPTION_HWLOC_DIR);
	struct nli_path system = nli_ctx_path(reading->ctx, NLI_INSTALLED_SNAPSHOT);
	struct nli_host_xml_set *hosts = &reading->result->hosts;
	int rc = *directory ? read_hosts(reading, directory, err) : 0;

	if (!rc && !reading->sources.count)
		rc = nli_host_xml_add_source(hosts, system.text, err);
	for (size_t i = 0; i < reading->sources.count && !rc; i++) {
		const char *source = reading->sources.items[i];
		struct nli_path own = nli_path("%s/" NLI_HWLOC_DIRECTORY, source);

		if (!nli_is_raw_directory(source))
			rc = nli_host_xml_add_source(hosts, source, err);
		else if (!access(own.text, F_OK))
			rc = read_hosts(reading, own.text, err);
	}
	if (!rc && reading->options->for_storing)
		rc = nli_host_xml_read_directories(hosts, reading->ctx, err);
	if (rc < 0 || !reading->result->is_live)
		return rc;
	rc = prepare_for_hosts(reading, err);
	return rc < 0 ? rc : nli_host_xml_add_local(hosts, &reading->builders, err);
}

static void add_meta(const struct nli_open_options *options, struct nli_builder *builder)
{
	for (size_t i = 0; i < options->meta.count; i++) {
		const char *pair = options->meta.items[i];
		size_t length = strcspn(pair, "=");

		nli_builder_add_note(builder, nli_path("%.*s", (int)length, pair).text,
				     pair + length + 1, true);
	}
}

static bool changes_stored(const struct reading *reading, const struct netloc_fabric *fabric)
{
	const struct nli_open_options *options = reading->options;

	return options->meta.count || options->devices.count || reading->naming.map.names.count ||
	       reading->naming.has_pattern ||
	       (options->for_storing && !nli_provenance(fabric, "version"));
}

/* Add what the caller knows beyond the sources. */
static void add_options(const struct reading *reading, struct nli_builder *builder)
{
	const struct nli_open_options *options = reading->options;

	if (options->for_storing && !nli_builder_has_provenance(builder, "version"))
		nli_provenance_add_import(builder, options->command);
	add_meta(options, builder);
	nli_builder_set_devices(builder, &options->devices);
	if (reading->naming.has_pattern)
		nli_builder_set_host_pattern(builder, &reading->naming.pattern);
	nli_name_map_apply(&reading->naming.map, builder);
	nli_host_xml_name_adapters(&reading->result->hosts, builder);
}

/* This is a fabric's one build. A stored one that nothing changes needs none. */
static int build(const struct reading *reading, struct nli_part *part, struct netloc_error *err)
{
	int rc = 0;

	if (part->fabric && changes_stored(reading, part->fabric))
		rc = nli_part_unbuild(part, err);
	if (rc < 0 || !part->builder)
		return rc;
	add_options(reading, part->builder);
	rc = nli_builder_finish(part->builder, &part->fabric, err);
	reading->result->found_gaps |= nli_builder_found_gaps(part->builder);
	nli_builder_free(part->builder);
	part->builder = NULL;
	return rc;
}

/* Move a built fabric to the snapshot, under a name that no other has. */
static int add_fabric(const struct reading *reading, struct nli_part *part,
		      struct netloc_error *err)
{
	struct netloc_snapshot *snapshot = &reading->result->snapshot;
	int rc = 0;

	if (reading->options->name)
		rc = nli_fabric_rename(&part->fabric, reading->options->name, err);
	else if (nli_snapshot_find(snapshot, nli_fabric_name(part->fabric)))
		rc = nli_fabric_rename(&part->fabric, nli_fabric_distinct_name(part->fabric).text,
				       err);
	if (rc < 0)
		return rc;
	rc = nli_snapshot_add(snapshot, part->fabric, err);
	part->fabric = NULL;
	return rc;
}

static int open_all(struct reading *reading, struct netloc_error *err)
{
	const struct nli_open_options *options = reading->options;
	struct nli_open_result *result = reading->result;
	struct nli_parts *parts = &reading->parts;
	int rc = read_sources(reading, err);

	if (!rc && options->name && parts->all.count > 1)
		return nli_fail(err, -EINVAL,
				"--name names one fabric, but there are %zu; choose one%s",
				parts->all.count, result->is_live ? " with --port" : "");
	if (!rc && !options->scan.dry_run)
		rc = find_hosts(reading, err);
	for (size_t i = 0; i < parts->all.count && !rc; i++) {
		rc = build(reading, &parts->all.items[i], err);
		if (!rc)
			rc = add_fabric(reading, &parts->all.items[i], err);
	}
	if (!rc && result->is_live && !result->found_gaps)
		rc = nli_live_log_unreached(&result->hosts, reading->ctx, &result->snapshot, err);
	if (!rc && options->devices.count && !nli_snapshot_host_count(&result->snapshot))
		return nli_fail(err, -ENOENT, "no device matches '%s'; see 'netloc list adapters'",
				options->devices.items[0]);
	return rc;
}

static int check_options(const struct nli_open_options *options, struct netloc_error *err)
{
	if (options->name && !nli_is_fabric_name(options->name))
		return nli_fail(
			err, -EINVAL,
			"'%s' cannot name a fabric: use up to %d letters, digits and \"._-:\"",
			options->name, NLI_NAME_MAX);
	for (size_t i = 0; i < options->meta.count; i++) {
		const char *pair = options->meta.items[i];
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

int nli_sources_open(const struct netloc_ctx *ctx, const struct nli_open_options *options,
		     struct nli_open_result *result, struct netloc_error *err)
{
	struct reading reading = {
		.ctx = ctx, .options = options, .result = result, .sources = options->sources
	};
	const char *configured = nli_ctx_text(ctx, NLI_OPTION_SOURCE);
	int rc = check_options(options, err);

	if (!reading.sources.count && *configured)
		reading.sources = (struct nli_texts){ &configured, 1, 1 };
	for (size_t i = 0; i < reading.sources.count; i++)
		result->is_live |= !strcmp(reading.sources.items[i], NLI_SOURCE_LIVE);
	if (!rc)
		rc = nli_naming_rules_open(&reading.naming, ctx, options, result->is_live, err);
	if (!rc)
		rc = open_all(&reading, err);
	free(reading.builders.all.items);
	nli_parts_release(&reading.parts);
	nli_naming_rules_release(&reading.naming);
	return rc;
}

void nli_open_result_release(struct nli_open_result *result)
{
	nli_snapshot_clear(&result->snapshot);
	nli_host_xml_release(&result->hosts);
}
