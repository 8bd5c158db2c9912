/* SPDX-License-Identifier: BSD-3-Clause */
/* The two parts of our XML, each with its reader and its writer. Private to the xml-*.c files. */
#pragma once

#include <libxml/xmlwriter.h>

#include "netloc/formats/xml.h"

struct nli_netloc_reading {
	struct nli_builder *builder;
	struct nli_node_fact node;
	uint64_t source, destination;
	unsigned networks;
};

struct nli_ibfabric_reading {
	struct nli_builder *builder;
	struct nli_node_fact node;
	char key[NLI_NAME_MAX + 1];
	uint64_t gap_guid;
	uint32_t gap_port;
	uint8_t port_number;
	unsigned first_lid, lid_count;
	bool has_cables; /* if not, they are in netloc's part alone */
};

extern const struct nli_sax_rule nli_netloc_rules[];
extern const struct nli_sax_rule nli_ibfabric_rules[];

/* Writing goes on after a failure, which is checked once at the end. */
struct nli_xml_out {
	xmlTextWriterPtr writer;
	xmlOutputBufferPtr buffer; /* the writer's */
	const struct netloc_fabric *fabric;
	char pending[512]; /* attributes of the open tag */
	size_t pending_length;
	size_t depth;
	bool has_children; /* the innermost open element does */
	bool is_on_new_line;
	bool failed;
};

void nli_xml_open(struct nli_xml_out *out, const char *name);
void nli_xml_close(struct nli_xml_out *out);
/* An attribute; one without a value is left out. */
void nli_xml_set(struct nli_xml_out *out, const char *name, const char *value);
void nli_xml_set_number(struct nli_xml_out *out, const char *name, uint64_t value);
void nli_xml_setf(struct nli_xml_out *out, const char *name, const char *format, ...)
	NLI_PRINTF(3, 4);
/* Close an element with this content. */
void nli_xml_finish(struct nli_xml_out *out, const char *text);
/* A whole element without attributes. */
void nli_xml_leaf(struct nli_xml_out *out, const char *name, const char *text);

void nli_netloc_write(struct nli_xml_out *out);
/* This leaves <ibfabric> open for the digest. */
void nli_ibfabric_write(struct nli_xml_out *out);
