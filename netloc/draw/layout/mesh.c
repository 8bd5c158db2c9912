/* SPDX-License-Identifier: BSD-3-Clause */
/* The layout of what is no tree: each switch in a cell, with its hosts at its lower right. */
#include "netloc/draw/layout/mesh.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define CELL_WIDTH 190
#define CELL_HEIGHT 130
#define FRAME_MARGIN 44

/* The hosts keep clear of the cables that leave their switch to the right and downward. */
static const struct nli_rect head_room = { 0, 0, 104, 34 }, hosts_room = { 66, 50, 92, 44 };

struct state {
	const struct nli_layout *layout;
	struct nli_mesh mesh;
	uint32_t *units; /* per vertex: its box */
	uint32_t *hosts; /* per vertex, and one more for those without a switch: their box */
	uint32_t *vertices; /* per box of a unit */
};

static uint32_t vertex_of(const struct state *state, uint32_t node)
{
	uint32_t unit = node == NLI_NONE ? NLI_NONE : state->layout->units[node];

	return unit == NLI_NONE ? NLI_NONE : state->vertices[unit];
}

static void add_vertices(struct state *state)
{
	const struct netloc_fabric *fabric = state->layout->scene->fabric;

	for (uint32_t i = 0; i < nli_count(fabric, NLI_SECTION_NODES); i++) {
		uint32_t unit =
			state->layout->units[nli_index_at(fabric, NLI_SECTION_NODES_BY_NAME, i)];

		if (unit == NLI_NONE || state->vertices[unit] != NLI_NONE)
			continue;
		state->vertices[unit] = state->mesh.count;
		state->units[state->mesh.count++] = unit;
	}
}

static int compare_edges(const void *a, const void *b, void *unused)
{
	(void)unused;
	return NLI_ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

static int add_edges(struct state *state)
{
	const struct netloc_fabric *fabric = state->layout->scene->fabric;
	struct nli_mesh *mesh = &state->mesh;
	uint32_t ports = nli_count(fabric, NLI_SECTION_PORTS), count = 0, kept = 0;
	uint64_t *edges = NLI_NEW(uint64_t, ports);

	if (!edges)
		return -ENOMEM;
	for (uint32_t port = 0; port < ports; port++) {
		uint32_t from = vertex_of(state, nli_port(fabric, port)->node),
			 to = vertex_of(state, nli_peer_node(fabric, port));

		if (from != NLI_NONE && to != NLI_NONE && from != to)
			edges[count++] = (uint64_t)from << 32 | to;
	}
	nli_sort(edges, count, sizeof(*edges), compare_edges, NULL);
	for (uint32_t vertex = 0, i = 0; vertex <= mesh->count; vertex++)
		for (mesh->first_edges[vertex] = kept; i < count && edges[i] >> 32 == vertex; i++)
			if (!i || edges[i] != edges[i - 1])
				mesh->targets[kept++] = (uint32_t)edges[i];
	free(edges);
	return 0;
}

/* The groups right above the lowest, which the tree for Slurm makes of cliques. */
static void find_cliques(struct state *state)
{
	uint32_t parent = NLI_NONE, first = NLI_NONE;

	for (uint32_t vertex = 0; vertex < state->mesh.count; vertex++)
		state->mesh.cliques[vertex] = vertex;
	NLI_EACH(group, &state->layout->groups.all)
		NLI_EACH(node, &group->switches) {
			uint32_t vertex = vertex_of(state, *node);

			if (first == NLI_NONE || group->parent != parent)
				first = vertex;
			parent = group->parent;
			state->mesh.cliques[vertex] = first;
		}
}

static struct nli_rect in_cell(struct nli_point point, struct nli_rect room)
{
	return (struct nli_rect){ point.x * CELL_WIDTH + room.x, point.y * CELL_HEIGHT + room.y,
				  room.width, room.height };
}

static void add_frame(struct state *state, uint32_t number)
{
	struct nli_scene *scene = state->layout->scene;
	double left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;
	struct nli_box *frame;

	for (uint32_t vertex = 0; vertex < state->mesh.count; vertex++) {
		struct nli_point point = state->mesh.points[vertex];
		struct nli_rect head = in_cell(point, head_room),
				hosts = in_cell(point, hosts_room);

		if (point.frame != number)
			continue;
		left = fmin(left, head.x - FRAME_MARGIN);
		top = fmin(top, head.y - 1.5 * FRAME_MARGIN);
		right = fmax(right, hosts.x + hosts.width + FRAME_MARGIN / 2.0);
		bottom = fmax(bottom, hosts.y + hosts.height + FRAME_MARGIN / 2.0);
	}
	if (left > right)
		return;
	frame = &scene->boxes[nli_box_add(scene, NLI_BOX_FRAME, NLI_NONE)];
	frame->rect = (struct nli_rect){ left, top, right - left, bottom - top };
	snprintf(frame->label, sizeof(frame->label), "%s %u", state->mesh.frame_name, number + 1);
}

static void place_boxes(struct state *state)
{
	const struct nli_layout *layout = state->layout;
	struct nli_mesh *mesh = &state->mesh;
	struct nli_point *aside = &mesh->points[mesh->count];

	for (uint32_t box = 0; box < layout->endpoint_count; box++) {
		uint32_t vertex = NLI_MIN(vertex_of(state, layout->leaves[box]), mesh->count);

		nli_box_collect(layout->scene, &state->hosts[vertex], NLI_BOX_HOSTS, box);
	}
	for (uint32_t vertex = 0; vertex <= mesh->count; vertex++) {
		struct nli_point point = mesh->points[vertex];

		if (vertex < mesh->count) {
			nli_box_place(layout->scene, state->units[vertex],
				      in_cell(point, head_room));
			aside->y = fmax(aside->y, point.y + 1.5);
			add_frame(state, vertex);
		}
		if (state->hosts[vertex] != NLI_NONE)
			nli_box_place(layout->scene, state->hosts[vertex],
				      in_cell(point, hosts_room));
	}
	layout->scene->pitch = CELL_WIDTH;
}

int nli_lay_out_mesh(const struct nli_layout *layout)
{
	static int (*const methods[])(struct nli_mesh *) = { nli_mesh_as_lattice,
							     nli_mesh_as_circles,
							     nli_mesh_by_stress };
	size_t size = layout->scene->count + 1;
	uint32_t *indices =
		nli_indices_new(5 * size + nli_count(layout->scene->fabric, NLI_SECTION_PORTS));
	struct nli_point *points = NLI_NEW(struct nli_point, size);
	int rc = -ENOMEM;

	if (indices && points) {
		struct state state = { .layout = layout,
				       .units = indices,
				       .hosts = indices + size,
				       .vertices = indices + 2 * size,
				       .mesh = { .first_edges = indices + 3 * size,
						 .cliques = indices + 4 * size,
						 .targets = indices + 5 * size,
						 .points = points } };

		add_vertices(&state);
		find_cliques(&state);
		rc = add_edges(&state);
		for (size_t i = 0; i < NLI_COUNT(methods) && !rc; i++)
			rc = methods[i](&state.mesh);
		if (rc > 0)
			place_boxes(&state);
	}
	free(points);
	free(indices);
	return NLI_MIN(rc, 0);
}
