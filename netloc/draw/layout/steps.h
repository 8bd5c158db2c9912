/* SPDX-License-Identifier: BSD-3-Clause */
/* The steps of a layout. Private to this folder. */
#pragma once

#include "netloc/draw/layout/scene.h"
#include "netloc/query/groups.h"

#define NLI_BOX_HEIGHT 30.0

/* What both kinds of layout start from. A unit is a switch, or a chassis with all its chips. */
struct nli_layout {
	struct nli_scene *scene;
	struct nli_groups groups;
	uint32_t *units; /* per switch: its unit's box */
	uint32_t endpoint_count; /* the first boxes: hosts in the order of the tree, then routers */
	uint32_t *leaves; /* per endpoint: the switch that it is drawn by, or NLI_NONE */
};

/* Each of these that can fail returns 0 or -ENOMEM. */
int nli_lay_out_tiers(const struct nli_layout *layout);
int nli_lay_out_mesh(const struct nli_layout *layout);
/* Give each switch, host, router and chassis its label; and later another box that holds others. */
void nli_label_nodes(struct nli_scene *scene);
int nli_label_holder(struct nli_scene *scene, uint32_t holder);

uint32_t nli_box_add(struct nli_scene *scene, enum nli_box_kind kind, uint32_t index);
void nli_box_adopt(struct nli_scene *scene, uint32_t parent, uint32_t child);
/* Add to a collection, which is NLI_NONE at first, then its only box, and then one of this kind. */
void nli_box_collect(struct nli_scene *scene, uint32_t *collection, enum nli_box_kind kind,
		     uint32_t box);

/* How many rows of chips its tallest chassis has; 0 without any. */
uint32_t nli_box_chassis_rows(const struct nli_scene *scene, uint32_t box);
/* The width at which a box has all that it holds in one row, at full size. */
double nli_box_full_width(const struct nli_scene *scene, uint32_t box);
/* How much of this room's height a box needs. */
double nli_box_measure(const struct nli_scene *scene, uint32_t box, double width, double height);
/* Give it, and all that it holds, a place in this room. */
void nli_box_place(struct nli_scene *scene, uint32_t box, struct nli_rect room);

/*
 * Units of one tier that are above the same things, where a chassis counts at its highest. A
 * branch without children is a tile: a leaf or a rail group with its hosts, or either alone.
 */
struct nli_branch {
	uint32_t head, hosts; /* boxes, or NLI_NONE */
	uint32_t unit; /* one of its own, or that of a tile's hosts; NLI_NONE for hosts alone */
	uint32_t first_host; /* of the fabric's, or NLI_NONE */
	struct nli_branch *first_child, *last_child, *next_sibling;
	uint32_t tiles, pods; /* its children, by kind */
	bool is_tile;
	double columns; /* how wide it is, in tiles */
};

/* The tree of a layout by tiers, or NULL: the tiles, then each branch after its children. */
struct nli_branch *nli_branches_new(const struct nli_layout *layout, struct nli_branch **root);

/* In cells: a unit with its hosts fills one. */
struct nli_point {
	double x, y;
	uint32_t frame; /* the number of its plane or group, or NLI_NONE */
};

/* The units of a fabric without tiers, as a graph. Vertices, and their neighbours, are by name. */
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
