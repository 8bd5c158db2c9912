/* SPDX-License-Identifier: BSD-3-Clause */
/* The attribute table for the page. Most nodes and ports are alike, so each set is given once. */
#pragma once

#include "netloc/model/attributes.h"
#include "netloc/util/json.h"

/* Each of `list` is an object of texts. The caller makes both empty, and owns them. */
struct nli_attribute_sets {
	json_t *list, *positions;
};

/* The position of what the table says of a fabric, a node or a port, but for its addresses. */
int nli_attribute_sets_add(struct nli_attribute_sets *sets, const struct netloc_fabric *fabric,
			   enum nli_owner owner, uint32_t index);
