/* SPDX-License-Identifier: BSD-3-Clause */
/* Mapping ranks onto the slots of a machine. */
#include <stdlib.h>
#include <string.h>

#include "netloc/jobs/mapping.h"
#include "utils/legacy/machine.h"

uint32_t *nli_machine_sort_slots(const struct nli_machine *machine)
{
	size_t count = machine->resources->slots.count;
	uint32_t *sorted = nli_indices_new(count);

	if (sorted) {
		memcpy(sorted, machine->terminals, count * sizeof(*sorted));
		nli_sort_indices(sorted, count);
	}
	return sorted;
}

static int compare_ranks(const void *a, const void *b, void *resources)
{
	const struct nli_slot *slots = ((const struct nli_resources *)resources)->slots.items;
	uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;

	return slots[i].rank != slots[j].rank ? NLI_ORDER(slots[i].rank, slots[j].rank)
					      : NLI_ORDER(i, j);
}

static int compare_indices(const void *a, const void *b)
{
	return NLI_ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* The ranks start where the resources have them, so that the result is no worse. */
static void start_map(const struct nli_machine *machine, const uint32_t *sorted, uint32_t *map)
{
	uint32_t count = (uint32_t)machine->resources->slots.count;

	for (uint32_t i = 0; i < count; i++)
		map[i] = i;
	nli_sort(map, count, sizeof(*map), compare_ranks, (void *)machine->resources);
	for (uint32_t i = 0; i < count; i++)
		map[i] = (uint32_t)((const uint32_t *)bsearch(&machine->terminals[map[i]], sorted,
							      count, sizeof(*sorted),
							      compare_indices) -
				    sorted);
}

static int narrow_target(const struct nli_machine *machine, const uint32_t *sorted,
			 struct nli_target *target, struct netloc_error *err)
{
	size_t count = machine->resources->slots.count;
	int rc;

	if (!NLI_EXTEND(&target->terminals, count))
		return nli_fail_memory(err);
	for (size_t i = 0; i < count; i++) {
		const struct nli_terminal *terminal = &machine->target.terminals.items[sorted[i]];

		target->terminals.items[i] =
			(struct nli_terminal){ .seat = terminal->seat, .core = terminal->core };
	}
	rc = nli_target_finish(target, &machine->host_tree, err);
	if (!rc && nli_host_tree_is_on_mesh(&machine->host_tree) && target->sites > 1)
		rc = nli_target_follow_cables(target, machine->fabric, machine->hosts, err);
	return rc;
}

int nli_machine_map(const struct nli_machine *machine, const struct nli_traffic *traffic,
		    uint32_t **terminalsp, struct netloc_error *err)
{
	uint32_t count = (uint32_t)machine->resources->slots.count;
	uint32_t *sorted = nli_machine_sort_slots(machine), *map = nli_indices_new(count);
	struct nli_target target = { 0 };
	struct nli_comm_graph graph = { 0 };
	int rc = 0;

	/* A slot to spare is a rank that talks to none. */
	if (traffic->ranks > count)
		rc = nli_fail(err, -EINVAL, "there are more ranks than slots: %u for %u",
			      traffic->ranks, count);
	else if (!sorted || !map || !nli_comm_graph_build(&graph, traffic, NULL, count))
		rc = nli_fail_memory(err);
	if (!rc && !(rc = narrow_target(machine, sorted, &target, err))) {
		start_map(machine, sorted, map);
		rc = nli_map_improve(&graph, &target, map, err);
	}
	for (uint32_t i = 0; !rc && i < count; i++)
		map[i] = sorted[map[i]];
	*terminalsp = map;
	nli_comm_graph_release(&graph);
	nli_target_release(&target);
	free(sorted);
	return rc;
}
