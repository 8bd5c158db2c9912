/* SPDX-License-Identifier: BSD-3-Clause */
/* SVG: each fabric below the last, with every box open and its first overlay. */
#include "netloc/draw/svg.h"

#include <math.h>
#include <string.h>

#include "netloc/draw/picture.h"
#include "netloc/util/paths.h"

#define WIDTH 1340
#define HEADING 52
#define LINE 20
#define LINE_LETTERS 170
#define MARGIN 16
#define REMARKS_SHOWN 10

static const char style[] =
	"text{font-family:'DejaVu Sans Mono',Menlo,Consolas,monospace;fill:#1c2733}"
	"path{fill:none}.cable{stroke:#8795a5;stroke-opacity:.6}.ghost{stroke-dasharray:3 5}"
	".name{text-anchor:middle}.faint{fill:#566473}.band{fill:#f1f4f7}"
	".frame{fill:none;stroke:#b3bfcb}.stack,.hosts,.shelf{fill:#fff;stroke:#c3cdd7}"
	".chassis{fill:#e8edf3;stroke:#5b6b7c}.switch{fill:#d5e4f5}.host,.router{fill:#e9eee2}";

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

static void write_holder(struct nli_xml_writer *out, const struct nli_scene *scene,
			 const struct nli_box *box)
{
	double middle = box->rect.y + box->rect.height / 2;

	open_rect(out, box);
	nli_xml_close(out);
	if (box->kind == NLI_BOX_FRAME)
		write_title(out, box, scene->pitch ? 24 : 11);
	if (box->kind == NLI_BOX_CHASSIS)
		write_title(out, box, 0.6 * (scene->boxes[box->first_child].rect.y - box->rect.y));
	if (box->kind != NLI_BOX_BAND)
		return;
	write_text(out, box->rect.x + 8, middle - 2, 14, "", box->label);
	write_text(out, box->rect.x + 8, middle + 13, 10, "faint",
		   nli_counted(box->switches ? box->switches : box->hosts,
			       box->switches ? "switch" : "host")
			   .text);
}

static void write_member(struct nli_xml_writer *out, const struct nli_overlay *overlay,
			 uint32_t index)
{
	const struct nli_box *box = &overlay->scene->boxes[index];
	double size = NLI_FONT_SIZE * box->rect.height;
	unsigned key = overlay->of_boxes[index];

	open_rect(out, box);
	nli_xml_set(out, "stroke", "#6b7d90");
	if (key) {
		const char *colour = nli_colours[overlay->keys[key].ink].on_light;

		nli_xml_set(out, "style", "fill:#fff");
		nli_xml_close(out);
		open_rect(out, box);
		nli_xml_setf(out, "style", "stroke:%s;stroke-width:%.2g;fill:%s;fill-opacity:.3",
			     colour, size / 5, colour);
	}
	nli_xml_text_element(out, "title", nli_box_name(overlay->scene, box));
	nli_xml_close(out);
	write_text(out, box->rect.x + box->rect.width / 2,
		   box->rect.y + box->rect.height / 2 + 0.35 * size, size, "name", box->label);
}

/* NOLINTNEXTLINE(misc-no-recursion): boxes nest four deep at most. */
static void write_holders(struct nli_xml_writer *out, const struct nli_scene *scene, uint32_t box)
{
	if (!nli_box_holds_others(&scene->boxes[box]))
		return;
	write_holder(out, scene, &scene->boxes[box]);
	NLI_EACH_CHILD(scene, box, child)
		write_holders(out, scene, child);
}

static void write_scene(struct nli_xml_writer *out, const struct nli_overlay *overlay)
{
	const struct nli_scene *scene = overlay->scene;

	for (enum nli_box_kind kind = NLI_BOX_BAND; kind >= NLI_BOX_FRAME; kind--)
		for (uint32_t box = 0; box < scene->count; box++)
			if (scene->boxes[box].kind == kind)
				write_holder(out, scene, &scene->boxes[box]);
	if (scene->pitch)
		out->failed |= !nli_svg_cables(out, overlay);
	for (uint32_t box = 0; box < scene->count; box++)
		if (scene->boxes[box].parent == NLI_NONE)
			write_holders(out, scene, box);
	if (!scene->pitch)
		out->failed |= !nli_svg_cables(out, overlay);
	for (uint32_t box = 0; box < scene->count; box++)
		if (scene->boxes[box].kind <= NLI_BOX_ROUTER)
			write_member(out, overlay, box);
}

/* A line below the picture, after a sample of its key's ink. Without `out`, it only counts. */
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
		nli_svg_set_colour(out, key->ink, 1.4);
		nli_xml_close(out);
	}
	write_text(out, MARGIN + (key ? 42 : 0), *y, 12, "",
		   nli_path("%.*s%s", (int)length, text, text[length] ? " …" : "").text);
}

static double write_legend(struct nli_xml_writer *out, const struct nli_overlay *overlay, double y)
{
	write_line(out, &y, NULL, nli_path("%s. %s", overlay->title, overlay->summary.text).text);
	for (unsigned key = overlay->last_key; key; key--)
		if (nli_overlay_uses(overlay, key))
			write_line(out, &y, &overlay->keys[key], overlay->keys[key].label);
	for (size_t i = 0; i < NLI_MIN(overlay->remarks.count, REMARKS_SHOWN); i++)
		write_line(out, &y, NULL,
			   nli_path("%s: %s", overlay->remarks.items[i].kind,
				    overlay->remarks.items[i].message)
				   .text);
	if (overlay->remarks.count > REMARKS_SHOWN)
		write_line(out, &y, NULL,
			   nli_path("and %zu more", overlay->remarks.count - REMARKS_SHOWN).text);
	return y + MARGIN;
}

/* Returns where the next begins. Without `out`, it only measures. */
static double write_sheet(struct nli_xml_writer *out, const struct nli_fabric_picture *sheet,
			  double top)
{
	const struct nli_rect *bounds = &sheet->scene.bounds;
	double scale = fmin(WIDTH / bounds->width, 1);
	struct netloc_error caption;

	if (out) {
		out->failed |= !nli_fabric_picture_caption(sheet, &caption);
		write_text(out, MARGIN, top + 26, 16, "", nli_fabric_name(sheet->scene.fabric));
		write_text(out, MARGIN, top + 44, 12, "faint", caption.text);
		nli_xml_open(out, "g");
		nli_xml_setf(out, "transform", "translate(%.1f %.1f) scale(%.5g)",
			     WIDTH / 2.0 - scale * (bounds->x + bounds->width / 2),
			     top + HEADING - scale * bounds->y, scale);
		write_scene(out, &sheet->overlays[0]);
		nli_xml_close(out);
	}
	return write_legend(out, &sheet->overlays[0], top + HEADING + scale * bounds->height);
}

int nli_svg_write(const struct nli_picture *picture, FILE *stream, struct netloc_error *err)
{
	struct nli_xml_writer out = { 0 };
	double height = 0, top = 0;

	if (nli_xml_begin(&out, nli_xml_to_stream, stream) < 0)
		return nli_fail_memory(err);
	for (size_t i = 0; i < picture->count; i++)
		height = write_sheet(NULL, &picture->sheets[i], height);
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
		top = write_sheet(&out, &picture->sheets[i], top);
	nli_xml_close(&out);
	return nli_xml_end(&out, err);
}
