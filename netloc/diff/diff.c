/* SPDX-License-Identifier: BSD-3-Clause */
/* The comparisons of nodes, attributes, cables and tables, run in turn. */
#include <stdlib.h>

#include "netloc/diff/match.h"

const char *const nli_change_names[NLI_CHANGE_KINDS] = {
	[NLI_NODE_REMOVED] = "node-removed",	  [NLI_NODE_ADDED] = "node-added",
	[NLI_NODE_REPLACED] = "node-replaced",	  [NLI_NODE_RENAMED] = "node-renamed",
	[NLI_LINK_REMOVED] = "link-removed",	  [NLI_LINK_ADDED] = "link-added",
	[NLI_LINK_MOVED] = "link-moved",	  [NLI_LINK_RATE] = "link-rate",
	[NLI_NODE_CHANGED] = "node-changed",	  [NLI_PKEYS_CHANGED] = "pkeys-changed",
	[NLI_MANAGER_CHANGED] = "subnet-manager", [NLI_REROUTED] = "rerouted",
};

static int compare_changes(const void *a, const void *b)
{
	const struct nli_change *x = a, *y = b;

	if (x->kind != y->kind)
		return NLI_ORDER(x->kind, y->kind);
	return nli_natural_compare(x->message, y->message);
}

static void add_whole_fabric(const struct nli_match *match)
{
	const struct netloc_fabric *fabric =
		match->new.fabric ? match->new.fabric : match->old.fabric;

	nli_change_add(
		match, match->new.fabric ? NLI_NODE_ADDED : NLI_NODE_REMOVED, NLI_NONE, NLI_NONE,
		nli_node_count(fabric), "the fabric %s is %s, with %s and %s",
		nli_fabric_name(fabric), match->new.fabric ? "new" : "gone",
		nli_counted(nli_summary(fabric)->nodes_of_kind[NLI_KIND_SWITCH], "switch").text,
		nli_counted(nli_host_count(fabric), "host").text);
}

int nli_diff(struct nli_changes *changes, const struct netloc_fabric *old,
	     const struct netloc_fabric *new, struct netloc_error *err)
{
	struct nli_match match = { .old.fabric = old, .new.fabric = new, .changes = changes };
	size_t first = changes->all.count;

	if (!old && !new)
		return 0;
	if (!old || !new) {
		add_whole_fabric(&match);
	} else if (nli_match_build(&match) == 0) {
		nli_diff_nodes(&match);
		nli_diff_attributes(&match);
		nli_diff_managers(&match);
		nli_diff_links(&match);
		nli_diff_tables(&match);
	} else {
		changes->failed = true;
	}
	nli_match_release(&match);
	if (changes->failed)
		return nli_fail_memory(err);
	if (changes->all.count > first)
		nli_sort(changes->all.items + first, changes->all.count - first,
			 sizeof(struct nli_change), compare_changes);
	return 0;
}

void nli_changes_release(struct nli_changes *changes)
{
	NLI_EACH(change, &changes->all) {
		free(change->message);
		free(change->switches.items);
		free(change->ports.items);
		free(change->destinations.bits);
	}
	free(changes->all.items);
}
