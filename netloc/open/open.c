/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/open/open.h"

#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "netloc/formats/name-map/name-map.h"
#include "netloc/open/additions.h"
#include "netloc/open/files.h"
#include "netloc/open/live.h"
#include "netloc/util/context.h"
#include "netloc/util/file.h"

static void add_local_time(struct nli_builder *builder, time_t gathered)
{
	struct tm parts;
	char text[64];

	tzset();
	if (gathered && localtime_r(&gathered, &parts) &&
	    strftime(text, sizeof(text), "%FT%T%z", &parts))
		nli_builder_add_note(builder, "local_time", text, false);
}

static void add_user(struct nli_builder *builder)
{
	struct passwd entry, *found = NULL;
	char text[4096];

	getpwuid_r(getuid(), &entry, text, sizeof(text), &found);
	if (!found)
		snprintf(text, sizeof(text), "%u", getuid());
	nli_builder_add_note(builder, "user", found ? found->pw_name : text, false);
}

/* Note this host, its system, the user, our version and, unless NULL, the command line. */
static void add_provenance(struct nli_builder *builder, int64_t gathered, const char *command)
{
	struct utsname machine = { 0 };

	uname(&machine);
	add_local_time(builder, gathered);
	nli_builder_add_note(builder, "host", machine.nodename, false);
	nli_builder_add_note(
		builder, "os",
		nli_label("%s %s %s", machine.sysname, machine.release, machine.machine).text,
		false);
	add_user(builder);
	if (command)
		nli_builder_add_note(builder, "command", command, false);
	nli_builder_add_note(builder, "version", PACKAGE_NAME " " PACKAGE_VERSION, false);
}

void nli_provenance_add_import(struct nli_builder *builder, const char *command)
{
	nli_builder_add_note(builder, "imported", nli_time_utc(time(NULL)).text, false);
	add_provenance(builder, 0, command);
}

/* What names nodes, beside their descriptions and the hosts' topologies. */
struct naming {
	struct nli_name_map map;
	regex_t pattern;
	bool has_pattern;
};

static bool is_site_snapshot(const struct netloc_ctx *ctx, const struct nli_open_options *options)
{
	return !options->sources.count && ctx->settings[NLI_OPTION_SOURCE].origin <= NLI_FROM_FILE;
}

const char *nli_naming_option(const struct netloc_ctx *ctx, const struct nli_open_options *options,
			      enum nli_option option)
{
	/* A stored snapshot has its names: queries must see what the plugin sees, and stay fast. */
	if (is_site_snapshot(ctx, options) && ctx->settings[option].origin == NLI_FROM_FILE)
		return "";
	return nli_ctx_text(ctx, option);
}

static int compile(struct naming *naming, const char *pattern, struct netloc_error *err)
{
	int code = regcomp(&naming->pattern, pattern, REG_EXTENDED);
	char reason[128];

	naming->has_pattern = !code;
	if (!code)
		return 0;
	regerror(code, &naming->pattern, reason, sizeof(reason));
	return nli_fail(err, -EINVAL, "the host pattern '%s' is no extended regular expression: %s",
			pattern, reason);
}

/* Before a scan, so that a mistake in the map or the pattern wastes none. */
static int read_naming(struct naming *naming, const struct netloc_ctx *ctx,
		       const struct nli_open_options *options, bool is_live,
		       struct netloc_error *err)
{
	const char *map = nli_naming_option(ctx, options, NLI_OPTION_NAME_MAP);
	const char *pattern = nli_naming_option(ctx, options, NLI_OPTION_HOST_PATTERN);
	const char *directory = nli_naming_option(ctx, options, NLI_OPTION_HWLOC_DIR);
	struct netloc_error cause;
	int rc = *pattern ? compile(naming, pattern, err) : 0;

	if (!rc && *directory && access(directory, R_OK) < 0)
		rc = nli_fail_errno(err, "read", directory);
	if (!rc && *map)
		return nli_name_map_read(map, &naming->map, err);
	/* Nobody asked for this one, so a mistake in it must not stop a gather. */
	if (!rc && is_live && !access(NLI_SYSTEM_NAME_MAP, F_OK) &&
	    nli_name_map_read(NLI_SYSTEM_NAME_MAP, &naming->map, &cause) < 0)
		nli_log(ctx, NLI_LOG_WARNING, "%s; the rest of it is not used", cause.text);
	return rc;
}

struct open_state {
	const struct netloc_ctx *ctx;
	const struct nli_open_options *options;
	struct nli_open_result *result;
	struct nli_texts sources; /* borrowed; none for the system's snapshot */
	struct naming naming;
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

static int read_live(struct open_state *state, struct netloc_error *err)
{
	struct nli_scan_options options = state->options->scan;
	struct nli_parts scans = { 0 };
	int rc;

	options.while_waiting = load_own_topology;
	options.arg = &state->result->hosts;
	rc = nli_live_scan(state->ctx, &options, &scans, err);
	state->result->found_gaps |= rc > 0;
	for (size_t i = 0; i < scans.all.count && rc >= 0; i++) {
		struct nli_builder *builder = scans.all.items[i].builder;

		add_provenance(builder, nli_builder_time(builder), state->options->command);
		rc = nli_parts_add(&state->parts, scans.all.items[i], err);
		scans.all.items[i].builder = NULL;
	}
	nli_parts_release(&scans);
	return NLI_MIN(rc, 0);
}

static int read_system(struct open_state *state, struct netloc_error *err)
{
	struct nli_path system = nli_ctx_path(state->ctx, NLI_INSTALLED_SNAPSHOT);
	int rc = nli_snapshot_read(state->ctx, system.text, &state->parts, err);

	if (!rc || (rc == -ENOENT && access(system.text, F_OK) < 0))
		return nli_fail(
			err, -ENOENT,
			"no snapshot in %s; run 'netloc gather' as root, or name a source with -i",
			system.text);
	return NLI_MIN(rc, 0);
}

static int read_sources(struct open_state *state, struct netloc_error *err)
{
	int rc = state->sources.count ? 0 : read_system(state, err);

	for (size_t i = 0; i < state->sources.count && !rc; i++)
		if (strcmp(state->sources.items[i], NLI_SOURCE_LIVE) != 0)
			rc = nli_path_read(state->ctx, state->sources.items[i], &state->parts, err);
	if (!rc && state->result->is_live)
		rc = read_live(state, err);
	if (!rc)
		rc = nli_parts_join(&state->parts, err);
	return rc < 0 ? rc : nli_additions_join(&state->parts, err);
}

/* Hosts' topologies can name the adapters of any fabric, so none stays as it was built. */
static int prepare_for_hosts(struct open_state *state, struct netloc_error *err)
{
	for (size_t i = state->builders.all.count; i < state->parts.all.count; i++) {
		struct nli_part *part = &state->parts.all.items[i];
		int rc = nli_part_unbuild(part, err);

		if (rc < 0)
			return rc;
		if (NLI_PUSH(&state->builders.all, part->builder) < 0)
			return nli_fail_memory(err);
	}
	return 0;
}

static int read_hosts(struct open_state *state, const char *path, struct netloc_error *err)
{
	int rc = prepare_for_hosts(state, err);

	if (rc < 0)
		return rc;
	return nli_host_xml_add_files(&state->result->hosts, state->ctx, path, &state->builders,
				      err);
}

/* The old gatherer's hwloc/ names hosts. A snapshot's has done so, and only needs copying. */
static int find_hosts(struct open_state *state, struct netloc_error *err)
{
	const char *directory = nli_naming_option(state->ctx, state->options, NLI_OPTION_HWLOC_DIR);
	struct nli_path system = nli_ctx_path(state->ctx, NLI_INSTALLED_SNAPSHOT);
	struct nli_host_xml_set *hosts = &state->result->hosts;
	int rc = *directory ? read_hosts(state, directory, err) : 0;

	if (!rc && !state->sources.count)
		rc = nli_host_xml_add_source(hosts, system.text, err);
	for (size_t i = 0; i < state->sources.count && !rc; i++) {
		const char *source = state->sources.items[i];
		struct nli_path own = nli_path("%s/" NLI_HWLOC_DIRECTORY, source);

		if (!nli_is_raw_directory(source))
			rc = nli_host_xml_add_source(hosts, source, err);
		else if (!access(own.text, F_OK))
			rc = read_hosts(state, own.text, err);
	}
	if (!rc && state->options->for_storing)
		rc = nli_host_xml_read_directories(hosts, state->ctx, err);
	if (rc < 0 || !state->result->is_live)
		return rc;
	rc = prepare_for_hosts(state, err);
	return rc < 0 ? rc : nli_host_xml_add_local(hosts, &state->builders, err);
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

static bool changes_stored(const struct open_state *state, const struct netloc_fabric *fabric)
{
	const struct nli_open_options *options = state->options;

	return options->meta.count || options->devices.count || state->naming.map.names.count ||
	       state->naming.has_pattern ||
	       (options->for_storing && !nli_provenance(fabric, "version"));
}

/* Add what the caller knows beyond the sources. */
static void add_options(const struct open_state *state, struct nli_builder *builder)
{
	const struct nli_open_options *options = state->options;

	if (options->for_storing && !nli_builder_has_provenance(builder, "version"))
		nli_provenance_add_import(builder, options->command);
	add_meta(options, builder);
	nli_builder_set_devices(builder, &options->devices);
	if (state->naming.has_pattern)
		nli_builder_set_host_pattern(builder, &state->naming.pattern);
	nli_name_map_apply(&state->naming.map, builder);
	nli_host_xml_name_adapters(&state->result->hosts, builder);
}

/* This is a fabric's one build. A stored one that nothing changes needs none. */
static int build(const struct open_state *state, struct nli_part *part, struct netloc_error *err)
{
	int rc = 0;

	if (part->fabric && changes_stored(state, part->fabric))
		rc = nli_part_unbuild(part, err);
	if (rc < 0 || !part->builder)
		return rc;
	add_options(state, part->builder);
	rc = nli_builder_finish(part->builder, &part->fabric, err);
	state->result->found_gaps |= nli_builder_found_gaps(part->builder);
	nli_builder_free(part->builder);
	part->builder = NULL;
	return rc;
}

/* Move a built fabric to the snapshot, under a name that no other has. */
static int add_fabric(const struct open_state *state, struct nli_part *part,
		      struct netloc_error *err)
{
	struct netloc_snapshot *snapshot = &state->result->snapshot;
	int rc = 0;

	if (state->options->name)
		rc = nli_fabric_rename(&part->fabric, state->options->name, err);
	else if (nli_snapshot_find(snapshot, nli_fabric_name(part->fabric)))
		rc = nli_fabric_rename(&part->fabric, nli_fabric_distinct_name(part->fabric).text,
				       err);
	if (rc < 0)
		return rc;
	rc = nli_snapshot_add(snapshot, part->fabric, err);
	part->fabric = NULL;
	return rc;
}

static int open_all(struct open_state *state, struct netloc_error *err)
{
	const struct nli_open_options *options = state->options;
	struct nli_open_result *result = state->result;
	struct nli_parts *parts = &state->parts;
	int rc = read_sources(state, err);

	if (!rc && options->name && parts->all.count > 1)
		return nli_fail(err, -EINVAL,
				"--name names one fabric, but there are %zu; choose one%s",
				parts->all.count, result->is_live ? " with --port" : "");
	if (!rc && !options->scan.dry_run)
		rc = find_hosts(state, err);
	for (size_t i = 0; i < parts->all.count && !rc; i++) {
		rc = build(state, &parts->all.items[i], err);
		if (!rc)
			rc = add_fabric(state, &parts->all.items[i], err);
	}
	if (!rc && result->is_live && !result->found_gaps)
		rc = nli_live_log_unreached(&result->hosts, state->ctx, &result->snapshot, err);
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

static void find_directory(const struct open_state *state)
{
	struct nli_open_result *result = state->result;

	result->is_system = !result->is_live && is_site_snapshot(state->ctx, state->options);
	if (state->sources.count == 1 && !result->is_live) {
		if (nli_is_directory(state->sources.items[0]))
			result->directory = nli_path("%s", state->sources.items[0]);
	} else if (state->sources.count == result->is_live) {
		result->directory = nli_ctx_source(state->ctx);
		if (!nli_is_directory(result->directory.text))
			result->directory = nli_ctx_path(state->ctx, NLI_INSTALLED_SNAPSHOT);
	}
}

int nli_sources_open(const struct netloc_ctx *ctx, const struct nli_open_options *options,
		     struct nli_open_result *result, struct netloc_error *err)
{
	struct open_state state = {
		.ctx = ctx, .options = options, .result = result, .sources = options->sources
	};
	const char *configured = nli_ctx_text(ctx, NLI_OPTION_SOURCE);
	int rc = check_options(options, err);

	if (!state.sources.count && *configured)
		state.sources = (struct nli_texts){ &configured, 1, 1 };
	for (size_t i = 0; i < state.sources.count; i++)
		result->is_live |= !strcmp(state.sources.items[i], NLI_SOURCE_LIVE);
	find_directory(&state);
	if (!rc)
		rc = read_naming(&state.naming, ctx, options, result->is_live, err);
	if (!rc)
		rc = open_all(&state, err);
	free(state.builders.all.items);
	nli_parts_release(&state.parts);
	free(state.naming.map.names.items);
	if (state.naming.has_pattern)
		regfree(&state.naming.pattern);
	return rc;
}

void nli_open_result_release(struct nli_open_result *result)
{
	nli_snapshot_clear(&result->snapshot);
	nli_host_xml_release(&result->hosts);
}
