/* SPDX-License-Identifier: BSD-3-Clause */
/* What the parts of the SVG writer share. Private to the svg*.c files. */
#pragma once

#include "netloc/draw/overlay.h"
#include "netloc/util/xml-writer.h"

/* Returns false without memory. */
bool nli_svg_cables(struct nli_xml_out *out, const struct nli_overlay *overlay);
/* The attributes of a line in an ink. */
void nli_svg_set_ink(struct nli_xml_out *out, enum nli_ink_name name, double width);
