/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/cabling/renamed-hosts.h"

#include <stdlib.h>
#include <strings.h>

/* What the adapters of one of the fabric's hosts were called, and are. */
struct host_names {
	const char *old, *new;
	uint32_t adapter; /* the last one met */
	bool is_certain; /* one adapter in another place may be a spare part */
	bool is_mixed; /* they come from several hosts */
};

/* Otherwise it is down or has a factory description, and its name is only remembered. */
static bool has_own_name(const struct nli_cabling *cabling, const struct nli_expected_node *node)
{
	return node->node != NLI_NONE &&
	       nli_node(cabling->fabric, node->node)->naming != NLI_NAMING_GUID;
}

static void add_cable(const struct nli_cabling *cabling, const struct nli_expected_cable *cable,
		      struct host_names *hosts)
{
	const struct nli_expected_node *node = nli_end_node(cabling, cable->ends[0]);
	const char *old = node->former_name ? node->former_name : node->name;
	struct host_names *host;

	if (node->kind != NLI_KIND_ADAPTER || !has_own_name(cabling, node) ||
	    nli_node(cabling->fabric, node->node)->host == NLI_NONE)
		return;
	host = &hosts[nli_node(cabling->fabric, node->node)->host];
	host->is_mixed |= host->old && strcasecmp(host->old, old) != 0;
	host->is_certain |=
		(host->old && host->adapter != node->node) || nli_cable_is_present(cabling, cable);
	host->old = old;
	host->new = node->name;
	host->adapter = node->node;
}

static int compare_old(const void *first, const void *second)
{
	const struct host_names *a = first, *b = second;

	return strcasecmp(a->old, b->old);
}

/* Leaves those that come from one host, sorted by its name, and returns their number. */
static size_t keep_certain(struct host_names *hosts, size_t count)
{
	size_t kept = 0;

	for (size_t i = 0; i < count; i++)
		if (hosts[i].is_certain && !hosts[i].is_mixed)
			hosts[kept++] = hosts[i];
	nli_sort(hosts, kept, sizeof(*hosts), compare_old);
	/* A host whose adapters now have several names has no one new name. */
	for (size_t i = 1; i < kept; i++)
		if (!compare_old(&hosts[i - 1], &hosts[i]))
			hosts[i - 1].new = hosts[i].new = NULL;
	return kept;
}

static bool has_new_names(const struct nli_cabling *cabling)
{
	NLI_EACH(node, &cabling->nodes)
		if (node->former_name)
			return true;
	return false;
}

void nli_cabling_follow_renamed_hosts(struct nli_cabling *cabling)
{
	size_t count = nli_host_count(cabling->fabric);
	struct host_names *hosts;

	if (!has_new_names(cabling))
		return;
	hosts = NLI_NEW(struct host_names, count);
	if (!hosts) {
		cabling->failed = true;
		return;
	}
	NLI_EACH(cable, &cabling->cables)
		add_cable(cabling, cable, hosts);
	count = keep_certain(hosts, count);
	for (uint32_t i = 0; i < cabling->nodes.count; i++) {
		const struct nli_expected_node *node = &cabling->nodes.items[i];
		const struct host_names key = { .old = node->name }, *host;

		if (node->kind != NLI_KIND_ADAPTER || has_own_name(cabling, node))
			continue;
		host = bsearch(&key, hosts, count, sizeof(*hosts), compare_old);
		if (host && host->new)
			nli_cabling_rename(cabling, i, host->new);
	}
	free(hosts);
}
