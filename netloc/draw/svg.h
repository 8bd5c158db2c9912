/* SPDX-License-Identifier: BSD-3-Clause */
/* One scene as SVG. Private to this folder. */
#pragma once

#include "netloc/draw/overlay.h"
#include "netloc/util/xml.h"

/* In pixels of the whole picture. */
#define NLI_LEGIBLE_SIZE 9

struct nli_svg_scene {
	struct nli_xml_writer *out;
	const struct nli_overlay *overlay;
	const struct nli_scene *scene; /* the overlay's, or that folded */
	const uint32_t *drawn_at; /* NULL if every box is open */
	const bool *is_chosen; /* per box of the overlay's scene; NULL likewise */
	double scale;
	size_t numbered; /* so many annotations are listed below it */
};

void nli_svg_write_scene(const struct nli_svg_scene *svg);

void nli_svg_write_text(struct nli_xml_writer *out, double x, double y, double size,
			const char *class, const char *text);
/* Set a line's attributes, or a box's. */
void nli_svg_set_line(struct nli_xml_writer *out, enum nli_colour_name name, double width,
		      double scale, bool is_missing);
void nli_svg_set_mark(struct nli_xml_writer *out, enum nli_colour_name name, double width);
/* An annotation's number in a disc. */
void nli_svg_write_number(struct nli_xml_writer *out, double x, double y, double scale,
			  size_t number);
