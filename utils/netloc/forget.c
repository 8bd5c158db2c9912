/* SPDX-License-Identifier: BSD-3-Clause */
/* netloc forget */
#include <stdlib.h>
#include <unistd.h>

#include "netloc/cabling/baseline.h"
#include "netloc/store/lock.h"
#include "netloc/store/past.h"
#include "netloc/store/store.h"
#include "utils/netloc/cli.h"

struct baseline {
	struct nli_cabling cabling;
	struct nli_file file;
	size_t forgotten, present; /* cables */
};

struct forgetting {
	const struct cli *cli;
	const char *directory;
	struct netloc_snapshot stored;
	struct baseline
		*baselines; /* per stored fabric; all zero for one that --fabric leaves out */
};

/* --all is also the way out of a damaged baseline. */
static int load(const struct forgetting *forgetting, struct nli_cabling *cabling,
		const struct netloc_fabric *fabric, struct netloc_error *err)
{
	int rc = nli_cabling_init(cabling, fabric);

	rc = rc < 0 ? nli_fail_memory(err)
		    : nli_baseline_load(cabling, forgetting->directory, fabric, err);
	if (rc != -EBADMSG || !forgetting->cli->all)
		return rc;
	nli_cabling_release(cabling);
	if (nli_cabling_init(cabling, fabric) < 0)
		return nli_fail_memory(err);
	return nli_baseline_load(cabling, forgetting->directory, NULL, err);
}

static int load_all(struct forgetting *forgetting, struct netloc_error *err)
{
	const char *chosen = nli_ctx_text(&forgetting->cli->ctx, NLI_OPTION_FABRIC);
	const struct netloc_snapshot *stored = &forgetting->stored;
	int rc = nli_records_read(&forgetting->cli->ctx, forgetting->directory, &forgetting->stored,
				  err);

	if (rc < 0)
		return rc;
	if (!stored->fabrics.count)
		return nli_fail(err, -ENOENT, "no snapshot in %s", forgetting->directory);
	if (*chosen && !nli_snapshot_find(stored, chosen))
		return nli_fail(err, -ENOENT, "no fabric is called '%s'; the snapshot has %s",
				chosen, nli_snapshot_names(stored).text);
	forgetting->baselines = NLI_NEW(struct baseline, stored->fabrics.count);
	if (!forgetting->baselines)
		return nli_fail_memory(err);
	for (size_t i = 0; i < stored->fabrics.count && !rc; i++)
		if (!*chosen || stored->fabrics.items[i] == nli_snapshot_find(stored, chosen))
			rc = load(forgetting, &forgetting->baselines[i].cabling,
				  stored->fabrics.items[i], err);
	return rc;
}

/* A host is the same on every fabric, but two may each have a switch of one name. */
static int forget(const struct forgetting *forgetting, const char *name, struct netloc_error *err)
{
	unsigned fabrics = 0;
	bool is_switch = false;

	for (size_t i = 0; i < forgetting->stored.fabrics.count; i++) {
		struct baseline *baseline = &forgetting->baselines[i];
		struct nli_forgotten forgotten = nli_baseline_forget(&baseline->cabling, name);

		baseline->forgotten += forgotten.cables;
		baseline->present += forgotten.present;
		fabrics += forgotten.cables > 0;
		is_switch |= forgotten.is_of_switch;
	}
	if (name && !fabrics)
		return nli_fail(
			err, -ENOENT,
			"the baseline has no cable at '%s'; for a finding that it does not cause, see 'netloc check --accept'",
			name);
	if (fabrics > 1 && is_switch)
		return nli_fail(err, -EINVAL, "several fabrics have %s; choose with --fabric",
				name);
	return 0;
}

static int save(const struct forgetting *forgetting, struct netloc_error *err)
{
	struct baseline *baselines = forgetting->baselines,
			*end = baselines + forgetting->stored.fabrics.count;
	int rc = 0;

	for (struct baseline *baseline = baselines; baseline < end && !rc; baseline++)
		if (baseline->cabling.fabric)
			rc = nli_baseline_prepare(&baseline->file, &baseline->cabling,
						  forgetting->directory, err);
	for (struct baseline *baseline = baselines; baseline < end && !rc; baseline++)
		if (baseline->cabling.fabric)
			rc = nli_file_commit(&baseline->file, err);
	if (!rc)
		rc = nli_directory_sync(
			nli_path("%s/" NLI_BASELINE_DIRECTORY, forgetting->directory).text, err);
	/* They hold the faults that lstopo's picture marks. */
	if (!rc)
		rc = nli_store_index(&forgetting->cli->ctx, forgetting->directory, false, err);
	return NLI_MIN(rc, 0);
}

static enum status print(const struct forgetting *forgetting)
{
	json_t *fabrics = forgetting->cli->json ? json_array() : NULL;

	for (size_t i = 0; i < forgetting->stored.fabrics.count; i++) {
		const struct baseline *baseline = &forgetting->baselines[i];
		const char *name = nli_fabric_name(forgetting->stored.fabrics.items[i]);

		if (!baseline->cabling.fabric || (!baseline->forgotten && !forgetting->cli->all))
			continue;
		if (forgetting->cli->json) {
			nli_json_push(&fabrics,
				      json_pack("{ss sI sI}", "name", name, "forgotten",
						(json_int_t)baseline->forgotten, "present",
						(json_int_t)baseline->present));
			continue;
		}
		printf("%s: forgot %s\n", name, nli_counted(baseline->forgotten, "cable").text);
		if (baseline->present)
			printf("  %zu of them had a link at the last gather; one that the next gather sees is expected again\n",
			       baseline->present);
	}
	return forgetting->cli->json ? cli_print_json(json_pack("{so}", "fabrics", fabrics))
				     : STATUS_OK;
}

static int forget_all_named(struct forgetting *forgetting, struct netloc_error *err)
{
	const struct cli *cli = forgetting->cli;
	int rc = load_all(forgetting, err);

	if (!rc && cli->all)
		rc = forget(forgetting, NULL, err);
	for (int i = 0; i < cli->operand_count && !rc; i++)
		rc = forget(forgetting, cli->operands[i], err);
	return rc < 0 ? rc : save(forgetting, err);
}

static enum status run(struct cli *cli)
{
	struct nli_path usual = nli_ctx_source(&cli->ctx);
	struct forgetting forgetting = { cli, .directory = usual.text };
	struct netloc_error err;
	enum status status;
	int lock;

	if (cli->all == (cli->operand_count > 0))
		return cli_fail("usage: netloc forget NODE[:PORT]..., or netloc forget --all");
	if (cli->output)
		forgetting.directory = cli->output;
	if (access(nli_path("%s/.", forgetting.directory).text, W_OK) < 0)
		return cli_fail("cannot change the snapshot in %s: %m", forgetting.directory);
	lock = nli_lock_take(forgetting.directory, &err);
	if (lock < 0)
		return cli_fail("%s", err.text);
	status = cli_check(forget_all_named(&forgetting, &err), &err);
	if (!status)
		status = print(&forgetting);
	for (size_t i = 0; forgetting.baselines && i < forgetting.stored.fabrics.count; i++) {
		nli_file_release(&forgetting.baselines[i].file);
		nli_cabling_release(&forgetting.baselines[i].cabling);
	}
	nli_lock_release(forgetting.directory, lock);
	free(forgetting.baselines);
	nli_snapshot_clear(&forgetting.stored);
	return status;
}

const struct command command_forget = {
	.name = "forget",
	.operands = "NODE[:PORT]...",
	.summary = "Take what was retired out of the cables that 'netloc check' expects",
	.flag_groups = FLAGS_FORGET | FLAGS_JSON,
	.max_operands = INT_MAX,
	.run = run,
	.details =
		"A snapshot expects every cable that its scans have seen. NODE is a switch, a host, HOST:DEVICE\n"
		"or a GUID, and stands for all its cables. It also forgets that a cable once ran faster.",
	.examples = "  netloc forget spine2 gpu07:mlx5_1 leaf1:9\n"
		    "  netloc forget --all\n",
};
