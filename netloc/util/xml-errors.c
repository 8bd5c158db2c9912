/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/util/xml-errors.h"

#include <libxml/parser.h>

static void ignore(void *context, const char *format, ...)
{
	(void)context, (void)format;
}

struct nli_xml_errors nli_xml_errors_silence(void)
{
	struct nli_xml_errors saved_errors;

	/* Before any thread's variables are touched. */
	xmlInitParser();
	saved_errors = (struct nli_xml_errors){ xmlGenericError, xmlGenericErrorContext };
	xmlSetGenericErrorFunc(NULL, ignore);
	return saved_errors;
}

void nli_xml_errors_restore(struct nli_xml_errors saved_errors)
{
	xmlSetGenericErrorFunc(saved_errors.context, saved_errors.handler);
}
