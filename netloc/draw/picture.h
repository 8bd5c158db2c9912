/* SPDX-License-Identifier: BSD-3-Clause */
/* A picture of a snapshot, as a page or as SVG. The caller checks the stream for errors. */
#pragma once

#include <jansson.h>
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
	struct nli_fabric_picture *sheets;
	size_t count;
};

int nli_page_write(const struct nli_picture *picture, FILE *stream, struct netloc_error *err);
int nli_svg_write(const struct nli_picture *picture, FILE *stream, struct netloc_error *err);

/* "fat-tree; 10 switches, 8 hosts, 48 cables". Returns false without memory. */
bool nli_fabric_picture_caption(const struct nli_fabric_picture *sheet,
				struct netloc_error *caption);

/* Parts of a page's data, which utils/viewer/types.js describes. Each is NULL without memory. */
json_t *nli_page_fabric(const struct netloc_fabric *fabric, const struct nli_fabric_picture *sheet,
			bool has_tables);
json_t *nli_page_host_topologies(const struct nli_picture *picture,
				 const struct netloc_fabric *fabric);

/* An index as the page has it: -1 for none. */
static inline int nli_page_index(uint32_t index)
{
	return index == NLI_NONE ? -1 : (int)index;
}
