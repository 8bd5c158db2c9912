/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Planes. An XDR switch has a chip for each plane, and its cables a link for each. To a person, and
 * in our image, the chips are one switch and the links one cable. That image holds a second one, of
 * the fabric as its source gave it, chip by chip: the one that is stored.
 */
#pragma once

#include "netloc/model/fabric.h"

/* A Q3400's ports from this one on are for management, and have no planes. */
#define NLI_FIRST_FNM_PORT 145

static inline bool nli_has_planes(const struct netloc_fabric *fabric)
{
	return nli_count(fabric, NLI_SECTION_BY_CHIP);
}

/* The fabric chip by chip, on loan; the same fabric if it has no planes. */
static inline struct netloc_fabric nli_by_chip(const struct netloc_fabric *fabric)
{
	const struct nli_image *inner = nli_items(fabric, NLI_SECTION_BY_CHIP);

	if (!nli_has_planes(fabric) ||
	    nli_image_check(inner, nli_count(fabric, NLI_SECTION_BY_CHIP), NULL) < 0)
		return (struct netloc_fabric){ .image = fabric->image };
	return (struct netloc_fabric){ .image = inner };
}

/* What a port of nli_by_chip() is part of. NLI_NONE for one of the management ring. */
static inline uint32_t nli_merged_port(const struct netloc_fabric *fabric, uint32_t chip_port)
{
	if (!nli_has_planes(fabric))
		return chip_port;
	return nli_index_at(fabric, NLI_SECTION_MERGED_PORTS, chip_port);
}

/* How many planes a port's cable lacks. */
static inline unsigned nli_planes_missing(const struct nli_port *port)
{
	unsigned up = (unsigned)__builtin_popcount(port->planes_up);

	return port->planes > up ? port->planes - up : 0;
}

/* The lanes that it would have with them all. */
static inline unsigned nli_full_lanes(const struct nli_port *port)
{
	if (!port->planes_up || !nli_planes_missing(port))
		return port->lanes;
	return port->lanes / (port->planes - nli_planes_missing(port)) * port->planes;
}
