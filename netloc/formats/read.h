/* SPDX-License-Identifier: BSD-3-Clause */
/* Reading a file of any format that we know, recognised by its content. */
#pragma once

#include "netloc/builder/builder.h"
#include "netloc/util/input.h"

/* Add at least one builder with facts. Returns -ENODATA for a file that is none of our formats. */
int nli_read_any(struct nli_input *input, struct nli_builders *builders, struct netloc_error *err);
