/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Any graph, so that distances on the page follow those along the cables. Each vertex is moved by
 * its neighbours and a few distant pivots alone, which keeps the time linear.
 */
#include <math.h>
#include <stdlib.h>

#include "netloc/draw/layout/steps.h"

#define PIVOTS_MAX 128
#define ROUNDS 120
#define EDGE_LENGTH 1.5

struct stress {
	struct nli_mesh *mesh;
	uint32_t pivots[PIVOTS_MAX], pivot_count;
	uint32_t *distances; /* per pivot and vertex */
	uint32_t *queue, *nearest; /* per vertex; the last is its distance from any pivot */
	uint32_t diameter;
};

/* An island lies just beyond the farthest switch. */
static void search(struct stress *stress, uint32_t pivot, uint32_t *distances)
{
	const struct nli_mesh *mesh = stress->mesh;
	uint32_t *queue = stress->queue, count = 1;

	queue[0] = pivot;
	distances[pivot] = 0;
	for (uint32_t i = 0; i < count; i++)
		NLI_EACH_EDGE(mesh, queue[i], edge)
			if (distances[mesh->targets[edge]] == NLI_NONE) {
				distances[mesh->targets[edge]] = distances[queue[i]] + 1;
				queue[count++] = mesh->targets[edge];
			}
	stress->diameter = NLI_MAX(stress->diameter, distances[queue[count - 1]]);
}

static double distance(const struct stress *stress, uint32_t pivot, uint32_t vertex)
{
	return NLI_MIN(stress->distances[(size_t)pivot * stress->mesh->count + vertex],
		       stress->diameter + 1);
}

/* Each is the farthest from those before. */
static void choose_pivots(struct stress *stress)
{
	uint32_t count = stress->mesh->count, next = 0;

	for (uint32_t i = 0; i < stress->pivot_count; i++) {
		uint32_t *distances = stress->distances + (size_t)i * count;

		stress->pivots[i] = next;
		search(stress, next, distances);
		for (uint32_t vertex = 0; vertex < count; vertex++)
			stress->nearest[vertex] =
				NLI_MIN(stress->nearest[vertex], distances[vertex]);
		for (uint32_t vertex = 0; vertex < count; vertex++)
			if (stress->nearest[vertex] > stress->nearest[next])
				next = vertex;
	}
}

/* Move a point this part of the way to where it is `wanted` from another. */
static void pull(struct nli_point *point, const struct nli_point *other, double wanted, double part)
{
	double x = point->x - other->x, y = point->y - other->y, length = sqrt(x * x + y * y);

	if (length > 0) {
		point->x += x * part * (wanted / length - 1);
		point->y += y * part * (wanted / length - 1);
	}
}

/* Gradient descent whose steps shrink: at first far pairs count as much as near ones. */
static void relax(struct stress *stress)
{
	const struct nli_mesh *mesh = stress->mesh;
	double step = (stress->diameter + 1.0) * (stress->diameter + 1.0);
	double cooling = pow(0.01 / step, 1.0 / ROUNDS);

	/* A spiral by the golden angle has no symmetry to get stuck in. */
	for (uint32_t vertex = 0; vertex < mesh->count; vertex++)
		mesh->points[vertex] =
			(struct nli_point){ sqrt(vertex) * cos(2.4 * vertex),
					    sqrt(vertex) * sin(2.4 * vertex), NLI_NONE };
	for (unsigned round = 0; round < ROUNDS; round++) {
		for (uint32_t vertex = 0; vertex < mesh->count; vertex++) {
			struct nli_point *point = &mesh->points[vertex];

			for (uint32_t i = 0; i < stress->pivot_count; i++) {
				uint32_t pivot = (i + vertex + 7 * round) % stress->pivot_count;
				double wanted = distance(stress, pivot, vertex);

				if (wanted > 0)
					pull(point, &mesh->points[stress->pivots[pivot]], wanted,
					     fmin(step / (wanted * wanted), 1) / 2);
			}
			NLI_EACH_EDGE(mesh, vertex, edge)
				pull(point, &mesh->points[mesh->targets[edge]], 1,
				     fmin(step, 1) / 4);
		}
		step *= cooling;
	}
}

/* Scale it up until each vertex has a few cells, with the longer axis across the screen. */
static void stretch(struct nli_mesh *mesh)
{
	double x = 0, y = 0, xx = 0, xy = 0, yy = 0, angle, scale;
	struct nli_point *end = mesh->points + mesh->count;

	for (const struct nli_point *point = mesh->points; point < end; point++) {
		x += point->x / mesh->count;
		y += point->y / mesh->count;
	}
	for (struct nli_point *point = mesh->points; point < end; point++) {
		point->x -= x;
		point->y -= y;
		xx += point->x * point->x;
		xy += point->x * point->y;
		yy += point->y * point->y;
	}
	angle = atan2(2 * xy, xx - yy) / 2;
	scale = fmax(EDGE_LENGTH, 0.6 * mesh->count / sqrt(fmax(xx + yy, 1)));
	for (struct nli_point *point = mesh->points; point < end; point++)
		*point =
			(struct nli_point){ scale * (point->x * cos(angle) + point->y * sin(angle)),
					    scale * (point->y * cos(angle) - point->x * sin(angle)),
					    NLI_NONE };
}

static bool is_free(const struct nli_mesh *mesh, uint32_t placed, struct nli_point point)
{
	for (const struct nli_point *other = mesh->points; other < mesh->points + placed; other++)
		if (fabs(other->x - point.x) < 1 && fabs(other->y - point.y) < 1)
			return false;
	return true;
}

/* Each takes the first free cell on a spiral around its place. */
static void separate(struct nli_mesh *mesh)
{
	for (uint32_t vertex = 0; vertex < mesh->count; vertex++) {
		struct nli_point wanted = mesh->points[vertex], *point = &mesh->points[vertex];

		for (unsigned turn = 1; !is_free(mesh, vertex, *point); turn++) {
			point->x = wanted.x + sqrt(turn) / 6 * cos(2.4 * turn);
			point->y = wanted.y + sqrt(turn) / 6 * sin(2.4 * turn);
		}
	}
}

int nli_mesh_by_stress(struct nli_mesh *mesh)
{
	size_t count = mesh->count;
	struct stress stress = { .mesh = mesh, .pivot_count = NLI_MIN(mesh->count, PIVOTS_MAX) };

	stress.queue = nli_indices_new((stress.pivot_count + 2) * count);
	if (!stress.queue)
		return -ENOMEM;
	stress.nearest = stress.queue + count;
	stress.distances = stress.queue + 2 * count;
	choose_pivots(&stress);
	relax(&stress);
	stretch(mesh);
	separate(mesh);
	free(stress.queue);
	return 1;
}
