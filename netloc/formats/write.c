/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/write.h"

#define READ(probe, read)
#define LINES(format)
#define WRITE(function, what, text) .write = (function), .holds = (what), .help = (text),

static const struct nli_exporter formats[] = {
#include "netloc/formats/table.h"
};

const struct nli_exporter *nli_exporter_next(const struct nli_exporter *previous)
{
	for (size_t i = previous ? (size_t)(previous - formats) + 1 : 0; i < NLI_COUNT(formats);
	     i++)
		if (formats[i].write)
			return &formats[i];
	return NULL;
}
