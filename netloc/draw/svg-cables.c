/* SPDX-License-Identifier: BSD-3-Clause */
/* The cables of an SVG picture. They take the same ways as in utils/viewer/paths.js. */
#include <math.h>
#include <stdlib.h>

#include "netloc/draw/bundles.h"
#include "netloc/draw/svg.h"

/* More lines than this are a blur, so they are drawn between the boxes that hold their ends. */
#define LINES_MAX 1500

void nli_svg_set_colour(struct nli_xml_writer *out, enum nli_colour_name name, double width)
{
	const struct nli_colour *ink = &nli_colours[name];

	nli_xml_set(out, "stroke", ink->on_light);
	nli_xml_setf(out, "stroke-width", "%.3g", width * ink->weight);
	if (ink->dash)
		nli_xml_setf(out, "stroke-dasharray", "%u %u", ink->dash, ink->gap);
}

static double middle(const struct nli_rect *rect)
{
	return rect->x + rect->width / 2;
}

/* A box that holds others takes a cable straight, if it can. */
static double anchor(const struct nli_box *box, const struct nli_box *other)
{
	double aside = middle(&other->rect) - middle(&box->rect);

	if (!nli_box_holds_others(box) ||
	    (nli_box_holds_others(other) && other->rect.width > box->rect.width))
		return middle(&box->rect);
	return middle(&box->rect) +
	       (fabs(aside) < box->rect.width / 2 ? aside : copysign(box->rect.width / 8, aside));
}

static void set_mesh_path(struct nli_xml_writer *out, const struct nli_rect *a,
			  const struct nli_rect *b, double pitch)
{
	double x1 = middle(a), y1 = a->y + a->height / 2, x2 = middle(b), y2 = b->y + b->height / 2;
	double length = hypot(x2 - x1, y2 - y1), bend = 0.3 * pitch + 0.03 * length;
	double left = length > 1.2 * pitch && fabs(x2 - x1) < 1 ? 1.5 * bend : 0;
	double up = length > 1.5 * pitch && fabs(y2 - y1) < 1 ? 0.8 * bend : 0;

	nli_xml_setf(out, "d", "M%.6g %.6gC%.6g %.6g %.6g %.6g %.6g %.6g", x1, y1, x1 - left,
		     y1 - up, x2 - left, y2 - up, x2, y2);
}

static void set_path(struct nli_xml_writer *out, const struct nli_scene *scene, uint32_t upper,
		     uint32_t lower)
{
	const struct nli_box *a = &scene->boxes[upper], *b = &scene->boxes[lower];
	double x1 = anchor(a, b), x2 = anchor(b, a), bottom = a->rect.y + a->rect.height;
	double bend = fmin(a->rect.height, 30) + fabs(x2 - x1) / 12;

	if (scene->pitch)
		set_mesh_path(out, &a->rect, &b->rect, scene->pitch);
	else if (bottom <= b->rect.y)
		nli_xml_setf(out, "d", "M%.6g %.6gL%.6g %.6g", x1, bottom, x2, b->rect.y);
	else
		nli_xml_setf(out, "d", "M%.6g %.6gC%.6g %.6g %.6g %.6g %.6g %.6g", x1, a->rect.y,
			     x1, a->rect.y - bend, x2, b->rect.y - bend, x2, b->rect.y);
}

static void write_bundle(struct nli_xml_writer *out, const struct nli_overlay *overlay,
			 const struct nli_bundle *bundle)
{
	double width = 0.8 + log2(bundle->cables) / 2.5;

	nli_xml_open(out, "path");
	set_path(out, overlay->scene, bundle->upper, bundle->lower);
	if (bundle->key)
		nli_svg_set_colour(out, overlay->keys[bundle->key].ink, fmax(width, 1.2));
	else
		nli_xml_setf(out, "stroke-width", "%.3g", width);
	nli_xml_set(out, "class", bundle->key ? "marked" : "cable");
	nli_xml_text_element(out, "title", nli_counted(bundle->cables, "cable").text);
	nli_xml_close(out);
}

/* A cable cannot reach into a grid without crossing other boxes, so it ends at the grid. */
static void choose_stand_ins(const struct nli_scene *scene, uint32_t *stand_ins, unsigned depth)
{
	for (uint32_t box = 0; box < scene->count; box++) {
		uint32_t parent = scene->boxes[box].parent;
		bool is_in_grid = parent != NLI_NONE &&
				  (scene->boxes[parent].rows > 1 || scene->pitch) &&
				  scene->boxes[box].kind <= NLI_BOX_ROUTER;

		stand_ins[box] = box;
		for (unsigned i = 0; i < NLI_MAX(depth, is_in_grid); i++)
			if (scene->boxes[stand_ins[box]].parent != NLI_NONE)
				stand_ins[box] = scene->boxes[stand_ins[box]].parent;
	}
}

bool nli_svg_cables(struct nli_xml_writer *out, const struct nli_overlay *overlay)
{
	const struct nli_scene *scene = overlay->scene;
	uint32_t *stand_ins = nli_indices_new(scene->count);
	struct nli_bundles bundles = { 0 };
	bool ok = stand_ins;

	for (unsigned depth = 0; ok && depth < 3 && (!depth || bundles.count > LINES_MAX);
	     depth++) {
		choose_stand_ins(scene, stand_ins, depth);
		ok = nli_bundles_build(&bundles, scene, stand_ins, overlay);
	}
	for (size_t i = 0; ok && i < bundles.count; i++)
		write_bundle(out, overlay, &bundles.items[i]);
	for (size_t i = 0; ok && i < overlay->ghosts.count; i++) {
		const struct nli_removed_link *ghost = &overlay->ghosts.items[i];
		bool is_first =
			scene->boxes[ghost->boxes[0]].rect.y < scene->boxes[ghost->boxes[1]].rect.y;

		nli_xml_open(out, "path");
		set_path(out, scene, ghost->boxes[!is_first], ghost->boxes[is_first]);
		nli_svg_set_colour(out, overlay->keys[ghost->key].ink, 0.8);
		nli_xml_set(out, "class", "ghost");
		nli_xml_close(out);
	}
	free(bundles.items);
	free(stand_ins);
	return ok;
}
