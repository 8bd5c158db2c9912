/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A torus, a mesh or a hypercube, as planes of rows and columns. Its dimensions are found from the
 * cables alone, and some may be missing: opposite sides of a square run the same way, and so do two
 * kinds of edge that make squares with a third but not with each other.
 */
#include <math.h>
#include <stdlib.h>

#include "netloc/draw/layout/steps.h"
#include "netloc/util/array.h"

#define DEGREE_MAX 40
#define KINDS_MAX 256
#define PLANE_GAP 0.6

struct lattice {
	const struct nli_mesh *mesh;
	uint32_t *kinds; /* per edge: first as sets, then numbered */
	uint32_t kind_count;
	uint32_t dimensions[KINDS_MAX]; /* sets of kinds */
	bool crosses[KINDS_MAX][KINDS_MAX];
	uint32_t *slices; /* sets of vertices that one dimension does not tell apart */
	uint32_t *steps; /* per slice: its position along that dimension */
	uint32_t *cells; /* per vertex: all its positions, the first dimension counting in ones */
	uint32_t sizes[KINDS_MAX], size_count;
};

static uint32_t find_edge(const struct nli_mesh *mesh, uint32_t from, uint32_t to)
{
	NLI_EACH_EDGE(mesh, from, edge)
		if (mesh->targets[edge] == to)
			return edge;
	return NLI_NONE;
}

/* The edge opposite to `side`, in a square that has `other` at the same corner; or NLI_NONE. */
static uint32_t find_opposite(const struct nli_mesh *mesh, uint32_t corner, uint32_t side,
			      uint32_t other)
{
	uint32_t a = mesh->targets[side], b = mesh->targets[other];

	if (a == b || find_edge(mesh, a, b) != NLI_NONE)
		return NLI_NONE;
	NLI_EACH_EDGE(mesh, b, edge) {
		uint32_t far = mesh->targets[edge];

		if (far != corner && find_edge(mesh, a, far) != NLI_NONE &&
		    find_edge(mesh, corner, far) == NLI_NONE)
			return edge;
	}
	return NLI_NONE;
}

static bool classify_edges(struct lattice *lattice)
{
	const struct nli_mesh *mesh = lattice->mesh;
	uint32_t edges = mesh->first_edges[mesh->count], *kinds = lattice->kinds;

	for (uint32_t edge = 0; edge < edges; edge++)
		kinds[edge] = edge;
	for (uint32_t vertex = 0; vertex < mesh->count; vertex++) {
		if (mesh->first_edges[vertex + 1] - mesh->first_edges[vertex] > DEGREE_MAX)
			return false;
		NLI_EACH_EDGE(mesh, vertex, side) {
			nli_set_join(kinds, side, find_edge(mesh, mesh->targets[side], vertex));
			NLI_EACH_EDGE(mesh, vertex, other) {
				uint32_t opposite = find_opposite(mesh, vertex, side, other);

				if (opposite != NLI_NONE)
					nli_set_join(kinds, side, opposite);
			}
		}
	}
	/* A member of a set points to a lower one, which has its number by then. */
	for (uint32_t edge = 0; edge < edges; edge++)
		kinds[edge] = kinds[edge] == edge ? lattice->kind_count++ : kinds[kinds[edge]];
	return lattice->kind_count <= KINDS_MAX;
}

/* One missing cable can undo the only square of two kinds, but then they cross no third one. */
static bool are_parallel(const struct lattice *lattice, uint32_t a, uint32_t b)
{
	for (uint32_t third = 0; third < lattice->kind_count && !lattice->crosses[a][b]; third++)
		if (lattice->crosses[a][third] && lattice->crosses[b][third])
			return true;
	return false;
}

static void find_dimensions(struct lattice *lattice)
{
	const struct nli_mesh *mesh = lattice->mesh;
	const uint32_t *kinds = lattice->kinds;

	for (uint32_t vertex = 0; vertex < mesh->count; vertex++)
		NLI_EACH_EDGE(mesh, vertex, side)
			NLI_EACH_EDGE(mesh, vertex, other)
				if (!lattice->crosses[kinds[side]][kinds[other]] &&
				    find_opposite(mesh, vertex, side, other) != NLI_NONE)
					lattice->crosses[kinds[side]][kinds[other]] = true;
	for (uint32_t kind = 0; kind < lattice->kind_count; kind++) {
		lattice->dimensions[kind] = kind;
		for (uint32_t other = 0; other < kind; other++)
			if (are_parallel(lattice, kind, other))
				nli_set_join(lattice->dimensions, kind, other);
	}
}

static uint32_t cut_slices(struct lattice *lattice, uint32_t dimension)
{
	const struct nli_mesh *mesh = lattice->mesh;
	uint32_t count = 0;

	for (uint32_t vertex = 0; vertex < mesh->count; vertex++)
		lattice->slices[vertex] = vertex;
	for (uint32_t vertex = 0; vertex < mesh->count; vertex++)
		NLI_EACH_EDGE(mesh, vertex, edge)
			if (nli_set_find(lattice->dimensions, lattice->kinds[edge]) != dimension)
				nli_set_join(lattice->slices, vertex, mesh->targets[edge]);
	for (uint32_t vertex = 0; vertex < mesh->count; vertex++) {
		lattice->slices[vertex] = nli_set_find(lattice->slices, vertex);
		count += lattice->slices[vertex] == vertex;
	}
	return count;
}

/* Number the slices from `*slice` on, and leave it at the last. Returns how many were reached. */
static uint32_t walk_slices(struct lattice *lattice, uint32_t *slice)
{
	const struct nli_mesh *mesh = lattice->mesh;
	uint32_t count = 0;

	for (uint32_t vertex = 0; vertex < mesh->count; vertex++)
		lattice->steps[vertex] = NLI_NONE;
	for (uint32_t next = *slice; next != NLI_NONE;) {
		*slice = next;
		lattice->steps[next] = count++;
		next = NLI_NONE;
		for (uint32_t vertex = 0; vertex < mesh->count; vertex++)
			NLI_EACH_EDGE(mesh, vertex, edge) {
				uint32_t beyond = lattice->slices[mesh->targets[edge]];

				if (lattice->slices[vertex] == *slice &&
				    lattice->steps[beyond] == NLI_NONE)
					next = NLI_MIN(next, beyond);
			}
	}
	return count;
}

/*
 * Returns how many cells there are, or 0 if this is no lattice. Few may be empty: one switch
 * hanging off a torus would otherwise pass for a dimension.
 */
static uint32_t find_cells(struct lattice *lattice)
{
	uint32_t vertices = lattice->mesh->count, cells = 1;

	for (uint32_t dimension = 0; dimension < lattice->kind_count; dimension++) {
		uint32_t size, start = 0;
		bool closes_ring;

		if (lattice->dimensions[dimension] != dimension)
			continue;
		size = cut_slices(lattice, dimension);
		if (size < 2 || size > KINDS_MAX || 4 * cells * size > 5 * vertices)
			return 0;
		/* Without the cables that close a ring, the first walk only finds one end. */
		for (int walks = 0; walk_slices(lattice, &start) < size;)
			if (walks++)
				return 0;
		/* A ring of four is a square, so it comes out as two dimensions. */
		closes_ring = size == 2 && lattice->size_count &&
			      lattice->sizes[lattice->size_count - 1] == 2;
		for (uint32_t vertex = 0; vertex < vertices; vertex++) {
			uint32_t step = lattice->steps[lattice->slices[vertex]],
				 *cell = &lattice->cells[vertex];

			if (closes_ring && step)
				*cell = (*cell + cells / 2) % cells;
			*cell += step * cells;
		}
		if (closes_ring)
			lattice->sizes[lattice->size_count - 1] = 4;
		else
			lattice->sizes[lattice->size_count++] = size;
		cells *= size;
	}
	return lattice->size_count > 1 ? cells : 0;
}

static bool has_own_cells(struct lattice *lattice)
{
	uint32_t count = lattice->mesh->count, *sorted = lattice->steps;

	for (uint32_t vertex = 0; vertex < count; vertex++)
		sorted[vertex] = lattice->cells[vertex];
	nli_sort_indices(sorted, count);
	for (uint32_t i = 1; i < count; i++)
		if (sorted[i] == sorted[i - 1])
			return false;
	return true;
}

static void spread_planes(const struct lattice *lattice, uint32_t cells, struct nli_mesh *mesh)
{
	uint32_t columns = lattice->sizes[0], rows = lattice->sizes[1];
	uint32_t planes = cells / columns / rows;
	uint32_t across = (uint32_t)ceil(sqrt((double)planes * rows / columns));

	for (uint32_t vertex = 0; vertex < mesh->count; vertex++) {
		uint32_t cell = lattice->cells[vertex], plane = cell / columns / rows;
		uint32_t row = cell / columns % rows, plane_row = plane / across;

		mesh->points[vertex] =
			(struct nli_point){ cell % columns + plane % across * (columns + PLANE_GAP),
					    row + plane_row * (rows + 1.5 * PLANE_GAP),
					    planes > 1 ? plane : NLI_NONE };
	}
	mesh->frame_name = "plane";
}

int nli_mesh_as_lattice(struct nli_mesh *mesh)
{
	size_t count = mesh->count;
	uint32_t *indices = NLI_NEW(uint32_t, 3 * count + mesh->first_edges[count]), cells = 0;
	struct lattice lattice = { mesh, .slices = indices };
	bool fits;

	if (!indices)
		return -ENOMEM;
	lattice.steps = indices + count;
	lattice.cells = indices + 2 * count;
	lattice.kinds = indices + 3 * count;
	if (classify_edges(&lattice)) {
		find_dimensions(&lattice);
		cells = find_cells(&lattice);
	}
	fits = cells && has_own_cells(&lattice);
	if (fits)
		spread_planes(&lattice, cells, mesh);
	free(indices);
	return fits;
}
