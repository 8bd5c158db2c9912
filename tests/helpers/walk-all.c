/* SPDX-License-Identifier: BSD-3-Clause */
/* walk-all FILE: each route between two adapter ports, as their GUIDs and each hop's GUID:port. */
#include <stdio.h>

#include "netloc/model/route.h"
#include "netloc/store/fabric-files.h"

static void print_route(const struct netloc_fabric *fabric, uint32_t from, uint32_t to)
{
	struct nli_route route;

	nli_route_walk(fabric, from, to, nli_port(fabric, to)->lid, &route);
	printf("%s %s %s", nli_guid_colons(nli_port(fabric, from)->guid).text,
	       nli_guid_colons(nli_port(fabric, to)->guid).text,
	       nli_route_status_names[route.status]);
	for (unsigned i = 0; i < route.hop_count; i++)
		printf(" %s:%u", nli_guid_colons(nli_node(fabric, route.hops[i].node)->guid).text,
		       route.hops[i].out_port);
	putchar('\n');
}

int main(int argc, char **argv)
{
	struct netloc_fabric *fabric;
	uint32_t count;

	if (argc != 2 || nli_fabric_files_read(argv[1], &fabric, NULL) < 0)
		return 1;
	count = nli_count(fabric, NLI_SECTION_HOST_PORTS);
	for (uint32_t i = 0; i < count; i++)
		for (uint32_t j = 0; j < count; j++)
			if (i != j)
				print_route(fabric, nli_index_at(fabric, NLI_SECTION_HOST_PORTS, i),
					    nli_index_at(fabric, NLI_SECTION_HOST_PORTS, j));
	nli_fabric_close(fabric);
	return 0;
}
