/* SPDX-License-Identifier: BSD-3-Clause */
/* Who made a fabric's record, where and how. */
#pragma once

#include "netloc/builder/builder.h"

/* Note this host, its system, the user, our version and, unless NULL, the command line. */
void nli_provenance_add(struct nli_builder *builder, int64_t gathered, const char *command);
/* The same for a dump, which does not say when it was made. */
void nli_provenance_add_import(struct nli_builder *builder, const char *command);
