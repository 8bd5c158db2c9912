/* SPDX-License-Identifier: BSD-3-Clause */
/* What the sources gave, before those that share a switch are joined into one fabric. */
#pragma once

#include "netloc/builder/builder.h"
#include "netloc/model/snapshot.h"

/* Facts, or a fabric that is built already. */
struct nli_part {
	struct nli_builder *builder;
	struct netloc_fabric *fabric;
	bool is_inferred; /* it gives way to a part of its fabric that has as many cables */
	const char *adds; /* what its file is, if it has no topology of its own; or NULL */
};

/* All zero is empty. */
struct nli_parts {
	NLI_ARRAY(struct nli_part) all;
};

/* Take over a part; it is freed on failure too. */
int nli_parts_add(struct nli_parts *parts, struct nli_part part, struct netloc_error *err);

/* Release the parts from this position on. */
void nli_parts_truncate(struct nli_parts *parts, size_t count);

/* Remove the parts that were emptied. */
void nli_parts_drop_released(struct nli_parts *parts);

/* Leave one part for each fabric, with all that its parts hold. Additions stay as they are. */
int nli_parts_join(struct nli_parts *parts, struct netloc_error *err);
/* The same for scans, which each try to hold all of a fabric: keep that with most cables. */
int nli_parts_keep_largest(struct nli_parts *parts, struct netloc_error *err);
/* Turn a built fabric into facts again. */
int nli_part_unbuild(struct nli_part *part, struct netloc_error *err);
void nli_parts_release(struct nli_parts *parts);

/* Which parts have which GUIDs. All zero is empty. */
struct nli_part_guid {
	uint64_t guid;
	uint32_t part;
};

struct nli_part_guids {
	NLI_ARRAY(struct nli_part_guid) all;
	uint32_t part; /* whose GUIDs are being added */
	bool failed;
};

/* A visitor of GUIDs, with such a list as its argument. */
void nli_part_guids_add(uint64_t guid, void *arg);
int nli_part_guid_order(const void *a, const void *b);
