/* SPDX-License-Identifier: BSD-3-Clause */
/* The layout of what is no tree: each switch in a cell, with its hosts at its lower right. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "netloc/draw/layout/steps.h"

#define CELL_WIDTH 190
#define CELL_HEIGHT 130
#define FRAME_MARGIN 44
/* Two cells this far apart do not touch, whatever the angle. */
#define CHORD 1.25
#define FRAME_ROOM 1.45

/* The hosts keep clear of the cables that leave their switch to the right and downward. */
static const struct nli_rect head_room = { 0, 0, 104, 34 }, hosts_room = { 66, 50, 92, 44 };

static uint32_t vertex_of(const struct nli_mesh *mesh, uint32_t node)
{
	uint32_t unit = node == NLI_NONE ? NLI_NONE : mesh->layout->units[node];

	return unit == NLI_NONE ? NLI_NONE : mesh->vertices[unit];
}

static void add_vertices(struct nli_mesh *mesh)
{
	const struct netloc_fabric *fabric = mesh->layout->scene->fabric;

	NLI_EACH_NODE(fabric, i) {
		uint32_t unit = mesh->layout->units[nli_node_by_name(fabric, i)];

		if (unit == NLI_NONE || mesh->vertices[unit] != NLI_NONE)
			continue;
		mesh->vertices[unit] = mesh->cliques[mesh->count] = mesh->count;
		mesh->units[mesh->count++] = unit;
	}
}

static int compare_edges(const void *a, const void *b)
{
	return NLI_ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

static int add_edges(struct nli_mesh *mesh)
{
	const struct netloc_fabric *fabric = mesh->layout->scene->fabric;
	uint32_t ports = nli_port_count(fabric), count = 0, kept = 0;
	uint64_t *edges = NLI_NEW(uint64_t, ports);

	if (!edges)
		return -ENOMEM;
	for (uint32_t port = 0; port < ports; port++) {
		uint32_t from = vertex_of(mesh, nli_port(fabric, port)->node),
			 to = vertex_of(mesh, nli_peer_node(fabric, port));

		if (from != NLI_NONE && to != NLI_NONE && from != to)
			edges[count++] = (uint64_t)from << 32 | to;
	}
	nli_sort(edges, count, sizeof(*edges), compare_edges);
	for (uint32_t vertex = 0, i = 0; vertex <= mesh->count; vertex++)
		for (mesh->first_edges[vertex] = kept; i < count && edges[i] >> 32 == vertex; i++)
			if (!i || edges[i] != edges[i - 1])
				mesh->targets[kept++] = (uint32_t)edges[i];
	free(edges);
	return 0;
}

/* The groups right above the lowest, which the tree for Slurm makes of cliques. */
static void find_cliques(struct nli_mesh *mesh)
{
	uint32_t parent = NLI_NONE, first = NLI_NONE;

	NLI_EACH(group, &mesh->layout->groups.all)
		NLI_EACH(node, &group->switches) {
			uint32_t vertex = vertex_of(mesh, *node);

			if (first == NLI_NONE || group->parent != parent)
				first = vertex;
			parent = group->parent;
			mesh->cliques[vertex] = first;
		}
}

struct circle {
	uint32_t number, size, placed;
};

static double radius_for(uint32_t count, double chord)
{
	return count > 1 ? chord / (2 * sin(M_PI / count)) : 0;
}

/* Clockwise from the top. */
static struct nli_point go_round(struct nli_point centre, double radius, uint32_t nth,
				 uint32_t count)
{
	double angle = 2 * M_PI * (nth - (count % 2 ? 0 : 0.5)) / count;

	return (struct nli_point){ centre.x + radius * sin(angle), centre.y - radius * cos(angle),
				   centre.frame };
}

/* Most of the cables that would make each a clique must be there. */
static bool has_cliques(const struct nli_mesh *mesh, const struct circle *circles, uint32_t count)
{
	uint64_t possible = 0, present = 0;

	for (uint32_t vertex = 0; vertex < mesh->count; vertex++) {
		possible += circles[mesh->cliques[vertex]].size - 1;
		NLI_EACH_EDGE(mesh, vertex, edge)
			present += mesh->cliques[mesh->targets[edge]] == mesh->cliques[vertex];
	}
	return 5 * count <= 2 * mesh->count && 4 * present >= 3 * possible;
}

/* A dragonfly, as a circle of circles; and a full mesh, as one. It returns as those in steps.h. */
static int place_in_circles(struct nli_mesh *mesh)
{
	struct circle *circles = NLI_NEW(struct circle, mesh->count);
	uint32_t count = 0, largest = 0;
	bool fits;

	if (!circles)
		return -ENOMEM;
	for (uint32_t vertex = 0; vertex < mesh->count; vertex++) {
		struct circle *circle = &circles[mesh->cliques[vertex]];

		if (!circle->size++)
			circle->number = count++;
		largest = NLI_MAX(largest, circle->size);
	}
	fits = has_cliques(mesh, circles, count);
	for (uint32_t vertex = 0; fits && vertex < mesh->count; vertex++) {
		struct circle *circle = &circles[mesh->cliques[vertex]];
		/* Frames are square, so their diagonals must be apart. */
		double apart = M_SQRT2 * (2 * radius_for(largest, CHORD) + FRAME_ROOM);
		struct nli_point centre = go_round(
			(struct nli_point){ .frame = count > 1 ? circle->number : NLI_NONE },
			radius_for(count, apart), circle->number, count);

		mesh->points[vertex] = go_round(centre, radius_for(circle->size, CHORD),
						circle->placed++, circle->size);
	}
	mesh->frame_name = "group";
	free(circles);
	return fits;
}

static struct nli_rect in_cell(struct nli_point point, struct nli_rect room)
{
	return (struct nli_rect){ point.x * CELL_WIDTH + room.x, point.y * CELL_HEIGHT + room.y,
				  room.width, room.height };
}

static void add_frame(struct nli_mesh *mesh, uint32_t number)
{
	struct nli_scene *scene = mesh->layout->scene;
	double left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;
	struct nli_box *frame;

	for (uint32_t i = 0; i < mesh->count; i++) {
		struct nli_rect head = in_cell(mesh->points[i], head_room);
		struct nli_rect hosts = in_cell(mesh->points[i], hosts_room);

		if (mesh->points[i].frame != number)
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
	snprintf(frame->label, sizeof(frame->label), "%s %u", mesh->frame_name, number + 1);
}

static void place_boxes(struct nli_mesh *mesh)
{
	struct nli_scene *scene = mesh->layout->scene;
	struct nli_point *aside = &mesh->points[mesh->count];

	for (uint32_t box = 0; box < mesh->layout->endpoint_count; box++) {
		uint32_t vertex = NLI_MIN(vertex_of(mesh, mesh->layout->leaves[box]), mesh->count);

		nli_box_collect(scene, &mesh->hosts[vertex], NLI_BOX_HOSTS, box);
	}
	for (uint32_t i = 0; i < mesh->count; i++) {
		nli_box_place(scene, mesh->units[i], in_cell(mesh->points[i], head_room));
		aside->y = fmax(aside->y, mesh->points[i].y + 1.5);
		add_frame(mesh, i);
	}
	for (uint32_t i = 0; i <= mesh->count; i++)
		if (mesh->hosts[i] != NLI_NONE)
			nli_box_place(scene, mesh->hosts[i], in_cell(mesh->points[i], hosts_room));
	scene->pitch = CELL_WIDTH;
}

int nli_lay_out_mesh(const struct nli_layout *layout)
{
	size_t size = layout->scene->count + 1;
	uint32_t *indices = nli_indices_new(5 * size + nli_port_count(layout->scene->fabric));
	struct nli_mesh mesh = { layout, .points = NLI_NEW(struct nli_point, size) };
	int rc = -ENOMEM;

	if (indices && mesh.points) {
		mesh.units = indices;
		mesh.hosts = indices + size;
		mesh.vertices = indices + 2 * size;
		mesh.first_edges = indices + 3 * size;
		mesh.cliques = indices + 4 * size;
		mesh.targets = indices + 5 * size;
		add_vertices(&mesh);
		find_cliques(&mesh);
		rc = add_edges(&mesh);
	}
	if (!rc)
		rc = nli_mesh_as_lattice(&mesh);
	if (!rc)
		rc = place_in_circles(&mesh);
	if (!rc)
		rc = nli_mesh_by_stress(&mesh);
	if (rc > 0)
		place_boxes(&mesh);
	free(mesh.points);
	free(indices);
	return NLI_MIN(rc, 0);
}
