/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Facts on their way from the scanner to the process that builds the fabric. Each is a header and
 * then its bytes. No padding and no address is sent, since the scanner may be root's.
 */
#include <stdio.h>
#include <string.h>

#include "netloc/builder/facts.h"

enum fact_type { NODE, PORT, ATTRIBUTE, TABLE, ENTRIES, COUNTERS, NOTE, GAP };

struct header {
	uint64_t guid;
	uint32_t type;
	uint32_t number; /* a port's, a first LID, or a table's size */
	uint32_t fields_size; /* of the fixed part that follows */
	uint32_t text_size; /* of the text after that, with its NUL */
};

#define NODE_FIELDS_SIZE offsetof(struct nli_node_fact, description)
#define PORT_FIELDS_SIZE (offsetof(struct nli_port_fact, from_peer))
#define VALUE_FIELDS_SIZE offsetof(struct nli_value_input, text)

static void put(FILE *stream, struct header header, const void *fields, size_t size,
		const char *text)
{
	header.fields_size = (uint32_t)size;
	header.text_size = (uint32_t)strlen(text) + 1;
	fwrite_unlocked(&header, sizeof(header), 1, stream);
	fwrite_unlocked(fields ? fields : "", 1, size, stream);
	fwrite_unlocked(text, 1, header.text_size, stream);
}

static void put_value(FILE *stream, const struct nli_value_input *input)
{
	put(stream, (struct header){ .type = ATTRIBUTE }, input, VALUE_FIELDS_SIZE,
	    input->text ? input->text : "");
}

static void put_all(const struct nli_builder *builder, FILE *stream)
{
	uint64_t value;

	NLI_EACH(node, &builder->nodes)
		put(stream, (struct header){ .type = NODE }, &node->fact, NODE_FIELDS_SIZE,
		    node->fact.description);
	NLI_EACH(port, &builder->ports)
		put(stream, (struct header){ .type = PORT }, &port->fact, PORT_FIELDS_SIZE, "");
	NLI_EACH(input, &builder->values)
		put_value(stream, input);
	NLI_EACH_ATTRIBUTE(NLI_OF_FABRIC, def)
		if (def->size && nli_field_get(&builder->summary, def, &value))
			put_value(stream, &(struct nli_value_input){
						  .attribute = (uint32_t)(def - nli_attributes),
						  .value = value });
	NLI_EACH(run, &builder->entries) {
		if (run->ports)
			put(stream, (struct header){ run->guid, ENTRIES, .number = run->first_lid },
			    run->ports, run->count, "");
		else
			put(stream, (struct header){ run->guid, TABLE, .number = run->count }, NULL,
			    0, "");
	}
	NLI_EACH(input, &builder->counters)
		put(stream,
		    (struct header){ input->node_guid, .type = COUNTERS, .number = input->number },
		    &input->counters, sizeof(input->counters), "");
	NLI_EACH(note, &builder->notes)
		put(stream, (struct header){ .type = NOTE }, note->key, strlen(note->key),
		    note->value);
	NLI_EACH(gap, &builder->gaps)
		put(stream, (struct header){ gap->guid, .type = GAP, .number = gap->port }, NULL, 0,
		    gap->message);
}

int nli_builder_export(const struct nli_builder *builder, char **bytesp, size_t *sizep,
		       struct netloc_error *err)
{
	int rc = nli_builder_status(builder, err);
	FILE *stream;

	*bytesp = NULL;
	if (rc < 0)
		return rc;
	stream = open_memstream(bytesp, sizep);
	if (stream)
		put_all(builder, stream);
	return nli_memstream_close(stream, bytesp) ? 0 : nli_fail_memory(err);
}

/* Returns false for a fact that no scanner sends. */
static bool add_fact(struct nli_builder *builder, const struct header *header, const char *bytes)
{
	const char *text = bytes + header->fields_size;
	union {
		struct nli_node_fact node;
		struct nli_port_fact port;
		struct nli_value_input value;
		struct nli_counters counters;
		char key[NLI_NAME_MAX + 1];
	} fact;

	if (header->type == ENTRIES) {
		nli_builder_lend_entries(builder, header->guid, header->number,
					 (const uint8_t *)bytes, header->fields_size);
		return true;
	}
	if (header->fields_size > sizeof(fact) - (header->type == NOTE))
		return false;
	memcpy(memset(&fact, 0, sizeof(fact)), bytes, header->fields_size);
	if (header->type == NODE && header->fields_size == NODE_FIELDS_SIZE) {
		fact.node.description = text;
		nli_builder_add_node(builder, &fact.node);
	} else if (header->type == PORT && header->fields_size == PORT_FIELDS_SIZE) {
		nli_builder_add_port(builder, &fact.port);
	} else if (header->type == ATTRIBUTE && fact.value.attribute < NLI_ATTRIBUTES) {
		fact.value.text = text;
		nli_builder_add_value(builder, &fact.value);
	} else if (header->type == TABLE) {
		nli_builder_add_table(builder, header->guid, header->number);
	} else if (header->type == COUNTERS) {
		nli_builder_add_counters(builder, header->guid, (uint8_t)header->number,
					 &fact.counters);
	} else if (header->type == NOTE) {
		nli_builder_add_note(builder, fact.key, text, false);
	} else if (header->type == GAP) {
		nli_builder_add_gap(builder, header->guid, header->number, "%s", text);
	} else {
		return false;
	}
	return true;
}

void nli_builder_import(struct nli_builder *builder, char *bytes, size_t size)
{
	struct header header;

	if (!nli_builder_adopt(builder, bytes, size))
		return;
	while (size >= sizeof(header)) {
		uint64_t length;

		memcpy(&header, bytes, sizeof(header));
		length = sizeof(header) + (uint64_t)header.fields_size + header.text_size;
		if (!header.text_size || length > size || bytes[length - 1] ||
		    !add_fact(builder, &header, bytes + sizeof(header)))
			break;
		bytes += length;
		size -= length;
	}
	if (size)
		nli_builder_fail(builder, -EPROTO, "the answer of the scanner is garbled");
}
