/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A fabric laid out as boxes. A box that holds others has a place of its own around theirs, so
 * folding it moves nothing. The unit is about a pixel of the whole picture on a screen.
 */
#pragma once

#include "netloc/model/fabric.h"

enum nli_box_kind {
	NLI_BOX_SWITCH,
	NLI_BOX_HOST,
	NLI_BOX_ROUTER,
	/* These hold other boxes. */
	NLI_BOX_STACK, /* switches that do one job: a rail group's leaves, a pod's spines */
	NLI_BOX_CHASSIS, /* a director, with a stack for each tier of chips */
	NLI_BOX_HOSTS, /* those of a leaf, or of a rail group */
	NLI_BOX_TILES, /* a pod's leaves and hosts, where one row cannot hold all */
	/* These lie behind the others. */
	NLI_BOX_FRAME, /* around a pod, a plane of a torus or a group of a dragonfly */
	NLI_BOX_BAND, /* a tier */
};

extern const char *const nli_box_kind_names[];

struct nli_rect {
	double x, y, width, height;
};

/* A label is in a fixed-width font; both measures are parts of its box's height. */
#define NLI_FONT_SIZE 0.52
#define NLI_LETTER_WIDTH (0.61 * NLI_FONT_SIZE)
#define NLI_LABEL_MAX 63

struct nli_box {
	enum nli_box_kind kind;
	uint32_t index; /* of its node or host; in the scene's `whole` if that is missing */
	uint32_t parent, first_child, last_child, next_sibling;
	uint32_t children, rows;
	uint32_t switches, hosts; /* that it is or holds */
	uint32_t missing; /* how many of those the fabric lacks */
	unsigned tier; /* the highest of those switches; 0 where the fabric has none */
	struct nli_rect rect;
	char label[NLI_LABEL_MAX + 1];
};

struct nli_scene {
	const struct netloc_fabric *fabric;
	struct nli_box *boxes; /* which never move */
	uint32_t count;
	uint32_t *of_nodes; /* NLI_NONE for an aggregation node */
	/* The fabric with what is missing from it, and its nodes' boxes; or NULL. */
	struct netloc_fabric *whole;
	uint32_t *of_whole_nodes;
	struct nli_rect bounds;
	double pitch; /* between neighbouring switches of a mesh; 0 in a layout by tiers */
};

/* The same for the same fabric. Release it after a failure too. */
int nli_scene_build(struct nli_scene *scene, const struct netloc_fabric *fabric,
		    struct netloc_error *err);
/* The same in the layout of `whole`, which has every node that gets a box. It takes that over. */
int nli_scene_build_within(struct nli_scene *scene, const struct netloc_fabric *fabric,
			   struct netloc_fabric *whole, struct netloc_error *err);
void nli_scene_release(struct nli_scene *scene);

/* A scene in which only some boxes stand alone. All zero is empty. */
struct nli_folded {
	struct nli_scene
		scene; /* the boxes of the other, and then folds and bands; the rest is lent */
	uint32_t *drawn_at; /* per box: itself, its fold, or NLI_NONE if it is not drawn */
};

/* A long name that stands alone breaks here, and its box has 2 `rows` and is this much taller. */
size_t nli_name_break(const char *name);
#define NLI_TWO_LINES 1.5

/* A fold's label is of two lines at most. */
#define NLI_FOLD_FONT_SIZE 11
#define NLI_FOLD_LETTER_WIDTH (0.61 * NLI_FOLD_FONT_SIZE)

/* It replaces what `folded` held. Returns 1, 0 if too many are chosen for a row, or -ENOMEM. */
int nli_scene_fold(const struct nli_scene *scene, const bool *is_chosen, struct nli_folded *folded);
void nli_folded_release(struct nli_folded *folded);

/* NOLINTBEGIN(bugprone-macro-parentheses): `child` is declared here. */
#define NLI_EACH_CHILD(scene, box, child)                                         \
	for (uint32_t child = (scene)->boxes[box].first_child; child != NLI_NONE; \
	     child = (scene)->boxes[child].next_sibling)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool nli_box_holds_others(const struct nli_box *box)
{
	return box->kind >= NLI_BOX_STACK && box->kind <= NLI_BOX_TILES;
}

/* The box of a port's node, or NLI_NONE. */
static inline uint32_t nli_port_box(const struct nli_scene *scene, uint32_t port)
{
	uint32_t node = nli_port(scene->fabric, port)->node;

	return node == NLI_NONE ? NLI_NONE : scene->of_nodes[node];
}

/* Is this the first end of a cable that has a box at both ends? */
static inline bool nli_cable_is_drawn(const struct nli_scene *scene, uint32_t port)
{
	return nli_is_first_end(scene->fabric, port) && nli_port_box(scene, port) != NLI_NONE &&
	       nli_port_box(scene, nli_port(scene->fabric, port)->peer) != NLI_NONE;
}

/* The whole name of a switch, a host or a router, of which the label may be only the end. */
const char *nli_box_name(const struct nli_scene *scene, const struct nli_box *box);
