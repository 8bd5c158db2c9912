/* SPDX-License-Identifier: BSD-3-Clause */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/draw/bundles.h"
#include "netloc/draw/svg.h"

/* More lines than this are a blur, so they are drawn between the boxes that hold their ends. */
#define LINES_MAX 1500
#define NUMBER_RADIUS 8

void nli_svg_set_line(struct nli_xml_writer *out, enum nli_colour_name name, double width,
		      double scale, bool is_missing)
{
	const struct nli_colour *colour = &nli_colours[name];

	nli_xml_set(out, "stroke", colour->on_light);
	nli_xml_setf(out, "stroke-width", "%.3g",
		     (is_missing ? NLI_MISSING_WEIGHT : width * colour->weight) / scale);
	if (is_missing)
		nli_xml_setf(out, "stroke-dasharray", "%.3g %.3g", NLI_MISSING_DASH / scale,
			     NLI_MISSING_GAP / scale);
	else if (colour->dash)
		nli_xml_setf(out, "stroke-dasharray", "%.3g %.3g", colour->dash / scale,
			     colour->gap / scale);
}

void nli_svg_set_mark(struct nli_xml_writer *out, enum nli_colour_name name, double width)
{
	const char *colour = nli_colours[name].on_light;

	nli_xml_setf(out, "style", "stroke:%s;stroke-width:%.2g;fill:%s;fill-opacity:.3", colour,
		     width, colour);
}

void nli_svg_write_text(struct nli_xml_writer *out, double x, double y, double size,
			const char *class, const char *text)
{
	if (!*text)
		return;
	nli_xml_open(out, "text");
	nli_xml_setf(out, "x", "%.7g", x);
	nli_xml_setf(out, "y", "%.7g", y);
	nli_xml_setf(out, "font-size", "%.3g", size);
	nli_xml_set(out, "class", class);
	nli_xml_close_with_text(out, text);
}

void nli_svg_write_number(struct nli_xml_writer *out, double x, double y, double scale,
			  size_t number)
{
	nli_xml_open(out, "circle");
	nli_xml_setf(out, "cx", "%.7g", x);
	nli_xml_setf(out, "cy", "%.7g", y);
	nli_xml_setf(out, "r", "%.3g", NUMBER_RADIUS / scale);
	nli_xml_close(out);
	nli_svg_write_text(out, x, y + 3.5 / scale, 10 / scale, "name number",
			   nli_decimal(number).text);
}

static double middle_x(const struct nli_rect *rect)
{
	return rect->x + rect->width / 2;
}

/* A box that holds others takes a cable straight, if it can. */
static double anchor(const struct nli_box *box, const struct nli_box *other)
{
	double aside = middle_x(&other->rect) - middle_x(&box->rect);

	if (!nli_box_holds_others(box) ||
	    (nli_box_holds_others(other) && other->rect.width > box->rect.width))
		return middle_x(&box->rect);
	return middle_x(&box->rect) +
	       (fabs(aside) < box->rect.width / 2 ? aside : copysign(box->rect.width / 8, aside));
}

static void set_mesh_path(struct nli_xml_writer *out, const struct nli_rect *a,
			  const struct nli_rect *b, double pitch)
{
	double x1 = middle_x(a), y1 = a->y + a->height / 2, x2 = middle_x(b),
	       y2 = b->y + b->height / 2;
	double length = hypot(x2 - x1, y2 - y1), bend = 0.3 * pitch + 0.03 * length;
	double left = length > 1.2 * pitch && fabs(x2 - x1) < 1 ? 1.5 * bend : 0;
	double up = length > 1.5 * pitch && fabs(y2 - y1) < 1 ? 0.8 * bend : 0;

	nli_xml_setf(out, "d", "M%.6g %.6gC%.6g %.6g %.6g %.6g %.6g %.6g", x1, y1, x1 - left,
		     y1 - up, x2 - left, y2 - up, x2, y2);
}

/* Where a cable meets a box. It may first run beside the box's column, to miss those in the way. */
struct approach {
	double x, y; /* at the box */
	double gutter_x, gutter_end;
	bool has_gutter;
};

static struct approach approach(const struct nli_scene *scene, const struct nli_box *box,
				const struct nli_box *other, bool is_upper)
{
	const struct nli_box *holder = box->parent == NLI_NONE ? box : &scene->boxes[box->parent];
	const struct nli_box *tile = holder->kind == NLI_BOX_STACK ? holder : box;
	const struct nli_box *tiles = tile->parent == NLI_NONE ? tile : &scene->boxes[tile->parent];
	struct approach way = { box->rect.x, box->rect.y + box->rect.height / 2,
				.has_gutter = true };

	if (tiles != tile && tiles->kind == NLI_BOX_TILES && other->rect.y < tiles->rect.y) {
		double column = 0;

		NLI_EACH_CHILD(scene, tile->parent, child)
			column = fmax(column, scene->boxes[child].rect.width);
		way.gutter_x = middle_x(&tile->rect) - 0.54 * column;
		way.gutter_end = tiles->rect.y;
	} else if (!nli_box_holds_others(box) && holder != box && holder->rows > 1) {
		way.gutter_x = box->rect.x - box->rect.height / 4;
		way.gutter_end = holder->rect.y + is_upper * holder->rect.height;
	} else {
		way = (struct approach){ anchor(box, other),
					 .y = box->rect.y + is_upper * box->rect.height };
		way.gutter_x = way.x;
		way.gutter_end = way.y;
	}
	return way;
}

static void set_tier_path(struct nli_xml_writer *out, struct approach a, struct approach b)
{
	if (a.has_gutter || b.has_gutter)
		nli_xml_setf(out, "d", "M%.6g %.6gH%.6gV%.6gL%.6g %.6gV%.6gH%.6g", a.x, a.y,
			     a.gutter_x, a.gutter_end, b.gutter_x, b.gutter_end, b.y, b.x);
	else
		nli_xml_setf(out, "d", "M%.6g %.6gL%.6g %.6g", a.x, a.y, b.x, b.y);
}

/* A cable takes the same way as in utils/viewer/paths.js. */
static void set_path(struct nli_xml_writer *out, const struct nli_scene *scene, uint32_t upper,
		     uint32_t lower)
{
	const struct nli_box *a = &scene->boxes[upper], *b = &scene->boxes[lower];
	double x1 = anchor(a, b), x2 = anchor(b, a), bottom = a->rect.y + a->rect.height;
	double bend = fmin(a->rect.height, 30) + fabs(x2 - x1) / 12;

	if (scene->pitch)
		set_mesh_path(out, &a->rect, &b->rect, scene->pitch);
	else if (bottom <= b->rect.y)
		set_tier_path(out, approach(scene, a, b, true), approach(scene, b, a, false));
	else
		nli_xml_setf(out, "d", "M%.6g %.6gC%.6g %.6g %.6g %.6g %.6g %.6g", x1, a->rect.y,
			     x1, a->rect.y - bend, x2, b->rect.y - bend, x2, b->rect.y);
}

static void write_bundle(const struct nli_svg_scene *svg, const struct nli_bundle *bundle)
{
	struct nli_xml_writer *out = svg->out;
	double width = 0.8 + log2(bundle->cables) / 2.5;

	nli_xml_open(out, "path");
	set_path(out, svg->scene, bundle->upper, bundle->lower);
	if (bundle->key)
		nli_svg_set_line(out, svg->overlay->keys[bundle->key].colour,
				 fmax(fmin(width, 2), 1.2),
				 svg->overlay->is_ranked ? 1 : svg->scale, false);
	else
		nli_xml_setf(out, "stroke-width", "%.3g", width);
	nli_xml_set(out, "class", bundle->key ? "marked" : "cable");
	nli_xml_text_element(out, "title", nli_counted(bundle->cables, "cable").text);
	nli_xml_close(out);
}

/* So many cables cannot all reach into a grid, so they end at the grid. */
static void choose_cable_ends(const struct nli_scene *scene, uint32_t *drawn_at, unsigned depth)
{
	for (uint32_t box = 0; box < scene->count; box++) {
		uint32_t parent = scene->boxes[box].parent;
		bool is_in_grid = parent != NLI_NONE &&
				  (scene->boxes[parent].rows > 1 || scene->pitch) &&
				  scene->boxes[box].kind <= NLI_BOX_ROUTER;

		drawn_at[box] = box;
		for (unsigned i = 0; i < NLI_MAX(depth, is_in_grid); i++)
			if (scene->boxes[drawn_at[box]].parent != NLI_NONE)
				drawn_at[box] = scene->boxes[drawn_at[box]].parent;
	}
}

static uint32_t shown_as(const struct nli_svg_scene *svg, uint32_t box)
{
	return svg->drawn_at ? svg->drawn_at[box] : box;
}

/* Many may join the same two boxes, and a line drawn twice loses its dashes. */
static void write_missing_links(const struct nli_svg_scene *svg)
{
	const struct nli_box *boxes = svg->scene->boxes;
	struct nli_bundles drawn = { NLI_NEW(struct nli_bundle, svg->overlay->missing_links.count),
				     0 };

	svg->out->failed |= !drawn.items;
	NLI_EACH(link, &svg->overlay->missing_links) {
		uint32_t a = shown_as(svg, link->boxes[0]), b = shown_as(svg, link->boxes[1]);
		bool is_first = nli_rect_is_before(&boxes[a].rect, &boxes[b].rect);

		if (drawn.items && a != b)
			drawn.items[drawn.count++] =
				(struct nli_bundle){ is_first ? a : b, is_first ? b : a, link->key,
						     1 };
	}
	nli_bundles_join(&drawn, true);
	NLI_EACH(bundle, &drawn) {
		nli_xml_open(svg->out, "path");
		set_path(svg->out, svg->scene, bundle->upper, bundle->lower);
		nli_svg_set_line(svg->out, svg->overlay->keys[bundle->key].colour, 1, svg->scale,
				 true);
		nli_xml_set(svg->out, "class", "missing");
		/* Beside the cables that are there, unless it runs in a gutter. */
		if (!approach(svg->scene, &boxes[bundle->lower], &boxes[bundle->upper], false)
			     .has_gutter)
			nli_xml_setf(svg->out, "transform", "translate(%.3g)",
				     fmin(5, boxes[bundle->lower].rect.height / 6));
		nli_xml_close(svg->out);
	}
	free(drawn.items);
}

/* A cable that is marked as one of few goes all the way to its own boxes. */
static void write_open_cables(const struct nli_svg_scene *svg, uint32_t *drawn_at,
			      struct nli_bundles *bundles)
{
	const struct nli_scene *scene = svg->scene;
	bool marks_few = !svg->overlay->is_graded;

	for (unsigned depth = 0; depth < 3 && (!depth || bundles->count > LINES_MAX); depth++) {
		choose_cable_ends(scene, drawn_at, depth);
		svg->out->failed |= nli_bundles_build(bundles, scene, drawn_at, svg->overlay) < 0;
	}
	NLI_EACH(bundle, bundles)
		if (!bundle->key || !marks_few)
			write_bundle(svg, bundle);
	for (uint32_t box = 0; box < scene->count; box++)
		drawn_at[box] = box;
	svg->out->failed |= nli_bundles_build(bundles, scene, drawn_at, svg->overlay) < 0;
	NLI_EACH(bundle, bundles)
		if (bundle->key && marks_few)
			write_bundle(svg, bundle);
}

static void write_cables(const struct nli_svg_scene *svg)
{
	uint32_t *drawn_at = nli_indices_new(svg->scene->count);
	struct nli_bundles bundles = { 0 };

	svg->out->failed |= !drawn_at;
	if (svg->drawn_at) {
		svg->out->failed |=
			nli_bundles_build(&bundles, svg->scene, svg->drawn_at, svg->overlay) < 0;
		NLI_EACH(bundle, &bundles)
			write_bundle(svg, bundle);
	} else if (drawn_at) {
		write_open_cables(svg, drawn_at, &bundles);
	}
	write_missing_links(svg);
	free(bundles.items);
	free(drawn_at);
}

static void open_rect(struct nli_xml_writer *out, const struct nli_box *box)
{
	double edge = fmin(fmin(box->rect.width, box->rect.height), 30);

	nli_xml_open(out, "rect");
	nli_xml_set(out, "class", nli_box_kind_names[box->kind]);
	nli_xml_setf(out, "x", "%.7g", box->rect.x);
	nli_xml_setf(out, "y", "%.7g", box->rect.y);
	nli_xml_setf(out, "width", "%.5g", box->rect.width);
	nli_xml_setf(out, "height", "%.5g", box->rect.height);
	nli_xml_setf(out, "rx", "%.2g", edge / 8);
	nli_xml_setf(out, "stroke-width", "%.2g", edge / 30);
}

/* Only a picture of every box has text that takes zooming to read. */
static void write_label(const struct nli_svg_scene *svg, double x, double y, double size,
			const char *class, const char *text)
{
	if (!svg->drawn_at || size * svg->scale >= NLI_LEGIBLE_SIZE)
		nli_svg_write_text(svg->out, x, y, size, class, text);
}

/* A title at the top left, as large as the box allows. */
static void write_title(const struct nli_svg_scene *svg, const struct nli_box *box, double size)
{
	size = fmin(size, box->rect.width / (0.62 * (double)strlen(box->label) + 1));
	write_label(svg, box->rect.x + size / 2, box->rect.y + 1.2 * size, size, "faint",
		    box->label);
}

static struct nli_label count_members(const struct nli_box *box)
{
	return nli_counted_in_groups(box->switches ? box->switches : box->hosts,
				     box->switches ? "switch" : "host");
}

static void write_caption(const struct nli_svg_scene *svg, const struct nli_box *band)
{
	double x = band->rect.x + 8,
	       y = band->rect.y + band->rect.height / 2 - (band->missing ? 8 : 2);

	write_label(svg, x, y, 14, "", band->label);
	write_label(svg, x, y + 15, 10, "faint", count_members(band).text);
	if (band->missing)
		write_label(svg, x, y + 27, 10, "faint",
			    nli_label("%u missing", band->missing).text);
}

/* NOLINTNEXTLINE(misc-no-recursion): boxes nest four deep at most. */
static void write_holder(const struct nli_svg_scene *svg, uint32_t index)
{
	const struct nli_scene *scene = svg->scene;
	const struct nli_box *box = &scene->boxes[index];

	open_rect(svg->out, box);
	nli_xml_close(svg->out);
	if (box->kind == NLI_BOX_FRAME)
		write_title(svg, box, scene->pitch ? 24 : 11);
	if (box->kind == NLI_BOX_CHASSIS)
		write_title(svg, box, 0.6 * (scene->boxes[box->first_child].rect.y - box->rect.y));
	if (box->kind == NLI_BOX_BAND)
		write_caption(svg, box);
	NLI_EACH_CHILD(scene, index, child)
		if (nli_box_holds_others(&scene->boxes[child]))
			write_holder(svg, child);
}

/* A switch or a host, or a fold. Its title is left open. */
static void open_solid(const struct nli_svg_scene *svg, const struct nli_box *box, unsigned key)
{
	struct nli_xml_writer *out = svg->out;
	double edge = fmin(box->rect.height, 30 / svg->scale) / 10;
	bool is_missing = box->missing && !nli_box_holds_others(box);

	open_rect(out, box);
	nli_xml_set(out, "stroke", is_missing && key ? "none" : "#6b7d90");
	if (is_missing || key)
		nli_xml_set(out, "style", "fill:#fff");
	else if (nli_box_holds_others(box))
		nli_xml_set(out, "style",
			    box->switches ? "fill:#d5e4f5;stroke:#6b7d90"
					  : "fill:#e9eee2;stroke:#6b7d90");
	if (key) {
		nli_xml_close(out);
		open_rect(out, box);
		nli_svg_set_mark(out, svg->overlay->keys[key].colour, edge);
	}
	if (is_missing)
		nli_xml_setf(out, "stroke-dasharray", "%.2g", 1.5 * edge);
}

static void write_node(const struct nli_svg_scene *svg, uint32_t index)
{
	const struct nli_box *box = &svg->scene->boxes[index];
	size_t at = box->rows ? nli_name_break(box->label) : strlen(box->label);
	double size = NLI_FONT_SIZE * box->rect.height / (box->rows ? NLI_TWO_LINES : 1);
	double x = middle_x(&box->rect), y = box->rect.y + box->rect.height / 2 + 0.35 * size;
	double aside = box->rows ? 0.55 * size : 0;
	const char *class = box->missing ? "name gone" : "name";

	open_solid(svg, box, svg->overlay->of_boxes[index]);
	nli_xml_text_element(svg->out, "title", nli_box_name(svg->scene, box));
	nli_xml_close(svg->out);
	write_label(svg, x, y - aside, size, class, nli_label("%.*s", (int)at, box->label).text);
	write_label(svg, x, y + aside, size, class, box->label + at);
}

/* Where a label that is too long for one line may break: after a space or a comma, or before "[".
 */
static size_t find_break(const char *label, size_t letters)
{
	size_t at = strlen(label);

	if (at <= letters)
		return at;
	for (at = letters; at && !strchr(" ,", label[at - 1]) && label[at] != '[';)
		at--;
	return at;
}

/* Its names and its count, as far as they fit. `marked` is how many of its boxes are. */
static void write_fold(const struct nli_svg_scene *svg, const struct nli_box *box, unsigned key,
		       uint32_t marked)
{
	double size = NLI_FOLD_FONT_SIZE / svg->scale, y;
	size_t letters = (size_t)(box->rect.width * svg->scale / NLI_FOLD_LETTER_WIDTH);
	size_t at = find_break(box->label, letters), count = 0;
	struct nli_label lines[4];

	if (at && strlen(box->label + at) <= letters) {
		lines[count++] = nli_label("%.*s", (int)at, box->label);
		lines[count] = nli_label("%s", box->label + at);
		count += box->label[at] != '\0';
	}
	lines[count++] = count_members(box);
	if (marked)
		lines[count++] = nli_label("%u marked", marked);
	open_solid(svg, box, key);
	nli_xml_text_element(svg->out, "desc", box->label);
	nli_xml_close(svg->out);
	y = box->rect.y + (box->rect.height - 1.15 * size * (double)count) / 2;
	for (size_t i = 0; y >= box->rect.y && i < count; i++)
		if (strlen(lines[i].text) <= letters)
			write_label(svg, middle_x(&box->rect), y + 1.15 * size * ((double)i + 0.8),
				    size, "name", lines[i].text);
}

static void write_folds(const struct nli_svg_scene *svg)
{
	const struct nli_scene *scene = svg->scene;
	uint32_t *marked = NLI_NEW(uint32_t, scene->count);
	uint8_t *keys = NLI_NEW(uint8_t, scene->count);

	svg->out->failed |= !marked || !keys;
	for (uint32_t box = 0; marked && keys && box < svg->overlay->scene->count; box++)
		if (svg->overlay->of_boxes[box]) {
			marked[svg->drawn_at[box]]++;
			keys[svg->drawn_at[box]] =
				NLI_MAX(keys[svg->drawn_at[box]], svg->overlay->of_boxes[box]);
		}
	for (uint32_t box = 0; marked && keys && box < scene->count; box++)
		if (svg->drawn_at[box] == box && nli_box_holds_others(&scene->boxes[box]))
			write_fold(svg, &scene->boxes[box], keys[box], marked[box]);
	free(marked);
	free(keys);
}

/* Its first box, or else the first end of its first cable; or NLI_NONE. */
static uint32_t find_first_box(const struct nli_svg_scene *svg,
			       const struct nli_annotation *annotation)
{
	if (annotation->boxes.count)
		return shown_as(svg, annotation->boxes.items[0]);
	if (annotation->ports.count)
		return shown_as(svg, nli_port_box(svg->scene, annotation->ports.items[0]));
	return NLI_NONE;
}

/* Those of one box stand side by side above it. */
static void write_numbers(const struct nli_svg_scene *svg)
{
	const struct nli_annotation *annotations = svg->overlay->annotations.items;
	double radius = NUMBER_RADIUS / svg->scale;

	for (size_t i = 0; i < svg->numbered; i++) {
		uint32_t box = find_first_box(svg, &annotations[i]);
		unsigned before = 0;

		for (size_t j = 0; j < i; j++)
			before += find_first_box(svg, &annotations[j]) == box;
		if (box != NLI_NONE)
			nli_svg_write_number(
				svg->out, svg->scene->boxes[box].rect.x + 2.1 * radius * before,
				svg->scene->boxes[box].rect.y - 0.8 * radius, svg->scale, i + 1);
	}
}

static void write_nodes(const struct nli_svg_scene *svg, bool are_chosen)
{
	for (uint32_t box = 0; box < svg->overlay->scene->count; box++)
		if (svg->scene->boxes[box].kind <= NLI_BOX_ROUTER && shown_as(svg, box) == box &&
		    (svg->is_chosen && svg->is_chosen[box]) == are_chosen)
			write_node(svg, box);
}

void nli_svg_write_scene(const struct nli_svg_scene *svg)
{
	const struct nli_scene *scene = svg->scene;
	bool are_cables_behind = scene->pitch || svg->drawn_at;

	for (enum nli_box_kind kind = NLI_BOX_BAND; kind >= NLI_BOX_FRAME; kind--)
		for (uint32_t box = 0; box < scene->count; box++)
			if (scene->boxes[box].kind == kind && shown_as(svg, box) == box)
				write_holder(svg, box);
	if (are_cables_behind)
		write_cables(svg);
	for (uint32_t box = 0; !svg->drawn_at && box < scene->count; box++)
		if (scene->boxes[box].parent == NLI_NONE &&
		    nli_box_holds_others(&scene->boxes[box]))
			write_holder(svg, box);
	if (!are_cables_behind)
		write_cables(svg);
	if (svg->drawn_at)
		write_folds(svg);
	write_nodes(svg, false);
	write_nodes(svg, true);
	write_numbers(svg);
}
