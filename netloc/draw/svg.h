/* SPDX-License-Identifier: BSD-3-Clause */
/* What the parts of the SVG writer share. Private to the svg*.c files. */
#pragma once

#include "netloc/draw/overlay.h"
#include "netloc/util/xml-writer.h"

/* Returns false without memory. */
bool nli_svg_cables(struct nli_xml_writer *out, const struct nli_overlay *overlay);
/* The attributes of a line in an ink. */
void nli_svg_set_colour(struct nli_xml_writer *out, enum nli_colour_name name, double width);
