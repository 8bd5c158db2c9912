/* SPDX-License-Identifier: BSD-3-Clause */
/* A finished draft as an image. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "netloc/builder/draft.h"

struct packing {
	struct nli_builder *builder;
	NLI_ARRAY(char) strings;
	struct nli_note *notes;
	struct nli_gap *gaps;
};

static uint32_t pack(struct packing *packing, const char *text)
{
	size_t offset = packing->strings.count, size = strlen(text) + 1;
	char *copy;

	if (offset && !*text)
		return 0;
	copy = nli_builder_check_alloc(packing->builder, NLI_EXTEND(&packing->strings, size));
	if (copy)
		memcpy(copy, text, size);
	return (uint32_t)offset;
}

static uint32_t pack_title(struct packing *packing, const struct nli_draft *draft)
{
	const struct nli_builder *builder = packing->builder;
	uint64_t subnet = NLI_DEFAULT_SUBNET;
	char title[32];

	for (uint32_t i = 0; i < draft->value_count; i++)
		if (draft->values[i].attribute == NLI_ATTR_SUBNET)
			subnet = draft->values[i].value;

	snprintf(title, sizeof(title), "IB-%s", nli_guid_colons(subnet).text);
	return pack(packing, builder->title && *builder->title ? builder->title : title);
}

/* In a fixed order, so that the image does not depend on the order of the facts. */
static void pack_texts(struct packing *packing, struct nli_draft *draft)
{
	struct nli_builder *builder = packing->builder;

	packing->notes = NLI_BUILDER_NEW(builder, struct nli_note, builder->notes.count);
	packing->gaps = NLI_BUILDER_NEW(builder, struct nli_gap, builder->gaps.count);
	if (!packing->notes || !packing->gaps)
		return;
	pack(packing, "");
	draft->summary.name = pack_title(packing, draft);
	for (uint32_t i = 0; i < draft->node_count; i++) {
		draft->nodes[i].name = pack(packing, draft->texts[i].name);
		draft->nodes[i].device = pack(packing, draft->texts[i].device);
		draft->nodes[i].description = pack(packing, draft->texts[i].description);
	}
	for (uint32_t i = 0; i < draft->host_count; i++)
		draft->hosts[i].name = draft->nodes[draft->hosts[i].name].name;
	for (size_t i = 0; i < builder->notes.count; i++) {
		packing->notes[i].key = pack(packing, builder->notes.items[i].key);
		packing->notes[i].value = pack(packing, builder->notes.items[i].value);
		packing->notes[i].from_admin = builder->notes.items[i].from_admin;
	}
	for (size_t i = 0; i < builder->gaps.count; i++) {
		const struct nli_gap_input *gap = &builder->gaps.items[i];

		packing->gaps[i] =
			(struct nli_gap){ gap->guid, gap->port, pack(packing, gap->message) };
	}
}

static struct nli_image *assemble(const struct packing *packing, const struct nli_draft *draft)
{
	const struct nli_span sections[NLI_SECTIONS] = {
		[NLI_SECTION_NODES] = { draft->nodes, draft->node_count },
		[NLI_SECTION_PORTS] = { draft->ports, draft->port_count },
		[NLI_SECTION_HOSTS] = { draft->hosts, draft->host_count },
		[NLI_SECTION_HOST_PORTS] = { draft->host_ports, draft->host_port_count },
		[NLI_SECTION_COORDS] = { draft->coords,
					 (size_t)draft->host_count * draft->summary.coord_count },
		[NLI_SECTION_NODES_BY_NAME] = { draft->nodes_by_name, draft->node_count },
		[NLI_SECTION_PORTS_BY_GUID] = { draft->ports_by_guid, draft->guid_count },
		[NLI_SECTION_PORT_OF_LID] = { draft->port_of_lid, draft->lid_count },
		[NLI_SECTION_NEXT_SWITCH] = { draft->next_switch, draft->port_count },
		[NLI_SECTION_TABLES] = { draft->tables, draft->table_bytes },
		[NLI_SECTION_TABLES_READ] = { draft->tables_read, (draft->table_bytes + 7) / 8 },
		[NLI_SECTION_SPARSE_VALUES] = { draft->values, draft->value_count },
		[NLI_SECTION_COUNTERS] = { draft->counters, draft->counter_count },
		[NLI_SECTION_NOTES] = { packing->notes, packing->builder->notes.count },
		[NLI_SECTION_GAPS] = { packing->gaps, packing->builder->gaps.count },
		[NLI_SECTION_STRINGS] = { packing->strings.items, packing->strings.count },
	};

	return nli_image_assemble(&draft->summary, sections);
}

struct nli_image *nli_draft_pack(struct nli_draft *draft)
{
	struct packing packing = { .builder = draft->builder };
	struct nli_image *image = NULL;

	pack_texts(&packing, draft);
	if (!draft->builder->failure)
		image = nli_builder_check_alloc(draft->builder, assemble(&packing, draft));
	free(packing.strings.items);
	return image;
}
