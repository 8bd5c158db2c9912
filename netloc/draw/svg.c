/* SPDX-License-Identifier: BSD-3-Clause */
/* SVG: each fabric below the last, with its first overlay. What cannot be read open is folded. */
#include "netloc/draw/svg.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/draw/picture.h"
#include "netloc/util/paths.h"

#define WIDTH 1340
#define HEADING 52
#define LINE 20
#define LINE_LETTERS 170
#define MARGIN 16
#define SAMPLE_WIDTH 32
#define ANNOTATIONS_SHOWN 10

static const char style[] =
	"text{font-family:'DejaVu Sans Mono',Menlo,Consolas,monospace;fill:#1c2733}"
	"path{fill:none}.cable{stroke:#8795a5;stroke-opacity:.6}circle{fill:#1c2733}.number{fill:#fff}"
	".name{text-anchor:middle}.faint{fill:#566473}.gone{font-style:italic}.band{fill:#f1f4f7}"
	".frame{fill:none;stroke:#b3bfcb}.stack,.hosts,.tiles{fill:#fff;stroke:#c3cdd7}"
	".chassis{fill:#e8edf3;stroke:#5b6b7c}.switch{fill:#d5e4f5}.host,.router{fill:#e9eee2}";

/* One fabric's part of the picture. */
struct section {
	struct nli_svg_scene svg;
	struct nli_folded folded;
	bool *is_chosen;
};

static double scale_of(const struct nli_scene *scene)
{
	return fmin(WIDTH / scene->bounds.width, 1);
}

static bool is_legible(const struct nli_scene *scene)
{
	for (const struct nli_box *box = scene->boxes; box < scene->boxes + scene->count; box++)
		if (box->kind <= NLI_BOX_ROUTER &&
		    NLI_FONT_SIZE * box->rect.height * scale_of(scene) < NLI_LEGIBLE_SIZE)
			return false;
	return true;
}

/* How much of an annotation stands alone. */
enum detail { FIRST_BOX, ONLY_CABLE, ALL_BOXES, ALL_CABLES, DETAILS };

static void choose(const struct nli_overlay *overlay, const struct nli_annotation *annotation,
		   enum detail detail, bool *is_chosen)
{
	const struct nli_scene *scene = overlay->scene;
	bool has_one_cable = annotation->ports.count + annotation->link_count == 1;

	NLI_EACH(box, &annotation->boxes)
		is_chosen[*box] |= detail >= ALL_BOXES || box == annotation->boxes.items;
	if (detail != (has_one_cable ? ONLY_CABLE : ALL_CABLES))
		return;
	NLI_EACH(port, &annotation->ports) {
		is_chosen[nli_port_box(scene, *port)] = true;
		is_chosen[nli_port_box(scene, nli_port(scene->fabric, *port)->peer)] = true;
	}
	for (uint32_t i = 0; i < 2 * annotation->link_count; i++)
		is_chosen[overlay->missing_links.items[annotation->first_link + i / 2]
				  .boxes[i % 2]] = true;
}

/* Returns whether that still fits, or -ENOMEM. `tried` is only room. */
static int try_choosing(struct section *section, size_t nth, enum detail detail, bool *tried)
{
	const struct nli_overlay *overlay = section->svg.overlay;
	size_t size = overlay->scene->count * sizeof(bool);
	int rc;

	memcpy(tried, section->is_chosen, size);
	choose(overlay, &overlay->annotations.items[nth], detail, tried);
	rc = nli_scene_fold(overlay->scene, tried, &section->folded);
	if (rc > 0)
		memcpy(section->is_chosen, tried, size);
	return rc;
}

/* Each gets a little before any gets more, and the worst come first. */
static int fold(struct section *section)
{
	const struct nli_overlay *overlay = section->svg.overlay;
	bool *tried = NLI_NEW(bool, overlay->scene->count);
	int rc;

	section->is_chosen = NLI_NEW(bool, overlay->scene->count);
	rc = tried && section->is_chosen ? 0 : -ENOMEM;
	for (enum detail detail = 0; detail < DETAILS; detail++)
		for (size_t i = 0; i < section->svg.numbered && rc >= 0; i++)
			rc = try_choosing(section, i, detail, tried);
	if (rc >= 0)
		rc = nli_scene_fold(overlay->scene, section->is_chosen, &section->folded);
	section->svg.scene = &section->folded.scene;
	section->svg.drawn_at = section->folded.drawn_at;
	section->svg.is_chosen = section->is_chosen;
	free(tried);
	return NLI_MIN(rc, 0);
}

static int prepare(struct section *section, const struct nli_overlay *overlay, bool wants_all)
{
	section->svg = (struct nli_svg_scene){
		.overlay = overlay,
		.scene = overlay->scene,
		.numbered = NLI_MIN(overlay->annotations.count, ANNOTATIONS_SHOWN),
	};
	if (!wants_all && !is_legible(overlay->scene) && fold(section) < 0)
		return -ENOMEM;
	section->svg.scale = scale_of(section->svg.scene);
	return 0;
}

/* A line below the picture. Without `out`, it only counts, as do those that follow. */
static void write_line(struct nli_xml_writer *out, double x, double *y, const char *text)
{
	size_t length = strnlen(text, LINE_LETTERS);

	*y += LINE;
	while (length && text[length] && text[length] != ' ')
		length--;
	if (out)
		nli_svg_write_text(
			out, x, *y, 12, "",
			nli_path("%.*s%s", (int)length, text, text[length] ? " …" : "").text);
}

static void write_sample(struct nli_xml_writer *out, double x, double y,
			 enum nli_colour_name colour, enum nli_mark_shape shape)
{
	nli_xml_open(out, "path");
	if (shape == NLI_ON_BOX) {
		nli_xml_setf(out, "d", "M%.0f %.0fh%dv12h-%dz", x, y - 10, SAMPLE_WIDTH,
			     SAMPLE_WIDTH);
		nli_svg_set_mark(out, colour, 2);
	} else {
		nli_xml_setf(out, "d", "M%.0f %.0fh%d", x, y - 4, SAMPLE_WIDTH);
		nli_svg_set_line(out, colour, 1.4, 1, shape == NLI_ON_MISSING_LINK);
	}
	nli_xml_close(out);
}

static void write_key(struct nli_xml_writer *out, double *y, const struct nli_key *key,
		      unsigned shapes)
{
	double x = MARGIN;

	for (; shapes; shapes &= shapes - 1) {
		if (out)
			write_sample(out, x, *y + LINE, key->colour, shapes & -shapes);
		x += SAMPLE_WIDTH + 10;
	}
	if (x > MARGIN)
		write_line(out, x, y, key->label);
}

static double write_legend(struct nli_xml_writer *out, const struct nli_svg_scene *svg, double y)
{
	const struct nli_overlay *overlay = svg->overlay;
	const struct nli_annotation *items = overlay->annotations.items;

	write_line(out, MARGIN, &y, nli_path("%s. %s", overlay->title, overlay->summary.text).text);
	for (size_t i = 0; i < svg->numbered; i++) {
		write_line(out, MARGIN + 24, &y,
			   nli_path("%s: %s", items[i].kind, items[i].message).text);
		if (out)
			nli_svg_write_number(out, MARGIN + 8, y - 4, 1, i + 1);
	}
	if (overlay->annotations.count > svg->numbered)
		write_line(
			out, MARGIN, &y,
			nli_path("and %zu more", overlay->annotations.count - svg->numbered).text);
	for (unsigned key = overlay->last_key; key; key--)
		write_key(out, &y, &overlay->keys[key], nli_overlay_shapes(overlay, key));
	if (overlay->scene->whole || overlay->missing_links.count)
		write_line(
			out, MARGIN, &y,
			"A dotted line is a cable that is not there, and a dashed box a switch or a host that is not.");
	return y + MARGIN;
}

/* Returns where the next begins. */
static double write_section(struct nli_xml_writer *out, struct nli_svg_scene svg, double top)
{
	const struct nli_rect *bounds = &svg.scene->bounds;
	struct netloc_error caption;

	if (out) {
		out->failed |= nli_picture_caption(svg.scene->fabric, &caption) < 0;
		nli_svg_write_text(out, MARGIN, top + 26, 16, "",
				   nli_fabric_name(svg.scene->fabric));
		nli_svg_write_text(out, MARGIN, top + 44, 12, "faint", caption.text);
		nli_xml_open(out, "g");
		nli_xml_setf(out, "transform", "translate(%.1f %.1f) scale(%.5g)",
			     WIDTH / 2.0 - svg.scale * (bounds->x + bounds->width / 2),
			     top + HEADING - svg.scale * bounds->y, svg.scale);
		svg.out = out;
		nli_svg_write_scene(&svg);
		nli_xml_close(out);
	}
	return write_legend(out, &svg, top + HEADING + svg.scale * bounds->height);
}

static int write_document(const struct section *sections, size_t count, FILE *stream,
			  struct netloc_error *err)
{
	struct nli_xml_writer out = { 0 };
	double height = 0, top = 0;

	if (nli_xml_begin(&out, nli_xml_to_stream, stream) < 0)
		return nli_fail_memory(err);
	for (size_t i = 0; i < count; i++)
		height = write_section(NULL, sections[i].svg, height);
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
	for (size_t i = 0; i < count; i++)
		top = write_section(&out, sections[i].svg, top);
	nli_xml_close(&out);
	return nli_xml_end(&out, err);
}

int nli_svg_write(const struct nli_picture *picture, FILE *stream, struct netloc_error *err)
{
	struct section *sections = NLI_NEW(struct section, picture->count);
	int rc = sections ? 0 : -ENOMEM;

	for (size_t i = 0; !rc && i < picture->count; i++)
		rc = prepare(&sections[i], picture->fabrics[i].overlays, picture->wants_all);
	rc = rc < 0 ? nli_fail_memory(err) : write_document(sections, picture->count, stream, err);
	for (size_t i = 0; sections && i < picture->count; i++) {
		nli_folded_release(&sections[i].folded);
		free(sections[i].is_chosen);
	}
	free(sections);
	return rc;
}
