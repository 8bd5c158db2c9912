/* SPDX-License-Identifier: BSD-3-Clause */
/* What names nodes, beyond their own descriptions. */
#pragma once

#include "netloc/formats/name-map/name-map.h"
#include "netloc/open/open.h"

/* All zero names nothing. The hosts' topologies are in struct nli_open_result. */
struct nli_naming_rules {
	struct nli_name_map map;
	regex_t pattern;
	bool has_pattern;
};

/* Read the map and compile the pattern: before a scan, so that a slip in either wastes none. */
int nli_naming_rules_open(struct nli_naming_rules *naming, const struct netloc_ctx *ctx,
			  const struct nli_open_options *options, bool is_live,
			  struct netloc_error *err);
void nli_naming_rules_release(struct nli_naming_rules *naming);

/* The value of a naming option. One from netloc.conf is not for the site's own snapshot. */
const char *nli_naming_option(const struct netloc_ctx *ctx, const struct nli_open_options *options,
			      enum nli_option option);
