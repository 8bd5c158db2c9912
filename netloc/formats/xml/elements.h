/* SPDX-License-Identifier: BSD-3-Clause */
/* The two parts of our XML, each with its reader and its writer. Private to this folder. */
#pragma once

#include "netloc/formats/xml/xml.h"
#include "netloc/util/xml.h"

struct nli_network_reader {
	struct nli_builder *builder;
	struct nli_node_fact node;
	uint64_t source, destination;
	unsigned networks;
};

struct nli_ibfabric_reader {
	struct nli_builder *builder;
	struct nli_node_fact node;
	char key[NLI_NAME_MAX + 1];
	uint64_t gap_guid;
	uint32_t gap_port;
	struct nli_port_fact port;
	const struct nli_attribute_def *text_def; /* of the present <text>; or NULL */
	unsigned first_lid, lid_count;
	bool has_cables; /* if not, they are in netloc's part alone */
};

/* By enum nli_kind. */
extern const char *const nli_xml_kinds[];
extern const struct nli_sax_rule nli_network_rules[];
extern const struct nli_sax_rule nli_ibfabric_rules[];

/* `hwloc_dir` is NULL for a snapshot's own. */
void nli_network_write(struct nli_xml_writer *out, const struct netloc_fabric *fabric,
		       const struct nli_hwloc_dir *hwloc_dir);
/* This leaves <ibfabric> open for the digest. */
void nli_ibfabric_write(struct nli_xml_writer *out, const struct netloc_fabric *fabric);
