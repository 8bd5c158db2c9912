/* SPDX-License-Identifier: BSD-3-Clause */
/* The tree for a scheduler, which holds still while hosts are off and cables are down. */
#pragma once

#include "netloc/cabling/expected.h"
#include "netloc/open/open.h"
#include "netloc/query/host-tree.h"

/* All zero is empty. It borrows from the source and the list. */
struct nli_expected_tree {
	struct nli_host_tree tree;
	struct nli_texts unknown; /* listed hosts that no scan has seen */
	struct netloc_snapshot snapshot; /* the source's fabrics, or those built in their place */
	struct netloc_snapshot built;
	NLI_ARRAY(struct nli_cabling) cablings;
};

/* As nli_host_tree_build(), with the source's baselines. Release it after a failure too. */
int nli_expected_tree_build(struct nli_expected_tree *expected,
			    const struct nli_open_result *source, const struct nli_texts *devices,
			    const struct nli_hostlist *list, struct netloc_error *err);
void nli_expected_tree_release(struct nli_expected_tree *expected);
