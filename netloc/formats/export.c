/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/export.h"

#include "netloc/formats/ibnetdiscover.h"
#include "netloc/formats/json.h"
#include "netloc/formats/xml.h"

const struct nli_exporter nli_exporters[] = {
	{ "xml", "netloc XML, the stored format", nli_xml_write, NULL },
	{ "json", "the whole model, of every fabric", NULL, nli_json_write_model },
	{ "ibnetdiscover", "a topology file, which ibsim can replay", nli_ibnetdiscover_write,
	  NULL },
	{ 0 },
};
