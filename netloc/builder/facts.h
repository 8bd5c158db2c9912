/* SPDX-License-Identifier: BSD-3-Clause */
/* The facts that a builder holds, as they were told. Private to this folder. */
#pragma once

#include "netloc/builder/builder.h"

struct nli_where {
	const char *file;
	unsigned line;
};

struct nli_told_node {
	struct nli_node_fact fact;
	struct nli_where where;
};

struct nli_told_port {
	struct nli_port_fact fact;
	struct nli_where where;
};

/* A run of entries, or with no `ports` the size of the table. */
struct nli_told_entries {
	uint64_t guid;
	const uint8_t *ports;
	struct nli_where where;
	uint16_t first_lid;
	uint16_t count;
	bool distrusted;
};

struct nli_told_owner {
	uint64_t port_guid;
	struct nli_where where;
	unsigned lid;
};

struct nli_told_counters {
	uint64_t node_guid;
	uint8_t number;
	struct nli_counters counters;
};

struct nli_told_note {
	const char *key;
	const char *value;
	bool from_admin;
};

struct nli_told_gap {
	uint64_t guid;
	uint32_t port;
	const char *message;
};

struct nli_builder {
	NLI_ARRAY(struct nli_told_node) nodes;
	NLI_ARRAY(struct nli_told_port) ports;
	NLI_ARRAY(struct nli_told_entries) entries;
	NLI_ARRAY(struct nli_told_owner) owners;
	NLI_ARRAY(struct nli_told_counters) counters;
	NLI_ARRAY(struct nli_name_fact) names;
	NLI_ARRAY(struct nli_told_note) notes;
	NLI_ARRAY(struct nli_told_gap) gaps;
	NLI_ARRAY(void *) kept; /* every text and run of entries above */
	size_t kept_bytes;
	struct nli_where where;
	struct nli_where tables_expected; /* without a file if they are not */
	const regex_t *host_pattern;
	struct nli_texts devices; /* borrowed */
	const char *title;
	uint64_t subnet;
	int64_t time;
	bool subnet_known;
	bool found_gaps;
	int failure;
	struct netloc_error cause;
};

/* Pass on the result of an allocation, remembering if it failed. */
void *nli_builder_check(struct nli_builder *builder, void *allocated);

/* Zeroed memory that lasts as long as the builder; NULL after a failure. */
void *nli_builder_keep(struct nli_builder *builder, size_t size);
#define NLI_KEEP(builder, type, n) ((type *)nli_builder_keep(builder, (size_t)(n) * sizeof(type)))

/* A clean copy of up to `max` bytes of text that lasts as long as the builder; never NULL. */
const char *nli_builder_text(struct nli_builder *builder, const char *text, size_t max);
