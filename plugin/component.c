/* SPDX-License-Identifier: BSD-3-Clause */
/* The hwloc component. A guest in every MPI rank, it never fails the load and never exits. */
#include <hwloc.h>
#include <hwloc/plugins.h>

#include "netloc/hwloc/attach.h"
#include "netloc/hwloc/compat.h"
#include "netloc/model/guest.h"
#include "netloc/util/context.h"
#include "plugin/source.h"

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
