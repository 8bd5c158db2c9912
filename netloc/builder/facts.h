/* SPDX-License-Identifier: BSD-3-Clause */
/* The facts that a builder holds, as they were added. Private to this folder. */
#pragma once

#include "netloc/builder/builder.h"

struct nli_file_line {
	const char *file;
	unsigned line;
};

struct nli_node_input {
	struct nli_node_fact fact;
	struct nli_file_line where;
};

struct nli_port_input {
	struct nli_port_fact fact;
	struct nli_file_line where;
};

/* An attribute that has no field in a fact. */
struct nli_value_input {
	uint64_t node_guid;
	uint64_t value;
	uint32_t attribute;
	uint32_t number; /* of the port */
	const char *text; /* in place of the value; or NULL */
};

struct nli_group_input {
	uint64_t guid;
	uint16_t number;
	struct nli_port_set ports;
};

struct nli_lid_groups_input {
	uint64_t guid;
	const uint16_t *groups;
	struct nli_file_line where;
	unsigned first_lid, count;
};

/* A run of entries, or with no `ports` the size of the table. */
struct nli_entries_input {
	uint64_t guid;
	const uint8_t *ports;
	struct nli_file_line where;
	uint16_t first_lid;
	uint16_t count;
	bool is_void;
};

struct nli_lid_owner_input {
	uint64_t port_guid;
	struct nli_file_line where;
	unsigned lid;
};

struct nli_counters_input {
	uint64_t node_guid;
	uint8_t number;
	struct nli_counters counters;
};

struct nli_note_input {
	const char *key;
	const char *value;
	bool from_admin;
};

struct nli_gap_input {
	uint64_t guid;
	uint32_t port;
	const char *message;
};

struct nli_builder {
	NLI_ARRAY(struct nli_node_input) nodes;
	NLI_ARRAY(struct nli_port_input) ports;
	NLI_ARRAY(struct nli_value_input) values;
	NLI_ARRAY(struct nli_entries_input) entries;
	NLI_ARRAY(struct nli_group_input) groups;
	NLI_ARRAY(struct nli_lid_groups_input) lid_groups;
	NLI_ARRAY(struct nli_lid_owner_input) owners;
	NLI_ARRAY(struct nli_counters_input) counters;
	NLI_ARRAY(struct nli_name_fact) names;
	NLI_ARRAY(struct nli_note_input) notes;
	NLI_ARRAY(struct nli_gap_input) gaps;
	NLI_ARRAY(void *) kept; /* every text and run of entries above */
	size_t kept_bytes;
	struct nli_file_line where;
	struct nli_file_line tables_expected; /* without a file if they are not */
	const regex_t *host_pattern;
	struct nli_texts devices; /* borrowed */
	const char *name;
	struct nli_summary summary; /* the fields of the fabric's attributes */
	struct nli_draft *draft; /* once the facts are merged */
	bool found_gaps;
	int failure;
	struct netloc_error cause;
};

/* Pass on the result of an allocation, remembering if it failed. */
void *nli_builder_check_alloc(struct nli_builder *builder, void *allocated);

/* Free this memory with the builder; or at once, and return NULL, after a failure. */
void *nli_builder_adopt(struct nli_builder *builder, void *memory, size_t size);
/* Add entries that last as long as the builder; or with NULL, the size of a table. */
void nli_builder_lend_entries(struct nli_builder *builder, uint64_t guid, unsigned first_lid,
			      const uint8_t *ports, unsigned count);
/* An attribute that is in no fact: one without a field, or one of the fabric. */
void nli_builder_add_value(struct nli_builder *builder, const struct nli_value_input *value);
/* Zeroed memory that lasts as long as the builder; NULL after a failure. */
void *nli_builder_alloc(struct nli_builder *builder, size_t size);
/* Likewise `count` indices: each `value`, or from 0 to count - 1. */
uint32_t *nli_builder_filled(struct nli_builder *builder, size_t count, uint32_t value);
uint32_t *nli_builder_sequence(struct nli_builder *builder, size_t count);
#define NLI_BUILDER_NEW(builder, type, n) \
	((type *)nli_builder_alloc(builder, (size_t)(n) * sizeof(type)))

/* A clean copy of up to `max` bytes of text that lasts as long as the builder; never NULL. */
const char *nli_builder_copy_text(struct nli_builder *builder, const char *text, size_t max);

/* Give a record the attributes that it lacks and a fact has: its addresses, or the others. */
void nli_fields_merge(void *record, const void *fact, enum nli_owner owner, bool addresses);
