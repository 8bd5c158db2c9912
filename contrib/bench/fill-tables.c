/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * fill-tables NETFILE DIR: store a fat tree with LIDs and balanced tables, as a subnet manager
 * would leave it. It serves for sizes at which the simulator takes too long.
 */
#include <stdio.h>
#include <stdlib.h>

#include "netloc/query/distance.h"
#include "netloc/store/store.h"

struct routing {
	const struct netloc_fabric *fabric;
	struct nli_builder *builder;
	struct nli_distances distances;
	unsigned next_lid;
};

static void assign_lid(struct routing *routing, uint32_t port)
{
	const struct nli_port *record = nli_port(routing->fabric, port);

	nli_builder_add_port(
		routing->builder,
		&(struct nli_port_fact){ .node_guid = nli_node(routing->fabric, record->node)->guid,
					 .number = record->number,
					 .lid = (uint16_t)routing->next_lid++ });
}

/* Each tier takes its own digit of the LID, so that the choices of two tiers are independent. */
static void route_at(struct routing *routing, uint32_t node, unsigned first_lid,
		     const uint8_t *own_ports, unsigned count)
{
	const struct netloc_fabric *fabric = routing->fabric;
	uint8_t ways[NLI_PORT_MAX], entries[NLI_PORT_MAX];
	unsigned way_count = 0;

	NLI_EACH_PORT(fabric, node, port)
		if (nli_is_switch(fabric, nli_peer_node(fabric, port)) &&
		    routing->distances.depth[nli_peer_node(fabric, port)] <
			    routing->distances.depth[node])
			ways[way_count++] = nli_port(fabric, port)->number;
	for (unsigned i = 0, lid = first_lid; i < count; i++, lid++)
		entries[i] = way_count
				     ? ways[(nli_node(fabric, node)->tier ? lid / way_count : lid) %
					    way_count]
				     : own_ports[i];
	nli_builder_add_entries(routing->builder, nli_node(fabric, node)->guid, first_lid, entries,
				count);
}

static void route_to_leaf(struct routing *routing, uint32_t leaf)
{
	const struct netloc_fabric *fabric = routing->fabric;
	unsigned first_lid = routing->next_lid, count = 0;
	uint8_t own_ports[NLI_PORT_MAX];

	NLI_EACH_PORT(fabric, leaf, port)
		if (nli_node(fabric, nli_peer_node(fabric, port))->kind == NLI_KIND_ADAPTER) {
			assign_lid(routing, nli_port(fabric, port)->peer);
			own_ports[count++] = nli_port(fabric, port)->number;
		}
	nli_distances_from_port(&routing->distances, nli_node(fabric, leaf)->first_port);
	for (uint32_t i = 0; i < routing->distances.count; i++)
		route_at(routing, routing->distances.queue[i], first_lid, own_ports, count);
}

static int fill(struct netloc_fabric **fabricp, struct netloc_error *err)
{
	struct netloc_fabric *bare = *fabricp;
	struct routing routing = { bare, nli_builder_new(), .next_lid = 1 };
	bool ok = !nli_distances_init(&routing.distances, bare) && routing.builder;
	int rc;

	if (ok)
		nli_builder_add_fabric(routing.builder, bare);
	for (uint32_t node = 0; ok && node < nli_count(bare, NLI_SECTION_NODES); node++)
		if (nli_node(bare, node)->tier == 0)
			route_to_leaf(&routing, node);
	nli_distances_release(&routing.distances);
	rc = ok ? nli_builder_finish(routing.builder, fabricp, err) : nli_fail_memory(err);
	nli_builder_free(routing.builder);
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
