/* SPDX-License-Identifier: BSD-3-Clause */
/* From facts to an image: run the steps, pack their results, and merge any planes. */
#include <stdlib.h>

#include "netloc/builder/draft.h"
#include "netloc/builder/planes.h"
#include "netloc/model/lookup.h"
#include "netloc/model/planes.h"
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
	nli_draft_rename, nli_draft_hosts,  nli_draft_rails,	nli_draft_likes,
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

/* The image, which the caller frees; NULL after a failure. */
static struct nli_image *build(struct nli_builder *builder)
{
	merge(builder);
	run(builder, deriving, NLI_COUNT(deriving));
	return builder->failure ? NULL : nli_draft_pack(builder->draft);
}

/* Returns NULL also for a fabric without planes. */
static struct nli_image *build_merged(struct nli_planes *planes, uint8_t only)
{
	nli_planes_find_chips(planes);
	if (planes->count < 2 || planes->builder->failure)
		return NULL;
	nli_planes_find_cables(planes);
	if (planes->builder->failure)
		return NULL;
	nli_planes_add_facts(planes, only);
	nli_planes_add_tables(planes, only);
	return build(planes->builder);
}

/* A copy of the merged image that holds the other; NULL without memory. */
static struct nli_image *nest(const struct nli_planes *planes, const struct nli_image *image)
{
	const struct netloc_fabric *chips = planes->fabric, merged = { .image = image };
	uint32_t *ports = nli_builder_filled(planes->builder, nli_port_count(chips), NLI_NONE);
	struct nli_span sections[NLI_SECTIONS];
	struct nli_image *nested;

	if (!ports)
		return NULL;
	NLI_EACH_FABRIC_PORT(chips, port) {
		uint32_t first = planes->first_chip[nli_port(chips, port)->node];
		uint32_t node = nli_find_node(&merged, nli_node(chips, first)->guid);

		ports[port] = nli_node_port(nli_node(&merged, node), planes->numbers[port]);
	}
	for (enum nli_section i = 0; i < NLI_SECTIONS; i++)
		sections[i] = (struct nli_span){ nli_items(&merged, i), nli_count(&merged, i) };
	sections[NLI_SECTION_BY_CHIP] = (struct nli_span){ chips->image, chips->image->size };
	sections[NLI_SECTION_MERGED_PORTS] = (struct nli_span){ ports, nli_port_count(chips) };
	nested = nli_builder_check_alloc(planes->builder,
					 nli_image_assemble(&image->summary, sections));
	if (nested) {
		nested->summary.planes = (uint8_t)planes->count;
		nli_image_seal(nested);
	}
	return nested;
}

/* Replace the image of a fabric that has planes. After a failure it is freed. */
static int merge_planes(const struct nli_builder *source, struct nli_image **imagep,
			struct netloc_error *err)
{
	const struct netloc_fabric chips = { .image = *imagep };
	struct nli_planes planes = { nli_builder_new(), .fabric = &chips };
	struct nli_image *merged, *result = *imagep;
	int rc;

	if (!planes.builder) {
		free(*imagep);
		return nli_fail_memory(err);
	}
	planes.builder->devices = source->devices;
	merged = build_merged(&planes, 0);
	if (merged)
		result = nest(&planes, merged);
	rc = nli_builder_status(planes.builder, err);
	if (rc < 0 || merged)
		free(*imagep);
	*imagep = result;
	free(merged);
	nli_builder_free(planes.builder);
	return rc;
}

int nli_builder_finish(struct nli_builder *builder, struct netloc_fabric **fabricp,
		       struct netloc_error *err)
{
	struct nli_image *image = build(builder);
	int rc;

	if (!image)
		return nli_fail(err, builder->failure, "%s", builder->cause.text);
	rc = merge_planes(builder, &image, err);
	return rc < 0 ? rc : nli_fabric_adopt(image, image->size, fabricp, err);
}

int nli_plane_new(const struct netloc_fabric *fabric, unsigned plane, struct netloc_fabric **planep,
		  struct netloc_error *err)
{
	const struct netloc_fabric chips = nli_by_chip(fabric);
	struct nli_planes planes = { nli_builder_new(), .fabric = &chips };
	struct nli_image *image;
	int rc;

	if (!planes.builder)
		return nli_fail_memory(err);
	image = build_merged(&planes, (uint8_t)(1U << plane));
	if (!image)
		nli_builder_fail(planes.builder, -EINVAL, "the fabric has no planes");
	rc = nli_builder_status(planes.builder, err);
	nli_builder_free(planes.builder);
	return image ? nli_fabric_adopt(image, image->size, planep, err) : rc;
}
