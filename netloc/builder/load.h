/* SPDX-License-Identifier: BSD-3-Clause */
/* Parts of a fabric as facts again. Private to this folder. */
#pragma once

#include "netloc/builder/facts.h"

/* Set on a fact the attributes of a node or a port. */
void nli_load_attributes(struct nli_builder *builder, const struct netloc_fabric *fabric,
			 enum nli_owner owner, uint32_t index, void *fact);
/* The fabric's name, attributes and notes. */
void nli_load_origin(struct nli_builder *builder, const struct netloc_fabric *fabric);
