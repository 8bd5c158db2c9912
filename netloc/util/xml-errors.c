/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/util/xml-errors.h"

#include <libxml/parser.h>

static void ignore(void *context, const char *format, ...)
{
	(void)context, (void)format;
}

struct nli_hush nli_hush_begin(void)
{
	struct nli_hush hush;

	/* Before any thread's variables are touched. */
	xmlInitParser();
	hush = (struct nli_hush){ xmlGenericError, xmlGenericErrorContext };
	xmlSetGenericErrorFunc(NULL, ignore);
	return hush;
}

void nli_hush_end(struct nli_hush hush)
{
	xmlSetGenericErrorFunc(hush.context, hush.handler);
}
