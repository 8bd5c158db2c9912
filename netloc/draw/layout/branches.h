/* SPDX-License-Identifier: BSD-3-Clause */
/* The tree that a layout by tiers follows. Private to this folder. */
#pragma once

#include "netloc/draw/layout/steps.h"

/*
 * Units of one tier that are above the same things, where a chassis counts at its highest. A
 * branch without children is a tile: a leaf or a rail group with its hosts, or either alone.
 */
struct nli_branch {
	uint32_t head, hosts; /* boxes, or NLI_NONE */
	uint32_t unit; /* one of its own, or that of a tile's hosts; NLI_NONE for hosts alone */
	uint32_t first_host; /* of the fabric's, or NLI_NONE */
	uint32_t first_child, last_child, next_sibling;
	double columns; /* how wide it is, in tiles */
};

struct nli_branches {
	struct nli_branch *all; /* each after its children; the last has no head, and holds all */
	uint32_t count, tiles;
};

/* Returns false without memory. Free `all` in either case. */
bool nli_branches_build(struct nli_branches *branches, const struct nli_boxes *cast);
