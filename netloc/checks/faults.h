/* SPDX-License-Identifier: BSD-3-Clause */
/* Findings as an image keeps them for lstopo's picture: a record for each cable or switch. */
#pragma once

#include "netloc/checks/finding.h"
#include "netloc/query/stored-tree.h"

/* All zero is empty. */
struct nli_faults {
	NLI_ARRAY(struct nli_fault) all;
};

/* Add those of a check that has run, and count them in the tree's groups. Returns 0 or -ENOMEM. */
int nli_faults_add(struct nli_faults *faults, const struct nli_check *check,
		   const struct nli_stored_tree *tree);
