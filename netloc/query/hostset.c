/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/query/hostset.h"

#include <stdlib.h>

#include "netloc/model/route.h"
#include "netloc/util/hostlist.h"

int nli_hostset_init(struct nli_hostset *set, const struct netloc_fabric *fabric)
{
	*set = (struct nli_hostset){ fabric, NLI_NEW(uint8_t, nli_host_count(fabric) / 8) };
	return set->bits ? 0 : -ENOMEM;
}

bool nli_hostset_has(const struct nli_hostset *set, uint32_t host)
{
	return set->bits[host / 8] >> host % 8 & 1;
}

void nli_hostset_add_port(struct nli_hostset *set, uint32_t port)
{
	uint32_t host = nli_node(set->fabric, nli_port(set->fabric, port)->node)->host;

	if (host != NLI_NONE && set->bits)
		set->bits[host / 8] |= 1U << host % 8;
}

void nli_hostset_add_attached(struct nli_hostset *set, uint32_t node)
{
	NLI_EACH_PORT(set->fabric, node, port)
		nli_hostset_add_port(set, nli_port(set->fabric, port)->peer);
}

int nli_hostset_add_below(struct nli_hostset *set, uint32_t node)
{
	const struct netloc_fabric *fabric = set->fabric;
	uint32_t *queue = reallocarray(NULL, nli_node_count(fabric), sizeof(*queue)), count = 0;
	bool *seen = NLI_NEW(bool, nli_node_count(fabric));

	if (queue && seen)
		queue[count++] = node;
	for (uint32_t i = 0; i < count; i++) {
		nli_hostset_add_attached(set, queue[i]);
		NLI_EACH_PORT(fabric, queue[i], port) {
			uint32_t peer = nli_peer_node(fabric, port);

			if (nli_is_uplink(fabric, nli_port(fabric, port)->peer) && !seen[peer]) {
				seen[peer] = true;
				queue[count++] = peer;
			}
		}
	}
	free(queue);
	free(seen);
	return count ? 0 : -ENOMEM;
}

uint32_t nli_hostset_count(const struct nli_hostset *set)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i <= nli_host_count(set->fabric) / 8; i++)
		count += (uint32_t)__builtin_popcount(set->bits[i]);
	return count;
}

char *nli_hostset_text(const struct nli_hostset *set)
{
	const char **names = NLI_NEW(const char *, nli_hostset_count(set));
	size_t count = 0;
	char *text;

	if (!names)
		return NULL;
	NLI_EACH_HOST(set->fabric, host)
		if (nli_hostset_has(set, host))
			names[count++] = nli_host_name(set->fabric, host);
	text = nli_hostlist_compress(names, count);
	free(names);
	return text;
}
