/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/model/guest.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "netloc/model/index.h"

int nli_guest_configure(struct netloc_ctx *ctx, const void *symbol, enum nli_installed file,
			struct netloc_error *err)
{
	struct nli_path prefix;
	Dl_info self = { 0 };

	dladdr(symbol, &self);
	prefix = nli_prefix_find(self.dli_fname ? self.dli_fname : "", file);
	nli_ctx_init(ctx, &prefix);
	ctx->root_files_only = geteuid() == 0;
	return nli_ctx_configure(ctx, err);
}

/* What launchers set, with the highest value that a lone process sees. */
static const struct {
	const char *variable;
	unsigned alone;
} launcher_variables[] = {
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

bool nli_guest_is_one_of_many(void)
{
	for (size_t i = 0; i < NLI_COUNT(launcher_variables); i++) {
		const char *text = secure_getenv(launcher_variables[i].variable);
		uint64_t value;

		if (text && nli_uint_parse(text, UINT64_MAX, &value) &&
		    value > launcher_variables[i].alone)
			return true;
	}
	return false;
}

int nli_guest_check_scan(struct netloc_error *err)
{
	if (!nli_guest_is_one_of_many())
		return 0;
	return nli_fail(err, -EPERM,
			"a job of several ranks must not scan the fabric; "
			"run 'netloc gather' once, and name its snapshot");
}

struct mapping {
	const struct netloc_ctx *ctx;
	struct netloc_snapshot *snapshot;
	bool is_system;
};

static int check_trust(const struct mapping *mapping, const char *path, struct netloc_error *err)
{
	if (!mapping->is_system || nli_ctx_trusts(mapping->ctx, path))
		return 0;
	if (access(path, F_OK) < 0)
		return nli_fail_errno(err, "open", path);
	return nli_fail(err, -EPERM, "not only root can write %s", path);
}

static int map_index(const char *xml_path, void *arg, struct netloc_error *err)
{
	const struct mapping *mapping = arg;
	struct netloc_fabric *fabric;
	int rc = check_trust(mapping, nli_index_path(xml_path).text, err);

	if (!rc)
		rc = nli_index_open(xml_path, NLI_CHECK_HEADER, &fabric, err);
	return rc < 0 ? rc : nli_snapshot_add(mapping->snapshot, fabric, err);
}

/* One fabric that cannot be mapped spoils all: the host's main one might be the one missing. */
int nli_guest_map(const struct netloc_ctx *ctx, const char *source, bool is_system,
		  struct netloc_snapshot *snapshot, struct netloc_error *err)
{
	struct mapping mapping = { ctx, snapshot, is_system };
	struct stat status;
	int rc;

	if (stat(source, &status) < 0)
		return nli_fail_errno(err, "open", source);
	rc = check_trust(&mapping, source, err);
	if (!rc && !S_ISDIR(status.st_mode))
		return map_index(source, &mapping, err);
	if (!rc)
		rc = nli_directory_each(source, NLI_XML_SUFFIX, map_index, &mapping, err);
	if (rc < 0)
		nli_snapshot_clear(snapshot);
	return rc ? NLI_MIN(rc, 0) : nli_fail(err, -ENOENT, "no snapshot in %s", source);
}
