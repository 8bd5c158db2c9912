/* SPDX-License-Identifier: BSD-3-Clause */
/* From facts to an image: run the steps, then pack their results. */
#include "netloc/builder/draft.h"
#include "netloc/model/route.h"

static void note_next_switches(struct nli_draft *draft)
{
	draft->next_switch = nli_draft_filled(draft, draft->port_count, NLI_NONE);
	for (uint32_t port = 0; draft->next_switch && port < draft->port_count; port++)
		if (nli_carries_data(&draft->ports[port]))
			draft->next_switch[port] = nli_draft_peer_switch(draft, port);
}

static void (*const steps[])(struct nli_draft *) = {
	nli_draft_aliases,   nli_draft_nodes,  nli_draft_ports,		nli_draft_cables,
	nli_draft_addresses, nli_draft_tables, nli_draft_sparse_values, nli_draft_counters,
	nli_draft_chassis,   nli_draft_names,  nli_draft_hosts,		nli_draft_rails,
	nli_draft_tiers,     nli_draft_coords, note_next_switches,
};

int nli_builder_finish(struct nli_builder *builder, struct netloc_fabric **fabricp,
		       struct netloc_error *err)
{
	struct nli_draft draft = {
		.builder = builder,
		.summary = builder->summary,
	};
	struct nli_image *image = NULL;

	for (size_t i = 0; i < NLI_COUNT(steps) && !builder->failure; i++) {
		builder->where = (struct nli_file_line){ 0 };
		steps[i](&draft);
	}
	if (!builder->failure)
		image = nli_draft_pack(&draft);
	if (!image)
		return nli_fail(err, builder->failure, "%s", builder->cause.text);
	return nli_fabric_adopt(image, image->size, fabricp, err);
}
