/* SPDX-License-Identifier: BSD-3-Clause */
#include "tests/unit/sketch.h"

#include <stdio.h>
#include <string.h>

struct sketch sketch_begin(void)
{
	struct sketch sketch = { .builder = nli_builder_new() };

	assert_non_null(sketch.builder);
	return sketch;
}

NLI_PRINTF(3, 0)
static uint64_t add_node(struct sketch *sketch, enum nli_kind kind, const char *format,
			 va_list args)
{
	uint64_t guid = 16 * (uint64_t)++sketch->node_count;
	char description[256];

	assert_in_range(sketch->node_count, 1, SKETCH_NODES_MAX - 1);
	vsnprintf(description, sizeof(description), format, args);
	nli_builder_add_node(sketch->builder,
			     &(struct nli_node_fact){ .guid = guid,
						      .kind = (uint8_t)kind,
						      .description = description });
	nli_builder_add_port(sketch->builder,
			     &(struct nli_port_fact){ .node_guid = guid,
						      .number = kind != NLI_KIND_SWITCH,
						      .guid = guid + (kind != NLI_KIND_SWITCH),
						      .lid = (uint16_t)sketch->node_count });
	return guid;
}

uint64_t sketch_switch(struct sketch *sketch, const char *format, ...)
{
	uint64_t guid;
	va_list args;

	va_start(args, format);
	guid = add_node(sketch, NLI_KIND_SWITCH, format, args);
	va_end(args);
	return guid;
}

uint64_t sketch_adapter(struct sketch *sketch, uint64_t leaf, const char *format, ...)
{
	uint64_t guid;
	va_list args;

	va_start(args, format);
	guid = add_node(sketch, NLI_KIND_ADAPTER, format, args);
	va_end(args);
	sketch_cable(sketch, guid, leaf);
	return guid;
}

void sketch_cable(struct sketch *sketch, uint64_t a, uint64_t b)
{
	const uint64_t guids[] = { a, b };
	uint8_t ports[2];

	for (int end = 0; end < 2; end++)
		ports[end] = ++sketch->ports_used[guids[end] / 16];
	for (int end = 0; end < 2; end++)
		nli_builder_add_port(sketch->builder,
				     &(struct nli_port_fact){ .node_guid = guids[end],
							      .number = ports[end],
							      .peer_guid = guids[!end],
							      .peer_number = ports[!end],
							      .lanes = 4,
							      .speed = NLI_SPEED_HDR });
}

struct netloc_fabric *sketch_finish(struct sketch *sketch)
{
	struct netloc_fabric *fabric = NULL;
	struct netloc_error err;

	if (nli_builder_finish(sketch->builder, &fabric, &err) < 0)
		fail_msg("%s", err.text);
	nli_builder_free(sketch->builder);
	return fabric;
}

const struct nli_node *node_of(const struct netloc_fabric *fabric, uint64_t guid)
{
	assert_int_not_equal(nli_find_node(fabric, guid), NLI_NONE);
	return nli_node(fabric, nli_find_node(fabric, guid));
}

uint32_t port_of(const struct netloc_fabric *fabric, uint64_t guid, unsigned number)
{
	return nli_node_port(node_of(fabric, guid), number);
}

void assert_label(const struct netloc_fabric *fabric, uint64_t guid, const char *expected)
{
	assert_string_equal(nli_node_label(fabric, nli_find_node(fabric, guid)).text, expected);
}

void assert_contains(const char *text, const char *part)
{
	if (!strstr(text, part))
		fail_msg("'%s' does not contain '%s'", text, part);
}

void assert_gap(const struct netloc_fabric *fabric, const char *part)
{
	const struct nli_gap *gap = nli_items(fabric, NLI_SECTION_GAPS);

	assert_int_equal(nli_count(fabric, NLI_SECTION_GAPS), 1);
	assert_contains(nli_string(fabric, gap->message), part);
}
