/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A target architecture for Scotch. A tree is a "tleaf", or the part of one that is left once its
 * padding and the hosts not chosen are taken out. Any other fabric is decomposed by Scotch itself.
 */
#include "netloc/jobs/scotch.h"

#include <stdlib.h>

#include "netloc/formats/common/format.h"
#include "netloc/jobs/job-fabric.h"
#include "netloc/model/lookup.h"
#include "netloc/util/log.h"

struct writing {
	const struct nli_export *export;
	struct netloc_fabric *fabric;
	struct nli_host_tree host_tree; /* of the chosen hosts */
	uint32_t *order; /* its seats, in the order of their terminals */
	uint32_t *first_terminals; /* per seat, and one more */
	struct nli_target target;
	struct nli_core_finder finder;
};

static int add_host(struct writing *writing, uint32_t seat, struct netloc_error *err)
{
	const char *name = writing->host_tree.seats.items[seat].known_name;
	int count =
		writing->export->wants_cores
			? nli_cores_choose(&writing->finder, writing->fabric, name, NULL, 0, err)
			: 1;
	struct nli_terminal *terminals =
		count < 0 ? NULL : NLI_EXTEND(&writing->target.terminals, (size_t)count);
	struct nli_core *cores = terminals ? NLI_NEW(struct nli_core, count) : NULL;
	int rc = count < 0 ? count : cores ? 0 : nli_fail_memory(err);

	if (!rc && writing->export->wants_cores)
		rc = nli_cores_choose(&writing->finder, writing->fabric, name, cores,
				      (uint32_t)count, err);
	for (int i = 0; cores && i < count; i++)
		terminals[i] = (struct nli_terminal){ .seat = seat, .core = cores[i] };
	writing->first_terminals[seat + 1] = (uint32_t)writing->target.terminals.count;
	free(cores);
	return NLI_MIN(rc, 0);
}

static int write_tree(struct writing *writing, FILE *stream, struct netloc_error *err)
{
	const struct nli_target *target = &writing->target;
	size_t seats = writing->host_tree.seats.count;
	bool is_in_order = true;
	int rc = 0;

	for (uint32_t seat = 0; seat < seats && !rc; seat++) {
		rc = add_host(writing, seat, err);
		is_in_order &= writing->order[seat] == seat;
	}
	if (rc < 0 || (rc = nli_target_finish(&writing->target, &writing->host_tree, err)) < 0)
		return rc;
	if (!is_in_order || target->size > target->terminals.count) {
		fprintf(stream, "sub\n%zu", target->terminals.count);
		for (size_t i = 0; i < seats; i++)
			for (uint32_t j = writing->first_terminals[writing->order[i]];
			     j < writing->first_terminals[writing->order[i] + 1]; j++)
				fprintf(stream, " %u", target->terminals.items[j].number);
		fputc('\n', stream);
	}
	nli_target_write(target, stream);
	return 0;
}

static int write_mesh(const struct writing *writing, FILE *stream, struct netloc_error *err)
{
	uint32_t count = (uint32_t)writing->host_tree.seats.count,
		 *hosts = writing->first_terminals;

	for (uint32_t i = 0; i < count; i++)
		hosts[i] =
			nli_find_host(writing->fabric,
				      writing->host_tree.seats.items[writing->order[i]].known_name);
	return nli_scotch_write_mesh(writing->fabric, hosts, count, stream, err);
}

/* Scotch stops reading before it. */
static int write_legend(const struct writing *writing, bool is_approximate, FILE *stream,
			struct netloc_error *err)
{
	size_t count = writing->host_tree.seats.count;
	const char **names = NLI_NEW(const char *, count);
	char *list;

	for (size_t i = 0; names && i < count; i++)
		names[i] = writing->host_tree.seats.items[writing->order[i]].name;
	list = names ? nli_hostlist_compress(names, count) : NULL;
	if (list)
		fprintf(stream, "%s# The terminals are, in order, %s%s\n",
			is_approximate ? "# The fabric is no tree: this is an approximation.\n"
				       : "",
			writing->export->wants_cores ? "the cores of " : "", list);
	free(names);
	free(list);
	return list ? 0 : nli_fail_memory(err);
}

static int write_all(struct writing *writing, FILE *stream, struct netloc_error *err)
{
	const struct nli_host_tree *host_tree = &writing->host_tree;
	bool is_tree = !nli_host_tree_is_on_mesh(host_tree);
	bool is_mesh = !is_tree && nli_has_scotch && !writing->export->wants_cores;
	int rc;

	if (!is_tree && !nli_has_scotch)
		nli_log(writing->export->ctx, NLI_LOG_WARNING,
			"netloc was built without Scotch, so a fabric that is no tree is only approximated");
	for (uint32_t seat = 0; seat < host_tree->seats.count; seat++)
		writing->order[writing->export->chosen->names.count
				       ? host_tree->seats.items[seat].turn
				       : seat] = seat;
	rc = is_mesh ? write_mesh(writing, stream, err) : write_tree(writing, stream, err);
	return rc < 0 ? rc : write_legend(writing, !is_tree && !is_mesh, stream, err);
}

int nli_scotch_write(const struct nli_export *export, FILE *stream, struct netloc_error *err)
{
	struct writing writing = { .export = export, .finder.topologies = export->topologies };
	int rc;

	if (!export->chosen->names.count && export->snapshot->fabrics.count > 1)
		return nli_fail(
			err, -EINVAL,
			"scotch holds one fabric; choose with --hosts, or with --fabric from %s",
			nli_snapshot_names(export->snapshot).text);
	rc = nli_job_fabric_choose(export->snapshot, export->chosen, &writing.fabric,
				   &writing.host_tree, err);
	writing.order = nli_indices_new(writing.host_tree.seats.count);
	writing.first_terminals = NLI_NEW(uint32_t, writing.host_tree.seats.count + 1);
	if (!rc)
		rc = writing.order && writing.first_terminals ? write_all(&writing, stream, err)
							      : nli_fail_memory(err);
	nli_host_tree_release(&writing.host_tree);
	nli_core_finder_release(&writing.finder);
	free(writing.order);
	free(writing.first_terminals);
	nli_target_release(&writing.target);
	return rc;
}
