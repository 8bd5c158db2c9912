/* SPDX-License-Identifier: BSD-3-Clause */
/* Our use of libxml2: writing XML, an element to a line, and keeping its errors to ourselves. */
#pragma once

#include <libxml/xmlerror.h>
#include <libxml/xmlwriter.h>

#include "netloc/util/error.h"
#include "netloc/util/text.h"

/* Writing goes on after a failure, which is checked once at the end. */
struct nli_xml_writer {
	xmlTextWriterPtr writer;
	xmlOutputBufferPtr buffer; /* the writer's */
	char pending[512]; /* attributes of the open tag */
	size_t pending_length;
	size_t depth;
	bool has_children; /* the innermost open element does */
	bool is_on_new_line;
	bool failed;
};

/* Begin a document whose bytes go to `write_bytes`, which must not fail. Returns 0 or -ENOMEM. */
int nli_xml_begin(struct nli_xml_writer *out, xmlOutputWriteCallback write_bytes, void *arg);
/* Such a function, for a FILE. The stream remembers a failure, which libxml2 would print. */
int nli_xml_to_stream(void *stream, const char *bytes, int count);
int nli_xml_end(struct nli_xml_writer *out, struct netloc_error *err);

/* Begin the next element's line, and write out all that is before it. */
void nli_xml_flush(struct nli_xml_writer *out);
void nli_xml_open(struct nli_xml_writer *out, const char *name);
void nli_xml_close(struct nli_xml_writer *out);
/* An attribute; one without a value is left out. */
void nli_xml_set(struct nli_xml_writer *out, const char *name, const char *value);
void nli_xml_set_number(struct nli_xml_writer *out, const char *name, uint64_t value);
void nli_xml_setf(struct nli_xml_writer *out, const char *name, const char *format, ...)
	NLI_PRINTF(3, 4);
/* Close an element with this content. */
void nli_xml_close_with_text(struct nli_xml_writer *out, const char *text);
/* A whole element without attributes. */
void nli_xml_text_element(struct nli_xml_writer *out, const char *name, const char *text);

/*
 * To keep libxml2 quiet, and leave the program its generic error handler, this holds what the
 * calling thread had. A parser's own handler does not get every error. And hwloc sets a generic one
 * whenever it first uses XML, which stays set after hwloc has unloaded its code.
 */
struct nli_xml_errors {
	xmlGenericErrorFunc handler;
	void *context;
};

struct nli_xml_errors nli_xml_errors_silence(void);
void nli_xml_errors_restore(struct nli_xml_errors saved_errors);
