/* SPDX-License-Identifier: BSD-3-Clause */
/* From facts to an image: run the steps, then pack their results. */
#include "netloc/builder/draft.h"
#include "netloc/model/route.h"

static void note_next_switches(struct nli_draft *draft)
{
	draft->next_switch = nli_builder_filled(draft->builder, draft->port_count, NLI_NONE);
	for (uint32_t port = 0; draft->next_switch && port < draft->port_count; port++)
		if (nli_carries_data(&draft->ports[port]))
			draft->next_switch[port] = nli_draft_peer_switch(draft, port);
}

static nli_step_fn *const merging[] = {
	nli_draft_aliases,   nli_draft_nodes,	 nli_draft_ports,	  nli_draft_cables,
	nli_draft_addresses, nli_draft_tables,	 nli_draft_sparse_values, nli_draft_counters,
	nli_draft_groups,    nli_draft_adaptive, nli_draft_chassis,	  nli_draft_names,
};
static nli_step_fn *const deriving[] = {
	nli_draft_rename, nli_draft_hosts,  nli_draft_rails,
	nli_draft_tiers,  nli_draft_coords, note_next_switches,
};

static void run(struct nli_builder *builder, nli_step_fn *const *steps, size_t count)
{
	for (size_t i = 0; i < count && !builder->failure; i++) {
		builder->where = (struct nli_file_line){ 0 };
		steps[i](builder->draft);
	}
}

static void merge(struct nli_builder *builder)
{
	if (builder->draft)
		return;
	builder->draft = NLI_BUILDER_NEW(builder, struct nli_draft, 1);
	builder->summary.planes = 1;
	if (builder->draft)
		*builder->draft =
			(struct nli_draft){ .builder = builder, .summary = builder->summary };
	run(builder, merging, NLI_COUNT(merging));
}

struct nli_builder_adapter nli_builder_find_adapter(struct nli_builder *builder, uint64_t node_guid,
						    uint64_t port_guid)
{
	struct nli_builder_adapter adapter = { 0 };
	const struct nli_draft *draft;
	uint32_t node, port;

	merge(builder);
	draft = builder->draft;
	if (builder->failure || !draft)
		return adapter;
	port = nli_draft_find_port(draft, port_guid);
	node = port != NLI_NONE ? draft->ports[port].node : nli_draft_find_node(draft, node_guid);
	if (node == NLI_NONE || draft->nodes[node].kind != NLI_KIND_ADAPTER)
		return adapter;
	adapter.guid = draft->nodes[node].guid;
	if (draft->nodes[node].naming != NLI_NAMING_GUID)
		adapter.name = draft->texts[node].name;
	return adapter;
}

int nli_builder_finish(struct nli_builder *builder, struct netloc_fabric **fabricp,
		       struct netloc_error *err)
{
	struct nli_image *image = NULL;

	merge(builder);
	run(builder, deriving, NLI_COUNT(deriving));
	if (!builder->failure)
		image = nli_draft_pack(builder->draft);
	if (!image)
		return nli_fail(err, builder->failure, "%s", builder->cause.text);
	return nli_fabric_adopt(image, image->size, fabricp, err);
}
