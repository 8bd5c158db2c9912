/* SPDX-License-Identifier: BSD-3-Clause */
/* A table as nli_table_hex() writes it, which our XML and our hwloc objects both hold. */
#pragma once

#include "netloc/builder/builder.h"

/*
 * Tell the builder a switch's entries from `first_lid` on, overwriting `hex`. White space between
 * entries is allowed. Returns how many there are, or -1 for text that is no table.
 */
int nli_lft_hex_read(struct nli_builder *builder, uint64_t guid, unsigned first_lid, char *hex);
