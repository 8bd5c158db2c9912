/* SPDX-License-Identifier: BSD-3-Clause */
/* Reading a file of any format that we know, recognised by its content. */
#pragma once

#include "netloc/builder/builder.h"
#include "netloc/util/input.h"

/* Add a builder for facts from this input; NULL without memory. */
struct nli_builder *nli_builders_add(struct nli_builders *builders, const struct nli_input *input);

/* Add at least one builder with facts. Returns -ENODATA for a file that is none of our formats. */
int nli_read_any(struct nli_input *input, struct nli_builders *builders, struct netloc_error *err);

/* The readers that it chooses from, beside those with a header of their own. */
int nli_dump_read(struct nli_input *input, struct nli_builders *builders, struct netloc_error *err);
int nli_hwloc_xml_read(struct nli_input *input, struct nli_builders *builders,
		       struct netloc_error *err);
