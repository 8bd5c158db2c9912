/* SPDX-License-Identifier: BSD-3-Clause */
/* What the sources gave, before those that share a switch are joined into one fabric. */
#pragma once

#include "netloc/builder/builder.h"
#include "netloc/model/snapshot.h"

/* Facts, or a fabric that is built already. */
struct nli_part {
	struct nli_builder *builder;
	struct netloc_fabric *fabric;
};

/* All zero is empty. */
struct nli_parts {
	NLI_ARRAY(struct nli_part) all;
};

/* Take over a part; it is freed on failure too. */
int nli_parts_add(struct nli_parts *parts, struct nli_part part, struct netloc_error *err);

/* Join and build the parts. Sets *found_gaps if that shows gaps that were not stored. */
int nli_parts_build(struct nli_parts *parts, struct netloc_snapshot *snapshot, bool *found_gaps,
		    struct netloc_error *err);
void nli_parts_release(struct nli_parts *parts);
