/* SPDX-License-Identifier: BSD-3-Clause */
/* A dragonfly, as a circle of circles; and a full mesh, as one. */
#include <math.h>
#include <stdlib.h>

#include "netloc/draw/layout/mesh.h"

/* Two cells this far apart do not touch, whatever the angle. */
#define CHORD 1.25
#define FRAME_ROOM 1.45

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

int nli_mesh_as_circles(struct nli_mesh *mesh)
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
