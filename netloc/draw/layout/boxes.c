/* SPDX-License-Identifier: BSD-3-Clause */
/* A box for each switch, chassis, host and router, before any has a place. */
#include <stdlib.h>

#include "netloc/draw/layout/steps.h"
#include "netloc/query/host-path.h"

static void add_member(struct nli_boxes *cast, uint32_t box, uint32_t home)
{
	cast->members[cast->member_count] = box;
	cast->homes[cast->member_count++] = home;
}

static bool add_hosts(struct nli_boxes *cast)
{
	struct nli_scene *scene = cast->scene;
	const struct netloc_fabric *fabric = scene->fabric;
	uint32_t hosts = nli_count(fabric, NLI_SECTION_HOSTS), *boxes = nli_indices_new(hosts);
	struct nli_host_path *paths = nli_host_paths_new(fabric);
	bool ok = boxes && paths;

	for (uint32_t i = 0; ok && i < hosts; i++) {
		uint32_t host = paths[i].host, leaf = nli_host_leaf(fabric, host);
		const struct nli_group *group =
			&cast->groups.all.items[cast->groups.of_hosts.items[0][host]];
		bool has_rail_group = nli_host_coord(fabric, host, 0) != NLI_NONE &&
				      nli_summary(fabric)->tiers > 1 && group->switches.count;

		boxes[host] = nli_box_add(scene, NLI_BOX_HOST, host);
		add_member(cast, boxes[host], has_rail_group ? group->switches.items[0] : leaf);
	}
	for (uint32_t node = 0; ok && node < nli_count(fabric, NLI_SECTION_NODES); node++)
		if (nli_node(fabric, node)->host != NLI_NONE)
			scene->of_nodes[node] = boxes[nli_node(fabric, node)->host];
	free(paths);
	free(boxes);
	return ok;
}

static void add_routers(struct nli_boxes *cast)
{
	const struct netloc_fabric *fabric = cast->scene->fabric;

	for (uint32_t node = 0; node < nli_count(fabric, NLI_SECTION_NODES); node++) {
		uint32_t home = NLI_NONE;

		if (nli_node(fabric, node)->kind != NLI_KIND_ROUTER)
			continue;
		NLI_EACH_PORT(fabric, node, port)
			if (home == NLI_NONE && nli_is_switch(fabric, nli_peer_node(fabric, port)))
				home = nli_peer_node(fabric, port);
		cast->scene->of_nodes[node] = nli_box_add(cast->scene, NLI_BOX_ROUTER, node);
		add_member(cast, cast->scene->of_nodes[node], home);
	}
}

static void add_switch(struct nli_boxes *cast, uint32_t node)
{
	struct nli_scene *scene = cast->scene;

	if (nli_is_switch(scene->fabric, node) && scene->of_nodes[node] == NLI_NONE)
		cast->units[node] = scene->of_nodes[node] =
			nli_box_add(scene, NLI_BOX_SWITCH, node);
}

/* `chips` are the boxes of all switches, in their order within a row. */
static void add_chassis(struct nli_boxes *cast, uint32_t first_chip, uint32_t chips, uint32_t end)
{
	struct nli_scene *scene = cast->scene;
	uint32_t chassis = nli_box_add(scene, NLI_BOX_CHASSIS, first_chip);

	for (unsigned tier = NLI_MAX(nli_summary(scene->fabric)->tiers, 1U); tier--;) {
		uint32_t row = NLI_NONE;

		for (uint32_t chip = chips; chip < end; chip++) {
			const struct nli_box *box = &scene->boxes[chip];

			if (box->tier != tier ||
			    nli_node(scene->fabric, box->index)->chassis != first_chip)
				continue;
			nli_box_collect(scene, &row, NLI_BOX_STACK, chip);
			cast->units[box->index] = chassis;
		}
		if (row != NLI_NONE)
			nli_box_adopt(scene, chassis, row);
	}
}

/* Chips with hosts stand in the order of those, so that their cables do not cross. */
static void add_switches(struct nli_boxes *cast)
{
	const struct netloc_fabric *fabric = cast->scene->fabric;
	uint32_t nodes = nli_count(fabric, NLI_SECTION_NODES), first = cast->scene->count, end;

	for (uint32_t i = 0; i < cast->member_count; i++)
		add_switch(cast, cast->homes[i]);
	for (uint32_t i = 0; i < nodes; i++)
		add_switch(cast, nli_index_at(fabric, NLI_SECTION_NODES_BY_NAME, i));
	end = cast->scene->count;
	for (uint32_t node = 0; node < nodes; node++)
		if (nli_node(fabric, node)->chassis == node)
			add_chassis(cast, node, first, end);
}

bool nli_boxes_build(struct nli_boxes *cast, struct nli_scene *scene)
{
	struct netloc_fabric *fabric = (struct netloc_fabric *)scene->fabric;
	size_t nodes = nli_count(fabric, NLI_SECTION_NODES);

	*cast = (struct nli_boxes){ .scene = scene,
				    .units = nli_indices_new(nodes),
				    .members = nli_indices_new(nodes),
				    .homes = nli_indices_new(nodes) };
	if (!cast->units || !cast->members || !cast->homes ||
	    nli_groups_build(&cast->groups, &(struct netloc_snapshot){ { &fabric, 1, 1 } }) < 0 ||
	    !add_hosts(cast))
		return false;
	add_routers(cast);
	add_switches(cast);
	return true;
}

void nli_boxes_release(struct nli_boxes *cast)
{
	nli_groups_release(&cast->groups);
	free(cast->units);
	free(cast->members);
	free(cast->homes);
}
