/* SPDX-License-Identifier: BSD-3-Clause */
/* Table entries that changed. They are compared by destination port, whatever its LIDs are. */
#include <inttypes.h>
#include <stdlib.h>

#include "netloc/diff/match.h"
#include "netloc/query/lid-routes.h"

#define SWITCHES_NAMED 5

struct address {
	uint16_t old, new;
};

struct addresses {
	NLI_ARRAY(struct address) all;
};

struct tally {
	const char *name;
	uint32_t entries;
};

static bool list_addresses(const struct nli_match *match, struct addresses *addresses)
{
	const struct netloc_fabric *old = match->old.fabric;

	for (uint32_t port = 0; port < nli_count(old, NLI_SECTION_PORTS); port++) {
		const struct nli_port *was = nli_port(old, port),
				      *is = nli_port(match->new.fabric, match->old.ports[port]);
		unsigned count = NLI_MIN(nli_port_lid_count(was), nli_port_lid_count(is));
		struct address *added;

		if (nli_node(old, was->node)->kind != NLI_KIND_ADAPTER || !was->lid || !is->lid ||
		    was->peer == NLI_NONE || is->peer == NLI_NONE)
			continue;
		added = NLI_EXTEND(&addresses->all, count);
		if (!added)
			return false;
		for (unsigned i = 0; i < count; i++)
			added[i] = (struct address){ (uint16_t)(was->lid + i),
						     (uint16_t)(is->lid + i) };
	}
	return true;
}

static uint32_t count_changed(const struct nli_match *match, const struct addresses *addresses,
			      uint32_t node)
{
	const struct nli_node *was = nli_node(match->old.fabric, node),
			      *is = nli_node(match->new.fabric, match->old.nodes[node]);
	uint32_t changed = 0;

	for (size_t i = 0; was->table_size && is->table_size && i < addresses->all.count; i++) {
		unsigned before =
			nli_table_entry(match->old.fabric, was, addresses->all.items[i].old);
		unsigned after =
			nli_table_entry(match->new.fabric, is, addresses->all.items[i].new);

		changed += before != after && before != NLI_ENTRY_NOT_READ &&
			   after != NLI_ENTRY_NOT_READ;
	}
	return changed;
}

static int compare_tallies(const void *a, const void *b, void *unused)
{
	const struct tally *x = a, *y = b;

	(void)unused;
	return x->entries != y->entries ? NLI_ORDER(y->entries, x->entries)
					: nli_natural_compare(x->name, y->name);
}

static bool tell(const struct nli_match *match, struct tally *tallies, uint32_t count)
{
	struct netloc_error names = { "" };
	struct nli_change *change;
	uint64_t entries = 0;

	nli_sort(tallies, count, sizeof(*tallies), compare_tallies, NULL);
	for (uint32_t i = 0; i < count; i++) {
		entries += tallies[i].entries;
		if (i < SWITCHES_NAMED)
			nli_error_set(&names, "%s%s%s (%u)", names.text, i ? ", " : "",
				      tallies[i].name, tallies[i].entries);
	}
	change = nli_change_add(match, NLI_REROUTED, NLI_NONE, NLI_NONE, entries,
				"%" PRIu64 " table entr%s changed on %s: %s%s", entries,
				entries == 1 ? "y" : "ies", nli_counted(count, "switch").text,
				names.text, count > SWITCHES_NAMED ? " and more" : "");
	if (!change || !NLI_EXTEND(&change->switches, count))
		return false;
	for (uint32_t i = 0; i < count; i++)
		change->switches.items[i] = tallies[i].name;
	return true;
}

void nli_diff_routes(const struct nli_match *match)
{
	struct tally *tallies = NLI_NEW(struct tally, nli_summary(match->old.fabric)->tables);
	struct addresses addresses = { 0 };
	bool ok = tallies && list_addresses(match, &addresses);
	uint32_t count = 0;

	for (uint32_t node = 0; ok && node < nli_count(match->old.fabric, NLI_SECTION_NODES);
	     node++) {
		uint32_t entries = count_changed(match, &addresses, node);

		if (entries)
			tallies[count++] = (struct tally){
				nli_node_name(match->new.fabric, match->old.nodes[node]), entries
			};
	}
	match->changes->failed |= !ok || (count && !tell(match, tallies, count));
	free(addresses.all.items);
	free(tallies);
}
