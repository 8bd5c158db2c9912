/* SPDX-License-Identifier: BSD-3-Clause */
/* The plugin's two ways to a fabric: map the indexes, or have the netloc command read for it. */
#include "plugin/source.h"

#include <string.h>

#include "netloc/model/guest.h"
#include "netloc/util/child.h"
#include "netloc/util/context.h"

/* The command has a deadline for each fabric that it scans, and should be the one to report it. */
#define DEADLINES_ALLOWED 4

static bool is_from_environment(const struct source *source, enum nli_option option)
{
	return source->ctx.settings[option].origin == NLI_FROM_ENVIRONMENT;
}

void source_log(const struct source *source, enum nli_level level, const char *message)
{
	if (is_from_environment(source, NLI_OPTION_SOURCE) &&
	    level <= nli_ctx_number(&source->ctx, NLI_OPTION_LOG_LEVEL))
		nli_log_write(&source->ctx, level, message);
}

/* Takes over the image. */
static int add_image(struct source *source, void *image, size_t size, struct netloc_error *err)
{
	struct netloc_fabric *fabric = NULL;
	struct netloc_error cause;

	if (nli_fabric_adopt(image, size, &fabric, &cause) < 0 ||
	    nli_image_verify(fabric->image, &cause) < 0) {
		nli_fabric_close(fabric);
		return nli_fail(err, -EPROTO, "cannot use the answer of the netloc command: %s",
				cause.text);
	}
	return nli_snapshot_add(&source->snapshot, fabric, err);
}

static int receive(const struct nli_frame *frame, char **payloadp, void *source,
		   struct netloc_error *err)
{
	struct netloc_error message;
	char *payload = *payloadp;

	if (frame->type == NLI_FRAME_IMAGE) {
		*payloadp = NULL;
		return add_image(source, payload, frame->size, err);
	}
	nli_error_set(&message, "%s", payload);
	if (frame->type == NLI_FRAME_WARNING)
		source_log(source, NLI_LOG_WARNING, message.text);
	return 0;
}

static int ask_command(struct source *source, const char *name, const char *export,
		       struct netloc_error *err)
{
	struct nli_path program = nli_ctx_path(&source->ctx, NLI_INSTALLED_COMMAND);
	const char *argv[] = {
		program.text, "feed", "-i", name, export ? "-o" : NULL, export, NULL
	};
	struct nli_child child = {
		.ctx = &source->ctx,
		.title = "the netloc command",
		.deadline_s =
			DEADLINES_ALLOWED * nli_ctx_number(&source->ctx, NLI_OPTION_DEADLINE) + 1,
	};

	return nli_frames_collect(&child, (char *const *)argv, NULL, 0, receive, source, err);
}

/* An index has the names that it was made with. */
static bool renames(const struct source *source)
{
	return is_from_environment(source, NLI_OPTION_HWLOC_DIR) ||
	       is_from_environment(source, NLI_OPTION_NAME_MAP) ||
	       is_from_environment(source, NLI_OPTION_HOST_PATTERN);
}

static int open_named(struct source *source, const char *name, struct netloc_error *err)
{
	const char *export = NULL;

	if (is_from_environment(source, NLI_OPTION_EXPORT))
		export = nli_ctx_text(&source->ctx, NLI_OPTION_EXPORT);
	source->scanned_here = !strcmp(name, NLI_SOURCE_LIVE);
	if (!strcmp(name, "-"))
		return nli_fail(err, -EINVAL, "standard input belongs to the program; name a file");
	if (source->scanned_here && nli_guest_check_scan(err) < 0)
		return -EPERM;
	if (export && nli_guest_is_one_of_many()) {
		source_log(source, NLI_LOG_WARNING,
			   "NETLOC_EXPORT is ignored in a job of several ranks");
		export = NULL;
	}
	if (!source->scanned_here && !export && !renames(source) &&
	    !nli_guest_map(&source->ctx, name, false, &source->snapshot, NULL))
		return 0;
	return ask_command(source, name, export, err);
}

bool source_open(struct source *source)
{
	struct nli_path system = nli_ctx_path(&source->ctx, NLI_INSTALLED_SNAPSHOT);
	const char *name = nli_ctx_text(&source->ctx, NLI_OPTION_SOURCE);
	struct netloc_error err, *why;

	if (is_from_environment(source, NLI_OPTION_SOURCE)) {
		if (!open_named(source, name, &err))
			return true;
		nli_error_set(&err, "cannot use NETLOC_SOURCE: %s", err.text);
		source_log(source, NLI_LOG_ERROR, err.text);
		return false;
	}
	/* Most machines have no snapshot, and wording that for nobody takes time. */
	why = source->ctx.log ? &err : NULL;
	if (!strcmp(name, NLI_SOURCE_LIVE))
		nli_error_set(why, "only the environment can ask for a live scan");
	else if (!nli_guest_map(&source->ctx, *name ? name : system.text, true, &source->snapshot,
				why))
		return true;
	if (why)
		nli_log(&source->ctx, NLI_LOG_INFO, "attaching nothing: %s", why->text);
	return false;
}
