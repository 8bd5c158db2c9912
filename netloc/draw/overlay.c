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
	NLI_EACH(annotation, &overlay->annotations) {
		free(annotation->kind);
		free(annotation->message);
		free(annotation->id);
		free(annotation->hosts);
		free(annotation->ports.items);
		free(annotation->boxes.items);
	}
	NLI_EACH(link, &overlay->missing_links) {
		free(link->labels[0]);
		free(link->labels[1]);
	}
	free(overlay->annotations.items);
	free(overlay->missing_links.items);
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

unsigned nli_overlay_shapes(const struct nli_overlay *overlay, unsigned key)
{
	unsigned shapes = 0;

	NLI_EACH(link, &overlay->missing_links)
		shapes |= link->key == key ? NLI_ON_MISSING_LINK : 0;
	if (memchr(overlay->of_boxes, (int)key, overlay->scene->count))
		shapes |= NLI_ON_BOX;
	NLI_EACH_FABRIC_PORT(overlay->scene->fabric, port)
		if (overlay->of_ports[port] == key && nli_cable_is_drawn(overlay->scene, port))
			return shapes | NLI_ON_CABLE;
	return shapes;
}

struct nli_annotation *nli_overlay_annotate(struct nli_overlay *overlay, unsigned key,
					    const char *kind, const char *message)
{
	struct nli_annotation *annotation = NLI_APPEND(&overlay->annotations);

	if (annotation)
		*annotation = (struct nli_annotation){
			key,
			"",
			"",
			strdup(kind),
			strdup(message),
			.first_link = (uint32_t)overlay->missing_links.count
		};
	overlay->failed |= !annotation || !annotation->kind || !annotation->message;
	return overlay->failed ? NULL : annotation;
}

bool nli_annotation_add_cable(struct nli_overlay *overlay, struct nli_annotation *annotation,
			      uint32_t port)
{
	const struct nli_scene *scene = overlay->scene;

	if (nli_port_box(scene, port) == NLI_NONE ||
	    nli_port_box(scene, nli_port(scene->fabric, port)->peer) == NLI_NONE)
		return false;
	nli_overlay_mark_cable(overlay, port, annotation->key);
	overlay->failed |= NLI_PUSH(&annotation->ports, port) < 0;
	return true;
}

/* The callers' repeats come close together. */
void nli_annotation_add_box(struct nli_overlay *overlay, struct nli_annotation *annotation,
			    uint32_t box)
{
	const struct nli_index_list *boxes = &annotation->boxes;

	if (box == NLI_NONE || (boxes->count && boxes->items[boxes->count - 1] == box))
		return;
	nli_overlay_mark_box(overlay, box, annotation->key);
	overlay->failed |= NLI_PUSH(&annotation->boxes, box) < 0;
}

struct nli_label nli_in_groups(uint64_t count)
{
	struct nli_label text = nli_label("%s", nli_decimal(count).text);

	for (int digits = (int)strlen(text.text) - 3; digits > 0; digits -= 3)
		text = nli_label("%.*s,%.30s", digits, text.text, text.text + digits);
	return text;
}

struct nli_label nli_counted_in_groups(uint64_t count, const char *noun)
{
	return nli_label("%.30s%.200s", nli_in_groups(count).text,
			 strchr(nli_counted(count, noun).text, ' '));
}
