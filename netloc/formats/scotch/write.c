/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A target architecture for Scotch. A tree is a "tleaf", or the part of one that is left once its
 * padding and the hosts not chosen are taken out. Any other fabric is decomposed by Scotch itself.
 */
#include <stdlib.h>
#include <string.h>

#include "netloc/formats/common/format.h"
#include "netloc/jobs/scotch.h"
#include "netloc/util/context.h"

struct writer {
	const struct nli_export *export;
	FILE *stream;
	struct nli_job job; /* of the chosen hosts */
	uint32_t *order; /* the fabric's hosts, in the order of their terminals */
	struct nli_target target;
};

static int build_target(struct writer *writer, struct netloc_error *err)
{
	struct nli_job *job = &writer->job;

	for (uint32_t host = 0; host < job->host_count; host++) {
		const char *name = job->tree.hosts.items[host].known_name;
		int count = 1;

		if (writer->export->wants_cores)
			count = nli_cores_choose(&job->finder, job->fabric, name, NLI_NONE, err);
		if (count < 0)
			return count;
		nli_target_add(&writer->target, host, job->finder.cores.items, (uint32_t)count);
	}
	return nli_target_finish(&writer->target, job, err);
}

static int write_tree(struct writer *writer, struct netloc_error *err)
{
	const struct nli_target *target = &writer->target;
	int rc = build_target(writer, err);
	bool is_whole = target->size == target->terminals.count;
	uint32_t *terminals, count = 0;

	if (rc < 0)
		return rc;
	terminals = nli_indices_new(target->terminals.count);
	if (!terminals)
		return nli_fail_memory(err);
	for (uint32_t i = 0; i < writer->job.host_count; i++) {
		uint32_t host = writer->job.by_fabric_host[writer->order[i]];

		is_whole &= host == i;
		for (uint32_t j = 0; j < target->hosts.items[host].count; j++)
			terminals[count++] = target->hosts.items[host].first + j;
	}
	nli_target_write(target, terminals, is_whole ? 0 : count, writer->stream);
	free(terminals);
	return 0;
}

/* Scotch stops reading before it. */
static int write_legend(const struct writer *writer, bool is_approximate, struct netloc_error *err)
{
	const struct nli_job *job = &writer->job;
	const char **names = NLI_NEW(const char *, job->host_count);
	char *list;

	for (uint32_t i = 0; names && i < job->host_count; i++)
		names[i] = job->tree.hosts.items[job->by_fabric_host[writer->order[i]]].name;
	list = names ? nli_hostlist_compress(names, job->host_count) : NULL;
	free(names);
	if (!list)
		return nli_fail_memory(err);
	if (is_approximate)
		fputs("# The fabric is no tree: this is an approximation.\n", writer->stream);
	fprintf(writer->stream, "# The terminals are, in order, %s%s\n",
		writer->export->wants_cores ? "the cores of " : "", list);
	free(list);
	return 0;
}

static int write_all(struct writer *writer, struct netloc_error *err)
{
	const struct nli_hostlist *chosen = writer->export->chosen;
	const struct nli_job *job = &writer->job;
	bool is_tree = !nli_host_tree_is_on_mesh(&job->tree);
	bool is_mesh = !is_tree && NLI_HAS_SCOTCH && !writer->export->wants_cores;
	int rc;

	if (!is_tree && !NLI_HAS_SCOTCH)
		nli_log(writer->export->ctx, NLI_LOG_WARNING,
			"netloc was built without Scotch, so a fabric that is no tree is only approximated");
	writer->order = nli_indices_new(job->host_count);
	if (!writer->order)
		return nli_fail_memory(err);
	memcpy(writer->order, job->fabric_hosts, job->host_count * sizeof(*job->fabric_hosts));
	for (size_t i = 0, count = 0; i < chosen->names.count; i++) {
		uint32_t host = nli_job_find_host(job, chosen->names.items[i]);

		if (job->tree.hosts.items[host].list_index == i)
			writer->order[count++] = job->fabric_hosts[host];
	}
	if (NLI_HAS_SCOTCH && is_mesh)
		rc = nli_scotch_write_mesh(job->fabric, writer->order, job->host_count,
					   writer->stream, err);
	else
		rc = write_tree(writer, err);
	return rc < 0 ? rc : write_legend(writer, !is_tree && !is_mesh, err);
}

int nli_scotch_write(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	struct writer writer = { export, stream, .job.finder.topologies = export->topologies };
	int rc;

	if (!export->chosen->names.count && export->snapshot->fabrics.count > 1)
		return nli_fail(
			err, -EINVAL,
			"scotch holds one fabric; choose with --hosts, or with --fabric from %s",
			nli_snapshot_names(export->snapshot).text);
	rc = nli_job_choose_fabric(&writer.job, export->snapshot, export->chosen, err);
	if (!rc)
		rc = write_all(&writer, err);
	nli_job_release(&writer.job);
	nli_target_release(&writer.target);
	free(writer.order);
	return rc;
}
