/* SPDX-License-Identifier: BSD-3-Clause */
/* A static route is quick to walk. Spreading a flow takes a search, so its result is kept. */
#include "netloc/jobs/flow-paths.h"

#include <stdlib.h>
#include <string.h>

#define SLOT_BITS 17
#define KEPT_PARTS 2000000
#define WORK_PER_HOP 4

struct slot {
	uint64_t key; /* 0 for an empty one */
	uint32_t first, count;
	bool is_broken;
};

struct nli_flow_paths {
	struct nli_loads loads;
	struct nli_cable_part walked[NLI_HOPS_MAX];
	struct slot slots[1 << SLOT_BITS];
	struct nli_cable_part *kept;
	uint32_t kept_count;
};

struct nli_flow_paths *nli_flow_paths_new(const struct netloc_fabric *fabric, bool is_adaptive)
{
	struct nli_flow_paths *paths = calloc(1, sizeof(*paths));

	if (!paths)
		return NULL;
	paths->kept = NLI_NEW(struct nli_cable_part, KEPT_PARTS + nli_port_count(fabric));
	if (!nli_loads_init(&paths->loads, fabric, is_adaptive) && paths->kept)
		return paths;
	nli_flow_paths_free(paths);
	return NULL;
}

void nli_flow_paths_free(struct nli_flow_paths *paths)
{
	if (!paths)
		return;
	nli_loads_release(&paths->loads);
	free(paths->kept);
	free(paths);
}

static void spread(struct nli_flow_paths *paths, uint32_t from, uint32_t to, struct slot *slot)
{
	const struct nli_sparse_loads *ports = &paths->loads.ports;
	uint32_t last = nli_port(paths->loads.fabric, to)->peer;

	if (paths->kept_count > KEPT_PARTS) {
		memset(paths->slots, 0, sizeof(paths->slots));
		paths->kept_count = 0;
	}
	nli_loads_clear(&paths->loads);
	nli_loads_add(&paths->loads, from, to, (struct nli_load){ 1, 1 });
	nli_loads_finish(&paths->loads);
	slot->first = paths->kept_count;
	for (uint32_t i = 0; i < ports->used_count; i++)
		if (ports->used[i] != from && ports->used[i] != last)
			paths->kept[paths->kept_count++] =
				(struct nli_cable_part){ ports->used[i],
							 ports->loads[ports->used[i]].volume };
	slot->count = paths->kept_count - slot->first;
	slot->is_broken = paths->loads.totals.broken.flows > 0;
}

static struct nli_flow_path find_spread(struct nli_flow_paths *paths, uint32_t from, uint32_t to,
					uint64_t *work)
{
	const struct netloc_fabric *fabric = paths->loads.fabric;
	uint32_t end = paths->loads.paths.routing.is_by_lid ? to : nli_next_switch(fabric, to);
	uint64_t key = ((uint64_t)nli_next_switch(fabric, from) << 32 | end) + 1;
	struct slot *slot = &paths->slots[key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SLOT_BITS)];

	if (slot->key != key) {
		spread(paths, from, to, slot);
		slot->key = key;
		*work += nli_port_count(fabric) / 2 + WORK_PER_HOP * slot->count;
	}
	*work += slot->count;
	return (struct nli_flow_path){ slot->is_broken, paths->kept + slot->first, slot->count };
}

struct nli_flow_path nli_flow_path(struct nli_flow_paths *paths, uint32_t from, uint32_t to,
				   uint64_t *work)
{
	const struct netloc_fabric *fabric = paths->loads.fabric;
	struct nli_route route;

	*work += WORK_PER_HOP;
	if (nli_next_switch(fabric, from) == NLI_NONE || nli_next_switch(fabric, to) == NLI_NONE)
		return (struct nli_flow_path){ .is_broken = true };
	if (!nli_summary(fabric)->tables)
		return find_spread(paths, from, to, work);
	nli_route_walk(fabric, from, to, nli_port(fabric, to)->lid, &route);
	*work += (uint64_t)WORK_PER_HOP * route.hop_count;
	if (route.status != NETLOC_ROUTE_OK && route.status != NETLOC_ROUTE_NO_TABLE)
		return (struct nli_flow_path){ .is_broken = true };
	if (route.status == NETLOC_ROUTE_NO_TABLE || paths->loads.is_adaptive)
		return find_spread(paths, from, to, work);
	for (unsigned i = 2; i < route.cable_count; i++)
		paths->walked[i - 2] = (struct nli_cable_part){ route.cables[i - 1], 1 };
	return (struct nli_flow_path){ false, paths->walked, NLI_MAX(route.cable_count, 2) - 2 };
}
