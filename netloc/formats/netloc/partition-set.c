/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/formats/netloc/partition-set.h"

static void add_link(struct nli_partition_set *membership, uint32_t link)
{
	const struct nli_netloc_graph *view = membership->view;

	for (size_t i = 0; i < view->partition_words && link != NLI_NONE; i++)
		membership->words[i] |= view->link_partitions[link * view->partition_words + i];
}

static void add_switch(struct nli_partition_set *membership, uint32_t vertex)
{
	const struct nli_netloc_graph *view = membership->view;

	NLI_EACH_PORT(view->fabric, view->vertices[vertex].node, port)
		add_link(membership, view->link_of_port[port]);
}

struct nli_partition_set nli_partition_set_of_links(const struct nli_netloc_graph *view,
						    uint32_t first, uint32_t count)
{
	struct nli_partition_set membership = { .view = view };

	for (uint32_t link = first; link < first + count; link++)
		add_link(&membership, link);
	return membership;
}

struct nli_partition_set nli_partition_set_of_vertex(const struct nli_netloc_graph *view,
						     uint32_t vertex)
{
	const struct nli_vertex *own = &view->vertices[vertex];
	struct nli_partition_set membership = { .view = view };

	if (vertex < view->host_count)
		membership.words[view->partition_of_host[vertex] / 64] =
			UINT64_C(1) << view->partition_of_host[vertex] % 64;
	else if (!own->member_count)
		add_switch(&membership, vertex);
	for (uint32_t i = 0; i < own->member_count; i++)
		add_switch(&membership, view->members[own->first_member + i]);
	return membership;
}

uint32_t nli_partition_set_next(const struct nli_partition_set *membership, uint32_t first)
{
	for (uint32_t i = first; i < membership->view->partitions.count; i++)
		if (membership->words[i / 64] >> i % 64 & 1)
			return i;
	return NLI_NONE;
}
