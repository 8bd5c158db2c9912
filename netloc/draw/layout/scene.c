/* SPDX-License-Identifier: BSD-3-Clause */
#include <stdio.h>
#include <stdlib.h>

#include "netloc/draw/layout/steps.h"

#define MARGIN 16
/* A node brings at most its own box, two stacks, a chassis, a hosts' box, a shelf and a frame. */
#define BOXES_PER_NODE 7
#define BANDS_MAX (NLI_NO_TIER + 2)

const char *const nli_box_kind_names[] = { "switch", "host",  "router", "stack", "chassis",
					   "hosts",  "shelf", "frame",	"band",	 NULL };

uint32_t nli_box_add(struct nli_scene *scene, enum nli_box_kind kind, uint32_t index)
{
	scene->boxes[scene->count] = (struct nli_box){
		.kind = kind,
		.index = index,
		.parent = NLI_NONE,
		.first_child = NLI_NONE,
		.next_sibling = NLI_NONE,
		.switches = kind == NLI_BOX_SWITCH,
		.hosts = kind == NLI_BOX_HOST,
		.tier = kind == NLI_BOX_SWITCH ? nli_node(scene->fabric, index)->tier % NLI_NO_TIER
					       : 0,
	};
	return scene->count++;
}

void nli_box_adopt(struct nli_scene *scene, uint32_t parent, uint32_t child)
{
	struct nli_box *holder = &scene->boxes[parent], *box = &scene->boxes[child];

	*(holder->children++ ? &scene->boxes[holder->last_child].next_sibling
			     : &holder->first_child) = child;
	holder->last_child = child;
	holder->switches += box->switches;
	holder->hosts += box->hosts;
	holder->tier = NLI_MAX(holder->tier, box->tier);
	box->parent = parent;
}

void nli_box_collect(struct nli_scene *scene, uint32_t *collection, enum nli_box_kind kind,
		     uint32_t box)
{
	uint32_t first = *collection;

	if (first == NLI_NONE) {
		*collection = box;
		return;
	}
	if (scene->boxes[first].kind != kind)
		nli_box_adopt(scene, *collection = nli_box_add(scene, kind, NLI_NONE), first);
	nli_box_adopt(scene, *collection, box);
}

struct nli_label nli_box_counts(const struct nli_box *box)
{
	struct nli_label results;

	snprintf(results.text, sizeof(results.text), "%.32s%s%.32s",
		 box->switches ? nli_counted(box->switches, "switch").text : "",
		 box->switches && box->hosts ? ", " : "",
		 box->hosts ? nli_counted(box->hosts, "host").text : "");
	return results;
}

const char *nli_box_name(const struct nli_scene *scene, const struct nli_box *box)
{
	return box->kind == NLI_BOX_HOST ? nli_host_name(scene->fabric, box->index)
					 : nli_node_name(scene->fabric, box->index);
}

static void find_bounds(struct nli_scene *scene)
{
	double left = 0, top = 0, right = 0, bottom = 0;

	for (uint32_t i = 0; i < scene->count; i++) {
		const struct nli_rect *rect = &scene->boxes[i].rect;

		left = i ? NLI_MIN(left, rect->x) : rect->x;
		top = i ? NLI_MIN(top, rect->y) : rect->y;
		right = i ? NLI_MAX(right, rect->x + rect->width) : rect->x + rect->width;
		bottom = i ? NLI_MAX(bottom, rect->y + rect->height) : rect->y + rect->height;
	}
	/* A mesh's long cables bend around its outermost switches. */
	double margin = MARGIN + scene->pitch / 4;

	scene->bounds = (struct nli_rect){ left - margin, top - margin, right - left + 2 * margin,
					   bottom - top + 2 * margin };
}

int nli_scene_build(struct nli_scene *scene, const struct netloc_fabric *fabric,
		    struct netloc_error *err)
{
	const struct nli_summary *summary = nli_summary(fabric);
	size_t nodes = nli_count(fabric, NLI_SECTION_NODES);
	bool is_mesh = summary->tiers < 2 && summary->nodes_of_kind[NLI_KIND_SWITCH] > 1;
	struct nli_boxes cast = { 0 };
	bool ok;

	*scene = (struct nli_scene){
		.fabric = fabric,
		.boxes = NLI_NEW(struct nli_box, BOXES_PER_NODE * nodes + BANDS_MAX),
		.of_nodes = nli_indices_new(nodes),
	};
	ok = scene->boxes && scene->of_nodes && nli_boxes_build(&cast, scene);
	if (ok)
		nli_label_members(scene);
	ok = ok && (is_mesh ? nli_lay_out_mesh(&cast) : nli_lay_out_tiers(&cast)) &&
	     nli_label_holders(scene);
	if (ok)
		find_bounds(scene);
	nli_boxes_release(&cast);
	return ok ? 0 : nli_fail_memory(err);
}

void nli_scene_release(struct nli_scene *scene)
{
	free(scene->boxes);
	free(scene->of_nodes);
}
