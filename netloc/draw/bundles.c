/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/draw/bundles.h"

#include <stdlib.h>

static int compare_ends(const void *a, const void *b)
{
	const struct nli_bundle *x = a, *y = b;
	int order = NLI_ORDER_2(x->upper, y->upper, x->lower, y->lower);

	return order ? order : NLI_ORDER(x->key, y->key);
}

static int compare_keys(const void *a, const void *b)
{
	const struct nli_bundle *x = a, *y = b;

	return x->key != y->key ? NLI_ORDER(x->key, y->key) : compare_ends(a, b);
}

bool nli_rect_is_before(const struct nli_rect *a, const struct nli_rect *b)
{
	if (a->y + a->height <= b->y || b->y + b->height <= a->y)
		return a->y < b->y;
	return a->x < b->x;
}

static void list_cables(struct nli_bundles *bundles, const struct nli_scene *scene,
			const uint32_t *drawn_at, const struct nli_overlay *overlay)
{
	NLI_EACH_FABRIC_PORT(scene->fabric, port) {
		uint32_t peer = nli_port(scene->fabric, port)->peer;
		uint32_t a = nli_port_box(scene, port), b = nli_port_box(scene, peer);
		bool is_first;

		if (peer < port || a == NLI_NONE || b == NLI_NONE || drawn_at[a] == drawn_at[b])
			continue;
		is_first = nli_rect_is_before(&scene->boxes[drawn_at[a]].rect,
					      &scene->boxes[drawn_at[b]].rect);
		bundles->items[bundles->count++] =
			(struct nli_bundle){ drawn_at[is_first ? a : b], drawn_at[is_first ? b : a],
					     overlay ? overlay->of_ports[port] : 0, 1 };
	}
}

void nli_bundles_join(struct nli_bundles *bundles, bool joins_keys)
{
	struct nli_bundle *items = bundles->items;
	size_t kept = 0;

	nli_sort(items, bundles->count, sizeof(*items), compare_ends);
	for (size_t i = 0; i < bundles->count; i++) {
		struct nli_bundle *last = &items[kept ? kept - 1 : 0];

		if (kept && last->upper == items[i].upper && last->lower == items[i].lower &&
		    (last->key == items[i].key || joins_keys)) {
			last->key = items[i].key;
			last->cables++;
		} else {
			items[kept++] = items[i];
		}
	}
	bundles->count = kept;
	nli_sort(items, kept, sizeof(*items), compare_keys);
}

int nli_bundles_build(struct nli_bundles *bundles, const struct nli_scene *scene,
		      const uint32_t *drawn_at, const struct nli_overlay *overlay)
{
	struct nli_bundle *items = NLI_NEW(struct nli_bundle, nli_port_count(scene->fabric));

	free(bundles->items);
	*bundles = (struct nli_bundles){ items, 0 };
	if (!items)
		return -ENOMEM;
	list_cables(bundles, scene, drawn_at, overlay);
	nli_bundles_join(bundles, overlay && overlay->is_graded);
	return 0;
}
