/* SPDX-License-Identifier: BSD-3-Clause */
/* Reading a file of any format that we know, recognised by its content. */
#pragma once

#include "netloc/builder/builder.h"
#include "netloc/util/input.h"

/* Facts that one format found in a file. */
struct nli_reading {
	struct nli_builder *builder;
	bool is_inferred; /* cables whose port numbers come from labels */
	const char *adds; /* what the file is, if it only adds to a topology; or NULL */
};

/* All zero is empty. */
struct nli_readings {
	NLI_ARRAY(struct nli_reading) all;
};

/* Add at least one reading. Returns -ENODATA for a file that is none of our formats. */
int nli_read_any(struct nli_input *input, struct nli_readings *readings, struct netloc_error *err);
void nli_readings_release(struct nli_readings *readings);
