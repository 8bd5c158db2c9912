/* SPDX-License-Identifier: BSD-3-Clause */
/* What a picture says about its cables and boxes: each gets a key of a legend, or none. */
#pragma once

#include "netloc/checks/check.h"
#include "netloc/diff/diff.h"
#include "netloc/draw/layout/scene.h"
#include "netloc/jobs/score.h"

enum nli_colour_name {
	NLI_COLOUR_BLUE,
	NLI_COLOUR_ORANGE,
	NLI_COLOUR_GREEN,
	NLI_COLOUR_PURPLE,
	NLI_COLOUR_SKY,
	NLI_COLOUR_RED,
	NLI_COLOUR_HEAT, /* the coolest of several */
	NLI_COLOURS = NLI_COLOUR_HEAT + 4,
};

/* Each has its own dashes or weight too, for those who cannot tell the colours apart. */
struct nli_colour {
	const char *on_light, *on_dark;
	unsigned dash, gap;
	double weight;
};

extern const struct nli_colour nli_colours[NLI_COLOURS];

#define NLI_KEYS_MAX 64

struct nli_key {
	char label[64];
	enum nli_colour_name colour;
};

/* Dashes and gaps of a cable or a box that is missing, whatever its colour. */
#define NLI_MISSING_DASH 2
#define NLI_MISSING_GAP 5
#define NLI_MISSING_WEIGHT 2.5

/* A cable that is gone, or that should be there. */
struct nli_missing_link {
	unsigned key;
	uint32_t boxes[2];
	uint32_t ports[2]; /* NLI_NONE for one that is unknown, or that the fabric lacks */
	char *labels[2];
};

struct nli_index_list {
	uint32_t *items;
	size_t count, capacity;
};

/* A line in the list beside the picture, and what it is about. */
struct nli_annotation {
	unsigned key;
	const char *cause, *advice; /* may be empty */
	char *kind, *message;
	char *id; /* that it keeps from one picture to the next; may be NULL, like the next */
	char *hosts; /* that it affects */
	uint32_t host_count;
	struct nli_index_list ports; /* one of each of its cables */
	struct nli_index_list boxes;
	uint32_t first_link, link_count; /* among the missing ones */
};

/* What a key is drawn on. */
enum nli_mark_shape { NLI_ON_CABLE = 1, NLI_ON_BOX = 2, NLI_ON_MISSING_LINK = 4 };

struct nli_overlay {
	const struct nli_scene *scene;
	const char *name, *title;
	struct netloc_error summary;
	bool is_graded; /* a bundle takes its highest key, instead of parting by key */
	bool is_ranked; /* its list is of the worst cables, from the worst */
	struct nli_key keys[NLI_KEYS_MAX]; /* from 1; a later one matters more */
	unsigned last_key;
	uint8_t *of_ports, *of_boxes;
	NLI_ARRAY(struct nli_annotation) annotations;
	NLI_ARRAY(struct nli_missing_link) missing_links;
	bool failed; /* for lack of memory */
};

/* Returns 0 or -ENOMEM. Release it in either case. */
int nli_overlay_init(struct nli_overlay *overlay, const struct nli_scene *scene);
void nli_overlay_release(struct nli_overlay *overlay);
unsigned nli_overlay_add_key(struct nli_overlay *overlay, enum nli_colour_name colour,
			     const char *format, ...) NLI_PRINTF(3, 4);
/* Each keeps a higher key, and passes over NLI_NONE. */
void nli_overlay_mark_cable(struct nli_overlay *overlay, uint32_t port, unsigned key);
void nli_overlay_mark_box(struct nli_overlay *overlay, uint32_t box, unsigned key);
/* A bit for each shape that has this key. */
unsigned nli_overlay_shapes(const struct nli_overlay *overlay, unsigned key);
/* It copies the texts. NULL after a failure. */
struct nli_annotation *nli_overlay_annotate(struct nli_overlay *overlay, unsigned key,
					    const char *kind, const char *message);
/* Add a port's cable to an annotation, if it is drawn; or a box. Each also marks it. */
bool nli_annotation_add_cable(struct nli_overlay *overlay, struct nli_annotation *annotation,
			      uint32_t port);
void nli_annotation_add_box(struct nli_overlay *overlay, struct nli_annotation *annotation,
			    uint32_t box);
/* "12,852", and "12,852 cables". */
struct nli_label nli_in_groups(uint64_t count);
struct nli_label nli_counted_in_groups(uint64_t count, const char *noun);

/* These fill a fresh overlay. What is of another fabric is passed over. */
void nli_overlay_findings(struct nli_overlay *overlay, const struct nli_check *check,
			  const struct nli_finding *const *findings, size_t count);
void nli_overlay_changes(struct nli_overlay *overlay, const struct nli_changes *changes);
void nli_overlay_rates(struct nli_overlay *overlay);
void nli_overlay_load(struct nli_overlay *overlay, const struct nli_job *job, const char *pattern,
		      const char *phase, const struct nli_score *score,
		      const struct nli_load *loads);
void nli_overlay_errors(struct nli_overlay *overlay);
/* NLI_XMIT_DATA or NLI_XMIT_WAIT. */
void nli_overlay_counter(struct nli_overlay *overlay, enum nli_counter counter);
