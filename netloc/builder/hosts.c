/* SPDX-License-Identifier: BSD-3-Clause */
/* Hosts: the adapters that have one name. */
#include <fnmatch.h>
#include <string.h>

#include "netloc/builder/draft.h"

static void add_adapter(struct nli_draft *draft, uint32_t node)
{
	struct nli_host *host = &draft->hosts[draft->host_count - 1];

	draft->nodes[node].host = draft->host_count - 1;
	host->named |= draft->nodes[node].naming != NLI_NAMING_GUID;
	draft->summary.unnamed_adapters += draft->nodes[node].naming == NLI_NAMING_GUID;
	for (uint32_t port = draft->nodes[node].first_port; port < nli_draft_ports_end(draft, node);
	     port++) {
		if (!draft->ports[port].known)
			continue;
		if (host->port_count == NLI_NO_RAIL) {
			nli_builder_fail(draft->builder, -EFBIG, "%s has more than %d ports",
					 draft->texts[node].name, NLI_NO_RAIL);
			return;
		}
		draft->host_ports[draft->host_port_count++] = port;
		host->port_count++;
	}
}

static bool is_wanted(const struct nli_draft *draft, uint32_t node)
{
	const struct nli_texts *patterns = &draft->builder->devices;

	for (size_t i = 0; i < patterns->count; i++)
		if (!fnmatch(patterns->items[i], draft->texts[node].device, 0))
			return true;
	return !patterns->count;
}

static int compare_short_names(const void *a, const void *b, void *arg)
{
	const struct nli_draft *draft = arg;
	uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;
	int order = nli_short_name_compare(draft->texts[draft->hosts[i].name].name,
					   draft->texts[draft->hosts[j].name].name);

	return order ? order : NLI_ORDER(i, j);
}

/* This leaves each host's ports in natural order of device name. */
void nli_draft_hosts(struct nli_draft *draft)
{
	const char *name = NULL;

	draft->hosts = NLI_BUILDER_NEW(draft->builder, struct nli_host,
				       draft->summary.nodes_of_kind[NLI_KIND_ADAPTER]);
	draft->host_ports = NLI_BUILDER_NEW(draft->builder, uint32_t, draft->port_count);
	if (!draft->hosts || !draft->host_ports)
		return;
	for (uint32_t i = 0; i < draft->node_count; i++) {
		uint32_t node = draft->nodes_by_name[i];

		if (draft->nodes[node].kind != NLI_KIND_ADAPTER || !is_wanted(draft, node))
			continue;
		if (!name || strcmp(name, draft->texts[node].name) != 0)
			draft->hosts[draft->host_count++] = (struct nli_host){
				.name = node, .like = NLI_NONE, .first_port = draft->host_port_count
			};
		name = draft->texts[node].name;
		add_adapter(draft, node);
	}
	draft->hosts_by_short_name = nli_builder_sequence(draft->builder, draft->host_count);
	if (draft->hosts_by_short_name)
		nli_sort_with(draft->hosts_by_short_name, draft->host_count, sizeof(uint32_t),
			      compare_short_names, draft);
}
