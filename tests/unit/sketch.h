/* SPDX-License-Identifier: BSD-3-Clause */
/* Fabrics for tests, sketched by name. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "netloc/builder/builder.h"
#include "netloc/model/lookup.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

#define SKETCH_NODES_MAX 1024

/* A node's GUID is 16 times its position from 1, and its first LID is that position. */
struct sketch {
	struct nli_builder *builder;
	uint8_t ports_used[SKETCH_NODES_MAX];
	unsigned node_count;
};

struct sketch sketch_begin(void);
uint64_t sketch_switch(struct sketch *sketch, const char *format, ...) NLI_PRINTF(2, 3);
/* An adapter with this description, cabled to a switch. */
uint64_t sketch_adapter(struct sketch *sketch, uint64_t leaf, const char *format, ...)
	NLI_PRINTF(3, 4);
/* Between the next free ports of both. */
void sketch_cable(struct sketch *sketch, uint64_t a, uint64_t b);
struct netloc_fabric *sketch_finish(struct sketch *sketch);

const struct nli_node *node_of(const struct netloc_fabric *fabric, uint64_t guid);
uint32_t port_of(const struct netloc_fabric *fabric, uint64_t guid, unsigned number);
void assert_label(const struct netloc_fabric *fabric, uint64_t guid, const char *expected);
void assert_contains(const char *text, const char *part);
/* The fabric has this one gap. */
void assert_gap(const struct netloc_fabric *fabric, const char *part);
