/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/draw/bundles.h"

#include <stdlib.h>

static int compare_ends(const void *a, const void *b, void *unused)
{
	const struct nli_bundle *x = a, *y = b;

	(void)unused;
	if (x->upper != y->upper)
		return NLI_ORDER(x->upper, y->upper);
	if (x->lower != y->lower)
		return NLI_ORDER(x->lower, y->lower);
	return x->key != y->key ? NLI_ORDER(x->key, y->key) : NLI_ORDER(x->port, y->port);
}

static int compare_keys(const void *a, const void *b, void *unused)
{
	int order =
		NLI_ORDER(((const struct nli_bundle *)a)->key, ((const struct nli_bundle *)b)->key);

	return order ? order : compare_ends(a, b, unused);
}

static bool is_above(const struct nli_rect *a, const struct nli_rect *b)
{
	if (a->y + a->height <= b->y || b->y + b->height <= a->y)
		return a->y < b->y;
	return a->x < b->x;
}

static void list_cables(struct nli_bundles *bundles, const struct nli_scene *scene,
			const uint32_t *stand_ins, const struct nli_overlay *overlay)
{
	for (uint32_t port = 0; port < nli_count(scene->fabric, NLI_SECTION_PORTS); port++) {
		uint32_t peer = nli_port(scene->fabric, port)->peer;
		uint32_t a = nli_port_box(scene, port), b = nli_port_box(scene, peer);
		bool is_first;

		if (peer < port || a == NLI_NONE || b == NLI_NONE ||
		    (a = stand_ins[a]) == (b = stand_ins[b]))
			continue;
		is_first = is_above(&scene->boxes[a].rect, &scene->boxes[b].rect);
		bundles->items[bundles->count++] =
			(struct nli_bundle){ is_first ? a : b, is_first ? b : a,
					     overlay ? overlay->of_ports[port] : 0, 1, port };
	}
}

bool nli_bundles_build(struct nli_bundles *bundles, const struct nli_scene *scene,
		       const uint32_t *stand_ins, const struct nli_overlay *overlay)
{
	struct nli_bundle *items =
		NLI_NEW(struct nli_bundle, nli_count(scene->fabric, NLI_SECTION_PORTS));
	size_t kept = 0;

	free(bundles->items);
	*bundles = (struct nli_bundles){ items, 0 };
	if (!items)
		return false;
	list_cables(bundles, scene, stand_ins, overlay);
	nli_sort(items, bundles->count, sizeof(*items), compare_ends, NULL);
	for (size_t i = 0; i < bundles->count; i++) {
		struct nli_bundle *last = &items[kept ? kept - 1 : 0];

		if (kept && last->upper == items[i].upper && last->lower == items[i].lower &&
		    (last->key == items[i].key || (overlay && overlay->is_graded))) {
			last->key = items[i].key;
			last->cables++;
		} else {
			items[kept++] = items[i];
		}
	}
	nli_sort(items, bundles->count = kept, sizeof(*items), compare_keys, NULL);
	return true;
}
