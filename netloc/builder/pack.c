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

static uint32_t add_string(struct packing *packing, const char *text)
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

static void name_fabric(struct nli_draft *draft)
{
	const char *name = draft->builder->name;
	uint64_t subnet = NLI_DEFAULT_SUBNET;

	for (uint32_t i = 0; i < draft->value_count; i++)
		if (draft->values[i].attribute == NLI_ATTR_SUBNET)
			subnet = draft->values[i].value;
	if (name && *name)
		snprintf(draft->summary.name, sizeof(draft->summary.name), "%s", name);
	else
		snprintf(draft->summary.name, sizeof(draft->summary.name), "IB-%s",
			 nli_guid_colons(subnet).text);
}

/* This needs the rates of cables, which are easiest to ask of the image. */
static void find_usual_host_mbps(struct nli_draft *draft, struct nli_image *image)
{
	const struct netloc_fabric fabric = { .image = image };
	uint32_t *rates = nli_builder_filled(draft->builder, draft->host_count, 0), count = 0;

	for (uint32_t host = 0; rates && host < draft->host_count; host++)
		if (draft->hosts[host].named)
			rates[count++] =
				(uint32_t)NLI_MIN(nli_host_mbps(&fabric, host), UINT32_MAX);
	image->summary.usual_host_mbps = nli_commonest(rates, count);
}

/* In a fixed order, so that the image does not depend on the order of the facts. */
static void pack_texts(struct packing *packing, struct nli_draft *draft)
{
	struct nli_builder *builder = packing->builder;

	packing->notes = NLI_BUILDER_NEW(builder, struct nli_note, builder->notes.count);
	packing->gaps = NLI_BUILDER_NEW(builder, struct nli_gap, builder->gaps.count);
	if (!packing->notes || !packing->gaps)
		return;
	add_string(packing, "");
	for (uint32_t i = 0; i < draft->node_count; i++) {
		draft->nodes[i].name = add_string(packing, draft->texts[i].name);
		draft->nodes[i].device = add_string(packing, draft->texts[i].device);
		draft->nodes[i].description = add_string(packing, draft->texts[i].description);
	}
	for (uint32_t i = 0; i < draft->host_count; i++)
		draft->hosts[i].name = draft->nodes[draft->hosts[i].name].name;
	for (uint32_t i = 0; i < draft->value_count; i++) {
		uint64_t *value = &draft->values[i].value;

		if (nli_attributes[draft->values[i].attribute].type == NLI_TYPE_TEXT)
			*value = add_string(packing, builder->values.items[*value].text);
	}
	for (size_t i = 0; i < builder->notes.count; i++) {
		packing->notes[i].key = add_string(packing, builder->notes.items[i].key);
		packing->notes[i].value = add_string(packing, builder->notes.items[i].value);
		packing->notes[i].from_admin = builder->notes.items[i].from_admin;
	}
	for (size_t i = 0; i < builder->gaps.count; i++) {
		const struct nli_gap_input *gap = &builder->gaps.items[i];

		packing->gaps[i] =
			(struct nli_gap){ gap->guid, gap->port, add_string(packing, gap->message) };
	}
}

static struct nli_image *assemble(const struct packing *packing, const struct nli_draft *draft)
{
	const struct nli_span sections[NLI_SECTIONS] = {
		[NLI_SECTION_NODES] = { draft->nodes, draft->node_count },
		[NLI_SECTION_PORTS] = { draft->ports, draft->port_count },
		[NLI_SECTION_HOSTS] = { draft->hosts, draft->host_count },
		[NLI_SECTION_HOSTS_BY_SHORT_NAME] = { draft->hosts_by_short_name,
						      draft->host_count },
		[NLI_SECTION_HOST_PORTS] = { draft->host_ports, draft->host_port_count },
		[NLI_SECTION_COORDS] = { draft->coords,
					 (size_t)draft->host_count * draft->summary.coord_count },
		[NLI_SECTION_NODES_BY_NAME] = { draft->nodes_by_name, draft->node_count },
		[NLI_SECTION_PORTS_BY_GUID] = { draft->ports_by_guid, draft->guid_count },
		[NLI_SECTION_PORT_OF_LID] = { draft->port_of_lid, draft->lid_count },
		[NLI_SECTION_NEXT_SWITCH] = { draft->next_switch, draft->port_count },
		[NLI_SECTION_TABLES] = { draft->tables, draft->table_bytes },
		[NLI_SECTION_TABLES_READ] = { draft->tables_read, (draft->table_bytes + 7) / 8 },
		[NLI_SECTION_GROUPS] = { draft->groups, draft->group_count },
		[NLI_SECTION_TABLE_GROUPS] = { draft->table_groups,
					       draft->group_count ? draft->table_bytes : 0 },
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

	name_fabric(draft);
	pack_texts(&packing, draft);
	if (!draft->builder->failure)
		image = nli_builder_check_alloc(draft->builder, assemble(&packing, draft));
	free(packing.strings.items);
	if (image)
		find_usual_host_mbps(draft, image);
	if (!image || draft->builder->failure) {
		free(image);
		return NULL;
	}
	nli_image_seal(image);
	return image;
}
