/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The layout of a tree: a band for each tier, and a column for each tile. However large the fabric,
 * the whole has the shape of a screen; it is the boxes that shrink.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "netloc/draw/layout/steps.h"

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
	uint32_t switches, hosts;
	bool has_directors;
};

struct plan {
	struct nli_scene *scene;
	struct nli_branch *branches, *root;
	uint32_t rows; /* of tiles */
	double column, tile_height; /* the size of one */
	struct band bands[NLI_NO_TIER], hosts;
	unsigned top_tier;
	double bottom;
};

static uint32_t tile_columns(const struct plan *plan, const struct nli_branch *branch)
{
	return (branch->tiles + plan->rows - 1) / plan->rows;
}

/* Pods are framed, where there are several. */
static double frame_columns(const struct nli_branch *branch)
{
	return branch->pods > 1 ? FRAME_COLUMNS : 0;
}

static void count_columns(struct plan *plan)
{
	for (struct nli_branch *branch = plan->branches; branch <= plan->root; branch++) {
		branch->columns = tile_columns(plan, branch);
		for (const struct nli_branch *pod = branch->first_child; pod;
		     pod = pod->next_sibling)
			if (!pod->is_tile)
				branch->columns += pod->columns + frame_columns(branch);
		branch->columns = fmax(branch->columns, 1);
	}
}

/* As wide as the boxes want, up to the screen's share. Hosts do without a single row. */
static double choose_column(const struct plan *plan)
{
	const struct nli_scene *scene = plan->scene;
	double wanted = 0;

	for (const struct nli_branch *branch = plan->branches; branch < plan->root; branch++) {
		uint32_t head = branch->head, hosts = branch->hosts;

		if (head != NLI_NONE)
			wanted = fmax(wanted, nli_box_full_width(scene, head) / branch->columns);
		if (hosts != NLI_NONE)
			wanted = fmax(wanted,
				      nli_box_full_width(scene, hosts) /
					      fmax(sqrt(scene->boxes[hosts].children) / 2, 1));
	}
	return fmin(1.1 * wanted, WIDTH_MAX / plan->root->columns);
}

static struct nli_rect room_at(const struct plan *plan, double x, double columns,
			       const struct band *band)
{
	double gap = fmin(plan->column / 8, 24);

	return (struct nli_rect){ x + gap / 2, band->top, columns * plan->column - gap,
				  band->height };
}

static void grow_band(const struct plan *plan, struct band *band, uint32_t box, double columns,
		      double most)
{
	const struct nli_box *whole = &plan->scene->boxes[box];
	double width = room_at(plan, 0, columns, band).width;

	band->height = fmax(band->height, nli_box_measure(plan->scene, box, width, most));
	band->switches += whole->switches;
	band->hosts += whole->hosts;
	band->has_directors |= nli_box_chassis_rows(plan->scene, box) > 1;
}

static void measure_bands(struct plan *plan)
{
	double tile = TILE_HEIGHT / plan->rows, y = 0;
	double gap = 0; /* between a tile's leaves and its hosts */

	for (const struct nli_branch *branch = plan->branches; branch < plan->root; branch++) {
		if (branch->head != NLI_NONE)
			grow_band(plan, &plan->bands[plan->scene->boxes[branch->head].tier],
				  branch->head, branch->columns,
				  branch->is_tile ? 0.3 * tile : HEAD_HEIGHT);
		if (branch->hosts != NLI_NONE)
			grow_band(plan, &plan->hosts, branch->hosts, 1, 0.52 * tile);
	}
	for (unsigned tier = NLI_NO_TIER; tier--;) {
		plan->bands[tier].top = y;
		if (tier && plan->bands[tier].switches) {
			y += plan->bands[tier].height + TIER_GAP;
			plan->top_tier = NLI_MAX(plan->top_tier, tier);
		}
	}
	if (plan->bands[0].switches)
		gap = (plan->rows > 1 ? 0.1 : 0.2) * tile;
	plan->hosts.top = y + plan->bands[0].height + gap;
	plan->tile_height = 1.12 * (plan->bands[0].height + gap + plan->hosts.height);
	plan->bottom = plan->hosts.top + plan->hosts.height;
}

/* Place a tile's head or its hosts, which go into the box of its pod's `tiles` if there is one. */
static void place_part(struct plan *plan, uint32_t box, struct nli_rect room, double down,
		       uint32_t tiles)
{
	if (box == NLI_NONE)
		return;
	room.y += down;
	nli_box_place(plan->scene, box, room);
	if (tiles != NLI_NONE)
		nli_box_adopt(plan->scene, tiles, box);
}

static void place_tiles(struct plan *plan, const struct nli_branch *branch, double x)
{
	struct nli_scene *scene = plan->scene;
	uint32_t columns = tile_columns(plan, branch), nth = 0, row = 0;
	uint32_t tiles =
		columns < branch->tiles ? nli_box_add(scene, NLI_BOX_TILES, NLI_NONE) : NLI_NONE;

	for (const struct nli_branch *tile = branch->first_child; tile; tile = tile->next_sibling) {
		double left = x + nth % columns * plan->column, down;

		if (!tile->is_tile)
			continue;
		row = nth++ / columns;
		down = row * plan->tile_height;
		place_part(plan, tile->head, room_at(plan, left, 1, &plan->bands[0]), down, tiles);
		place_part(plan, tile->hosts, room_at(plan, left, 1, &plan->hosts), down, tiles);
		plan->bottom = fmax(plan->bottom, plan->hosts.top + down + plan->hosts.height);
	}
	if (tiles != NLI_NONE)
		scene->boxes[tiles].rect =
			(struct nli_rect){ x, plan->bands[0].top - plan->tile_height / 20,
					   columns * plan->column, (row + 1) * plan->tile_height };
}

/* Its label is the coordinates that its hosts begin with. Its height comes last. */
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
	double frame = frame_columns(branch) * plan->column;
	bool has_placed_tiles = false;

	if (branch->head != NLI_NONE)
		nli_box_place(plan->scene, branch->head,
			      room_at(plan, x, branch->columns,
				      &plan->bands[plan->scene->boxes[branch->head].tier]));
	for (const struct nli_branch *pod = branch->first_child; pod; pod = pod->next_sibling) {
		if (!pod->is_tile) {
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

static const char *band_label(const struct plan *plan, const struct band *band, unsigned tier)
{
	if (!band->switches)
		return "Hosts";
	if (!tier)
		return plan->top_tier ? "Leaves" : "Switch";
	if (band->has_directors)
		return "Directors";
	return tier > 1 && tier == plan->top_tier ? "Core" : "Spines";
}

static void add_band(struct plan *plan, struct band band, unsigned tier)
{
	struct nli_box *box;
	double height = fmax(band.height, NLI_BOX_HEIGHT) + 2 * BAND_MARGIN;

	if (!band.switches && !band.hosts)
		return;
	box = &plan->scene->boxes[nli_box_add(plan->scene, NLI_BOX_BAND, NLI_NONE)];
	box->rect =
		(struct nli_rect){ -CAPTION_WIDTH, band.top + (band.height - height) / 2,
				   plan->root->columns * plan->column + CAPTION_WIDTH + BAND_MARGIN,
				   height };
	box->switches = band.switches;
	box->hosts = band.hosts;
	box->tier = tier;
	snprintf(box->label, sizeof(box->label), "%s", band_label(plan, &band, tier));
}

static void add_bands(struct plan *plan)
{
	if (plan->rows > 1) {
		plan->bands[0].height = plan->bottom - plan->bands[0].top;
		plan->bands[0].hosts = plan->hosts.hosts;
	}
	for (unsigned tier = plan->top_tier + 1; tier--;)
		add_band(plan, plan->bands[tier], tier);
	if (plan->rows == 1)
		add_band(plan, plan->hosts, 0);
}

int nli_lay_out_tiers(const struct nli_layout *layout)
{
	struct nli_scene *scene = layout->scene;
	struct plan plan = { .scene = scene, .rows = 1 };
	uint32_t tiles = 0;

	plan.branches = nli_branches_new(layout, &plan.root);
	if (!plan.branches)
		return -ENOMEM;
	while (plan.branches[tiles].is_tile)
		tiles++;
	if (tiles > TILES_IN_A_ROW)
		plan.rows = (uint32_t)ceil(sqrt(tiles * TILE_HEIGHT / WIDTH_MAX / 2));
	count_columns(&plan);
	plan.column = choose_column(&plan);
	measure_bands(&plan);
	place_branch(&plan, plan.root, 0);
	for (struct nli_box *box = scene->boxes; box < scene->boxes + scene->count; box++)
		if (box->kind == NLI_BOX_FRAME)
			box->rect.height =
				plan.bottom + BAND_MARGIN + 6.0 * box->tier - box->rect.y;
	add_bands(&plan);
	free(plan.branches);
	return 0;
}
