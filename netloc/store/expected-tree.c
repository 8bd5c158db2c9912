/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/store/expected-tree.h"

#include <stdlib.h>

#include "netloc/cabling/expected-fabric.h"
#include "netloc/store/past.h"

static int add_fabric(struct nli_expected_tree *expected, const struct nli_open_result *source,
		      struct netloc_fabric *fabric, const struct nli_texts *devices,
		      struct netloc_error *err)
{
	struct nli_cabling *cabling = NLI_APPEND(&expected->cablings);
	struct netloc_fabric *built = NULL;
	int rc = 0;

	if (!cabling || nli_cabling_init(cabling, fabric) < 0)
		return nli_fail_memory(err);
	if (*source->directory.text && !source->is_live)
		rc = nli_baseline_load(cabling, source->directory.text, fabric, err);
	if (!rc)
		rc = nli_expected_fabric_new(cabling, devices, &built, err);
	if (!rc && built)
		rc = nli_snapshot_add(&expected->built, built, err);
	if (!rc && NLI_PUSH(&expected->snapshot.fabrics, built ? built : fabric) < 0)
		return nli_fail_memory(err);
	return rc;
}

/* If none of the hosts is known, the first is refused by name. */
static int build_tree(struct nli_expected_tree *expected, const struct nli_hostlist *list,
		      struct netloc_error *err)
{
	struct nli_hostlist known = { 0 };
	int rc = 0;

	NLI_EACH(name, &list->names) {
		if (nli_snapshot_match_host(&expected->snapshot, *name))
			rc |= NLI_PUSH(&known.names, *name);
		else
			rc |= NLI_PUSH(&expected->unknown, *name);
	}
	if (rc < 0)
		rc = nli_fail_memory(err);
	else
		rc = nli_host_tree_build(&expected->tree, &expected->snapshot,
					 known.names.count ? &known : list, err);
	free(known.names.items);
	return rc;
}

int nli_expected_tree_build(struct nli_expected_tree *expected,
			    const struct nli_open_result *source, const struct nli_texts *devices,
			    const struct nli_hostlist *list, struct netloc_error *err)
{
	struct nli_groups *groups = &expected->tree.groups;
	int rc = 0;

	for (size_t i = 0; i < source->snapshot.fabrics.count && !rc; i++)
		rc = add_fabric(expected, source, source->snapshot.fabrics.items[i], devices, err);
	if (!rc)
		rc = build_tree(expected, list, err);
	if (rc < 0)
		return rc;
	for (size_t i = 0; i < expected->cablings.count && !rc; i++)
		rc = nli_namesakes_apply(groups, expected->snapshot.fabrics.items[i],
					 &expected->cablings.items[i]);
	return rc < 0 || nli_groups_name(groups) < 0 ? nli_fail_memory(err) : 0;
}

void nli_expected_tree_release(struct nli_expected_tree *expected)
{
	nli_host_tree_release(&expected->tree);
	NLI_EACH(cabling, &expected->cablings)
		nli_cabling_release(cabling);
	nli_snapshot_clear(&expected->built);
	free(expected->cablings.items);
	free(expected->snapshot.fabrics.items);
	free(expected->unknown.items);
}
