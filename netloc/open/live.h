/* SPDX-License-Identifier: BSD-3-Clause */
/* The fabrics that this machine is on. */
#pragma once

#include "netloc/open/scanner.h"

/*
 * The ports to scan from, or why there is none. Free ports->all.items in either case.
 * Returns how many active ports had to be left out; each is logged.
 */
int nli_live_choose(const struct netloc_ctx *ctx, const struct nli_scan_options *options,
		    struct nli_local_ports *ports, struct netloc_error *err);

/*
 * Scan each fabric once, however many ports reach it. It fails only if no fabric was scanned, and
 * otherwise returns how many ports failed; each is logged.
 */
int nli_live_scan(const struct netloc_ctx *ctx, const struct nli_scan_options *options,
		  struct netloc_snapshot *snapshot, struct netloc_error *err);
