/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The stored format: netloc's XML 2.0, then an <ibfabric> element that holds everything we know.
 * docs/xml.md describes it, and netloc.xsd is its schema.
 */
#pragma once

#include <stdio.h>

#include "netloc/formats/common/sax.h"
#include "netloc/hwloc/host-xml.h"

#define NLI_XML_VERSION 1

int nli_xml_read(struct nli_input *input, struct nli_builder *builder, struct netloc_error *err);

/* `hwloc_dir` is NULL for a snapshot's own. The caller checks the stream for errors. */
int nli_xml_write(const struct netloc_fabric *fabric, const struct nli_hwloc_dir *hwloc_dir,
		  FILE *stream, struct netloc_error *err);
