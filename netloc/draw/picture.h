/* SPDX-License-Identifier: BSD-3-Clause */
/* A picture of a snapshot, as a page or as SVG. The caller checks the stream for errors. */
#pragma once

#include <stdio.h>

#include "netloc/draw/overlay.h"
#include "netloc/hwloc/host-xml-set.h"

#define NLI_OVERLAYS_MAX 8
/* The entries that a page's tables may have together. Each is about a byte. */
#define NLI_PAGE_ENTRIES_MAX 25000000

/* One fabric. */
struct nli_fabric_picture {
	struct nli_scene scene;
	struct nli_overlay overlays[NLI_OVERLAYS_MAX]; /* the first is shown at first */
	unsigned overlay_count;
	const uint64_t *port_routes; /* NULL without tables */
	const struct nli_load *loads; /* per port; NULL without a job */
};

struct nli_picture {
	const struct netloc_ctx *ctx;
	const struct nli_host_xml_set *topologies;
	struct nli_fabric_picture *fabrics;
	size_t count;
	enum nli_routing_choice routing;
	bool wants_all; /* SVG folds nothing */
};

int nli_page_write(const struct nli_picture *picture, FILE *stream, struct netloc_error *err);
int nli_svg_write(const struct nli_picture *picture, FILE *stream, struct netloc_error *err);

/* "fat-tree; 10 switches, 8 hosts, 48 cables". Returns 0 or -ENOMEM. */
int nli_picture_caption(const struct netloc_fabric *fabric, struct netloc_error *caption);
