/* SPDX-License-Identifier: BSD-3-Clause */
/* Cables that join the same two boxes, for a picture that cannot unfold. */
#pragma once

#include "netloc/draw/overlay.h"

struct nli_bundle {
	uint32_t upper, lower; /* boxes; side by side, the left one is the upper */
	unsigned key;
	uint32_t cables;
};

/* By key, so that what matters most is drawn last. All zero is empty; free its items. */
struct nli_bundles {
	struct nli_bundle *items;
	size_t count;
};

/*
 * `drawn_at` has for each box the one at which its cables are drawn. A cable that then leads
 * nowhere else is left out. `overlay` may be NULL. Returns 0 or -ENOMEM.
 */
int nli_bundles_build(struct nli_bundles *bundles, const struct nli_scene *scene,
		      const uint32_t *drawn_at, const struct nli_overlay *overlay);
/* Make one of those that have the same ends and key; or whatever their keys, with the highest. */
void nli_bundles_join(struct nli_bundles *bundles, bool joins_keys);
/* Is it above the other, or beside it on the left? */
bool nli_rect_is_before(const struct nli_rect *a, const struct nli_rect *b);
