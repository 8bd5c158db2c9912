/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * fill-tables NETFILE DIR: store a fat tree with LIDs and balanced tables, as a subnet manager
 * would leave it. It serves for sizes at which the simulator takes too long.
 */
#include <stdio.h>
#include <stdlib.h>

#include "netloc/model/route.h"
#include "netloc/store/store.h"

struct manager {
	const struct netloc_fabric *fabric;
	struct nli_builder *builder;
	struct nli_routing shortest;
	unsigned next_lid;
};

static void assign_lid(struct manager *manager, uint32_t port)
{
	const struct nli_port *record = nli_port(manager->fabric, port);

	nli_builder_add_port(
		manager->builder,
		&(struct nli_port_fact){ .node_guid = nli_node(manager->fabric, record->node)->guid,
					 .number = record->number,
					 .lid = (uint16_t)manager->next_lid++ });
}

/* Each tier takes its own digit of the LID, so that the choices of two tiers are independent. */
static void route_at(struct manager *manager, const struct nli_node *node, unsigned first_lid,
		     unsigned count)
{
	uint8_t entries[NLI_PORT_MAX];
	struct nli_next_hops hops;

	if (nli_next_hops(&manager->shortest, node, &hops) != NETLOC_ROUTE_OK)
		return;
	for (unsigned i = 0, lid = first_lid; i < count; i++, lid++) {
		unsigned digit = node->tier ? lid / hops.count : lid;

		entries[i] = (uint8_t)hops.numbers[digit % hops.count];
	}
	nli_builder_add_entries(manager->builder, node->guid, first_lid, entries, count);
}

static void route_to_leaf(struct manager *manager, uint32_t leaf)
{
	const struct netloc_fabric *fabric = manager->fabric;
	unsigned first_lid = manager->next_lid, count = 0;
	uint8_t own_ports[NLI_PORT_MAX];

	NLI_EACH_PORT(fabric, leaf, port)
		if (nli_node(fabric, nli_peer_node(fabric, port))->kind == NLI_KIND_ADAPTER) {
			assign_lid(manager, nli_port(fabric, port)->peer);
			own_ports[count++] = nli_port(fabric, port)->number;
		}
	nli_builder_add_entries(manager->builder, nli_node(fabric, leaf)->guid, first_lid,
				own_ports, count);
	nli_routing_set_destination(&manager->shortest, nli_node(fabric, leaf)->first_port, 0);
	for (uint32_t i = 1; i < manager->shortest.distances.count; i++)
		route_at(manager, nli_node(fabric, manager->shortest.distances.queue[i]), first_lid,
			 count);
}

static int fill(struct netloc_fabric **fabricp, struct netloc_error *err)
{
	struct netloc_fabric *bare = *fabricp;
	struct manager manager = { bare, nli_builder_new(), .next_lid = 1 };
	bool ok =
		!nli_routing_init(&manager.shortest, bare, NLI_ROUTING_SHORTEST) && manager.builder;
	int rc;

	if (ok)
		nli_builder_add_fabric(manager.builder, bare);
	for (uint32_t node = 0; ok && node < nli_node_count(bare); node++)
		if (nli_node(bare, node)->tier == 0)
			route_to_leaf(&manager, node);
	nli_routing_release(&manager.shortest);
	rc = ok ? nli_builder_finish(manager.builder, fabricp, err) : nli_fail_memory(err);
	nli_builder_free(manager.builder);
	if (!rc)
		nli_fabric_close(bare);
	return rc;
}

int main(int argc, char **argv)
{
	struct netloc_error err = { "usage: fill-tables NETFILE DIR" };
	struct nli_open_options open_options = { .sources = { (const char **)argv + 1, 1, 1 } };
	struct nli_path prefix = nli_path(".");
	struct nli_open_result source = { 0 };
	struct netloc_ctx ctx;
	bool ok;

	nli_ctx_init(&ctx, &prefix);
	ok = argc == 3 && !nli_sources_open(&ctx, &open_options, &source, &err) &&
	     !fill(source.snapshot.fabrics.items, &err) &&
	     !nli_store(&ctx, &source, &(struct nli_store_options){ .directory = argv[2] }, &err);
	if (!ok)
		fprintf(stderr, "fill-tables: %s\n", err.text);
	nli_open_result_release(&source);
	return !ok;
}
