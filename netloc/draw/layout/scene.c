/* SPDX-License-Identifier: BSD-3-Clause */
/* Make a box for each switch, chassis, host and router, and run the layout that suits them. */
#include <stdlib.h>

#include "netloc/draw/layout/steps.h"
#include "netloc/model/lookup.h"
#include "netloc/query/host-path.h"

#define MARGIN 16
/* At most: its own, two stacks, a chassis, one of hosts, one of tiles and a frame. */
#define BOXES_PER_NODE 7
#define BANDS_MAX (NLI_NO_TIER + 2)

static int add_hosts(struct nli_layout *layout)
{
	struct nli_scene *scene = layout->scene;
	const struct netloc_fabric *fabric = scene->fabric;
	uint32_t hosts = nli_host_count(fabric), *boxes = nli_indices_new(hosts);
	struct nli_host_path *paths = nli_host_paths_new(fabric);
	int rc = boxes && paths ? 0 : -ENOMEM;

	for (uint32_t i = 0; !rc && i < hosts; i++) {
		uint32_t host = paths[i].host, leaf = nli_host_leaf(fabric, host);
		const struct nli_group *group =
			&layout->groups.all.items[layout->groups.of_hosts.items[0][host]];
		bool has_rail_group = nli_host_coord(fabric, host, 0) != NLI_NONE &&
				      nli_summary(fabric)->tiers > 1 && group->switches.count;

		boxes[host] = nli_box_add(scene, NLI_BOX_HOST, host);
		layout->leaves[boxes[host]] = has_rail_group ? group->switches.items[0] : leaf;
	}
	for (uint32_t node = 0; !rc && node < nli_node_count(fabric); node++)
		if (nli_node(fabric, node)->host != NLI_NONE)
			scene->of_nodes[node] = boxes[nli_node(fabric, node)->host];
	free(paths);
	free(boxes);
	return rc;
}

static void add_routers(struct nli_layout *layout)
{
	const struct netloc_fabric *fabric = layout->scene->fabric;

	NLI_EACH_NODE(fabric, node) {
		uint32_t *leaf = &layout->leaves[layout->scene->count];

		if (nli_node(fabric, node)->kind != NLI_KIND_ROUTER)
			continue;
		layout->scene->of_nodes[node] = nli_box_add(layout->scene, NLI_BOX_ROUTER, node);
		NLI_EACH_PORT(fabric, node, port)
			if (*leaf == NLI_NONE && nli_is_switch(fabric, nli_peer_node(fabric, port)))
				*leaf = nli_peer_node(fabric, port);
	}
}

static void add_switch(struct nli_layout *layout, uint32_t node)
{
	struct nli_scene *scene = layout->scene;

	if (nli_is_switch(scene->fabric, node) && scene->of_nodes[node] == NLI_NONE)
		layout->units[node] = scene->of_nodes[node] =
			nli_box_add(scene, NLI_BOX_SWITCH, node);
}

/* The boxes of all switches come before `end`, in their order within a row. */
static void add_chassis(struct nli_layout *layout, uint32_t first_chip, uint32_t end)
{
	struct nli_scene *scene = layout->scene;
	uint32_t chassis = nli_box_add(scene, NLI_BOX_CHASSIS, first_chip);

	for (unsigned tier = NLI_MAX(nli_summary(scene->fabric)->tiers, 1U); tier--;) {
		uint32_t row = NLI_NONE;

		for (uint32_t chip = layout->endpoint_count; chip < end; chip++) {
			const struct nli_box *box = &scene->boxes[chip];

			if (box->tier != tier ||
			    nli_node(scene->fabric, box->index)->chassis != first_chip)
				continue;
			nli_box_collect(scene, &row, NLI_BOX_STACK, chip);
			layout->units[box->index] = chassis;
		}
		if (row != NLI_NONE)
			nli_box_adopt(scene, chassis, row);
	}
}

/* Chips with hosts stand in the order of those, so that their cables do not cross. */
static void add_switches(struct nli_layout *layout)
{
	const struct netloc_fabric *fabric = layout->scene->fabric;
	uint32_t nodes = nli_node_count(fabric), end;

	for (uint32_t i = 0; i < layout->endpoint_count; i++)
		add_switch(layout, layout->leaves[i]);
	for (uint32_t i = 0; i < nodes; i++)
		add_switch(layout, nli_node_by_name(fabric, i));
	end = layout->scene->count;
	for (uint32_t node = 0; node < nodes; node++)
		if (nli_node(fabric, node)->chassis == node)
			add_chassis(layout, node, end);
}

static void find_bounds(struct nli_scene *scene)
{
	/* A mesh's long cables bend around its outermost switches. */
	double margin = MARGIN + scene->pitch / 4;
	double left = scene->boxes->rect.x, top = scene->boxes->rect.y, right = left, bottom = top;

	for (const struct nli_box *box = scene->boxes; box < scene->boxes + scene->count; box++) {
		left = NLI_MIN(left, box->rect.x);
		top = NLI_MIN(top, box->rect.y);
		right = NLI_MAX(right, box->rect.x + box->rect.width);
		bottom = NLI_MAX(bottom, box->rect.y + box->rect.height);
	}
	scene->bounds = (struct nli_rect){ left - margin, top - margin, right - left + 2 * margin,
					   bottom - top + 2 * margin };
}

static int lay_out(struct nli_layout *layout)
{
	struct nli_scene *scene = layout->scene;
	struct netloc_fabric *fabric = (struct netloc_fabric *)scene->fabric;
	const struct nli_summary *summary = nli_summary(fabric);
	bool is_mesh = summary->tiers < 2 && summary->nodes_of_kind[NLI_KIND_SWITCH] > 1;
	int rc = nli_groups_build(&layout->groups, &(struct netloc_snapshot){ { &fabric, 1, 1 } });

	if (!rc)
		rc = add_hosts(layout);
	if (rc < 0)
		return rc;
	add_routers(layout);
	layout->endpoint_count = scene->count;
	add_switches(layout);
	nli_label_nodes(scene);
	rc = is_mesh ? nli_lay_out_mesh(layout) : nli_lay_out_tiers(layout);
	find_bounds(scene);
	for (uint32_t box = 0; !rc && box < scene->count; box++)
		if (nli_box_holds_others(&scene->boxes[box]) &&
		    scene->boxes[box].kind != NLI_BOX_CHASSIS)
			rc = nli_label_holder(scene, box);
	return rc;
}

int nli_scene_build(struct nli_scene *scene, const struct netloc_fabric *fabric,
		    struct netloc_error *err)
{
	size_t nodes = nli_node_count(fabric);
	struct nli_layout layout = { .scene = scene,
				     .units = nli_indices_new(nodes),
				     .leaves = nli_indices_new(nodes) };
	int rc = -ENOMEM;

	*scene = (struct nli_scene){
		.fabric = fabric,
		.boxes = NLI_NEW(struct nli_box, BOXES_PER_NODE * nodes + BANDS_MAX),
		.of_nodes = nli_indices_new(nodes),
	};
	if (scene->boxes && scene->of_nodes && layout.units && layout.leaves)
		rc = lay_out(&layout);
	nli_groups_release(&layout.groups);
	free(layout.units);
	free(layout.leaves);
	return rc < 0 ? nli_fail_memory(err) : 0;
}

static void count_missing(struct nli_scene *scene, uint32_t index)
{
	const struct nli_rect *rect = &scene->boxes[index].rect;
	double middle = rect->y + rect->height / 2;

	for (; index != NLI_NONE; index = scene->boxes[index].parent)
		scene->boxes[index].missing++;
	for (struct nli_box *band = scene->boxes + scene->count - 1; band->kind == NLI_BOX_BAND;
	     band--)
		band->missing +=
			middle >= band->rect.y && middle < band->rect.y + band->rect.height;
}

int nli_scene_build_within(struct nli_scene *scene, const struct netloc_fabric *fabric,
			   struct netloc_fabric *whole, struct netloc_error *err)
{
	int rc = nli_scene_build(scene, whole, err);
	bool *is_present = NLI_NEW(bool, scene->count);

	scene->fabric = fabric;
	scene->whole = whole;
	scene->of_whole_nodes = scene->of_nodes;
	scene->of_nodes = nli_indices_new(nli_node_count(fabric));
	if (!rc && (!is_present || !scene->of_nodes))
		rc = nli_fail_memory(err);
	for (uint32_t node = 0; !rc && node < nli_node_count(fabric); node++) {
		uint32_t placed = nli_find_node(whole, nli_node(fabric, node)->guid);
		uint32_t host = nli_node(fabric, node)->host;
		uint32_t box = placed == NLI_NONE ? NLI_NONE : scene->of_whole_nodes[placed];

		if (box == NLI_NONE ||
		    (scene->boxes[box].kind == NLI_BOX_HOST) != (host != NLI_NONE))
			continue;
		scene->of_nodes[node] = box;
		scene->boxes[box].index = host == NLI_NONE ? node : host;
		is_present[box] = true;
	}
	for (uint32_t box = 0; !rc && box < scene->count; box++)
		if (scene->boxes[box].kind <= NLI_BOX_ROUTER && !is_present[box])
			count_missing(scene, box);
	free(is_present);
	return rc;
}

void nli_scene_release(struct nli_scene *scene)
{
	nli_fabric_close(scene->whole);
	free(scene->of_whole_nodes);
	free(scene->boxes);
	free(scene->of_nodes);
}
