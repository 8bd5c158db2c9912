/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/draw/overlay.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Hues after Okabe and Ito's set for colour-blind readers, and a ramp that grows in contrast. */
const struct nli_colour nli_colours[NLI_COLOURS] = {
	[NLI_COLOUR_BLUE] = { "#0072b2", "#5aa9e6", 0, 0, 1 },
	[NLI_COLOUR_ORANGE] = { "#d98a00", "#f5b83d", 8, 3, 2.2 },
	[NLI_COLOUR_GREEN] = { "#009e73", "#2fc79c", 14, 3, 1.8 },
	[NLI_COLOUR_PURPLE] = { "#b0558c", "#e29ac4", 4, 4, 1.8 },
	[NLI_COLOUR_SKY] = { "#3d9fd6", "#8fd0f5", 2, 3, 1.8 },
	[NLI_COLOUR_RED] = { "#c73e00", "#ff7043", 0, 0, 3 },
	[NLI_COLOUR_HEAT] = { "#8fc1e3", "#3c6c96", 0, 0, 1 },
	[NLI_COLOUR_HEAT + 1] = { "#2f7fbf", "#5aa9e6", 0, 0, 1.4 },
	[NLI_COLOUR_HEAT + 2] = { "#d98a00", "#f58b3d", 0, 0, 1.9 },
	[NLI_COLOUR_HEAT + 3] = { "#8f1d00", "#fff176", 0, 0, 2.6 },
};

int nli_overlay_init(struct nli_overlay *overlay, const struct nli_scene *scene)
{
	*overlay = (struct nli_overlay){
		.scene = scene,
		.of_ports = NLI_NEW(uint8_t, nli_port_count(scene->fabric)),
		.of_boxes = NLI_NEW(uint8_t, scene->count),
	};
	return overlay->of_ports && overlay->of_boxes ? 0 : -ENOMEM;
}

void nli_overlay_release(struct nli_overlay *overlay)
{
	NLI_EACH(annotation, &overlay->annotations)
		free(annotation->hosts);
	free(overlay->annotations.items);
	free(overlay->removed_links.items);
	free(overlay->of_ports);
	free(overlay->of_boxes);
}

unsigned nli_overlay_add_key(struct nli_overlay *overlay, enum nli_colour_name colour,
			     const char *format, ...)
{
	unsigned key = NLI_MIN(overlay->last_key + 1, NLI_KEYS_MAX - 1);
	va_list args;

	overlay->last_key = key;
	overlay->keys[key].colour = colour;
	va_start(args, format);
	vsnprintf(overlay->keys[key].label, sizeof(overlay->keys->label), format, args);
	va_end(args);
	return key;
}

void nli_overlay_mark_cable(struct nli_overlay *overlay, uint32_t port, unsigned key)
{
	uint32_t peer = nli_port(overlay->scene->fabric, port)->peer;

	if (peer != NLI_NONE && key > overlay->of_ports[port])
		overlay->of_ports[port] = overlay->of_ports[peer] = (uint8_t)key;
}

void nli_overlay_mark_box(struct nli_overlay *overlay, uint32_t box, unsigned key)
{
	if (box != NLI_NONE && key > overlay->of_boxes[box])
		overlay->of_boxes[box] = (uint8_t)key;
}

bool nli_overlay_uses(const struct nli_overlay *overlay, unsigned key)
{
	NLI_EACH(annotation, &overlay->annotations)
		if (annotation->key == key)
			return true;
	return memchr(overlay->of_boxes, (int)key, overlay->scene->count) ||
	       memchr(overlay->of_ports, (int)key, nli_port_count(overlay->scene->fabric));
}
