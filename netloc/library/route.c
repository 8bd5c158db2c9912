/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/model/route.h"

#include <stdlib.h>

#include "netloc/library/handles.h"

struct netloc_route {
	struct nli_route walked;
};

struct netloc_route *netloc_route_new(void)
{
	return calloc(1, sizeof(struct netloc_route));
}

void netloc_route_free(struct netloc_route *route)
{
	free(route);
}

enum netloc_route_status netloc_route_walk(struct netloc_route *route,
					   const struct netloc_fabric *fabric,
					   const struct netloc_port *from,
					   const struct netloc_port *to, unsigned lid)
{
	uint32_t source = nli_port_index(fabric, from), target = nli_port_index(fabric, to);

	if (source == NLI_NONE || target == NLI_NONE) {
		route->walked.cable_count = 0;
		return source == NLI_NONE ? NETLOC_ROUTE_LINK_DOWN : NETLOC_ROUTE_NO_LID;
	}
	nli_route_walk(fabric, source, target, lid ? lid : nli_port(fabric, target)->lid,
		       &route->walked);
	return route->walked.status;
}

void netloc_route_walk_many(struct netloc_route *const *routes, const struct netloc_fabric *fabric,
			    const struct netloc_port *const *from,
			    const struct netloc_port *const *to, size_t count,
			    enum netloc_route_status *statuses)
{
	for (size_t first = 0; first < count; first += NLI_ROUTES_FETCHED) {
		uint32_t sources[NLI_ROUTES_FETCHED], targets[NLI_ROUTES_FETCHED];
		unsigned part = (unsigned)NLI_MIN(count - first, NLI_ROUTES_FETCHED);

		for (unsigned i = 0; i < part; i++) {
			sources[i] = nli_port_index(fabric, from[first + i]);
			targets[i] = nli_port_index(fabric, to[first + i]);
		}
		nli_routes_fetch(nli_or_blank(fabric), sources, targets, part);
		for (size_t i = first; i < first + part; i++)
			statuses[i] = netloc_route_walk(routes[i], fabric, from[i], to[i], 0);
	}
}

size_t netloc_route_length(const struct netloc_route *route)
{
	return route->walked.cable_count;
}

const struct netloc_port *netloc_route_cable(const struct netloc_route *route, size_t nth)
{
	if (nth >= route->walked.cable_count)
		return NULL;
	return nli_port_handle(route->walked.fabric, route->walked.cables[nth]);
}

const struct netloc_port *netloc_route_slowest(const struct netloc_route *route)
{
	return netloc_route_cable(route, (size_t)nli_route_slowest(&route->walked));
}
