/* SPDX-License-Identifier: BSD-3-Clause */
/* The cables that findings and changes miss, and a scene that has a place for their nodes. */
#pragma once

#include "netloc/checks/finding.h"
#include "netloc/diff/diff.h"
#include "netloc/draw/layout/scene.h"

struct nli_missing_cable {
	struct nli_expected_node nodes[2]; /* one that is unknown has no name */
	uint8_t numbers[2]; /* 0 if unknown */
};

/* All zero is empty. Free its items. It borrows the texts. */
struct nli_missing_cables {
	struct nli_missing_cable *items;
	size_t count, capacity;
};

/* Each adds to the list, and returns 0 or -ENOMEM. */
int nli_missing_of_finding(struct nli_missing_cables *list, const struct nli_finding *finding);
int nli_missing_of_change(struct nli_missing_cables *list, const struct nli_change *change);

/* As nli_scene_build(), but laid out as if nothing were missing. */
int nli_scene_build_with(struct nli_scene *scene, const struct netloc_fabric *fabric,
			 const struct nli_missing_cables *list, struct netloc_error *err);
/* The box for a node of that list, or NLI_NONE. */
uint32_t nli_scene_find_box(const struct nli_scene *scene, const struct nli_expected_node *node);
