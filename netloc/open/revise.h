/* SPDX-License-Identifier: BSD-3-Clause */
/* A fabric is immutable: to change one, load it into a builder, tell that more, and build again. */
#pragma once

#include "netloc/builder/builder.h"

/* NULL without memory. */
struct nli_builder *nli_revision_begin(const struct netloc_fabric *fabric);
/* Free the builder and, on success, replace the fabric. */
int nli_revision_end(struct nli_builder *builder, struct netloc_fabric **fabricp,
		     struct netloc_error *err);

/* For a fabric whose name is taken: the name, and its lowest switch GUID. */
struct nli_label nli_distinct_name(const struct netloc_fabric *fabric);

/* Give a fabric a name, and mark the hosts whose topology a snapshot holds. */
int nli_revise_for_store(struct netloc_fabric **fabricp, const char *name, const char *directory,
			 struct netloc_error *err);
