/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Keeping libxml2 quiet, and leaving the program its generic error handler. A parser's own handler
 * does not get every error. And hwloc sets a generic one whenever it first uses XML, which stays
 * set after hwloc has unloaded its code.
 */
#pragma once

#include <libxml/xmlerror.h>

/* What the calling thread had. */
struct nli_xml_errors {
	xmlGenericErrorFunc handler;
	void *context;
};

struct nli_xml_errors nli_xml_errors_silence(void);
void nli_xml_errors_restore(struct nli_xml_errors saved_errors);
