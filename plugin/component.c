/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The hwloc component. A guest in every MPI rank, it never fails the load and never exits.
 * It has two ways to a fabric: map the indexes, or have the netloc command read for it.
 */
#include <hwloc.h>
#include <hwloc/plugins.h>
#include <string.h>

#include "netloc/hwloc/attach.h"
#include "netloc/hwloc/compat.h"
#include "netloc/model/guest.h"
#include "netloc/model/snapshot.h"
#include "netloc/util/child.h"
#include "netloc/util/context.h"

/* The command has a deadline for each fabric that it scans, and should be the one to report it. */
#define DEADLINES_ALLOWED 4

/* Nothing outlives one load of one topology: there is no global state. */
struct source {
	struct netloc_ctx ctx;
	struct netloc_snapshot snapshot;
	bool scanned_here;
};

static bool is_from_environment(const struct source *source, enum nli_option option)
{
	return source->ctx.settings[option].origin == NLI_FROM_ENVIRONMENT;
}

/* The one line that a user who named the source gets without asking for a log. */
static void source_log(const struct source *source, enum nli_level level, const char *message)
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

/* Returns false if there is nothing to attach. */
static bool source_open(struct source *source)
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

__attribute__((visibility("default"))) extern const struct hwloc_component hwloc_netloc_component;

static void configure(struct netloc_ctx *ctx)
{
	struct netloc_error err;
	int rc = nli_guest_configure(ctx, &hwloc_netloc_component, NLI_INSTALLED_PLUGIN, &err);

	if (ctx->settings[NLI_OPTION_LOG_LEVEL].origin != NLI_FROM_DEFAULT)
		ctx->log = nli_log_write;
	if (rc < 0)
		nli_log(ctx, NLI_LOG_WARNING, "%s", err.text);
}

static void annotate(const struct source *source, hwloc_topology_t topology, bool is_imported)
{
	struct nli_attach_context attach = {
		.ctx = &source->ctx,
		.snapshot = &source->snapshot,
		.topology = topology,
		.host = nli_ctx_text(&source->ctx, NLI_OPTION_HOST),
		.is_imported = is_imported,
		.scanned_here = source->scanned_here,
	};

	if (nli_attach(&attach, nli_ctx_number(&source->ctx, NLI_OPTION_SCOPE)) > 0)
		source_log(source, NLI_LOG_WARNING, NLI_ATTACHED_ALREADY);
}

static int discover(hwloc_topology_t topology, bool is_imported)
{
	struct source source = { 0 };
	int host_errno = errno;

	configure(&source.ctx);
	if (nli_ctx_number(&source.ctx, NLI_OPTION_SCOPE) != NLI_SCOPE_OFF && source_open(&source))
		annotate(&source, topology, is_imported);
	nli_snapshot_clear(&source.snapshot);
	nli_ctx_release(&source.ctx);
	errno = host_errno;
	return 0;
}

static int discover_native(struct hwloc_backend *backend, struct hwloc_disc_status *status)
{
	(void)status;
	return discover(backend->topology, false);
}

static int discover_imported(struct hwloc_backend *backend, struct hwloc_disc_status *status)
{
	(void)status;
	return discover(backend->topology, true);
}

/* XML and synthetic input exclude the CPU phase, which hwloc tells here and not in the status. */
static struct hwloc_backend *instantiate(struct hwloc_topology *topology,
					 struct hwloc_disc_component *component,
					 unsigned excluded_phases, const void *data1,
					 const void *data2, const void *data3)
{
	struct hwloc_backend *backend = nli_hwloc_backend_alloc(topology, component);
	bool is_imported = excluded_phases & HWLOC_DISC_PHASE_CPU;

	(void)data1, (void)data2, (void)data3;
	if (backend)
		backend->discover = is_imported ? discover_imported : discover_native;
	return backend;
}

/* Not const: hwloc links it into its list. */
static struct hwloc_disc_component discovery = {
	.name = "netloc",
	.phases = NLI_HWLOC_PHASE,
	/* Without this, HWLOC_COMPONENTS=netloc,xml makes hwloc abort. */
	.excluded_phases = HWLOC_DISC_PHASE_GLOBAL,
	.instantiate = instantiate,
	.priority = 1,
	.enabled_by_default = 1,
};

/* No hwloc_plugin_check_namespace(): it fails where libhwloc was loaded with RTLD_LOCAL. */
static int init(unsigned long flags)
{
	return flags ? -1 : 0;
}

const struct hwloc_component hwloc_netloc_component = {
	.abi = HWLOC_COMPONENT_ABI,
	.init = init,
	.type = HWLOC_COMPONENT_TYPE_DISC,
	.data = &discovery,
};
