/* SPDX-License-Identifier: BSD-3-Clause */
/* The units of a fabric without tiers, as a plain graph. Private to this folder. */
#pragma once

#include "netloc/draw/layout/steps.h"

/* In cells: a unit with its hosts fills one. */
struct nli_point {
	double x, y;
	uint32_t frame; /* the number of its plane or group, or NLI_NONE */
};

/* Vertices are in the order of their names, and so are the neighbours of each. */
struct nli_mesh {
	const struct nli_layout *layout;
	uint32_t count;
	uint32_t *vertices; /* per box of a unit */
	uint32_t *units; /* per vertex: its box */
	uint32_t *hosts; /* per vertex, and one more for those without a switch: their box */
	uint32_t *first_edges; /* per vertex, and one more */
	uint32_t *targets; /* per edge; each is there in both directions */
	uint32_t *cliques; /* per vertex: the lowest of those that may all be cabled together */
	struct nli_point *points;
	const char *frame_name;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `edge` is declared here. */
#define NLI_EACH_EDGE(mesh, vertex, edge)                 \
	for (uint32_t edge = (mesh)->first_edges[vertex]; \
	     edge < (mesh)->first_edges[(vertex) + 1]; edge++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Each gives every vertex a point and returns 1; or 0 for a mesh of another kind; or -ENOMEM. */
int nli_mesh_as_lattice(struct nli_mesh *mesh);
int nli_mesh_by_stress(struct nli_mesh *mesh);
