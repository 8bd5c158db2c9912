/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A scene for a still picture. A tree gets a row for each band, in which the chosen boxes stand
 * alone and the others are folded, as coarsely as it takes for every label to be read. A mesh keeps
 * its shape, and the chosen boxes grow.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/draw/layout/steps.h"
#include "netloc/util/hostlist.h"

#define WIDTH 1190
#define CAPTION_WIDTH 110
#define BAND_HEIGHT 76
#define BAND_GAP 76
#define NODE_HEIGHT 24.0
#define FOLD_HEIGHT 56
#define FOLD_WIDTH_MIN 104.0
#define FOLD_WIDTH_MAX 260
#define GAP 10
#define MESH_CHOSEN_MAX 20
#define HOSTS_ROW 0
#define ROWS (NLI_NO_TIER + 1)
#define ONE_LINE_LETTERS 12

/* At a level n below these, 2^n holders of a pod are one fold. */
enum { POD_LEVEL = 20, NEIGHBOURS_LEVEL, ROW_LEVEL };

struct member {
	uint32_t box, holder, pod;
	uint32_t nth_holder; /* within its pod's part of the row */
	bool is_beside_chosen; /* in the same holder */
};

struct row {
	NLI_ARRAY(struct member) members;
};

struct folding {
	const struct nli_scene *scene;
	const bool *is_chosen;
	struct nli_scene *folded;
	uint32_t *drawn_at;
	struct row rows[ROWS];
	NLI_ARRAY(uint32_t) frames;
	int rc;
};

/* A director counts as one holder, and tiles as none. */
static uint32_t holder_of(const struct nli_scene *scene, uint32_t box)
{
	uint32_t parent = scene->boxes[box].parent;

	for (uint32_t above = parent; above != NLI_NONE; above = scene->boxes[above].parent)
		if (scene->boxes[above].kind == NLI_BOX_CHASSIS)
			return above;
	return parent == NLI_NONE || scene->boxes[parent].kind == NLI_BOX_TILES ? box : parent;
}

/* The innermost frame, since each comes after the one around it. */
static uint32_t pod_of(const struct folding *folding, const struct nli_rect *rect)
{
	uint32_t pod = NLI_NONE;

	NLI_EACH(index, &folding->frames) {
		const struct nli_rect *frame = &folding->scene->boxes[*index].rect;

		if (rect->x >= frame->x && rect->x < frame->x + frame->width && rect->y >= frame->y)
			pod = *index;
	}
	return pod;
}

/* NOLINTNEXTLINE(misc-no-recursion): boxes nest four deep at most. */
static void add_members(struct folding *folding, uint32_t index, uint32_t pod)
{
	const struct nli_scene *scene = folding->scene;
	struct member member = { index, holder_of(scene, index), .pod = pod };
	struct row *row = &folding->rows[HOSTS_ROW];

	NLI_EACH_CHILD(scene, index, child)
		add_members(folding, child, pod);
	if (scene->boxes[index].kind > NLI_BOX_ROUTER)
		return;
	if (scene->boxes[index].switches)
		row += 1 + scene->boxes[member.holder].tier;
	if (row->members.count) {
		const struct member *last = &row->members.items[row->members.count - 1];

		if (last->pod == pod)
			member.nth_holder = last->nth_holder + (last->holder != member.holder);
	}
	folding->rc |= NLI_PUSH(&row->members, member);
}

static int compare_places(const void *a, const void *b, void *scene)
{
	const struct nli_box *boxes = ((const struct nli_scene *)scene)->boxes;
	uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;

	return NLI_ORDER_2(boxes[x].rect.x, boxes[y].rect.x, x, y);
}

static void fill_rows(struct folding *folding)
{
	const struct nli_scene *scene = folding->scene;
	NLI_ARRAY(uint32_t) tops = { 0 };

	for (uint32_t box = 0; box < scene->count; box++)
		if (scene->boxes[box].kind == NLI_BOX_FRAME)
			folding->rc |= NLI_PUSH(&folding->frames, box);
		else if (scene->boxes[box].kind != NLI_BOX_BAND &&
			 scene->boxes[box].parent == NLI_NONE)
			folding->rc |= NLI_PUSH(&tops, box);
	nli_sort_with(tops.items, tops.count, sizeof(uint32_t), compare_places, (void *)scene);
	NLI_EACH(top, &tops)
		add_members(folding, *top, pod_of(folding, &scene->boxes[*top].rect));
	free(tops.items);
}

static void find_neighbours(const struct folding *folding, struct row *row)
{
	struct member *members = row->members.items;

	for (size_t first = 0, end; first < row->members.count; first = end) {
		bool has_chosen = false;

		for (end = first;
		     end < row->members.count && members[end].holder == members[first].holder;
		     end++)
			has_chosen |= folding->is_chosen[members[end].box];
		for (size_t i = first; i < end; i++)
			members[i].is_beside_chosen = has_chosen;
	}
}

static bool shares_fold(const struct member *a, const struct member *b, unsigned level)
{
	if (level < ROW_LEVEL && (a->is_beside_chosen || b->is_beside_chosen))
		return a->holder == b->holder;
	return level > POD_LEVEL ||
	       (a->pod == b->pod && a->nth_holder >> level == b->nth_holder >> level);
}

/* After the hyphen that is nearest to the middle, if one is near. */
size_t nli_name_break(const char *name)
{
	size_t length = strlen(name);

	if (length <= ONE_LINE_LETTERS)
		return length;
	for (size_t aside = 0; aside < length / 4; aside++) {
		if (name[length / 2 + aside - 1] == '-')
			return length / 2 + aside;
		if (name[length / 2 - aside - 1] == '-')
			return length / 2 - aside;
	}
	return length / 2;
}

/* Its size, around the origin. */
static struct nli_rect measure_node(const struct nli_scene *scene, uint32_t box, double growth)
{
	struct nli_label name =
		nli_label("%.*s", NLI_LABEL_MAX, nli_box_name(scene, &scene->boxes[box]));
	size_t first = nli_name_break(name.text), second = strlen(name.text) - first;
	double line = growth * NODE_HEIGHT, height = second ? NLI_TWO_LINES * line : line;
	double width = line * (NLI_LETTER_WIDTH * (double)NLI_MAX(first, second) + 0.6);

	return (struct nli_rect){ -width / 2, -height / 2, width, height };
}

/* Members that are side by side: the chosen ones alone, and the rest in one fold, if not just one.
 */
struct run {
	const struct member *first, *end;
	size_t folded;
};

static bool next_run(const struct folding *folding, const struct row *row, unsigned level,
		     struct run *run)
{
	const struct member *end = row->members.items + row->members.count;

	run->first = run->end ? run->end : row->members.items;
	run->folded = 0;
	for (run->end = run->first; run->end < end && shares_fold(run->first, run->end, level);)
		run->folded += !folding->is_chosen[run->end++->box];
	return run->end != run->first;
}

static bool is_alone(const struct folding *folding, const struct run *run,
		     const struct member *member)
{
	return folding->is_chosen[member->box] || run->folded == 1;
}

struct extent {
	double width; /* the least */
	unsigned boxes, folds;
};

static struct extent measure_row(const struct folding *folding, const struct row *row,
				 unsigned level)
{
	struct extent extent = { 0 };

	for (struct run run = { 0 }; row->members.count && next_run(folding, row, level, &run);) {
		extent.folds += run.folded > 1;
		for (const struct member *member = run.first; member < run.end; member++)
			if (is_alone(folding, &run, member)) {
				extent.width += measure_node(folding->scene, member->box, 1).width;
				extent.boxes++;
			}
	}
	extent.boxes += extent.folds;
	extent.width += extent.folds * FOLD_WIDTH_MIN + extent.boxes * GAP;
	return extent;
}

/* Above ROW_LEVEL if it does not fit at all. */
static unsigned find_level(const struct folding *folding, const struct row *row)
{
	unsigned level = 0;

	while (level <= ROW_LEVEL && measure_row(folding, row, level).width > WIDTH)
		level++;
	return level;
}

/* Its members' names, or their directors'. */
static void label_fold(struct folding *folding, struct nli_box *fold, const struct run *run)
{
	const struct nli_scene *scene = folding->scene;
	size_t letters = (size_t)(fold->rect.width / NLI_FOLD_LETTER_WIDTH) - 1;
	struct nli_texts names = { 0 };
	char *list;

	for (const struct member *member = run->first; member < run->end; member++) {
		bool is_chip = scene->boxes[member->holder].kind == NLI_BOX_CHASSIS;

		if (!folding->is_chosen[member->box])
			folding->rc |= NLI_PUSH(
				&names, scene->boxes[is_chip ? member->holder : member->box].label);
	}
	nli_names_sort_unique(&names);
	list = nli_hostlist_compress(names.items, names.count);
	if (!list)
		folding->rc = -ENOMEM;
	else if (strlen(list) <= NLI_MIN(2 * letters, NLI_LABEL_MAX))
		snprintf(fold->label, sizeof(fold->label), "%s", list);
	else if (names.count)
		snprintf(fold->label, sizeof(fold->label), "%.28s to %.28s", names.items[0],
			 names.items[names.count - 1]);
	free(list);
	free(names.items);
}

static void set_apart(struct folding *folding, uint32_t index, struct nli_rect rect)
{
	struct nli_box *box = &folding->folded->boxes[index];

	folding->drawn_at[index] = index;
	box->parent = NLI_NONE;
	box->rect = rect;
	snprintf(box->label, sizeof(box->label), "%.*s", NLI_LABEL_MAX,
		 nli_box_name(folding->scene, box));
	box->rows = box->label[nli_name_break(box->label)] ? 2 : 0;
}

static void add_fold(struct folding *folding, const struct run *run, struct nli_rect rect)
{
	struct nli_scene *folded = folding->folded;
	bool has_switches = folded->boxes[run->first->box].switches;
	uint32_t index =
		nli_box_add(folded, has_switches ? NLI_BOX_STACK : NLI_BOX_HOSTS, NLI_NONE);
	struct nli_box *fold = &folded->boxes[index];

	folding->drawn_at[index] = index;
	fold->rect = rect;
	for (const struct member *member = run->first; member < run->end; member++)
		if (!folding->is_chosen[member->box]) {
			folding->drawn_at[member->box] = index;
			fold->switches += folded->boxes[member->box].switches;
			fold->hosts += folded->boxes[member->box].hosts;
			fold->missing += folded->boxes[member->box].missing;
		}
	label_fold(folding, fold, run);
}

static void place_row(struct folding *folding, const struct row *row, unsigned level, double middle)
{
	struct extent extent = measure_row(folding, row, level);
	double spare = fmax(WIDTH - extent.width, 0);
	double growth =
		fmin(0.7 * spare / NLI_MAX(extent.folds, 1U), FOLD_WIDTH_MAX - FOLD_WIDTH_MIN);
	double gap = GAP + (spare - growth * extent.folds) / extent.boxes, x = gap / 2;

	for (struct run run = { 0 }; next_run(folding, row, level, &run);) {
		for (const struct member *member = run.first; member < run.end; member++) {
			struct nli_rect rect;

			if (!is_alone(folding, &run, member))
				continue;
			rect = measure_node(folding->scene, member->box, 1);
			rect.x = x;
			rect.y += middle;
			set_apart(folding, member->box, rect);
			x += rect.width + gap;
		}
		if (run.folded < 2)
			continue;
		add_fold(folding, &run,
			 (struct nli_rect){ x, middle - FOLD_HEIGHT / 2.0, FOLD_WIDTH_MIN + growth,
					    FOLD_HEIGHT });
		x += FOLD_WIDTH_MIN + growth + gap;
	}
}

static void add_band(struct folding *folding, unsigned nth, double top)
{
	const struct nli_scene *scene = folding->scene;
	uint32_t index = nli_box_add(folding->folded, NLI_BOX_BAND, NLI_NONE);
	struct nli_box *band = &folding->folded->boxes[index];

	folding->drawn_at[index] = index;
	band->rect = (struct nli_rect){ -CAPTION_WIDTH, top, WIDTH + CAPTION_WIDTH, BAND_HEIGHT };
	snprintf(band->label, sizeof(band->label), "Hosts");
	for (const struct nli_box *old = scene->boxes; old < scene->boxes + scene->count; old++)
		if (old->kind == NLI_BOX_BAND && old->switches && old->tier + 1 == nth)
			memcpy(band->label, old->label, sizeof(band->label));
	NLI_EACH(member, &folding->rows[nth].members) {
		band->switches += scene->boxes[member->box].switches;
		band->hosts += scene->boxes[member->box].hosts;
		band->missing += scene->boxes[member->box].missing;
	}
}

/* Hosts are folded as their leaves are. Returns whether every row fits. */
static bool place_rows(struct folding *folding)
{
	unsigned levels[ROWS];
	bool fits = true;
	double top = 0;

	for (unsigned nth = 0; nth < ROWS; nth++) {
		find_neighbours(folding, &folding->rows[nth]);
		levels[nth] = find_level(folding, &folding->rows[nth]);
		fits &= levels[nth] <= ROW_LEVEL;
	}
	levels[HOSTS_ROW] = levels[HOSTS_ROW + 1] =
		NLI_MAX(levels[HOSTS_ROW], levels[HOSTS_ROW + 1]);
	for (unsigned nth = ROWS; nth--;) {
		if (!folding->rows[nth].members.count)
			continue;
		add_band(folding, nth, top);
		place_row(folding, &folding->rows[nth], levels[nth], top + BAND_HEIGHT / 2.0);
		top += BAND_HEIGHT + BAND_GAP;
	}
	folding->folded->bounds =
		(struct nli_rect){ -CAPTION_WIDTH - GAP, -3 * GAP, WIDTH + CAPTION_WIDTH + 2 * GAP,
				   top - BAND_GAP + 4 * GAP };
	return fits;
}

static bool covers_chosen(const struct folding *folding, uint32_t end, const struct nli_rect *a)
{
	for (uint32_t box = 0; box < end; box++) {
		const struct nli_rect *b = &folding->folded->boxes[box].rect;

		if (folding->is_chosen[box] && a->x < b->x + b->width && b->x < a->x + a->width &&
		    a->y < b->y + b->height + a->height && b->y < a->y + 2 * a->height)
			return true;
	}
	return false;
}

/* Switches come after their hosts, and so make way upward. */
static bool fold_mesh(struct folding *folding)
{
	unsigned chosen = 0;
	const struct nli_scene *scene = folding->scene;
	struct nli_rect *bounds = &folding->folded->bounds;
	double growth = fmax(bounds->width / (WIDTH + CAPTION_WIDTH), 1);

	for (uint32_t index = 0; index < scene->count; index++) {
		const struct nli_box *box = &scene->boxes[index];
		struct nli_rect rect;

		folding->drawn_at[index] = index;
		for (uint32_t above = box->parent; above != NLI_NONE;
		     above = scene->boxes[above].parent)
			folding->drawn_at[index] = above;
		if (!folding->is_chosen[index])
			continue;
		if (++chosen > MESH_CHOSEN_MAX)
			return false;
		rect = measure_node(scene, index, growth);
		rect.x = fmax(fmin(box->rect.x + (box->rect.width - rect.width) / 2,
				   bounds->x + bounds->width - rect.width),
			      bounds->x);
		rect.y = box->rect.y + (box->rect.height - rect.height) / 2;
		while (covers_chosen(folding, index, &rect))
			rect.y -= rect.height / 4;
		set_apart(folding, index, rect);
		bounds->height += fmax(bounds->y - rect.y + rect.height, 0);
		bounds->y = fmin(bounds->y, rect.y - rect.height);
	}
	return true;
}

int nli_scene_fold(const struct nli_scene *scene, const bool *is_chosen, struct nli_folded *folded)
{
	size_t size = 2 * (size_t)scene->count + ROWS;
	struct folding folding = { scene, is_chosen, .folded = &folded->scene };
	bool fits = false;

	nli_folded_release(folded);
	folded->scene = *scene;
	folded->scene.boxes = NLI_NEW(struct nli_box, size);
	folding.drawn_at = folded->drawn_at = nli_indices_new(size);
	if (!folded->scene.boxes || !folded->drawn_at)
		return -ENOMEM;
	memcpy(folded->scene.boxes, scene->boxes, scene->count * sizeof(*scene->boxes));
	if (scene->pitch)
		return fold_mesh(&folding);
	fill_rows(&folding);
	if (!folding.rc)
		fits = place_rows(&folding);
	for (unsigned nth = 0; nth < ROWS; nth++)
		free(folding.rows[nth].members.items);
	free(folding.frames.items);
	return folding.rc < 0 ? -ENOMEM : fits;
}

void nli_folded_release(struct nli_folded *folded)
{
	free(folded->scene.boxes);
	free(folded->drawn_at);
}
