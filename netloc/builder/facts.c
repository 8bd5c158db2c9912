/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/builder/facts.h"

#include <stdlib.h>
#include <string.h>

#include "netloc/util/utf8.h"

/* A source may add each fact a few times, but one that never ends must not fill the memory. */
#define FACTS_MAX ((size_t)2 * NLI_PORTS_MAX)
#define KEPT_BYTES_MAX ((size_t)3 * NLI_TABLE_BYTES_MAX)
#define GAPS_MAX 100000
#define OWNERS_MAX 200000

/* Room for one more fact, or NULL after a failure. */
#define APPEND(builder, array)                                \
	((__typeof__((array)->items))nli_builder_check_alloc( \
		builder, has_room(builder, (array)->count) ? NLI_APPEND(array) : NULL))

struct nli_builder *nli_builder_new(void)
{
	return calloc(1, sizeof(struct nli_builder));
}

void nli_builder_free(struct nli_builder *builder)
{
	if (!builder)
		return;
	for (size_t i = 0; i < builder->kept.count; i++)
		free(builder->kept.items[i]);
	free(builder->kept.items);
	free(builder->nodes.items);
	free(builder->ports.items);
	free(builder->values.items);
	free(builder->entries.items);
	free(builder->groups.items);
	free(builder->lid_groups.items);
	free(builder->owners.items);
	free(builder->counters.items);
	free(builder->names.items);
	free(builder->notes.items);
	free(builder->gaps.items);
	free(builder);
}

/* Begin a message with the place that it is about. */
static void locate(const struct nli_file_line *where, struct netloc_error *message)
{
	if (where->file && where->line)
		nli_error_set(message, "%s:%u: %s", where->file, where->line, message->text);
	else if (where->file)
		nli_error_set(message, "%s: %s", where->file, message->text);
}

void nli_builder_fail(struct nli_builder *builder, int code, const char *format, ...)
{
	va_list args;

	if (builder->failure)
		return;
	builder->failure = code;
	va_start(args, format);
	nli_error_vset(&builder->cause, format, args);
	va_end(args);
	locate(&builder->where, &builder->cause);
}

void *nli_builder_check_alloc(struct nli_builder *builder, void *allocated)
{
	if (!allocated)
		nli_builder_fail(builder, -ENOMEM, "out of memory");
	return allocated;
}

int nli_builder_status(const struct nli_builder *builder, struct netloc_error *err)
{
	return builder->failure ? nli_fail(err, builder->failure, "%s", builder->cause.text) : 0;
}

static bool has_room(struct nli_builder *builder, size_t count)
{
	if (count >= FACTS_MAX || builder->kept_bytes > KEPT_BYTES_MAX)
		nli_builder_fail(builder, -EFBIG, "the input is far larger than any fabric");
	return !builder->failure;
}

void *nli_builder_adopt(struct nli_builder *builder, void *memory, size_t size)
{
	if (!memory || builder->failure || NLI_PUSH(&builder->kept, memory) < 0) {
		free(memory);
		return nli_builder_check_alloc(builder, NULL);
	}
	builder->kept_bytes += size;
	return memory;
}

void *nli_builder_alloc(struct nli_builder *builder, size_t size)
{
	return builder->failure ? NULL : nli_builder_adopt(builder, calloc(1, size + 1), size);
}

uint32_t *nli_builder_filled(struct nli_builder *builder, size_t count, uint32_t value)
{
	uint32_t *indices = NLI_BUILDER_NEW(builder, uint32_t, count);

	for (size_t i = 0; indices && i < count; i++)
		indices[i] = value;
	return indices;
}

uint32_t *nli_builder_sequence(struct nli_builder *builder, size_t count)
{
	uint32_t *indices = NLI_BUILDER_NEW(builder, uint32_t, count);

	for (size_t i = 0; indices && i < count; i++)
		indices[i] = (uint32_t)i;
	return indices;
}

const char *nli_builder_copy_text(struct nli_builder *builder, const char *text, size_t max)
{
	char clean[NLI_NOTE_MAX + 1], *copy;
	int length;

	if (!text || !*text)
		return "";
	length = nli_text_clean(text, clean, NLI_MIN(max + 1, sizeof(clean)));
	copy = length < 0 ? NULL : nli_builder_alloc(builder, (size_t)length + 1);
	return nli_builder_check_alloc(builder, copy) ? memcpy(copy, clean, (size_t)length) : "";
}

void nli_builder_set_file(struct nli_builder *builder, const char *file)
{
	builder->where.file = file ? nli_builder_copy_text(builder, file, NLI_NOTE_MAX) : NULL;
	builder->where.line = 0;
}

void nli_builder_set_line(struct nli_builder *builder, unsigned line)
{
	builder->where.line = line;
}

void nli_builder_add_node(struct nli_builder *builder, const struct nli_node_fact *fact)
{
	struct nli_node_input *input;

	if (!fact->guid || fact->kind == NLI_KIND_UNKNOWN || fact->kind >= NLI_KINDS) {
		nli_builder_add_gap(builder, 0, NLI_NONE, "a node has no GUID or no known type");
		return;
	}
	input = APPEND(builder, &builder->nodes);
	if (!input)
		return;
	*input = (struct nli_node_input){ *fact, builder->where };
	input->fact.description =
		nli_builder_copy_text(builder, fact->description, NLI_DESCRIPTION_MAX);
}

void nli_builder_add_port(struct nli_builder *builder, const struct nli_port_fact *fact)
{
	struct nli_port_input *input = APPEND(builder, &builder->ports);

	if (input)
		*input = (struct nli_port_input){ *fact, builder->where };
}

void nli_builder_add_name(struct nli_builder *builder, const struct nli_name_fact *fact)
{
	struct nli_name_fact *input = APPEND(builder, &builder->names);

	if (!input)
		return;
	*input = *fact;
	input->name = nli_builder_copy_text(builder, fact->name, NLI_DESCRIPTION_MAX);
	input->device = nli_builder_copy_text(builder, fact->device, NLI_DESCRIPTION_MAX);
}

void nli_builder_add_counters(struct nli_builder *builder, uint64_t node_guid, uint8_t number,
			      const struct nli_counters *counters)
{
	struct nli_counters_input *input = APPEND(builder, &builder->counters);

	if (input)
		*input = (struct nli_counters_input){ node_guid, number, *counters };
}

void nli_builder_lend_entries(struct nli_builder *builder, uint64_t guid, unsigned first_lid,
			      const uint8_t *ports, unsigned count)
{
	struct nli_entries_input *input =
		first_lid <= NLI_LID_MAX ? APPEND(builder, &builder->entries) : NULL;

	if (input)
		*input = (struct nli_entries_input){
			.guid = guid,
			.ports = ports,
			.where = builder->where,
			.first_lid = (uint16_t)first_lid,
			.count = (uint16_t)NLI_MIN(count, NLI_LID_MAX + 1 - first_lid),
		};
}

void nli_builder_add_entries(struct nli_builder *builder, uint64_t guid, unsigned first_lid,
			     const uint8_t *ports, unsigned count)
{
	uint8_t *copy = nli_builder_alloc(builder, count);

	if (copy)
		nli_builder_lend_entries(builder, guid, first_lid, memcpy(copy, ports, count),
					 count);
}

void nli_builder_add_table(struct nli_builder *builder, uint64_t guid, unsigned size)
{
	nli_builder_lend_entries(builder, guid, 0, NULL, size);
}

void nli_builder_add_lid_owner(struct nli_builder *builder, unsigned lid, uint64_t port_guid)
{
	struct nli_lid_owner_input *input =
		builder->owners.count < OWNERS_MAX ? APPEND(builder, &builder->owners) : NULL;

	if (input)
		*input = (struct nli_lid_owner_input){ port_guid, builder->where, lid };
}

void nli_builder_void_entries(struct nli_builder *builder, uint64_t guid, unsigned first_lid,
			      unsigned count)
{
	size_t before = builder->entries.count;

	nli_builder_lend_entries(builder, guid, first_lid, NULL, count);
	if (builder->entries.count > before)
		builder->entries.items[before].is_void = true;
}

void nli_builder_expect_tables(struct nli_builder *builder)
{
	builder->tables_expected.file = builder->where.file;
}

void nli_builder_add_group(struct nli_builder *builder, uint64_t guid, uint16_t number,
			   const struct nli_port_set *ports)
{
	struct nli_group_input *input = APPEND(builder, &builder->groups);

	if (input)
		*input = (struct nli_group_input){ guid, number, *ports };
}

void nli_builder_add_lid_groups(struct nli_builder *builder, uint64_t guid, unsigned first_lid,
				const uint16_t *groups, unsigned count)
{
	uint16_t *copy = NLI_BUILDER_NEW(builder, uint16_t, count);
	struct nli_lid_groups_input *input = APPEND(builder, &builder->lid_groups);

	if (input)
		*input = (struct nli_lid_groups_input){ guid,
							memcpy(copy, groups, count * sizeof(*copy)),
							builder->where, first_lid, count };
}

void nli_builder_add_value(struct nli_builder *builder, const struct nli_value_input *value)
{
	const struct nli_attribute_def *def = &nli_attributes[value->attribute];
	struct nli_value_input *input;

	if (def->size) {
		if (def->owner == NLI_OF_FABRIC)
			nli_field_set(&builder->summary, def, value->value);
		return;
	}
	input = APPEND(builder, &builder->values);
	if (!input)
		return;
	*input = *value;
	input->text = NULL;
	if (def->type == NLI_TYPE_TEXT) {
		char *copy = (char *)nli_builder_copy_text(builder, value->text, NLI_NOTE_MAX);

		input->text = *copy ? nli_trim(copy) : "";
		builder->values.count -= !*input->text;
	}
}

static void add_value_of(struct nli_builder *builder, const void *fact,
			 const struct nli_attribute_def *def, struct nli_value_input input)
{
	const struct nli_port_fact *port = fact;
	const struct nli_node_fact *node = fact;

	input.attribute = (uint32_t)(def - nli_attributes);
	if (fact && def->owner == NLI_OF_NODE)
		input.node_guid = node->guid;
	if (fact && def->owner == NLI_OF_PORT) {
		input.node_guid = port->node_guid;
		input.number = port->number;
	}
	nli_builder_add_value(builder, &input);
}

void nli_builder_set(struct nli_builder *builder, void *fact, const struct nli_attribute_def *def,
		     uint64_t value)
{
	if (!nli_attribute_is_valid(def, value))
		return;
	if (fact && def->size)
		nli_field_set(fact, def, value);
	else
		add_value_of(builder, fact, def, (struct nli_value_input){ .value = value });
}

void nli_builder_set_text(struct nli_builder *builder, void *fact,
			  const struct nli_attribute_def *def, const char *text)
{
	add_value_of(builder, fact, def, (struct nli_value_input){ .text = text });
}

/* By partition, and within one the full member first. */
static int compare_pkeys(const void *a, const void *b)
{
	uint16_t x = *(const uint16_t *)a, y = *(const uint16_t *)b;

	return NLI_ORDER_2(x & NLI_PKEY_PARTITION, y & NLI_PKEY_PARTITION, y, x);
}

void nli_builder_set_pkeys(struct nli_builder *builder, struct nli_port_fact *fact, uint16_t *keys,
			   size_t count)
{
	char text[NLI_NOTE_MAX] = "", *end = text;

	nli_sort(keys, count, sizeof(*keys), compare_pkeys);
	for (size_t i = 0; i < count; i++) {
		if (!(keys[i] & NLI_PKEY_PARTITION) || (i && keys[i] == keys[i - 1]))
			continue;
		if (end + sizeof(",0xffff") > text + sizeof(text)) {
			nli_builder_add_gap(builder, fact->node_guid, fact->number,
					    "port %u of %s has more P_Keys than can be stored",
					    fact->number, nli_guid_hex(fact->node_guid).text);
			break;
		}
		end += sprintf(end, "%s0x%04x", end == text ? "" : ",", keys[i]);
	}
	nli_builder_set_text(builder, fact, NLI_ATTRIBUTE(PKEYS), text);
}

void nli_fields_merge(void *record, const void *fact, enum nli_owner owner, bool addresses)
{
	uint64_t value, present;

	NLI_EACH_ATTRIBUTE(owner, def)
		if (def->size && def->is_address == addresses && nli_field_get(fact, def, &value) &&
		    !nli_field_get(record, def, &present) && nli_attribute_is_valid(def, value))
			nli_field_set(record, def, value);
}

void nli_builder_set_name(struct nli_builder *builder, const char *name)
{
	builder->name = nli_builder_copy_text(builder, name, NLI_NAME_MAX);
}

void nli_builder_set_devices(struct nli_builder *builder, const struct nli_texts *patterns)
{
	builder->devices = *patterns;
}

void nli_builder_set_host_pattern(struct nli_builder *builder, const regex_t *pattern)
{
	builder->host_pattern = pattern;
}

static struct nli_note_input *find_note(const struct nli_builder *builder, const char *key,
					bool from_admin)
{
	NLI_EACH(note, &builder->notes)
		if (note->from_admin == from_admin && !strcmp(note->key, key))
			return note;
	return NULL;
}

void nli_builder_add_note(struct nli_builder *builder, const char *key, const char *value,
			  bool from_admin)
{
	struct nli_note_input *note = find_note(builder, key, from_admin);

	if (!note && builder->notes.count == NLI_NOTES_MAX)
		nli_builder_fail(builder, -EFBIG, "there are more than %d notes", NLI_NOTES_MAX);
	if (!note)
		note = APPEND(builder, &builder->notes);
	if (note)
		*note = (struct nli_note_input){
			nli_builder_copy_text(builder, key, NLI_NAME_MAX),
			nli_builder_copy_text(builder, value, NLI_NOTE_MAX), from_admin
		};
}

void nli_builder_add_old_gap(struct nli_builder *builder, uint64_t guid, uint32_t port,
			     const char *message)
{
	struct nli_gap_input *gap =
		builder->gaps.count < GAPS_MAX ? APPEND(builder, &builder->gaps) : NULL;

	if (gap)
		*gap = (struct nli_gap_input){
			guid, port, nli_builder_copy_text(builder, message, NLI_NOTE_MAX)
		};
}

void nli_builder_add_gap(struct nli_builder *builder, uint64_t guid, uint32_t port,
			 const char *format, ...)
{
	struct netloc_error message;
	va_list args;

	va_start(args, format);
	nli_error_vset(&message, format, args);
	va_end(args);
	locate(&builder->where, &message);
	nli_builder_add_old_gap(builder, guid, port, message.text);
	builder->found_gaps = true;
}

bool nli_builder_found_gaps(const struct nli_builder *builder)
{
	return builder->found_gaps;
}

bool nli_builder_is_empty(const struct nli_builder *builder)
{
	return !builder->nodes.count;
}

bool nli_builder_has_port(const struct nli_builder *builder, uint64_t port_guid)
{
	for (size_t i = 0; port_guid && i < builder->ports.count; i++)
		if (builder->ports.items[i].fact.guid == port_guid)
			return true;
	return false;
}

size_t nli_builder_cabled_ports(const struct nli_builder *builder)
{
	size_t count = 0;

	NLI_EACH(input, &builder->ports)
		count += input->fact.peer_guid != 0;
	return count;
}

bool nli_builder_has_provenance(const struct nli_builder *builder, const char *key)
{
	return find_note(builder, key, false);
}

int64_t nli_builder_time(const struct nli_builder *builder)
{
	return builder->summary.time;
}

void nli_builder_each_switch(const struct nli_builder *builder,
			     void (*visit)(uint64_t guid, void *arg), void *arg)
{
	NLI_EACH(input, &builder->nodes)
		if (input->fact.kind == NLI_KIND_SWITCH)
			visit(input->fact.guid, arg);
}

/* Move the items of one array to the end of another. */
#define MOVE(builder, to, from)                                                              \
	do {                                                                                 \
		void *end = nli_builder_check_alloc(builder, NLI_EXTEND(to, (from)->count)); \
		if (end && (from)->count) {                                                  \
			memcpy(end, (from)->items,                                           \
			       (from)->count * sizeof(__typeof__(*(from)->items)));          \
			(from)->count = 0;                                                   \
		}                                                                            \
	} while (0)

void nli_builder_take_facts(struct nli_builder *builder, struct nli_builder *other)
{
	if (other->failure && !builder->failure) {
		builder->failure = other->failure;
		builder->cause = other->cause;
	}
	MOVE(builder, &builder->kept, &other->kept);
	MOVE(builder, &builder->nodes, &other->nodes);
	MOVE(builder, &builder->ports, &other->ports);
	MOVE(builder, &builder->values, &other->values);
	MOVE(builder, &builder->entries, &other->entries);
	MOVE(builder, &builder->groups, &other->groups);
	MOVE(builder, &builder->lid_groups, &other->lid_groups);
	if (builder->owners.count < OWNERS_MAX)
		MOVE(builder, &builder->owners, &other->owners);
	MOVE(builder, &builder->counters, &other->counters);
	MOVE(builder, &builder->names, &other->names);
	MOVE(builder, &builder->gaps, &other->gaps);
	for (size_t i = 0; i < other->notes.count && !builder->failure; i++)
		nli_builder_add_note(builder, other->notes.items[i].key,
				     other->notes.items[i].value, other->notes.items[i].from_admin);
	nli_fields_merge(&builder->summary, &other->summary, NLI_OF_FABRIC, false);
	builder->name = builder->name ? builder->name : other->name;
	if (!builder->tables_expected.file)
		builder->tables_expected = other->tables_expected;
	builder->kept_bytes += other->kept_bytes;
	builder->found_gaps |= other->found_gaps;
	has_room(builder, NLI_MAX(builder->nodes.count, builder->ports.count));
	nli_builder_free(other);
}

void nli_builders_release(struct nli_builders *builders)
{
	for (size_t i = 0; i < builders->all.count; i++)
		nli_builder_free(builders->all.items[i]);
	free(builders->all.items);
	*builders = (struct nli_builders){ 0 };
}
