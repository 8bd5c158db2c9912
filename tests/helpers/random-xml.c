/* SPDX-License-Identifier: BSD-3-Clause */
/* random-xml SEED: write a random fabric as XML. */
#include <stdlib.h>

#include "netloc/formats/xml/xml.h"
#include "tests/unit/random-fabric.h"

int main(int argc, char **argv)
{
	struct netloc_fabric *fabric =
		argc == 2 ? random_fabric((unsigned)strtoul(argv[1], NULL, 10)) : NULL;
	bool written = fabric && !nli_xml_write(fabric, NULL, stdout, NULL);

	nli_fabric_close(fabric);
	return !written;
}
