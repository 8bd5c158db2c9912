/* SPDX-License-Identifier: BSD-3-Clause */
/* Streaming an XML file through a table of rules. Elements without a rule are skipped whole. */
#pragma once

#include "netloc/builder/builder.h"
#include "netloc/util/input.h"

#define NLI_XML_DEPTH_MAX 128
#define NLI_XML_TEXT_MAX (1 << 20)

struct nli_sax;

struct nli_sax_rule {
	const char *parent; /* empty for the root */
	const char *name;
	void (*start)(struct nli_sax *sax, void *state);
	void (*end)(struct nli_sax *sax, void *state, char *text);
};

/* Rules, up to one without a name, and what their functions work on. */
struct nli_sax_part {
	const struct nli_sax_rule *rules;
	void *state;
	struct nli_builder *builder; /* is given the line of each element */
};

/* Only a whole, well-formed file with a known root succeeds. */
int nli_sax_read(struct nli_input *input, const struct nli_sax_part *parts, size_t part_count,
		 struct netloc_error *err);

/* Refuse the file. The message gets its name and the line. */
void nli_sax_refuse(struct nli_sax *sax, const char *format, ...) NLI_PRINTF(2, 3);

/* Attributes, in a `start` function. One that is absent gives NULL or 0; a bad one is refused. */
char *nli_sax_text(const struct nli_sax *sax, const char *name);
uint64_t nli_sax_number(struct nli_sax *sax, const char *name, uint64_t max);
uint64_t nli_sax_guid(struct nli_sax *sax, const char *name);
/* A position in `choices`. A value that a later version added gives 0, which is "unknown". */
uint8_t nli_sax_choice(const struct nli_sax *sax, const char *name, const char *const *choices);
uint8_t nli_sax_lanes(const struct nli_sax *sax, const char *name);
/* Give the builder the XML attribute `name` as the value of `def`; see nli_builder_set(). */
void nli_sax_attribute(struct nli_sax *sax, const char *name, const struct nli_attribute_def *def,
		       enum nli_type type, void *fact);

/* Refuse the element unless it has this attribute. */
bool nli_sax_require(struct nli_sax *sax, const char *name);
