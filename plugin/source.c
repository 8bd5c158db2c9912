/* SPDX-License-Identifier: BSD-3-Clause */
/* The plugin's two ways to a fabric: map the indexes, or have the netloc command read for it. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "netloc/core/frame.h"
#include "netloc/core/index.h"
#include "netloc/core/log.h"
#include "plugin/plugin.h"

/* The command has a deadline for each fabric that it scans, and should be the one to report it. */
#define DEADLINES_ALLOWED 4

/* What launchers set, with the highest value that a lone process sees. */
static const struct {
	const char *variable;
	unsigned alone;
} job_signs[] = {
	{ "OMPI_COMM_WORLD_SIZE", 1 },
	{ "PMI_SIZE", 1 },
	{ "MV2_COMM_WORLD_SIZE", 1 },
	{ "SLURM_STEP_NUM_TASKS", 1 },
	{ "SLURM_NTASKS", 1 },
	{ "WORLD_SIZE", 1 },
	{ "PMIX_RANK", 0 },
	{ "PMI_RANK", 0 },
	{ "SLURM_PROCID", 0 },
	{ "PALS_RANKID", 0 },
};

static bool is_one_of_many(void)
{
	for (size_t i = 0; i < NLI_COUNT(job_signs); i++) {
		const char *text = secure_getenv(job_signs[i].variable);
		uint64_t value;

		if (text && nli_uint_parse(text, UINT64_MAX, &value) && value > job_signs[i].alone)
			return true;
	}
	return false;
}

static bool is_from_environment(const struct visit *visit, enum nli_option option)
{
	return visit->ctx.settings[option].origin == NLI_FROM_ENVIRONMENT;
}

void source_complain(const struct visit *visit, enum nli_level level, const char *message)
{
	if (is_from_environment(visit, NLI_OPTION_SOURCE) &&
	    level <= nli_ctx_number(&visit->ctx, NLI_OPTION_LOG_LEVEL))
		nli_log_write(&visit->ctx, level, message);
}

static int check_trust(const struct visit *visit, const char *path, struct netloc_error *err)
{
	if (is_from_environment(visit, NLI_OPTION_SOURCE) || nli_ctx_trusts(&visit->ctx, path))
		return 0;
	return nli_fail(err, -EPERM, "%s is missing, or not only root can write it", path);
}

static int map_index(const char *xml_path, void *arg, struct netloc_error *err)
{
	struct visit *visit = arg;
	struct netloc_fabric *fabric;
	int rc = check_trust(visit, nli_index_path(xml_path).text, err);

	if (!rc)
		rc = nli_index_open(xml_path, NLI_GLANCE, &fabric, err);
	return rc < 0 ? rc : nli_snapshot_add(&visit->snapshot, fabric, err);
}

/* One fabric that cannot be mapped spoils all: the host's main one might be the one missing. */
static int map_source(struct visit *visit, const char *source, struct netloc_error *err)
{
	struct stat status;
	int rc = stat(source, &status) < 0 ? nli_fail_errno(err, "open", source)
					   : check_trust(visit, source, err);

	if (!rc && !S_ISDIR(status.st_mode))
		return map_index(source, visit, err);
	if (!rc)
		rc = nli_directory_each(source, NLI_XML_SUFFIX, map_index, visit, err);
	if (rc < 0)
		nli_snapshot_clear(&visit->snapshot);
	return rc ? NLI_MIN(rc, 0) : nli_fail(err, -ENOENT, "no snapshot in %s", source);
}

static int hear(enum nli_frame_type type, const void *payload, size_t size, void *visit,
		struct netloc_error *err)
{
	struct netloc_error message;

	(void)size, (void)err;
	nli_error_set(&message, "%s", (const char *)payload);
	if (type == NLI_FRAME_WARNING)
		source_complain(visit, NLI_LOG_WARNING, message.text);
	return 0;
}

static int ask_command(struct visit *visit, const char *source, const char *export,
		       struct netloc_error *err)
{
	struct nli_path program = nli_ctx_path(&visit->ctx, NLI_PLACE_COMMAND);
	const char *argv[] = { program.text,	     "feed", "-i", source,
			       export ? "-o" : NULL, export, NULL };
	struct nli_child child = {
		.ctx = &visit->ctx,
		.title = "the netloc command",
		.deadline_s =
			DEADLINES_ALLOWED * nli_ctx_number(&visit->ctx, NLI_OPTION_DEADLINE) + 1,
	};

	return nli_frames_collect(&child, (char *const *)argv, NULL, 0,
				  &(struct nli_listener){ &visit->snapshot, hear, visit }, err);
}

/* An index has the names that it was made with. */
static bool renames(const struct visit *visit)
{
	return is_from_environment(visit, NLI_OPTION_HWLOC_DIR) ||
	       is_from_environment(visit, NLI_OPTION_NAME_MAP) ||
	       is_from_environment(visit, NLI_OPTION_HOST_PATTERN);
}

static int open_named(struct visit *visit, const char *source, struct netloc_error *err)
{
	const char *export = is_from_environment(visit, NLI_OPTION_EXPORT)
				     ? nli_ctx_text(&visit->ctx, NLI_OPTION_EXPORT)
				     : NULL;

	visit->scanned_here = !strcmp(source, NLI_SOURCE_LIVE);
	if (!strcmp(source, "-"))
		return nli_fail(err, -EINVAL, "standard input belongs to the program; name a file");
	if (visit->scanned_here && is_one_of_many())
		return nli_fail(err, -EPERM,
				"a job of several ranks must not scan the fabric; "
				"run 'netloc gather' once, and name its snapshot");
	if (export && is_one_of_many()) {
		source_complain(visit, NLI_LOG_WARNING,
				"NETLOC_EXPORT is ignored in a job of several ranks");
		export = NULL;
	}
	if (!visit->scanned_here && !export && !renames(visit) && !map_source(visit, source, NULL))
		return 0;
	return ask_command(visit, source, export, err);
}

bool source_open(struct visit *visit)
{
	struct nli_path system = nli_ctx_path(&visit->ctx, NLI_PLACE_SNAPSHOT);
	const char *source = nli_ctx_text(&visit->ctx, NLI_OPTION_SOURCE);
	struct netloc_error err;

	if (is_from_environment(visit, NLI_OPTION_SOURCE)) {
		if (!open_named(visit, source, &err))
			return true;
		nli_error_set(&err, "cannot use NETLOC_SOURCE: %s", err.text);
		source_complain(visit, NLI_LOG_ERROR, err.text);
		return false;
	}
	if (!strcmp(source, NLI_SOURCE_LIVE))
		nli_error_set(&err, "only the environment can ask for a live scan");
	else if (!map_source(visit, *source ? source : system.text, &err))
		return true;
	nli_log(&visit->ctx, NLI_LOG_INFO, "attaching nothing: %s", err.text);
	return false;
}
