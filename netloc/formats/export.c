/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/export.h"

#include "netloc/formats/xml.h"

const struct nli_exporter nli_exporters[] = {
	{ "xml", "netloc XML, the stored format", nli_xml_write, NULL },
	{ 0 },
};
