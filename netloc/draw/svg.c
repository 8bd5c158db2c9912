/* SPDX-License-Identifier: BSD-3-Clause */
/* SVG: each fabric below the last, with every box open and its first overlay. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/draw/bundles.h"
#include "netloc/draw/picture.h"
#include "netloc/util/paths.h"
#include "netloc/util/xml.h"

#define WIDTH 1340
#define HEADING 52
#define LINE 20
#define LINE_LETTERS 170
#define MARGIN 16
#define ANNOTATIONS_SHOWN 10
/* More lines than this are a blur, so they are drawn between the boxes that hold their ends. */
#define LINES_MAX 1500

static const char style[] =
	"text{font-family:'DejaVu Sans Mono',Menlo,Consolas,monospace;fill:#1c2733}"
	"path{fill:none}.cable{stroke:#8795a5;stroke-opacity:.6}.ghost{stroke-dasharray:3 5}"
	".name{text-anchor:middle}.faint{fill:#566473}.band{fill:#f1f4f7}"
	".frame{fill:none;stroke:#b3bfcb}.stack,.hosts,.shelf{fill:#fff;stroke:#c3cdd7}"
	".chassis{fill:#e8edf3;stroke:#5b6b7c}.switch{fill:#d5e4f5}.host,.router{fill:#e9eee2}";

static void set_colour(struct nli_xml_writer *out, enum nli_colour_name name, double width)
{
	const struct nli_colour *colour = &nli_colours[name];

	nli_xml_set(out, "stroke", colour->on_light);
	nli_xml_setf(out, "stroke-width", "%.3g", width * colour->weight);
	if (colour->dash)
		nli_xml_setf(out, "stroke-dasharray", "%u %u", colour->dash, colour->gap);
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
		set_colour(out, overlay->keys[bundle->key].colour, fmax(width, 1.2));
	else
		nli_xml_setf(out, "stroke-width", "%.3g", width);
	nli_xml_set(out, "class", bundle->key ? "marked" : "cable");
	nli_xml_text_element(out, "title", nli_counted(bundle->cables, "cable").text);
	nli_xml_close(out);
}

/* A cable cannot reach into a grid without crossing other boxes, so it ends at the grid. */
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

static void write_cables(struct nli_xml_writer *out, const struct nli_overlay *overlay)
{
	const struct nli_scene *scene = overlay->scene;
	uint32_t *drawn_at = nli_indices_new(scene->count);
	struct nli_bundles bundles = { 0 };

	out->failed |= !drawn_at;
	for (unsigned depth = 0; drawn_at && depth < 3 && (!depth || bundles.count > LINES_MAX);
	     depth++) {
		choose_cable_ends(scene, drawn_at, depth);
		out->failed |= nli_bundles_build(&bundles, scene, drawn_at, overlay) < 0;
	}
	NLI_EACH(bundle, &bundles)
		write_bundle(out, overlay, bundle);
	NLI_EACH(link, &overlay->removed_links) {
		bool is_first =
			scene->boxes[link->boxes[0]].rect.y < scene->boxes[link->boxes[1]].rect.y;

		nli_xml_open(out, "path");
		set_path(out, scene, link->boxes[!is_first], link->boxes[is_first]);
		set_colour(out, overlay->keys[link->key].colour, 0.8);
		nli_xml_set(out, "class", "ghost");
		nli_xml_close(out);
	}
	free(bundles.items);
	free(drawn_at);
}

static void write_text(struct nli_xml_writer *out, double x, double y, double size,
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

/* A title at the top left, as large as the box allows. */
static void write_title(struct nli_xml_writer *out, const struct nli_box *box, double size)
{
	size = fmin(size, box->rect.width / (0.62 * (double)strlen(box->label) + 1));
	write_text(out, box->rect.x + size / 2, box->rect.y + 1.2 * size, size, "faint",
		   box->label);
}

/* NOLINTNEXTLINE(misc-no-recursion): boxes nest four deep at most. */
static void write_holder(struct nli_xml_writer *out, const struct nli_scene *scene, uint32_t index)
{
	const struct nli_box *box = &scene->boxes[index];
	double middle = box->rect.y + box->rect.height / 2;
	const char *noun = box->switches ? "switch" : "host";

	open_rect(out, box);
	nli_xml_close(out);
	if (box->kind == NLI_BOX_FRAME)
		write_title(out, box, scene->pitch ? 24 : 11);
	if (box->kind == NLI_BOX_CHASSIS)
		write_title(out, box, 0.6 * (scene->boxes[box->first_child].rect.y - box->rect.y));
	NLI_EACH_CHILD(scene, index, child)
		if (nli_box_holds_others(&scene->boxes[child]))
			write_holder(out, scene, child);
	if (box->kind != NLI_BOX_BAND)
		return;
	write_text(out, box->rect.x + 8, middle - 2, 14, "", box->label);
	write_text(out, box->rect.x + 8, middle + 13, 10, "faint",
		   nli_counted(box->switches ? box->switches : box->hosts, noun).text);
}

static void write_node(struct nli_xml_writer *out, const struct nli_overlay *overlay,
		       uint32_t index)
{
	const struct nli_box *box = &overlay->scene->boxes[index];
	double size = NLI_FONT_SIZE * box->rect.height;
	unsigned key = overlay->of_boxes[index];

	open_rect(out, box);
	nli_xml_set(out, "stroke", "#6b7d90");
	if (key) {
		const char *colour = nli_colours[overlay->keys[key].colour].on_light;

		nli_xml_set(out, "style", "fill:#fff");
		nli_xml_close(out);
		open_rect(out, box);
		nli_xml_setf(out, "style", "stroke:%s;stroke-width:%.2g;fill:%s;fill-opacity:.3",
			     colour, size / 5, colour);
	}
	nli_xml_text_element(out, "title", nli_box_name(overlay->scene, box));
	nli_xml_close(out);
	write_text(out, middle_x(&box->rect), box->rect.y + box->rect.height / 2 + 0.35 * size,
		   size, "name", box->label);
}

static void write_scene(struct nli_xml_writer *out, const struct nli_overlay *overlay)
{
	const struct nli_scene *scene = overlay->scene;

	for (enum nli_box_kind kind = NLI_BOX_BAND; kind >= NLI_BOX_FRAME; kind--)
		for (uint32_t box = 0; box < scene->count; box++)
			if (scene->boxes[box].kind == kind)
				write_holder(out, scene, box);
	if (scene->pitch)
		write_cables(out, overlay);
	for (uint32_t box = 0; box < scene->count; box++)
		if (scene->boxes[box].parent == NLI_NONE &&
		    nli_box_holds_others(&scene->boxes[box]))
			write_holder(out, scene, box);
	if (!scene->pitch)
		write_cables(out, overlay);
	for (uint32_t box = 0; box < scene->count; box++)
		if (scene->boxes[box].kind <= NLI_BOX_ROUTER)
			write_node(out, overlay, box);
}

/* A line below the picture, after a sample of its key's colour. Without `out`, it only counts. */
static void write_line(struct nli_xml_writer *out, double *y, const struct nli_key *key,
		       const char *text)
{
	size_t length = strnlen(text, LINE_LETTERS);

	*y += LINE;
	if (!out)
		return;
	while (length && text[length] && text[length] != ' ')
		length--;
	if (key) {
		nli_xml_open(out, "path");
		nli_xml_setf(out, "d", "M%d %.0fh32", MARGIN, *y - 4);
		set_colour(out, key->colour, 1.4);
		nli_xml_close(out);
	}
	write_text(out, MARGIN + (key ? 42 : 0), *y, 12, "",
		   nli_path("%.*s%s", (int)length, text, text[length] ? " …" : "").text);
}

static double write_legend(struct nli_xml_writer *out, const struct nli_overlay *overlay, double y)
{
	const struct nli_annotation *items = overlay->annotations.items;
	size_t count = overlay->annotations.count, shown = NLI_MIN(count, ANNOTATIONS_SHOWN);

	write_line(out, &y, NULL, nli_path("%s. %s", overlay->title, overlay->summary.text).text);
	for (unsigned key = overlay->last_key; key; key--)
		if (nli_overlay_uses(overlay, key))
			write_line(out, &y, &overlay->keys[key], overlay->keys[key].label);
	for (size_t i = 0; i < shown; i++)
		write_line(out, &y, NULL, nli_path("%s: %s", items[i].kind, items[i].message).text);
	if (count > shown)
		write_line(out, &y, NULL, nli_path("and %zu more", count - shown).text);
	return y + MARGIN;
}

/* Returns where the next begins. Without `out`, it only measures. */
static double write_fabric(struct nli_xml_writer *out, const struct nli_fabric_picture *part,
			   double top)
{
	const struct nli_rect *bounds = &part->scene.bounds;
	double scale = fmin(WIDTH / bounds->width, 1);
	struct netloc_error caption;

	if (out) {
		out->failed |= nli_picture_caption(part->scene.fabric, &caption) < 0;
		write_text(out, MARGIN, top + 26, 16, "", nli_fabric_name(part->scene.fabric));
		write_text(out, MARGIN, top + 44, 12, "faint", caption.text);
		nli_xml_open(out, "g");
		nli_xml_setf(out, "transform", "translate(%.1f %.1f) scale(%.5g)",
			     WIDTH / 2.0 - scale * (bounds->x + bounds->width / 2),
			     top + HEADING - scale * bounds->y, scale);
		write_scene(out, &part->overlays[0]);
		nli_xml_close(out);
	}
	return write_legend(out, &part->overlays[0], top + HEADING + scale * bounds->height);
}

int nli_svg_write(const struct nli_picture *picture, FILE *stream, struct netloc_error *err)
{
	struct nli_xml_writer out = { 0 };
	double height = 0, top = 0;

	if (nli_xml_begin(&out, nli_xml_to_stream, stream) < 0)
		return nli_fail_memory(err);
	for (size_t i = 0; i < picture->count; i++)
		height = write_fabric(NULL, &picture->fabrics[i], height);
	nli_xml_open(&out, "svg");
	nli_xml_set(&out, "xmlns", "http://www.w3.org/2000/svg");
	nli_xml_set_number(&out, "width", WIDTH);
	nli_xml_setf(&out, "height", "%.0f", height);
	nli_xml_setf(&out, "viewBox", "0 0 %d %.0f", WIDTH, height);
	nli_xml_text_element(&out, "style", style);
	nli_xml_open(&out, "rect");
	nli_xml_set(&out, "width", "100%");
	nli_xml_set(&out, "height", "100%");
	nli_xml_set(&out, "fill", "#fff");
	nli_xml_close(&out);
	for (size_t i = 0; i < picture->count; i++)
		top = write_fabric(&out, &picture->fabrics[i], top);
	nli_xml_close(&out);
	return nli_xml_end(&out, err);
}
