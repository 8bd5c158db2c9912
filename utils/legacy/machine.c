/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/legacy/machine.h"

#include <stdlib.h>

#include "netloc/util/context.h"

#define THREADS_MAX (1 << 24)

/* With nothing to go by, each PU that a slot names is taken for a core of that number. */
static size_t guess_thread_count(const struct nli_resources *resources)
{
	size_t count = 1;

	for (size_t first = 0, i = 0; i < resources->slots.count; i++) {
		const struct nli_slot *slot = &resources->slots.items[i];

		first = slot->host == resources->slots.items[first].host ? first : i;
		count = NLI_MAX(count, NLI_MAX(slot->pu, i - first) + 1);
	}
	return count;
}

static void warn_of_missing_xml(const struct nli_job *job, const struct netloc_ctx *ctx,
				const char *example, uint32_t count)
{
	struct nli_path directory = nli_host_xml_directory(job->finder.topologies), others = { "" };
	const char *remedy = "each PU is taken for the core of its number";

	if (count > 1)
		others = nli_path(" and %s", nli_counted(count - 1, "other").text);
	if (count < job->host_count)
		remedy = "a neighbour's stands in";
	nli_log(ctx, NLI_LOG_WARNING, "%s has no hwloc XML for %s%s, so %s",
		*directory.text ? directory.text : "the source", example, others.text, remedy);
}

/* A host without a topology takes that of the last one before it, or else the first there is. */
static int build_target(struct machine *machine, const struct netloc_ctx *ctx,
			struct netloc_error *err)
{
	struct nli_job *job = &machine->job;
	uint32_t added = 0, missing = 0, example = NLI_NONE;

	for (uint32_t host = 0; host < job->host_count; host++) {
		const char *name = job->tree.hosts.items[host].known_name;
		int rc = nli_threads_list(&job->finder, name, err);
		size_t count = job->finder.cores.count;

		if (rc < 0 && rc != -ENOENT)
			return rc;
		if (rc < 0 && !missing++)
			example = host;
		if (missing == job->host_count)
			count = guess_thread_count(&machine->resources);
		for (; count && added <= host; added++) {
			if (machine->target.terminals.count + count > THREADS_MAX)
				return nli_fail(err, -E2BIG, "the hosts have more than %d threads",
						THREADS_MAX);
			nli_target_add(&machine->target, added, job->finder.cores.items,
				       (uint32_t)count);
		}
	}
	if (missing)
		warn_of_missing_xml(job, ctx, job->tree.hosts.items[example].name, missing);
	return nli_target_finish(&machine->target, job, err);
}

/* Ranks that are not bound all name one PU. They get free cores first, and then free threads. */
static uint32_t find_spare(const struct machine *machine, const struct nli_target_host *host)
{
	const struct nli_terminal *terminals = machine->target.terminals.items;
	uint32_t last = host->first + host->count, spare = NLI_NONE;

	for (uint32_t first = host->first, end = first; first < last; first = end) {
		bool is_free = true;

		for (; end < last && terminals[end].core.number == terminals[first].core.number;
		     end++)
			if (machine->slot_at[end] == NLI_NONE)
				spare = NLI_MIN(spare, end);
			else
				is_free = false;
		if (is_free)
			return first;
	}
	return spare;
}

/* Find a slot's terminal, which is the slot's own unless an earlier one names it too. */
static int find_thread(struct machine *machine, uint32_t index, struct netloc_error *err)
{
	const struct nli_slot *slot = &machine->resources.slots.items[index];
	const char *name = machine->resources.hosts.names.items[slot->host];
	struct nli_target_host host =
		machine->target.hosts.items[nli_job_find_host(&machine->job, name)];

	for (uint32_t terminal = host.first; terminal < host.first + host.count; terminal++)
		if (machine->target.terminals.items[terminal].core.os_index == slot->pu) {
			machine->terminals[index] = terminal;
			machine->slot_at[terminal] = NLI_MIN(machine->slot_at[terminal], index);
			return 0;
		}
	return nli_fail(err, -EINVAL, "a slot is on PU %u of %s, whose hwloc XML has no such PU",
			slot->pu, name);
}

static int find_slots(struct machine *machine, struct netloc_error *err)
{
	size_t count = machine->resources.slots.count;
	uint32_t *terminals = nli_indices_new(count);
	int rc = 0;

	machine->terminals = terminals;
	machine->slot_at = nli_indices_new(count ? machine->target.terminals.count : 0);
	if (!terminals || !machine->slot_at)
		return nli_fail_memory(err);
	NLI_EACH(name, &machine->resources.hosts.names)
		if (nli_job_find_host(&machine->job, *name) == NLI_NONE)
			return nli_fail(err, -ENOENT,
					"%s has slots, but is not on the partition's fabric",
					*name);
	for (uint32_t i = 0; i < count && !rc; i++)
		rc = find_thread(machine, i, err);
	for (uint32_t i = 0; i < count && !rc; i++) {
		uint32_t host = machine->target.terminals.items[terminals[i]].host;

		if (machine->slot_at[terminals[i]] != i)
			terminals[i] = find_spare(machine, &machine->target.hosts.items[host]);
		if (terminals[i] == NLI_NONE)
			return nli_fail(err, -EINVAL, "%s has more slots than PUs",
					machine->job.tree.hosts.items[host].name);
		machine->slot_at[terminals[i]] = i;
	}
	nli_sort_indices(terminals, count);
	return rc;
}

int machine_build(struct machine *machine, const struct netloc_ctx *ctx,
		  const struct nli_open_result *source, const struct nli_hostlist *hosts,
		  struct netloc_error *err)
{
	int rc = nli_job_choose_fabric(&machine->job, &source->snapshot, hosts, err);

	machine->job.finder.topologies = &source->hosts;
	if (!rc)
		rc = build_target(machine, ctx, err);
	return rc < 0 ? rc : find_slots(machine, err);
}

/* Of two positions in machine->terminals. */
static int compare_ranks(const void *a, const void *b, void *arg)
{
	const struct machine *machine = arg;
	const struct nli_slot *slots = machine->resources.slots.items;
	uint32_t i = machine->slot_at[machine->terminals[*(const uint32_t *)a]];
	uint32_t j = machine->slot_at[machine->terminals[*(const uint32_t *)b]];

	return NLI_ORDER_2(slots[i].rank, slots[j].rank, i, j);
}

int machine_map(struct machine *machine, const struct nli_traffic *traffic,
		struct netloc_error *err)
{
	uint32_t count = (uint32_t)machine->resources.slots.count, *map;
	struct nli_target slots = { 0 };
	int rc;

	/* A slot to spare is a rank without traffic. */
	if (traffic->ranks > count)
		return nli_fail(err, -EINVAL, "there are more ranks than slots: %u for %u",
				traffic->ranks, count);
	map = nli_indices_new(count);
	if (!map)
		return nli_fail_memory(err);
	for (uint32_t i = 0; i < count; i++) {
		const struct nli_terminal *own =
			&machine->target.terminals.items[machine->terminals[i]];

		map[i] = i;
		nli_target_add(&slots, own->host, &own->core, 1);
	}
	/* The ranks start where the resources have them, so that the result is no worse. */
	nli_sort_with(map, count, sizeof(*map), compare_ranks, machine);
	rc = nli_target_finish(&slots, &machine->job, err);
	if (!rc)
		rc = nli_map_improve(&slots, &machine->job, traffic, NULL, map, err);
	for (uint32_t i = 0; i < count; i++)
		map[i] = machine->terminals[map[i]];
	free(machine->terminals);
	machine->terminals = map;
	nli_target_release(&slots);
	return rc;
}

void machine_release(struct machine *machine)
{
	nli_resources_release(&machine->resources);
	nli_job_release(&machine->job);
	nli_target_release(&machine->target);
	free(machine->slot_at);
	free(machine->terminals);
}
