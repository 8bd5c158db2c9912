/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/store/guest-data.h"

#include <string.h>

#include "netloc/cabling/expected-fabric.h"
#include "netloc/cabling/symmetry.h"
#include "netloc/checks/check.h"
#include "netloc/checks/faults.h"
#include "netloc/model/guest-data.h"
#include "netloc/model/same-fabric.h"
#include "netloc/store/past.h"

struct data {
	struct nli_stored_tree tree;
	struct nli_faults faults;
	NLI_ARRAY(struct nli_baseline_port) ports;
	struct nli_cabling cabling;
};

/* A baseline that cannot be read must not keep a fabric from being stored, nor pass for no fault.
 */
static int load_cabling(struct nli_cabling *cabling, struct nli_faults *faults,
			const struct netloc_fabric *stored, const char *directory)
{
	const struct netloc_fabric *fabric = cabling->fabric;
	const struct nli_fault unknown = {
		0,
		NLI_NONE,
		NLI_NONE,
		NLI_NONE,
		NLI_NONE,
		NLI_NO_RAIL,
		.mark = "UNKNOWN",
		.subject = "what is missing, since the baseline cannot be read",
		.is_of_baseline = true,
	};
	struct netloc_error cause;
	int rc = stored ? nli_baseline_load(cabling, directory, stored, &cause) : 0;

	if (!rc || rc == -ENOMEM)
		return rc;
	nli_cabling_release(cabling);
	return nli_cabling_init(cabling, fabric) < 0 ? -ENOMEM : NLI_PUSH(&faults->all, unknown);
}

static int compare_ports(const void *a, const void *b)
{
	return NLI_ORDER(((const struct nli_baseline_port *)a)->port,
			 ((const struct nli_baseline_port *)b)->port);
}

static int find_baseline_ports(struct data *data)
{
	const struct nli_cabling *cabling = &data->cabling;
	int rc = 0;

	NLI_EACH(cable, &cabling->cables) {
		const struct nli_expected_node *node = nli_end_node(cabling, cable->ends[0]);
		struct nli_baseline_port port = { nli_end_port(cabling, cable->ends[0]),
						  cable->lanes, .speed = cable->speed };

		if (node->kind != NLI_KIND_ADAPTER || !nli_cable_is_present(cabling, cable))
			continue;
		if (strcmp(node->name, nli_node_name(cabling->fabric, node->node)) != 0) {
			NLI_FIELD_PUT(port.host_name, node->name);
			NLI_FIELD_PUT(port.device, node->device);
		}
		if (*port.host_name || nli_cable_has_slowed(cabling, cable))
			rc |= NLI_PUSH(&data->ports, port);
	}
	NLI_SORT(&data->ports, compare_ports);
	return rc;
}

static int find_faults(struct data *data, const struct netloc_snapshot *snapshot)
{
	struct nli_check check = { data->cabling.fabric, snapshot, &data->cabling,
				   .skips_routes = true };
	int rc;

	nli_cabling_add_alike(&data->cabling, check.fabric);
	rc = data->cabling.failed ? -ENOMEM : nli_check_run(&check, NULL);
	if (!rc)
		rc = nli_faults_add(&data->faults, &check, &data->tree);
	nli_check_release(&check);
	return rc;
}

/* The groups get the names that they have in Slurm's tree. */
static int use_baseline(struct data *data, const struct nli_guest_update *update,
			const char *directory, struct nli_groups *groups)
{
	int rc = nli_cabling_init(&data->cabling, *update->fabricp);

	if (!rc)
		rc = load_cabling(&data->cabling, &data->faults, update->stored, directory);
	if (!rc)
		rc = find_baseline_ports(data);
	return rc < 0 ? rc : nli_namesakes_apply(groups, *update->fabricp, &data->cabling);
}

static int compute(struct data *data, const struct nli_guest_update *updates, size_t count,
		   const char *directory)
{
	struct netloc_snapshot snapshot = { 0 };
	struct nli_groups groups = { 0 };
	int rc = 0;

	for (size_t i = 0; i < count && !rc; i++)
		rc = NLI_PUSH(&snapshot.fabrics, *updates[i].fabricp);
	if (!rc)
		rc = nli_groups_build(&groups, &snapshot);
	for (size_t i = 0; i < count && directory && !rc; i++)
		rc = use_baseline(&data[i], &updates[i], directory, &groups);
	if (!rc)
		rc = nli_groups_name(&groups);
	for (size_t i = 0; i < count && !rc; i++) {
		rc = nli_stored_tree_build(&data[i].tree, &groups, &snapshot, i);
		if (!rc && directory)
			rc = find_faults(&data[i], &snapshot);
	}
	nli_groups_release(&groups);
	free(snapshot.fabrics.items);
	return rc;
}

static int apply(struct nli_guest_update *update, const struct data *data, struct netloc_error *err)
{
	const struct nli_span sections[NLI_SECTIONS] = {
		[NLI_SECTION_TREE] = { data->tree.groups, data->tree.group_count },
		[NLI_SECTION_TREE_PLACES] = { data->tree.places, nli_host_count(*update->fabricp) },
		[NLI_SECTION_HOPS] = { data->tree.hops.items, data->tree.hops.count },
		[NLI_SECTION_FAULTS] = { data->faults.all.items, data->faults.all.count },
		[NLI_SECTION_BASELINE_PORTS] = { data->ports.items, data->ports.count },
	};

	return nli_guest_data_set(update->fabricp, sections, err);
}

/* All are worked out before the first moves, since each reads the others. */
int nli_guest_data_update(struct nli_guest_update *updates, size_t count, const char *directory,
			  struct netloc_error *err)
{
	struct data *data = NLI_NEW(struct data, count);
	int rc = data && !compute(data, updates, count, directory) ? 0 : nli_fail_memory(err);

	for (size_t i = 0; data && i < count; i++) {
		if (!rc)
			rc = apply(&updates[i], &data[i], err);
		nli_stored_tree_release(&data[i].tree);
		free(data[i].faults.all.items);
		free(data[i].ports.items);
		nli_cabling_release(&data[i].cabling);
	}
	free(data);
	return rc;
}

static bool is_complete(const struct netloc_snapshot *snapshot)
{
	NLI_EACH_FABRIC(snapshot, fabric)
		if (!nli_has_guest_data(fabric) && nli_host_count(fabric))
			return false;
	return true;
}

/* A scan has the baseline of the stored record of its fabric. */
int nli_guest_data_complete(const struct netloc_ctx *ctx, struct nli_open_result *source,
			    bool with_faults, struct netloc_error *err)
{
	struct netloc_snapshot *snapshot = &source->snapshot, stored = { 0 };
	const char *directory = source->directory.text;
	struct nli_guest_update *updates;
	uint32_t *earlier;
	int rc = 0;

	if (is_complete(snapshot))
		return 0;
	if (with_faults && source->is_live && *directory)
		rc = nli_records_read(ctx, directory, &stored, err);
	updates = NLI_NEW(struct nli_guest_update, snapshot->fabrics.count);
	earlier = nli_earlier_records_new(snapshot, &stored);
	if (!rc && (!updates || !earlier))
		rc = nli_fail_memory(err);
	for (size_t i = 0; i < snapshot->fabrics.count && !rc; i++) {
		updates[i].fabricp = &snapshot->fabrics.items[i];
		if (earlier[i] < stored.fabrics.count)
			updates[i].stored = stored.fabrics.items[earlier[i]];
		else if (*directory && !source->is_live)
			updates[i].stored = snapshot->fabrics.items[i];
	}
	if (!rc)
		rc = nli_guest_data_update(updates, snapshot->fabrics.count,
					   with_faults ? directory : NULL, err);
	nli_snapshot_clear(&stored);
	free(earlier);
	free(updates);
	return rc;
}
