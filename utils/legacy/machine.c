/* SPDX-License-Identifier: BSD-3-Clause */
#include "utils/legacy/machine.h"

#include <stdlib.h>

#include "netloc/jobs/job-fabric.h"
#include "netloc/model/lookup.h"
#include "netloc/query/endpoint.h"
#include "netloc/util/log.h"

#define THREADS_MAX (1 << 24)

struct threads {
	struct nli_core *items; /* NULL for a host without hwloc XML */
	size_t count;
};

/* With nothing to go by, each PU that a slot names is taken for a core of that number. */
static bool invent_threads(const struct nli_resources *resources, struct threads *threads)
{
	threads->count = 1;
	for (size_t first = 0, i = 0; i < resources->slots.count; i++) {
		const struct nli_slot *slot = &resources->slots.items[i];

		first = slot->host == resources->slots.items[first].host ? first : i;
		threads->count = NLI_MAX(threads->count, NLI_MAX(slot->pu, i - first) + 1);
	}
	threads->items = NLI_NEW(struct nli_core, threads->count);
	for (uint32_t i = 0; threads->items && i < threads->count; i++)
		threads->items[i] = (struct nli_core){ .number = i, .os_index = i };
	return threads->items;
}

static int load_threads(const struct nli_machine *machine,
			const struct nli_host_xml_set *topologies, struct threads *all,
			struct netloc_error *err)
{
	struct nli_core_finder finder = { .topologies = topologies };
	int count = 0;

	for (size_t seat = 0;
	     seat < machine->host_tree.seats.count && (count >= 0 || count == -ENOENT); seat++) {
		count = nli_threads_list(&finder, machine->host_tree.seats.items[seat].known_name,
					 &all[seat].items, err);
		all[seat].count = (size_t)NLI_MAX(count, 0);
	}
	nli_core_finder_release(&finder);
	return count == -ENOENT ? 0 : NLI_MIN(count, 0);
}

/* A host without a topology takes that of the last one before it, or else the first there is. */
static int add_terminals(struct nli_machine *machine, const struct netloc_ctx *ctx,
			 const char *directory, struct threads *all, struct netloc_error *err)
{
	uint32_t seats = (uint32_t)machine->host_tree.seats.count, model = 0, lacking = 0,
		 example = 0;

	while (model < seats && !all[model].items)
		model++;
	if (model == seats && !invent_threads(machine->resources, &all[seats]))
		return nli_fail_memory(err);
	for (uint32_t seat = 0; seat < seats; seat++) {
		struct nli_terminal *terminals;

		if (all[seat].items)
			model = seat;
		else if (!lacking++)
			example = seat;
		if (machine->target.terminals.count + all[model].count > THREADS_MAX)
			return nli_fail(err, -E2BIG, "the hosts have more than %d threads",
					THREADS_MAX);
		terminals = NLI_EXTEND(&machine->target.terminals, all[model].count);
		if (!terminals)
			return nli_fail_memory(err);
		for (size_t i = 0; i < all[model].count; i++)
			terminals[i] =
				(struct nli_terminal){ .seat = seat, .core = all[model].items[i] };
		machine->first_terminals[seat + 1] = (uint32_t)machine->target.terminals.count;
	}
	if (lacking)
		nli_log(ctx, NLI_LOG_WARNING, "%s has no hwloc XML for %s%s, so %s",
			*directory ? directory : "the source",
			machine->host_tree.seats.items[example].name,
			lacking > 1
				? nli_path(" and %s", nli_counted(lacking - 1, "other").text).text
				: "",
			model < seats ? "a neighbour's stands in"
				      : "each PU is taken for the core of its number");
	return nli_target_finish(&machine->target, &machine->host_tree, err);
}

/* Ranks that are not bound all name one PU. They get free cores first, and then free threads. */
static uint32_t find_spare(const struct nli_machine *machine, uint32_t seat, const bool *taken)
{
	const struct nli_terminal *terminals = machine->target.terminals.items;
	uint32_t last = machine->first_terminals[seat + 1], spare = NLI_NONE;

	for (uint32_t first = machine->first_terminals[seat], end; first < last; first = end) {
		bool is_free = true;

		for (end = first;
		     end < last && terminals[end].core.number == terminals[first].core.number;
		     end++) {
			is_free &= !taken[end];
			spare = taken[end] ? spare : NLI_MIN(spare, end);
		}
		if (is_free)
			return first;
	}
	return spare;
}

static int find_thread(const struct nli_machine *machine, const uint32_t *seat_of_host,
		       const struct nli_slot *slot, uint32_t *terminal, struct netloc_error *err)
{
	const char *name = machine->resources->hosts.names.items[slot->host];
	uint32_t seat = seat_of_host[nli_match_host(machine->fabric, name)];

	for (*terminal = machine->first_terminals[seat];
	     *terminal < machine->first_terminals[seat + 1]; ++*terminal)
		if (machine->target.terminals.items[*terminal].core.os_index == slot->pu)
			return 0;
	return nli_fail(err, -EINVAL, "a slot is on PU %u of %s, whose hwloc XML has no such PU",
			slot->pu, name);
}

static int check_hosts(const struct nli_machine *machine, const uint32_t *seat_of_host,
		       struct netloc_error *err)
{
	for (size_t i = 0; i < machine->resources->hosts.names.count; i++) {
		const char *name = machine->resources->hosts.names.items[i];
		uint32_t host = nli_match_host(machine->fabric, name);

		if (host == NLI_NONE || seat_of_host[host] == NLI_NONE)
			return nli_fail(err, -ENOENT,
					"%s has slots, but is not on the partition's fabric", name);
	}
	return 0;
}

static int seat_slots(struct nli_machine *machine, const uint32_t *seat_of_host, bool *taken,
		      struct netloc_error *err)
{
	size_t count = machine->resources->slots.count;
	uint32_t *terminals = machine->terminals;
	bool *is_repeat = taken + machine->target.terminals.count;
	int rc = check_hosts(machine, seat_of_host, err);

	for (size_t i = 0; i < count && !rc; i++)
		if (!(rc = find_thread(machine, seat_of_host, &machine->resources->slots.items[i],
				       &terminals[i], err))) {
			is_repeat[i] = taken[terminals[i]];
			taken[terminals[i]] = true;
		}
	for (size_t i = 0; i < count && !rc; i++) {
		uint32_t seat = machine->target.terminals.items[terminals[i]].seat;

		if (is_repeat[i] && (terminals[i] = find_spare(machine, seat, taken)) == NLI_NONE)
			return nli_fail(err, -EINVAL, "%s has more slots than PUs",
					machine->host_tree.seats.items[seat].name);
		taken[terminals[i]] = true;
	}
	return rc;
}

static int find_slots(struct nli_machine *machine, struct netloc_error *err)
{
	uint32_t *seat_of_host = nli_indices_new(nli_count(machine->fabric, NLI_SECTION_HOSTS));
	bool *taken =
		NLI_NEW(bool, machine->target.terminals.count + machine->resources->slots.count);
	int rc;

	for (uint32_t seat = 0; seat_of_host && seat < machine->host_tree.seats.count; seat++) {
		machine->hosts[seat] = nli_find_host(
			machine->fabric, machine->host_tree.seats.items[seat].known_name);
		seat_of_host[machine->hosts[seat]] = seat;
	}
	rc = seat_of_host && taken ? seat_slots(machine, seat_of_host, taken, err)
				   : nli_fail_memory(err);
	free(seat_of_host);
	free(taken);
	return rc;
}

int nli_machine_build(struct nli_machine *machine, const struct netloc_ctx *ctx,
		      const struct nli_open_result *source, const struct nli_hostlist *hosts,
		      const struct nli_resources *resources, struct netloc_error *err)
{
	int rc = nli_job_fabric_choose(&source->snapshot, hosts, &machine->fabric,
				       &machine->host_tree, err);
	size_t seats = machine->host_tree.seats.count;
	struct threads *threads = NLI_NEW(struct threads, seats + 1);

	machine->resources = resources;
	machine->first_terminals = NLI_NEW(uint32_t, seats + 1);
	machine->hosts = nli_indices_new(seats);
	machine->terminals = nli_indices_new(resources->slots.count);
	if (!rc &&
	    (!threads || !machine->first_terminals || !machine->hosts || !machine->terminals))
		rc = nli_fail_memory(err);
	if (!rc)
		rc = load_threads(machine, &source->hosts, threads, err);
	if (!rc)
		rc = add_terminals(machine, ctx, nli_host_xml_directory(&source->hosts).text,
				   threads, err);
	for (size_t i = 0; threads && i <= seats; i++)
		free(threads[i].items);
	free(threads);
	return rc < 0 ? rc : find_slots(machine, err);
}

void nli_machine_release(struct nli_machine *machine)
{
	nli_host_tree_release(&machine->host_tree);
	nli_target_release(&machine->target);
	free(machine->first_terminals);
	free(machine->hosts);
	free(machine->terminals);
}
