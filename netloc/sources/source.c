/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/sources/source.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "netloc/core/index.h"
#include "netloc/core/log.h"
#include "netloc/formats/xml.h"
#include "netloc/sources/live.h"
#include "netloc/sources/parts.h"
#include "netloc/sources/provenance.h"
#include "netloc/sources/revise.h"

struct reading {
	const struct netloc_ctx *ctx;
	const struct nli_opening *opening;
	struct nli_opened *opened;
	struct nli_parts parts;
	bool is_live;
};

static int read_file(const char *path, void *arg, struct netloc_error *err)
{
	struct reading *reading = arg;
	struct nli_part part = { 0 };
	struct netloc_error cause;
	struct nli_input input;
	int rc = nli_index_open(path, NLI_VERIFY, &part.fabric, &cause);

	if (!rc)
		return nli_parts_add(&reading->parts, part, err);
	if (rc == -ESTALE || rc == -EBADMSG)
		nli_log(reading->ctx, NLI_LOG_INFO, "%s; run 'netloc index'", cause.text);
	rc = nli_input_open(&input, path, err);
	if (!rc)
		rc = (part.builder = nli_builder_new()) ? nli_parts_add(&reading->parts, part, err)
							: nli_fail_memory(err);
	if (!rc) {
		nli_builder_file(part.builder, input.name);
		rc = nli_xml_read(&input, part.builder, err);
	}
	if (!rc && nli_builder_is_empty(part.builder))
		rc = nli_fail(err, -ENODATA, "%s describes no switch and no adapter", input.name);
	nli_input_close(&input);
	return rc;
}

static int read_directory(struct reading *reading, const char *path, struct netloc_error *err)
{
	int rc = nli_directory_each(path, NLI_XML_SUFFIX, read_file, reading, err);

	if (!rc)
		return nli_fail(err, -ENOENT,
				"no snapshot in %s; make one with 'netloc gather -o %s'", path,
				path);
	return NLI_MIN(rc, 0);
}

static int read_live(struct reading *reading, struct netloc_error *err)
{
	struct netloc_snapshot scanned = { 0 };
	int rc = nli_live_scan(reading->ctx, &reading->opening->scan, &scanned, err);

	reading->is_live = true;
	reading->opened->found_gaps |= rc > 0;
	for (size_t i = 0; i < scanned.fabrics.count && rc >= 0; i++) {
		const struct netloc_fabric *fabric = scanned.fabrics.items[i];
		struct nli_builder *builder = nli_revision_begin(fabric);

		reading->opened->found_gaps |= !nli_fabric_complete(fabric);
		if (builder)
			nli_provenance_tell(builder, nli_summary(fabric)->time,
					    reading->opening->command);
		rc = builder ? nli_parts_add(&reading->parts,
					     (struct nli_part){ .builder = builder }, err)
			     : nli_fail_memory(err);
	}
	nli_snapshot_clear(&scanned);
	return NLI_MIN(rc, 0);
}

static int read_source(struct reading *reading, const char *source, struct netloc_error *err)
{
	struct stat status;

	if (!strcmp(source, NLI_SOURCE_LIVE))
		return reading->is_live ? 0 : read_live(reading, err);
	if (!stat(source, &status) && S_ISDIR(status.st_mode))
		return read_directory(reading, source, err);
	return read_file(source, reading, err);
}

static int read_default(struct reading *reading, struct netloc_error *err)
{
	struct nli_path system = nli_ctx_path(reading->ctx, NLI_PLACE_SNAPSHOT);
	const char *source = nli_ctx_text(reading->ctx, NLI_OPTION_SOURCE);
	int rc;

	if (*source)
		return read_source(reading, source, err);
	rc = nli_directory_each(system.text, NLI_XML_SUFFIX, read_file, reading, err);
	if (!rc || (rc == -ENOENT && access(system.text, F_OK) < 0))
		return nli_fail(
			err, -ENOENT,
			"no snapshot in %s; run 'netloc gather' as root, or name a source with -i",
			system.text);
	return NLI_MIN(rc, 0);
}

static void tell_meta(const struct nli_opening *opening, struct nli_builder *builder)
{
	for (size_t i = 0; i < opening->meta.count; i++) {
		const char *pair = opening->meta.items[i];
		size_t length = strcspn(pair, "=");

		nli_builder_note(builder, nli_path("%.*s", (int)length, pair).text,
				 pair + length + 1, true);
	}
}

/* Apply what the caller knows beyond the sources, and keep the fabrics' names apart. */
static int revise(const struct reading *reading, size_t index, struct netloc_error *err)
{
	const struct nli_opening *opening = reading->opening;
	struct nli_opened *opened = reading->opened;
	struct netloc_fabric **fabricp = &opened->snapshot.fabrics.items[index];
	bool has_namesake =
		nli_snapshot_find(&opened->snapshot, nli_fabric_name(*fabricp)) != *fabricp;
	struct nli_builder *builder;

	if (!has_namesake && !opening->name && !opening->meta.count && !opened->hosts.ports.count)
		return 0;
	builder = nli_revision_begin(*fabricp);
	if (!builder)
		return nli_fail_memory(err);
	if (has_namesake)
		nli_builder_title(builder, nli_distinct_name(*fabricp).text);
	if (opening->name)
		nli_builder_title(builder, opening->name);
	tell_meta(opening, builder);
	nli_hosts_tell(&opened->hosts, *fabricp, builder);
	return nli_revision_end(builder, fabricp, err);
}

static int check_opening(const struct nli_opening *opening, struct netloc_error *err)
{
	if (opening->name && !nli_is_fabric_name(opening->name))
		return nli_fail(
			err, -EINVAL,
			"'%s' cannot name a fabric: use up to %d letters, digits and \"._-:\"",
			opening->name, NLI_NAME_MAX);
	for (size_t i = 0; i < opening->meta.count; i++) {
		const char *pair = opening->meta.items[i];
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

int nli_sources_open(const struct netloc_ctx *ctx, const struct nli_opening *opening,
		     struct nli_opened *opened, struct netloc_error *err)
{
	struct reading reading = { .ctx = ctx, .opening = opening, .opened = opened };
	int rc = check_opening(opening, err);

	if (!rc && !opening->sources.count)
		rc = read_default(&reading, err);
	for (size_t i = 0; i < opening->sources.count && !rc; i++)
		rc = read_source(&reading, opening->sources.items[i], err);
	if (!rc)
		rc = nli_parts_build(&reading.parts, &opened->snapshot, &opened->found_gaps, err);
	nli_parts_release(&reading.parts);
	if (!rc && opening->name && opened->snapshot.fabrics.count > 1)
		rc = nli_fail(
			err, -EINVAL, "--name names one fabric, but there are %zu; choose one%s",
			opened->snapshot.fabrics.count, reading.is_live ? " with --port" : "");
	if (!rc && reading.is_live)
		rc = nli_hosts_add_local(&opened->hosts, &opened->snapshot, err);
	for (size_t i = 0; i < opened->snapshot.fabrics.count && !rc; i++)
		rc = revise(&reading, i, err);
	return rc;
}

void nli_opened_release(struct nli_opened *opened)
{
	nli_snapshot_clear(&opened->snapshot);
	nli_hosts_release(&opened->hosts);
}
