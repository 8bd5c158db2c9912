/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/jobs/target.h"

#include <stdlib.h>

#include "netloc/query/distance.h"

#define PADDED_SIZE_MAX (1 << 26)
#define MESH_HOSTS_MAX 4096
#define HOST_LEVEL NLI_LEVELS_MAX
/* Old netloc's proportions: a step out within a host, out of the host, and out in the network. */
#define HOST_GROWTH 3
#define NETWORK_JUMP 10
#define NETWORK_GROWTH 2

void nli_target_add(struct nli_target *target, uint32_t job_host, const struct nli_core *cores,
		    uint32_t count)
{
	uint32_t first = (uint32_t)target->terminals.count, host = (uint32_t)target->hosts.count;
	struct nli_terminal *terminals = NLI_EXTEND(&target->terminals, count);

	if (host && target->hosts.items[host - 1].job_host == job_host)
		host--;
	else if (NLI_APPEND(&target->hosts))
		target->hosts.items[host] = (struct nli_target_host){ job_host, first, 0 };
	target->lacks_memory |= !terminals || host == target->hosts.count;
	if (target->lacks_memory)
		return;
	target->hosts.items[host].count += count;
	for (uint32_t i = 0; i < count; i++) {
		struct nli_core numbered = { .number = i, .os_index = i, .port = NLI_NONE };

		terminals[i].host = host;
		terminals[i].core = cores ? cores[i] : numbered;
	}
}

/* The highest level at which a terminal parts from the one before it. */
static unsigned split_level(const struct nli_target *target, const struct nli_host_tree *tree,
			    size_t position)
{
	const struct nli_terminal *own = &target->terminals.items[position], *before = own - 1;
	unsigned level = HOST_LEVEL;
	uint32_t a, b;

	if (own->host == before->host) {
		for (unsigned i = 0; i < NLI_CORE_ANCESTORS; i++)
			if (own->core.ancestors[i] != before->core.ancestors[i])
				return HOST_LEVEL + 1 + i;
		return HOST_LEVEL + 1 + NLI_CORE_ANCESTORS;
	}
	a = tree->hosts.items[target->hosts.items[before->host].job_host].group;
	b = tree->hosts.items[target->hosts.items[own->host].job_host].group;
	for (; a != b; level--) {
		a = tree->groups.all.items[a].parent;
		b = tree->groups.all.items[b].parent;
	}
	return level;
}

/* From the bottom; `strides` is for all levels, those that do not branch too. */
static int set_costs(struct nli_target *target, const uint32_t *highest, uint32_t *strides)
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
		if (level > HOST_LEVEL)
			cost *= HOST_GROWTH;
		else
			cost *= is_in_host ? NETWORK_JUMP : NETWORK_GROWTH;
		cost = NLI_MAX(cost, 1);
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
	return size <= PADDED_SIZE_MAX ? 0 : -E2BIG;
}

int nli_target_finish(struct nli_target *target, const struct nli_job *job,
		      struct netloc_error *err)
{
	/* At each level: a terminal's position among its siblings, and the highest such. */
	uint32_t path[NLI_TARGET_LEVELS_MAX] = { 0 }, highest[NLI_TARGET_LEVELS_MAX] = { 0 };
	uint32_t strides[NLI_TARGET_LEVELS_MAX];
	struct nli_terminal *terminals = target->terminals.items;

	if (target->lacks_memory)
		return nli_fail_memory(err);
	for (size_t i = 1; i < target->terminals.count; i++) {
		unsigned level = split_level(target, &job->tree, i);

		path[level]++;
		highest[level] = NLI_MAX(highest[level], path[level]);
		while (++level < NLI_TARGET_LEVELS_MAX)
			path[level] = 0;
	}
	if (set_costs(target, highest, strides) < 0)
		return nli_fail(err, -E2BIG,
				"these hosts are too unlike for one tree of up to %d places",
				PADDED_SIZE_MAX);
	for (size_t i = 1; i < target->terminals.count; i++) {
		uint32_t stride = strides[split_level(target, &job->tree, i)];

		terminals[i].number = (terminals[i - 1].number / stride + 1) * stride;
	}
	return 0;
}

int nli_target_follow_cables(struct nli_target *target, const struct nli_job *job)
{
	size_t count = target->hosts.count, pairs = count * count;

	if (!nli_host_tree_is_on_mesh(&job->tree) || count < 2 || count > MESH_HOSTS_MAX)
		return 0;
	target->mesh = job->fabric;
	target->fabric_hosts = nli_indices_new(count);
	target->hops = NLI_NEW(int, pairs);
	if (!target->fabric_hosts || !target->hops)
		return -ENOMEM;
	for (size_t i = 0; i < count; i++)
		target->fabric_hosts[i] = job->fabric_hosts[target->hosts.items[i].job_host];
	if (nli_host_distances(job->fabric, target->fabric_hosts, count, target->hops) < 0)
		return -ENOMEM;
	for (size_t i = 0; i < pairs; i++)
		if (target->hops[i] < 0)
			target->hops[i] = NLI_HOPS_MAX;
	return 0;
}

void nli_target_write(const struct nli_target *target, const uint32_t *terminals, size_t count,
		      FILE *stream)
{
	if (count) {
		fprintf(stream, "sub\n%zu", count);
		for (size_t i = 0; i < count; i++)
			fprintf(stream, " %u", target->terminals.items[terminals[i]].number);
		fputc('\n', stream);
	}
	/* A tleaf needs a level that branches. */
	fprintf(stream, target->levels ? "tleaf\n%u" : "cmplt\n%u", NLI_MAX(target->levels, 1));
	for (unsigned level = 0; level < target->levels; level++)
		fprintf(stream, " %u %u", target->arities[level], target->costs[level]);
	fputc('\n', stream);
}

void nli_target_release(struct nli_target *target)
{
	free(target->terminals.items);
	free(target->hosts.items);
	free(target->fabric_hosts);
	free(target->hops);
	*target = (struct nli_target){ 0 };
}
