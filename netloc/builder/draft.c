/* SPDX-License-Identifier: BSD-3-Clause */
#include "netloc/builder/draft.h"

uint32_t *nli_draft_filled(struct nli_draft *draft, size_t count, uint32_t value)
{
	uint32_t *indices = NLI_BUILDER_NEW(draft->builder, uint32_t, count);

	for (size_t i = 0; indices && i < count; i++)
		indices[i] = value;
	return indices;
}

uint32_t *nli_draft_sequence(struct nli_draft *draft, size_t count)
{
	uint32_t *indices = NLI_BUILDER_NEW(draft->builder, uint32_t, count);

	for (size_t i = 0; indices && i < count; i++)
		indices[i] = (uint32_t)i;
	return indices;
}
