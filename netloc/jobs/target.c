/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/target.h"

#include <stdlib.h>

#include "netloc/query/distance.h"

#define PADDED_SIZE_MAX (1 << 26)
#define MESH_SITES_MAX 4096
#define HOST_LEVEL NLI_LEVELS_MAX
/* Old netloc's proportions: a step out within a host, out of the host, and out in the network. */
#define HOST_GROWTH 3
#define NETWORK_JUMP 10
#define NETWORK_GROWTH 2

/* The highest level at which a terminal parts from the one before it. */
static unsigned parting(const struct nli_host_tree *host_tree, const struct nli_terminal *terminal)
{
	const struct nli_terminal *before = terminal - 1;
	uint32_t a = host_tree->seats.items[before->seat].group,
		 b = host_tree->seats.items[terminal->seat].group;
	unsigned level = HOST_LEVEL;

	if (terminal->seat == before->seat) {
		for (unsigned i = 0; i < NLI_CORE_ANCESTORS; i++)
			if (terminal->core.ancestors[i] != before->core.ancestors[i])
				return HOST_LEVEL + 1 + i;
		return HOST_LEVEL + 1 + NLI_CORE_ANCESTORS;
	}
	for (; a != b; level--) {
		a = host_tree->groups.all.items[a].parent;
		b = host_tree->groups.all.items[b].parent;
	}
	return level;
}

/* Go on to the next terminal's position among its siblings at each level. */
static void advance(uint32_t path[NLI_TARGET_LEVELS_MAX], unsigned level)
{
	path[level]++;
	while (++level < NLI_TARGET_LEVELS_MAX)
		path[level] = 0;
}

/* From the bottom; `strides` is for all levels, those that do not branch too. */
static bool weigh(struct nli_target *target, const uint32_t *highest, uint32_t *strides)
{
	uint32_t cost = 0, distance = 0;
	uint64_t size = 1;
	bool is_in_host = true;

	for (unsigned level = 0; level < NLI_TARGET_LEVELS_MAX; level++)
		target->levels += highest[level] > 0;
	for (unsigned level = NLI_TARGET_LEVELS_MAX, kept = target->levels;
	     level-- && size <= PADDED_SIZE_MAX;) {
		strides[level] = (uint32_t)size;
		if (!highest[level])
			continue;
		cost = !cost ? 1
			     : cost * (level > HOST_LEVEL ? HOST_GROWTH
				       : is_in_host	  ? NETWORK_JUMP
							  : NETWORK_GROWTH);
		if (is_in_host && level <= HOST_LEVEL) {
			target->host_distance = distance;
			target->hop_cost = cost;
		}
		is_in_host = level > HOST_LEVEL;
		distance += cost;
		kept--;
		target->arities[kept] = highest[level] + 1;
		target->costs[kept] = cost;
		target->strides[kept] = (uint32_t)size;
		target->distances[kept] = distance;
		size *= highest[level] + 1;
	}
	target->size = (uint32_t)size;
	return size <= PADDED_SIZE_MAX;
}

int nli_target_finish(struct nli_target *target, const struct nli_host_tree *host_tree,
		      struct netloc_error *err)
{
	uint32_t path[NLI_TARGET_LEVELS_MAX] = { 0 }, highest[NLI_TARGET_LEVELS_MAX] = { 0 },
		 strides[NLI_TARGET_LEVELS_MAX];
	struct nli_terminal *terminals = target->terminals.items;

	for (size_t i = 1; i < target->terminals.count; i++) {
		unsigned level = parting(host_tree, &terminals[i]);

		advance(path, level);
		highest[level] = NLI_MAX(highest[level], path[level]);
	}
	if (!weigh(target, highest, strides))
		return nli_fail(err, -E2BIG,
				"these hosts are too unlike for one tree of up to %d places",
				PADDED_SIZE_MAX);
	terminals[0].number = 0;
	for (size_t i = 1; i < target->terminals.count; i++) {
		uint32_t stride = strides[parting(host_tree, &terminals[i])];

		terminals[i].number = (terminals[i - 1].number / stride + 1) * stride;
		terminals[i].site =
			terminals[i - 1].site + (terminals[i].seat != terminals[i - 1].seat);
	}
	target->sites = terminals[target->terminals.count - 1].site + 1;
	return 0;
}

int nli_target_follow_cables(struct nli_target *target, const struct netloc_fabric *fabric,
			     const uint32_t *hosts, struct netloc_error *err)
{
	size_t pairs = (size_t)target->sites * target->sites;

	if (target->sites > MESH_SITES_MAX)
		return 0;
	target->mesh = fabric;
	target->hosts = nli_indices_new(target->sites);
	target->hops = NLI_NEW(int, pairs);
	if (!target->hosts || !target->hops)
		return nli_fail_memory(err);
	for (size_t i = 0; i < target->terminals.count; i++)
		target->hosts[target->terminals.items[i].site] =
			hosts[target->terminals.items[i].seat];
	if (nli_host_distances(fabric, target->hosts, target->sites, target->hops) < 0)
		return nli_fail_memory(err);
	for (size_t i = 0; i < pairs; i++)
		if (target->hops[i] < 0)
			target->hops[i] = NLI_HOPS_MAX;
	return 0;
}

void nli_target_write(const struct nli_target *target, FILE *stream)
{
	/* A tleaf needs a level that branches. */
	fprintf(stream, target->levels ? "tleaf\n%u" : "cmplt\n%u", NLI_MAX(target->levels, 1));
	for (unsigned level = 0; level < target->levels; level++)
		fprintf(stream, " %u %u", target->arities[level], target->costs[level]);
	fputc('\n', stream);
}

void nli_target_release(struct nli_target *target)
{
	free(target->terminals.items);
	free(target->hosts);
	free(target->hops);
	*target = (struct nli_target){ 0 };
}
