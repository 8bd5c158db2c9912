/* SPDX-License-Identifier: BSD-3-Clause */
/* The hwloc component. It is a guest in every MPI rank: it never fails the load, and never exits.
 */
#include <dlfcn.h>
#include <hwloc.h>
#include <hwloc/plugins.h>
#include <stdlib.h>
#include <unistd.h>

#include "netloc/core/log.h"
#include "plugin/plugin.h"

__attribute__((visibility("default"))) extern const struct hwloc_component hwloc_netloc_component;

static void configure(struct netloc_ctx *ctx)
{
	struct netloc_error err;
	struct nli_path prefix;
	Dl_info self = { 0 };
	int rc;

	dladdr(&hwloc_netloc_component, &self);
	prefix = nli_prefix_find(self.dli_fname ? self.dli_fname : "", NLI_PLACE_PLUGIN);
	nli_ctx_init(ctx, &prefix);
	ctx->root_files_only = geteuid() == 0;
	rc = nli_ctx_configure(ctx, &err);
	if (ctx->settings[NLI_OPTION_LOG_LEVEL].origin != NLI_FROM_DEFAULT)
		ctx->log = nli_log_write;
	if (rc < 0)
		nli_log(ctx, NLI_LOG_WARNING, "%s", err.text);
}

static void annotate(struct visit *visit)
{
	enum hwloc_type_filter_e misc_filter = HWLOC_TYPE_FILTER_KEEP_NONE;
	bool wants_tree = nli_ctx_number(&visit->ctx, NLI_OPTION_SCOPE) >= NLI_SCOPE_NEAR;

	visit->positions = NLI_NEW(struct position, visit->snapshot.fabrics.count);
	/* Until it reconnects, hwloc's level of OS devices can be empty. */
	if (!visit->positions || hwloc_topology_reconnect(visit->topology, 0) < 0)
		return;
	hwloc_topology_get_type_filter(visit->topology, HWLOC_OBJ_MISC, &misc_filter);
	visit->keeps_misc = misc_filter != HWLOC_TYPE_FILTER_KEEP_NONE;
	self_locate(visit);
	local_attach(visit);
	for (size_t i = 0; i < visit->snapshot.fabrics.count && wants_tree && visit->keeps_misc;
	     i++)
		tree_attach(visit, &visit->positions[i]);
}

static int discover(struct hwloc_backend *backend, struct hwloc_disc_status *status)
{
	struct visit visit = { .topology = backend->topology,
			       .is_imported = status->excluded_phases & HWLOC_DISC_PHASE_CPU };
	int host_errno = errno;

	configure(&visit.ctx);
	if (nli_ctx_number(&visit.ctx, NLI_OPTION_SCOPE) != NLI_SCOPE_OFF && source_open(&visit))
		annotate(&visit);
	free(visit.positions);
	nli_snapshot_clear(&visit.snapshot);
	nli_ctx_release(&visit.ctx);
	errno = host_errno;
	return 0;
}

static struct hwloc_backend *instantiate(struct hwloc_topology *topology,
					 struct hwloc_disc_component *component,
					 unsigned excluded_phases, const void *data1,
					 const void *data2, const void *data3)
{
#if HWLOC_API_VERSION >= 0x00030000
	struct hwloc_backend *backend = hwloc_backend_alloc(topology, component, 0);
#else
	struct hwloc_backend *backend = hwloc_backend_alloc(topology, component);
#endif

	(void)excluded_phases, (void)data1, (void)data2, (void)data3;
	if (backend)
		backend->discover = discover;
	return backend;
}

/* Not const: hwloc links it into its list. */
static struct hwloc_disc_component discovery = {
	.name = "netloc",
	.phases = HWLOC_DISC_PHASE_ANNOTATE,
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
