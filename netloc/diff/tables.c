/* SPDX-License-Identifier: BSD-3-Clause */
/* Table entries that changed. They are compared by destination port, whatever its LIDs are. */
#include <inttypes.h>
#include <stdlib.h>

#include "netloc/diff/match.h"
#include "netloc/model/lookup.h"

#define SWITCHES_NAMED 5

struct address {
	uint16_t old, new;
	bool is_changed; /* on some switch */
};

struct addresses {
	NLI_ARRAY(struct address) all;
};

struct switch_changes {
	const char *name;
	uint32_t entries;
};

static int list_addresses(const struct nli_match *match, struct addresses *addresses)
{
	const struct netloc_fabric *old = match->old.fabric;

	NLI_EACH_FABRIC_PORT(old, port) {
		const struct nli_port *was = nli_port(old, port),
				      *is = nli_port(match->new.fabric, match->old.ports[port]);
		unsigned count = NLI_MIN(nli_port_lid_count(was), nli_port_lid_count(is));
		struct address *added;

		if (nli_node(old, was->node)->kind != NLI_KIND_ADAPTER || !was->lid || !is->lid ||
		    was->peer == NLI_NONE || is->peer == NLI_NONE)
			continue;
		added = NLI_EXTEND(&addresses->all, count);
		if (!added)
			return -ENOMEM;
		for (unsigned i = 0; i < count; i++)
			added[i] = (struct address){ (uint16_t)(was->lid + i),
						     (uint16_t)(is->lid + i), false };
	}
	return 0;
}

static uint32_t count_changed(const struct nli_match *match, const struct addresses *addresses,
			      uint32_t node)
{
	const struct nli_node *was = nli_node(match->old.fabric, node),
			      *is = nli_node(match->new.fabric, match->old.nodes[node]);
	uint32_t changed = 0;

	if (!was->table_size || !is->table_size)
		return 0;
	NLI_EACH(address, &addresses->all) {
		unsigned before = nli_table_entry(match->old.fabric, was, address->old);
		unsigned after = nli_table_entry(match->new.fabric, is, address->new);

		if (before == after || before == NLI_ENTRY_NOT_READ || after == NLI_ENTRY_NOT_READ)
			continue;
		address->is_changed = true;
		changed++;
	}
	return changed;
}

static int compare_switches(const void *a, const void *b)
{
	const struct switch_changes *x = a, *y = b;

	if (x->entries != y->entries)
		return NLI_ORDER(y->entries, x->entries);
	return nli_natural_compare(x->name, y->name);
}

static int add_change(const struct nli_match *match, const struct addresses *addresses,
		      struct switch_changes *switches, uint32_t count)
{
	struct netloc_error names = { "" };
	struct nli_change *change;
	uint64_t entries = 0;

	nli_sort(switches, count, sizeof(*switches), compare_switches);
	for (uint32_t i = 0; i < count; i++) {
		entries += switches[i].entries;
		if (i < SWITCHES_NAMED)
			nli_error_set(&names, "%s%s%s (%u)", names.text, i ? ", " : "",
				      switches[i].name, switches[i].entries);
	}
	change = nli_change_add(match, NLI_REROUTED, NLI_NONE, NLI_NONE, entries,
				"%" PRIu64 " table entr%s changed on %s: %s%s", entries,
				entries == 1 ? "y" : "ies", nli_counted(count, "switch").text,
				names.text, count > SWITCHES_NAMED ? " and more" : "");
	if (!change || !NLI_EXTEND(&change->switches, count) ||
	    nli_hostset_init(&change->destinations, match->new.fabric) < 0)
		return -ENOMEM;
	NLI_EACH(address, &addresses->all)
		if (address->is_changed)
			nli_hostset_add_port(&change->destinations,
					     nli_find_lid(match->new.fabric, address->new));
	for (uint32_t i = 0; i < count; i++)
		change->switches.items[i] = switches[i].name;
	return 0;
}

void nli_diff_tables(const struct nli_match *match)
{
	struct switch_changes *switches =
		NLI_NEW(struct switch_changes, nli_summary(match->old.fabric)->tables);
	struct addresses addresses = { 0 };
	bool ok = switches && !list_addresses(match, &addresses);
	uint32_t count = 0;

	for (uint32_t node = 0; ok && node < nli_node_count(match->old.fabric); node++) {
		uint32_t entries = count_changed(match, &addresses, node);

		if (entries)
			switches[count++] = (struct switch_changes){
				nli_node_name(match->new.fabric, match->old.nodes[node]), entries
			};
	}
	match->changes->failed |=
		!ok || (count && add_change(match, &addresses, switches, count) < 0);
	free(addresses.all.items);
	free(switches);
}
