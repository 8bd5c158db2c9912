/* SPDX-License-Identifier: BSD-3-Clause */
/* Attributes that both records know and that differ. The same change on many nodes is one. */
#include <stdlib.h>
#include <string.h>

#include "netloc/diff/match.h"
#include "netloc/diff/pkeys.h"
#include "netloc/model/lookup.h"
#include "netloc/model/planes.h"
#include "netloc/util/hostlist.h"

/* Of a list of names in a message, in bytes. */
#define NAMES_MAX 500

struct difference {
	const struct nli_attribute_def *def;
	char *words; /* "firmware went from 20.31.1014 to 20.39.1002" */
	enum nli_kind kind; /* of its node */
	const char *name;
	uint32_t old_port, new_port;
};

struct differences {
	const struct nli_match *match;
	NLI_ARRAY(struct difference) all;
};

static void add_difference(struct differences *differences, const struct nli_attribute_def *def,
			   uint32_t new_port, const char *words)
{
	const struct nli_match *match = differences->match;
	const struct netloc_fabric *new = match->new.fabric;
	uint32_t node = nli_port(new, new_port)->node;
	struct difference difference = {
		.def = def,
		.words = strdup(words),
		.kind = nli_node(new, node)->kind,
		.name = nli_node_name(new, node),
		.old_port = match->new.ports[new_port],
		.new_port = new_port,
	};

	if (!difference.words || NLI_PUSH(&differences->all, difference) < 0) {
		free(difference.words);
		match->changes->failed = true;
	}
}

/* A replacement is one change already. */
static bool is_kept(const struct nli_side *new, uint32_t node)
{
	return node != NLI_NONE && new->nodes[node] != NLI_NONE && !new->is_replaced[node] &&
	       nli_node(new->fabric, node)->kind != NLI_KIND_AGGREGATION;
}

/* Chip by chip, since a switch with planes shows the values of only one. */
static void compare_nodes(struct differences *differences)
{
	const struct nli_match *match = differences->match;
	const struct netloc_fabric old_chips = nli_by_chip(match->old.fabric),
				   new = nli_by_chip(match->new.fabric);

	NLI_EACH_NODE(&new, chip) {
		uint32_t port =
			nli_merged_port(match->new.fabric, nli_node(&new, chip)->first_port);
		uint32_t node = nli_port(match->new.fabric, port)->node, before;
		const struct netloc_fabric *old = match->old.fabric;

		/* A damaged source may give an adapter no port, and a change names one. */
		if (!is_kept(&match->new, node) ||
		    (!nli_is_switch(&new, chip) && !nli_node(&new, chip)->last_port))
			continue;
		before = match->new.nodes[node];
		if (nli_is_switch(&new, chip)) {
			old = &old_chips;
			before = nli_find_node(old, nli_node(&new, chip)->guid);
		}
		NLI_EACH_ATTRIBUTE(NLI_OF_NODE, def) {
			const char *was = NLI_REPORT_TEXT(old, def, before);
			const char *is = NLI_REPORT_TEXT(&new, def, chip);

			/* Those with a field say what a node is, which does not change. */
			if (!def->size && *was && *is && strcmp(was, is) != 0)
				add_difference(
					differences, def, port,
					nli_path("%s went from %s to %s", def->name, was, is).text);
		}
	}
}

static bool has_pkey(const char *keys, uint16_t wanted)
{
	uint16_t key;

	do
		key = nli_pkeys_next(&keys);
	while (key && key != wanted);
	return key;
}

static struct netloc_error pkeys_only_in(const char *keys, const char *others)
{
	struct netloc_error list = { "" };

	for (uint16_t key; (key = nli_pkeys_next(&keys));)
		if (!has_pkey(others, key))
			nli_error_list(&list, nli_label("0x%04x", key).text);
	return list;
}

/* By what came and went, so that ports with different tables can share a change. */
static void compare_pkeys(struct differences *differences, uint32_t port)
{
	const struct nli_match *match = differences->match;
	const struct nli_attribute_def *def = NLI_ATTRIBUTE(PKEYS);
	const char *was = NLI_REPORT_TEXT(match->old.fabric, def, match->new.ports[port]);
	const char *is = NLI_REPORT_TEXT(match->new.fabric, def, port);
	struct netloc_error gained, lost;

	if (!*was || !*is || !strcmp(was, is))
		return;
	gained = pkeys_only_in(is, was);
	lost = pkeys_only_in(was, is);
	if (*gained.text && *lost.text)
		add_difference(differences, def, port,
			       nli_path("gained %s and lost %s", gained.text, lost.text).text);
	else if (*gained.text)
		add_difference(differences, def, port, nli_path("gained %s", gained.text).text);
	else if (*lost.text)
		add_difference(differences, def, port, nli_path("lost %s", lost.text).text);
}

static int compare_causes(const struct difference *x, const struct difference *y)
{
	return x->kind != y->kind ? NLI_ORDER(x->kind, y->kind) : strcmp(x->words, y->words);
}

static int compare_differences(const void *a, const void *b)
{
	const struct difference *x = a, *y = b;
	int order = compare_causes(x, y);

	if (!order)
		order = nli_natural_compare(x->name, y->name);
	return order ? order : NLI_ORDER(x->new_port, y->new_port);
}

/* The chips of a switch, as a rule, change alike. */
static void drop_repeats(struct differences *differences)
{
	struct difference *all = differences->all.items;
	size_t kept = 0;

	for (size_t i = 0; i < differences->all.count; i++)
		if (kept && !compare_differences(&all[kept - 1], &all[i]))
			free(all[i].words);
		else
			all[kept++] = all[i];
	differences->all.count = kept;
}

/* "gpu01:mlx5_0", or "8 adapters of gpu[01-02]"; NULL without memory. The caller frees it. */
static char *name_nodes(const struct netloc_fabric *fabric, const struct difference *same,
			size_t count)
{
	const char **names = NLI_NEW(const char *, count);
	uint32_t previous = NLI_NONE, nodes = 0;
	char *list, *text = NULL;
	size_t named = 0;

	for (size_t i = 0; names && i < count; i++) {
		uint32_t node = nli_port(fabric, same[i].new_port)->node;

		nodes += node != previous;
		previous = node;
		if (!named || strcmp(names[named - 1], same[i].name) != 0)
			names[named++] = same[i].name;
	}
	list = names ? nli_hostlist_compress(names, named) : NULL;
	if (list && nodes == 1)
		text = strdup(nli_node_label(fabric, previous).text);
	else if (list)
		text = strdup(nli_path("%s %s %.*s%s",
				       nli_counted(nodes, nli_kind_names[same->kind]).text,
				       same->kind == NLI_KIND_ADAPTER ? "of" : "named", NAMES_MAX,
				       list, strlen(list) > NAMES_MAX ? "..." : "")
				      .text);
	free(list);
	free(names);
	return text;
}

static int add_change(const struct nli_match *match, const struct difference *same, size_t count)
{
	char *nodes = name_nodes(match->new.fabric, same, count);
	struct nli_change *change = NULL;

	if (nodes && same->def->owner == NLI_OF_NODE)
		change = nli_change_add(match, NLI_NODE_CHANGED, same->old_port, same->new_port,
					count, "%s on %s", same->words, nodes);
	else if (nodes)
		change = nli_change_add(match, NLI_PKEYS_CHANGED, same->old_port, same->new_port,
					count, "%s %s", nodes, same->words);
	free(nodes);
	if (!change || !NLI_EXTEND(&change->ports, count))
		return -ENOMEM;
	change->attribute = same->def->name;
	for (size_t i = 0; i < count; i++)
		change->ports.items[i] = same[i].new_port;
	return 0;
}

void nli_diff_attributes(const struct nli_match *match)
{
	struct differences differences = { .match = match };
	const struct difference *all;

	compare_nodes(&differences);
	/* Of a replacement too: partitions go by GUID, so it may have lost its place in one. */
	NLI_EACH_FABRIC_PORT(match->new.fabric, port)
		compare_pkeys(&differences, port);
	NLI_SORT(&differences.all, compare_differences);
	drop_repeats(&differences);
	all = differences.all.items;
	for (size_t first = 0, end; first < differences.all.count; first = end) {
		for (end = first + 1;
		     end < differences.all.count && !compare_causes(&all[first], &all[end]);)
			end++;
		match->changes->failed |= add_change(match, all + first, end - first) < 0;
	}
	NLI_EACH(difference, &differences.all)
		free(difference->words);
	free(differences.all.items);
}
