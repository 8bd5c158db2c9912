/* SPDX-License-Identifier: BSD-3-Clause */
/* The steps of a layout. Private to this folder. */
#pragma once

#include "netloc/draw/layout/scene.h"
#include "netloc/query/groups.h"

#define NLI_BOX_HEIGHT 30.0

/* What both kinds of layout start from. A unit is a switch, or a chassis with all its chips. */
struct nli_boxes {
	struct nli_scene *scene;
	struct nli_groups groups;
	uint32_t *units; /* per switch: its unit's box */
	uint32_t
		*members; /* the boxes of the hosts in the order of the tree, and then of routers */
	uint32_t *homes; /* per member: the switch that it is drawn by, or NLI_NONE */
	uint32_t member_count;
};

/* Each of these returns false without memory. Release the cast in either case. */
bool nli_boxes_build(struct nli_boxes *cast, struct nli_scene *scene);
void nli_boxes_release(struct nli_boxes *cast);
bool nli_lay_out_tiers(const struct nli_boxes *cast);
bool nli_lay_out_mesh(const struct nli_boxes *cast);
/* Give each switch, host and router its label, and later each box that holds others. */
void nli_label_members(struct nli_scene *scene);
bool nli_label_holders(struct nli_scene *scene);

uint32_t nli_box_add(struct nli_scene *scene, enum nli_box_kind kind, uint32_t index);
void nli_box_adopt(struct nli_scene *scene, uint32_t parent, uint32_t child);
/* Add to a collection, which is NLI_NONE at first, then its only box, and then one of this kind. */
void nli_box_collect(struct nli_scene *scene, uint32_t *collection, enum nli_box_kind kind,
		     uint32_t box);

/* The width at which a box has all that it holds in one row, at full size. */
double nli_box_full_width(const struct nli_scene *scene, uint32_t box);
/* How much of this room's height a box needs. */
double nli_box_measure(const struct nli_scene *scene, uint32_t box, double width, double height);
/* Give it, and all that it holds, a place in this room. */
void nli_box_place(struct nli_scene *scene, uint32_t box, struct nli_rect room);
