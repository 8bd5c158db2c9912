/* SPDX-License-Identifier: BSD-3-Clause */
/* The tree of boxes, and the packing of boxes within a box so that their labels come out large. */
#include <math.h>
#include <string.h>

#include "netloc/draw/layout/steps.h"

/* These are parts of a child's height. */
#define LABEL_MARGIN 0.6
#define GUTTER 0.5 /* between columns, where the cables run */
#define LEADING 0.28
#define ROOMY 1.3 /* how much wider than its label a box may grow */

/* One row keeps every cable straight, so it wins whenever it can be read. */
#define LEGIBLE_HEIGHT 16
#define HOLDER_HEIGHT 46 /* room for the two lines of a folded box */
#define CHASSIS_ROW 86.0
#define CHASSIS_TITLE 0.3 /* of a row */

struct grid {
	uint32_t rows, columns;
	double aspect, height; /* of a child */
};

const char *const nli_box_kind_names[] = { "switch", "host",  "router", "stack", "chassis",
					   "hosts",  "tiles", "frame",	"band",	 NULL };

uint32_t nli_box_add(struct nli_scene *scene, enum nli_box_kind kind, uint32_t index)
{
	bool is_switch = kind == NLI_BOX_SWITCH;

	scene->boxes[scene->count] = (struct nli_box){
		.kind = kind,
		.index = index,
		.parent = NLI_NONE,
		.first_child = NLI_NONE,
		.next_sibling = NLI_NONE,
		.switches = is_switch,
		.hosts = kind == NLI_BOX_HOST,
		.tier = is_switch ? nli_node(scene->fabric, index)->tier % NLI_NO_TIER : 0,
	};
	return scene->count++;
}

void nli_box_adopt(struct nli_scene *scene, uint32_t parent, uint32_t child)
{
	struct nli_box *holder = &scene->boxes[parent], *box = &scene->boxes[child];

	if (holder->children++)
		scene->boxes[holder->last_child].next_sibling = child;
	else
		holder->first_child = child;
	holder->last_child = child;
	holder->switches += box->switches;
	holder->hosts += box->hosts;
	holder->tier = NLI_MAX(holder->tier, box->tier);
	box->parent = parent;
}

void nli_box_collect(struct nli_scene *scene, uint32_t *collection, enum nli_box_kind kind,
		     uint32_t box)
{
	uint32_t first = *collection;

	if (first == NLI_NONE) {
		*collection = box;
		return;
	}
	if (scene->boxes[first].kind != kind) {
		*collection = nli_box_add(scene, kind, NLI_NONE);
		nli_box_adopt(scene, *collection, first);
	}
	nli_box_adopt(scene, *collection, box);
}

const char *nli_box_name(const struct nli_scene *scene, const struct nli_box *box)
{
	const struct netloc_fabric *fabric = box->missing ? scene->whole : scene->fabric;

	if (box->kind == NLI_BOX_HOST)
		return nli_host_name(fabric, box->index);
	return nli_node_name(fabric, box->index);
}

static double aspect_of(const struct nli_box *box)
{
	size_t letters = strlen(box->label) - (nli_starts_with(box->label, "…") ? 2 : 0);

	return NLI_LETTER_WIDTH * (double)NLI_MAX(letters, 3) + LABEL_MARGIN;
}

static struct grid fit_grid(const struct nli_scene *scene, uint32_t holder, double width,
			    double height)
{
	uint32_t count = scene->boxes[holder].children;
	struct grid best = { 1, 1, 0, 0 };

	NLI_EACH_CHILD(scene, holder, child)
		best.aspect = NLI_MAX(best.aspect, aspect_of(&scene->boxes[child]));
	for (uint32_t rows = 1; rows <= count; rows++) {
		uint32_t columns = (count + rows - 1) / rows;
		double across = width / (columns * (best.aspect + GUTTER) + GUTTER);
		double down = height / (rows * (1 + LEADING) + LEADING);
		double size = NLI_MIN(NLI_MIN(across, down), NLI_BOX_HEIGHT);

		if (size > best.height)
			best = (struct grid){ rows, columns, best.aspect, size };
		if (rows == 1 && size >= LEGIBLE_HEIGHT)
			break;
	}
	return best;
}

uint32_t nli_box_chassis_rows(const struct nli_scene *scene, uint32_t box)
{
	uint32_t rows = 0;

	if (scene->boxes[box].kind == NLI_BOX_CHASSIS)
		return scene->boxes[box].children;
	NLI_EACH_CHILD(scene, box, child)
		if (scene->boxes[child].kind == NLI_BOX_CHASSIS)
			rows = NLI_MAX(rows, scene->boxes[child].children);
	return rows;
}

/* NOLINTNEXTLINE(misc-no-recursion): boxes nest four deep at most. */
double nli_box_full_width(const struct nli_scene *scene, uint32_t box)
{
	const struct nli_box *whole = &scene->boxes[box];
	double widest = 0;

	if (!nli_box_holds_others(whole))
		return NLI_BOX_HEIGHT * (aspect_of(whole) * ROOMY + GUTTER);
	NLI_EACH_CHILD(scene, box, child)
		widest = fmax(widest, nli_box_full_width(scene, child));
	return widest * (whole->kind == NLI_BOX_CHASSIS ? 1 : whole->children) +
	       NLI_BOX_HEIGHT * GUTTER;
}

double nli_box_measure(const struct nli_scene *scene, uint32_t box, double width, double height)
{
	const struct nli_box *whole = &scene->boxes[box];
	struct grid grid;

	if (nli_box_chassis_rows(scene, box))
		return fmin(CHASSIS_ROW, 0.8 * height) * nli_box_chassis_rows(scene, box);
	if (!nli_box_holds_others(whole))
		return fmin(fmin(NLI_BOX_HEIGHT, height), width / aspect_of(whole));
	grid = fit_grid(scene, box, width, height);
	return fmax(grid.height * (grid.rows * (1 + LEADING) + LEADING),
		    fmin(HOLDER_HEIGHT, height));
}

static struct nli_rect centre(struct nli_rect room, double width, double height)
{
	return (struct nli_rect){ room.x + (room.width - width) / 2,
				  room.y + (room.height - height) / 2, width, height };
}

static void place_grid(struct nli_scene *scene, uint32_t holder, struct nli_rect room)
{
	struct grid grid = fit_grid(scene, holder, room.width, room.height);
	double gutter = GUTTER * grid.height, across = (room.width - gutter) / grid.columns;
	double down = grid.height * (1 + LEADING);
	struct nli_rect all = centre(room, room.width - gutter, grid.rows * down);
	uint32_t nth = 0;

	/* Hosts hang from their leaves. */
	if (scene->boxes[holder].kind == NLI_BOX_HOSTS && grid.rows > 1)
		all.y = room.y + LEADING * grid.height / 2;
	scene->boxes[holder].rows = grid.rows;
	NLI_EACH_CHILD(scene, holder, child) {
		uint32_t row = nth / grid.columns, column = nth++ % grid.columns;

		scene->boxes[child].rect = centre(
			(struct nli_rect){ all.x + column * across, all.y + row * down, across,
					   down },
			fmin(grid.aspect * grid.height * ROOMY, across - gutter), grid.height);
	}
}

/* NOLINTBEGIN(misc-no-recursion): as above. */
/* The first row is under the title, the last at the bottom, and cables run between them. */
static void place_chips(struct nli_scene *scene, uint32_t chassis, struct nli_rect room)
{
	uint32_t rows = scene->boxes[chassis].children, nth = 0;
	double pitch = room.height / rows, edge = fmin(pitch, room.width) / 16;
	double title = CHASSIS_TITLE * pitch, height = pitch / 2;
	double step = rows > 1 ? (room.height - title - edge - height) / (rows - 1) : 0;

	NLI_EACH_CHILD(scene, chassis, row)
		nli_box_place(scene, row,
			      (struct nli_rect){ room.x + edge, room.y + title + step * nth++,
						 room.width - 2 * edge, height });
}

/* A chassis is tall, so a stack that has one shares its room out evenly. */
static void place_units(struct nli_scene *scene, uint32_t stack, struct nli_rect room)
{
	uint32_t count = scene->boxes[stack].children, nth = 0;
	uint32_t rows = (uint32_t)fmin(ceil(sqrt(count * room.height / room.width)), count);
	uint32_t columns = (count + rows - 1) / rows;
	double across = room.width / columns, down = room.height / rows;
	double gap = fmin(across, down) / 10;

	scene->boxes[stack].rows = rows;
	NLI_EACH_CHILD(scene, stack, unit) {
		uint32_t row = nth / columns, column = nth++ % columns;
		struct nli_rect cell = { room.x + column * across, room.y + row * down, across,
					 down };

		nli_box_place(scene, unit, centre(cell, across - gap, down - gap));
	}
}

void nli_box_place(struct nli_scene *scene, uint32_t box, struct nli_rect room)
{
	struct nli_box *whole = &scene->boxes[box];

	whole->rect = room;
	if (whole->kind == NLI_BOX_CHASSIS) {
		place_chips(scene, box, room);
	} else if (nli_box_chassis_rows(scene, box)) {
		place_units(scene, box, room);
	} else if (nli_box_holds_others(whole)) {
		place_grid(scene, box, room);
	} else {
		double height = nli_box_measure(scene, box, room.width, room.height);

		whole->rect =
			centre(room, fmin(aspect_of(whole) * height * ROOMY, room.width), height);
	}
}
/* NOLINTEND(misc-no-recursion) */
