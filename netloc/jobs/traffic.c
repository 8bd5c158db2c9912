/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/traffic.h"

#include <stdlib.h>

#include "netloc/jobs/hostfile.h"

const char *const nli_pattern_names[] = { "ring", "all-to-all", "bisection", "halo", NULL };

uint32_t nli_grid_parse(const char *text, struct nli_grid *grid)
{
	unsigned long ranks = 1;

	for (grid->dimensions = 0; grid->dimensions < NLI_GRID_DIMENSIONS_MAX;) {
		char *end;
		unsigned long size = strtoul(text, &end, 10);

		if (!size || size > NLI_RANKS_MAX / ranks || (*end && *end != 'x'))
			return 0;
		grid->sizes[grid->dimensions++] = (uint32_t)size;
		ranks *= size;
		if (!*end)
			return (uint32_t)ranks;
		text = end + 1;
	}
	return 0;
}

struct nli_grid nli_grid_cubic(uint32_t ranks)
{
	struct nli_grid best = { { ranks, 1, 1 }, 3 };

	for (uint32_t z = 1; z * z * z <= ranks; z++)
		for (uint32_t y = z; ranks % z == 0 && y * y * z <= ranks; y++)
			if (ranks / z % y == 0 &&
			    ranks / z / y + y + z < best.sizes[0] + best.sizes[1] + best.sizes[2])
				best = (struct nli_grid){ { ranks / z / y, y, z }, 3 };
	return best;
}

bool nli_traffic_add(struct nli_traffic *traffic, uint32_t from, uint32_t to, double volume)
{
	struct nli_flow *flow;

	if (from == to || volume <= 0)
		return true;
	flow = NLI_APPEND(&traffic->flows);
	if (flow)
		*flow = (struct nli_flow){ from, to, volume };
	return flow;
}

static bool add_exchange(struct nli_traffic *traffic, uint32_t a, uint32_t b)
{
	return nli_traffic_add(traffic, a, b, 1) && nli_traffic_add(traffic, b, a, 1);
}

/* The last dimension varies fastest, as in MPI_Cart_create(). */
static bool add_halo(struct nli_traffic *traffic, uint32_t rank, const struct nli_grid *grid)
{
	uint32_t stride = 1;

	for (unsigned i = grid->dimensions; i--; stride *= grid->sizes[i])
		if (rank / stride % grid->sizes[i] + 1 < grid->sizes[i] &&
		    !add_exchange(traffic, rank, rank + stride))
			return false;
	return true;
}

int nli_traffic_generate(struct nli_traffic *traffic, enum nli_pattern pattern, uint32_t ranks,
			 const struct nli_grid *grid)
{
	bool ok = true;

	traffic->ranks = ranks;
	traffic->is_all_to_all = pattern == NLI_ALL_TO_ALL;
	for (uint32_t rank = 0; rank < ranks && ok; rank++)
		if (pattern == NLI_RING)
			ok = nli_traffic_add(traffic, rank, (rank + 1) % ranks, 1);
		else if (pattern == NLI_BISECTION && rank < ranks / 2)
			ok = add_exchange(traffic, rank, rank + ranks / 2);
		else if (pattern == NLI_HALO)
			ok = add_halo(traffic, rank, grid);
	return ok ? 0 : -ENOMEM;
}
