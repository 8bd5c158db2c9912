/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/store/past.h"

#include <unistd.h>

#include "netloc/cabling/baseline.h"
#include "netloc/store/fabric-files.h"

struct reading {
	const struct netloc_ctx *ctx;
	struct netloc_snapshot *records;
};

static int read_record(const char *path, void *arg, struct netloc_error *err)
{
	const struct reading *reading = arg;
	struct netloc_fabric *fabric;
	struct netloc_error cause;
	int rc = nli_fabric_files_read(path, &fabric, &cause);

	if (rc == -ENOMEM)
		return nli_fail_memory(err);
	if (!rc)
		return nli_snapshot_add(reading->records, fabric, err);
	nli_log(reading->ctx, NLI_LOG_WARNING, "%s", cause.text);
	return 0;
}

int nli_records_read(const struct netloc_ctx *ctx, const char *directory,
		     struct netloc_snapshot *records, struct netloc_error *err)
{
	int rc = 0;

	if (!access(directory, F_OK))
		rc = nli_directory_each(directory, NLI_XML_SUFFIX, read_record,
					&(struct reading){ ctx, records }, err);
	return NLI_MIN(rc, 0);
}

int nli_baseline_load(struct nli_cabling *cabling, const char *directory,
		      const struct netloc_fabric *stored, struct netloc_error *err)
{
	int rc = 0;

	if (stored)
		rc = nli_baseline_read(
			cabling, nli_baseline_path(directory, nli_fabric_name(stored)).text, err);
	if (rc < 0 && rc != -ENOENT)
		return rc;
	if (rc < 0)
		nli_baseline_begin(cabling, stored);
	nli_baseline_update(cabling);
	return cabling->failed ? nli_fail_memory(err) : 0;
}

int nli_baseline_prepare(struct nli_file *file, const struct nli_cabling *cabling,
			 const char *directory, struct netloc_error *err)
{
	int rc = nli_directory_make(nli_path("%s/" NLI_BASELINE_DIRECTORY, directory).text, err);

	if (!rc)
		rc = nli_file_begin(
			file, nli_baseline_path(directory, nli_fabric_name(cabling->fabric)).text,
			true, err);
	if (!rc && nli_baseline_write(cabling, file->stream) < 0)
		rc = nli_fail_memory(err);
	return rc < 0 ? rc : nli_file_sync(file, err);
}
