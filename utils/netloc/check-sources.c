/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/netloc/check-sources.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "netloc/cabling/symmetry.h"
#include "netloc/cabling/without.h"
#include "netloc/model/index.h"
#include "netloc/model/planes.h"
#include "netloc/model/same-fabric.h"
#include "netloc/store/past.h"
#include "netloc/util/file.h"

#define FAULTS_SHOWN 10

static bool has_counters(const struct netloc_snapshot *snapshot)
{
	NLI_EACH_FABRIC(snapshot, fabric)
		if (nli_count(fabric, NLI_SECTION_COUNTERS))
			return true;
	return false;
}

/* Before a live scan comes the stored record; before that one, the record in previous/. */
static int find_previous(struct check_sources *sources, const struct cli *cli,
			 struct nli_check *checks, struct netloc_error *err)
{
	const struct netloc_snapshot *snapshot = &cli->source.snapshot;
	const char *directory = cli->source.directory.text;
	uint32_t *earlier;
	int rc = 0;

	if (cli->source.is_live)
		rc = nli_records_read(&cli->ctx, directory, &sources->previous, err);
	else if (has_counters(snapshot))
		rc = nli_records_read(&cli->ctx,
				      nli_path("%s/" NLI_PREVIOUS_DIRECTORY, directory).text,
				      &sources->previous, err);
	if (rc < 0)
		return rc;
	earlier = nli_earlier_records_new(snapshot, &sources->previous);
	if (!earlier)
		return nli_fail_memory(err);
	for (size_t i = 0; i < snapshot->fabrics.count; i++)
		if (earlier[i] != NLI_NONE)
			checks[i].previous = sources->previous.fabrics.items[earlier[i]];
	free(earlier);
	return 0;
}

/* A scan that met no switch may be of any fabric, so it goes to one that was not scanned since. */
static int find_set_aside(struct check_sources *sources, const struct cli *cli,
			  struct nli_check *checks, struct netloc_error *err)
{
	const struct netloc_snapshot *snapshot = &cli->source.snapshot,
				     *scans = &sources->set_aside;
	int rc = nli_records_read(
		&cli->ctx, nli_path("%s/" NLI_PARTIAL_DIRECTORY, cli->source.directory.text).text,
		&sources->set_aside, err);
	uint32_t *records = rc < 0 ? NULL : nli_earlier_records_new(scans, snapshot);

	if (!records)
		return rc < 0 ? rc : nli_fail_memory(err);
	for (size_t i = 0; i < scans->fabrics.count; i++)
		for (size_t j = 0; j < snapshot->fabrics.count; j++) {
			const struct nli_summary *scan = nli_summary(scans->fabrics.items[i]);
			int64_t stored = nli_summary(checks[j].fabric)->time;
			bool is_lost =
				records[i] == NLI_NONE && !scan->nodes_of_kind[NLI_KIND_SWITCH];

			if (records[i] == j ? scan->time >= stored || !scan->time
					    : is_lost && scan->time > stored) {
				checks[j].set_aside = scans->fabrics.items[i];
				break;
			}
		}
	free(records);
	return 0;
}

/* A switch that hangs for days must not hide what else breaks meanwhile. */
static bool is_worth_checking(const struct netloc_fabric *scan, const struct netloc_fabric *stored)
{
	const struct netloc_fabric chips = nli_by_chip(scan);
	bool has_silent = false;

	NLI_EACH_GAP(&chips, gap) {
		if (!gap->guid || gap->port == NLI_NONE)
			return false;
		has_silent |= gap->port && nli_silent_switch(scan, stored, gap) != NLI_NONE;
	}
	/* A switch with a silent chip is still there, so the comparison would not name it. */
	return has_silent && !nli_has_planes(stored);
}

static int find_records(struct check_sources *sources, const struct cli *cli,
			struct nli_check *checks, struct netloc_error *err)
{
	int rc = find_previous(sources, cli, checks, err);

	if (!rc && !cli->source.is_live)
		rc = find_set_aside(sources, cli, checks, err);
	for (struct nli_check *check = checks; check < checks + cli->source.snapshot.fabrics.count;
	     check++) {
		if (!check->set_aside || !sources->prefers_latest ||
		    !is_worth_checking(check->set_aside, check->fabric))
			continue;
		check->previous = check->fabric;
		check->fabric = check->set_aside;
		check->set_aside = NULL;
		check->is_set_aside = true;
	}
	return rc;
}

static int begin_cabling(struct nli_cabling *cabling, const struct cli *cli,
			 struct nli_check *check, struct netloc_error *err)
{
	bool is_stored = !cli->source.is_live && !check->is_set_aside;
	const struct netloc_fabric *stored = is_stored ? check->fabric : check->previous;
	const char *directory = cli->source.directory.text;
	int rc = 0;

	if (nli_cabling_init(cabling, check->fabric) < 0)
		return nli_fail_memory(err);
	check->cabling = cabling;
	if (*directory && stored)
		rc = nli_baseline_load(cabling, directory, stored, err);
	if (!rc && check->whole)
		nli_cabling_add_pulled(cabling, check->whole);
	return rc;
}

static int read_plan(struct nli_plan *plan, const struct cli *cli, const char *path,
		     struct netloc_error *err)
{
	struct nli_open_result source = { 0 };
	struct netloc_error cause;
	bool is_file = strcmp(path, NLI_SOURCE_LIVE) != 0 && !nli_is_directory(path);
	int rc = is_file ? nli_plan_read(plan, path, err) : 0;

	/* A source may be packed, or hold what no table does. */
	if (rc > 0 || (rc < 0 && (plan->has_header || access(path, R_OK) < 0)))
		return NLI_MIN(rc, 0);
	rc = nli_sources_open(&cli->ctx, &(struct nli_open_options){ .sources = { &path, 1, 1 } },
			      &source, &cause);
	if (rc < 0)
		nli_error_set(
			err,
			"%s is no plan: it has no header like \"A Device,A Port,B Device,B Port\" "
			"(save a workbook as CSV), and as a source: %s",
			path, cause.text);
	for (size_t i = 0; i < source.snapshot.fabrics.count && !rc; i++) {
		cli_log_gaps(cli, source.snapshot.fabrics.items[i], false);
		rc = nli_plan_add_fabric(plan, source.snapshot.fabrics.items[i], path, err);
	}
	nli_open_result_release(&source);
	return rc;
}

static int apply_plans(struct check_sources *sources, const struct cli *cli,
		       struct netloc_error *err)
{
	int rc = 0;

	for (size_t i = 0; i < cli->plans.count && !rc; i++)
		rc = read_plan(&sources->plan, cli, cli->plans.items[i], err);
	if (!rc && cli->plans.count)
		rc = nli_plan_apply(&sources->plan, sources->cablings.items,
				    sources->cablings.count, err);
	if (rc >= 0)
		return 0;
	/* There will be no report to list these. */
	NLI_EACH(cabling, &sources->cablings) {
		for (size_t i = 0; i < NLI_MIN(cabling->plan_faults.count, FAULTS_SHOWN); i++)
			cli_fail("%s", cabling->plan_faults.items[i]);
		if (cabling->plan_faults.count > FAULTS_SHOWN)
			cli_fail("and %zu more faults in the plan",
				 cabling->plan_faults.count - FAULTS_SHOWN);
	}
	return rc;
}

enum status check_sources_open(struct check_sources *sources, const struct cli *cli,
			       struct nli_check *checks)
{
	size_t count = cli->source.snapshot.fabrics.count;
	struct nli_cabling *cablings = NLI_EXTEND(&sources->cablings, count);
	struct netloc_error err;
	int rc = cablings ? 0 : nli_fail_memory(&err);

	for (size_t i = 0; i < cli->whole.fabrics.count; i++)
		checks[i].whole = cli->whole.fabrics.items[i];
	if (!rc && *cli->source.directory.text)
		rc = find_records(sources, cli, checks, &err);
	for (size_t i = 0; i < count && !rc; i++)
		rc = begin_cabling(&cablings[i], cli, &checks[i], &err);
	if (!rc)
		rc = apply_plans(sources, cli, &err);
	for (size_t i = 0; i < count && !rc; i++) {
		nli_cabling_add_alike(&cablings[i], nli_check_today(&checks[i]));
		rc = cablings[i].failed ? nli_fail_memory(&err) : 0;
	}
	return cli_check(rc, &err);
}

void check_sources_release(struct check_sources *sources)
{
	NLI_EACH(cabling, &sources->cablings)
		nli_cabling_release(cabling);
	free(sources->cablings.items);
	nli_plan_release(&sources->plan);
	nli_snapshot_clear(&sources->previous);
	nli_snapshot_clear(&sources->set_aside);
}
