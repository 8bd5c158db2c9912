/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Rails. A host's cabled ports count from 0 in natural order of device name. On a host that has
 * fewer than its neighbours, that would shift the later ones: there each port takes the number
 * that its leaf has for most other hosts.
 */
#include <stdlib.h>

#include "netloc/builder/draft.h"

struct vote {
	uint32_t leaf;
	uint32_t value;
};

struct rails {
	struct nli_draft *draft;
	struct vote *votes;
	uint32_t *cabled; /* per host: how many of its ports are */
	uint32_t *usual_cabled; /* per leaf */
	uint32_t *usual_rail; /* per leaf */
};

static int compare_votes(const void *a, const void *b)
{
	const struct vote *x = a, *y = b;

	return NLI_ORDER_2(x->leaf, y->leaf, x->value, y->value);
}

/* The commonest value at each leaf. */
static void find_commonest(struct vote *votes, uint32_t count, bool tie_to_higher,
			   uint32_t *winners)
{
	uint32_t most = 0;

	qsort(votes, count, sizeof(*votes), compare_votes);
	for (uint32_t first = 0, end; first < count; first = end) {
		for (end = first + 1; end < count && !compare_votes(&votes[first], &votes[end]);)
			end++;
		if (!first || votes[first - 1].leaf != votes[first].leaf)
			most = 0;
		if (end - first + tie_to_higher > most) {
			most = end - first;
			winners[votes[first].leaf] = votes[first].value;
		}
	}
}

/* A lone unnamed adapter is probably one of several in its machine, so it has no say. */
static void count_votes(struct rails *rails, bool on_rails)
{
	const struct nli_draft *draft = rails->draft;
	uint32_t count = 0;

	for (uint32_t i = 0; i < draft->host_port_count; i++) {
		const struct nli_port *port = &draft->ports[draft->host_ports[i]];
		uint32_t leaf = nli_draft_peer_switch(draft, draft->host_ports[i]);
		uint32_t host = draft->nodes[port->node].host;

		if (leaf == NLI_NONE || !draft->hosts[host].named)
			continue;
		if (!on_rails)
			rails->votes[count++] = (struct vote){ leaf, rails->cabled[host] };
		else if (rails->cabled[host] == rails->usual_cabled[leaf])
			rails->votes[count++] = (struct vote){ leaf, port->rail };
	}
	find_commonest(rails->votes, count, !on_rails,
		       on_rails ? rails->usual_rail : rails->usual_cabled);
}

static uint32_t count_in_order(struct nli_draft *draft, const struct nli_host *host)
{
	uint32_t cabled = 0;

	for (uint32_t i = 0; i < host->port_count; i++) {
		struct nli_port *port = &draft->ports[draft->host_ports[host->first_port + i]];

		if (port->peer != NLI_NONE)
			port->rail = (uint16_t)cabled++;
	}
	return cabled;
}

static int compare_rails(const void *a, const void *b, void *draft)
{
	const struct nli_port *ports = ((const struct nli_draft *)draft)->ports;
	uint32_t i = *(const uint32_t *)a, j = *(const uint32_t *)b;

	return NLI_ORDER_2(ports[i].rail, ports[j].rail, i, j);
}

/* Two ports must not get one number, as they would where a leaf serves several rails. */
static bool rails_collide(const struct rails *rails, const struct nli_host *host,
			  uint32_t *taken_by)
{
	for (uint32_t i = 0; i < host->port_count; i++) {
		uint16_t rail =
			rails->draft->ports[rails->draft->host_ports[host->first_port + i]].rail;

		if (rail == NLI_NO_RAIL)
			continue;
		if (taken_by[rail] == host->first_port)
			return true;
		taken_by[rail] = host->first_port;
	}
	return false;
}

static void follow_neighbours(const struct rails *rails, uint32_t index, uint32_t *taken_by)
{
	struct nli_draft *draft = rails->draft;
	const struct nli_host *host = &draft->hosts[index];
	uint32_t *ports = draft->host_ports + host->first_port;

	for (uint32_t i = 0; i < host->port_count; i++) {
		uint32_t leaf = nli_draft_peer_switch(draft, ports[i]);

		if (leaf != NLI_NONE && rails->cabled[index] < rails->usual_cabled[leaf])
			draft->ports[ports[i]].rail = (uint16_t)rails->usual_rail[leaf];
	}
	if (rails_collide(rails, host, taken_by))
		count_in_order(draft, host);
	nli_sort_with(ports, host->port_count, sizeof(*ports), compare_rails, draft);
}

void nli_draft_rails(struct nli_draft *draft)
{
	uint32_t *taken_by = nli_builder_filled(draft->builder, draft->host_port_count, NLI_NONE);
	struct rails rails = {
		.draft = draft,
		.votes = NLI_BUILDER_NEW(draft->builder, struct vote, draft->host_port_count),
		.cabled = nli_builder_filled(draft->builder, draft->host_count, 0),
		.usual_cabled = nli_builder_filled(draft->builder, draft->node_count, 0),
		.usual_rail = nli_builder_filled(draft->builder, draft->node_count, 0),
	};

	if (draft->builder->failure)
		return;
	for (uint32_t host = 0; host < draft->host_count; host++)
		rails.cabled[host] = count_in_order(draft, &draft->hosts[host]);
	count_votes(&rails, false);
	count_votes(&rails, true);
	for (uint32_t host = 0; host < draft->host_count; host++)
		follow_neighbours(&rails, host, taken_by);
}
