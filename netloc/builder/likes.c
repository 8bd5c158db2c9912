/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Which hosts lack rails that their likes have. Hosts are alike if their names are of one form and
 * their adapters of one model, so a login or a storage node is not compared with a GPU node. Such a
 * host's ports keep the rails that they would have had.
 */
#include <string.h>

#include "netloc/builder/draft.h"

/* More kinds of host than this under one form of name say nothing of what is usual. */
#define KINDS_MAX 64

struct host {
	const char *stem;
	uint32_t index;
	uint16_t model;
	uint16_t cabled;
};

struct search {
	struct nli_draft *draft;
	uint32_t *
		kind_of; /* per host: the first of those with its stem, its model and its devices */
	uint32_t *sizes; /* per such first host: how many they are */
};

static uint32_t port_of(const struct nli_draft *draft, uint32_t host, unsigned nth)
{
	return draft->host_ports[draft->hosts[host].first_port + nth];
}

static int compare_ports(const struct nli_draft *draft, uint32_t a, uint32_t b)
{
	int order = nli_natural_compare(draft->texts[draft->ports[a].node].device,
					draft->texts[draft->ports[b].node].device);

	return order ? order : NLI_ORDER(draft->ports[a].number, draft->ports[b].number);
}

static int compare_classes(const struct host *a, const struct host *b)
{
	int order = strcmp(a->stem, b->stem);

	return order ? order : NLI_ORDER(a->model, b->model);
}

/* Those with most cables first. */
static int compare_kinds(const struct nli_draft *draft, const struct host *a, const struct host *b)
{
	int order = compare_classes(a, b);

	if (!order)
		order = NLI_ORDER(b->cabled, a->cabled);
	for (unsigned i = 0; !order && i < a->cabled; i++)
		order = compare_ports(draft, port_of(draft, a->index, i),
				      port_of(draft, b->index, i));
	return order;
}

static int compare_hosts(const void *first, const void *second, void *draft)
{
	const struct host *a = first, *b = second;
	int order = compare_kinds(draft, a, b);

	return order ? order : NLI_ORDER(a->index, b->index);
}

/* The position among another host's cabled ports of the one that has this one's name; or -1. */
static int find_port(const struct nli_draft *draft, const struct host *other, uint32_t port)
{
	for (unsigned i = 0; i < other->cabled; i++)
		if (!compare_ports(draft, port_of(draft, other->index, i), port))
			return (int)i;
	return -1;
}

static bool is_part_of(const struct nli_draft *draft, const struct host *host,
		       const struct host *whole)
{
	for (unsigned i = 0; i < host->cabled; i++)
		if (find_port(draft, whole, port_of(draft, host->index, i)) < 0)
			return false;
	return host->cabled < whole->cabled;
}

/* Do at least two thirds of the hosts on its first leaf have the other kind's devices, or lack
 * some? */
static bool neighbours_agree(const struct search *search, const struct host *host, uint32_t kind)
{
	const struct nli_draft *draft = search->draft;
	uint32_t leaf = nli_draft_peer_switch(draft, port_of(draft, host->index, 0));
	unsigned agreeing = 0, own = 0;

	if (leaf == NLI_NONE)
		return false;
	for (uint32_t port = draft->nodes[leaf].first_port; port < nli_draft_ports_end(draft, leaf);
	     port++) {
		uint32_t peer = draft->ports[port].peer;
		uint32_t other =
			peer == NLI_NONE ? NLI_NONE : draft->nodes[draft->ports[peer].node].host;

		agreeing += other != NLI_NONE &&
			    (search->kind_of[other] == kind || draft->hosts[other].like == kind);
		own += other != NLI_NONE && search->kind_of[other] == search->kind_of[host->index];
	}
	return agreeing >= 2 * own;
}

/*
 * Half the rails or fewer may be another design, such as CPU nodes among GPU nodes, so that takes
 * more evidence than one rail of many does.
 */
static bool lacks_rails(const struct search *search, const struct host *host,
			const struct host *like)
{
	uint32_t many = search->sizes[like->index],
		 few = search->sizes[search->kind_of[host->index]];

	if (many < 2 || !is_part_of(search->draft, host, like))
		return false;
	if (2 * host->cabled > like->cabled)
		return 2 * many >= few;
	return many >= 3 * few && (neighbours_agree(search, host, like->index) ||
				   (2 * host->cabled == like->cabled && few > 1));
}

static int compare_rails(const void *a, const void *b, void *draft)
{
	const struct nli_port *ports = ((const struct nli_draft *)draft)->ports;

	return NLI_ORDER(ports[*(const uint32_t *)a].rail, ports[*(const uint32_t *)b].rail);
}

/* Are its devices, in the order of their rails, the first of the other's? */
static bool has_first_names(const struct nli_draft *draft, const struct host *host,
			    const struct host *like)
{
	for (unsigned i = 0; i < host->cabled; i++)
		if (find_port(draft, like, port_of(draft, host->index, i)) != (int)i)
			return false;
	return true;
}

static void follow_like(struct nli_draft *draft, const struct host *host, const struct host *like)
{
	uint32_t *ports = draft->host_ports + draft->hosts[host->index].first_port;

	draft->hosts[host->index].like = like->index;
	/* Linux numbers the devices that it finds, so when one dies the last name goes. The leaves
	 * tell. */
	if (has_first_names(draft, host, like))
		return;
	for (unsigned i = 0; i < host->cabled; i++) {
		unsigned nth = (unsigned)find_port(draft, like, ports[i]);

		draft->ports[ports[i]].rail = draft->ports[port_of(draft, like->index, nth)].rail;
	}
	nli_sort_with(ports, host->cabled, sizeof(*ports), compare_rails, draft);
}

/* The hosts are of one class. Of the kinds that a host may be a part of, the commonest counts. */
static void search_class(const struct search *search, const struct host *hosts, size_t count)
{
	const struct host *kinds[KINDS_MAX];
	size_t kind_count = 0;

	for (const struct host *host = hosts; host < hosts + count; host++) {
		const struct host *like = NULL;

		for (size_t i = 0; i < kind_count; i++)
			if ((!like ||
			     search->sizes[kinds[i]->index] > search->sizes[like->index]) &&
			    lacks_rails(search, host, kinds[i]))
				like = kinds[i];
		if (like)
			follow_like(search->draft, host, like);
		else if (search->kind_of[host->index] == host->index && kind_count < KINDS_MAX)
			kinds[kind_count++] = host;
	}
}

/* Returns false for a host that nothing can be said of. */
static bool describe_host(struct nli_draft *draft, uint32_t index, struct host *host)
{
	const struct nli_host *record = &draft->hosts[index];
	uint32_t node = record->name;

	*host = (struct host){ .index = index, .model = draft->nodes[node].device_id };
	while (host->cabled < record->port_count &&
	       draft->ports[port_of(draft, index, host->cabled)].peer != NLI_NONE)
		host->cabled++;
	if (!record->named || !host->cabled || !*draft->texts[node].device)
		return false;
	host->stem = nli_builder_copy_text(
		draft->builder, nli_name_stem(draft->texts[node].name).text, NLI_NAME_MAX);
	return true;
}

void nli_draft_likes(struct nli_draft *draft)
{
	struct search search = { draft,
				 nli_builder_filled(draft->builder, draft->host_count, NLI_NONE),
				 nli_builder_filled(draft->builder, draft->host_count, 0) };
	struct host *hosts = NLI_BUILDER_NEW(draft->builder, struct host, draft->host_count);
	size_t count = 0;

	/* With a port each, no host can lack one. */
	if (draft->builder->failure || draft->host_port_count == draft->host_count)
		return;
	for (uint32_t i = 0; i < draft->host_count; i++)
		count += describe_host(draft, i, &hosts[count]);
	nli_sort_with(hosts, count, sizeof(*hosts), compare_hosts, draft);
	for (size_t i = 0, first = 0; i < count; i++) {
		if (compare_kinds(draft, &hosts[first], &hosts[i]))
			first = i;
		search.kind_of[hosts[i].index] = hosts[first].index;
		search.sizes[hosts[first].index]++;
	}
	for (size_t first = 0, end; first < count; first = end) {
		for (end = first + 1; end < count && !compare_classes(&hosts[first], &hosts[end]);)
			end++;
		search_class(&search, hosts + first, end - first);
	}
}
