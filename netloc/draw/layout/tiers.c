/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The layout of a tree: a band for each tier, and a column for each tile. However large the fabric,
 * the whole has the shape of a screen; it is the boxes that shrink.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "netloc/draw/layout/branches.h"

#define WIDTH_MAX 1200
#define CAPTION_WIDTH 104
#define HEAD_HEIGHT 112 /* at most, like the next */
#define TILE_HEIGHT 380.0
#define TIER_GAP 124
#define BAND_MARGIN 10
#define FRAME_TITLE 24
#define FRAME_COLUMNS 0.3
/* With more tiles than this, each pod has its own in several rows. */
#define TILES_IN_A_ROW 40

struct band {
	double top, height;
	uint32_t switches, hosts, directors;
};

struct plan {
	struct nli_scene *scene;
	struct nli_branches tree;
	uint32_t rows; /* of tiles */
	double column; /* its width */
	double tile_height, tile_gap; /* the gap is between a tile's leaves and its hosts */
	struct band bands[NLI_NO_TIER], hosts;
	unsigned top_tier;
	double bottom;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `child` is declared here. */
#define EACH_BRANCH(plan, branch, child)                                \
	for (uint32_t child = (branch)->first_child; child != NLI_NONE; \
	     child = (plan)->tree.all[child].next_sibling)
/* NOLINTEND(bugprone-macro-parentheses) */

static bool is_tile(const struct plan *plan, uint32_t branch)
{
	return branch < plan->tree.tiles;
}

static uint32_t count_tiles(const struct plan *plan, const struct nli_branch *branch)
{
	uint32_t tiles = 0;

	EACH_BRANCH(plan, branch, child)
		tiles += is_tile(plan, child);
	return tiles;
}

static uint32_t tile_columns(const struct plan *plan, const struct nli_branch *branch)
{
	return (count_tiles(plan, branch) + plan->rows - 1) / plan->rows;
}

/* Pods are framed, where there are several. */
static bool frames_children(const struct plan *plan, const struct nli_branch *branch)
{
	uint32_t pods = 0;

	EACH_BRANCH(plan, branch, child)
		pods += !is_tile(plan, child);
	return pods > 1;
}

static void count_columns(struct plan *plan)
{
	for (uint32_t i = plan->tree.tiles; i < plan->tree.count; i++) {
		struct nli_branch *branch = &plan->tree.all[i];
		double frame = frames_children(plan, branch) ? FRAME_COLUMNS : 0;

		branch->columns = tile_columns(plan, branch);
		EACH_BRANCH(plan, branch, child)
			if (!is_tile(plan, child))
				branch->columns += plan->tree.all[child].columns + frame;
		branch->columns = fmax(branch->columns, 1);
	}
}

/* As wide as the boxes want, up to the screen's share. Hosts do without a single row. */
static double choose_column(const struct plan *plan)
{
	const struct nli_scene *scene = plan->scene;
	double wanted = 0;

	for (uint32_t i = 0; i + 1 < plan->tree.count; i++) {
		const struct nli_branch *branch = &plan->tree.all[i];

		if (branch->head != NLI_NONE)
			wanted = fmax(wanted, nli_box_full_width(scene, branch->head) /
						      fmax(branch->columns, 1));
		if (branch->hosts != NLI_NONE)
			wanted = fmax(
				wanted,
				nli_box_full_width(scene, branch->hosts) /
					fmax(sqrt(scene->boxes[branch->hosts].children) / 2, 1));
	}
	return fmin(1.1 * wanted, WIDTH_MAX / plan->tree.all[plan->tree.count - 1].columns);
}

static struct nli_rect room_at(const struct plan *plan, double x, double columns,
			       const struct band *band)
{
	double gap = fmin(plan->column / 8, 24);

	return (struct nli_rect){ x + gap / 2, band->top, columns * plan->column - gap,
				  band->height };
}

static void stretch(const struct plan *plan, struct band *band, uint32_t box, double columns,
		    double most)
{
	const struct nli_box *whole = &plan->scene->boxes[box];
	double width = room_at(plan, 0, columns, band).width;

	band->height = fmax(band->height, nli_box_measure(plan->scene, box, width, most));
	band->switches += whole->switches;
	band->hosts += whole->hosts;
	band->directors += whole->kind == NLI_BOX_CHASSIS && whole->children > 1;
	NLI_EACH_CHILD(plan->scene, box, child)
		band->directors += plan->scene->boxes[child].kind == NLI_BOX_CHASSIS &&
				   plan->scene->boxes[child].children > 1;
}

static void measure_bands(struct plan *plan)
{
	double tile = TILE_HEIGHT / plan->rows, y = 0;

	for (uint32_t i = 0; i < plan->tree.count; i++) {
		const struct nli_branch *branch = &plan->tree.all[i];

		if (branch->head != NLI_NONE)
			stretch(plan, &plan->bands[plan->scene->boxes[branch->head].tier],
				branch->head, fmax(branch->columns, 1),
				is_tile(plan, i) ? 0.3 * tile : HEAD_HEIGHT);
		if (branch->hosts != NLI_NONE)
			stretch(plan, &plan->hosts, branch->hosts, 1, 0.52 * tile);
	}
	for (unsigned tier = NLI_NO_TIER; tier--;) {
		plan->bands[tier].top = y;
		if (tier && plan->bands[tier].switches) {
			y += plan->bands[tier].height + TIER_GAP;
			plan->top_tier = NLI_MAX(plan->top_tier, tier);
		}
	}
	plan->tile_gap = !plan->bands[0].switches ? 0 : plan->rows > 1 ? 0.1 * tile : 0.2 * tile;
	plan->hosts.top = y + plan->bands[0].height + plan->tile_gap;
	plan->tile_height = 1.12 * (plan->bands[0].height + plan->tile_gap + plan->hosts.height);
	plan->bottom = plan->hosts.top + plan->hosts.height;
}

static void place_tile(struct plan *plan, const struct nli_branch *tile, double x, double down)
{
	struct nli_rect head = room_at(plan, x, 1, &plan->bands[0]),
			hosts = room_at(plan, x, 1, &plan->hosts);

	head.y += down;
	hosts.y += down;
	plan->bottom = fmax(plan->bottom, hosts.y + hosts.height);
	if (tile->head != NLI_NONE)
		nli_box_place(plan->scene, tile->head, head);
	if (tile->hosts != NLI_NONE)
		nli_box_place(plan->scene, tile->hosts, hosts);
}

static void place_tiles(struct plan *plan, const struct nli_branch *branch, double x)
{
	struct nli_scene *scene = plan->scene;
	uint32_t columns = tile_columns(plan, branch), nth = 0, row = 0;
	uint32_t shelf = columns < count_tiles(plan, branch)
				 ? nli_box_add(scene, NLI_BOX_SHELF, NLI_NONE)
				 : NLI_NONE;

	EACH_BRANCH(plan, branch, child) {
		const struct nli_branch *tile = &plan->tree.all[child];

		if (!is_tile(plan, child))
			continue;
		row = nth / columns;
		place_tile(plan, tile, x + nth++ % columns * plan->column, row * plan->tile_height);
		if (shelf != NLI_NONE && tile->head != NLI_NONE)
			nli_box_adopt(scene, shelf, tile->head);
		if (shelf != NLI_NONE && tile->hosts != NLI_NONE)
			nli_box_adopt(scene, shelf, tile->hosts);
	}
	if (shelf != NLI_NONE)
		scene->boxes[shelf].rect =
			(struct nli_rect){ x, plan->bands[0].top - plan->tile_height / 20,
					   columns * plan->column, (row + 1) * plan->tile_height };
}

/* It bears the coordinates that its hosts begin with. Its height comes last. */
static void add_frame(struct plan *plan, const struct nli_branch *pod, double x)
{
	struct nli_scene *scene = plan->scene;
	struct nli_box *frame = &scene->boxes[nli_box_add(scene, NLI_BOX_FRAME, NLI_NONE)];
	unsigned tier = scene->boxes[pod->head].tier;
	double margin = FRAME_COLUMNS * plan->column / 4;
	int length = 0;

	frame->tier = tier;
	frame->rect = (struct nli_rect){ x - margin, plan->bands[tier].top - FRAME_TITLE,
					 pod->columns * plan->column + 2 * margin, 0 };
	for (unsigned i = 0; i + tier + 1 < nli_summary(scene->fabric)->coord_count &&
			     pod->first_host != NLI_NONE && length < NLI_LABEL_MAX &&
			     nli_host_coord(scene->fabric, pod->first_host, i) != NLI_NONE;
	     i++)
		length += snprintf(frame->label + length, sizeof(frame->label) - (size_t)length,
				   "%s%u", i ? "." : "pod ",
				   nli_host_coord(scene->fabric, pod->first_host, i));
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each tier. */
static void place_branch(struct plan *plan, const struct nli_branch *branch, double x)
{
	double frame = frames_children(plan, branch) ? FRAME_COLUMNS * plan->column : 0;
	bool has_placed_tiles = false;

	if (branch->head != NLI_NONE)
		nli_box_place(plan->scene, branch->head,
			      room_at(plan, x, branch->columns,
				      &plan->bands[plan->scene->boxes[branch->head].tier]));
	EACH_BRANCH(plan, branch, child) {
		const struct nli_branch *pod = &plan->tree.all[child];

		if (!is_tile(plan, child)) {
			if (frame > 0)
				add_frame(plan, pod, x + frame / 2);
			place_branch(plan, pod, x + frame / 2);
			x += pod->columns * plan->column + frame;
		} else if (!has_placed_tiles) {
			place_tiles(plan, branch, x);
			x += tile_columns(plan, branch) * plan->column;
			has_placed_tiles = true;
		}
	}
}

static void add_band(struct plan *plan, struct band band, unsigned tier, const char *label)
{
	struct nli_box *box;
	double height = fmax(band.height, NLI_BOX_HEIGHT) + 2 * BAND_MARGIN;

	if (!band.switches && !band.hosts)
		return;
	box = &plan->scene->boxes[nli_box_add(plan->scene, NLI_BOX_BAND, NLI_NONE)];
	box->rect = (struct nli_rect){ -CAPTION_WIDTH, band.top + (band.height - height) / 2,
				       plan->tree.all[plan->tree.count - 1].columns * plan->column +
					       CAPTION_WIDTH + BAND_MARGIN,
				       height };
	box->switches = band.switches;
	box->hosts = band.hosts;
	box->tier = tier;
	snprintf(box->label, sizeof(box->label), "%s", label);
}

static void add_bands(struct plan *plan)
{
	struct band leaves = plan->bands[0];

	for (unsigned tier = plan->top_tier; tier; tier--)
		add_band(plan, plan->bands[tier], tier,
			 plan->bands[tier].directors	      ? "Directors"
			 : tier > 1 && tier == plan->top_tier ? "Core"
							      : "Spines");
	if (plan->rows > 1) {
		leaves.height = plan->bottom - leaves.top;
		leaves.hosts = plan->hosts.hosts;
	}
	add_band(plan, leaves, 0,
		 !leaves.switches ? "Hosts"
		 : plan->top_tier ? "Leaves"
				  : "Switch");
	if (plan->rows == 1)
		add_band(plan, plan->hosts, 0, "Hosts");
}

bool nli_lay_out_tiers(const struct nli_boxes *cast)
{
	struct plan plan = { .scene = cast->scene, .rows = 1 };
	bool ok = nli_branches_build(&plan.tree, cast);

	if (ok) {
		if (plan.tree.tiles > TILES_IN_A_ROW)
			plan.rows =
				(uint32_t)ceil(sqrt(plan.tree.tiles * TILE_HEIGHT / WIDTH_MAX / 2));
		count_columns(&plan);
		plan.column = choose_column(&plan);
		measure_bands(&plan);
		place_branch(&plan, &plan.tree.all[plan.tree.count - 1], 0);
		for (struct nli_box *box = cast->scene->boxes;
		     box < cast->scene->boxes + cast->scene->count; box++)
			if (box->kind == NLI_BOX_FRAME)
				box->rect.height =
					plan.bottom + BAND_MARGIN + 6.0 * box->tier - box->rect.y;
		add_bands(&plan);
	}
	free(plan.tree.all);
	return ok;
}
