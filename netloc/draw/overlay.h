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

/* A line in the list beside the picture, and the spot that it is about. */
struct nli_annotation {
	unsigned key;
	const char *kind, *message, *advice;
	char *hosts; /* that it affects; may be NULL */
	uint32_t host_count;
	uint32_t port; /* of its cable, or NLI_NONE */
	uint32_t box; /* or NLI_NONE */
};

/* A cable that is gone. */
struct nli_removed_link {
	unsigned key;
	uint32_t boxes[2];
};

struct nli_overlay {
	const struct nli_scene *scene;
	const char *name, *title;
	struct netloc_error summary;
	bool is_graded; /* a bundle takes its highest key, instead of parting by key */
	struct nli_key keys[NLI_KEYS_MAX]; /* from 1; a later one matters more */
	unsigned last_key;
	uint8_t *of_ports, *of_boxes;
	NLI_ARRAY(struct nli_annotation) annotations;
	NLI_ARRAY(struct nli_removed_link) removed_links;
};

/* Returns 0 or -ENOMEM, like all that follow. Release it in either case. */
int nli_overlay_init(struct nli_overlay *overlay, const struct nli_scene *scene);
void nli_overlay_release(struct nli_overlay *overlay);
unsigned nli_overlay_add_key(struct nli_overlay *overlay, enum nli_colour_name colour,
			     const char *format, ...) NLI_PRINTF(3, 4);
/* Each keeps a higher key, and passes over NLI_NONE. */
void nli_overlay_mark_cable(struct nli_overlay *overlay, uint32_t port, unsigned key);
void nli_overlay_mark_box(struct nli_overlay *overlay, uint32_t box, unsigned key);
/* Does any cable, box or annotation have this key? */
bool nli_overlay_uses(const struct nli_overlay *overlay, unsigned key);

/* These fill a fresh overlay, and borrow their texts. What is of another fabric is passed over. */
int nli_overlay_findings(struct nli_overlay *overlay, const struct nli_check *check,
			 const struct nli_finding *const *findings, size_t count);
int nli_overlay_changes(struct nli_overlay *overlay, const struct nli_changes *changes);
void nli_overlay_rates(struct nli_overlay *overlay);
void nli_overlay_load(struct nli_overlay *overlay, const struct nli_job *job, const char *pattern,
		      const char *phase, const struct nli_score *score,
		      const struct nli_load *loads);
void nli_overlay_errors(struct nli_overlay *overlay);
/* NLI_XMIT_DATA or NLI_XMIT_WAIT. */
void nli_overlay_counter(struct nli_overlay *overlay, enum nli_counter counter);
